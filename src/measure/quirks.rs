//! Which quirks a real bridge has: those with which the translator does what it does on the witnesses.

use std::fs;
use std::hash::BuildHasher;

use fnv::FnvBuildHasher;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::cause::witnesses;
use crate::engine::{BridgeChoice, EngineError, Lineup, Pair, Setup, TerraformChoice, Traces, model, note};
use crate::oracle::{self, Divergence};
use crate::quirk::{History, Profile, Quirk, QuirkSet};

pub struct Measurement {
    pub quirks: QuirkSet,
    pub witnesses: usize,
    /// Those that the bridge is too old for, and those that broke it. They count neither for nor against a quirk.
    pub too_old: usize,
    pub lost: Vec<String>,
    /// Those on which the translator, with these quirks, still diverges otherwise than the bridge.
    pub unmatched: Vec<String>,
}

/// What the real bridge did with a witness.
struct Sample {
    path: String,
    case: Case,
    real: Traces,
    divergences: Vec<Divergence>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Different = 0,
    /// A bridge may have been fixed in another way than the translator is.
    SameDivergences = 1,
    SameTrace = 2,
}

/// What is kept beside a release's probe.
#[derive(Serialize, Deserialize)]
struct Kept {
    witnesses: u64,
    quirks: Vec<Quirk>,
}

/// Builds the engines, and measures each real bridge that is not in the history.
pub fn prepare(lineup: impl Into<Lineup>) -> Result<Setup, EngineError> {
    measured(Setup::unmeasured(lineup)?)
}

pub fn measured(mut setup: Setup) -> Result<Setup, EngineError> {
    for bridge in setup.lineup.clone().bridges().filter(|bridge| bridge.is_real()) {
        let is_in_history =
            bridge.to_string().parse().is_ok_and(|release| History::built_in().0.contains_key(&release));
        if !is_in_history && !setup.is_measured(bridge) {
            let quirks = recall_or_measure(&setup, bridge)?;
            setup.set_measured(bridge, quirks);
        }
    }
    Ok(setup)
}

fn recall_or_measure(setup: &Setup, bridge: &BridgeChoice) -> Result<QuirkSet, EngineError> {
    let cases: Vec<_> = QuirkSet::all().iter().flat_map(witnesses).map(|witness| witness.case()).collect();
    let (file, witnesses) = (setup.measurement_file(bridge), FnvBuildHasher::default().hash_one(cases));
    let kept = file.as_ref().and_then(|file| serde_json::from_slice::<Kept>(&fs::read(file).ok()?).ok());
    if let Some(kept) = kept.filter(|kept| kept.witnesses == witnesses) {
        return Ok(kept.quirks.into_iter().collect());
    }
    note(&format!("Measuring which known bugs {bridge} has"));
    let Measurement { quirks, lost, .. } = measure(setup, bridge, bridge.quirks())?;
    lost.iter()
        .for_each(|path| note(&format!("warning: {bridge} broke on {path}, which is left out of the measurement")));
    if let Some(file) = file.filter(|_| lost.is_empty()) {
        // Without it, the next run only measures again.
        fs::write(file, serde_json::to_vec(&Kept { witnesses, quirks: quirks.iter().collect() }).expect("it is JSON"))
            .ok();
    }
    Ok(quirks)
}

/// A quirk that no witness can decide stays as it is in `guess`.
pub fn measure(setup: &Setup, bridge: &BridgeChoice, guess: QuirkSet) -> Result<Measurement, EngineError> {
    let pair = Pair { bridge: bridge.clone(), terraform: TerraformChoice::Model };
    let (paths, cases): (Vec<_>, Vec<_>) =
        QuirkSet::all().iter().flat_map(witnesses).map(|one| (one.path.clone(), one.case())).unzip();
    let ran = setup.another(pair.into())?.start()?.run(&cases)?;

    let (witnesses, mut too_old, mut lost, mut samples) = (cases.len(), 0, Vec::new(), Vec::new());
    for ((path, case), ran) in paths.into_iter().zip(cases).zip(ran) {
        match ran {
            Ok(traces) => samples.push(Sample::new(path, case, traces)),
            Err(skipped) if skipped.reason.is_loss() => lost.push(path),
            Err(_) => too_old += 1,
        }
    }
    let quirks = fit(&samples, guess);
    let unmatched = samples.into_iter().filter(|sample| sample.likeness(quirks) == Likeness::Different);
    Ok(Measurement { quirks, witnesses, too_old, lost, unmatched: unmatched.map(|sample| sample.path).collect() })
}

/// Switches one quirk at a time, for as long as that makes the translator more like the bridge. A witness may need
/// several quirks, so asking each only about its own would take one fix for many.
fn fit(samples: &[Sample], mut quirks: QuirkSet) -> QuirkSet {
    let score =
        |samples: &[&Sample], quirks| samples.iter().map(|sample| sample.likeness(quirks) as usize).sum::<usize>();
    let all: Vec<_> = samples.iter().collect();
    loop {
        let unlike: Vec<_> = samples.iter().filter(|sample| sample.likeness(quirks) != Likeness::SameTrace).collect();
        let (so_far, among_unlike) = (score(&all, quirks), score(&unlike, quirks));
        let switched = (!Profile::Ideal.quirks()).iter().map(|quirk| quirks ^ quirk);
        let promising = switched.filter(|&other| score(&unlike, other) > among_unlike);
        match promising.map(|other| (score(&all, other), other)).max_by_key(|&(score, _)| score) {
            Some((score, better)) if score > so_far => quirks = better,
            _ => return quirks,
        }
    }
}

impl Sample {
    fn new(path: String, case: Case, Traces { terraform, pulumi }: Traces) -> Self {
        let divergences = oracle::compare(&case, &terraform, &pulumi).divergences;
        Self { path, case, real: Traces { terraform, pulumi: pulumi.silent() }, divergences }
    }

    fn likeness(&self, quirks: QuirkSet) -> Likeness {
        let modelled = model::pulumi(&self.case, self.case.steps.len(), quirks).0;
        let (own, real) = (oracle::compare(&self.case, &self.real.terraform, &modelled).divergences, &self.divergences);
        match own.len() == real.len() && own.iter().all(|one| real.iter().any(|other| one.is_like(other))) {
            false => Likeness::Different,
            true if modelled.silent() == self.real.pulumi => Likeness::SameTrace,
            true => Likeness::SameDivergences,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quirk::Release;

    fn fitted_to(quirks: QuirkSet) -> QuirkSet {
        let setup =
            Setup::unmeasured(Pair { bridge: BridgeChoice::model(Profile::Ideal), terraform: TerraformChoice::Model });
        let bridge = BridgeChoice::Model { profile: Profile::Ideal, planted: quirks };
        let measurement = measure(&setup.unwrap(), &bridge, Profile::default().quirks()).unwrap();
        assert_eq!(measurement.unmatched, Vec::<String>::new());
        measurement.quirks
    }

    #[test]
    fn an_old_release_is_told_from_the_newest() {
        let oldest = Release::oldest().measured().quirks;
        assert_eq!(fitted_to(oldest), oldest);
    }

    #[test]
    #[ignore = "needs many cases"]
    fn any_one_bug_that_is_fixed_or_brought_back_is_the_only_change() {
        let bridges = (!Profile::Ideal.quirks()).iter().map(|quirk| (quirk, Profile::default().quirks() ^ quirk));
        let missed: Vec<_> =
            bridges.filter(|&(_, quirks)| fitted_to(quirks) != quirks).map(|(quirk, _)| quirk).collect();
        assert_eq!(missed, []);
    }
}
