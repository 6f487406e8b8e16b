//! Which quirks cause a divergence, found by running the translator with some of them off.

mod witness;

use serde::{Serialize, Serializer, ser::SerializeMap};

pub use witness::{Witness, witnesses};

use crate::case::{Case, Class, TerraformTrace};
use crate::engine::{Traces, model};
use crate::oracle::{self, Comparison, Divergence};
use crate::quirk::QuirkSet;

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

impl Serialize for Explained {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("step", &self.divergence.step)?;
        map.serialize_entry("oracle", &self.divergence.oracle())?;
        map.serialize_entry("class", &self.class())?;
        map.serialize_entry("severity", &self.divergence.severity)?;
        map.serialize_entry("path", &self.divergence.path)?;
        map.serialize_entry("causes", &self.causes)?;
        map.end()
    }
}

/// `quirks` are those of the translator that ran, or that stands for the real bridge that did.
pub fn analyse(case: &Case, traces: &Traces, quirks: QuirkSet) -> Analysis {
    let comparison = oracle::compare(case, &traces.terraform, &traces.pulumi);
    let Comparison { full_steps, not_comparable, .. } = comparison;
    if comparison.divergences.is_empty() {
        return Analysis { divergences: Vec::new(), full_steps, not_comparable };
    }
    let mut search = Search { case, terraform: &traces.terraform, quirks, trials: Vec::new() };
    if let Some(fired) = traces.fired {
        search.trials.push(Trial { off: QuirkSet::default(), fired, comparison: comparison.clone() });
    }
    let suspects = search.suspects();
    let divergences = comparison.divergences.into_iter().map(|divergence| {
        // A real bridge's divergence has causes only if the translator shows the very same one.
        let modelled = search.trial(QuirkSet::default()).comparison.divergences.contains(&divergence);
        let causes = if modelled { search.causes(&divergence, suspects) } else { QuirkSet::default() };
        Explained { divergence, causes }
    });
    Analysis { divergences: divergences.collect(), full_steps, not_comparable }
}

/// One run of the translator.
struct Trial {
    off: QuirkSet,
    fired: QuirkSet,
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
    fn trial(&mut self, off: QuirkSet) -> &Trial {
        let known = self.trials.iter().position(|trial| trial.off == off).unwrap_or_else(|| {
            let (pulumi, fired) = model::pulumi(self.case, self.quirks.without(off));
            self.trials.push(Trial { off, fired, comparison: oracle::compare(self.case, self.terraform, &pulumi) });
            self.trials.len() - 1
        });
        &self.trials[known]
    }

    /// The quirks that made a difference, with those that do so only once the others are off.
    fn suspects(&mut self) -> QuirkSet {
        let mut suspects = QuirkSet::default();
        loop {
            let fired = self.trial(suspects).fired;
            if fired.is_empty() {
                return suspects;
            }
            suspects = fired.iter().fold(suspects, QuirkSet::with);
        }
    }

    fn causes(&mut self, divergence: &Divergence, suspects: QuirkSet) -> QuirkSet {
        if !self.trial(suspects).comparison.is_clear_of(divergence) {
            return QuirkSet::default();
        }
        let mut switch_back_on = |off: QuirkSet| {
            off.iter().fold(off, |off, quirk| {
                let fewer = off.without(QuirkSet::default().with(quirk));
                if self.trial(fewer).comparison.is_clear_of(divergence) { fewer } else { off }
            })
        };
        // A quirk may have stayed off only because a later one was off too.
        let causes = switch_back_on(suspects);
        if causes.len() > 1 { switch_back_on(causes) } else { causes }
    }
}
