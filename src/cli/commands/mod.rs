//! What each command does.

mod calibrate;
mod canary;
mod cases;
mod explain;
mod history;
mod patterns;
mod prevalence;
mod quirks;
mod run;
mod score;
mod show;
mod speed;

pub use calibrate::calibrate;
pub use cases::{generate, replay, shrink};
pub use explain::explain;
pub use history::{bisect, measure};
pub use patterns::patterns;
pub use prevalence::prevalence;
pub use quirks::{detect, quirks};
pub use run::{merge, run};
pub use score::score;
pub use show::show;
pub use speed::speed;

fn unwritable(folder: &std::path::Path, error: std::io::Error) -> String {
    format!("cannot write to {}: {error}", folder.display())
}

/// The end of a message about a name that is not among these.
fn suggestion<Name: AsRef<str>>(given: &str, known: impl Iterator<Item = Name>) -> String {
    crate::schema::nearest_name(given, known)
        .map(|name| format!("; did you mean `{}`?", name.as_ref()))
        .unwrap_or_default()
}
