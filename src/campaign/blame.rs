//! Which fields of which real resources a group of divergences comes from.

use super::source::FIRST_FITTED;
use super::{Target, Trial};
use crate::audit::{Condition, FIELDS_NAMED, Names, Resource, walk};
use crate::case::Case;
use crate::engine::{EngineError, Engines, interrupt};
use crate::schema::Field;
use crate::shrink::{Cuts, shrink_within};
use crate::sorted::SortedSet;

/// On the provider's own code, for each row.
const CASES_TRIED: usize = 6;
const BUDGET: usize = 80;

/// Less is better: an unconditional case, then a fitted one or one with few causes, then an early one.
pub type Preference = (bool, usize, u64);

/// One resource's part in one group.
pub struct Blame {
    pub preference: Preference,
    pub(super) target: Target,
    /// The fields at which it diverged in cases that took nothing for granted.
    pub seen: SortedSet<Names>,
    /// Without any of those, the fields that its best case cannot do without.
    pub needed: Vec<Names>,
    pub conditions: Vec<Condition>,
    /// The best fitted cases, and the field that each is to be made for.
    pub(super) fitted: SortedSet<(Preference, Names)>,
    pub trial: Option<Trial>,
}

pub fn is_fitted((_, _, number): Preference) -> bool {
    number >= FIRST_FITTED
}

impl Blame {
    pub(super) fn new(preference: Preference, target: Target, seen: Option<Names>) -> Self {
        Self {
            preference,
            target,
            seen: seen.into_iter().collect(),
            needed: Vec::new(),
            conditions: Vec::new(),
            fitted: SortedSet::new(),
            trial: None,
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        if (other.preference, other.target) < (self.preference, self.target) {
            std::mem::swap(self, &mut other);
        }
        // What the search happened to see would make a fitted row depend on the seed.
        if is_fitted(self.preference) == is_fitted(other.preference) {
            self.seen.extend(other.seen);
            self.seen.truncate(FIELDS_NAMED);
        }
        self.fitted.extend(other.fitted);
        self.fitted.truncate(CASES_TRIED);
    }

    /// A crash or a wrong action has no path, so the fields behind it are found by dropping the others.
    /// That is done on the models, since an audit has thousands of these.
    pub(super) fn trace(&self, case: Case, resource: &Resource, engines: &Engines) -> Result<Self, EngineError> {
        let (mut models, target) = (engines.modelled(), self.target);
        let untraced = Self::new(self.preference, target, None);
        if interrupt::requested() || !target.may_keep(&case, &mut models)? {
            return Ok(Self { conditions: resource.conditions(&case), ..untraced });
        }

        let kept = |cases: &[Case]| target.first_to_keep(cases, &mut models);
        let reduced = shrink_within(&case, Cuts::Fields, &|_| true, BUDGET, 1, kept)?;
        let reduced = target.without_idle_assumptions(reduced, resource, &mut models)?;

        // A plain top-level scalar beside other fields is only there to be changed.
        let is_plain = |field: &Field| field.ty.is_scalar() && !field.sensitive && !field.is_computed();
        let mut needed = SortedSet::new();
        for schema in &reduced.schemas {
            let has_culprit = !schema.root.declared().all(is_plain);
            walk(&schema.root, &mut Vec::new(), &mut |names, field| {
                let is_innermost = field.ty.innermost_block().is_none_or(|inner| inner.fields.is_empty());
                let is_bystander = has_culprit && names.len() == 1 && is_plain(field);
                needed.extend((is_innermost && !is_bystander).then(|| names.to_vec()));
            });
        }
        // Dropping fields can only have made it look less plain than it is.
        let (before, mut conditions) = (resource.conditions(&case), resource.conditions(&reduced));
        conditions.retain(|condition| before.contains(condition));
        Ok(Self { needed: needed.into_iter().take(FIELDS_NAMED).collect(), conditions, ..untraced })
    }
}
