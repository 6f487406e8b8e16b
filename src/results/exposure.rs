//! The table by resource: which fields of which real resource each finding reaches.

use serde::{Deserialize, Serialize};

use super::{Finding, Results};
use crate::audit::Resource;
use crate::campaign::{self, FIELDS_NAMED, Preference};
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
            };
            (index, described)
        });
        Self(described.collect())
    }

    /// Each resource's index, and whether it is exposed with no assumption.
    pub(super) fn resources(&self) -> impl Iterator<Item = (usize, bool)> {
        self.0.iter().map(|(&index, exposure)| (index, !exposure.seen.is_empty() || exposure.conditions.is_empty()))
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (index, mut theirs) in other.0 {
            if let Some(mut ours) = self.0.remove(&index) {
                if ours.preference <= theirs.preference {
                    std::mem::swap(&mut ours, &mut theirs);
                }
                theirs.seen.extend(ours.seen);
                theirs.seen.truncate(FIELDS_NAMED);
            }
            self.0.insert(index, theirs);
        }
    }
}

impl Results {
    /// What needs no condition comes first, and then the worst.
    pub fn rows(&self) -> Vec<Row<'_>> {
        let mut rows: Vec<_> = self.findings.iter().flat_map(|finding| self.rows_of(finding)).collect();
        rows.order_by_key(|row| (!row.finding.new, !row.conditions.is_empty(), row.finding.id.severity, row.resource));
        rows
    }

    /// A finding that the real engines refute has none.
    pub(super) fn rows_of<'a>(&'a self, finding: &'a Finding) -> impl Iterator<Item = Row<'a>> {
        let exposures = finding.exposures.0.iter().filter(|_| finding.confirmed != Some(false));
        exposures.filter_map(move |(&index, Exposure { seen, needed, conditions, .. })| {
            let (fields, conditions) = if seen.is_empty() { (needed, &conditions[..]) } else { (seen, &[][..]) };
            let token = self.settings.audit.as_ref()?.tokens.get(index).and_then(Option::as_deref);
            Some(Row { resource: self.settings.resources.get(index)?, token, fields, conditions, finding })
        })
    }
}
