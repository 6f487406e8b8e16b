//! `quirks` and `detect`, which deal in the catalogue.

use super::suggestion;
use crate::cli::arguments::{Detect, Quirks};
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, print, print_json};
use crate::engine::Setup;
use crate::measure::detection::Detection;
use crate::measure::witness_check;
use crate::quirk::{Quirk, QuirkSet};
use crate::report::measurements::{detection, quirks};
use crate::results::FindingId;

pub fn quirks(arguments: Quirks) -> Result<Verdict, Error> {
    let Quirks { names, pair, all, check, json } = arguments;
    if pair.bridge.is_real() && !check {
        return Err(Error::Input("only a model has a list of quirks: use --bridge model, or add --check".into()));
    }
    let chosen = match (all, check) {
        _ if !names.is_empty() => names.iter().map(|name| named(name)).collect::<Result<_, _>>()?,
        (true, _) => QuirkSet::all(),
        // Those of every release, so that what an older one had shows as fixed.
        (_, true) => QuirkSet::all()
            .iter()
            .filter(|&quirk| quirk.lifetime().is_some() || pair.bridge.quirks().contains(quirk))
            .collect(),
        _ => pair.bridge.quirks(),
    };
    let bridge = pair.bridge.to_string();
    let checked = check.then(|| witness_check::check(chosen, &mut Setup::unmeasured(pair)?.start()?)).transpose()?;
    let entries = quirks::list(chosen, checked.as_deref().unwrap_or_default());
    if json {
        entries.iter().try_for_each(|entry| print_json(entry).map(drop))?;
    } else if check {
        print(&quirks::check_text(&entries, &bridge))?;
    } else {
        print(&if names.is_empty() { quirks::overview(&entries) } else { quirks::details(&entries) })?;
    }
    Ok(Verdict::NothingNew)
}

/// By its own name, or by the ID of one of its findings.
pub(super) fn find_quirk(name: &str) -> Option<Quirk> {
    name.parse().ok().or_else(|| name.parse::<FindingId>().ok()?.name().parse().ok())
}

fn named(name: &str) -> Result<Quirk, Error> {
    find_quirk(name).ok_or_else(|| {
        let suggestion = suggestion(name, QuirkSet::all().iter().map(Quirk::name));
        Error::Input(format!("`bridgefuzz quirks --all` lists no {name:?}{suggestion}"))
    })
}

pub fn detect(arguments: Detect) -> Result<Verdict, Error> {
    let wanted = |quirk: &Quirk| arguments.quirk.as_ref().is_none_or(|glob| glob.matches(quirk.name()));
    let quirks: QuirkSet = QuirkSet::all().iter().filter(wanted).collect();
    if quirks.is_empty() {
        return Err(Error::Input("--quirk matches nothing that `bridgefuzz quirks --all` lists".into()));
    }
    let (seeds, cases) = (arguments.seeds.into(), arguments.cases.get());
    let finds = Detection { quirks, seeds, cases, jobs: arguments.jobs.count() }.run(&Bar::new())?;
    let rows = detection::rows(&finds, seeds);
    if arguments.json {
        rows.iter().try_for_each(|row| print_json(row).map(drop))?;
    } else {
        print(&detection::text(&rows, cases))?;
    }
    Ok(Verdict::found_if(rows.iter().any(|row| row.median_cases.is_none())))
}
