//! Which quirks cause a divergence, found by running the translator with some of them off.

mod witness;

pub use witness::{Witness, is_known, witnesses};

use crate::case::{Case, Class, TerraformTrace};
use crate::engine::{Traces, model};
use crate::oracle::{self, Comparison, Divergence};
use crate::quirk::{Fired, QuirkSet};

#[derive(Clone, Debug)]
pub struct Explained {
    pub divergence: Divergence,
    /// Empty if no known quirk explains it.
    pub causes: QuirkSet,
}

/// A case's traces, compared and explained.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub divergences: Vec<Explained>,
    pub full_steps: usize,
    pub not_comparable: bool,
}

impl Explained {
    /// A divergence that has no values to tell its class by takes that of its cause.
    pub fn class(&self) -> Class {
        match (self.divergence.class, self.causes.iter().last()) {
            (Class::Other, Some(quirk)) => quirk.about().class,
            (class, _) => class,
        }
    }
}

/// `quirks` are those of the translator that ran, or that stands for the real bridge that did.
pub fn analyse(case: &Case, traces: &Traces, quirks: QuirkSet) -> Analysis {
    let comparison = oracle::compare(case, &traces.terraform, &traces.pulumi);
    let Comparison { full_steps, not_comparable, .. } = comparison;
    let mut search = Search { case, terraform: &traces.terraform, quirks, trials: Vec::new() };
    if let Some(fired) = traces.fired.as_ref().filter(|_| !comparison.divergences.is_empty()) {
        let (off, length) = (QuirkSet::default(), case.steps.len());
        search.trials.push(Trial { off, length, fired: fired.clone(), comparison: comparison.clone() });
    }
    // The last step goes first, since its runs also serve the steps before it.
    let mut divergences = Vec::with_capacity(comparison.divergences.len());
    for divergence in comparison.divergences.into_iter().rev() {
        divergences.push(Explained { causes: search.causes(&divergence), divergence });
    }
    divergences.reverse();
    Analysis { divergences, full_steps, not_comparable }
}

/// One run of the translator, over a case's first steps.
struct Trial {
    off: QuirkSet,
    length: usize,
    fired: Fired,
    comparison: Comparison,
}

struct Search<'a> {
    case: &'a Case,
    terraform: &'a TerraformTrace,
    quirks: QuirkSet,
    /// A case's divergences mostly need the same few runs.
    trials: Vec<Trial>,
}

impl Search<'_> {
    fn trial(&mut self, off: QuirkSet, step: usize) -> &Trial {
        // Switching off a quirk that has not fired yet changes nothing.
        let serves = |trial: &Trial| {
            trial.length > step
                && trial.off.without(off).is_empty()
                && off.without(trial.off).is_apart_from(trial.fired.by(step))
        };
        let known = self.trials.iter().position(serves).unwrap_or_else(|| {
            let length = step + 1;
            let (pulumi, fired) = model::pulumi(self.case, length, self.quirks.without(off));
            self.trials.push(Trial {
                off,
                length,
                fired,
                comparison: oracle::compare(self.case, self.terraform, &pulumi),
            });
            self.trials.len() - 1
        });
        &self.trials[known]
    }

    /// The quirks that made a difference by a step, with those that do so once the others are off.
    fn suspects(&mut self, step: usize) -> QuirkSet {
        let mut suspects = QuirkSet::default();
        loop {
            let fired = self.trial(suspects, step).fired.by(step);
            if fired.is_empty() {
                return suspects;
            }
            suspects = fired.iter().fold(suspects, QuirkSet::with);
        }
    }

    fn causes(&mut self, divergence: &Divergence) -> QuirkSet {
        let step = divergence.step;
        // A real bridge's divergence has causes only if the translator shows the very same one.
        if !self.trial(QuirkSet::default(), step).comparison.divergences.contains(divergence) {
            return QuirkSet::default();
        }
        let suspects = self.suspects(step);
        if !self.trial(suspects, step).comparison.is_clear_of(divergence) {
            return QuirkSet::default();
        }
        let mut switch_back_on = |off: QuirkSet| {
            off.iter().fold(off, |off, quirk| {
                let fewer = off.without(QuirkSet::default().with(quirk));
                if self.trial(fewer, step).comparison.is_clear_of(divergence) { fewer } else { off }
            })
        };
        // A quirk may have stayed off only because a later one was off too.
        let causes = switch_back_on(suspects);
        if causes.len() > 1 { switch_back_on(causes) } else { causes }
    }
}
