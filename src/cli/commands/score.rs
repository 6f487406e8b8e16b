//! `score`, which runs campaigns on the bridge's past bugs.

use std::path::{Path, PathBuf};

use super::unwritable;
use crate::cli::arguments::Score;
use crate::cli::{Error, Verdict, input, print, print_json};
use crate::engine::{EngineError, interrupt, note};
use crate::measure::fixes::{Fix, Scope};
use crate::measure::score::{self, Hunt, Quarry, Terms};
use crate::report::measurements::score::{Row, text};
use crate::report::{Folder, write_json};
use crate::schema::read_own_document;

pub fn score(arguments: Score) -> Result<Verdict, Error> {
    let Score { fix: chosen, releases, seed, guided, time, out, json } = arguments;
    if let Some(number) = chosen.iter().find(|&&number| Fix::all().iter().all(|fix| fix.pull_request != number)) {
        return Err(Error::Input(format!("--fix {number}: corpus/fixes.toml lists no such pull request")));
    }
    let fixes: Vec<_> =
        Fix::all().iter().filter(|fix| chosen.is_empty() || chosen.contains(&fix.pull_request)).collect();
    let terms_of = |fix: &Fix| fix.releases(&releases).map(|[bad, good]| Terms { bad, good, seed, guided });
    Folder::create(&out).map_err(|error| Error::Input(unwritable(&out, error)))?;

    let mut campaigns: Vec<(Terms, Vec<u32>, Vec<Quarry>)> = Vec::new();
    for fix in &fixes {
        let (Scope::Shows(signs), Some(terms)) = (&fix.scope, terms_of(fix)) else { continue };
        let (hunt, file) = (saved(&out, fix, terms)?, file_of(&out, fix));
        if hunt.is_over(time) {
            continue;
        }
        let position = campaigns.iter().position(|(other, ..)| *other == terms).unwrap_or_else(|| {
            campaigns.push((terms, Vec::new(), Vec::new()));
            campaigns.len() - 1
        });
        let save = move |hunt: &Hunt| write_json(&file, hunt).map_err(|error| EngineError(unwritable(&file, error)));
        campaigns[position].1.push(fix.pull_request);
        campaigns[position].2.push(Quarry { signs, hunt, save: Box::new(save) });
    }
    interrupt::watch();
    for (terms, numbers, quarries) in campaigns {
        let numbers = Vec::from_iter(numbers.iter().map(u32::to_string)).join(", ");
        note(&format!("Running {} against {}, for {numbers}", terms.bad, terms.good));
        score::hunt(terms, quarries, time)?;
    }

    let row = |fix| {
        let terms = terms_of(fix).filter(|_| matches!(fix.scope, Scope::Shows(_)));
        Ok(Row::new(fix, terms.map(|terms| saved(&out, fix, terms)).transpose()?))
    };
    let rows = fixes.into_iter().map(row).collect::<Result<Vec<_>, Error>>()?;
    if json { rows.iter().try_for_each(|row| print_json(row).map(drop)) } else { print(&text(&rows)?).map(drop) }?;
    Ok(Verdict::found_if(rows.iter().any(Row::is_missed)))
}

fn file_of(folder: &Path, fix: &Fix) -> PathBuf {
    folder.join(format!("{}.json", fix.pull_request))
}

/// Where an earlier run left off.
fn saved(folder: &Path, fix: &Fix, terms: Terms) -> Result<Hunt, Error> {
    let file = file_of(folder, fix);
    if !file.exists() {
        return Ok(Hunt::new(terms));
    }
    let refuse = |cause: &dyn std::fmt::Display| Error::Input(format!("{}: {cause}", file.display()));
    let hunt: Hunt = read_own_document(&input::read_text(&file)?).map_err(|problem| refuse(&problem))?;
    match hunt.terms == terms {
        true => Ok(hunt),
        false => Err(refuse(&"it is from a run with another --seed, --guided or --releases; give another --out")),
    }
}
