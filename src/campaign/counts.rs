//! What a campaign counts.

use fnv::FnvHashSet;
use serde::{Deserialize, Serialize};

use super::Judgement;
use crate::audit::Resource;
use crate::case::{Case, Class, NotCompared, Outcome};
use crate::cause::Explained;
use crate::generate::{Feature, FeatureSet};
use crate::sorted::{SortedMap, SortedSet};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub cases: u64,
    pub compared: u64,
    /// The rest, by reason.
    #[serde(default)]
    not_compared: SortedMap<NotCompared, u64>,
    /// Cases that diverge, and on which an engine broke before it could tell whether that is new.
    #[serde(default)]
    pub undecided: u64,
    pub diverged: u64,
    /// Cases with a divergence that has no cause.
    pub unexplained: u64,
    /// Cases that had such a divergence against the Terraform model, and none against OpenTofu.
    pub model_mistakes: u64,
    pub meant_valid: u64,
    /// Those meant to be valid that were compared to their last step.
    pub finished: u64,
    pub fields: u64,
    pub steps: u64,
    /// Cases with a divergence of each class.
    pub classes: SortedMap<Class, u64>,
    /// Cases that use each feature.
    pub features: SortedMap<Feature, u64>,
    /// The real resources that had a case compared, by index.
    pub reached: SortedSet<usize>,
    /// Their fields that were set in a compared step that Terraform carried out.
    pub fields_reached: FnvHashSet<u32>,
}

/// A case of a campaign, and what is known of it before it runs.
pub(super) struct Numbered<'a> {
    pub number: u64,
    pub case: &'a Case,
    pub resource: Option<(usize, &'a Resource)>,
    pub meant_valid: bool,
    pub features: FeatureSet,
    /// What diverges before this step is not asked about.
    pub first_step: usize,
}

impl Counts {
    pub(super) fn add(&mut self, numbered: &Numbered, judged: Result<&Judgement, NotCompared>) {
        let &Numbered { case, resource, meant_valid, features, .. } = numbered;
        self.cases += 1;
        self.meant_valid += u64::from(meant_valid);
        self.fields += case.field_count() as u64;
        self.steps += case.steps.len() as u64;
        for feature in features.iter() {
            *self.features.get_or_default(feature) += 1;
        }
        let excuse = judged.map_or_else(Some, |judgement| {
            judgement.baseline_skipped.as_ref().map(|skipped| skipped.reason).or(judgement.not_compared)
        });
        excuse.into_iter().for_each(|reason| *self.not_compared.get_or_default(reason) += 1);
        let Ok(judgement) = judged else { return };
        let classes: SortedSet<_> = judgement.own_divergences().map(Explained::class).collect();
        self.diverged += u64::from(!classes.is_empty());
        self.undecided += u64::from(!classes.is_empty() && excuse.is_some_and(NotCompared::is_loss));
        self.unexplained += u64::from(judgement.has_unexplained());
        for class in classes {
            *self.classes.get_or_default(class) += 1;
        }
        if excuse.is_none() {
            self.compared += 1;
            self.finished += u64::from(meant_valid && judgement.full_steps + 1 >= case.steps.len());
            self.reached.extend(resource.map(|(index, _)| index));
        }
        if let Some((_, resource)) = resource {
            let compared = judgement
                .own
                .terraform
                .steps
                .iter()
                .take(judgement.full_steps + usize::from(judgement.not_compared.is_none()));
            let carried_out = compared.take_while(|step| step.outcome == Outcome::Ok).count();
            resource.fields_set(case, carried_out, &mut self.fields_reached);
        }
    }

    /// Sums saturate, since counts also come from files.
    pub fn merge(&mut self, other: Self) {
        let add = |total: &mut u64, count: u64| *total = total.saturating_add(count);
        add(&mut self.cases, other.cases);
        add(&mut self.compared, other.compared);
        add(&mut self.undecided, other.undecided);
        other.not_compared.into_iter().for_each(|(reason, count)| add(self.not_compared.get_or_default(reason), count));
        add(&mut self.diverged, other.diverged);
        add(&mut self.unexplained, other.unexplained);
        add(&mut self.model_mistakes, other.model_mistakes);
        add(&mut self.meant_valid, other.meant_valid);
        add(&mut self.finished, other.finished);
        add(&mut self.fields, other.fields);
        add(&mut self.steps, other.steps);
        other.classes.into_iter().for_each(|(class, count)| add(self.classes.get_or_default(class), count));
        other.features.into_iter().for_each(|(feature, count)| add(self.features.get_or_default(feature), count));
        self.reached.extend(other.reached);
        self.fields_reached.extend(other.fields_reached);
    }

    /// With the compared cases, these add up to all of them.
    pub fn not_compared(&self) -> SortedMap<NotCompared, u64> {
        let counted = self.not_compared.values().fold(self.compared, |sum, count| sum.saturating_add(*count));
        let unrecorded = Some(self.cases.saturating_sub(counted)).filter(|count| *count > 0);
        let mut all = self.not_compared.clone();
        all.extend(unrecorded.map(|count| (NotCompared::Unrecorded, count)));
        all
    }

    /// A total's mean over the cases.
    pub fn mean(&self, total: u64) -> f64 {
        total as f64 / self.cases.max(1) as f64
    }
}
