//! Where a campaign's cases come from.

use crate::audit::{Audit, Pattern, Resource, further_patterns};
use crate::case::Case;
use crate::cause::witnesses;
use crate::generate::{self, Generated, Settings};
use crate::quirk::QuirkSet;
use crate::sorted::SortedSet;

/// The numbers of an audit's fitted cases start here, past those of any search.
pub(super) const FIRST_FITTED: u64 = 1 << 48;

/// Case number *i* depends on nothing but this and *i*.
#[derive(Default)]
pub struct Source {
    pub seed: u64,
    pub settings: Settings,
    /// A real provider's resources. Without them, schemas are generated too.
    pub audit: Option<Audit>,
    /// Cases from files, which come before the generated ones.
    pub stored: Vec<Case>,
    /// The numbers of those whose first step only brings about the state that a user had.
    pub from_state: SortedSet<u64>,
}

impl Source {
    pub fn case(&self, number: u64) -> Generated {
        match (self.generated_number(number), &self.audit) {
            (None, _) => Generated { case: self.stored[number as usize].clone(), meant_valid: false },
            (Some(number), None) => generate::nth(self.seed, number, &self.settings),
            (Some(number), Some(audit)) => audit.case(self.seed, number, &self.settings),
        }
    }

    /// Has an audit try each quirk on every field, whatever the search comes upon.
    pub fn fit(&mut self) {
        if let Some((patterns, audit)) = self.audit.is_some().then(|| self.patterns()).zip(self.audit.as_mut()) {
            audit.fit(patterns);
        }
    }

    /// The witnesses and the further patterns, as far as the settings allow them.
    pub(super) fn patterns(&self) -> Vec<Pattern> {
        let witnesses =
            QuirkSet::all().iter().flat_map(|quirk| witnesses(quirk).map(move |witness| (quirk, witness.case())));
        let all = witnesses.chain(further_patterns());
        let allowed = all.filter(|(_, case)| generate::features_of(case).is_subset(self.settings.features));
        allowed.filter_map(|(quirk, case)| Pattern::new(quirk, case)).collect()
    }

    pub fn resources(&self) -> &[Resource] {
        self.audit.as_ref().map_or(&[], |audit| &audit.resources)
    }

    /// The real resource that a case is for, and its index.
    pub fn resource_of(&self, number: u64) -> Option<(usize, &Resource)> {
        let audit = self.audit.as_ref()?;
        let index = match number.checked_sub(FIRST_FITTED) {
            Some(fitting) => audit.fittings.fields(fitting as usize, &audit.resources).next()?.0,
            None => audit.resource_index(self.generated_number(number)?),
        };
        Some((index, &self.resources()[index]))
    }

    fn generated_number(&self, number: u64) -> Option<u64> {
        number.checked_sub(self.stored.len() as u64)
    }
}
