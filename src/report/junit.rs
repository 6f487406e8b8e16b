//! `junit.xml`: it has a failure or an error exactly when the exit status is not 0.

use askama::Template;

use super::files::incident_path;
use super::markup::{printable, printable_lines};
use super::verdict::Verdict;
use super::{about, commands, facts};
use crate::campaign::Standing;
use crate::case::Severity;
use crate::engine::RealEngine;
use crate::results::{Bug, Ending, Finding, Incident, Results};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Report {
    name: String,
    seconds: f64,
    /// The output of the first suite.
    summary: String,
    suites: Vec<Suite>,
}

struct Suite {
    name: &'static str,
    tests: Vec<Test>,
}

struct Test {
    group: String,
    name: String,
    outcome: Outcome,
    message: String,
    severity: Option<Severity>,
    details: String,
}

/// By the names of JUnit's elements.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Outcome {
    Passed,
    Skipped,
    Failure,
    Error,
}

impl Report {
    fn totals(&self) -> String {
        totals(&self.suites)
    }
}

impl Suite {
    fn totals(&self) -> String {
        totals(std::slice::from_ref(self))
    }
}

impl Test {
    fn new(group: &str, name: &str, outcome: Outcome, message: &str) -> Self {
        let (group, name, message) = (group.into(), name.into(), printable(message));
        Self { group, name, outcome, message, severity: None, details: String::new() }
    }
}

pub fn junit(results: &Results) -> String {
    let incidents = results.course.incidents.iter().enumerate().map(incident);
    let mut suites = vec![Suite { name: "campaign", tests: [course(results)].into_iter().chain(incidents).collect() }];
    for (name, bugs) in [("findings", results.bugs()), ("fixed", results.fixed_bugs())] {
        let tests = bugs.iter().flat_map(|bug| bug.findings.iter().map(move |one| finding(one, bug, name, results)));
        suites.push(Suite { name, tests: tests.collect() });
    }
    suites.retain(|suite| !suite.tests.is_empty());

    let audit = facts::resources(results).into_iter().flat_map(|(heading, details)| [vec![heading], details].concat());
    let Verdict { words, notes, .. } = Verdict::of(results);
    let summary = [vec![words], notes, facts::coverage(results), audit.collect(), facts::warnings(results)].concat();
    let (name, seconds) = (printable(&facts::title(results)), results.course.seconds);
    let report = Report { name, seconds, summary: summary.join("\n"), suites };
    // The template escapes markup, and leaves control characters as they are.
    printable_lines(&report.render().expect("it is written to memory")) + "\n"
}

/// As XML attributes.
fn totals(suites: &[Suite]) -> String {
    let tests = || suites.iter().flat_map(|suite| &suite.tests);
    let [skipped, failures, errors] = [Outcome::Skipped, Outcome::Failure, Outcome::Error]
        .map(|outcome| tests().filter(|test| test.outcome == outcome).count());
    format!(r#"tests="{}" skipped="{skipped}" failures="{failures}" errors="{errors}""#, tests().count())
}

fn course(results: &Results) -> Test {
    let (outcome, message) = match &results.course.ending {
        Ending::Interrupted => (Outcome::Error, "The campaign was interrupted.".into()),
        Ending::EngineFailed(cause) => (Outcome::Error, format!("An engine failed: {cause}")),
        Ending::Complete => {
            results.doubt().map_or((Outcome::Passed, String::new()), |doubt| (Outcome::Error, doubt + "."))
        }
    };
    Test::new("campaign", "compares cases and runs to its end", outcome, &message)
}

fn incident((index, incident): (usize, &Incident)) -> Test {
    let kills = incident.repeats && incident.engine == RealEngine::Bridge;
    let outcome = if kills { Outcome::Failure } else { Outcome::Skipped };
    let case = if incident.case.is_some() { format!(" on {}", incident_path(index)) } else { String::new() };
    let message = format!("The run of {} broke{case}.", incident.engine);
    Test {
        details: incident.cause.clone(),
        ..Test::new("campaign", &format!("incident {}", index + 1), outcome, &message)
    }
}

/// What is not new is skipped, as test runners do with a failure that is expected.
fn finding(finding: &Finding, bug: &Bug, suite: &str, results: &Results) -> Test {
    let severity = finding.id.severity;
    let test =
        |outcome, message: &str| Test::new(&format!("{suite}.{severity}"), &finding.id.to_string(), outcome, message);
    if finding.is_news() {
        let failure = test(Outcome::Failure, &finding.headline.to_string());
        Test { severity: Some(severity), details: details(finding, bug, results), ..failure }
    } else if finding.standing == Standing::Fixed {
        test(Outcome::Passed, "")
    } else {
        let reason = finding.accepted.as_ref().map(|entry| format!(" Accepted: {} ({})", entry.reason, entry.link));
        let status = facts::status(finding, results);
        test(Outcome::Skipped, &format!("{status}. {}{}", finding.headline, reason.unwrap_or_default()))
    }
}

fn details(finding: &Finding, bug: &Bug, results: &Results) -> String {
    let mut lines = vec![bug.title.clone(), finding.headline.to_string(), facts::status(finding, results)];
    lines.extend(about::bug(bug, results).iter().map(ToString::to_string));
    lines.extend(facts::circumstances(finding, results));
    lines.push(format!("{}{}", finding.outline, commands::replay_anywhere(finding, results)));
    lines.join("\n")
}
