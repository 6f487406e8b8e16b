//! A case's divergences, and how each stands with the other bridges of a lineup.

use serde::{Deserialize, Serialize};

use crate::audit::without_upgrade;
use crate::case::{Case, NotCompared};
use crate::cause::{Examined, Explained, analyse, examine};
use crate::engine::{EngineError, Engines, PulumiRan, Skipped, Traces};
use crate::oracle::{self, Comparison};
use crate::quirk::QuirkSet;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Standing {
    /// The bridge of `--against` got as far, and shows nothing as bad there.
    Regression,
    /// It shows only on the state that the bridge of `--state-from` stored.
    OldState,
    /// It shows only on the state of the provider's older release.
    Upgrade,
    /// The bridge shows it on its own state, and no other bridge is known not to.
    Usual,
    /// Only the bridge of `--against` shows it.
    Fixed,
}

#[derive(Clone, Debug)]
pub struct Sighting {
    pub standing: Standing,
    pub explained: Explained,
}

pub struct Judgement {
    pub sightings: Vec<Sighting>,
    pub full_steps: usize,
    pub not_compared: Option<NotCompared>,
    /// Why the bridge of `--against` or `--state-from` had no say.
    pub baseline_skipped: Option<Skipped>,
    pub own: Traces,
    pub upgraded: Option<Traces>,
    against: Option<Traces>,
}

/// Whether to run the bridges of `--against` and `--state-from`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Others {
    Run,
    Skip,
}

/// A result for each case, in order.
pub fn judge(
    cases: &[Case],
    engines: &mut Engines,
    others: Others,
) -> Result<Vec<Result<Judgement, Skipped>>, EngineError> {
    let mut judged: Vec<_> =
        examine(engines, cases)?.into_iter().map(|examined| examined.map(Judgement::alone)).collect();
    if others == Others::Skip {
        return Ok(judged);
    }
    let ran = cases.iter().zip(&mut judged).filter_map(|(case, judgement)| Some((case, judgement.as_mut().ok()?)));
    let (cases, mut judgements): (Vec<_>, Vec<_>) = ran.unzip();
    let mut weigh = |others: Vec<PulumiRan>, weigh: &dyn Fn(&mut Judgement, &Case, Traces)| {
        for ((case, judgement), other) in cases.iter().zip(&mut judgements).zip(others) {
            match other {
                Ok(pulumi) => weigh(judgement, case, Traces { terraform: judgement.own.terraform.clone(), pulumi }),
                Err(skipped) => judgement.baseline_skipped = Some(skipped),
            }
        }
    };
    if let Some((others, quirks)) = engines.against(&cases)? {
        weigh(others, &|judgement, case, traces| judgement.weigh_against(case, traces, quirks));
    }
    if let Some(others) = engines.upgraded(&cases)? {
        weigh(others, &Judgement::weigh_upgrade);
    }
    if engines.weighs_upgrades {
        for (case, judgement) in cases.iter().zip(judgements).filter(|(_, judgement)| !judgement.sightings.is_empty()) {
            judgement.weigh_without_upgrade(case, engines)?;
        }
    }
    Ok(judged)
}

fn compare(case: &Case, traces: &Traces) -> Comparison {
    oracle::compare(case, &traces.terraform, &traces.pulumi)
}

impl Judgement {
    fn alone(Examined { traces: own, analysis }: Examined) -> Self {
        let usual = |explained| Sighting { standing: Standing::Usual, explained };
        Self {
            sightings: analysis.divergences.into_iter().map(usual).collect(),
            full_steps: analysis.full_steps,
            not_compared: analysis.not_compared,
            baseline_skipped: None,
            own,
            upgraded: None,
            against: None,
        }
    }

    /// Releases store different inputs harmlessly, so they are compared by their divergences.
    fn weigh_against(&mut self, case: &Case, traces: Traces, quirks: QuirkSet) {
        let (ours, theirs) = (compare(case, &self.own), compare(case, &traces));
        for sighting in &mut self.sightings {
            if theirs.is_clear_of(&sighting.explained.divergence) {
                sighting.standing = Standing::Regression;
            }
        }
        if theirs.divergences.iter().any(|divergence| ours.is_clear_of(divergence)) {
            let explained = analyse(case, &traces, quirks).divergences.into_iter();
            let fixed = explained.filter(|explained| ours.is_clear_of(&explained.divergence));
            self.sightings.extend(fixed.map(|explained| Sighting { standing: Standing::Fixed, explained }));
        }
        self.against = Some(traces);
    }

    fn weigh_upgrade(&mut self, case: &Case, upgraded: Traces) {
        let ours = compare(case, &self.own);
        // The first step is the older bridge's own doing.
        let later = compare(case, &upgraded).divergences.into_iter().filter(|divergence| divergence.step > 0);
        self.sightings.extend(later.filter(|divergence| ours.is_clear_of(divergence)).map(|divergence| Sighting {
            standing: Standing::OldState,
            explained: Explained::new(QuirkSet::default(), divergence, &upgraded),
        }));
        self.upgraded = Some(upgraded);
    }

    fn weigh_without_upgrade(&mut self, case: &Case, engines: &mut Engines) -> Result<(), EngineError> {
        let Some(control) = without_upgrade(case).filter(|control| control.check().is_ok()) else { return Ok(()) };
        match engines.run(std::slice::from_ref(&control))?.remove(0) {
            Ok(traces) => {
                let theirs = compare(&control, &traces);
                let is_upgraded = |step: usize| case.steps[step].schema + 1 == case.schemas.len();
                for Sighting { standing, explained } in &mut self.sightings {
                    if *standing == Standing::Usual
                        && is_upgraded(explained.divergence.step)
                        && theirs.is_clear_of(&explained.divergence)
                    {
                        *standing = Standing::Upgrade;
                    }
                }
            }
            Err(skipped) => self.baseline_skipped = Some(skipped),
        }
        Ok(())
    }

    /// The traces in which divergences of this standing were seen.
    pub fn traces(&self, standing: Standing) -> &Traces {
        match (standing, &self.upgraded, &self.against) {
            (Standing::OldState, Some(traces), _) | (Standing::Fixed, _, Some(traces)) => traces,
            _ => &self.own,
        }
    }

    /// The bridge's own divergences.
    pub fn own_divergences(&self) -> impl Iterator<Item = &Explained> {
        let is_own = |sighting: &&Sighting| {
            matches!(sighting.standing, Standing::Regression | Standing::Upgrade | Standing::Usual)
        };
        self.sightings.iter().filter(is_own).map(|sighting| &sighting.explained)
    }

    pub fn has_unexplained(&self) -> bool {
        self.own_divergences().any(|explained| explained.causes.is_empty())
    }
}
