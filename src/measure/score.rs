//! How long a campaign takes to catch each of the bridge's past bugs, when it holds the release with the bug against
//! the release with the fix.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::cpu;
use super::fixes::Signs;
use super::quirks::prepare;
use crate::campaign::{Guide, Minimal, Seen, Sighting, Source, Standing, Target, judge_and_learn, minimize};
use crate::case::Case;
use crate::engine::{BridgeChoice, BridgeSource, EngineError, Engines, Lineup, Pair, TerraformChoice, interrupt};
use crate::quirk::Release;

/// A hunt that is cut off loses no more than this.
const SAVED_EVERY: Duration = Duration::from_secs(10);

/// All that a hunt's course depends on.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub bad: Release,
    pub good: Release,
    pub seed: u64,
    pub guided: bool,
}

/// How far the hunt for one fix has got.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hunt {
    pub terms: Terms,
    /// Up to and including the one that caught it.
    pub cases: u64,
    /// Those that either bridge is too old for, or broke on.
    pub not_compared: u64,
    /// Of bridgefuzz and both probes, for those cases. Building and shrinking are not counted.
    pub cpu_seconds: f64,
    /// The shrunk case.
    pub caught: Option<Json>,
}

type Save<'a> = dyn Fn(&Hunt) -> Result<(), EngineError> + 'a;

/// One fix that is being hunted.
pub struct Quarry<'a> {
    pub signs: &'a Signs,
    pub hunt: Hunt,
    pub save: Box<Save<'a>>,
}

impl Terms {
    fn lineup(self) -> Lineup {
        let [bad, good] =
            [self.bad, self.good].map(|release| BridgeChoice::Real(BridgeSource::Release(release.into())));
        Lineup { against: Some(good), ..Pair { bridge: bad, terraform: TerraformChoice::Model }.into() }
    }
}

impl Hunt {
    pub fn new(terms: Terms) -> Self {
        Self { terms, cases: 0, not_compared: 0, cpu_seconds: 0.0, caught: None }
    }

    pub fn is_over(&self, limit: Duration) -> bool {
        self.caught.is_some() || self.cpu_seconds >= limit.as_secs_f64()
    }
}

/// The fixes between two releases share one campaign, which goes on until each is caught or has had its time.
pub fn hunt(terms: Terms, mut quarries: Vec<Quarry>, limit: Duration) -> Result<(), EngineError> {
    let setup = prepare(terms.lineup())?;
    let (setup, guide) = match terms.guided.then(|| setup.counting()).transpose()? {
        Some((counting, map)) => (counting, Some(Guide::new(map))),
        None => (setup, None),
    };
    let (mut engines, source) = (setup.start()?, Source { seed: terms.seed, ..Source::default() });
    let mut saved = cpu::spent()?;
    while let Some(number) = quarries.iter().map(|quarry| quarry.hunt.cases).min() {
        if interrupt::requested() {
            return Err(EngineError::interrupted());
        }
        let started = cpu::spent()?;
        let case = guide.as_ref().map_or_else(|| source.case(number), |guide| guide.case(&source, number)).case;
        let regressions = regressions(&case, &mut engines, guide.as_ref())?;
        let ended = cpu::spent()?;
        for Quarry { signs, hunt, .. } in quarries.iter_mut().filter(|quarry| quarry.hunt.cases == number) {
            hunt.cases += 1;
            hunt.not_compared += u64::from(regressions.is_none());
            hunt.cpu_seconds += ended.saturating_sub(started).as_secs_f64();
            hunt.caught = own_finding(signs, regressions.as_deref().unwrap_or_default(), &mut engines)?
                .map(|shrunk| serde_json::json!(shrunk.case));
        }
        if ended > saved + SAVED_EVERY || quarries.iter().any(|quarry| quarry.hunt.is_over(limit)) {
            quarries.iter().try_for_each(|quarry| (quarry.save)(&quarry.hunt))?;
            quarries.retain(|quarry| !quarry.hunt.is_over(limit));
            saved = ended;
        }
    }
    Ok(())
}

/// What the bad release shows and the good one does not. `None` if either could not run the case.
fn regressions(case: &Case, engines: &mut Engines, guide: Option<&Guide>) -> Result<Option<Vec<Minimal>>, EngineError> {
    let judged = judge_and_learn(std::slice::from_ref(case), engines, guide)?.remove(0);
    Ok(judged.ok().filter(|judgement| judgement.baseline_skipped.is_none()).map(|judgement| {
        let seen =
            |Sighting { explained, .. }| Minimal { case: case.clone(), traces: judgement.own.clone(), explained };
        judgement
            .sightings
            .iter()
            .filter(|sighting| sighting.standing == Standing::Regression)
            .cloned()
            .map(seen)
            .collect()
    }))
}

fn own_finding(signs: &Signs, regressions: &[Minimal], engines: &mut Engines) -> Result<Option<Minimal>, EngineError> {
    let Some(Minimal { case, explained, .. }) = regressions.iter().find(|seen| signs.may_fit(seen)) else {
        return Ok(None);
    };
    let target =
        Target::of(explained, signs.quirk.or(explained.causes.iter().next_back())).with_standing(Standing::Regression);
    Ok(match minimize(case, target, engines)? {
        Seen::Shown((shrunk, _)) => Some(shrunk).filter(|shrunk| signs.fit(shrunk)),
        Seen::NotShown | Seen::CouldNotTell => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::read_cases;
    use crate::measure::fixes::{Fix, Scope};

    /// `BRIDGEFUZZ_RELEASES` stands for `--releases`.
    #[test]
    #[ignore = "needs Go, and builds some twenty releases"]
    fn nightly_an_example_is_credited_to_its_own_fix_and_to_no_other() {
        let among = std::env::var("BRIDGEFUZZ_RELEASES").unwrap_or_default();
        let among = Vec::from_iter(among.split_terminator(',').map(|release| release.parse().unwrap()));
        let shown = Fix::all().iter().filter_map(|fix| match &fix.scope {
            Scope::Shows(signs) => Some((fix.pull_request, signs, fix.releases(&among)?)),
            _ => None,
        });
        let (mut credits, mut expected) = (Vec::new(), Vec::new());
        for (number, _, [bad, good]) in shown.clone() {
            let text =
                std::fs::read_to_string(format!("{}/corpus/fixes/{number}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let mut engines = prepare(Terms { bad, good, seed: 0, guided: false }.lineup()).unwrap().start().unwrap();
            let seen = regressions(&read_cases(&text).next().unwrap().unwrap(), &mut engines, None).unwrap().unwrap();
            let rivals =
                shown.clone().filter(|(_, signs, pair)| *pair == [bad, good] && seen.iter().any(|one| signs.fit(one)));
            credits.push((number, Vec::from_iter(rivals.map(|(rival, ..)| rival))));
            expected.push((number, vec![number]));
        }
        assert!(!credits.is_empty());
        assert_eq!(credits, expected);
    }
}
