//! `calibrate`.

use strum::VariantArray;

use super::unwritable;
use crate::campaign::calibration::{Calibration, Side};
use crate::cli::arguments::Calibrate;
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, input, print, print_json};
use crate::engine::{EngineError, Pair, Setup, TerraformChoice};
use crate::report::calibration::CalibrationReport;

pub fn calibrate(arguments: Calibrate) -> Result<Verdict, Error> {
    let source = input::source(&arguments.source)?;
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
