//! What the reports say of how much of a real bridge a guided campaign reached.

use indicatif::HumanCount;
use serde::Serialize;

use super::facts::{counted, percent};
use super::markup::code;
use crate::results::{Coverage, Share, Stretch};
use crate::sorted::SortedMap;

pub const FILE: &str = "coverage.md";
pub const KEPT_FILE: &str = "kept.jsonl";

/// A step summary has to stay readable.
const STRETCHES_SHOWN: usize = 40;

/// As `summary.json` has it.
#[derive(Serialize)]
pub struct CoverageSummary<'a> {
    #[serde(flatten)]
    whole: Share,
    #[serde(flatten)]
    change: Option<ChangeSummary<'a>>,
    files: SortedMap<&'a str, FileSummary<'a>>,
}

#[derive(Serialize)]
struct ChangeSummary<'a> {
    changed: u32,
    changed_reached: u32,
    changed_lines: Vec<Stretch<'a>>,
    changed_elsewhere: &'a [String],
}

#[derive(Serialize)]
struct FileSummary<'a> {
    #[serde(flatten)]
    whole: Share,
    functions: SortedMap<&'a str, Share>,
}

impl<'a> CoverageSummary<'a> {
    pub fn of(coverage: &'a Coverage) -> Self {
        let change = coverage.changed().map(|Share { statements, reached }| ChangeSummary {
            changed: statements,
            changed_reached: reached,
            changed_lines: coverage.changes(),
            changed_elsewhere: coverage.changed_elsewhere.as_deref().unwrap_or_default(),
        });
        let files =
            coverage.files().into_iter().map(|(file, (whole, functions))| (file, FileSummary { whole, functions }));
        Self { whole: coverage.whole(), change, files: files.collect() }
    }
}

/// What a verdict of "nothing new" must add.
pub fn reservation(coverage: &Coverage) -> Option<String> {
    let Share { statements, reached } = coverage.changed().filter(|share| share.reached < share.statements)?;
    Some(format!(
        "{} of {} never ran",
        HumanCount((statements - reached).into()),
        counted(statements, "changed statement", "changed statements")
    ))
}

pub fn notes(coverage: &Coverage) -> Vec<String> {
    let change = coverage.changed().map(|changed| {
        let uncounted = match coverage.changed_elsewhere.as_deref().unwrap_or_default() {
            [] => String::new(),
            files => {
                format!(", and cannot tell for {}", counted(files.len(), "other changed file", "other changed files"))
            }
        };
        match changed.statements {
            0 => format!("Found no changed statement to reach{uncounted}"),
            _ => format!("Reached {} that have changed{uncounted}", share(changed)),
        }
    });
    [format!("Reached {} of the bridge's run-time code; {FILE} has the details", share(coverage.whole()))]
        .into_iter()
        .chain(change)
        .collect()
}

fn share(Share { statements, reached }: Share) -> String {
    format!(
        "{} of {} ({})",
        HumanCount(reached.into()),
        counted(statements, "statement", "statements"),
        percent(reached.into(), statements.into())
    )
}

/// For `report.md`, and so for a pull request's summary.
pub fn unreached_changes(coverage: &Coverage) -> Vec<String> {
    changes(coverage, false, STRETCHES_SHOWN)
}

fn changes(coverage: &Coverage, reached: bool, most: usize) -> Vec<String> {
    let stretches: Vec<_> = coverage.changes().into_iter().filter(|stretch| stretch.reached == reached).collect();
    let item = |Stretch { file, function, first_line, last_line, .. }: &Stretch| {
        format!("- {} in {}", code(&format!("{file}:{first_line}-{last_line}")), code(function))
    };
    let more = (stretches.len() > most).then(|| format!("- and {} more in `{FILE}`", stretches.len() - most));
    let list = stretches.iter().take(most).map(item).chain(more).reduce(|all, one| all + "\n" + &one);
    let heading = if reached { "## Changed lines that ran" } else { "## Changed lines that never ran" };
    list.into_iter().flat_map(|list| [heading.to_owned(), list]).collect()
}

pub fn markdown(coverage: &Coverage) -> String {
    let mut parts = vec![
        "# What the campaign reached in the bridge".into(),
        format!("It reached {} of the run-time code.", share(coverage.whole())),
    ];
    parts.extend([false, true].into_iter().flat_map(|reached| changes(coverage, reached, usize::MAX)));
    if let Some(files) = coverage.changed_elsewhere.as_ref().filter(|files| !files.is_empty()) {
        parts.push("## Changes that are not counted\n\nThese files differ only in declarations, are gone, or are not part of the probe.".into());
        parts.push(Vec::from_iter(files.iter().map(|file| format!("- {}", code(file)))).join("\n"));
    }
    let table = |name: &str, rows: &mut dyn Iterator<Item = (&str, Share)>| {
        let row = |(name, Share { statements, reached })| {
            format!("\n| {} | {statements} | {reached} | {} |", code(name), percent(reached.into(), statements.into()))
        };
        format!("| {name} | Statements | Reached | Share |\n|---|---|---|---|{}", rows.map(row).collect::<String>())
    };
    let files = coverage.files();
    parts.extend([
        "## By file".into(),
        table("File", &mut files.iter().map(|(file, (whole, _))| (*file, *whole))),
        "## By function".into(),
    ]);
    for (file, (_, functions)) in files {
        parts.extend([format!("### {}", code(file)), table("Function", &mut functions.into_iter())]);
    }
    parts.join("\n\n") + "\n"
}

/// One case to a line, as `--corpus` reads them.
pub fn kept(coverage: &Coverage) -> String {
    coverage.kept.iter().map(|case| format!("{case}\n")).collect()
}
