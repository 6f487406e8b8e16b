//! What a campaign remembers while it runs. It stays small, and does not depend on which worker
//! ran which case.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{Discriminant, discriminant};

use super::Target;
use crate::case::{Case, Class};
use crate::cause::{Analysis, Explained};
use crate::generate::{Feature, features_of};
use crate::oracle::{Oracle, Severity};
use crate::quirk::Quirk;
use crate::schema::{Mode, Sdk, Type};
use crate::shrink::{Size, size};

/// Shrinking can get stuck, so a finding starts from several cases.
const EXAMPLES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub cases: u64,
    /// Cases that both engines ran, and in which the SDK did not break under Terraform.
    pub compared: u64,
    pub diverged: u64,
    pub meant_valid: u64,
    /// Those meant to be valid that were compared to their last step.
    pub finished: u64,
    pub fields: u64,
    pub steps: u64,
    /// Cases with a divergence of each class.
    pub classes: BTreeMap<Class, u64>,
    /// Cases that use each feature.
    pub features: BTreeMap<Feature, u64>,
    /// The real resources that had a case compared, by index.
    pub reached: BTreeSet<usize>,
}

/// Divergences that are shrunk as one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    Caused(Quirk, Severity),
    /// A first sorting. The shapes of their shrunk cases decide which are one finding.
    Unexplained {
        oracle: Oracle,
        severity: Severity,
        class: Class,
        sdk: Sdk,
        field: Option<(Discriminant<Type>, Mode)>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Bucket {
    pub hits: u64,
    /// Best first.
    pub examples: Vec<Example>,
    pub resources: BTreeSet<usize>,
}

/// How well a case would explain a finding; less is better. One that looks like a real provider's
/// comes before a smaller one that does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    cause_count: usize,
    terraform_fails: bool,
    nests_collections: bool,
    feature_count: usize,
    size: Size,
}

impl Rank {
    pub fn of(case: &Case, explained: &Explained) -> Self {
        let features = features_of(case);
        Self {
            cause_count: explained.causes.len(),
            terraform_fails: explained.divergence.terraform_fails(),
            nests_collections: features.contains(Feature::NestedCollection),
            feature_count: features.iter().count(),
            size: size(case),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Example {
    rank: Rank,
    pub number: u64,
    pub target: Target,
}

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    pub buckets: fnv::FnvHashMap<Group, Bucket>,
}

impl Tally {
    /// A case that the bridge is too old for has no analysis.
    pub fn add(
        &mut self,
        number: u64,
        resource: Option<usize>,
        case: &Case,
        meant_valid: bool,
        analysis: Option<&Analysis>,
    ) {
        self.counts.add(resource, case, meant_valid, analysis);
        let Some(analysis) = analysis.filter(|analysis| !analysis.divergences.is_empty()) else { return };

        let mut hit = Vec::new();
        for explained in &analysis.divergences {
            let rank = Rank::of(case, explained);
            for (group, quirk) in groups(case, explained) {
                let bucket = self.buckets.entry(group.clone()).or_default();
                bucket.offer([Example { rank, number, target: Target::of(explained, quirk) }]);
                if !hit.contains(&group) {
                    bucket.hits += 1;
                    bucket.resources.extend(resource);
                    hit.push(group);
                }
            }
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.counts.merge(other.counts);
        for (group, theirs) in other.buckets {
            let bucket = self.buckets.entry(group).or_default();
            bucket.hits += theirs.hits;
            bucket.resources.extend(theirs.resources);
            bucket.offer(theirs.examples);
        }
        self
    }
}

fn groups(case: &Case, explained: &Explained) -> Vec<(Group, Option<Quirk>)> {
    let Explained { divergence, causes } = explained;
    if !causes.is_empty() {
        return causes.iter().map(|quirk| (Group::Caused(quirk, divergence.severity), Some(quirk))).collect();
    }
    let schema = case.schema_of(&case.steps[divergence.step]);
    let field = schema.root.fields_along(&divergence.path).pop().map(|field| (discriminant(&field.ty), field.mode));
    let (oracle, severity, class) = (divergence.oracle(), divergence.severity, divergence.class);
    vec![(Group::Unexplained { oracle, severity, class, sdk: schema.sdk, field }, None)]
}

impl Bucket {
    fn offer(&mut self, examples: impl IntoIterator<Item = Example>) {
        for example in examples {
            if let Some(same_case) = self.examples.iter_mut().find(|other| other.number == example.number) {
                *same_case = example.min(same_case.clone());
            } else {
                self.examples.push(example);
            }
            self.examples.sort();
            self.examples.truncate(EXAMPLES);
        }
    }
}

impl Counts {
    fn add(&mut self, resource: Option<usize>, case: &Case, meant_valid: bool, analysis: Option<&Analysis>) {
        self.cases += 1;
        self.meant_valid += u64::from(meant_valid);
        self.fields += case.field_count() as u64;
        self.steps += case.steps.len() as u64;
        for feature in features_of(case).iter() {
            *self.features.entry(feature).or_default() += 1;
        }
        let Some(analysis) = analysis else { return };
        self.diverged += u64::from(!analysis.divergences.is_empty());
        for class in analysis.divergences.iter().map(Explained::class).collect::<BTreeSet<_>>() {
            *self.classes.entry(class).or_default() += 1;
        }
        if !analysis.not_comparable {
            self.compared += 1;
            self.finished += u64::from(meant_valid && analysis.full_steps + 1 >= case.steps.len());
            self.reached.extend(resource);
        }
    }

    fn merge(&mut self, other: Self) {
        self.cases += other.cases;
        self.compared += other.compared;
        self.diverged += other.diverged;
        self.meant_valid += other.meant_valid;
        self.finished += other.finished;
        self.fields += other.fields;
        self.steps += other.steps;
        other.classes.into_iter().for_each(|(class, count)| *self.classes.entry(class).or_default() += count);
        other.features.into_iter().for_each(|(feature, count)| *self.features.entry(feature).or_default() += count);
        self.reached.extend(other.reached);
    }

    /// A total's mean over the cases.
    pub fn mean(&self, total: u64) -> f64 {
        total as f64 / self.cases.max(1) as f64
    }
}
