//! `show`: one bug, from a campaign's folder or else from the catalogue.

use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::quirks::find_quirk;
use super::suggestion;
use crate::case::Severity;
use crate::cli::arguments::Show;
use crate::cli::{Error, Verdict, input, print};
use crate::engine::note;
use crate::quirk::{Quirk, QuirkSet};
use crate::report::measurements::quirks;
use crate::report::{DEFAULT_FOLDER, ISSUE_FILE, SHEETS_FILE, SUMMARY_FILE, Sheet, printable, printable_lines};
use crate::results::FindingId;
use crate::schema::read_own_document;

pub fn show(Show { id, folder, issue }: Show) -> Result<Verdict, Error> {
    let is_chosen = folder.is_some();
    let folder = folder.unwrap_or_else(|| DEFAULT_FOLDER.into());
    let place = printable(&folder.to_string_lossy());
    if is_chosen && !folder.join(SUMMARY_FILE).is_file() {
        return Err(Error::Input(format!("{place}: there is no campaign's {SUMMARY_FILE} in it")));
    }

    let sheets = sheets(&folder)?;
    let found = sheets.iter().find_map(|sheet| Some((sheet, sheet.find(&id)?)));
    let text = match (found, stored_issue(&id, &folder), find_quirk(&id)) {
        (Some((sheet, finding)), ..) if issue => issue_text(&sheet.issue_file(finding, &folder))?,
        (Some((sheet, finding)), ..) => sheet.text(finding, &folder),
        (None, Some(file), _) if sheets.is_empty() => issue_text(&file)?,
        (None, _, Some(quirk)) if issue => {
            let name = quirk.name();
            return Err(Error::Input(format!(
                "no campaign in {place} found {id}; `bridgefuzz quirks {name}` has cases to run"
            )));
        }
        (None, _, Some(quirk)) => {
            note(&format!("No campaign in {place} found {id}, so this is from the catalogue."));
            quirks::details(&quirks::list(QuirkSet::only(quirk), &[]))
        }
        (None, _, None) => {
            let known =
                sheets.iter().flat_map(Sheet::ids).chain(Quirk::VARIANTS.iter().map(|quirk| quirk.name().into()));
            let suggestion = printable(&suggestion(&id, known));
            return Err(Error::Input(format!("neither {place} nor the catalogue has a bug {id:?}{suggestion}")));
        }
    };
    print(&text).map(|_| Verdict::NothingNew)
}

fn sheets(folder: &Path) -> Result<Vec<Sheet>, Error> {
    let file = folder.join(SHEETS_FILE);
    if !file.exists() {
        return Ok(Vec::new());
    }
    read_own_document(&input::read_text(&file)?)
        .map_err(|problem| Error::Input(format!("{}: {problem}", file.display())))
}

/// A folder from a release that stored no sheets still has each finding's issue text.
fn stored_issue(id: &str, folder: &Path) -> Option<PathBuf> {
    let ids = [id.to_owned()].into_iter().chain(Severity::VARIANTS.iter().map(|severity| format!("{id}.{severity}")));
    let ids = ids.filter(|id| id.parse::<FindingId>().is_ok());
    let files = ids.flat_map(|id| ["findings", "fixed"].map(|kind| folder.join(kind).join(&id).join(ISSUE_FILE)));
    files.into_iter().find(|file| file.is_file())
}

fn issue_text(file: &Path) -> Result<String, Error> {
    Ok(input::read_text(file)?.lines().map(|line| printable_lines(line) + "\n").collect())
}
