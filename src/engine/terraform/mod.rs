//! The Terraform axis: the reference model, or a real binary.

mod model;
mod product;
pub(super) mod tofu;

pub(super) use model::Model;
pub use product::TerraformBinary;

use super::{EngineError, Mishap, Skipped};
use crate::case::{Case, TerraformTrace};

pub(super) trait TerraformSide: Send {
    /// A result for each case, in order.
    fn run(
        &mut self,
        cases: &[&Case],
        mishaps: &mut Vec<Mishap>,
    ) -> Result<Vec<Result<TerraformTrace, Skipped>>, EngineError>;

    fn is_real(&self) -> bool;

    /// How many cases to hand over at once.
    fn batch_size(&self) -> usize;
}
