//! `run` and `merge`, which end in a campaign's reports.

use std::path::Path;
use std::time::Duration;

use super::{canary, unwritable};
use crate::audit::Audit;
use crate::campaign::{Campaign, Counts, Court, Guide, Limit, Source};
use crate::cause::witnesses;
use crate::cli::arguments::{Cases, Merge, Output, Run};
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, input, print, provider};
use crate::engine::{Asker, BridgeChoice, EngineError, Lineup, Setup, go_test, interrupt, note};
use crate::measure::quirks::{measured, prepare};
use crate::quirk::Release;
use crate::report::{self, Detail, Folder};
use crate::results::{self, Ending, GoTest, Plan, Results, describe};

const CANARY_FOLDER: &str = "canary";
const DEFAULT_TIME: Duration = Duration::from_secs(9);

pub fn run(mut arguments: Run) -> Result<Verdict, Error> {
    arguments.lineup = arguments.lineup.checked().map_err(Error::Input)?;
    check(&arguments)?;
    let accept = arguments.accept.as_deref().map(input::accept_list).transpose()?.unwrap_or_default();
    let stored = input::corpus(&arguments.corpus)?;
    let (lineup, real_lineup) = lineups(&arguments)?;
    let module = arguments.source.provider.module();
    if arguments.confirm || module.is_some() {
        Setup::check_terraform(&real_lineup.pair.terraform)?;
    }

    interrupt::watch();
    let (audit, asker) = audit(&arguments, &real_lineup.pair.bridge)?.unzip();
    let mut source = Source { stored, ..input::source_of(&arguments.source, audit) };
    source.fit();
    let folder = create(&arguments.output.out)?;
    // The CLI would take ten times as long over so many rows, so it has to be asked for.
    let linked = module.map(|module| Lineup {
        linked: Some(module.clone()),
        engine: arguments.lineup.engine.clone(),
        ..real_lineup.pair.clone().into()
    });
    let linked = linked.map(prepare).transpose()?;
    let setup = prepare(lineup)?;
    let (setup, guide) = match arguments.guided.then(|| setup.counting()).transpose()? {
        Some((counting, map)) => (counting, Some(Guide::new(map))),
        None => (setup, None),
    };
    // With no case to generate, the question is what the given ones reach.
    if arguments.guided && arguments.cases != Some(0) {
        source.stored.extend(Guide::starting_cases(&source.settings));
    }
    let real = arguments.confirm.then(|| measured(setup.another(real_lineup)?)).transpose()?;
    // An old bug that has come back is reported even if the search would not come upon it.
    let bridge = &setup.lineup.pair.bridge;
    let returned = (setup.quirks(bridge) - setup.expected_quirks(bridge)).iter().filter(|_| bridge.is_real());
    source.stored.extend(returned.flat_map(witnesses).map(|witness| witness.case()));
    let limit = match (arguments.cases, arguments.time, &source.audit) {
        (Some(cases), ..) => Limit::Cases(cases),
        (_, None, Some(audit)) if setup.lineup.are_models() => Limit::Cases(audit.budget()),
        (_, None, Some(audit)) if audit.crossings() > 0 => Limit::Cases(audit.crossings()),
        (_, time, _) => Limit::Time(time.unwrap_or(DEFAULT_TIME)),
    };
    let (shard, jobs) = (arguments.shard, arguments.jobs.count());
    let campaign = Campaign {
        source: &source,
        limit,
        shard,
        jobs,
        setup: &setup,
        confirm_on: real.as_ref(),
        court: linked
            .as_ref()
            .zip(asker.as_ref().and_then(Option::as_ref))
            .map(|(setup, asker)| Court { setup, asker }),
        guide: guide.as_ref(),
    };
    if arguments.canary {
        canary::check(&campaign, &create(&arguments.output.out.join(CANARY_FOLDER))?)?;
    }
    let record = describe(&campaign, &Plan { accept: &accept, canary: arguments.canary }, campaign.run(&Bar::new())?);

    if record.course.ending == Ending::Interrupted && record.course.counts.cases == 0 {
        note("Interrupted before the first case, so nothing was written");
        return Err(EngineError::interrupted().into());
    }
    if !arguments.canary {
        remove_canary(&folder)?;
    }

    let shard_file = shard.map(|_| report::shard_file(&record));
    let mut results = Results::from(record);
    if arguments.go_tests && results.course.ending == Ending::Complete {
        run_go_tests(&mut results, &real.as_ref().unwrap_or(&setup).lineup.pair.bridge);
    }
    warn_of_idle_filters(&arguments.source, &results.course.counts);
    publish(&results, shard_file.into_iter().chain(report::files(&results)).collect(), &folder, &arguments.output)
}

fn check(arguments: &Run) -> Result<(), Error> {
    if arguments.guided && arguments.lineup.cli().is_some() {
        return Err(Error::Input(
            "--guided cannot tell what each case reached in a run of the Pulumi CLI, which takes many".into(),
        ));
    }
    if arguments.confirm {
        arguments.lineup.check_confirmable().map_err(Error::Input)?;
    }
    if arguments.go_tests && !(arguments.confirm || arguments.lineup.pair.bridge.is_real()) {
        return Err(Error::Input("--go-tests needs a real bridge, or --confirm".into()));
    }
    if arguments.guided && !arguments.lineup.pair.bridge.is_real() {
        return Err(Error::Input(format!(
            "--guided needs a real bridge to measure, such as --bridge {}",
            Release::newest()
        )));
    }
    if arguments.cases == Some(0) && arguments.corpus.is_empty() {
        return Err(Error::Input("--cases 0 needs --corpus, or nothing would run".into()));
    }
    if arguments.source.provider.module().is_some()
        && (arguments.shard.is_some() || arguments.source.provider.upgrade_from.is_some())
    {
        return Err(Error::Input(
            "a linked provider's rows cannot be tried with --shard or --upgrade-from: give --provider its binary"
                .into(),
        ));
    }
    if arguments.shard.is_some() && arguments.source.seed.is_none() {
        return Err(Error::Input("--shard needs --seed, the same for every shard".into()));
    }
    Ok(())
}

/// The engines that search, and those that confirm. Unless another bridge is chosen, a provider's
/// checkout has its own confirm what the nearest model finds.
fn lineups(arguments: &Run) -> Result<(Lineup, Lineup), Error> {
    let provider = &arguments.source.provider;
    let mut lineup = Lineup { weighs_upgrades: provider.upgrade_from.is_some(), ..arguments.lineup.clone() };
    let mut real = lineup.confirming();
    if let Some(pinned) = provider.pinned_in_place_of(&lineup)? {
        (lineup.pair.bridge, real.pair.bridge) = (BridgeChoice::model(pinned.profile()), pinned);
    }
    Ok((lineup, real))
}

fn audit(arguments: &Run, real: &BridgeChoice) -> Result<Option<(Audit, Option<Asker>)>, Error> {
    let Cases { provider, sdk, .. } = &arguments.source;
    let inquiry = provider::Inquiry {
        bridge: real.clone(),
        jobs: arguments.jobs.count(),
        wanted: &|_, own| provider::has_sdk(*sdk, own),
    };
    let Some((mut audit, asker)) = provider::inquire(provider, &inquiry)? else { return Ok(None) };
    if provider.pinned_in_place_of(&arguments.lineup)?.is_some() {
        audit
            .notes
            .push(format!("The provider is built with bridge {real}; the nearest model is of {}", real.profile()));
    }
    if arguments.lineup.state_from.is_some() {
        audit.ask_of_bridge_upgrade();
    }
    if provider.module().is_some() {
        audit.expect_trials();
    }
    Ok(Some((audit, asker)))
}

fn warn_of_idle_filters(filters: &Cases, counts: &Counts) {
    for feature in filters.features.iter().flatten().filter(|feature| !counts.features.contains_key(feature)) {
        note(&format!("warning: no case used the feature {feature}"));
    }
    if let Some(class) = filters.focus.filter(|class| !counts.classes.contains_key(class)) {
        note(&format!("warning: no case diverged in the class {class}"));
    }
}

pub fn merge(arguments: Merge) -> Result<Verdict, Error> {
    let records = arguments.folders.iter().map(|folder| input::shard(folder)).collect::<Result<_, _>>()?;
    let results = Results::from(results::merge(records).map_err(Error::Input)?);
    let out = arguments.output.out.canonicalize().ok();
    if arguments.folders.iter().any(|folder| out.is_some() && folder.canonicalize().ok() == out) {
        return Err(Error::Input(format!("--out {} is one of the shards", arguments.output.out.display())));
    }
    let folder = create(&arguments.output.out)?;
    remove_canary(&folder)?;
    publish(&results, report::files(&results), &folder, &arguments.output)
}

/// An earlier run's canary would seem to vouch for this one.
fn remove_canary(folder: &Folder) -> Result<(), EngineError> {
    let canary = folder.path().join(CANARY_FOLDER);
    Folder::remove(&canary).map_err(|error| EngineError(unwritable(&canary, error)))
}

fn create(path: &Path) -> Result<Folder, Error> {
    Folder::create(path).map_err(|error| Error::Input(unwritable(path, error)))
}

/// A failure here ends the campaign as one of its engines' would, and its findings are still reported.
fn run_go_tests(results: &mut Results, bridge: &BridgeChoice) {
    let file = |(name, text): &(results::RelativePath, String)| go_test::File {
        name: name.as_str().into(),
        text: text.clone(),
    };
    let files: Vec<Vec<_>> = results.findings.iter().map(|one| one.reproducers.iter().map(file).collect()).collect();
    match go_test::run_go_tests(&files, &bridge.source()) {
        Err(_) if interrupt::requested() => results.course.ending = Ending::Interrupted,
        Err(EngineError(cause)) => results.course.ending = Ending::EngineFailed(cause),
        Ok(outcomes) => {
            for (finding, outcome) in results.findings.iter_mut().zip(outcomes) {
                finding.go_test = Some(match outcome {
                    go_test::GoTest::FailedAsStated(_) => GoTest::Failed,
                    go_test::GoTest::Passed => GoTest::Passed,
                    go_test::GoTest::Broken(printed) => {
                        note(&format!("warning: the Go test of {} is broken:\n{printed}", finding.id));
                        GoTest::Broken
                    }
                });
            }
        }
    }
}

fn publish(
    results: &Results,
    files: Vec<(results::RelativePath, String)>,
    folder: &Folder,
    output: &Output,
) -> Result<Verdict, Error> {
    let written = folder.write(&files);
    print(&report::campaign_text(results, folder.path(), if output.full { Detail::Full } else { Detail::Short }))?;
    written.map_err(|error| EngineError(unwritable(folder.path(), error)))?;
    print(&format!("Written to {}\n", report::printable(&folder.path().to_string_lossy())))?;
    let failure = match (&results.course.ending, results.doubt()) {
        (Ending::Interrupted, _) => "the campaign was interrupted".into(),
        (Ending::EngineFailed(cause), _) => cause.clone(),
        (Ending::Complete, Some(doubt)) => doubt.to_lowercase(),
        (Ending::Complete, None) => return Ok(Verdict::found_if(results.has_news())),
    };
    Err(EngineError(failure).into())
}
