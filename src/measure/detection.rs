//! How quickly generated cases find each quirk, and how small they shrink.

use crate::campaign::{Limit, Progress, Seen, Target, Workers, minimize};
use crate::cause::analyse;
use crate::engine::{BridgeChoice, EngineError, Engines, Pair, Setup, TerraformChoice, Traces, interrupt, model};
use crate::generate::{self, Settings};
use crate::quirk::{Profile, Quirk, QuirkSet};
use crate::sorted::SortedMap;

pub struct Detection {
    pub quirks: QuirkSet,
    /// The seeds are those from 1 to this.
    pub seeds: u64,
    /// A seed gives up after this many cases.
    pub cases: u64,
    pub jobs: usize,
}

/// The first case of a seed that has a quirk among its causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Find {
    /// The cases up to and including it.
    pub cases: u64,
    /// Its fields once it is shrunk.
    pub fields: usize,
}

/// One seed's cases on one translator.
struct Hunt {
    on: QuirkSet,
    wanted: QuirkSet,
    seed: u64,
}

impl Detection {
    /// For each quirk, a find for each seed that made one.
    pub fn run(&self, progress: &dyn Progress) -> Result<SortedMap<Quirk, Vec<Find>>, EngineError> {
        let mut by_bridge: SortedMap<QuirkSet, QuirkSet> = SortedMap::new();
        for quirk in self.quirks.iter() {
            let wanted = by_bridge.get_or_default(quirk.witnessed_among());
            wanted.insert(quirk);
        }
        let seeded = |(on, wanted)| (1..=self.seeds).map(move |seed| Hunt { on, wanted, seed });
        let hunts: Vec<_> = by_bridge.into_iter().flat_map(seeded).collect();

        let models = Pair { bridge: BridgeChoice::model(Profile::default()), terraform: TerraformChoice::Model };
        let mut workers = Workers::start(&Setup::unmeasured(models)?, self.jobs)?;
        progress.begin("hunting", Some(Limit::Cases(hunts.len() as u64)));
        let found = workers.map(&hunts, |_, hunt| hunt.run(self.cases).inspect(|_| progress.advance(1)))?;

        let mut finds: SortedMap<_, Vec<_>> = self.quirks.iter().map(|quirk| (quirk, Vec::new())).collect();
        found.into_iter().flatten().for_each(|(quirk, find)| finds.get_or_default(quirk).push(find));
        Ok(finds)
    }
}

impl Hunt {
    fn run(&self, limit: u64) -> Result<Vec<(Quirk, Find)>, EngineError> {
        let (mut engines, mut wanted, mut finds) = (Engines::models(self.on), self.wanted, Vec::new());
        for number in 0..limit {
            if wanted.is_empty() || interrupt::requested() {
                break;
            }
            let case = generate::nth(self.seed, number, &Settings::default()).case;
            let (pulumi, fired) = model::pulumi(&case, case.steps.len(), self.on);
            // Skipping the cases in which no wanted quirk changed a value can only overstate the count.
            if fired.is_disjoint(wanted) {
                continue;
            }
            let terraform = crate::terraform::run(&case);
            for explained in analyse(&case, &Traces { terraform, pulumi }, self.on).divergences {
                for quirk in explained.causes.iter() {
                    if wanted.contains(quirk)
                        && let Seen::Shown((minimal, _)) =
                            minimize(&case, Target::of(&explained, Some(quirk)), &mut engines)?
                    {
                        finds.push((quirk, Find { cases: number + 1, fields: minimal.case.field_count() }));
                        wanted.remove(quirk);
                    }
                }
            }
        }
        Ok(finds)
    }
}
