//! From what a user has to the bugs behind it: the text of an error, or a record of their own resources.

mod disguise;
mod export;
mod history;
mod log;
mod resource_names;
mod story;
mod suffering;
mod symptom;
mod translate;
mod words;

pub use history::Recording;
pub use story::{Stories, Story};
pub use suffering::{Suffering, sufferings};
pub use symptom::{Fit, diagnose};

use crate::schema::Problem;

/// What a user's file holds.
pub enum Evidence {
    Text,
    Log(Recording),
    Export(Recording),
}

impl Evidence {
    pub fn read(text: &str) -> Result<Self, Problem> {
        // With something pasted before its JSON, such a file is refused, and not searched for an error's words.
        let is_json = text.lines().take(2).any(|line| line.trim_start().starts_with(['{', '[']));
        Ok(match () {
            () if is_json && text.contains("\"/pulumirpc.") => Self::Log(log::read(text)?),
            () if is_json && text.contains("\"manifest\"") => Self::Export(export::read(text)?),
            () => Self::Text,
        })
    }
}
