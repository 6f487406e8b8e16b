//! Shrinking a case while it keeps one divergence.

use super::{Others, Sighting, Standing, judge};
use crate::audit::{Resource, with_required_texts};
use crate::case::{Case, Class};
use crate::cause::Explained;
use crate::engine::{EngineError, Engines, Traces};
use crate::oracle::{Oracle, Severity};
use crate::quirk::{Quirk, QuirkSet};
use crate::shrink::{Cuts, shrink_within};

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
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// It may lose its other causes, but gains none.
    Caused {
        by: Quirk,
        among: QuirkSet,
    },
    Unexplained(Class),
    /// Whatever its oracle, severity and class.
    AnyUnexplained,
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
            standing: Standing::Usual,
        }
    }

    pub fn with_standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }

    /// What the bridge does on its own state, it does whatever another bridge does.
    pub(super) fn allows(&self, standing: Standing) -> bool {
        standing == self.standing || (self.standing, standing) == (Standing::Usual, Standing::Regression)
    }

    fn matches(&self, Sighting { standing, explained: Explained { divergence, causes } }: &Sighting) -> bool {
        let same_harm = divergence.oracle() == self.oracle
            && divergence.severity == self.severity
            && (self.terraform_may_fail || !divergence.terraform_fails());
        self.allows(*standing)
            && match self.origin {
                Origin::Caused { by, among } => same_harm && causes.contains(by) && causes.without(among).is_empty(),
                Origin::Unexplained(class) => same_harm && causes.is_empty() && divergence.class == class,
                Origin::AnyUnexplained => causes.is_empty(),
            }
    }

    /// The first of the cases that shows the divergence.
    fn first_in(
        &self,
        cases: &[Case],
        engines: &mut Engines,
    ) -> Result<Option<(usize, Traces, Explained)>, EngineError> {
        let others = if self.standing == Standing::Usual { Others::Skip } else { Others::Run };
        Ok(judge(cases, engines, others)?.into_iter().enumerate().find_map(|(index, judgement)| {
            let judgement = judgement.ok()?;
            let matching = judgement.sightings.iter().filter(|sighting| self.matches(sighting));
            let explained = matching.min_by_key(|sighting| sighting.explained.causes.len())?.explained.clone();
            Some((index, judgement.traces(self.standing).clone(), explained))
        }))
    }

    fn shown_by(&self, case: Case, engines: &mut Engines) -> Result<Option<Minimal>, EngineError> {
        let found = self.first_in(std::slice::from_ref(&case), engines)?;
        Ok(found.map(|(_, traces, explained)| Minimal { case, traces, explained }))
    }

    pub(super) fn is_shown_by(&self, case: &Case, engines: &mut Engines) -> Result<bool, EngineError> {
        Ok(self.first_in(std::slice::from_ref(case), engines)?.is_some())
    }

    /// What is left of a case if it may turn into any other divergence without a cause. The several
    /// harms that one bug does tend to end in the same trigger.
    pub(super) fn trigger_in(&self, case: &Case, engines: &mut Engines) -> Result<Option<Case>, EngineError> {
        let any = Self { origin: Origin::AnyUnexplained, ..*self };
        matches!(self.origin, Origin::Unexplained(_)).then(|| any.shrunk_on(case, None, engines)).transpose()
    }

    /// A real resource's case stays one for that resource.
    fn shrunk_on(&self, case: &Case, resource: Option<&Resource>, engines: &mut Engines) -> Result<Case, EngineError> {
        let (budget, batch) = (if engines.are_models() { MODEL_BUDGET } else { REAL_BUDGET }, engines.batch_size());
        let mut shrink = |case: &Case, cuts, admits: &dyn Fn(&Case) -> bool| {
            let first_kept = |cases: &[Case]| Ok(self.first_in(cases, engines)?.map(|(index, ..)| index));
            shrink_within(case, cuts, admits, budget, batch, first_kept)
        };
        let Some(resource) = resource else { return shrink(case, Cuts::All, &|_| true) };
        let shrunk = shrink(case, Cuts::KeepingDeclarations, &resource.admits_cuts_of(case))?;
        let shrunk = self.without_idle_assumptions(shrunk, resource, engines)?;
        let filled = with_required_texts(&shrunk);
        let holds = resource.admits_cuts_of(&shrunk)(&filled) && self.is_shown_by(&filled, engines)?;
        Ok(if holds { filled } else { shrunk })
    }

    pub(super) fn without_idle_assumptions(
        &self,
        mut case: Case,
        resource: &Resource,
        engines: &mut Engines,
    ) -> Result<Case, EngineError> {
        for condition in resource.conditions(&case) {
            if let Some(plainer) = condition.withdrawn_from(&case)
                && self.is_shown_by(&plainer, engines)?
            {
                case = plainer;
            }
        }
        Ok(case)
    }
}

/// `None` if the case no longer shows the divergence, as can happen on a real engine.
pub fn minimize(case: &Case, target: Target, engines: &mut Engines) -> Result<Option<Minimal>, EngineError> {
    minimize_for(case, None, target, engines)
}

/// Likewise, for a case that may be a real resource's.
pub(super) fn minimize_for(
    case: &Case,
    resource: Option<&Resource>,
    target: Target,
    engines: &mut Engines,
) -> Result<Option<Minimal>, EngineError> {
    if !engines.are_models() {
        // What a quirk explains, the models can shrink. The engines only have to agree at the end.
        let mut models = engines.modelled();
        if matches!(target.origin, Origin::Caused { .. })
            && target.is_shown_by(case, &mut models)?
            && let Some(minimal) = target.shown_by(target.shrunk_on(case, resource, &mut models)?, engines)?
        {
            return Ok(Some(minimal));
        }
        if !target.is_shown_by(case, engines)? {
            return Ok(None);
        }
    }
    let shrunk = target.shrunk_on(case, resource, engines)?;
    match target.shown_by(shrunk, engines)? {
        None => target.shown_by(case.clone(), engines),
        minimal => Ok(minimal),
    }
}
