//! What a campaign remembers while it runs. It stays small, and does not depend on which worker
//! ran which case.

use std::cell::LazyCell;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::counts::{Counts, Numbered};
use super::source::FIRST_FITTED;
use super::{Blame, Judgement, Minimal, Sighting, Standing, Target};
use crate::case::{Case, Class, NotCompared};
use crate::cause::{Explained, PanicSite};
use crate::engine::Traces;
use crate::generate::{Feature, FeatureSet, features_of};
use crate::oracle::{Oracle, Severity};
use crate::pulumi::written::needs_untyped_program;
use crate::quirk::Quirk;
use crate::schema::{Mode, Sdk, Type};
use crate::shrink::{Size, size};
use crate::sorted::{Sort, SortedMap, SortedSet};

/// Shrinking can get stuck, so a finding starts from several cases.
pub const EXAMPLES: usize = 3;

/// Divergences that are shrunk as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Group {
    pub standing: Standing,
    pub severity: Severity,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Caused(Quirk),
    /// A first sorting. The shapes of their shrunk cases decide which are one finding.
    Unexplained {
        oracle: Oracle,
        class: Class,
        sdk: Sdk,
        field: Option<(&'static str, Mode)>,
        panic: Option<PanicSite>,
    },
}

/// How often a group was seen, and where.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reach {
    /// The number of cases that showed it.
    pub hits: u64,
    /// The lowest number among them.
    pub first_case: u64,
    /// The real resources whose cases showed it, by index.
    pub resources: SortedSet<usize>,
}

#[derive(Default)]
pub(super) struct Bucket {
    pub reach: Reach,
    /// Best first.
    pub examples: Vec<Example>,
    /// By the real resource's index.
    pub exposures: SortedMap<usize, Blame>,
}

/// How well a case would explain a finding; less is better. One that looks like a real provider's
/// comes before a smaller one that does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    plainness: Plainness,
    size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Plainness {
    conditional: bool,
    #[serde(default)]
    untyped: bool,
    cause_count: usize,
    terraform_fails: bool,
    nests_collections: bool,
    feature_count: usize,
}

/// An example's place among those of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Precedence {
    rank: Rank,
    pub(super) number: u64,
}

pub(super) struct Example {
    pub precedence: Precedence,
    pub target: Target,
    pub seen: Minimal,
}

#[derive(Default)]
pub(super) struct Tally {
    /// Only what an upgrade causes is kept.
    pub asks_of_upgrade: bool,
    pub counts: Counts,
    pub buckets: fnv::FnvHashMap<Group, Bucket>,
}

impl Rank {
    pub fn of(Minimal { case, traces, explained }: &Minimal, conditional: bool) -> Self {
        Self { plainness: Plainness::of((case, traces), features_of(case), explained, conditional), size: size(case) }
    }
}

impl Plainness {
    fn of((case, traces): (&Case, &Traces), features: FeatureSet, explained: &Explained, conditional: bool) -> Self {
        let divergence = &explained.divergence;
        Self {
            conditional,
            // What Terraform accepts nearly always has the right types, and to ask takes time.
            untyped: divergence.terraform_fails() && needs_untyped_program(case, &traces.pulumi, divergence.step),
            cause_count: explained.causes.len(),
            terraform_fails: divergence.terraform_fails(),
            nests_collections: features.contains(Feature::NestedCollection),
            feature_count: features.iter().count(),
        }
    }
}

impl Tally {
    pub(super) fn add(&mut self, numbered: &Numbered, judged: Result<&Judgement, NotCompared>) {
        self.counts.add(numbered, judged);
        judged.into_iter().for_each(|judgement| self.sight(numbered, judgement, numbered.number));
    }

    /// Takes a case's divergences, without counting the case. A report knows it as `first_case`.
    pub(super) fn sight(&mut self, numbered: &Numbered, judgement: &Judgement, first_case: u64) {
        let &Numbered { number, case, resource, features, first_step, .. } = numbered;
        let (size, mut hit) = (LazyCell::new(|| size(case)), Vec::new());
        let conditional = LazyCell::new(|| {
            resource.is_some_and(|(_, resource)| !resource.conditions_given(case, features).is_empty())
        });
        for sighting @ Sighting { standing, explained } in &judgement.sightings {
            let step = &case.steps[explained.divergence.step];
            // What the release before an upgrade suffers is not the upgrade's doing.
            if explained.divergence.step < first_step
                || resource.is_some_and(|(_, resource)| resource.is_older(case, step.schema))
            {
                continue;
            }
            let is_old_news = self.asks_of_upgrade && *standing == Standing::Usual;
            let is_immune =
                resource.is_some_and(|(_, resource)| explained.causes.iter().any(|quirk| resource.is_immune_to(quirk)));
            if is_old_news || is_immune {
                continue;
            }
            let plainness = Plainness::of((case, judgement.traces(*standing)), features, explained, *conditional);
            for group in groups(case, sighting) {
                let bucket = self.buckets.entry(group).or_default();
                let target = Target::of(explained, group.quirk()).with_standing(*standing);
                // The fitted cases settle a known bug's rows, and the search adds only what it is sure of.
                let is_foreseen = group.quirk().is_some() && *standing == Standing::Usual;
                let is_sure =
                    || number < FIRST_FITTED && !*conditional && group.quirk() == explained.causes.iter().next_back();
                let exposed = resource.map(|(index, _)| index).filter(|_| !is_foreseen || is_sure());
                if !hit.contains(&group) {
                    bucket.reach.merge(Reach { hits: 1, first_case, resources: exposed.into_iter().collect() });
                    hit.push(group);
                }
                if let Some(index) = exposed {
                    let along = case.schema_of(step).root.fields_along(&explained.divergence.path);
                    let seen = (!along.is_empty() && !*conditional)
                        .then(|| along.iter().map(|field| field.name.clone()).collect());
                    bucket
                        .expose(index, Blame::new((*conditional, explained.causes.len().max(1), number), target, seen));
                }
                // Most cases are no better than those kept, and are neither measured nor copied.
                let last = bucket.examples.get(EXAMPLES - 1).map(|last| last.precedence.rank);
                if last.is_none_or(|last| plainness <= last.plainness && Rank { plainness, size: *size } <= last) {
                    let traces = judgement.traces(*standing).clone();
                    bucket.offer(Example {
                        precedence: Precedence { rank: Rank { plainness, size: *size }, number },
                        target,
                        seen: Minimal { case: case.clone(), traces, explained: explained.clone() },
                    });
                }
            }
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.counts.merge(other.counts);
        for (group, theirs) in other.buckets {
            let bucket = self.buckets.entry(group).or_default();
            bucket.reach.merge(theirs.reach);
            theirs.exposures.into_iter().for_each(|(index, exposure)| bucket.expose(index, exposure));
            theirs.examples.into_iter().for_each(|example| bucket.offer(example));
        }
    }
}

fn groups(case: &Case, Sighting { standing, explained }: &Sighting) -> impl Iterator<Item = Group> {
    let Explained { divergence, causes, panic } = explained;
    let unexplained = causes.is_empty().then(|| {
        let schema = case.schema_of(&case.steps[divergence.step]);
        let field = schema.root.fields_along(&divergence.path).pop().map(|field| (kind(&field.ty), field.mode));
        Origin::Unexplained {
            oracle: divergence.oracle(),
            class: divergence.class,
            sdk: schema.sdk,
            field,
            panic: *panic,
        }
    });
    let origins = causes.iter().map(Origin::Caused).chain(unexplained);
    origins.map(|origin| Group { standing: *standing, severity: divergence.severity, origin })
}

fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::String | Type::Bool | Type::Int | Type::Float => "scalar",
        Type::Dynamic => "dynamic",
        Type::List(_) => "list",
        Type::Set(_) => "set",
        Type::Map(_) => "map",
        Type::Object(_) => "object",
    }
}

impl Group {
    pub fn quirk(&self) -> Option<Quirk> {
        match self.origin {
            Origin::Caused(quirk) => Some(quirk),
            Origin::Unexplained { .. } => None,
        }
    }
}

/// The name under which shards' groups are joined.
impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} ", self.standing, self.severity)?;
        match self.origin {
            Origin::Caused(quirk) => f.write_str(quirk.name()),
            Origin::Unexplained { oracle, class, sdk, field, panic } => {
                write!(f, "{oracle} {class} {sdk} {field:?}")?;
                panic.iter().try_for_each(|site| write!(f, " {site}"))
            }
        }
    }
}

impl Default for Reach {
    fn default() -> Self {
        Self { hits: 0, first_case: u64::MAX, resources: SortedSet::new() }
    }
}

impl Reach {
    pub fn merge(&mut self, other: Self) {
        self.hits = self.hits.saturating_add(other.hits);
        self.first_case = self.first_case.min(other.first_case);
        self.resources.extend(other.resources);
    }
}

impl Bucket {
    pub(super) fn expose(&mut self, resource: usize, exposure: Blame) {
        match self.exposures.get_mut(&resource) {
            Some(known) => known.merge(exposure),
            None => drop(self.exposures.insert(resource, exposure)),
        }
    }

    fn offer(&mut self, example: Example) {
        self.examples.push(example);
        self.examples.order_by_key(|example| (example.precedence, example.target));
        let mut cases = SortedSet::new();
        self.examples.retain(|example| cases.insert(example.precedence.number));
        self.examples.truncate(EXAMPLES);
    }
}
