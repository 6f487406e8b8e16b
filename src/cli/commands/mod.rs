//! What each command does.

mod calibrate;
mod canary;
mod cases;
mod quirks;
mod run;
mod speed;

pub use calibrate::calibrate;
pub use cases::{generate, replay, shrink};
pub use quirks::{detect, quirks};
pub use run::{merge, run};
pub use speed::speed;

fn unwritable(folder: &std::path::Path, error: std::io::Error) -> String {
    format!("cannot write to {}: {error}", folder.display())
}
