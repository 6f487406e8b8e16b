//! `bisect` and `measure`, which deal in the bridge's history.

use std::path::Path;

use super::unwritable;
use crate::case::Case;
use crate::cause::witnesses;
use crate::cli::arguments::{Bisect, Measure};
use crate::cli::{Error, Verdict, input, print, print_json};
use crate::engine::{EngineError, Pair, Repository, Setup, TerraformChoice, interrupt};
use crate::measure::bisection::{BridgeAt, Line, Refusal};
use crate::measure::quirks::{self, Measurement};
use crate::quirk::{History, Measured};
use crate::report::measurements::{bisection, quirks as report};
use crate::report::write_json;
use crate::results::FindingId;
use crate::schema::read_own_document;

pub fn bisect(Bisect { file, good, bad, terraform, json }: Bisect) -> Result<Verdict, Error> {
    let case = witness_named(&file).map_or_else(|| input::one_case(&file, "bisect").map(|located| located.case), Ok)?;
    interrupt::watch();
    Setup::check_terraform(&terraform)?;
    let boundary = Line::between(&good, &bad).and_then(|line| line.bisect(&case, &terraform));
    let boundary = boundary.map_err(|refusal| match refusal {
        Refusal::Ends(cause) => Error::Input(cause),
        Refusal::Engine(error) => error.into(),
    })?;
    if json { print_json(&bisection::json(&boundary)) } else { print(&bisection::text(&boundary)) }?;
    match boundary.untested.len() {
        0 => Ok(Verdict::NothingNew),
        count => Err(EngineError(format!("the answer is not exact, since {count} could not be tested")).into()),
    }
}

/// A known finding's ID stands for its witness, unless there is a file of that name.
fn witness_named(file: &Path) -> Option<Case> {
    let id: FindingId = file.to_str().filter(|_| !file.exists())?.parse().ok()?;
    witnesses(id.name().parse().ok()?).find(|witness| witness.severity == id.severity).map(|witness| witness.case())
}

pub fn measure(Measure { bridges, into }: Measure) -> Result<Verdict, Error> {
    let mut history = match into.as_deref().filter(|file| file.exists()) {
        Some(file) => read_own_document(&input::read_text(file)?)
            .map_err(|problem| Error::Input(format!("{}: {problem}", file.display())))?,
        None => History::built_in().clone(),
    };
    interrupt::watch();
    for given in bridges {
        let scratch;
        let (name, bridge) = match given {
            BridgeAt::Bridge(bridge) => (bridge.to_string(), bridge),
            BridgeAt::Revision(directory, revision) => {
                let repository = Repository::at(&directory);
                let commit = repository.commit(&revision).map_err(|EngineError(cause)| Error::Input(cause))?;
                scratch = repository.scratch_copy()?;
                (revision, scratch.at(&commit)?)
            }
        };
        let release = bridge.exact_release();
        if !bridge.is_real() || (into.is_some() && release.is_none()) {
            let wanted =
                if into.is_some() { "a release, or a checkout that is at a release's tag" } else { "a real bridge" };
            return Err(Error::Input(format!("{name} is not {wanted}")));
        }
        let earlier = history.releases().rfind(|&earlier| release.is_none_or(|release| earlier < release));
        let base =
            earlier.or(history.releases().next()).ok_or_else(|| Error::Input("--into lists no release".into()))?;
        let setup = Setup::unmeasured(Pair { bridge: bridge.clone(), terraform: TerraformChoice::Model })?;
        let measurement = quirks::measure(&setup, &bridge, history.0[&base].quirks)?;
        print(&report::measurement_text(&name, &measurement, base, history.0[&base].quirks))?;

        let Measurement { quirks, lost, .. } = measurement;
        if !lost.is_empty() {
            return Err(
                EngineError(format!("{name} broke on {}, so its measurement is incomplete", lost.join(", "))).into()
            );
        }
        if let Some((file, release)) = into.as_ref().zip(release) {
            history.0.insert(release, Measured { quirks, pins: setup.pins(&bridge).1 });
            write_json(file, &history).map_err(|error| EngineError(unwritable(file, error)))?;
        }
    }
    Ok(Verdict::NothingNew)
}
