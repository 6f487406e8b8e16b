//! Reports: views of a campaign's results, for people and for programs.

pub mod calibration;
mod case_text;
mod folder;
mod quirks;
mod summary;
mod terminal;
mod words;

pub use folder::{Folder, write_json};
pub use quirks::{quirk_list, quirk_text};
pub use terminal::{campaign_text, replay_text};

use crate::campaign::Results;
use crate::schema::{DumpResource, LeftOut};

/// A campaign's results, with what is needed to present them.
pub struct Report<'a> {
    pub results: &'a Results,
    /// The real resources that the cases were made for, and those that were not in scope.
    pub resources: &'a [DumpResource],
    pub left_out: &'a [LeftOut],
}

impl Report<'_> {
    fn resource_names<'s>(&'s self, indexes: impl IntoIterator<Item = &'s usize>) -> Vec<&'s str> {
        indexes.into_iter().map(|&index| self.resources[index].name.as_str()).collect()
    }

    /// The real resources of which no case was compared.
    fn unreached(&self) -> Vec<&str> {
        let resources = self.resources.iter().enumerate();
        resources
            .filter(|(index, _)| !self.results.counts.reached.contains(index))
            .map(|(_, resource)| resource.name.as_str())
            .collect()
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// One line of JSON, which also keeps control characters off the terminal.
fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("values have only text keys")
}
