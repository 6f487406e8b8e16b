//! `calibrate`.

use strum::VariantArray;

use super::unwritable;
use crate::cli::arguments::Calibrate;
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, input, print, print_json};
use crate::engine::{EngineError, Pair, TerraformChoice};
use crate::measure::calibration::{Calibration, Side};
use crate::measure::quirks::prepare;
use crate::report::measurements::calibration::CalibrationReport;

pub fn calibrate(arguments: Calibrate) -> Result<Verdict, Error> {
    let source = input::source(&arguments.source)?;
    let real = arguments.pair.real();
    let real =
        if arguments.side == Some(Side::Pulumi) { Pair { terraform: TerraformChoice::Model, ..real } } else { real };
    let (setup, bridge) = (prepare(real)?, &arguments.pair.bridge);
    let calibration = Calibration {
        source: &source,
        cases: arguments.cases.get(),
        jobs: arguments.jobs.count(),
        sides: arguments.side.as_ref().map_or(Side::VARIANTS, std::slice::from_ref),
        setup: &setup,
        quirks: setup.quirks(bridge),
        shrink_limit: arguments.shrink_limit,
    };
    let agreement = calibration.run(&Bar::new())?;
    let report = CalibrationReport::save(&agreement, source.seed, setup.terraform_version(), &arguments.out);
    let report = report.map_err(|error| EngineError(unwritable(&arguments.out, error)))?;
    if arguments.json {
        print_json(&report)?
    } else {
        print(&report.text()?)?
    };
    if agreement.scores.is_empty() {
        return Err(EngineError("no case was compared".into()).into());
    }
    Ok(Verdict::found_if(!agreement.mismatches.is_empty() || !agreement.misnamed.is_empty()))
}
