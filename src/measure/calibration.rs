//! Calibration: each model against its real counterpart, on fresh cases.

use serde::Serialize;

use crate::audit::Resource;
use crate::campaign::{Limit, Numbers, Progress, Source, Workers};
use crate::case::{Case, NotCompared};
use crate::engine::{EngineError, Engines, Setup, Skipped, model, note};
use crate::quirk::QuirkSet;
use crate::schema::{Block, Naming, Sdk};
use crate::shrink::shrink;
use crate::sorted::{Sort, SortedMap};
use crate::value::{Path, Text};

const SHRINK_BUDGET: usize = 1_500;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Terraform,
    /// The translator, against the real bridge.
    Pulumi,
    /// The engine model, against the real Pulumi CLI. The bridge is real under both.
    Engine,
}

pub struct Calibration<'a> {
    pub source: &'a Source,
    pub cases: u64,
    pub jobs: usize,
    pub sides: &'a [Side],
    /// The real engines.
    pub setup: &'a Setup,
    /// The translator's quirks.
    pub quirks: QuirkSet,
    /// How many of each side's mismatches to shrink; all if there is no limit.
    pub shrink_limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Score {
    pub cases: u64,
    pub agreed: u64,
}

pub struct Mismatch {
    pub side: Side,
    pub number: u64,
    pub case: Case,
}

/// A field that the translator names or flattens otherwise than the real bridge.
#[derive(Serialize)]
pub struct Misnamed {
    pub resource: Text,
    pub path: Path,
}

#[derive(Default)]
pub struct Agreement {
    /// A case that moves between SDKs counts for the one that it ends on.
    pub scores: SortedMap<(Side, Sdk), Score>,
    pub mismatches: Vec<Mismatch>,
    /// The runs of a real engine that gave no trace. They are in no score.
    pub not_compared: SortedMap<NotCompared, u64>,
    /// For real resources: how many of their fields had their names compared, and which differ.
    pub named_fields: usize,
    pub misnamed: Vec<Misnamed>,
}

impl Calibration<'_> {
    pub fn run(&self, progress: &dyn Progress) -> Result<Agreement, EngineError> {
        let mut workers = Workers::start(self.setup, self.jobs)?;
        progress.begin("calibrating", Some(Limit::Cases(self.cases)));
        let numbers = Numbers::new(Limit::Cases(self.cases), self.jobs);
        let shares =
            workers.each(|engines| self.compare_share(&numbers, engines, progress).inspect_err(|_| numbers.stop()))?;

        let mut agreement = Agreement::default();
        for share in shares {
            for (key, score) in share.scores {
                let total = agreement.scores.get_or_default(key);
                *total = Score { cases: total.cases + score.cases, agreed: total.agreed + score.agreed };
            }
            agreement.mismatches.extend(share.mismatches);
            share
                .not_compared
                .into_iter()
                .for_each(|(reason, count)| *agreement.not_compared.get_or_default(reason) += count);
        }
        agreement.mismatches.order_by_key(|mismatch| (mismatch.side, mismatch.number));
        self.shrink_mismatches(&mut agreement.mismatches, &mut workers, progress)?;
        if self.sides.contains(&Side::Pulumi) {
            self.compare_names(&mut agreement, &mut workers, progress)?;
        }
        Ok(agreement)
    }

    fn compare_share(
        &self,
        numbers: &Numbers,
        real: &mut Engines,
        progress: &dyn Progress,
    ) -> Result<Agreement, EngineError> {
        let mut share = Agreement::default();
        while let Some(chunk) = numbers.take(real) {
            let cases: Vec<_> = chunk.clone().map(|number| self.source.case(number).case).collect();
            for &side in self.sides {
                for ((number, case), agreed) in chunk.clone().zip(&cases).zip(self.agree(side, &cases, real)?) {
                    let agreed = match agreed {
                        Ok(agreed) => agreed,
                        Err(Skipped { reason, .. }) => {
                            *share.not_compared.get_or_default(reason) += 1;
                            continue;
                        }
                    };
                    let sdk = case.steps.last().map_or(case.sdk(), |step| case.schema_of(step).sdk);
                    let score = share.scores.get_or_default((side, sdk));
                    *score = Score { cases: score.cases + 1, agreed: score.agreed + u64::from(agreed) };
                    if !agreed {
                        share.mismatches.push(Mismatch { side, number, case: case.clone() });
                    }
                }
            }
            progress.advance(cases.len() as u64);
            real.take_mishaps().iter().for_each(|mishap| note(&mishap.warning()));
        }
        Ok(share)
    }

    fn agree(&self, side: Side, cases: &[Case], real: &mut Engines) -> Result<Vec<Result<bool, Skipped>>, EngineError> {
        match side {
            Side::Terraform => {
                let ran = cases.iter().zip(real.terraform(&Vec::from_iter(cases))?);
                Ok(ran.map(|(case, real)| Ok(real?.silent() == crate::terraform::run(case).silent())).collect())
            }
            Side::Pulumi => {
                let modelled = |case: &Case| model::pulumi(case, case.steps.len(), self.quirks).0.silent();
                let ran = cases.iter().zip(real.with_engine_model(|real| real.pulumi(&Vec::from_iter(cases)))?);
                Ok(ran.map(|(case, real)| Ok(real?.silent() == modelled(case))).collect())
            }
            Side::Engine => {
                let cases = Vec::from_iter(cases);
                let modelled = real.with_engine_model(|real| real.pulumi(&cases))?;
                let ran = real.pulumi(&cases)?.into_iter().zip(modelled);
                Ok(ran.map(|(real, modelled)| Ok(real?.silent() == modelled?.silent())).collect())
            }
        }
    }

    fn shrink_mismatches(
        &self,
        mismatches: &mut [Mismatch],
        workers: &mut Workers,
        progress: &dyn Progress,
    ) -> Result<(), EngineError> {
        let by_side = mismatches.chunk_by_mut(|a, b| a.side == b.side);
        let mut chosen: Vec<_> =
            by_side.flat_map(|side| side.iter_mut().take(self.shrink_limit.unwrap_or(usize::MAX))).collect();
        progress.begin("shrinking", Some(Limit::Cases(chosen.len() as u64)));
        let shrunk = workers.map(&chosen, |real, Mismatch { side, case, .. }| {
            let batch = if *side == Side::Pulumi { 1 } else { real.batch_size() };
            let first_mismatch = |cases: &[Case]| {
                Ok(self.agree(*side, cases, real)?.iter().position(|agreed| matches!(agreed, Ok(false))))
            };
            shrink(case, SHRINK_BUDGET, batch, first_mismatch).inspect(|_| progress.advance(1))
        })?;
        chosen.iter_mut().zip(shrunk).for_each(|(mismatch, case)| mismatch.case = case);
        Ok(())
    }

    fn compare_names(
        &self,
        agreement: &mut Agreement,
        workers: &mut Workers,
        progress: &dyn Progress,
    ) -> Result<(), EngineError> {
        let resources = self.source.resources();
        progress.begin("comparing names", Some(Limit::Cases(resources.len() as u64)));
        let misnamed = workers.map(resources, |real, Resource { name, schema, .. }| {
            let mut paths = Vec::new();
            let model = Engines::models(self.quirks).naming(schema)?;
            find_misnamed(&schema.root, &model, &real.naming(schema)?, &mut Path::default(), &mut paths);
            progress.advance(1);
            Ok(paths.into_iter().map(|path| Misnamed { resource: name.as_str().into(), path }).collect::<Vec<_>>())
        })?;
        agreement.named_fields = resources.iter().map(|resource| resource.schema.field_count()).sum();
        agreement.misnamed = misnamed.into_iter().flatten().collect();
        Ok(())
    }
}

fn find_misnamed(block: &Block, model: &Naming, real: &Naming, path: &mut Path, found: &mut Vec<Path>) {
    for (field, (model, real)) in block.fields.iter().zip(model.fields.iter().zip(&real.fields)) {
        path.within(&field.name, |path| {
            if (&model.name, model.flattened) != (&real.name, real.flattened) {
                found.push(path.clone());
            }
            if let Some(block) = field.ty.innermost_block() {
                find_misnamed(block, &model.nested, &real.nested, path, found);
            }
        });
    }
}
