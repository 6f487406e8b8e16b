//! The same cases on the models and on the real engines, timed.

use std::time::Duration;

use crate::campaign::{Campaign, Limit, Progress, Source, Workers};
use crate::engine::{BridgeChoice, EngineError, Pair, Setup, TerraformChoice, interrupt};

/// The models are through a few hundred cases too soon to be timed, so they go round again.
const SHORTEST: Duration = Duration::from_secs(1);

pub struct Timing {
    pub pair: Pair,
    /// Over all rounds.
    pub cases: u64,
    pub elapsed: Duration,
}

/// The models, each real engine beside the other side's model, and the real pair.
pub fn pairs(chosen: &Pair) -> [Pair; 4] {
    let real = chosen.real();
    let models = Pair { bridge: BridgeChoice::model(real.bridge.profile()), terraform: TerraformChoice::Model };
    [
        models.clone(),
        Pair { bridge: real.bridge.clone(), ..models.clone() },
        Pair { terraform: real.terraform.clone(), ..models },
        real,
    ]
}

/// Times a campaign's search on one worker: generating, running, comparing and finding causes.
pub fn time(setup: &Setup, source: &Source, cases: u64, progress: &dyn Progress) -> Result<Timing, EngineError> {
    let campaign = Campaign {
        source,
        limit: Limit::Cases(cases),
        shard: None,
        jobs: 1,
        setup,
        confirm_on: None,
        court: None,
        guide: None,
    };
    let mut workers = Workers::start(setup, 1)?;
    let mut timing = Timing { pair: setup.lineup.pair.clone(), cases: 0, elapsed: Duration::ZERO };
    while timing.elapsed < SHORTEST {
        let harvest = campaign.search(&mut workers, progress)?;
        if let Some(failure) = harvest.failure.or_else(|| interrupt::requested().then(EngineError::interrupted)) {
            return Err(failure);
        }
        timing.cases += harvest.counts.cases;
        timing.elapsed += harvest.elapsed;
    }
    Ok(timing)
}
