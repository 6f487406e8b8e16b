//! The engine's steps on the translator.

use super::{Nature, PulumiSide};
use crate::bridge::Translator;
use crate::case::Case;
use crate::engine::{EngineError, Mishap, PulumiRan, model};
use crate::pulumi;
use crate::quirk::{QuirkSet, Switches};
use crate::schema::{Naming, Schema};

#[derive(Clone, Copy)]
pub struct OnTranslator {
    pub quirks: QuirkSet,
    /// Those of an older bridge that runs the first step.
    pub older: Option<QuirkSet>,
}

impl PulumiSide for OnTranslator {
    fn run(&mut self, case: &Case, _: &mut Vec<Mishap>) -> Result<PulumiRan, EngineError> {
        let Some(older) = self.older else { return Ok(Ok(model::pulumi(case, case.steps.len(), self.quirks).0)) };
        let (older, own) = (Switches::new(older), Switches::new(self.quirks));
        let (mut first, mut rest) = (Translator::new(&older), Translator::new(&own));
        let trace = pulumi::run::<_, Translator>(case, Some((&mut first, &older)), (&mut rest, &own));
        Ok(Ok(trace.expect("the translator always answers")))
    }

    fn under_engine_model(&mut self) -> &mut dyn PulumiSide {
        self
    }

    fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError> {
        Ok(crate::bridge::naming(schema))
    }

    fn model(&self) -> Self {
        *self
    }

    fn nature(&self) -> Nature {
        Nature::Model
    }
}
