//! What `benches/` measures.

mod real;
mod shapes;

use std::hint::black_box;

use strum::VariantArray;

use crate::bridge::{Converter, Translator};
use crate::case::{CallKind, Case};
use crate::cause::examine_models;
use crate::generate::{self, Settings};
use crate::proposal::proposed_state;
use crate::provider::{PlanRequest, ProviderModel};
use crate::pulumi::{Program, Provider, UpdateRequest};
use crate::quirk::{Profile, Switches};
use crate::schema::{Named, Sdk};
use crate::terraform;
use crate::value::{Phase, Properties, Value};
pub use real::RealBridge;
use shapes::Shape;

#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    InputsToTerraform,
    StateToPulumi,
    /// Check, which applies defaults and validates.
    Defaults,
    /// The bridge's Diff, with the plan that it asks for.
    Diff,
    /// The proposed state, and the SDK's plan for it.
    Plan,
    /// Both models, the oracles and the causes.
    WholeCase,
}

/// A case. Every stage but the last works on its update.
pub struct Workload {
    /// The shape and the SDK.
    pub name: String,
    pub size: usize,
    case: Case,
    switches: Switches,
}

/// One run of a stage. The models remember what they work out, so each run is prepared afresh.
pub type Run<'a> = Box<dyn FnOnce() + 'a>;

const VALID: &str = "the shapes run to their end";

impl Stage {
    pub fn all() -> &'static [Self] {
        Self::VARIANTS
    }
}

impl Workload {
    pub fn all() -> impl Iterator<Item = Self> {
        let kinds = Shape::VARIANTS.iter().flat_map(|shape| Sdk::VARIANTS.iter().map(move |sdk| (*shape, *sdk)));
        kinds.flat_map(|(shape, sdk)| {
            shape.sizes().iter().map(move |&size| Self {
                name: format!("{shape}-{sdk}"),
                size,
                case: shape.case(sdk, size),
                switches: Switches::new(Profile::default().quirks()),
            })
        })
    }

    pub fn prepare(&self, stage: Stage) -> Run<'_> {
        let (schema, script) = (&self.case.schemas[0], self.case.steps[1].script());
        match stage {
            Stage::InputsToTerraform => {
                let inputs = self.checked(&mut self.translator(), 1);
                let converter = Converter::new(schema, &self.switches);
                run(move || converter.encode(&inputs).expect(VALID))
            }
            Stage::StateToPulumi => {
                let ((state, _), converter) = (self.prior_and_config(), Converter::new(schema, &self.switches));
                run(move || converter.decode(&state).expect(VALID))
            }
            Stage::Defaults => {
                let (old, new) = (self.checked(&mut self.translator(), 0), self.written(1));
                let mut translator = self.translator();
                run(move || translator.check(Some(&old), &new).expect(VALID))
            }
            Stage::Diff => {
                let mut earlier = self.translator();
                let [old, new] = [0, 1].map(|step| self.checked(&mut earlier, step));
                let (resource, mut translator) = (earlier.create(&old, Phase::Apply).expect(VALID), self.translator());
                run(move || {
                    let change =
                        UpdateRequest { resource: &resource, old_inputs: &old, new_inputs: &new, ignore_changes: &[] };
                    translator.diff(&change).expect(VALID)
                })
            }
            Stage::Plan => {
                let (prior, config) = self.prior_and_config();
                run(move || {
                    let proposed = proposed_state(schema, &prior, &config);
                    let request = PlanRequest { prior, proposed, config, dropped: Vec::new() };
                    ProviderModel::new(schema, script).plan(request).expect(VALID)
                })
            }
            Stage::WholeCase => {
                let quirks = Profile::default().quirks();
                run(move || examine_models(&self.case, quirks))
            }
        }
    }

    fn translator(&self) -> Translator<'_> {
        let mut translator = Translator::new(&self.switches);
        translator.begin(&self.case.schemas[0], self.case.steps[1].script()).expect(VALID);
        translator
    }

    fn written(&self, step: usize) -> Properties {
        let schema = &self.case.schemas[0];
        let root = Named { block: &schema.root, naming: &crate::bridge::naming(schema) };
        Program { phase: Phase::Apply, switches: &self.switches }.object(root, &self.case.steps[step].config)
    }

    fn checked(&self, translator: &mut Translator, step: usize) -> Properties {
        translator.check(None, &self.written(step)).expect(VALID).without_secrets()
    }

    fn prior_and_config(&self) -> (Value, Value) {
        let trace = terraform::run(&self.case);
        let config = &trace.steps[1].calls.get(CallKind::Plan).expect(VALID).config;
        (trace.steps[0].view.state.clone().expect(VALID), config.clone())
    }
}

fn run<'a, T>(work: impl FnOnce() -> T + 'a) -> Run<'a> {
    Box::new(|| drop(black_box(work())))
}

/// Generates the first cases of a default campaign.
pub fn generate(cases: u64) {
    (0..cases).for_each(|number| drop(black_box(generate::nth(7, number, &Settings::default()))));
}

/// Generates those cases, runs them on both models, and finds their divergences' causes.
pub fn search(cases: u64) {
    let quirks = Profile::default().quirks();
    for number in 0..cases {
        black_box(examine_models(&generate::nth(7, number, &Settings::default()).case, quirks));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A shape that stopped early would be measured on less work than its name says.
    #[test]
    fn every_shape_is_compared_to_its_last_step() {
        for workload in Workload::all().filter(|workload| workload.size <= 100) {
            let analysis = examine_models(&workload.case, Profile::default().quirks()).analysis;
            assert_eq!(analysis.full_steps, workload.case.steps.len(), "{}", workload.name);
            assert!(analysis.divergences.iter().all(|explained| !explained.causes.is_empty()), "{}", workload.name);
            Stage::all().iter().for_each(|&stage| workload.prepare(stage)());
        }
    }
}
