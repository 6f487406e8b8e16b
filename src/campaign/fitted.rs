//! An audit's fitted cases, which decide its rows for the known bugs. They run on the models, since there are so many.

use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::counts::Numbered;
use super::source::FIRST_FITTED;
use super::tally::{Group, Origin, Tally};
use super::{Blame, Campaign, Judgement, Limit, Others, Progress, Target, Workers, judge};
use crate::audit::{Audit, Condition};
use crate::case::{Case, Severity};
use crate::engine::{EngineError, Engines, interrupt};
use crate::generate::features_of;
use crate::oracle::Divergence;
use crate::pulumi::written::needs_untyped_program;
use crate::quirk::Quirk;

impl Campaign<'_> {
    /// `first_case` is the number that they go by in a report.
    pub(super) fn fit(
        &self,
        first_case: u64,
        workers: &mut Workers,
        progress: &dyn Progress,
    ) -> Result<Vec<Tally>, EngineError> {
        let Some(audit) = self.source.audit.as_ref().filter(|audit| audit.fittings.count() > 0) else {
            return Ok(Vec::new());
        };
        progress.begin("trying each field", Some(Limit::Cases(audit.fittings.count() as u64)));
        let (next, shard) = (AtomicUsize::new(0), self.shard.unwrap_or(super::Shard::WHOLE));
        workers.each(|engines| {
            let (mut models, mut tally) = (engines.modelled(), Tally::default());
            let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed) as u64);
            for index in positions
                .map(|position| shard.number(position) as usize)
                .take_while(|&index| index < audit.fittings.count())
            {
                if interrupt::requested() {
                    break;
                }
                try_fitting(audit, index, first_case, &mut models, &mut tally)?;
                progress.advance(1);
            }
            Ok(tally)
        })
    }
}

/// A fitted case's divergences of its own quirk. Any other may be the doing of a field that is only there because it is
/// required.
pub(super) fn judge_for(quirk: Quirk, case: &Case, models: &mut Engines) -> Result<Option<Judgement>, EngineError> {
    let Ok(mut judgement) = judge(slice::from_ref(case), models, Others::Run)?.remove(0) else { return Ok(None) };
    judgement.sightings.retain(|sighting| sighting.explained.causes.iter().next_back() == Some(quirk));
    Ok(Some(judgement).filter(|judgement| !judgement.sightings.is_empty()))
}

/// Any field could suffer some small harm from a faulty program or an odd answer of the cloud. A faulty program that a
/// language with types refuses too is no resource's fault at all.
pub(super) fn makes_row(case: &Case, judgement: &Judgement, divergence: &Divergence, conditions: &[Condition]) -> bool {
    let is_faulty = conditions.contains(&Condition::InvalidProgram);
    let is_far_fetched = is_faulty || conditions.iter().any(Condition::is_of_cloud);
    (!is_far_fetched || divergence.severity <= Severity::Failure)
        && !(is_faulty && needs_untyped_program(case, &judgement.own.pulumi, divergence.step))
}

fn try_fitting(
    audit: &Audit,
    index: usize,
    first_case: u64,
    models: &mut Engines,
    tally: &mut Tally,
) -> Result<(), EngineError> {
    let (quirk, resources) = (audit.fittings.quirk(index), &audit.resources);
    let Some((own, own_names)) = audit.fittings.fields(index, resources).next() else {
        return Ok(());
    };
    let Some(case) = audit.fittings.case(index, &resources[own], &own_names) else { return Ok(()) };
    let Some(judgement) = judge_for(quirk, &case, models)? else { return Ok(()) };
    let (conditions, number) = (resources[own].conditions(&case), FIRST_FITTED + index as u64);
    let resource = Some((own, &resources[own]));
    let numbered =
        Numbered { number, case: &case, resource, meant_valid: false, features: features_of(&case), first_step: 0 };
    tally.sight(&numbered, &judgement, first_case);

    let mut groups = Vec::new();
    for sighting in &judgement.sightings {
        let severity = sighting.explained.divergence.severity;
        let group = Group { standing: sighting.standing, severity, origin: Origin::Caused(quirk) };
        let Some(bucket) = tally.buckets.get_mut(&group).filter(|_| {
            !groups.contains(&group) && makes_row(&case, &judgement, &sighting.explained.divergence, &conditions)
        }) else {
            continue;
        };
        groups.push(group);
        let target = Target::of(&sighting.explained, Some(quirk)).with_standing(sighting.standing);
        let preference = (!conditions.is_empty(), conditions.len(), number);
        for (resource, names) in audit.fittings.fields(index, resources) {
            let conditions: Vec<_> = conditions.iter().map(|condition| condition.moved(&own_names, &names)).collect();
            let mut blame = Blame::new(preference, target, conditions.is_empty().then(|| names.clone()));
            blame.fitted.insert((preference, names.clone()));
            bucket.reach.resources.insert(resource);
            bucket.expose(
                resource,
                if conditions.is_empty() { blame } else { Blame { needed: vec![names], conditions, ..blame } },
            );
        }
    }
    Ok(())
}
