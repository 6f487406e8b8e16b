//! `junit.xml`: it has a failure or an error exactly when the exit status is not 0.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::files::incident_path;
use super::markup::{printable, printable_lines};
use super::verdict::Verdict;
use super::{about, commands, facts};
use crate::campaign::Standing;
use crate::engine::RealEngine;
use crate::results::{Bug, Ending, Finding, Incident, Results};

pub fn junit(results: &Results) -> String {
    let mut campaign = TestSuite::new("campaign");
    campaign.add_test_case(course(results));
    campaign.add_test_cases(results.course.incidents.iter().enumerate().map(incident));
    let audit = facts::resources(results).into_iter().flat_map(|(heading, details)| [vec![heading], details].concat());
    let verdict = Verdict::of(results);
    let lines =
        [vec![verdict.words], verdict.notes, facts::coverage(results), audit.collect(), facts::warnings(results)]
            .concat();
    campaign.set_system_out(printable_lines(&lines.join("\n")));

    let mut report = Report::new(printable(&facts::title(results)));
    report.set_time(Duration::try_from_secs_f64(results.course.seconds).unwrap_or_default());
    report.add_test_suite(campaign);
    for (name, bugs) in [("findings", results.bugs()), ("fixed", results.fixed_bugs())] {
        if !bugs.is_empty() {
            let mut suite = TestSuite::new(name);
            for bug in &bugs {
                suite.add_test_cases(bug.findings.iter().map(|one| finding(one, bug, name, results)));
            }
            report.add_test_suite(suite);
        }
    }
    report.to_string().expect("it is written to memory")
}

fn course(results: &Results) -> TestCase {
    let error = |message: &str| with_message(TestCaseStatus::non_success(NonSuccessKind::Error), message);
    let status = match &results.course.ending {
        Ending::Interrupted => error("The campaign was interrupted."),
        Ending::EngineFailed(cause) => error(&format!("An engine failed: {cause}")),
        Ending::Complete if results.course.counts.compared == 0 => error("No case was compared."),
        Ending::Complete => TestCaseStatus::success(),
    };
    test("campaign", "compares cases and runs to its end", status)
}

fn incident((index, incident): (usize, &Incident)) -> TestCase {
    let kills = incident.repeats && incident.engine == RealEngine::Bridge;
    let status = if kills { TestCaseStatus::non_success(NonSuccessKind::Failure) } else { TestCaseStatus::skipped() };
    let case = if incident.case.is_some() { format!(" on {}", incident_path(index)) } else { String::new() };
    let mut status = with_message(status, &format!("The run of {} broke{case}.", incident.engine));
    status.set_description(printable_lines(&incident.cause));
    test("campaign", &format!("incident {}", index + 1), status)
}

/// What is not new is skipped, as test runners do with a failure that is expected.
fn finding(finding: &Finding, bug: &Bug, suite: &str, results: &Results) -> TestCase {
    let standing = facts::status(finding, results);
    let status = if finding.is_news() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(finding.id.severity.to_string()).set_description(details(finding, bug, results));
        with_message(status, &finding.headline.to_string())
    } else if finding.standing == Standing::Fixed {
        TestCaseStatus::success()
    } else {
        let reason = finding.accepted.as_ref().map(|entry| format!(" Accepted: {} ({})", entry.reason, entry.link));
        with_message(
            TestCaseStatus::skipped(),
            &format!("{standing}. {}{}", finding.headline, reason.unwrap_or_default()),
        )
    };
    test(&format!("{suite}.{}", finding.id.severity), &finding.id.to_string(), status)
}

fn details(finding: &Finding, bug: &Bug, results: &Results) -> String {
    let mut lines = vec![bug.title.clone(), finding.headline.to_string(), facts::status(finding, results)];
    lines.extend(about::bug(bug, results).iter().map(ToString::to_string));
    lines.extend(facts::resource_of(finding, results).map(|reach| format!("Resource: {reach}")));
    lines.push(format!("{}{}", finding.outline, commands::replay_anywhere(finding, results)));
    printable_lines(&lines.join("\n"))
}

fn with_message(mut status: TestCaseStatus, message: &str) -> TestCaseStatus {
    status.set_message(printable(message));
    status
}

fn test(group: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(name, status);
    test.set_classname(format!("bridgefuzz.{group}"));
    test
}
