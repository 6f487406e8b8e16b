//! What every report says of a campaign and of a finding, as plain text for each to mark up.

use std::path::Path;

use indicatif::HumanCount;
use strum::VariantArray;

use super::files::{case_path, incident_path};
use crate::campaign::Standing;
use crate::generate::Feature;
use crate::oracle::Severity;
use crate::results::{Ending, Engines, Finding, GoTest, Results};

const RAREST_FEATURES_SHOWN: usize = 4;
/// The rest are in `summary.json`.
const NAMES_SHOWN: usize = 6;
const INCIDENTS_SHOWN: usize = 10;

pub fn title(results: &Results) -> String {
    let Engines { bridge, terraform, against, state_from, .. } = &results.settings.engines;
    let parts = [
        Some(format!("Bridge {bridge} against Terraform {terraform}")),
        against.as_ref().map(|against| format!("compared with {against}")),
        state_from.as_ref().map(|older| format!("with state from {older}")),
        Some(format!("seed {}", results.settings.seed)),
        results.shard.map(|shard| format!("shard {shard}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What was run, and how much of it counted.
pub fn coverage(results: &Results) -> Vec<String> {
    let (counts, seconds) = (&results.course.counts, results.course.seconds);
    let mut used: Vec<_> = counts.features.iter().collect();
    used.sort_by_key(|(_, count)| **count);
    let rarest = used.iter().take(RAREST_FEATURES_SHOWN).map(|(name, count)| format!("{name} {}", HumanCount(**count)));
    let mut lines = vec![
        format!(
            "{} cases in {seconds:.1} s ({} a second), with a mean of {:.1} fields and {:.1} steps",
            HumanCount(counts.cases),
            HumanCount((counts.cases as f64 / seconds) as u64),
            counts.mean(counts.fields),
            counts.mean(counts.steps)
        ),
        format!(
            "{} compared, {} diverged; {} meant to be valid, and {} of those compared to their last step",
            percent(counts.compared, counts.cases),
            percent(counts.diverged, counts.cases),
            percent(counts.meant_valid, counts.cases),
            percent(counts.finished, counts.meant_valid),
        ),
        format!(
            "{} of {} features exercised; rarest: {}",
            used.len(),
            Feature::VARIANTS.len(),
            rarest.collect::<Vec<_>>().join(", ")
        ),
        format!("Cases that diverged without a known cause: {}", HumanCount(counts.unexplained)),
    ];
    lines.extend(results.settings.canary.then(|| "The canary's planted fault was found, shrunk and reported".into()));
    lines
}

/// With `--schema`, a heading and its details.
pub fn resources(results: &Results) -> Vec<(String, Vec<String>)> {
    let (all, left_out, unreached) = (&results.settings.resources, &results.settings.left_out, results.unreached());
    let Some(audit) = &results.settings.audit else { return Vec::new() };
    let (reached, settable) = (results.course.counts.fields_reached.len(), audit.settable_fields);
    vec![
        (
            format!("{} of {} resources in scope were reached", all.len() - unreached.len(), all.len()),
            (!unreached.is_empty()).then(|| format!("not reached: {}", some_names(&unreached))).into_iter().collect(),
        ),
        (
            format!("{} resources are out of scope", left_out.len()),
            left_out.iter().map(|left| format!("{}: {}", left.name, left.reason)).collect(),
        ),
        (
            format!("{} of {} settable fields were set", HumanCount(reached as u64), HumanCount(settable as u64)),
            audit.notes.clone(),
        ),
        (
            "What the audit did not have:".into(),
            audit.gaps.iter().map(|gap| format!("{}. {}.", gap.missing, gap.effect)).collect(),
        ),
    ]
}

/// How many findings there are, and how far they can be trusted.
pub fn verdict(results: &Results) -> Vec<String> {
    let count = |test: &dyn Fn(&Finding) -> bool| results.findings.iter().filter(|finding| test(finding)).count();
    let by_severity = Severity::VARIANTS.iter().map(|&severity| (severity, count(&|one| one.id.severity == severity)));
    let by_severity =
        by_severity.filter(|(_, count)| *count > 0).map(|(severity, count)| format!(", {count} {severity}"));
    let (all, engines) = (results.findings.len(), &results.settings.engines);
    let confirmed = count(&|finding| finding.confirmed == Some(true));
    let tested = count(&|finding| finding.go_test.is_some());
    let lines = [
        Some(format!("Findings: {all} ({} new){}", count(&|finding| finding.new), by_severity.collect::<String>())),
        Some(count(&|finding| finding.same_as.is_some()))
            .filter(|&repeats| repeats > 0)
            .map(|repeats| format!("Of those, likely the same bug as another: {repeats}")),
        engines.against.as_ref().map(|against| format!("Fixed since {against}: {}", results.fixed.len())),
        match &results.settings.confirmed_on {
            Some(real) => Some(format!("{confirmed} confirmed on bridge {} and {}", real.bridge, real.terraform)),
            None if all == 0 => None,
            None => Some("They are unconfirmed: add --confirm to prove them on the real bridge and OpenTofu".into()),
        },
        results.settings.confirmed_on.as_ref().filter(|real| engines.bridge_is_real && *real != engines).map(|_| {
            let cases = results.course.counts.model_mistakes;
            format!("Left out as mistakes of the Terraform model: {cases} cases and {} findings", results.refuted)
        }),
        (results.unrepeatable > 0).then(|| format!("Left out since they did not repeat: {}", results.unrepeatable)),
        (tested > 0).then(|| {
            format!(
                "{} of {tested} Go tests were run and failed as stated",
                count(&|one| one.go_test == Some(GoTest::Failed))
            )
        }),
    ];
    lines.into_iter().flatten().collect()
}

/// What a reader must not miss besides the findings.
pub fn warnings(results: &Results) -> Vec<String> {
    let ending = match &results.course.ending {
        Ending::Complete if results.course.counts.compared == 0 => Some("No case was compared.".into()),
        Ending::Complete => None,
        Ending::Interrupted => Some("The campaign was interrupted, so this report is partial.".into()),
        Ending::EngineFailed(cause) => Some(format!("An engine failed, so this report is partial: {cause}")),
    };
    let incidents = results.course.incidents.iter().enumerate().take(INCIDENTS_SHOWN).map(|(index, incident)| {
        let case = if incident.case.is_some() { format!(" on {}", incident_path(index)) } else { String::new() };
        let then = if incident.repeats { "twice, so that case was not compared" } else { "once, and was restarted" };
        format!("The run of {} broke{case} {then}: {:.300}", incident.engine, incident.cause)
    });
    let more = results.course.incidents.len().saturating_sub(INCIDENTS_SHOWN);
    let more = (more > 0).then(|| format!("{more} more incidents are in summary.json."));
    // Another shard may show it.
    let unused = results.unused_accepts.iter().filter(|_| results.shard.is_none());
    let unused = unused.map(|entry| format!("{} is accepted, and did not fire ({}).", entry.id, entry.link));
    ending.into_iter().chain(incidents).chain(more).chain(unused).collect()
}

/// Such as "NEW, confirmed, class set, cases: 3".
pub fn status(finding: &Finding, results: &Results) -> String {
    let Engines { against, state_from, .. } = &results.settings.engines;
    let [against, state_from] = [against, state_from].map(|bridge| bridge.as_deref().unwrap_or_default());
    let parts = [
        match finding.standing {
            Standing::Fixed if results.is_partly_fixed(finding) => Some("fixed in some cases".into()),
            Standing::Fixed => Some("fixed".into()),
            _ if finding.new => Some("NEW".into()),
            _ if finding.accepted.is_some() => Some("accepted".into()),
            _ => Some(if finding.known { "known" } else { "not new" }.into()),
        },
        match finding.standing {
            Standing::Regression => Some(format!("not shown by {against}")),
            Standing::OldState => Some(format!("only on state from {state_from}")),
            Standing::Fixed => Some(format!("shown by {against}")),
            Standing::Usual => None,
        },
        Some(match finding.confirmed {
            Some(true) => "confirmed".into(),
            Some(false) => "NOT shown by the real engines".into(),
            None => "unconfirmed".into(),
        }),
        (!finding.conditions.is_empty()).then(|| format!("conditional (only if {})", finding.conditions.join(" and "))),
        finding.same_as.as_ref().map(|worst| format!("likely the same bug as {worst}")),
        (!finding.shrunk).then(|| "not shrunk".into()),
        finding.go_test.map(|test| format!("Go test {test}")),
        Some(format!("class {}, cases: {}", finding.class, HumanCount(finding.reach.hits))),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

/// In an audit, the resource that a finding's case is for, and the others that showed it.
pub fn reach(finding: &Finding, results: &Results) -> Option<String> {
    let own = *results.resource_names(&finding.resource).first()?;
    let token = results.settings.audit.as_ref()?.tokens.get(finding.resource?)?.as_ref();
    let others =
        results.resource_names(finding.reach.resources.iter().filter(|&&index| Some(index) != finding.resource));
    let others = (!others.is_empty()).then(|| format!("; also {}", some_names(&others)));
    Some(format!("{own}{}{}", token.map(|token| format!(" ({token})")).unwrap_or_default(), others.unwrap_or_default()))
}

/// Held against another bridge, what is not new is only listed.
pub fn is_shown_in_full(finding: &Finding, results: &Results) -> bool {
    finding.new || !results.settings.engines.has_baseline()
}

/// The command that shows a finding again. `folder` is the campaign's.
pub fn replay_command(finding: &Finding, results: &Results, folder: &Path) -> String {
    replay_command_for(&folder.join(case_path(finding)), finding, results)
}

pub(super) fn replay_command_for(case: &Path, finding: &Finding, results: &Results) -> String {
    let engines = engines_of(finding, results);
    let case = if case.to_string_lossy().starts_with('-') { Path::new(".").join(case) } else { case.into() };
    let case = case.to_string_lossy();
    let flags = [
        ("--bridge", Some(bridge_of(finding, results)).filter(|&bridge| bridge != "model")),
        ("--terraform", Some(engines.terraform.as_str()).filter(|&terraform| terraform != "model")),
        ("--against", engines.against.as_deref().filter(|_| finding.standing == Standing::Regression)),
        ("--state-from", engines.state_from.as_deref().filter(|_| finding.standing == Standing::OldState)),
    ];
    let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag, value?])).flatten();

    let words = ["bridgefuzz", "replay", &case].into_iter().chain(flags);
    shlex::Quoter::new().allow_nul(true).join(words).expect("nothing is refused")
}

/// Those that a finding's traces come from.
pub fn engines_of<'a>(finding: &Finding, results: &'a Results) -> &'a Engines {
    let real = results.settings.confirmed_on.as_ref().filter(|_| finding.confirmed == Some(true));
    real.unwrap_or(&results.settings.engines)
}

pub fn bridge_of<'a>(finding: &Finding, results: &'a Results) -> &'a str {
    let engines = engines_of(finding, results);
    engines.against.as_ref().filter(|_| finding.standing == Standing::Fixed).unwrap_or(&engines.bridge)
}

pub fn some_names(names: &[&str]) -> String {
    let shown = names[..names.len().min(NAMES_SHOWN)].join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more in summary.json"),
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
