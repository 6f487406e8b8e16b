//! What `bisect` prints.

use serde::Serialize;

use crate::case::Severity;
use crate::measure::bisection::{Boundary, Point};
use crate::report::page::Page;
use crate::results::suffering;

#[derive(Serialize)]
pub struct Answer {
    /// On the way from the good bridge to the bad one.
    first_bad: String,
    last_good: String,
    /// The same as `last_good`, if that is the newer.
    fixed_in: Option<String>,
    untested: Vec<String>,
    step: usize,
    severity: Severity,
}

pub fn json(boundary: &Boundary) -> Answer {
    let Boundary { divergence, last_good, first_bad, good_is_newer, untested } = boundary;
    Answer {
        first_bad: first_bad.to_string(),
        last_good: last_good.to_string(),
        fixed_in: good_is_newer.then(|| last_good.to_string()),
        untested: untested.iter().map(Point::to_string).collect(),
        step: divergence.step,
        severity: divergence.severity,
    }
}

pub fn text(Boundary { divergence, last_good, first_bad, good_is_newer, untested }: &Boundary) -> String {
    let name = |point: &Point| match point {
        Point::Commit { hash, subject } => format!("{hash:.12} ({subject})"),
        bridge => bridge.to_string(),
    };
    let (good, bad, mut page) = (name(last_good), name(first_bad), Page::default());
    page.line(0, &format!("In step {}: {}", divergence.step, suffering(divergence)));
    page.lines(
        0,
        match good_is_newer {
            true => [format!("Last bad: {bad}"), format!("Fixed in: {good}")],
            false => [format!("Last good: {good}"), format!("First bad: {bad}")],
        },
    );
    if !untested.is_empty() {
        page.line(0, "The change may also be in one of these, which lie between and could not be tested:");
        page.lines(1, untested.iter().map(name));
    }
    page.0
}
