//! One finding on the page.

use std::path::Path;

use indicatif::HumanCount;

use super::comparison::{self, Step};
use super::sources::{SharedFiles, Sources};
use crate::campaign::Standing;
use crate::report::description::description;
use crate::report::facts;
use crate::report::files::{folder_of, pretty};
use crate::results::{Finding, Results, Span};

pub struct Entry<'a> {
    pub finding: &'a Finding,
    pub anchor: String,
    pub folder: String,
    pub status: Status,
    /// The cause, where the headline has no value to tell the finding from others.
    pub gist: Option<&'a str>,
    pub hits: HumanCount,
    pub steps: Vec<Step<'a>>,
    pub replay: String,
    pub sources: Sources<'a>,
}

/// What the page filters by.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    New,
    /// Also what the other bridge of a comparison shows too.
    Known,
    Accepted,
    Fixed,
}

impl<'a> Entry<'a> {
    pub fn of(finding: &'a Finding, results: &'a Results, shared: &SharedFiles<'a>) -> Self {
        let status = match finding.standing {
            Standing::Fixed => Status::Fixed,
            _ if finding.new => Status::New,
            _ if finding.accepted.is_some() => Status::Accepted,
            _ => Status::Known,
        };
        let is_generic = finding.headline.0.iter().all(|span| matches!(span, Span::Words(_)));
        let mut sources = shared.sources(finding);
        // It repeats the other files, and only a new finding needs reporting.
        sources.own.extend(finding.new.then(|| ("description.md", description(finding, results))));
        sources.own.insert(0, ("case.json", pretty(&finding.case)));
        Self {
            finding,
            // A finding that is fixed in some cases is on the page twice.
            anchor: format!("{}{}", if status == Status::Fixed { "fixed-" } else { "" }, finding.id),
            folder: folder_of(finding),
            status,
            gist: finding.quirk().filter(|_| is_generic).map(|quirk| quirk.explanation.as_str()),
            hits: HumanCount(finding.reach.hits),
            steps: comparison::steps(finding),
            replay: facts::replay_command(finding, results, Path::new("")),
            sources,
        }
    }
}
