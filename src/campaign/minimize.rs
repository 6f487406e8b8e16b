//! Shrinking a case while it keeps one divergence.

use super::{Judgement, Others, Repeats, Seen, Sighting, Standing, judge};
use crate::audit::{Resource, with_required_texts};
use crate::case::{Case, Class};
use crate::cause::{Explained, PanicSite};
use crate::engine::{EngineError, Engines, Skipped, Traces, interrupt};
use crate::oracle::{Oracle, Severity};
use crate::pulumi::written::needs_untyped_program;
use crate::quirk::{Quirk, QuirkSet};
use crate::shrink::{Cuts, shrink_within};

/// How many smaller cases may be tried. Real engines are a hundred times slower.
const MODEL_BUDGET: usize = 20_000;
const REAL_BUDGET: usize = 1_500;
/// How often a case runs again on a real engine, to tell whether its divergence is flaky.
const RERUNS: usize = 20;
pub(super) const NEVER_AGAIN: Repeats = Repeats { shown: 0, runs: RERUNS };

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
    Unexplained(Class, Option<PanicSite>),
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

impl Minimal {
    /// Whether a language with types would refuse a program on the way to the divergence.
    pub fn is_untyped(&self) -> bool {
        needs_untyped_program(&self.case, &self.traces.pulumi, self.explained.divergence.step)
    }
}

impl Target {
    /// `cause` is the one of its causes to hold on to.
    pub fn of(explained: &Explained, cause: Option<Quirk>) -> Self {
        let Explained { divergence, causes, panic } = explained;
        let origin =
            cause.map_or(Origin::Unexplained(divergence.class, *panic), |by| Origin::Caused { by, among: *causes });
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

    fn matches(&self, Sighting { standing, explained: Explained { divergence, causes, panic } }: &Sighting) -> bool {
        let same_harm = divergence.oracle() == self.oracle
            && divergence.severity == self.severity
            && (self.terraform_may_fail || !divergence.terraform_fails());
        self.allows(*standing)
            && match self.origin {
                Origin::Caused { by, among } => same_harm && causes.contains(by) && causes.difference(among).is_empty(),
                Origin::Unexplained(class, site) => {
                    same_harm && causes.is_empty() && (divergence.class, *panic) == (class, site)
                }
                Origin::AnyUnexplained => causes.is_empty(),
            }
    }

    /// The divergence that it stands for, with as few causes as any.
    pub(super) fn seen_by<'j>(&self, judgement: &'j Judgement) -> Option<&'j Explained> {
        let matching = judgement.sightings.iter().filter(|sighting| self.matches(sighting));
        matching.map(|sighting| &sighting.explained).min_by_key(|explained| explained.causes.len())
    }

    /// Whether an engine that has a say in this divergence broke on the case, or cannot run it.
    pub(super) fn is_left_open_by(&self, judged: &Result<Judgement, Skipped>) -> bool {
        judged
            .as_ref()
            .map_or(true, |judgement| self.standing != Standing::Usual && judgement.baseline_skipped.is_some())
    }

    /// For each case, in order.
    fn seen_in(&self, cases: &[Case], engines: &mut Engines) -> Result<Vec<Seen<(Traces, Explained)>>, EngineError> {
        if interrupt::overdue() {
            return Err(EngineError::interrupted());
        }
        let others = if self.standing == Standing::Usual { Others::Skip } else { Others::Run };
        let seen = |judged: Result<Judgement, Skipped>| {
            let (Ok(judgement), false) = (&judged, self.is_left_open_by(&judged)) else { return Seen::CouldNotTell };
            match self.seen_by(judgement) {
                Some(explained) => Seen::Shown((judgement.traces(self.standing).clone(), explained.clone())),
                None => Seen::NotShown,
            }
        };
        Ok(judge(cases, engines, others)?.into_iter().map(seen).collect())
    }

    /// Runs a case so many times, or until an engine breaks on it.
    fn rerun(&self, case: &Case, times: usize, engines: &mut Engines) -> Result<Seen<(Minimal, Repeats)>, EngineError> {
        let (mut first, mut repeats, mut broke) = (None, Repeats::default(), false);
        while repeats.runs < times && !broke {
            // A case that breaks an engine should not do so a whole batch of times.
            let copies = if repeats.runs == 0 { 1 } else { engines.batch_size().min(times - repeats.runs) };
            for seen in self.seen_in(&vec![case.clone(); copies], engines)? {
                match seen {
                    Seen::Shown(shown) => {
                        repeats = Repeats { shown: repeats.shown + 1, runs: repeats.runs + 1 };
                        first.get_or_insert(shown);
                    }
                    Seen::NotShown => repeats.runs += 1,
                    Seen::CouldNotTell => broke = true,
                }
            }
        }
        Ok(match first {
            Some((traces, explained)) => Seen::Shown((Minimal { case: case.clone(), traces, explained }, repeats)),
            None if broke => Seen::CouldNotTell,
            None => Seen::NotShown,
        })
    }

    /// The first of some smaller cases that may stand in for a larger one. One that broke an engine may not.
    pub(super) fn first_to_keep(&self, cases: &[Case], engines: &mut Engines) -> Result<Option<usize>, EngineError> {
        Ok(self.seen_in(cases, engines)?.iter().position(|seen| matches!(seen, Seen::Shown(_))))
    }

    pub(super) fn may_keep(&self, case: &Case, engines: &mut Engines) -> Result<bool, EngineError> {
        Ok(self.first_to_keep(std::slice::from_ref(case), engines)?.is_some())
    }

    /// What is left of a case if it may turn into any other divergence without a cause. The several
    /// harms that one bug does tend to end in the same trigger.
    pub(super) fn trigger_in(&self, case: &Case, engines: &mut Engines) -> Result<Option<Case>, EngineError> {
        let any = Self { origin: Origin::AnyUnexplained, ..*self };
        matches!(self.origin, Origin::Unexplained(..)).then(|| any.shrunk_on(case, None, engines)).transpose()
    }

    /// A real resource's case stays one for that resource.
    fn shrunk_on(&self, case: &Case, resource: Option<&Resource>, engines: &mut Engines) -> Result<Case, EngineError> {
        let (budget, batch) = (if engines.are_models() { MODEL_BUDGET } else { REAL_BUDGET }, engines.batch_size());
        let mut shrink = |case: &Case, cuts, admits: &dyn Fn(&Case) -> bool| {
            shrink_within(case, cuts, admits, budget, batch, |cases| self.first_to_keep(cases, engines))
        };
        let Some(resource) = resource else { return shrink(case, Cuts::All, &|_| true) };
        let shrunk = shrink(case, Cuts::KeepingDeclarations, &resource.admits_cuts_of(case))?;
        let shrunk = self.without_idle_assumptions(shrunk, resource, engines)?;
        let filled = with_required_texts(&shrunk);
        let holds = resource.admits_cuts_of(&shrunk)(&filled) && self.may_keep(&filled, engines)?;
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
                && self.may_keep(&plainer, engines)?
            {
                case = plainer;
            }
        }
        Ok(case)
    }
}

/// On a real engine, the case may no longer show the divergence, or only some of the time.
pub fn minimize(case: &Case, target: Target, engines: &mut Engines) -> Result<Seen<(Minimal, Repeats)>, EngineError> {
    minimize_for(case, None, target, engines)
}

/// Likewise, for a case that may be a real resource's.
pub(super) fn minimize_for(
    case: &Case,
    resource: Option<&Resource>,
    target: Target,
    engines: &mut Engines,
) -> Result<Seen<(Minimal, Repeats)>, EngineError> {
    if engines.are_models() {
        return target.rerun(&target.shrunk_on(case, resource, engines)?, 1, engines);
    }
    // What a quirk explains, the models can shrink. The engines only have to agree at the end.
    let mut models = engines.modelled();
    if matches!(target.origin, Origin::Caused { .. })
        && target.may_keep(case, &mut models)?
        && let shown @ Seen::Shown(_) = target.rerun(&target.shrunk_on(case, resource, &mut models)?, 1, engines)?
    {
        return Ok(shown);
    }
    // Likewise the engine model, since the CLI takes ten times as long.
    if engines.uses_cli()
        && let Seen::Shown((minimal, _)) =
            engines.with_engine_model(|engines| minimize_for(case, resource, target, engines))?
        && let shown @ Seen::Shown(_) = target.rerun(&minimal.case, RERUNS, engines)?
    {
        return Ok(shown);
    }
    let original = target.rerun(case, RERUNS, engines)?;
    if !matches!(original, Seen::Shown(_)) {
        return Ok(original);
    }
    Ok(match target.rerun(&target.shrunk_on(case, resource, engines)?, RERUNS, engines)? {
        shown @ Seen::Shown(_) => shown,
        Seen::NotShown | Seen::CouldNotTell => original,
    })
}
