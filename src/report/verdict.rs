//! What a campaign comes to, for the top of every report.

use super::facts::{axes, bridge_words, counted, not_compared, some_names, terraform_words};
use super::{coverage, todo};
use crate::quirk::Kind;
use crate::results::{Bug, Departures, Ending, EngineNames, Finding, GoTest, Novelty, Results, Status};
use crate::sorted::{SortedMap, SortedSet};

const PROVIDERS_NAMED: usize = 3;

pub struct Verdict {
    pub tone: Tone,
    pub words: String,
    /// What else was found, and how far it can be trusted.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Clean,
    /// Nothing is new, but an audited provider has known bugs.
    Exposed,
    News,
    Partial,
}

impl Verdict {
    pub fn of(results: &Results) -> Self {
        let bugs = results.bugs();
        let (tone, words) = match (results.course.ending == Ending::Complete, news(&bugs, results)) {
            (true, Some(news)) => (Tone::News, news),
            (false, Some(news)) => (Tone::News, format!("{news}, and the campaign ended early")),
            (false, None) => (Tone::Partial, "The campaign ended early".into()),
            (true, None) => {
                results.doubt().map_or_else(|| without_news(&bugs, results), |doubt| (Tone::Partial, doubt))
            }
        };
        let (tone, words) = match results.upgrade_is_safe() {
            Some(true) => (Tone::Clean, "Yes, the upgrade is safe".into()),
            Some(false) => (tone, format!("No, the upgrade is not safe: {words}")),
            None => {
                match results.settings.audit.as_ref().filter(|audit| audit.upgrade.is_some() && tone != Tone::Partial) {
                    Some(audit) => (
                        Tone::Partial,
                        format!(
                            "{words}, but a yes for the upgrade takes {}",
                            counted(audit.crossings, "case", "cases")
                        ),
                    ),
                    None => (tone, words),
                }
            }
        };
        let words = match results.providers().as_slice() {
            [] => words,
            many if many.len() > PROVIDERS_NAMED => format!("Audit of {} providers: {words}", many.len()),
            few => format!("Audit of {}: {words}", few.join(", ")),
        };
        Self {
            tone,
            words,
            notes: tally(&bugs, results)
                .into_iter()
                .chain(departures(results))
                .chain(results.course.coverage.iter().flat_map(coverage::notes))
                .chain(trust(results))
                .collect(),
        }
    }
}

fn news(bugs: &[Bug], results: &Results) -> Option<String> {
    let EngineNames { against, state_from, .. } = &results.settings.engines;
    let [against, state_from] = [against, state_from].map(|bridge| bridge_words(bridge.as_deref().unwrap_or_default()));
    let mut counts = SortedMap::<_, usize>::new();
    for bug in bugs {
        if let Status::New(novelty) = bug.status {
            *counts.get_or_default(novelty) += 1;
        }
    }
    let phrases = counts.into_iter().map(|(novelty, count)| match novelty {
        Novelty::Regression => format!("{} since {against}", counted(count, "regression", "regressions")),
        Novelty::OldState => format!("{} on state from {state_from}", counted(count, "bug", "bugs")),
        Novelty::Upgrade => counted(count, "problem for existing stacks", "problems for existing stacks"),
        Novelty::Unexplained => counted(count, "new bug", "new bugs"),
        Novelty::Returned => counted(count, "old bug is back", "old bugs are back"),
        Novelty::Worse => counted(count, "known cause does worse harm", "known causes do worse harm"),
    });
    let killed = || results.has_news().then(|| "A case kills the bridge".into());
    let breaks = results.breaks().len();
    let breaks = (breaks > 0)
        .then(|| counted(breaks, "property changes its name or type", "properties change their names or types"));
    phrases.chain(breaks).reduce(|all, one| all + ", " + &one).or_else(killed)
}

fn without_news(bugs: &[Bug], results: &Results) -> (Tone, String) {
    let real: Vec<_> = bugs.iter().filter(|bug| bug.is_real_bug()).collect();
    match &results.settings.engines {
        EngineNames { against: Some(against), .. } => {
            let words = format!("No regression since {}", bridge_words(against));
            match results.course.coverage.as_ref().and_then(coverage::reservation) {
                Some(reservation) => (Tone::Partial, format!("{words}, but {reservation}")),
                None => (Tone::Clean, words),
            }
        }
        EngineNames { state_from: Some(older), .. } => {
            (Tone::Clean, format!("Nothing new on state from {}", bridge_words(older)))
        }
        _ if results.settings.audit.is_some() && !real.is_empty() => {
            let (rows, all) = (results.rows(), counted(results.settings.resources.len(), "resource", "resources"));
            let tasks = todo::tasks(bugs, &rows);
            let sure = SortedSet::from_iter(tasks.iter().flat_map(|task| &task.certain).copied()).len();
            let known = |count| counted(count, "known bug", "known bugs");
            match tasks.iter().filter(|task| !task.certain.is_empty()).count() {
                0 if tasks.is_empty() => (Tone::Clean, "Nothing to fix".into()),
                0 => (Tone::Exposed, format!("{} to check", known(tasks.len()))),
                count => (Tone::Exposed, format!("{} to fix, on {sure} of {all}", known(count))),
            }
        }
        _ => (Tone::Clean, "Nothing new".into()),
    }
}

fn tally(bugs: &[Bug], results: &Results) -> Vec<String> {
    let count = |test: &dyn Fn(&Bug) -> bool| bugs.iter().filter(|bug| test(bug)).count();
    let held = |bug: &Bug| bug.status != Status::Refuted;
    let others = [
        (
            count(&|bug| held(bug) && matches!(bug.kind(), Kind::ByDesign(_))),
            "behaviour by design",
            "behaviours by design",
        ),
        (count(&|bug| held(bug) && *bug.kind() == Kind::Inherent), "inherent loss", "inherent losses"),
        (count(&|bug| !held(bug)), "mistake of the models", "mistakes of the models"),
    ];
    let others =
        others.into_iter().filter(|(count, ..)| *count > 0).map(|(count, one, many)| counted(count, one, many));
    let others = others.reduce(|all, one| all + ", " + &one).map(|others| format!("; not counted as bugs: {others}"));
    let new = count(&|bug| bug.is_real_bug() && bug.is_new());
    let found = counted(count(&|bug| bug.is_real_bug()), "bug", "bugs");
    let mut lines = vec![format!("Found {found} ({new} new){}", others.unwrap_or_default())];

    lines.extend(todo::notes(results));
    lines
}

/// What the witnesses say of a bridge that is not in the history.
fn departures(results: &Results) -> Vec<String> {
    let Some(Departures { from, fixed, returned }) = &results.settings.departures else { return Vec::new() };
    let line = |names: &[String], deed: &str, has: &str| {
        let (count, names) = (counted(names.len(), "bug", "bugs"), Vec::from_iter(names.iter().map(String::as_str)));
        (!names.is_empty()).then(|| format!("This bridge {deed} {count} that {from} {has}: {}", some_names(&names)))
    };
    [line(fixed, "fixes", "has"), line(returned, "brings back", "does not have")].into_iter().flatten().collect()
}

fn trust(results: &Results) -> Vec<String> {
    let count = |test: &dyn Fn(&Finding) -> bool| results.findings.iter().filter(|finding| test(finding)).count();
    let (all, engines) = (results.findings.len(), &results.settings.engines);
    let tested = count(&|finding| finding.go_test.is_some());
    let flaky = count(&|finding| finding.flaky.is_some());
    let lines = [
        Some(axes(engines)),
        match &results.settings.confirmed_on {
            Some(real) => Some(format!(
                "{} confirmed on bridge {} and {}, under {}, of {}",
                count(&|finding| finding.confirmed == Some(true)),
                real.bridge,
                terraform_words(real),
                real.pulumi_version.as_deref().unwrap_or("the engine model and not the Pulumi CLI"),
                counted(all, "finding", "findings"),
            )),
            None if all == 0 => None,
            None if results.settings.audit.as_ref().is_some_and(|audit| audit.tried_on.is_some()) => {
                Some("Only the rows were tried: add --confirm to prove each finding's minimal case too".into())
            }
            None if engines.bridge_is_real => {
                Some("Nothing is confirmed: add --confirm to check it against OpenTofu".into())
            }
            None => Some("Nothing is confirmed: add --confirm to prove it on the real bridge and OpenTofu".into()),
        },
        results.settings.confirmed_on.as_ref().filter(|real| engines.bridge_is_real && *real != engines).map(|_| {
            let cases = counted(results.course.counts.model_mistakes, "case", "cases");
            let findings = counted(results.refuted, "finding", "findings");
            format!("Left out as mistakes of a model: {cases} and {findings}")
        }),
        not_compared(results),
        (flaky > 0).then(|| format!("Flaky, and saved all the same: {}", counted(flaky, "finding", "findings"))),
        (results.unrepeatable > 0).then(|| format!("Left out since they did not repeat: {}", results.unrepeatable)),
        (tested > 0).then(|| {
            let failed = count(&|one| one.go_test == Some(GoTest::Failed));
            format!("{failed} of {tested} Go tests were run and failed as stated")
        }),
        results.settings.canary.then(|| "The canary's planted fault was found, shrunk and reported".into()),
    ];
    lines.into_iter().flatten().collect()
}
