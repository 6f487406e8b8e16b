//! What every view says of a bug, as labelled facts for each to mark up.

use std::fmt;

use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::facts::{bridge_words, counted, engines_of};
use crate::case::Severity;
use crate::cause::is_untyped;
use crate::quirk::{Kind, Lifetime, Location, Quirk, Release};
use crate::results::{Basis, Bug, Cause, Exposed, Novelty, Prevalence, Results, Site, Spread, Status, harm_words};

const REPOSITORY: &str = "https://github.com/pulumi/pulumi-terraform-bridge";
pub const RANK: &str = "Rank";
const MESSAGE_LENGTH: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Fact {
    pub label: String,
    pub value: Told,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Told {
    Words(String),
    /// A program's own text.
    Quote(String),
    /// Words, and an address that bears them out.
    Cited(String, String),
    /// A place in the source, and its address, for which a terminal has no room.
    Source(String, String),
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Told::Words(text) | Told::Quote(text) | Told::Source(text, _) => write!(f, "{}: {text}", self.label),
            Told::Cited(words, address) if words.is_empty() => write!(f, "{}: {address}", self.label),
            Told::Cited(words, address) => write!(f, "{}: {words} {address}", self.label),
        }
    }
}

fn fact(label: &str, value: Told) -> Fact {
    Fact { label: label.into(), value }
}

pub fn bug(bug: &Bug, results: &Results) -> Vec<Fact> {
    let mut facts = Vec::from_iter(kind(bug.kind()));
    facts.push(fact(RANK, Told::Words(rank_reason(bug, results) + ".")));
    facts.extend(bug.site().map(|site| location(site, bug.quirk)));
    facts.extend(bug.quirk.and_then(since));
    facts.extend(messages(bug, results).into_iter().map(|message| fact("Message", Told::Quote(message))));
    facts.extend(bug.lead().quirk().map_or_else(|| vec![fact("Cause", Told::Words("None is known.".into()))], cause));
    facts.extend(bug.spread.as_ref().map(|spread| reach(spread, |provider| resource_count(provider, bug, results))));
    for entry in bug.findings.iter().filter_map(|finding| finding.accepted.as_ref()) {
        facts.push(fact("Accepted", Told::Cited(format!("{}: {}", entry.id, entry.reason), entry.link.clone())));
    }
    facts
}

/// From the catalogue alone.
pub fn quirk(quirk: Quirk) -> Vec<Fact> {
    let (about, measured) = (quirk.about(), Prevalence::measured());
    let spread = measured.bugs.get(quirk.name());
    let mut facts = Vec::from_iter(kind(&about.kind));
    facts.push(fact(RANK, Told::Words(by_catalog(quirk) + ".")));
    facts.push(location(Site { location: about.location.clone(), basis: Basis::Catalog }, Some(quirk)));
    facts.extend(since(quirk));
    facts.extend(about.messages.iter().map(|message| fact("Message", Told::Quote(message.clone()))));
    facts.extend(cause(&quirk.into()));
    facts.extend(spread.map(|spread| reach(spread, |provider| measured.providers[provider])));
    facts
}

/// Why a bug stands where it does.
pub fn rank_reason(bug: &Bug, results: &Results) -> String {
    let engines = &results.settings.engines;
    let other = |bridge: &Option<String>| bridge_words(bridge.as_deref().unwrap_or_default());
    let harm = harm_words(bug.harm);
    let seen = format!(
        "{harm}, in {} of {}",
        HumanCount(bug.lead().reach.hits),
        counted(results.course.counts.cases, "case", "cases")
    );
    match bug.status {
        Status::New(Novelty::Regression)
            if bug.quirk.is_some_and(|quirk| {
                quirk.releases().contains(&Release::oldest()) && quirk.releases().contains(&Release::newest())
            }) =>
        {
            format!("An old bug that has spread since {}. {seen}", other(&engines.against))
        }
        Status::New(Novelty::Regression) => format!("A regression since {}. {seen}", other(&engines.against)),
        Status::New(Novelty::OldState) => format!("Only on state from {}. {seen}", other(&engines.state_from)),
        Status::New(Novelty::Upgrade) => {
            format!("Only after the upgrade. {}", by_reach(bug.harm, bug.spread.as_ref(), "audited"))
        }
        Status::New(Novelty::Unexplained) => format!("New, with no known cause. {seen}"),
        Status::New(Novelty::Returned) => format!("An old bug is back. {seen}"),
        Status::New(Novelty::Worse) => format!("The cause is known, but not to do such harm. {seen}"),
        Status::Refuted => "The real engines do not show it, so a model is wrong".into(),
        Status::Fixed if bug.findings.iter().any(|finding| results.is_partly_fixed(finding)) => {
            format!("Fixed in some cases since {}", other(&engines.against))
        }
        Status::Fixed => format!("Fixed since {}", other(&engines.against)),
        Status::Known | Status::Accepted if results.settings.audit.is_some() => {
            by_reach(bug.harm, bug.spread.as_ref(), "audited")
        }
        Status::Known | Status::Accepted => bug.quirk.map_or(seen, by_catalog),
    }
}

fn by_catalog(quirk: Quirk) -> String {
    let reason = by_reach(quirk.about().harm, Prevalence::measured().bugs.get(quirk.name()), "real");
    let remarks =
        [(quirk.about().upstream.is_some(), "; reported upstream"), (is_untyped(quirk), "; needs an untyped program")];
    remarks.into_iter().filter(|(applies, _)| *applies).fold(reason, |reason, (_, remark)| reason + remark)
}

fn by_reach(harm: Severity, spread: Option<&Spread>, which: &str) -> String {
    let resources = |count| counted(count, &format!("{which} resource"), &format!("{which} resources"));
    let extent = match spread.map(Spread::total) {
        None => "an unmeasured number of resources".into(),
        Some(Exposed { certain: 0, conditional: 0 }) => "no resource that a schema dump can point to".into(),
        Some(Exposed { certain: 0, conditional }) => {
            format!("{} under an assumption", resources(conditional))
        }
        Some(Exposed { certain, conditional: 0 }) => resources(certain),
        Some(Exposed { certain, conditional }) => {
            format!("{} and maybe {} more", resources(certain), HumanCount(conditional as u64))
        }
    };
    format!("{}, on {extent}", harm_words(harm))
}

/// The real bridge's own words. Without a cause, those of the bug's case, if a real bridge ran it.
pub fn messages(bug: &Bug, results: &Results) -> Vec<String> {
    let said = || {
        let mut real = bug.findings.iter().filter(|finding| engines_of(finding, results).bridge_is_real);
        real.find_map(|finding| finding.error()?.lines().next()).map(|line| format!("{line:.MESSAGE_LENGTH$}"))
    };
    bug.quirk.map_or_else(|| said().into_iter().collect(), |quirk| quirk.about().messages.clone())
}

fn kind(kind: &Kind) -> Option<Fact> {
    let told = match kind {
        Kind::Bug => return None,
        Kind::ByDesign(page) => Told::Cited("By design, and not a bug. Upstream says so in".into(), page.clone()),
        Kind::Inherent => Told::Words("Inherent, and not a bug: no bridge could avoid it.".into()),
    };
    Some(fact("Kind", told))
}

fn location(Site { location: Location { file, function }, basis }: Site, quirk: Option<Quirk>) -> Fact {
    let place = format!("{function} in {file}");
    let told = match (quirk.map(Quirk::studied_in), basis) {
        (Some(release), _) => {
            Told::Source(format!("{place} ({release})"), format!("{REPOSITORY}/blob/{release}/{file}"))
        }
        (None, Basis::Request) => Told::Words(format!("Not known. Start from {place}, where the sides part.")),
        (None, _) => Told::Words(format!("{place}, by the stack of the panic")),
    };
    fact("Where", told)
}

fn since(quirk: Quirk) -> Option<Fact> {
    let words = match quirk.lifetime() {
        _ if quirk.about().kind == Kind::Inherent => return None,
        None => format!("A past fault, which no release from {} on has.", Release::oldest()),
        Some(Lifetime { since, fixed_in }) => {
            let earlier = if since == Release::oldest() { " or earlier" } else { "" };
            let end =
                fixed_in.map_or_else(|| format!("still in {}", Release::newest()), |fix| format!("fixed in {fix}"));
            format!("{since}{earlier}, and {end}.")
        }
    };
    Some(fact("Since", Told::Words(words)))
}

fn cause(cause: &Cause) -> Vec<Fact> {
    let told = [("Cause", &cause.explanation), ("Workaround", &cause.advice)];
    let upstream = cause.upstream.iter().map(|address| fact("Upstream", Told::Cited(String::new(), address.clone())));
    told.into_iter().map(|(label, words)| fact(label, Told::Words(words.clone()))).chain(upstream).collect()
}

fn resource_count(provider: &str, bug: &Bug, results: &Results) -> usize {
    let is_own = results.settings.audit.is_some() && bug.status != Status::Fixed;
    if is_own { results.settings.resources.len() } else { Prevalence::measured().providers[provider] }
}

fn reach(spread: &Spread, resource_count: impl Fn(&str) -> usize) -> Fact {
    let share = |(provider, exposed): (&String, &Exposed)| {
        format!(
            "{} of {} in {provider}",
            HumanCount(exposed.certain as u64),
            HumanCount(resource_count(provider) as u64)
        )
    };
    let shares = spread.providers.iter().map(share).collect::<Vec<_>>().join(", ");
    // A harm to a whole step has no field of its own, only fields that its case needs.
    let has_path = spread.harm >= Severity::Value;
    let words = match &spread.example {
        None => format!(
            "With no assumption, none was found in {}.",
            Vec::from_iter(spread.providers.keys().cloned()).join(", ")
        ),
        Some(example) => format!(
            "With no assumption, at least {shares}. One is {}{}.",
            example.resource,
            example.field.as_ref().filter(|_| has_path).map(|field| format!(", in {field}")).unwrap_or_default()
        ),
    };
    fact("Resources", Told::Words(words))
}
