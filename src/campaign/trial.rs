//! Trials: each row of an audit, run on the provider's own code under the real bridge and real Terraform.

use std::slice;

use serde::{Deserialize, Serialize};

use super::blame::is_fitted;
use super::minimize::minimize_for;
use super::source::FIRST_FITTED;
use super::{Blame, Campaign, Judgement, Lead, Limit, Others, Progress, Seen, Workers, judge};
use crate::audit::{Condition, Mender, Names, Resource, walk};
use crate::case::{Case, Outcome};
use crate::cause::Explained;
use crate::engine::{Asker, EngineError, Engines, Setup, Skipped};
use crate::generate::{Feature, features_of};
use crate::sorted::SortedMap;

/// A difference is believed if it shows so many times out of as many.
const RUNS: usize = 6;
const REASON_LENGTH: usize = 160;

/// The real pair, with a provider's code linked into it.
pub struct Court<'a> {
    pub setup: &'a Setup,
    pub asker: &'a Asker,
}

/// The most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Ruling {
    Proven,
    Untested,
    Refuted,
}

#[derive(Clone)]
pub enum Trial {
    Proven(Case),
    Untested(String),
    /// Untested, because the provider fails or varies under Terraform too. That says nothing against the bridge.
    Excused(String),
    Refuted(String),
}

/// A row's case with values that the provider takes, and what the models expect of it.
struct Charge {
    row: usize,
    field: Option<Names>,
    case: Case,
    expected: Explained,
    outcomes: Vec<Outcome>,
    is_changed: bool,
    needs_client: bool,
}

impl Trial {
    pub fn ruling(&self) -> Ruling {
        match self {
            Self::Proven(_) => Ruling::Proven,
            Self::Untested(_) | Self::Excused(_) => Ruling::Untested,
            Self::Refuted(_) => Ruling::Refuted,
        }
    }

    /// Less tells more against the bridge.
    fn weight(&self) -> (Ruling, bool) {
        (self.ruling(), matches!(self, Self::Excused(_)))
    }

    fn untested(reason: &str, detail: &str) -> Self {
        Self::Untested(detailed(reason, detail))
    }
}

fn detailed(reason: &str, detail: &str) -> String {
    let detail = detail.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("{reason}: {detail:.REASON_LENGTH$}")
}

impl Campaign<'_> {
    pub(super) fn try_rows(
        &self,
        leads: &mut [Lead],
        court: &Court,
        progress: &dyn Progress,
    ) -> Result<(), EngineError> {
        let mut rows: Vec<_> =
            leads.iter_mut().flat_map(|lead| lead.exposures.iter_mut().map(|(&index, blame)| (index, blame))).collect();
        progress.begin("finding values that the provider takes", Some(Limit::Cases(rows.len() as u64)));
        let (mut asker, mut models) = (court.asker.another()?, self.setup.start()?.modelled());
        let mut by_resource = SortedMap::<_, Vec<_>>::new();
        rows.iter().enumerate().for_each(|(row, (index, _))| by_resource.get_or_default(*index).push(row));
        let mut charges = Vec::new();
        for (index, own) in by_resource {
            let resource = &self.source.resources()[index];
            let mut mender = Mender::new(&resource.name, &resource.schema, &mut asker);
            for row in own {
                for (field, case, kept) in self.cases_of(rows[row].1, resource, &mut models)? {
                    match charge(&case, &kept, rows[row].1, resource, &mut mender, &mut models)? {
                        Ok(charge) => charges.push(Charge { row, field, ..charge }),
                        Err(trial) => rows[row].1.rule(trial, None),
                    }
                }
                if charges.last().is_none_or(|charge| charge.row != row) {
                    rows[row].1.rule(Trial::Untested("no case for it could be made".into()), None);
                }
                progress.advance(1);
            }
        }

        progress.begin("trying each row on the provider's code", Some(Limit::Cases(charges.len() as u64)));
        let mut workers = Workers::start(court.setup, self.jobs)?;
        while !charges.is_empty() {
            // A row's further cases are run only if it is not proven yet.
            let mut last = None;
            let (now, later): (Vec<_>, Vec<_>) =
                charges.into_iter().partition(|charge| last.replace(charge.row) != Some(charge.row));
            let batches: Vec<_> = now.chunks(100).collect();
            let trials = workers.map(&batches, |engines, batch| {
                hear(batch, engines).inspect(|_| progress.advance(batch.len() as u64))
            })?;
            now.into_iter()
                .zip(trials.into_iter().flatten())
                .for_each(|(charge, trial)| rows[charge.row].1.rule(trial, charge.field));
            let waiting = later.len();
            charges = later
                .into_iter()
                .filter(|charge| !matches!(rows[charge.row].1.trial, Some(Trial::Proven(_))))
                .collect();
            progress.advance((waiting - charges.len()) as u64);
        }
        Ok(())
    }

    /// Each with the field that it is about, and all the fields that it needs.
    fn cases_of(&self, blame: &Blame, resource: &Resource, models: &mut Engines) -> Result<Vec<Cited>, EngineError> {
        let fittings = &self.source.audit.as_ref().expect("only an audit has rows").fittings;
        let fitted = blame.fitted.iter().filter_map(|((_, _, number), names)| {
            let index = (number - FIRST_FITTED) as usize;
            Some((
                Some(names.clone()),
                fittings.case(index, resource, names)?,
                fittings.fields_needed(index, resource, names),
            ))
        });
        let mut cases: Vec<_> = fitted.collect();
        if !is_fitted(blame.preference)
            && let Seen::Shown((minimal, _)) =
                minimize_for(&self.source.case(blame.preference.2).case, Some(resource), blame.target, models)?
        {
            let mut needed = Vec::new();
            minimal
                .case
                .schemas
                .iter()
                .for_each(|schema| walk(&schema.root, &mut Vec::new(), &mut |names, _| needed.push(names.to_vec())));
            cases.insert(0, (None, minimal.case, needed));
        }
        Ok(cases)
    }
}

type Cited = (Option<Names>, Case, Vec<Names>);

impl Blame {
    /// One proof is enough, and a row is refuted only if all its cases are.
    fn rule(&mut self, trial: Trial, field: Option<Names>) {
        if trial.ruling() == Ruling::Proven {
            self.conditions.retain(|condition| *condition == Condition::InvalidProgram);
            if let Some(field) = field {
                self.seen = self.conditions.is_empty().then(|| field.clone()).into_iter().collect();
                self.needed = vec![field];
            }
        }
        if self.trial.as_ref().is_none_or(|known| trial.weight() < known.weight()) {
            self.trial = Some(trial);
        }
    }
}

/// The inner error is a ruling that needs no run.
fn charge(
    case: &Case,
    kept: &[Names],
    blame: &Blame,
    resource: &Resource,
    mender: &mut Mender,
    models: &mut Engines,
) -> Result<Result<Charge, Trial>, EngineError> {
    if resource.conditions(case).iter().any(Condition::is_of_cloud) {
        return Ok(Err(Trial::Untested("it depends on what the cloud answers".into())));
    }
    let judged = judge(slice::from_ref(case), models, Others::Run)?.remove(0).ok().filter(|_| case.schemas.len() == 1);
    let Some((expected, judgement)) =
        judged.as_ref().and_then(|judgement| Some((blame.target.seen_by(judgement)?, judgement)))
    else {
        return Ok(Err(Trial::Untested("no case for it could be made".into())));
    };
    let (mut linked, is_wrong) = (resource.linked(case), features_of(case).contains(Feature::InvalidConfig));
    mender.begin_case();
    for step in linked.steps.iter_mut().filter(|step| step.op.has_config()) {
        if let Err(complaint) = mender.mend(&mut step.config, kept, is_wrong).map_err(EngineError)? {
            return Ok(Err(Trial::untested("no config was found that its validators accept", &complaint)));
        }
    }
    for step in &mut linked.steps {
        (step.config, step.writes) = (mender.with_valid_values(&step.config), mender.with_valid_values(&step.writes));
    }
    if let Err(problem) = linked.check() {
        return Ok(Err(Trial::untested("no case for it could be made", &problem.to_string())));
    }
    let outcomes = judgement.own.terraform.steps.iter().map(|step| step.outcome).collect();
    let is_changed = linked.steps != case.steps;
    Ok(Ok(Charge {
        row: 0,
        field: None,
        case: linked,
        expected: expected.clone(),
        outcomes,
        is_changed,
        needs_client: resource.needs_client,
    }))
}

/// Real providers panic and vary by themselves, so a case that shows its harm is run again.
fn hear(charges: &[Charge], engines: &mut Engines) -> Result<Vec<Trial>, EngineError> {
    let mut trials: Vec<Option<Trial>> = vec![None; charges.len()];
    for run in 0..RUNS {
        let open: Vec<_> = (0..charges.len()).filter(|&index| trials[index].is_none()).collect();
        let cases: Vec<_> = open.iter().map(|&index| charges[index].case.clone()).collect();
        for (index, judged) in open.into_iter().zip(judge(&cases, engines, Others::Skip)?) {
            let objection = charges[index].objection(&judged);
            trials[index] = objection.map(|trial| {
                // An engine that broke says nothing of the provider, so it cannot excuse the bridge.
                if run == 0 || judged.is_err() {
                    trial
                } else {
                    Trial::Excused("the provider varies from run to run".into())
                }
            });
        }
    }
    Ok(trials
        .into_iter()
        .zip(charges)
        .map(|(trial, charge)| trial.unwrap_or_else(|| Trial::Proven(charge.case.clone())))
        .collect())
}

impl Charge {
    /// `None` if the run shows the harm.
    fn objection(&self, judged: &Result<Judgement, Skipped>) -> Option<Trial> {
        let judgement = match judged {
            Ok(judgement) => judgement,
            Err(skipped) => return Some(Trial::untested("an engine could not run it", &skipped.cause)),
        };
        let Explained { divergence, causes, .. } = &self.expected;
        let terraform = judgement.own.terraform.steps.iter().zip(&self.outcomes).take(divergence.step + 1);
        if let Some((step, _)) =
            terraform.into_iter().find(|(step, outcome)| step.outcome != **outcome && step.outcome != Outcome::Ok)
        {
            let error = step.error.as_deref().unwrap_or_default();
            return Some(match self.needs_client {
                true => Trial::untested("its plan code needs a client", error),
                false => Trial::Excused(detailed("it fails under Terraform too", error)),
            });
        }
        let shown = || judgement.own_divergences();
        let has_same_cause =
            |real: &Explained| real.causes.is_empty() || real.causes.iter().any(|cause| causes.contains(cause));
        if shown().any(|real| real.divergence.is_like(divergence) && has_same_cause(real)) {
            return None;
        }
        let hiding =
            shown().find(|real| real.divergence.step <= divergence.step && judgement.full_steps <= divergence.step);
        Some(match hiding {
            Some(real) => Trial::untested(
                "another difference comes first",
                real.causes.iter().next_back().map_or("one with no known cause", |cause| cause.name()),
            ),
            None if self.is_changed => Trial::Refuted(
                "with a config that its validators accept, the provider's own code does not show it".into(),
            ),
            None => Trial::Refuted("the provider's own code does not show it".into()),
        })
    }
}
