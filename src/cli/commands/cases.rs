//! `replay`, `shrink` and `generate`, which deal in single cases.

use std::path::PathBuf;

use crate::campaign::{Judgement, Others, Progress, Standing, Target, judge, minimize};
use crate::cli::arguments::{Generate, Replay, Shrink};
use crate::cli::input::{self, Located};
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, print, print_json};
use crate::engine::{EngineError, Engines, Lineup, Mishap, Setup, Skipped, note};
use crate::generate::from_fuzz_input;
use crate::report::{Replayed, pretty};
use crate::schema::Sdk;

pub fn replay(arguments: Replay) -> Result<Verdict, Error> {
    let located = input::located(&arguments.files)?;
    let has_baseline = arguments.lineup.bridges().count() > 1;
    let mut engines = start(arguments.lineup)?;
    let (mut diverged, mut compared) = (false, false);
    for batch in located.chunks(engines.batch_size()) {
        for (Located { name, case }, judgement) in batch.iter().zip(judge_all(batch, &mut engines)?) {
            let replayed = Replayed::new(case, &judgement, has_baseline);
            diverged |= replayed.diverges();
            compared |= !judgement.not_comparable;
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

fn start(lineup: Lineup) -> Result<Engines, Error> {
    lineup.check().map_err(Error::Input)?;
    Ok(Setup::prepare(lineup)?.start()?)
}

fn judge_all(located: &[Located], engines: &mut Engines) -> Result<Vec<Judgement>, Error> {
    let cases: Vec<_> = located.iter().map(|located| located.case.clone()).collect();
    let judged = judge(&cases, engines, Others::Run)?;
    for Mishap { engine, cause, .. } in engines.take_mishaps() {
        note(&format!("warning: the run of {engine} broke: {cause}"));
    }
    let judged = located.iter().zip(judged).map(|(Located { name, .. }, judgement)| {
        let whole = judgement.and_then(|judgement| match &judgement.upgraded {
            Some(Err(skipped)) => Err(skipped.clone()),
            _ => Ok(judgement),
        });
        whole.map_err(|skipped| match skipped {
            Skipped::Unsupported(why) => Error::Input(format!("{name}: {why}")),
            Skipped::Lost(why) => EngineError(format!("{name}: {why}")).into(),
        })
    });
    judged.collect()
}

pub fn shrink(arguments: Shrink) -> Result<Verdict, Error> {
    let located = input::located(std::slice::from_ref(&arguments.file))?;
    let [Located { name, case }] = located.as_slice() else {
        let (name, count) = (&located[0].name, located.len());
        return Err(Error::Input(format!("{name}: shrink takes one case, and there are {count}")));
    };
    let mut engines = start(arguments.lineup)?;
    let sightings = judge_all(&located, &mut engines)?.remove(0).sightings;
    let worst = sightings.iter().filter(|sighting| sighting.standing != Standing::Fixed).min_by_key(|sighting| {
        (sighting.standing, sighting.explained.divergence.severity, sighting.explained.causes.len())
    });
    let worst = worst.ok_or_else(|| Error::Input(format!("{name}: there is no divergence to keep")))?;
    let target = Target::of(&worst.explained, worst.explained.causes.iter().last()).with_standing(worst.standing);
    let bar = Bar::new();
    bar.begin("shrinking", None);
    let minimal = minimize(case, target, &mut engines)?;
    drop(bar);
    let minimal = minimal.ok_or_else(|| EngineError(format!("{name}: the divergence does not repeat")))?;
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
