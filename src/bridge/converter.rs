//! The translator's two conversions by themselves, without the calls to a provider that come between them.
//!
//! Upstream: none (exposes the translator's two conversions without a provider).

use super::outputs::{Origin, outputs};
use super::{Bridge, Translator};
use crate::case::Script;
use crate::pulumi::{Provider, Reply};
use crate::quirk::Switches;
use crate::schema::Schema;
use crate::value::{Properties, Value};

pub struct Converter<'case>(Bridge<'case>);

impl<'case> Converter<'case> {
    pub fn new(schema: &'case Schema, switches: &'case Switches) -> Self {
        let mut translator = Translator::new(switches);
        translator.begin(schema, Script::plain()).expect("the translator takes any schema");
        Self(translator.step.expect("a step has begun"))
    }

    /// The config for inputs that hold no secret marks.
    pub fn encode(&self, inputs: &Properties) -> Reply<Value> {
        self.0.config(inputs)
    }

    pub fn decode(&self, state: &Value) -> Reply<Properties> {
        outputs(&self.0, state, Origin::State)
    }
}
