//! What every report says of a campaign and of a finding, as plain text for each to mark up.

use indicatif::HumanCount;
use strum::VariantArray;

use super::files::incident_path;
use crate::campaign::Standing;
use crate::generate::Feature;
use crate::oracle::Oracle;
use crate::quirk::{Profile, Release};
use crate::results::{Ending, EngineNames, Finding, RealAxes, Results};
use crate::sorted::Sort;

const RAREST_FEATURES_SHOWN: usize = 4;
/// The rest are in `summary.json`.
const NAMES_SHOWN: usize = 6;
const INCIDENTS_SHOWN: usize = 10;

/// What ran against what, on which cases.
pub fn title(results: &Results) -> String {
    let shard = results.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    format!("{}, seed {}{shard}", engines(results), results.settings.seed)
}

pub fn engines(results: &Results) -> String {
    let engines @ EngineNames { bridge, against, state_from, .. } = &results.settings.engines;
    let parts = [
        Some(format!("Ran {} and {}", bridge_words(bridge), terraform_words(engines))),
        engines.pulumi_version.as_ref().map(|version| format!("under {version}")),
        against.as_ref().map(|against| format!("compared with {}", bridge_words(against))),
        state_from.as_ref().map(|older| format!("with state from {}", bridge_words(older))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// For a value of `--bridge`.
pub fn bridge_words(bridge: &str) -> String {
    match bridge.strip_prefix("model@").filter(|profile| profile.parse::<Profile>().is_ok()) {
        _ if bridge == "model" => format!("the model of bridge {}", Release::newest()),
        Some("ideal") => "the model of a bridge without bugs".into(),
        Some(release) => format!("the model of bridge {release}"),
        None => format!("bridge {bridge}"),
    }
}

pub fn terraform_words(engines: &EngineNames) -> &str {
    match engines.terraform_version.as_ref().unwrap_or(&engines.terraform).as_str() {
        "model" => "the model of Terraform",
        "tofu" => "OpenTofu",
        binary => binary,
    }
}

/// Such as "Real: the bridge and Terraform. Modelled: the Pulumi engine and the provider".
pub fn axes(engines: &EngineNames) -> String {
    let RealAxes { terraform, bridge, engine, provider } = engines.real_axes();
    let all =
        [(bridge, "the bridge"), (terraform, "Terraform"), (engine, "the Pulumi engine"), (provider, "the provider")];
    let listed = |label, are_real| {
        let names: Vec<_> = all.iter().filter(|(is_real, _)| *is_real == are_real).map(|(_, name)| *name).collect();
        let (last, others) = names.split_last()?;
        Some(if others.is_empty() {
            format!("{label}: {last}")
        } else {
            format!("{label}: {} and {last}", others.join(", "))
        })
    };
    [listed("Real", true), listed("Modelled", false)].into_iter().flatten().collect::<Vec<_>>().join(". ")
}

/// The whole campaign in one line.
pub fn extent(results: &Results) -> String {
    let counts = &results.course.counts;
    format!(
        "{} in {:.1} s: {} could not be compared, and {} diverged without a known cause",
        counted(counts.cases, "case", "cases"),
        results.course.seconds,
        HumanCount(counts.cases.saturating_sub(counts.compared)),
        HumanCount(counts.unexplained),
    )
}

/// What was run, and how much of it counted.
pub fn coverage(results: &Results) -> Vec<String> {
    let (counts, seconds) = (&results.course.counts, results.course.seconds);
    let mut used: Vec<_> = counts.features.iter().collect();
    used.order_by_key(|(_, count)| **count);
    let rarest = used.iter().take(RAREST_FEATURES_SHOWN).map(|(name, count)| format!("{name} {}", HumanCount(**count)));
    vec![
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
    ]
}

/// How many cases were not compared, for each reason.
pub fn not_compared(results: &Results) -> Option<String> {
    let counts = results.course.counts.not_compared().into_iter();
    let counts = counts.map(|(reason, count)| format!("{} since {reason}", HumanCount(count)));
    counts.reduce(|all, one| all + "; " + &one).map(|counts| format!("Not compared: {counts}"))
}

/// With `--schema`, what the audit covered and what it lacked, each as a heading and its details.
pub fn resources(results: &Results) -> Vec<(String, Vec<String>)> {
    let gaps = results.settings.audit.iter().map(|audit| {
        let gaps = audit.gaps.iter().map(|gap| format!("{}. {}.", gap.missing, gap.effect));
        ("What the audit did not have:".into(), gaps.collect())
    });
    audit_scope(results).into_iter().chain(gaps).collect()
}

pub fn audit_scope(results: &Results) -> Vec<(String, Vec<String>)> {
    let (all, left_out, unreached) = (&results.settings.resources, &results.settings.left_out, results.unreached());
    let Some(audit) = &results.settings.audit else { return Vec::new() };
    let (reached, settable) = (results.course.counts.fields_reached.len(), audit.settable_fields);
    let unforeseen = results.rows().iter().filter(|row| row.is_unforeseen).count();
    let unforeseen = (unforeseen > 0)
        .then(|| format!("Rows that only the random search came upon, and another seed may lack: {unforeseen}"));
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
            audit.notes.iter().cloned().chain(unforeseen).collect(),
        ),
    ]
}

/// What a reader must not miss besides the findings.
pub fn warnings(results: &Results) -> Vec<String> {
    let ending = match &results.course.ending {
        Ending::Complete => results.doubt().map(|doubt| doubt + "."),
        Ending::Interrupted => Some("The campaign was interrupted, so this report is partial.".into()),
        Ending::EngineFailed(cause) => Some(format!("An engine failed, so this report is partial: {cause}")),
    };
    let incidents = results.course.incidents.iter().enumerate().take(INCIDENTS_SHOWN).map(|(index, incident)| {
        let case = if incident.case.is_some() { format!(" on {}", incident_path(index)) } else { String::new() };
        let then = if incident.repeats { "twice, so that case tells nothing" } else { "once, and was restarted" };
        format!("The run of {} broke{case} {then}: {:.300}", incident.engine, incident.cause)
    });
    let more = results.course.incidents.len().saturating_sub(INCIDENTS_SHOWN);
    let more = (more > 0).then(|| format!("{more} more incidents are in summary.json."));
    // Another shard may show it.
    let unused = results.unused_accepts.iter().filter(|_| results.shard.is_none());
    let unused = unused.map(|entry| format!("{} is accepted, and did not fire ({}).", entry.id, entry.link));
    let loose = results.findings.iter().filter_map(|finding| {
        let entry = finding.accepted.as_ref().filter(|entry| entry.id != finding.id)?;
        Some(format!(
            "{} is accepted as {}, an older ID that other findings can share. Accept it by its own.",
            finding.id, entry.id
        ))
    });
    ending.into_iter().chain(incidents).chain(more).chain(loose).chain(unused).collect()
}

/// Such as "NEW, confirmed, 3 cases".
pub fn status(finding: &Finding, results: &Results) -> String {
    let EngineNames { against, state_from, .. } = &results.settings.engines;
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
            Standing::Upgrade => Some("only after the upgrade".into()),
            Standing::Usual => None,
        },
        Some(match finding.confirmed {
            Some(true) if engines_of(finding, results).pulumi_version.is_some() => "confirmed".into(),
            Some(true) => "confirmed under the engine model".into(),
            Some(false) => "NOT shown by the real engines".into(),
            None => "unconfirmed".into(),
        }),
        (!finding.conditions.is_empty()).then(|| format!("conditional (only if {})", finding.conditions.join(" and "))),
        finding.untyped.then(|| "needs an untyped program".into()),
        finding.flaky.map(|repeats| format!("flaky ({repeats})")),
        (!finding.shrunk).then(|| "not shrunk".into()),
        finding.go_test.map(|test| format!("Go test {test}")),
        Some(counted(finding.reach.hits, "case", "cases")),
    ];
    parts.into_iter().flatten().collect::<Vec<String>>().join(", ")
}

/// In an audit, the resource that a finding's case is for, and the others that showed it.
fn resource_of(finding: &Finding, results: &Results) -> Option<String> {
    let own = *results.resource_names(&finding.resource).first()?;
    let token = results.settings.audit.as_ref()?.tokens.get(finding.resource?)?.as_ref();
    let others =
        results.resource_names(finding.reach.resources.iter().filter(|&&index| Some(index) != finding.resource));
    let others = (!others.is_empty()).then(|| format!("; also {}", some_names(&others)));
    Some(format!("{own}{}{}", token.map(|token| format!(" ({token})")).unwrap_or_default(), others.unwrap_or_default()))
}

/// What a reader needs beside a finding's case: whose resource it is, and which other quirks it needs.
pub fn circumstances(finding: &Finding, results: &Results) -> Vec<String> {
    let others = finding.causes.iter().map(|cause| cause.name.clone()).filter(|name| name != finding.id.name());
    let others = others.reduce(|all, one| all + ", " + &one).map(|names| format!("This case also needs {names}."));
    let resource =
        resource_of(finding, results).map(|resource| format!("Resource, with a stand-in for its code: {resource}"));
    let untyped =
        "A language with types refuses this program, so only one without them, such as JavaScript, gets this far.";
    let unexported =
        "The secret is in plain text in the stack or the preview. The CLI prints it if the program exports it.";
    let notes = [
        (finding.untyped, untyped),
        (finding.oracle == Oracle::Secret && !finding.path.segments().is_empty(), unexported),
    ];
    let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into());
    others.into_iter().chain(notes).chain(resource).collect()
}

/// Those that a finding's traces come from.
pub fn engines_of<'a>(finding: &Finding, results: &'a Results) -> &'a EngineNames {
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

/// Such as "1 case" or "1,200 cases".
pub fn counted(count: impl TryInto<u64>, one: &str, several: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {}", HumanCount(count), if count == 1 { one } else { several })
}

pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}
