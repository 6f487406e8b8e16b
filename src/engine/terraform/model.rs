//! The reference model as the Terraform side.

use super::TerraformSide;
use crate::case::{Case, TerraformTrace};
use crate::engine::{EngineError, Mishap, Skipped};

pub struct Model;

impl TerraformSide for Model {
    fn run(
        &mut self,
        cases: &[&Case],
        _: &mut Vec<Mishap>,
    ) -> Result<Vec<Result<TerraformTrace, Skipped>>, EngineError> {
        Ok(cases.iter().map(|case| Ok(crate::terraform::run(case))).collect())
    }

    fn is_real(&self) -> bool {
        false
    }

    fn batch_size(&self) -> usize {
        1
    }
}
