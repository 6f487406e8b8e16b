//! `prevalence`: audits of real providers, boiled down to the counts that rank the known bugs.

use std::path::Path;

use crate::campaign::{Campaign, Limit, Source};
use crate::cli::arguments::{self, Provider};
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, print, provider};
use crate::engine::{BridgeChoice, Pair, Setup, TerraformChoice, note};
use crate::quirk::{Profile, Quirk, QuirkSet, Release};
use crate::report::pretty;
use crate::results::{Plan, Prevalence, Results, describe};
use crate::sorted::{SortedMap, SortedSet};

/// Fixed, so that the counts change only when the models or the dumps do.
const SEED: u64 = 1;

pub fn prevalence(arguments: arguments::Prevalence) -> Result<Verdict, Error> {
    let name_of = |dump: &Path| dump.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut names = SortedSet::new();
    if let Some(repeat) = arguments.dumps.iter().find(|dump| !names.insert(name_of(dump))) {
        return Err(Error::Input(format!("{}: another dump has the same name", repeat.display())));
    }

    let mut by_release = SortedMap::<_, Vec<Quirk>>::new();
    for quirk in QuirkSet::all().iter().filter(|quirk| quirk.lifetime().is_some()) {
        by_release.get_or_default(quirk.studied_in()).push(quirk);
    }
    let mut prevalence = Prevalence::default();
    for dump in &arguments.dumps {
        let audit = provider::audit(&Provider { schema: Some(dump.clone()), ..Provider::default() }, None)?;
        let budget = audit.as_ref().map_or(0, |audit| audit.budget());
        let limit = Limit::Cases(arguments.cases.map_or(budget, Into::into));
        let mut source = Source { seed: SEED, audit, ..Source::default() };
        source.fit();
        for (&release, quirks) in by_release.iter() {
            note(&format!("Auditing {} on the model of {release}", dump.display()));
            let results = audit_on(release, &source, limit, arguments.jobs.count())?;
            quirks.iter().for_each(|&quirk| prevalence.add(&name_of(dump), quirk, &results));
        }
    }
    print(&pretty(&prevalence))?;
    Ok(Verdict::NothingNew)
}

fn audit_on(release: Release, source: &Source, limit: Limit, jobs: usize) -> Result<Results, Error> {
    let setup = Setup::unmeasured(Pair {
        bridge: BridgeChoice::model(Profile::Release(release)),
        terraform: TerraformChoice::Model,
    })?;
    let campaign =
        Campaign { source, limit, shard: None, jobs, setup: &setup, confirm_on: None, court: None, guide: None };
    let mut harvest = campaign.run(&Bar::new())?;
    harvest.failure.take().map_or(Ok(()), Err)?;
    Ok(describe(&campaign, &Plan::default(), harvest).into())
}
