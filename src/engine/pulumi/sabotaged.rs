//! The canary's fault, which no quirk explains: a bridge that misses every update.

use super::{Nature, OnTranslator, PulumiSide};
use crate::case::{Case, Op};
use crate::engine::{EngineError, Mishap, PulumiRan};
use crate::schema::{Naming, Schema};

pub struct Sabotaged(pub(in crate::engine) Box<dyn PulumiSide>);

impl PulumiSide for Sabotaged {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<PulumiRan, EngineError> {
        self.0.run(&without_updates(case), mishaps)
    }

    fn run_all(&mut self, cases: &[&Case], mishaps: &mut Vec<Mishap>) -> Result<Vec<PulumiRan>, EngineError> {
        let cases: Vec<_> = cases.iter().copied().map(without_updates).collect();
        self.0.run_all(&Vec::from_iter(&cases), mishaps)
    }

    fn batch_size(&self) -> usize {
        self.0.batch_size()
    }

    fn under_engine_model(&mut self) -> &mut dyn PulumiSide {
        self
    }

    fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        self.0.naming(schema)
    }

    fn model(&self) -> OnTranslator {
        self.0.model()
    }

    fn nature(&self) -> Nature {
        if self.0.nature() == Nature::Real { Nature::Real } else { Nature::AlteredModel }
    }
}

/// The case as a bridge sees it that misses every edit to the program.
fn without_updates(case: &Case) -> Case {
    let mut case = case.clone();
    for index in 1..case.steps.len() {
        if let [earlier, step] = &mut case.steps[index - 1..=index]
            && (earlier.op, step.op, earlier.schema) == (Op::Up, Op::Up, step.schema)
        {
            step.config = earlier.config.clone();
        }
    }
    case
}
