//! Shrinking a case while it keeps one divergence.

use crate::case::{Case, Class};
use crate::cause::{Explained, analyse};
use crate::engine::{EngineError, Engines, Traces};
use crate::oracle::{Oracle, Severity};
use crate::quirk::{Quirk, QuirkSet};
use crate::shrink::shrink;

/// How many smaller cases may be tried. Real engines are a hundred times slower.
const MODEL_BUDGET: usize = 20_000;
const REAL_BUDGET: usize = 1_500;

/// What makes a divergence the same one in a smaller case, where its step and path may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    oracle: Oracle,
    severity: Severity,
    terraform_may_fail: bool,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// It may lose its other causes, but gains none.
    Caused {
        by: Quirk,
        among: QuirkSet,
    },
    Unexplained(Class),
}

/// A case that shows a divergence, and what each side did with it.
#[derive(Clone, Debug)]
pub struct Minimal {
    pub case: Case,
    pub traces: Traces,
    pub explained: Explained,
}

impl Target {
    /// `cause` is the one of its causes to hold on to.
    pub fn of(explained: &Explained, cause: Option<Quirk>) -> Self {
        let Explained { divergence, causes } = explained;
        let origin = cause.map_or(Origin::Unexplained(divergence.class), |by| Origin::Caused { by, among: *causes });
        Self {
            oracle: divergence.oracle(),
            severity: divergence.severity,
            terraform_may_fail: divergence.terraform_fails(),
            origin,
        }
    }

    fn matches(&self, Explained { divergence, causes }: &Explained) -> bool {
        divergence.oracle() == self.oracle
            && divergence.severity == self.severity
            && (self.terraform_may_fail || !divergence.terraform_fails())
            && match self.origin {
                Origin::Caused { by, among } => causes.contains(by) && causes.without(among).is_empty(),
                Origin::Unexplained(class) => causes.is_empty() && divergence.class == class,
            }
    }

    /// The first of the cases that shows the divergence.
    fn first_in(
        &self,
        cases: &[Case],
        engines: &mut Engines,
    ) -> Result<Option<(usize, Traces, Explained)>, EngineError> {
        let results = cases.iter().zip(engines.run(cases)?).enumerate();
        Ok(results.into_iter().find_map(|(index, (case, traces))| {
            let traces = traces.ok()?;
            let matching =
                analyse(case, &traces, engines.quirks).divergences.into_iter().filter(|other| self.matches(other));
            Some((index, traces, matching.min_by_key(|explained| explained.causes.len())?))
        }))
    }

    fn shown_by(&self, case: Case, engines: &mut Engines) -> Result<Option<Minimal>, EngineError> {
        let found = self.first_in(std::slice::from_ref(&case), engines)?;
        Ok(found.map(|(_, traces, explained)| Minimal { case, traces, explained }))
    }

    fn shrunk_on(&self, case: &Case, engines: &mut Engines) -> Result<Case, EngineError> {
        let budget = if engines.are_models() { MODEL_BUDGET } else { REAL_BUDGET };
        shrink(case, budget, engines.batch_size(), |candidates| {
            Ok(self.first_in(candidates, engines)?.map(|(index, ..)| index))
        })
    }
}

/// `None` if the case no longer shows the divergence, as can happen on a real engine.
pub fn minimize(case: &Case, target: Target, engines: &mut Engines) -> Result<Option<Minimal>, EngineError> {
    // What a quirk explains, the models can shrink. The engines only have to agree at the end.
    if !engines.are_models() && matches!(target.origin, Origin::Caused { .. }) {
        let shrunk = target.shrunk_on(case, &mut Engines::models(engines.quirks))?;
        if let Some(minimal) = target.shown_by(shrunk, engines)? {
            return Ok(Some(minimal));
        }
    }
    let shrunk = target.shrunk_on(case, engines)?;
    match target.shown_by(shrunk, engines)? {
        None => target.shown_by(case.clone(), engines),
        minimal => Ok(minimal),
    }
}
