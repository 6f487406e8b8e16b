//! Which fields of which real resources a group of divergences comes from.

use super::Target;
use crate::audit::{Condition, Resource, walk};
use crate::case::Case;
use crate::engine::{EngineError, Engines, interrupt};
use crate::shrink::{Cuts, shrink_within};
use crate::sorted::SortedSet;
use crate::value::Text;

/// A table's row has room for no more.
pub const FIELDS_NAMED: usize = 4;
const BUDGET: usize = 80;

/// The names on the way to a field.
pub type Names = Vec<Text>;

/// Less is better: an unconditional case, then one with few causes, then an early one.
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
}

impl Blame {
    pub(super) fn new(preference: Preference, target: Target, seen: Option<Names>) -> Self {
        Self { preference, target, seen: seen.into_iter().collect(), needed: Vec::new(), conditions: Vec::new() }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        if (other.preference, other.target) < (self.preference, self.target) {
            std::mem::swap(self, &mut other);
        }
        self.seen.extend(other.seen);
        self.seen.truncate(FIELDS_NAMED);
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

        let mut needed = SortedSet::new();
        for schema in &reduced.schemas {
            walk(&schema.root, &mut Vec::new(), &mut |names, field| {
                let is_innermost = field.ty.innermost_block().is_none_or(|inner| inner.fields.is_empty());
                needed.extend(is_innermost.then(|| names.to_vec()));
            });
        }
        // Dropping fields can only have made it look less plain than it is.
        let (before, mut conditions) = (resource.conditions(&case), resource.conditions(&reduced));
        conditions.retain(|condition| before.contains(condition));
        Ok(Self { needed: needed.into_iter().take(FIELDS_NAMED).collect(), conditions, ..untraced })
    }
}
