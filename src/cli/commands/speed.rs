//! `speed`, which times the models beside the real engines.

use crate::campaign::Source;
use crate::cli::arguments::Speed;
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, print, print_json};
use crate::engine::Setup;
use crate::measure::quirks::prepare;
use crate::measure::speed;
use crate::report::measurements::speed::Speeds;

pub fn speed(arguments: Speed) -> Result<Verdict, Error> {
    let Speed { pair, cases, seed, json } = arguments;
    // Finds a missing OpenTofu before any probe is built.
    Setup::check_terraform(&pair.real().terraform)?;
    let setups = speed::pairs(&pair).into_iter().map(prepare).collect::<Result<Vec<_>, _>>()?;
    let source = Source { seed, ..Source::default() };
    let timings = setups.iter().map(|setup| speed::time(setup, &source, cases.get(), &Bar::new()));
    let speeds = Speeds::new(seed, cases.get(), &timings.collect::<Result<Vec<_>, _>>()?);
    if json { print_json(&speeds) } else { print(&speeds.text()) }?;
    Ok(Verdict::NothingNew)
}
