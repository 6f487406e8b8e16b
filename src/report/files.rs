//! The files that make up a campaign's folder.

use serde::Serialize;

use super::html::html;
use super::issue::issue;
use super::junit::junit;
use super::markdown::markdown;
use super::sheet::Sheet;
use super::summary::Summary;
use super::{coverage, resources};
use crate::campaign::Standing;
use crate::results::{Bug, Finding, Record, RelativePath, Results, to_json};

pub const SUMMARY_FILE: &str = "summary.json";
pub const SHEETS_FILE: &str = "bugs.json";
pub const ISSUE_FILE: &str = "description.md";
pub const SHARD_FILE: &str = "shard.json";

pub type File = (RelativePath, String);
type View = fn(&Results) -> String;

/// The views of a whole campaign. The summary is last, so that it never names a file that is not there yet.
pub const VIEWS: [(&str, View); 4] = [
    ("report.html", html),
    ("report.md", markdown),
    ("junit.xml", junit),
    (SUMMARY_FILE, |results| pretty(&Summary::of(results))),
];

pub fn files(results: &Results) -> Vec<File> {
    let mut files = Vec::new();
    let bugs: Vec<_> = results.bugs().into_iter().chain(results.fixed_bugs()).collect();
    for bug in &bugs {
        for finding in &bug.findings {
            let own = finding_files(bug, finding, results).into_iter();
            files.extend(own.map(|(name, text)| file(format!("{}/{name}", folder_of(finding)), text)));
        }
    }
    files.push(file(SHEETS_FILE.into(), pretty(&Vec::from_iter(bugs.iter().map(|bug| Sheet::of(bug, results))))));
    for (index, incident) in results.course.incidents.iter().enumerate() {
        files.extend(incident.case.as_ref().map(|case| file(incident_path(index), pretty(case))));
    }
    files.extend(results.settings.audit.as_ref().map(|_| file(resources::FILE.into(), resources::markdown(results))));
    for row in results.rows() {
        files.extend(resources::proof_path(&row).zip(row.trial).map(|(path, trial)| file(path, pretty(&trial.case))));
    }
    if let Some(reached) = &results.course.coverage {
        files.push(file(coverage::FILE.into(), coverage::markdown(reached)));
        files.push(file(coverage::KEPT_FILE.into(), coverage::kept(reached)));
    }
    files.extend(VIEWS.map(|(name, view)| file(name.into(), view(results))));
    files
}

/// What `merge` reads.
pub fn shard_file(record: &Record) -> File {
    file(SHARD_FILE.into(), crate::results::json(record) + "\n")
}

/// By their names within the finding's folder.
fn finding_files<'a>(bug: &Bug, finding: &'a Finding, results: &Results) -> Vec<(&'a str, String)> {
    let mut files = vec![
        (ISSUE_FILE, issue(bug, finding, results)),
        ("case.json", pretty(&finding.case)),
        ("original.json", pretty(&finding.original)),
        ("terraform.json", pretty(&finding.terraform)),
        ("pulumi.json", pretty(&finding.pulumi)),
    ];
    files.extend(finding.reproducers.iter().map(|(name, text)| (name.as_str(), text.clone())));
    files
}

pub(super) fn folder_of(finding: &Finding) -> String {
    format!("{}/{}", if finding.standing == Standing::Fixed { "fixed" } else { "findings" }, finding.id)
}

/// A finding's shrunk case, from the top of the folder.
pub(super) fn case_path(finding: &Finding) -> String {
    format!("{}/case.json", folder_of(finding))
}

pub(super) fn incident_path(index: usize) -> String {
    format!("incidents/{}.json", index + 1)
}

fn file(path: String, text: String) -> File {
    (path.try_into().expect("it is made of plain names"), text)
}

pub fn pretty(value: &impl Serialize) -> String {
    format!("{:#}\n", to_json(value))
}
