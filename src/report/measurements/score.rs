//! What `score` prints.

use std::fmt::Write;

use indicatif::HumanCount;
use serde::Serialize;

use crate::measure::fixes::{Fix, Scope};
use crate::measure::score::Hunt;
use crate::quirk::Location;

/// About as long as a reviewer would wait.
const QUICK_SECONDS: f64 = 10.0;

#[derive(Serialize)]
pub struct Row<'a> {
    pull_request: u32,
    title: &'a str,
    location: &'a Location,
    result: Outcome,
    /// Why it was not run, or what it would have taken to catch it.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(flatten)]
    hunt: Option<Hunt>,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
enum Outcome {
    Caught,
    Missed,
    OutOfScope,
}

impl<'a> Row<'a> {
    pub fn new(fix: &'a Fix, hunt: Option<Hunt>) -> Self {
        let (result, reason) = match (&fix.scope, &hunt) {
            (Scope::Outside(reason), _) => (Outcome::OutOfScope, Some(reason.as_str())),
            (Scope::Unreachable(reason), _) => (Outcome::Missed, Some(reason.as_str())),
            (Scope::Shows(_), None) => (Outcome::Missed, Some("--releases has none on one side of it.")),
            (Scope::Shows(signs), Some(Hunt { caught: None, .. })) => (Outcome::Missed, Some(signs.trigger.as_str())),
            (Scope::Shows(_), Some(_)) => (Outcome::Caught, None),
        };
        Self { pull_request: fix.pull_request, title: &fix.title, location: &fix.location, result, reason, hunt }
    }

    pub fn is_missed(&self) -> bool {
        self.result == Outcome::Missed
    }
}

pub fn text(rows: &[Row]) -> Result<String, std::fmt::Error> {
    let (outside, inside): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.result == Outcome::OutOfScope);
    let mut text =
        format!("{:<5} {:<7} {:<9} {:<9} {:>7} {:>7}  bug\n", "fix", "result", "bad", "good", "cases", "CPU s");
    for Row { pull_request, title, result, reason, hunt, .. } in &inside {
        let [bad, good, cases, seconds] = hunt.as_ref().map_or_else(Default::default, |hunt| {
            [
                hunt.terms.bad.to_string(),
                hunt.terms.good.to_string(),
                HumanCount(hunt.cases).to_string(),
                format!("{:.1}", hunt.cpu_seconds),
            ]
        });
        writeln!(text, "{pull_request:<5} {result:<7} {bad:<9} {good:<9} {cases:>7} {seconds:>7}  {title}")?;
        reason.iter().try_for_each(|reason| {
            writeln!(text, "      {}{reason}", if hunt.is_some() { "It takes: " } else { "Not run: " })
        })?;
    }
    let caught: Vec<_> = inside.iter().filter(|row| row.result == Outcome::Caught).flat_map(|row| &row.hunt).collect();
    let quick = caught.iter().filter(|hunt| hunt.cpu_seconds <= QUICK_SECONDS).count();
    writeln!(
        text,
        "\nCaught {} of {} in scope, and {quick} within {QUICK_SECONDS} CPU-seconds.",
        caught.len(),
        inside.len()
    )?;
    if !outside.is_empty() {
        writeln!(text, "Out of scope: {}. With --json, each has its reason.", outside.len())?;
    }
    Ok(text)
}
