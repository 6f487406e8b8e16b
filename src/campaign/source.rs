//! Where a campaign's cases come from.

use crate::case::Case;
use crate::generate::{self, Generated, Settings};
use crate::schema::DumpResource;

/// Case number *i* depends on nothing but this and *i*.
#[derive(Default)]
pub struct Source {
    pub seed: u64,
    pub settings: Settings,
    /// Real resources to take in turn. Without any, schemas are generated too.
    pub resources: Vec<DumpResource>,
    /// Cases from files, which come before the generated ones.
    pub stored: Vec<Case>,
}

impl Source {
    pub fn case(&self, number: u64) -> Generated {
        let Some(generated) = self.generated_number(number) else {
            return Generated { case: self.stored[number as usize].clone(), meant_valid: false };
        };
        match self.resource_index(number) {
            None => generate::nth(self.seed, generated, &self.settings),
            Some(index) => {
                let DumpResource { name, schema } = &self.resources[index];
                let mut generated = generate::nth_for(self.seed, generated, &self.settings, schema);
                generated.case.title = Some(format!("From {name}"));
                generated
            }
        }
    }

    pub fn resource_index(&self, number: u64) -> Option<usize> {
        self.generated_number(number)?.checked_rem(self.resources.len() as u64).map(|index| index as usize)
    }

    fn generated_number(&self, number: u64) -> Option<u64> {
        number.checked_sub(self.stored.len() as u64)
    }
}
