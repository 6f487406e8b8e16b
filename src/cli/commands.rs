//! What each command does.

use std::io;
use std::path::Path;

use serde::Serialize;
use strum::VariantArray;

use super::arguments::{Calibrate, Generate, Quirks, Replay, Run, Shrink};
use super::input::{self, Located};
use super::progress::Bar;
use super::{Error, Verdict, print, print_json};
use crate::campaign::calibration::{Calibration, Side};
use crate::campaign::{Campaign, Limit, Progress, Target, minimize};
use crate::case::{PulumiTrace, TerraformTrace};
use crate::cause::{Explained, analyse};
use crate::engine::{EngineError, Engines, Pair, Setup, TerraformChoice, Traces};
use crate::report::calibration::CalibrationReport;
use crate::report::{self, Folder, Report};

pub fn run(arguments: Run) -> Result<Verdict, Error> {
    let (source, left_out) = input::source(arguments.source)?;
    let folder = Folder::create(&arguments.out).map_err(|error| Error::Input(unwritable(&arguments.out, error)))?;
    let real = arguments.confirm.then(|| Setup::prepare(arguments.pair.real())).transpose()?;
    let campaign = Campaign {
        source: &source,
        limit: arguments.cases.map_or(Limit::Time(arguments.time), |cases| Limit::Cases(cases.get())),
        jobs: arguments.jobs.count(),
        setup: &Setup::prepare(arguments.pair)?,
        confirm_on: real.as_ref(),
    };
    let results = campaign.run(&Bar::new())?;

    let report = Report { results: &results, resources: &source.resources, left_out: &left_out };
    let written = folder.write(&report);
    print(&report::campaign_text(&report, folder.path())?)?;
    written.map_err(|error| EngineError(unwritable(folder.path(), error)))?;
    if results.counts.compared == 0 {
        return Err(EngineError("no case was compared".into()).into());
    }
    Ok(Verdict::found_if(results.findings.iter().any(|finding| finding.is_new() && finding.confirmed != Some(false))))
}

fn unwritable(folder: &Path, error: io::Error) -> String {
    format!("cannot write to {}: {error}", folder.display())
}

pub fn replay(arguments: Replay) -> Result<Verdict, Error> {
    #[derive(Serialize)]
    struct Line<'a> {
        terraform: &'a TerraformTrace,
        pulumi: &'a PulumiTrace,
        divergences: &'a [Explained],
        comparable: bool,
    }

    let files = arguments.files.iter().map(|file| input::cases(file)).collect::<Result<Vec<_>, _>>()?;
    let located: Vec<_> = files.into_iter().flatten().collect();
    let mut engines = Setup::prepare(arguments.pair)?.start()?;
    let (mut diverged, mut compared) = (false, false);
    for batch in located.chunks(engines.batch_size()) {
        for (Located { name, case }, traces) in batch.iter().zip(run_all(batch, &mut engines)?) {
            let analysis = analyse(case, &traces, engines.quirks);
            diverged |= !analysis.divergences.is_empty();
            compared |= !analysis.not_comparable;
            if arguments.json {
                let Traces { terraform, pulumi, .. } = &traces;
                print_json(&Line {
                    terraform,
                    pulumi,
                    divergences: &analysis.divergences,
                    comparable: !analysis.not_comparable,
                })?;
            } else {
                print(&(report::replay_text(name, case, &traces, &analysis)? + "\n"))?;
            }
        }
    }
    if diverged || compared {
        Ok(Verdict::found_if(diverged))
    } else {
        Err(EngineError("no case was compared".into()).into())
    }
}

fn run_all(located: &[Located], engines: &mut Engines) -> Result<Vec<Traces>, Error> {
    let cases: Vec<_> = located.iter().map(|located| located.case.clone()).collect();
    let results = located.iter().zip(engines.run(&cases)?);
    results.map(|(Located { name, .. }, traces)| traces.map_err(|why| Error::Input(format!("{name}: {why}")))).collect()
}

pub fn shrink(arguments: Shrink) -> Result<Verdict, Error> {
    let located = input::cases(&arguments.file)?;
    let [Located { name, case }] = located.as_slice() else {
        return Err(Error::Input(format!(
            "{}: shrink takes one case, and there are {}",
            located[0].name,
            located.len()
        )));
    };
    let mut engines = Setup::prepare(arguments.pair)?.start()?;
    let analysis = analyse(case, &run_all(&located, &mut engines)?[0], engines.quirks);
    let worst =
        analysis.divergences.iter().min_by_key(|explained| (explained.divergence.severity, explained.causes.len()));
    let worst = worst.ok_or_else(|| Error::Input(format!("{name}: there is no divergence to keep")))?;
    let bar = Bar::new();
    bar.begin("shrinking", None);
    let minimal = minimize(case, Target::of(worst, worst.causes.iter().last()), &mut engines)?;
    drop(bar);
    let minimal = minimal.ok_or_else(|| EngineError(format!("{name}: the divergence does not repeat")))?;
    print(&(serde_json::to_string_pretty(&minimal.case).map_err(io::Error::from)? + "\n"))?;
    Ok(Verdict::NothingNew)
}

pub fn generate(arguments: Generate) -> Result<Verdict, Error> {
    let (source, _) = input::source(arguments.source)?;
    for number in 0..arguments.cases {
        if !print_json(&source.case(number).case)? {
            break;
        }
    }
    Ok(Verdict::NothingNew)
}

pub fn calibrate(arguments: Calibrate) -> Result<Verdict, Error> {
    let (source, _) = input::source(arguments.source)?;
    let real = arguments.pair.real();
    let real =
        if arguments.side == Some(Side::Pulumi) { Pair { terraform: TerraformChoice::Model, ..real } } else { real };
    let calibration = Calibration {
        source: &source,
        cases: arguments.cases.get(),
        jobs: arguments.jobs.count(),
        sides: arguments.side.as_ref().map_or(Side::VARIANTS, std::slice::from_ref),
        setup: &Setup::prepare(real)?,
        quirks: arguments.pair.bridge.quirks(),
        shrink_limit: arguments.shrink_limit,
    };
    let agreement = calibration.run(&Bar::new())?;
    let report = CalibrationReport::save(&agreement, source.seed, &arguments.out);
    let report = report.map_err(|error| EngineError(unwritable(&arguments.out, error)))?;
    if arguments.json {
        print_json(&report)?
    } else {
        print(&report.text()?)?
    };
    Ok(Verdict::found_if(!agreement.mismatches.is_empty() || !agreement.misnamed.is_empty()))
}

pub fn quirks(arguments: Quirks) -> Result<Verdict, Error> {
    if arguments.bridge.is_real() {
        return Err(Error::Input("only a model has a list of quirks: use --bridge model or model@ideal".into()));
    }
    let entries = report::quirk_list(arguments.bridge.quirks());
    if arguments.json {
        entries.iter().try_for_each(|entry| print_json(entry).map(drop))?;
    } else {
        print(&report::quirk_text(&entries)?)?;
    }
    Ok(Verdict::NothingNew)
}
