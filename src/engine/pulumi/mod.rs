//! The Pulumi axis: an engine that takes a case's steps on one bridge.
//!
//! Both adapters use the steps in `crate::pulumi`, whose `Provider` trait is the bridge's axis.

mod on_probe;
mod on_translator;
mod sabotaged;

pub(super) use on_probe::OnProbe;
pub(super) use on_translator::OnTranslator;
pub(super) use sabotaged::Sabotaged;

use super::{EngineError, Mishap, Reached, Skipped};
use crate::case::{Case, PulumiTrace};
use crate::schema::{Naming, Schema};

pub(super) trait PulumiSide: Send {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<Result<PulumiTrace, Skipped>, EngineError>;

    /// The bridge's names for a schema's fields.
    fn naming(&mut self, schema: &Schema) -> Result<Naming, EngineError>;

    /// The translator that stands for this bridge, and explains its divergences.
    fn model(&self) -> OnTranslator;

    fn nature(&self) -> Nature;

    /// What the bridge has reached since this was last asked, if it counts that.
    fn take_reached(&mut self) -> Result<Reached, EngineError> {
        Ok(Reached::new())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nature {
    /// It is its own [`PulumiSide::model`].
    Model,
    AlteredModel,
    Real,
}
