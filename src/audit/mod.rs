//! Audits: cases for a real provider's resources, from the files that its authors already have.

mod assemble;
mod condition;
mod fields;
mod gaps;
mod part;
pub mod pin;
mod plan;
mod presentable;

pub use assemble::{Files, assemble};
pub use condition::{Condition, walk};
pub use gaps::Gap;
pub use presentable::with_required_texts;

use crate::case::Case;
use crate::generate::{self, Generated, Settings};
use crate::schema::{LeftOut, Schema};
use crate::value::Text;
use fields::Fields;
use plan::Plan;

pub struct Audit {
    pub resources: Vec<Resource>,
    pub left_out: Vec<LeftOut>,
    /// What the files gave, in a line each.
    pub notes: Vec<String>,
    pub gaps: Vec<Gap>,
    plan: Plan,
}

pub struct Resource {
    pub name: String,
    pub token: Option<String>,
    pub schema: Schema,
    /// The release that creates the state, if the audit is of an upgrade and that has the resource.
    pub older: Option<Schema>,
    /// A mapping has given its ForceNew, and tells its ints from its floats.
    is_mapped: bool,
    fields: Fields,
}

impl Audit {
    pub fn case(&self, seed: u64, number: u64, settings: &Settings) -> Generated {
        let turn = self.plan.turn(number);
        let resource = &self.resources[turn.resource];
        let brief = turn.brief(resource, &mut generate::rng_for(!seed, number));
        let mut generated = generate::nth_for(seed, number, settings, &brief);
        generated.case.title = Some(format!("From {}", resource.name));
        generated
    }

    pub fn resource_index(&self, number: u64) -> usize {
        self.plan.turn(number).resource
    }

    /// The number of cases that sets every field and gives every shape a fair search.
    pub fn budget(&self) -> u64 {
        self.plan.budget()
    }

    pub fn settable_fields(&self) -> usize {
        self.resources.iter().map(|resource| resource.fields.settable_count()).sum()
    }
}

impl Resource {
    /// The fields that a case's first steps set, by numbers that are unique in the audit.
    pub fn fields_set(&self, case: &Case, steps: usize, found: &mut impl Extend<u32>) {
        let current = case.steps.iter().take(steps).filter(|step| !self.is_older(case, step.schema));
        current.for_each(|step| self.fields.set_by(&self.schema.root, &step.config, found));
    }

    /// Whether a schema of a case is cut from the release before the upgrade.
    pub fn is_older(&self, case: &Case, schema: usize) -> bool {
        schema + 1 < case.schemas.len()
    }

    /// A field's names in Pulumi. One that the current release lacks keeps Terraform's.
    pub fn pulumi_names(&self, names: &[Text]) -> Vec<Text> {
        self.fields.pulumi_names(names)
    }

    /// The whole schemas that a case's are parts of.
    fn wholes<'s>(&'s self, case: &Case) -> impl Iterator<Item = &'s Schema> + use<'s> {
        self.older.as_ref().filter(|_| case.schemas.len() > 1).into_iter().chain([&self.schema])
    }
}
