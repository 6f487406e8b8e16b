//! Audits: cases for a real provider's resources, from the files that its authors already have.

mod ask;
mod assemble;
mod condition;
mod config;
mod fields;
mod fit;
mod gaps;
mod part;
pub mod pin;
mod plan;
mod presentable;
mod upgrade;

pub use ask::{Answer, Mender, Question, Respondent};
pub use assemble::{Files, assemble};
pub use condition::{Condition, walk};
pub use config::Names;
pub use fit::{FIELDS_NAMED, Fittings, Pattern, further_patterns};
pub use gaps::Gap;
pub use presentable::with_required_texts;
pub use upgrade::{Break, without_upgrade};

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::generate::{self, Generated, Settings};
use crate::quirk::Quirk;
use crate::schema::{LeftOut, Rules, Schema};
use crate::sorted::SortedMap;
use crate::value::Text;
use fields::Fields;
use gaps::Guesses;
use plan::Plan;

const TITLE_PREFIX: &str = "From ";

pub struct Audit {
    pub resources: Vec<Resource>,
    pub left_out: Vec<LeftOut>,
    /// What the files gave, in a line each.
    pub notes: Vec<String>,
    /// There are none until [`Self::fit`].
    pub fittings: Fittings,
    upgrade: Option<Upgrade>,
    guesses: Guesses,
    plan: Plan,
}

/// What an audit that asks whether an upgrade is safe has a new release of.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Upgrade {
    Provider,
    Bridge,
}

pub struct Resource {
    pub name: String,
    pub token: Option<String>,
    pub schema: Schema,
    /// The release that creates the state, if the audit is of an upgrade and that has the resource.
    pub older: Option<Schema>,
    /// The provider could not plan even its required fields, having no client.
    pub needs_client: bool,
    is_mapped: bool,
    /// The bridged provider has a `ComputeID` for it.
    computes_id: bool,
    facts: Facts,
    /// Those among its top-level fields. They are kept out of its schema, since a part would break them.
    relations: SortedMap<Text, Rules>,
    fields: Fields,
}

/// Which of the things that a dump does not say are known of a resource's fields.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Facts {
    replacements: bool,
    integers: bool,
    defaults: bool,
    plan_modifiers: bool,
}

impl Audit {
    /// An upgrade is asked only about what it changes.
    pub fn fit(&mut self, patterns: Vec<Pattern>) {
        if self.upgrade.is_none() {
            self.fittings = Fittings::new(&self.resources, patterns);
        }
    }

    pub fn upgrade(&self) -> Option<Upgrade> {
        self.upgrade
    }

    pub fn ask_of_bridge_upgrade(&mut self) {
        self.upgrade = Some(Upgrade::Bridge);
        self.replan();
    }

    fn replan(&mut self) {
        self.plan = Plan::new(&self.resources, self.upgrade);
    }

    /// How many of the first cases an answer about an upgrade needs.
    pub fn crossings(&self) -> u64 {
        self.plan.crossings()
    }

    pub fn breaks(&self) -> Vec<Break> {
        let of =
            |resource: &Resource| Some(upgrade::breaks(&resource.name, resource.older.as_ref()?, &resource.schema));
        self.resources.iter().filter_map(of).flatten().collect()
    }

    pub fn gaps(&self) -> Vec<Gap> {
        gaps::gaps(&self.resources, &self.guesses)
    }

    /// Its rows will be tried on the provider's own code.
    pub fn expect_trials(&mut self) {
        self.guesses.is_linked = true;
    }

    pub fn case(&self, seed: u64, number: u64, settings: &Settings) -> Generated {
        let turn = self.plan.turn(number);
        let resource = &self.resources[turn.resource];
        let mut generated = match turn.fixed_case(resource).filter(|case| case.check().is_ok()) {
            Some(case) => Generated { case, meant_valid: true },
            None => {
                generate::nth_for(seed, number, settings, &turn.brief(resource, &mut generate::rng_for(!seed, number)))
            }
        };
        generated.case.title = Some(resource.title());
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

/// The name of the resource that an audit made a case for.
pub fn resource_named_in(case: &Case) -> Option<&str> {
    case.schemas[0].resource.as_deref().or_else(|| case.title.as_ref()?.strip_prefix(TITLE_PREFIX))
}

impl Resource {
    fn title(&self) -> String {
        format!("{TITLE_PREFIX}{}", self.name)
    }

    fn is_changed(&self) -> bool {
        self.older.as_ref().is_some_and(|older| *older != self.schema)
    }

    /// A stand-in can suffer these, and a resource with a `ComputeID` cannot.
    pub fn is_immune_to(&self, quirk: Quirk) -> bool {
        self.computes_id && matches!(quirk, Quirk::NullIdInvented | Quirk::SensitiveIdPanics)
    }

    /// The steps of a case, on all of the resource and its own code.
    pub fn linked(&self, case: &Case) -> Case {
        let mut whole = Schema { resource: Some(self.name.as_str().into()), ..self.schema.clone() };
        whole.flags.typed = case.schemas[0].flags.typed;
        Case { title: Some(self.title()), ..Case::new(vec![whole], case.steps.clone()) }
    }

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
