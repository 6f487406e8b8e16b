//! `report.html`: one page that needs nothing else. Its markup, style and script are in `templates/`.

mod bug;
mod comparison;
mod excerpt;
mod finding;
mod overview;
mod plot;
mod sources;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::about::Told;
use super::markup::printable_lines;
use super::sections::sections;
use super::verdict::Verdict;
use super::{facts, resources, todo};
use crate::results::{Results, Row, harm_words};
use crate::sorted::SortedSet;
use bug::Entry;
use overview::{FeatureUse, Matrix};
use plot::Plot;
use sources::SharedFiles;

const STYLE: &str = include_str!("../../../templates/report.css");
const SCRIPT: &str = include_str!("../../../templates/report.js");

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    results: &'a Results,
    verdict: Verdict,
    matrix: Matrix,
    plot: Plot<'a>,
    groups: Vec<Group<'a>>,
    by_resource: Vec<Vec<&'a Row<'a>>>,
    features: Vec<FeatureUse>,
    shared: &'a SharedFiles<'a>,
}

struct Group<'a> {
    heading: String,
    meaning: &'static str,
    entries: Vec<Entry<'a>>,
}

pub fn html(results: &Results) -> String {
    let (shared, rows) = (SharedFiles::of(results), results.rows());
    let (bugs, fixed) = (results.bugs(), results.fixed_bugs());
    let tasks = todo::tasks(&bugs, &rows);
    let groups = sections(&bugs, &fixed, results).into_iter().map(|section| Group {
        heading: section.heading,
        meaning: section.meaning,
        entries: section.bugs.into_iter().map(|bug| Entry::of(bug, &tasks, results, &shared)).collect(),
    });
    let page = Page {
        results,
        verdict: Verdict::of(results),
        matrix: Matrix::of(&bugs),
        plot: Plot::of(&bugs, results.course.counts.cases),
        groups: groups.collect(),
        by_resource: resources::by_resource(&rows),
        features: overview::features(results),
        shared: &shared,
    };
    // The template escapes markup, and leaves control characters as they are.
    printable_lines(&page.render().expect("it is written to memory")) + "\n"
}

/// The page may load nothing, and may run no style or script but its own.
fn content_policy() -> String {
    let [style, script] =
        [STYLE, SCRIPT].map(|source| BASE64_STANDARD.encode(hmac_sha256::Hash::hash(source.as_bytes())));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; base-uri 'none'; form-action 'none'"
    )
}

impl Page<'_> {
    /// Those that some bug has, for the filter.
    fn statuses(&self) -> SortedSet<String> {
        self.groups.iter().flat_map(|group| &group.entries).map(|entry| entry.bug.status.to_string()).collect()
    }
}
