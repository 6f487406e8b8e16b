//! Where a campaign's cases come from.

use crate::audit::{Audit, Resource};
use crate::case::Case;
use crate::generate::{self, Generated, Settings};
use crate::sorted::SortedSet;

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

    pub fn resources(&self) -> &[Resource] {
        self.audit.as_ref().map_or(&[], |audit| &audit.resources)
    }

    /// The real resource that a case is for, and its index.
    pub fn resource_of(&self, number: u64) -> Option<(usize, &Resource)> {
        let index = self.audit.as_ref()?.resource_index(self.generated_number(number)?);
        Some((index, &self.resources()[index]))
    }

    fn generated_number(&self, number: u64) -> Option<u64> {
        number.checked_sub(self.stored.len() as u64)
    }
}
