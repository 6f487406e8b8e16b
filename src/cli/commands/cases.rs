//! `replay`, `shrink` and `generate`, which deal in single cases.

use std::path::PathBuf;

use crate::audit::resource_named_in;
use crate::campaign::{Judgement, Others, Progress, Seen, Standing, Target, judge, minimize};
use crate::cli::arguments::{Generate, Provider, Replay, Shrink};
use crate::cli::input::{self, Located};
use crate::cli::progress::Bar;
use crate::cli::provider::{self, Inquiry};
use crate::cli::{Error, Verdict, print, print_json};
use crate::engine::{BridgeChoice, EngineError, Engines, Lineup, Skipped, note};
use crate::generate::from_fuzz_input;
use crate::measure::quirks::prepare;
use crate::report::{Replayed, pretty};
use crate::schema::Sdk;

pub fn replay(arguments: Replay) -> Result<Verdict, Error> {
    let mut located = input::located(&arguments.files)?;
    let has_baseline = arguments.lineup.bridges().count() > 1;
    let lineup = fit_to_provider(&mut located, &arguments.provider, arguments.lineup)?;
    let mut engines = start(lineup)?;
    let (mut diverged, mut compared) = (false, false);
    for batch in located.chunks(engines.batch_size()) {
        for (Located { name, case }, judgement) in batch.iter().zip(judge_all(batch, &mut engines)?) {
            let replayed = Replayed::new(case, &judgement, has_baseline);
            diverged |= replayed.diverges();
            compared |= judgement.not_compared.is_none();
            if arguments.json {
                print_json(&replayed.json())?
            } else {
                print(&(replayed.text(name) + "\n"))?
            };
        }
    }
    if diverged || compared {
        Ok(Verdict::found_if(diverged))
    } else {
        Err(EngineError("no case was compared".into()).into())
    }
}

/// Gives each case its resource as the provider declares it now, and returns the engines that can run that.
fn fit_to_provider(located: &mut [Located], provider: &Provider, mut lineup: Lineup) -> Result<Lineup, Error> {
    let pinned = provider.pinned_in_place_of(&lineup)?;
    if let Some(module) = provider.module() {
        lineup = Lineup { linked: Some(module.clone()), ..lineup.real() };
    }
    if let Some(pinned) = pinned {
        lineup.pair.bridge = if lineup.linked.is_some() { pinned } else { BridgeChoice::model(pinned.profile()) };
    }
    let wanted = |name: &str, _| {
        provider.resource.is_some()
            || located.iter().any(|one| resource_named_in(&one.case).is_none_or(|own| own == name))
    };
    let Some((audit, _)) =
        provider::inquire(provider, &Inquiry { bridge: lineup.pair.bridge.clone(), jobs: 1, wanted: &wanted })?
    else {
        return Ok(lineup);
    };
    for Located { name, case } in located {
        let refuse = |cause: &dyn std::fmt::Display| Error::Input(format!("{name}: {cause}"));
        let resource = match &audit.resources[..] {
            [only] => Some(only),
            all => all.iter().find(|resource| resource_named_in(case) == Some(&resource.name)),
        };
        let resource =
            resource.ok_or_else(|| refuse(&"it names none of the provider's resources: choose one with --resource"))?;
        if case.schemas.len() > 1 + usize::from(resource.older.is_some() && lineup.linked.is_none()) {
            return Err(refuse(&"it has several releases of its resource: give --schema and --upgrade-from"));
        }
        *case = if lineup.linked.is_some() { resource.linked(case) } else { resource.refitted(case) };
        case.check().map_err(|problem| refuse(&format_args!("it does not fit {}: {problem}", resource.name)))?;
    }
    Ok(lineup)
}

fn start(lineup: Lineup) -> Result<Engines, Error> {
    Ok(prepare(lineup.checked().map_err(Error::Input)?)?.start()?)
}

fn judge_all(located: &[Located], engines: &mut Engines) -> Result<Vec<Judgement>, Error> {
    let cases: Vec<_> = located.iter().map(|located| located.case.clone()).collect();
    let judged = judge(&cases, engines, Others::Run)?;
    engines.take_mishaps().iter().for_each(|mishap| note(&mishap.warning()));
    let judged = located.iter().zip(judged).map(|(Located { name, .. }, judgement)| {
        let whole = judgement.and_then(|judgement| judgement.baseline_skipped.clone().map_or(Ok(judgement), Err));
        whole.map_err(|Skipped { reason, cause }| match reason.is_loss() {
            true => EngineError(format!("{name}: {cause}")).into(),
            false => Error::Input(format!("{name}: {cause}")),
        })
    });
    judged.collect()
}

pub fn shrink(arguments: Shrink) -> Result<Verdict, Error> {
    let located = [input::one_case(&arguments.file, "shrink")?];
    let [Located { name, case }] = &located;
    let mut engines = start(arguments.lineup)?;
    let sightings = judge_all(&located, &mut engines)?.remove(0).sightings;
    let worst = sightings.iter().filter(|sighting| sighting.standing != Standing::Fixed).min_by_key(|sighting| {
        (sighting.standing, sighting.explained.divergence.severity, sighting.explained.causes.len())
    });
    let worst = worst.ok_or_else(|| Error::Input(format!("{name}: there is no divergence to keep")))?;
    let target = Target::of(&worst.explained, worst.explained.causes.iter().next_back()).with_standing(worst.standing);
    let bar = Bar::new();
    bar.begin("shrinking", None);
    let minimal = minimize(case, target, &mut engines)?;
    drop(bar);
    engines.take_mishaps().iter().for_each(|mishap| note(&mishap.warning()));
    let (minimal, repeats) = match minimal {
        Seen::Shown(shown) => shown,
        Seen::NotShown => return Err(EngineError(format!("{name}: the divergence does not repeat")).into()),
        Seen::CouldNotTell => return Err(EngineError(format!("{name}: an engine broke on the case")).into()),
    };
    repeats.if_flaky().into_iter().for_each(|repeats| note(&format!("warning: the divergence is flaky: {repeats}")));
    print(&pretty(&minimal.case))?;
    Ok(Verdict::NothingNew)
}

pub fn generate(arguments: Generate) -> Result<Verdict, Error> {
    if let Some(sdk) = arguments.source.sdk.filter(|_| !arguments.from_bytes.is_empty()) {
        return generate_from_bytes(&arguments.from_bytes, sdk);
    }
    let source = input::source(&arguments.source)?;
    for number in 0..arguments.cases {
        if !print_json(&source.case(number).case)? {
            break;
        }
    }
    Ok(Verdict::NothingNew)
}

fn generate_from_bytes(paths: &[PathBuf], sdk: Sdk) -> Result<Verdict, Error> {
    let files = input::files(paths)?;
    if files.is_empty() {
        return Err(Error::Input(format!("{}: there is no file in it", paths[0].display())));
    }
    for file in files {
        let mut case = from_fuzz_input(&input::read_bytes(&file)?, sdk).case;
        case.title = Some(format!("From {}", file.display()));
        if !print_json(&case)? {
            break;
        }
    }
    Ok(Verdict::NothingNew)
}
