//! Where a campaign's cases come from.

use crate::generate::{self, Generated, Settings};
use crate::schema::DumpResource;

/// Case number *i* depends on nothing but this and *i*.
pub struct Source {
    pub seed: u64,
    pub settings: Settings,
    /// Real resources to take in turn. Without any, schemas are generated too.
    pub resources: Vec<DumpResource>,
}

impl Source {
    pub fn case(&self, number: u64) -> Generated {
        match self.resource_index(number) {
            None => generate::nth(self.seed, number, &self.settings),
            Some(index) => {
                let DumpResource { name, schema } = &self.resources[index];
                let mut generated = generate::nth_for(self.seed, number, &self.settings, schema);
                generated.case.title = Some(format!("From {name}"));
                generated
            }
        }
    }

    pub fn resource_index(&self, number: u64) -> Option<usize> {
        number.checked_rem(self.resources.len() as u64).map(|index| index as usize)
    }
}
