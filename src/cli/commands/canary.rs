//! The canary: a short campaign on a sabotaged bridge, which a working bridgefuzz cannot call clean.

use std::fs;

use super::unwritable;
use crate::campaign::{Campaign, Limit, Source};
use crate::cli::input;
use crate::cli::progress::Bar;
use crate::engine::EngineError;
use crate::generate::{FeatureSet, Settings};
use crate::oracle::Severity;
use crate::report::{self, Folder};
use crate::results::{Plan, Results, describe};
use crate::schema::Sdk;

const CASES: u64 = 6;

/// Runs on the engines of the campaign that it goes before.
pub fn check(campaign: &Campaign, folder: &Folder) -> Result<(), EngineError> {
    let settings = Settings { sdk: Some(Sdk::Sdkv2), features: FeatureSet::empty(), ..Settings::default() };
    let confirm_on = campaign.confirm_on.map(|setup| setup.sabotaged());
    let canary = Campaign {
        source: &Source { settings, ..Source::default() },
        limit: Limit::Cases(CASES),
        shard: None,
        jobs: campaign.jobs,
        setup: &campaign.setup.sabotaged(),
        court: None,
        confirm_on: confirm_on.as_ref(),
        guide: None,
    };
    let mut harvest = canary.run(&Bar::new())?;
    harvest.failure.take().map_or(Ok(()), Err)?;
    let results = Results::from(describe(&canary, &Plan::default(), harvest));
    folder.write(&report::files(&results)).map_err(|error| EngineError(unwritable(folder.path(), error)))?;
    verify(&results, folder).map_err(|what| {
        EngineError(format!(
            "the canary's planted fault {what}, so no result can be trusted; see {}",
            folder.path().display()
        ))
    })
}

fn verify(results: &Results, folder: &Folder) -> Result<(), String> {
    // Held only against its own state, the bridge has nothing to be new against.
    let engines = &results.settings.engines;
    let may_be_old = engines.against.is_none() && engines.state_from.is_some();
    let lost_update = results.findings.iter().find(|one| one.id.severity == Severity::Action && one.causes.is_empty());
    let finding = lost_update.ok_or("was not found")?;
    if !(may_be_old || finding.is_news()) {
        return Err("was not called new".into());
    }
    let saved = input::cases(&folder.path().join(format!("findings/{}/case.json", finding.id)));
    let case = &saved.map_err(|error| format!("was not saved ({error})"))?[0].case;
    if (case.field_count(), case.steps.len()) != (1, 2) {
        return Err("was not shrunk to one field and two steps".into());
    }
    let names_it =
        |view: &&str| fs::read_to_string(folder.path().join(view)).is_ok_and(|text| text.contains(finding.id.name()));
    match report::VIEWS.map(|(view, _)| view).into_iter().find(|view| !names_it(view)) {
        Some(view) => Err(format!("is missing from {view}")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{BridgeChoice, Pair, Setup, TerraformChoice};
    use crate::quirk::Profile;
    use crate::results::{Record, accept};

    fn one_fault() -> Record {
        let models = Pair { bridge: BridgeChoice::model(Profile::Ideal), terraform: TerraformChoice::Model };
        let settings = Settings { sdk: Some(Sdk::Sdkv2), features: FeatureSet::empty(), ..Settings::default() };
        let campaign = Campaign {
            source: &Source { settings, ..Source::default() },
            limit: Limit::Cases(100),
            shard: None,
            jobs: 1,
            setup: &Setup::unmeasured(models).unwrap().sabotaged(),
            confirm_on: None,
            court: None,
            guide: None,
        };
        describe(&campaign, &Plan::default(), campaign.run(&Bar::new()).unwrap())
    }

    #[test]
    fn the_harms_of_one_fault_are_shown_as_one_bug() {
        let mut record = one_fault();
        let results = Results::from(record.clone());
        let repeat = results.findings.iter().find(|finding| finding.same_as.is_some()).unwrap();
        let worst = repeat.same_as.clone().unwrap();
        assert!(repeat.new && worst.severity <= repeat.id.severity);
        let bugs = results.bugs();
        let bug = bugs.iter().find(|bug| bug.id == worst.name()).unwrap();
        assert!(bug.is_new() && bug.findings.iter().any(|finding| finding.id == repeat.id));
        let printed = report::campaign_text(&results, "out".as_ref(), report::Detail::Short);
        assert_eq!(printed.matches("\n  ID: unexplained-").count(), bugs.iter().filter(|bug| bug.is_new()).count());
        assert!(printed.contains(&format!("{}: NEW, unconfirmed", repeat.id)), "{printed}");

        record.settings.accept = vec![accept::Entry { id: worst.clone(), reason: "Known.".into(), link: "-".into() }];
        let results = Results::from(record);
        assert!(results.has_news() && results.findings.iter().all(|finding| finding.same_as.as_ref() != Some(&worst)));
    }
}
