//! The commands that a report offers for pasting.

use std::path::Path;

use super::DEFAULT_FOLDER;
use super::facts::{bridge_of, engines_of};
use super::markup::{printable, unambiguous};
use crate::campaign::Standing;
use crate::results::{Finding, Results, json};

/// The flags that choose the engines on which a finding was seen.
pub fn replay_flags(finding: &Finding, results: &Results) -> Vec<String> {
    let engines = engines_of(finding, results);
    let flags = [
        ("--bridge", Some(bridge_of(finding, results)).filter(|&bridge| bridge != "model")),
        ("--terraform", Some(engines.terraform.as_str()).filter(|&terraform| terraform != "model")),
        ("--against", engines.against.as_deref().filter(|_| finding.standing == Standing::Regression)),
        ("--state-from", engines.state_from.as_deref().filter(|_| finding.standing == Standing::OldState)),
    ];
    flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?.into()])).flatten().collect()
}

pub fn replay(path: &Path, flags: &[String]) -> String {
    quoted(["bridgefuzz", "replay", &argument(path)].into_iter().chain(flags.iter().map(String::as_str)))
}

/// It holds the case, so it needs no file, and works wherever the report has been sent.
pub fn replay_anywhere(finding: &Finding, results: &Results) -> String {
    let case = printable(&unambiguous(&json(&finding.case))).replace('\'', "\\u0027");
    let flags = replay_flags(finding, results);
    let replay = quoted(["bridgefuzz", "replay", "-"].into_iter().chain(flags.iter().map(String::as_str)));
    format!("printf %s '{case}' | {replay}")
}

pub fn show(id: &str, folder: &Path) -> String {
    let folder = (folder != Path::new(DEFAULT_FOLDER)).then(|| argument(folder));
    quoted(["bridgefuzz", "show", id].into_iter().chain(folder.iter().flat_map(|folder| ["--in", folder])))
}

/// A path that cannot be taken for a flag.
fn argument(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into() }
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).expect("nothing is refused")
}
