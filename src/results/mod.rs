//! Results: all that a campaign found, in a form that needs no engine to read, store or merge.

pub mod accept;
mod bug;
mod coverage;
mod describe;
mod exposure;
mod finding;
mod merge;
mod prevalence;
mod rank;
mod record;
mod settle;
mod title;

pub use bug::{Bug, Novelty, Status};
pub use coverage::{Coverage, Share, Stretch};
pub use describe::{
    Basis, Mark, Outline, Part, Plan, Sentence, Side, Site, Span, describe, harm_words, outline, suffering,
};
pub use exposure::{Exposures, FieldName, Row, Trial};
pub use finding::{Cause, Finding, FindingId, GoTest, RelativePath};
pub use merge::merge;
pub use prevalence::{Exposed, Prevalence, Spread};
pub use rank::known_urgency;
pub use record::{
    AuditFacts, Course, Departures, Ending, EngineNames, FORMAT, Incident, LeftOut, RealAxes, Record, Settings,
    read_record,
};

use crate::audit::Break;
use crate::campaign::Shard;
use crate::engine::RealEngine;
use crate::sorted::SortedSet;

/// Every report is a view of this.
pub struct Results {
    pub settings: Settings,
    pub shard: Option<Shard>,
    pub course: Course,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// What only the bridge of `--against` shows, worst first.
    pub fixed: Vec<Finding>,
    /// Findings on a real bridge that OpenTofu does not bear out, which are left out.
    pub refuted: usize,
    /// Groups of divergences that a shard of format 1 left without a case, since no second run showed them.
    pub unrepeatable: usize,
    /// The entries of the accept list that no finding matches.
    pub unused_accepts: Vec<accept::Entry>,
}

impl Results {
    /// There is a new finding that the real engines have not refuted, or a case that kills the bridge.
    pub fn has_news(&self) -> bool {
        let kills = |incident: &Incident| incident.repeats && incident.engine == RealEngine::Bridge;
        self.findings.iter().any(Finding::is_news)
            || self.course.incidents.iter().any(kills)
            || !self.breaks().is_empty()
    }

    /// `None` if it was not asked, or too little was run to say yes.
    pub fn upgrade_is_safe(&self) -> Option<bool> {
        let needed = self.settings.audit.as_ref().filter(|audit| audit.upgrade.is_some())?.crossings;
        let is_whole = self.course.ending == Ending::Complete
            && self.doubt().is_none()
            && self.course.counts.cases >= needed
            && self.shard.is_none();
        if self.has_news() { Some(false) } else { is_whole.then_some(true) }
    }

    pub fn breaks(&self) -> &[Break] {
        self.settings.audit.as_ref().map_or(&[], |audit| &audit.breaks)
    }

    /// Why a campaign that ran to its end and has no news still cannot be called clean.
    pub fn doubt(&self) -> Option<String> {
        match (self.course.counts.compared, self.course.counts.undecided) {
            (0, _) => Some("No case was compared".into()),
            (_, 0) => None,
            _ if self.has_news() => None,
            (_, cases) => {
                Some(format!("An engine broke on cases that diverge ({cases}), so something new may be hidden"))
            }
        }
    }

    /// A fixed finding that the bridge still shows in other cases.
    pub fn is_partly_fixed(&self, fixed: &Finding) -> bool {
        self.findings.iter().any(|finding| finding.id == fixed.id)
    }

    /// In an audit, the prefixes that the resources' names have, such as `aws`.
    pub fn providers(&self) -> Vec<&str> {
        let prefixes = self.settings.resources.iter().filter_map(|name| name.split('_').next());
        SortedSet::from_iter(prefixes).into_iter().collect()
    }

    pub fn resource_names<'s>(&'s self, indexes: impl IntoIterator<Item = &'s usize>) -> Vec<&'s str> {
        indexes.into_iter().filter_map(|&index| self.settings.resources.get(index)).map(String::as_str).collect()
    }

    /// The real resources of which no case was compared.
    pub fn unreached(&self) -> Vec<&str> {
        let resources = self.settings.resources.iter().enumerate();
        resources
            .filter(|(index, _)| !self.course.counts.reached.contains(index))
            .map(|(_, name)| name.as_str())
            .collect()
    }
}

/// One line of JSON, which also keeps control characters off the terminal.
pub fn json(value: &impl serde::Serialize) -> String {
    to_json(value).to_string()
}

/// All JSON for people goes through this, so that each type's writer is compiled once.
pub fn to_json(value: &impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(value).expect("values have only text keys")
}
