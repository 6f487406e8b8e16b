//! What `explain` prints.

use std::path::Path;

use serde::Serialize;

use super::about::{self, Fact};
use super::facts::{self, counted};
use super::page::{Page, style_of};
use crate::case::Severity;
use crate::explain::{Fit, Stories, Suffering};
use crate::quirk::Quirk;
use crate::results::{Bug, Results, harm_words};
use crate::sorted::Sort;

const SHOWN_IN_FULL: usize = 3;
const RESOURCES_SHOWN: usize = 3;
const LABELS_SHOWN: [&str; 5] = ["Kind", "Since", "Cause", "Workaround", "Upstream"];

#[derive(Serialize)]
pub struct Explanation {
    /// Likeliest first.
    bugs: Vec<String>,
    #[serde(skip)]
    page: Page,
}

/// What was run of a user's own resources, and what came of it.
pub struct Trial<'a> {
    pub is_export: bool,
    pub stories: &'a Stories,
    pub sufferings: &'a [Suffering<'a>],
    pub results: &'a Results,
    pub folder: &'a Path,
}

/// A bug, with the reasons to think of it.
struct Suspect<'a> {
    id: &'a str,
    title: &'a str,
    harm: Severity,
    evidence: Vec<String>,
    facts: Vec<Fact>,
}

impl Explanation {
    pub fn of_text(fits: &[Fit]) -> Self {
        let verdict = match fits.len() {
            0 => "There is nothing to go on: no known bug fits this text.".into(),
            count => format!("{} this text, the likeliest first.", counted(count, "known bug fits", "known bugs fit")),
        };
        let mut explanation = Self::listing(&verdict, Vec::new(), fits.iter().map(Suspect::by_text).collect());
        explanation.page.gap();
        if !fits.is_empty() {
            explanation
                .page
                .line(0, "A message can have other causes, such as a program that Terraform would refuse too.");
        }
        explanation
            .page
            .line(0, "To test the resource itself, repeat the command with PULUMI_DEBUG_GRPC=grpc.json, and then run:");
        explanation.page.line(1, "bridgefuzz explain grpc.json --schema DUMP");
        explanation
    }

    /// `fits` are those of the errors in a log.
    pub fn of_trial(trial: &Trial, fits: &[Fit]) -> Self {
        let Trial { stories, results, .. } = trial;
        let bugs = results.bugs();
        let mut suspects: Vec<_> = bugs.iter().map(|bug| Suspect::by_trial(bug, trial)).collect();
        let is_said = |suspect: &Suspect| fits.iter().any(|fit| fit.quirk.name() == suspect.id);
        suspects.order_by_key(|suspect| (!is_said(suspect), suspect.harm));
        let harmful = suspects.iter().filter(|suspect| suspect.harm < Severity::Advisory).count();
        // An error that no case repeats is still a lead.
        if !suspects.iter().any(is_said) {
            let position = suspects.iter().take_while(|suspect| suspect.harm <= Severity::Failure).count();
            suspects.splice(position..position, fits.iter().map(Suspect::by_text));
        }
        let tried = counted(results.course.counts.compared, "resource", "resources");
        let verdict = match (trial.is_export, harmful) {
            (true, 0) => format!("No harm would come of an unchanged update or a refresh, in {tried}."),
            (true, _) => format!(
                "An unchanged update or a refresh would run into {}, in {tried}.",
                counted(harmful, "bug", "bugs")
            ),
            (false, 0) if fits.is_empty() => format!("In the steps of {tried}, no known bug fits that does any harm."),
            (false, _) => format!(
                "The steps of {tried} run into {}, the likeliest first.",
                counted(suspects.len(), "bug", "bugs")
            ),
        };
        let left_out = stories.left_out.iter().map(|(what, count)| format!("Left out: {count} {what}"));
        let notes = [facts::engines(results), facts::axes(&results.settings.engines)]
            .into_iter()
            .chain(facts::not_compared(results));
        Self::listing(&verdict, notes.chain(left_out).collect(), suspects)
    }

    fn listing(verdict: &str, notes: Vec<String>, suspects: Vec<Suspect>) -> Self {
        let mut page = Page::default();
        page.styled(0, verdict, &console::Style::new().bold());
        page.lines(0, notes);
        for (Suspect { id, title, harm, evidence, facts }, rank) in suspects.iter().take(SHOWN_IN_FULL).zip(1..) {
            page.gap();
            page.styled(0, &format!("{rank}. {title} [{id}]"), &style_of(*harm));
            page.lines(1, evidence);
            page.lines(1, facts.iter().filter(|fact| LABELS_SHOWN.contains(&fact.label.as_str())).map(Fact::to_string));
        }
        let bugs: Vec<String> = suspects.iter().map(|suspect| suspect.id.into()).collect();
        if let Some(rest) = bugs.get(SHOWN_IN_FULL..).filter(|rest| !rest.is_empty()) {
            page.gap();
            page.line(
                0,
                &format!("Less likely or less harmful: {}. `bridgefuzz quirks NAME` describes each.", rest.join(", ")),
            );
        }
        Self { bugs, page }
    }

    pub fn names_a_bug(&self) -> bool {
        !self.bugs.is_empty()
    }

    pub fn text(&self) -> &str {
        &self.page.0
    }
}

impl<'a> Suspect<'a> {
    fn by_text(fit: &Fit) -> Self {
        let evidence = [
            fit.phrase.as_ref().map(|phrase| format!("Evidence: the text has the words \"{phrase}\".")),
            (!fit.functions.is_empty()).then(|| format!("Evidence: the stack has {}.", fit.functions.join(", "))),
            fit.lacked_by
                .map(|release| format!("Against it: the stack is of {release}, which does not have this bug.")),
        ];
        let (quirk, about) = (fit.quirk, fit.quirk.about());
        let evidence = evidence.into_iter().flatten().collect();
        Self { id: quirk.name(), title: &about.title, harm: about.harm, evidence, facts: about::quirk(quirk) }
    }

    fn by_trial(bug: &'a Bug, trial: &Trial) -> Self {
        let worst = bug.findings.iter().min_by_key(|finding| finding.id.severity).expect("a bug has a finding");
        let is_its = |suffering: &&Suffering| {
            let has = |quirk: Quirk| suffering.causes.contains(quirk);
            suffering.severity == worst.id.severity && bug.quirk.map_or(suffering.causes.is_empty(), has)
        };
        let mut sufferers: Vec<_> = trial.sufferings.iter().filter(is_its).collect();
        sufferers.dedup_by_key(|suffering| suffering.resource);
        let line = |Suffering { resource, severity, op, field, .. }: &&Suffering| {
            let field = if field.is_empty() { String::new() } else { format!(", at {field}") };
            format!("Evidence: {} in `pulumi {op}` of {resource}{field}.", harm_words(*severity))
        };
        let more = sufferers.len().saturating_sub(RESOURCES_SHOWN);
        let more =
            (more > 0).then(|| format!("Evidence: the same in {}.", counted(more, "more resource", "more resources")));
        let files = format!("Reproducers: {}", trial.folder.join("findings").join(worst.id.to_string()).display());
        let evidence = sufferers.iter().take(RESOURCES_SHOWN).map(line).chain(more).chain([files]).collect();
        Self { id: bug.id, title: &bug.title, harm: worst.id.severity, evidence, facts: about::bug(bug, trial.results) }
    }
}
