//! `calibrate`.

use strum::VariantArray;

use super::unwritable;
use crate::cli::arguments::Calibrate;
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, input, print, print_json};
use crate::engine::{EngineChoice, EngineError, Lineup, TerraformChoice};
use crate::measure::calibration::{Calibration, Side};
use crate::measure::quirks::prepare;
use crate::report::measurements::calibration::CalibrationReport;

pub fn calibrate(arguments: Calibrate) -> Result<Verdict, Error> {
    let source = input::source(&arguments.source)?;
    let engine = arguments.engine.or_else(|| (arguments.side == Some(Side::Engine)).then(EngineChoice::installed));
    let mut real = Lineup { engine, ..arguments.pair.real().into() };
    let is_asked =
        |side: &Side| arguments.side.map_or(*side != Side::Engine || real.cli().is_some(), |only| only == *side);
    let sides: Vec<_> = Side::VARIANTS.iter().copied().filter(is_asked).collect();
    if sides.contains(&Side::Engine) && real.cli().is_none() {
        return Err(Error::Input(
            "--side engine compares the engine model with the CLI, so --engine cannot be model".into(),
        ));
    }
    if !sides.contains(&Side::Terraform) {
        real.pair.terraform = TerraformChoice::Model;
    }
    let (setup, bridge) = (prepare(real)?, &arguments.pair.bridge);
    let calibration = Calibration {
        source: &source,
        cases: arguments.cases.get(),
        jobs: arguments.jobs.count(),
        sides: &sides,
        setup: &setup,
        quirks: setup.quirks(bridge),
        shrink_limit: arguments.shrink_limit,
    };
    let agreement = calibration.run(&Bar::new())?;
    let report = CalibrationReport::save(&agreement, source.seed, &setup, &arguments.out);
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
