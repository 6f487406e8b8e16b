//! The Pulumi axis: an engine that takes a case's steps on one bridge.
//!
//! The engine model is the steps in `crate::pulumi`, whose `Provider` trait is the bridge's axis.

mod on_cli;
mod on_probe;
mod on_translator;
mod sabotaged;

pub(super) use on_cli::OnCli;
pub use on_cli::{PulumiBinary, token_of, yaml};
pub(super) use on_probe::OnProbe;
pub(super) use on_translator::OnTranslator;
pub(super) use sabotaged::Sabotaged;

use super::{EngineError, Mishap, PulumiRan, Reached};
use crate::case::Case;
use crate::schema::{Naming, Schema};

pub(super) trait PulumiSide: Send {
    fn run(&mut self, case: &Case, mishaps: &mut Vec<Mishap>) -> Result<PulumiRan, EngineError>;

    /// A result for each case, in order.
    fn run_all(&mut self, cases: &[&Case], mishaps: &mut Vec<Mishap>) -> Result<Vec<PulumiRan>, EngineError> {
        cases.iter().map(|case| self.run(case, mishaps)).collect()
    }

    /// How many cases take little longer together than one does.
    fn batch_size(&self) -> usize {
        1
    }

    /// The same bridge, with the engine model in place of any real CLI.
    fn under_engine_model(&mut self) -> &mut dyn PulumiSide;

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
