//! The table by resource: which fields of which real resource each finding reaches.

use serde::{Deserialize, Serialize};

use serde_json::Value as Json;

use super::{Finding, Results, to_json};
use crate::audit::{FIELDS_NAMED, Resource};
use crate::campaign::{self, Preference, Ruling, Standing, is_fitted};
use crate::case::Severity;
use crate::sorted::{Sort, SortedMap, SortedSet};

/// By the resource's index.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Exposures(SortedMap<usize, Exposure>);

#[derive(Clone, Serialize, Deserialize)]
struct Exposure {
    preference: Preference,
    seen: SortedSet<FieldName>,
    needed: SortedSet<FieldName>,
    conditions: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trial: Option<Trial>,
}

/// What became of a row on the provider's own code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub ruling: Ruling,
    pub reason: Option<String>,
    /// Whether the provider's own code is what kept it from being tested.
    #[serde(default)]
    is_excused: bool,
    /// The case that proves it.
    pub case: Option<Json>,
}

/// With a dot between a field and one inside it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FieldName {
    pub terraform: String,
    pub pulumi: String,
}

pub struct Row<'a> {
    pub resource: &'a str,
    pub token: Option<&'a str>,
    /// Empty if it is not known, or the resource needs no field for it.
    pub fields: &'a SortedSet<FieldName>,
    pub conditions: &'a [String],
    pub finding: &'a Finding,
    pub trial: Option<&'a Trial>,
    /// A known bug that the search came upon, and no fitted case foresaw.
    pub is_unforeseen: bool,
}

impl Row<'_> {
    pub fn ruling(&self) -> Option<Ruling> {
        self.trial.map(|trial| trial.ruling)
    }

    /// Whether it is a bug that harms users, and that somebody can do something about.
    pub fn needs_action(&self) -> bool {
        // Nobody should have to look up a fact about their provider for less than a failure.
        let least = if self.conditions.is_empty() { Severity::Value } else { Severity::Failure };
        let is_harmful = self.finding.id.severity <= least && self.finding.is_mendable();
        (is_harmful || self.finding.new) && !self.trial.is_some_and(Trial::clears_bridge)
    }
}

impl Trial {
    fn clears_bridge(&self) -> bool {
        self.is_excused || self.ruling == Ruling::Refuted
    }
}

impl From<campaign::Trial> for Trial {
    fn from(trial: campaign::Trial) -> Self {
        use campaign::Trial::{Excused, Proven, Refuted, Untested};
        let (ruling, is_excused) = (trial.ruling(), matches!(trial, Excused(_)));
        match trial {
            Proven(case) => Self { ruling, reason: None, is_excused, case: Some(to_json(&case)) },
            Untested(reason) | Excused(reason) | Refuted(reason) => {
                Self { ruling, reason: Some(reason), is_excused, case: None }
            }
        }
    }
}

impl Exposures {
    pub(super) fn of(exposures: SortedMap<usize, campaign::Blame>, resources: &[Resource]) -> Self {
        let described = exposures.into_iter().map(|(index, exposure)| {
            let name = |names: &Vec<_>| FieldName {
                terraform: names.join("."),
                pulumi: resources[index].pulumi_names(names).join("."),
            };
            let described = Exposure {
                preference: exposure.preference,
                seen: exposure.seen.iter().map(name).collect(),
                needed: exposure.needed.iter().map(name).collect(),
                conditions: exposure.conditions.iter().map(ToString::to_string).collect(),
                trial: exposure.trial.map(Into::into),
            };
            (index, described)
        });
        Self(described.collect())
    }

    /// Each resource's index, and whether it is exposed with no assumption.
    pub(super) fn resources(&self) -> impl Iterator<Item = (usize, bool)> {
        let standing = self.0.iter().filter(|(_, exposure)| !exposure.trial.as_ref().is_some_and(Trial::clears_bridge));
        standing.map(|(&index, exposure)| (index, !exposure.seen.is_empty() || exposure.conditions.is_empty()))
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (index, mut theirs) in other.0 {
            if let Some(mut ours) = self.0.remove(&index) {
                if ours.preference <= theirs.preference {
                    std::mem::swap(&mut ours, &mut theirs);
                }
                if is_fitted(ours.preference) == is_fitted(theirs.preference) {
                    theirs.seen.extend(ours.seen);
                    theirs.seen.truncate(FIELDS_NAMED);
                }
            }
            self.0.insert(index, theirs);
        }
    }
}

impl Results {
    /// What asks for action comes first, then what is proven or needs no condition, and then the worst.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut rows: Vec<_> = self.findings.iter().flat_map(|finding| self.rows_of(finding)).collect();
        rows.order_by_key(|row| {
            (
                !row.needs_action(),
                !row.finding.new,
                row.ruling(),
                !row.conditions.is_empty(),
                row.finding.id.severity,
                row.resource,
            )
        });
        rows
    }

    /// A finding that the real engines refute has none.
    pub(super) fn rows_of<'a>(&'a self, finding: &'a Finding) -> impl Iterator<Item = Row<'a>> {
        let exposures = finding.exposures.0.iter().filter(|_| finding.confirmed != Some(false));
        exposures.filter_map(move |(&index, Exposure { seen, needed, conditions, trial, preference })| {
            let (fields, conditions) = if seen.is_empty() { (needed, &conditions[..]) } else { (seen, &[][..]) };
            let is_unforeseen =
                !is_fitted(*preference) && finding.standing == Standing::Usual && !finding.causes.is_empty();
            let token = self.settings.audit.as_ref()?.tokens.get(index).and_then(Option::as_deref);
            Some(Row {
                resource: self.settings.resources.get(index)?,
                token,
                fields,
                conditions,
                finding,
                trial: trial.as_ref(),
                is_unforeseen,
            })
        })
    }
}
