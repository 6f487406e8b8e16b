//! The canary's fault, which no quirk explains: a bridge that misses every update.

use super::{Nature, OnTranslator, PulumiSide};
use crate::case::{Case, Op, PulumiTrace};
use crate::engine::{EngineError, Mishap, Skipped};
use crate::schema::{Naming, Schema};

pub struct Sabotaged(pub(in crate::engine) Box<dyn PulumiSide>);

impl PulumiSide for Sabotaged {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<Result<PulumiTrace, Skipped>, EngineError> {
        self.0.run(&without_updates(case), mishaps)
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
