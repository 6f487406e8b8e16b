//! Which quirks cause a divergence, found by running the translator with some of them off.

mod panic_site;
mod search;
mod witness;

pub use panic_site::PanicSite;
pub use witness::{is_known, is_untyped, witnesses, worst_known};

use crate::case::{Case, Class, NotCompared};
use crate::engine::model::Models;
use crate::engine::{EngineError, Engines, Skipped, Traces};
use crate::oracle::{self, Comparison, Divergence};
use crate::quirk::QuirkSet;
use search::Search;

/// Where the real bridge leaves an order unspecified, the translator tries this many before it gives up on a cause.
const ORDERS_TRIED: u64 = 300;

#[derive(Clone, Debug)]
pub struct Explained {
    pub divergence: Divergence,
    /// Empty if no known quirk explains it.
    pub causes: QuirkSet,
    pub panic: Option<PanicSite>,
}

/// A case's traces, compared and explained.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub divergences: Vec<Explained>,
    pub full_steps: usize,
    pub not_compared: Option<NotCompared>,
}

pub struct Examined {
    pub traces: Traces,
    pub analysis: Analysis,
}

impl Explained {
    pub fn new(causes: QuirkSet, divergence: Divergence, traces: &Traces) -> Self {
        Self { causes, panic: PanicSite::of(&divergence, &traces.pulumi), divergence }
    }

    /// A divergence that has no values to tell its class by takes that of its cause.
    pub fn class(&self) -> Class {
        match (self.divergence.class, self.causes.iter().next_back()) {
            (Class::Other, Some(quirk)) => quirk.about().class,
            (class, _) => class,
        }
    }
}

/// Runs and analyses each case. On the models this is much quicker than doing one and then the
/// other, since the search for causes starts from what the run has worked out.
pub fn examine(engines: &mut Engines, cases: &[Case]) -> Result<Vec<Result<Examined, Skipped>>, EngineError> {
    let quirks = engines.quirks();
    if engines.runs_plain_models() {
        return Ok(cases.iter().map(|case| Ok(examine_models(case, quirks))).collect());
    }
    let analysed = |case, traces| Examined { analysis: analyse(case, &traces, quirks), traces };
    Ok(cases.iter().zip(engines.run(cases)?).map(|(case, traces)| Ok(analysed(case, traces?))).collect())
}

pub fn examine_models(case: &Case, quirks: QuirkSet) -> Examined {
    Models::on(case, |mut models| {
        let terraform = models.terraform();
        let traces = Traces { terraform, pulumi: models.pulumi(case.steps.len(), quirks).0 };
        let mut search = Search::new(case, models, &traces.terraform, quirks);
        let analysis = explain(case, &traces, |divergence| search.causes(divergence));
        Examined { traces, analysis }
    })
}

/// `quirks` are those of the translator that ran, or that stands for the real bridge that did.
pub fn analyse(case: &Case, traces: &Traces, quirks: QuirkSet) -> Analysis {
    let attempt = |luck| {
        Models::with_luck(case, luck, |models| {
            let mut search = Search::new(case, models, &traces.terraform, quirks);
            // A real bridge's divergence has causes only if the translator shows the very same one.
            explain(case, traces, |divergence| match search.reproduces(divergence) {
                true => search.causes(divergence),
                false => QuirkSet::default(),
            })
        })
    };
    let is_explained = |analysis: &Analysis| analysis.divergences.iter().all(|one| !one.causes.is_empty());
    match attempt(0) {
        (first, true) if !is_explained(&first) => {
            (1..=ORDERS_TRIED).map(|luck| attempt(luck).0).find(is_explained).unwrap_or(first)
        }
        (first, _) => first,
    }
}

fn explain(case: &Case, traces: &Traces, mut causes: impl FnMut(&Divergence) -> QuirkSet) -> Analysis {
    let Comparison { divergences, full_steps, not_compared, .. } =
        oracle::compare(case, &traces.terraform, &traces.pulumi);
    let explained = divergences.into_iter().map(|divergence| Explained::new(causes(&divergence), divergence, traces));
    Analysis { divergences: explained.collect(), full_steps, not_compared }
}
