//! The reports that `run` and `replay` print.

use std::fmt::{self, Write};
use std::path::Path;

use indicatif::HumanCount;
use strum::VariantArray;

use super::case_text::write_case;
use super::words::suffering;
use super::{Report, folder, json, percent};
use crate::campaign::{Finding, Results};
use crate::case::Case;
use crate::cause::Analysis;
use crate::engine::{Pair, Traces};
use crate::generate::Feature;
use crate::oracle::Severity;
use crate::quirk::QuirkSet;

/// The rest are in `summary.json`.
const NAMES_SHOWN: usize = 6;
const RAREST_FEATURES_SHOWN: usize = 4;

/// `out` is the folder that the results were written to.
pub fn campaign_text(report: &Report, out: &Path) -> Result<String, fmt::Error> {
    let mut text = String::new();
    write_counts(&mut text, report.results)?;
    write_resources(&mut text, report)?;
    for finding in &report.results.findings {
        write_finding(&mut text, finding, report, out)?;
    }
    write_verdict(&mut text, report.results, out)?;
    Ok(text)
}

fn write_counts(text: &mut String, results: &Results) -> fmt::Result {
    let (counts, seconds) = (&results.counts, results.elapsed.as_secs_f64());
    let Pair { bridge, terraform } = &results.pair;
    let rate = HumanCount((counts.cases as f64 / seconds) as u64);
    writeln!(text, "Bridge {bridge} against Terraform {terraform}, seed {}", results.seed)?;
    writeln!(
        text,
        "{} cases in {seconds:.1} s ({rate} a second), with a mean of {:.1} fields and {:.1} steps",
        HumanCount(counts.cases),
        counts.mean(counts.fields),
        counts.mean(counts.steps)
    )?;
    writeln!(
        text,
        "{} compared, {} diverged; {} meant to be valid, and {} of those compared to their last step",
        percent(counts.compared, counts.cases),
        percent(counts.diverged, counts.cases),
        percent(counts.meant_valid, counts.cases),
        percent(counts.finished, counts.meant_valid),
    )?;
    let mut used: Vec<_> = counts.features.iter().collect();
    used.sort_by_key(|(_, count)| **count);
    let rarest =
        used.iter().take(RAREST_FEATURES_SHOWN).map(|(feature, count)| format!("{feature} {}", HumanCount(**count)));
    writeln!(
        text,
        "{} of {} features exercised; rarest: {}",
        used.len(),
        Feature::VARIANTS.len(),
        rarest.collect::<Vec<_>>().join(", ")
    )?;

    if !counts.classes.is_empty() {
        writeln!(text, "\n{:<12} {:>10} {:>9}", "class", "cases", "findings")?;
    }
    counts.classes.iter().try_for_each(|(class, cases)| {
        let findings = results.findings.iter().filter(|finding| finding.minimal.explained.class() == *class).count();
        writeln!(text, "{class:<12} {:>10} {findings:>9}", HumanCount(*cases).to_string())
    })
}

fn write_resources(text: &mut String, report: &Report) -> fmt::Result {
    if report.resources.is_empty() {
        return Ok(());
    }
    writeln!(
        text,
        "\n{} of {} resources in scope were reached",
        report.results.counts.reached.len(),
        report.resources.len()
    )?;
    let unreached = report.unreached();
    if !unreached.is_empty() {
        writeln!(text, "  not reached: {}", some_names(&unreached))?;
    }
    writeln!(text, "{} resources are out of scope", report.left_out.len())?;
    report.left_out.iter().try_for_each(|left| writeln!(text, "  {}: {}", left.name.escape_debug(), left.reason))
}

fn some_names(names: &[&str]) -> String {
    let shown =
        names.iter().take(NAMES_SHOWN).map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(NAMES_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more in summary.json"),
    }
}

fn write_finding(text: &mut String, finding: &Finding, report: &Report, out: &Path) -> fmt::Result {
    let (minimal, results) = (&finding.minimal, report.results);
    let standing = match finding.confirmed {
        Some(true) => "confirmed",
        Some(false) => "NOT shown by the real engines",
        None => "unconfirmed",
    };
    let novelty = if finding.is_new() { "NEW" } else { "known" };
    writeln!(text, "\n[{}] {}", finding.id.severity, finding.id)?;
    writeln!(text, "  {}", suffering(&minimal.explained.divergence))?;
    writeln!(
        text,
        "  {novelty}, {standing}, class {}, cases: {}",
        minimal.explained.class(),
        HumanCount(finding.hits)
    )?;
    write_causes(text, minimal.explained.causes)?;
    if !finding.resources.is_empty() {
        writeln!(text, "  resources: {}", some_names(&report.resource_names(&finding.resources)))?;
    }
    write_case(text, &minimal.case, &minimal.traces)?;
    let pair = results.confirmed_on.as_ref().filter(|_| finding.confirmed == Some(true)).unwrap_or(&results.pair);
    writeln!(text, "  {}", replay_command(&out.join(folder::case_path(finding.id)), pair))
}

fn write_causes(text: &mut String, causes: QuirkSet) -> fmt::Result {
    if causes.is_empty() {
        writeln!(text, "  cause: none known")?;
    }
    causes.iter().try_for_each(|quirk| {
        let about = quirk.about();
        writeln!(text, "  cause{}: {}", if about.inherent { " (inherent)" } else { "" }, about.explanation)?;
        writeln!(text, "  advice: {}", about.advice)
    })
}

fn replay_command(case: &Path, pair: &Pair) -> String {
    let case = if case.to_string_lossy().starts_with('-') { Path::new(".").join(case) } else { case.into() };
    let words = ["bridgefuzz".to_owned(), "replay".to_owned(), case.display().to_string()].into_iter().chain([
        "--bridge".into(),
        pair.bridge.to_string(),
        "--terraform".into(),
        pair.terraform.to_string(),
    ]);
    shlex::try_join(words.collect::<Vec<_>>().iter().map(String::as_str)).expect("arguments hold no NUL")
}

fn write_verdict(text: &mut String, results: &Results, out: &Path) -> fmt::Result {
    let count = |test: &dyn Fn(&Finding) -> bool| results.findings.iter().filter(|finding| test(finding)).count();
    let by_severity =
        Severity::VARIANTS.iter().map(|severity| (severity, count(&|finding| finding.id.severity == *severity)));
    let by_severity =
        by_severity.filter(|(_, count)| *count > 0).map(|(severity, count)| format!(", {count} {severity}"));
    writeln!(
        text,
        "\nFindings: {} ({} new){}",
        results.findings.len(),
        count(&Finding::is_new),
        by_severity.collect::<String>()
    )?;
    match &results.confirmed_on {
        Some(Pair { bridge, terraform }) => {
            writeln!(
                text,
                "{} confirmed on bridge {bridge} and {terraform}",
                count(&|finding| finding.confirmed == Some(true))
            )?;
        }
        None if results.findings.is_empty() => {}
        None => writeln!(text, "They are unconfirmed: add --confirm to prove them on the real bridge and OpenTofu")?,
    }
    writeln!(text, "Written to {}", out.display())
}

/// One replayed case. `name` says where it came from.
pub fn replay_text(name: &str, case: &Case, traces: &Traces, analysis: &Analysis) -> Result<String, fmt::Error> {
    let mut text = String::new();
    writeln!(text, "{name}{}", case.title.as_ref().map(|title| format!(": {}", json(title))).unwrap_or_default())?;
    write_case(&mut text, case, traces)?;
    for explained in &analysis.divergences {
        let divergence = &explained.divergence;
        let causes: Vec<_> = explained.causes.iter().map(|quirk| quirk.name()).collect();
        let causes = if causes.is_empty() { "none known".to_owned() } else { causes.join(", ") };
        writeln!(
            text,
            "  [{}] step {}, {}, class {}, cause: {causes}",
            divergence.severity,
            divergence.step,
            divergence.oracle(),
            explained.class()
        )?;
        writeln!(text, "    {}", suffering(divergence))?;
    }
    if analysis.not_comparable {
        writeln!(
            text,
            "  Not comparable from step {}: it fails under Terraform in a way that has no counterpart.",
            analysis.full_steps
        )?;
    } else if analysis.divergences.is_empty() {
        writeln!(text, "  No divergence.")?;
    }
    Ok(text)
}
