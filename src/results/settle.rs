//! From leads to findings: each distinct divergence once, with its smallest case.

use super::record::LeadRecord;
use super::{Finding, FindingId, Record, Results};
use crate::campaign::{EXAMPLES, Standing};
use crate::case::Severity;
use crate::quirk::Location;
use crate::sorted::{Sort, SortedMap};

impl From<Record> for Results {
    fn from(Record { settings, shard, course, mut leads, .. }: Record) -> Self {
        let examples = if settings.engines.all_are_models { EXAMPLES } else { 1 };
        let unrepeatable = leads.iter().filter(|lead| lead.candidates.is_empty()).count();
        leads.order_by(|a, b| a.group.cmp(&b.group));
        let distinct = without_bystanders(distinct(leads.into_iter().filter_map(|lead| best_of(lead, examples))));

        // Where the bridge is real, only the Terraform model can have been wrong, and that is no finding.
        let is_mistake = |finding: &Finding| settings.engines.bridge_is_real && finding.confirmed == Some(false);
        let (refuted, held): (Vec<_>, Vec<_>) = distinct.into_iter().partition(is_mistake);
        let (mut fixed, mut findings): (Vec<_>, Vec<_>) =
            held.into_iter().partition(|one| one.standing == Standing::Fixed);
        // A quirk that has spread is reported by the cases that it has spread to.
        findings.dedup_by(|later, earlier| later.id == earlier.id);
        findings.order_by_key(|finding| !finding.conditions.is_empty());

        for finding in &mut findings {
            finding.accepted = settings
                .accept
                .iter()
                .filter(|entry| finding.answers_to(&entry.id))
                .max_by_key(|entry| entry.id == finding.id)
                .cloned();
            let unforeseen = match finding.standing {
                Standing::Usual => !finding.known && !settings.engines.has_baseline(),
                Standing::Upgrade => {
                    finding.id.severity <= if finding.is_mendable() { Severity::Value } else { Severity::Failure }
                }
                _ => true,
            };
            finding.new = unforeseen && finding.accepted.is_none();
        }
        link_alike(&mut findings);
        link_alike(&mut fixed);
        let unused =
            settings.accept.iter().filter(|entry| findings.iter().all(|finding| !finding.answers_to(&entry.id)));
        let unused_accepts = unused.cloned().collect();
        Self { settings, shard, course, findings, fixed, refuted: refuted.len(), unrepeatable, unused_accepts }
    }
}

/// Only the examples count that one campaign over all the cases would have shrunk.
fn best_of(LeadRecord { reach, mut candidates, exposures, .. }: LeadRecord, examples: usize) -> Option<Finding> {
    candidates.order_by_key(|(precedence, _)| *precedence);
    let (_, best) = candidates.into_iter().take(examples).min_by_key(|(_, finding)| finding.rank)?;
    Some(Finding { reach, exposures, ..best })
}

/// In the order of their IDs, and then of their standing.
fn distinct(findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let mut distinct: SortedMap<(FindingId, Standing), Finding> = SortedMap::new();
    for mut finding in findings {
        let key = (finding.id.clone(), finding.standing);
        let Some(kept) = distinct.get_mut(&key) else {
            distinct.insert(key, finding);
            continue;
        };
        let merit = |finding: &Finding| (finding.confirmed == Some(false), finding.flaky.is_some(), finding.rank);
        if merit(&finding) < merit(kept) {
            std::mem::swap(kept, &mut finding);
        }
        kept.reach.merge(finding.reach);
        kept.exposures.merge(finding.exposures);
    }
    distinct.into_values().collect()
}

/// Where a quirk was only ever one of several causes, and another of them does as much harm alone,
/// the harm is that other one's, and is reported there.
fn without_bystanders(mut findings: Vec<Finding>) -> Vec<Finding> {
    let sole = findings.iter().filter(|finding| finding.causes.len() == 1);
    let sole: Vec<_> = sole.map(|finding| (finding.id.clone(), finding.standing)).collect();
    findings.retain(|finding| {
        let reported = |(id, standing): &(FindingId, Standing)| {
            (id.severity, *standing) == (finding.id.severity, finding.standing)
                && finding.causes.iter().any(|cause| cause.name == id.name())
        };
        finding.causes.len() < 2 || !sole.iter().any(reported)
    });
    findings
}

/// Findings without a cause are likely one bug if they have the same trigger, or panic in the same function. That is
/// only a hint, so each keeps its ID, and news never hides behind what is accepted or refuted.
fn link_alike(findings: &mut [Finding]) {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Likeness {
        Trigger(String),
        /// The function that panics, which may be the SDK's, and the bridge's nearest to it.
        Panic(String, Location),
    }

    let mut worst = SortedMap::new();
    for finding in findings.iter_mut().filter(|finding| finding.causes.is_empty()) {
        let panic = finding.stack().into_iter().next().zip(finding.site.clone());
        let likenesses = panic.map(|(innermost, site)| Likeness::Panic(innermost.function, site.location));
        let likenesses = finding.trigger.clone().map(Likeness::Trigger).into_iter().chain(likenesses);
        let keys: Vec<_> = likenesses.map(|like| (like, finding.standing, finding.new, finding.is_news())).collect();
        finding.same_as = keys.iter().find_map(|key| worst.get(key)).cloned();
        for key in keys {
            worst.get_or_insert_with(key, || finding.same_as.as_ref().unwrap_or(&finding.id).clone());
        }
    }
}
