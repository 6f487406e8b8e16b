//! What a case takes for granted that the provider's files do not say.

use std::fmt;

use fastrand::Rng;
use strum::VariantArray;

use super::part::is_part;
use super::{Facts, Resource};
use crate::case::Case;
use crate::generate::{Feature, FeatureSet, answers_otherwise, features_of, lacks_required};
use crate::schema::{Block, Field, PlanModifier, Presence, Schema, Sdk, Type};
use crate::sorted::Sort;
use crate::value::{Literal, Path, Text};

const ASSUMPTIONS_TRIED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// A field has a trait that the files could not have shown.
    Assumed(Vec<Text>, Trait),
    /// So has some field inside the one in question, or beside it.
    Inside(Trait),
    Beside(Trait),
    /// The provider has one of the [`HABITS`], by its words.
    Habit(&'static str),
    AnswersOtherwise,
    NumbersAreFloats,
    UpgraderPassesThrough,
    InvalidProgram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray, strum::Display)]
pub enum Trait {
    #[strum(to_string = "forces replacement")]
    ForcesReplacement,
    #[strum(to_string = "has a default")]
    HasDefault,
    #[strum(to_string = "holds integers")]
    IsInt,
    #[strum(to_string = "uses state for unknown")]
    UsesStateForUnknown,
}

const HABITS: [(Feature, &str); 7] = [
    (Feature::NullEmptySwap, "returns an empty collection for a null one, or the reverse"),
    (Feature::ZeroForUnset, "returns a zero value for a field that was not set"),
    (Feature::ReorderedSet, "returns a set in another order"),
    (Feature::TooManyItems, "returns more items than the field allows"),
    (Feature::VanishingBlock, "reads a configured block as gone"),
    (Feature::NullId, "returns a null or empty id"),
    (Feature::LeftoverUnknown, "leaves a value unknown after an apply"),
];

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Assumed(names, assumed) => write!(f, "{} {assumed}", names.join(".")),
            Self::Inside(assumed) => write!(f, "a field inside it {assumed}"),
            Self::Beside(assumed) => write!(f, "another field {assumed}"),
            Self::Habit(habit) => write!(f, "the provider {habit}"),
            Self::AnswersOtherwise => f.write_str("the provider returns a value other than a plain echo of the config"),
            Self::NumbersAreFloats => f.write_str("the case's fraction or large number is for a float"),
            Self::UpgraderPassesThrough => f.write_str("the provider's state upgrader leaves these fields as they are"),
            Self::InvalidProgram => f.write_str("the program is one that Terraform would refuse"),
        }
    }
}

impl Trait {
    pub(super) fn holds(self, field: &Field) -> bool {
        match self {
            Self::ForcesReplacement => field.requires_replace(),
            Self::HasDefault => field.default.is_some(),
            Self::IsInt => *field.ty.leaf() == Type::Int,
            Self::UsesStateForUnknown => field.plan_modifiers.contains(&PlanModifier::UseStateForUnknown),
        }
    }

    /// Whether a field that lacks it may have it all the same, for all that the files say.
    pub(super) fn is_open(self, field: &Field, sdk: Sdk, facts: Facts) -> bool {
        // A dump shows a framework's field with a default as computed.
        let may_default = if sdk == Sdk::Sdkv2 { Presence::Optional } else { Presence::OptionalComputed };
        !self.holds(field)
            && match self {
                Self::ForcesReplacement => field.presence.is_settable() && !facts.replacements,
                Self::HasDefault => field.presence == may_default && field.ty.is_scalar() && !facts.defaults,
                Self::IsInt => *field.ty.leaf() == Type::Float && !facts.integers,
                Self::UsesStateForUnknown => sdk == Sdk::Framework && field.is_computed() && !facts.plan_modifiers,
            }
    }

    pub(super) fn give(self, field: &mut Field) {
        match self {
            Self::ForcesReplacement => field.force_new = true,
            Self::HasDefault => {
                field.default = Some(match field.ty {
                    Type::String => "a".into(),
                    Type::Bool => Literal::Bool(true),
                    _ => Literal::Number(1.into()),
                });
            }
            Self::IsInt => *field.ty.leaf_mut() = Type::Int,
            Self::UsesStateForUnknown => field.plan_modifiers.push(PlanModifier::UseStateForUnknown),
        }
    }

    fn take(self, field: &mut Field) {
        match self {
            Self::ForcesReplacement => {
                field.force_new = false;
                field.plan_modifiers.retain(|&modifier| modifier != PlanModifier::RequiresReplace);
            }
            Self::HasDefault => field.default = None,
            Self::IsInt if self.holds(field) => *field.ty.leaf_mut() = Type::Float,
            Self::IsInt => {}
            Self::UsesStateForUnknown => {
                field.plan_modifiers.retain(|&modifier| modifier != PlanModifier::UseStateForUnknown)
            }
        }
    }
}

impl Condition {
    /// No echo can bear it out.
    pub fn is_of_cloud(&self) -> bool {
        matches!(self, Self::Habit(_) | Self::AnswersOtherwise)
    }

    /// What it says of the field at `from`, said of another field that is like it.
    pub fn moved(&self, from: &[Text], to: &[Text]) -> Self {
        match self {
            Self::Assumed(names, assumed) if names == from => Self::Assumed(to.into(), *assumed),
            Self::Assumed(names, assumed) if names.starts_with(from) => Self::Inside(*assumed),
            Self::Assumed(_, assumed) => Self::Beside(*assumed),
            other => other.clone(),
        }
    }

    /// The case without this assumption about a field, if it is one.
    pub fn withdrawn_from(&self, case: &Case) -> Option<Case> {
        let Self::Assumed(names, assumed) = self else { return None };
        let mut case = case.clone();
        case.schemas.iter_mut().filter_map(|schema| schema.root.field_mut(names)).for_each(|field| assumed.take(field));
        case.check().is_ok().then_some(case)
    }
}

impl Resource {
    /// Gives a few fields a trait, the same in each release.
    pub(super) fn assume_something(&self, releases: &mut Vec<Schema>, rng: &mut Rng) {
        let mut all = Vec::new();
        walk(&releases[0].root, &mut Vec::new(), &mut |names, _| all.push(names.to_vec()));
        for _ in 0..ASSUMPTIONS_TRIED {
            let (Some(names), Some(assumed)) = (rng.choice(&all), rng.choice(Trait::VARIANTS)) else { return };
            let mut changed = releases.clone();
            for schema in &mut changed {
                let sdk = schema.sdk;
                let open = schema.root.field_mut(names).filter(|field| assumed.is_open(field, sdk, self.facts));
                open.into_iter().for_each(|field| assumed.give(field));
                schema.resolve();
            }
            if changed.iter().all(|schema| schema.check(&mut Path::default()).is_ok()) {
                *releases = changed;
            }
        }
    }

    /// Read from the case itself, so that they stay true however it is shrunk.
    pub fn conditions(&self, case: &Case) -> Vec<Condition> {
        self.conditions_given(case, features_of(case))
    }

    /// For a caller that has the case's features already.
    pub fn conditions_given(&self, case: &Case, features: FeatureSet) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (part, whole) in case.schemas.iter().zip(self.wholes(case)) {
            assumptions(&part.root, &whole.root, &mut Vec::new(), &mut conditions);
        }
        let habits = HABITS.iter().filter(|(feature, _)| features.contains(*feature));
        let habits: Vec<_> = habits.map(|(_, words)| Condition::Habit(words)).collect();
        let has_float = || case.schemas.iter().any(|schema| schema.root.any(&|field| *field.ty.leaf() == Type::Float));
        let odd_number = features.contains(Feature::Fraction) || features.contains(Feature::LargeNumber);
        let others = [
            (habits.is_empty() && answers_otherwise(case), Condition::AnswersOtherwise),
            (!self.facts.integers && odd_number && has_float(), Condition::NumbersAreFloats),
            (case.schemas.windows(2).any(|pair| pair[0].version < pair[1].version), Condition::UpgraderPassesThrough),
            (features.contains(Feature::InvalidConfig), Condition::InvalidProgram),
        ];
        conditions.extend(habits.into_iter().chain(others.into_iter().filter_map(|(holds, one)| holds.then_some(one))));
        conditions.order();
        conditions.dedup();
        conditions
    }

    /// A test of whether a smaller case is still this resource's, and takes no more for granted than `case`.
    pub fn admits_cuts_of(&self, case: &Case) -> impl Fn(&Case) -> bool + use<'_> {
        let incomplete = |case: &Case| {
            let configured = case.steps.iter().filter(|step| step.op.has_config());
            configured.filter(|step| lacks_required(&case.schema_of(step).root, &step.config)).count()
        };
        let (granted, were_incomplete) = (self.conditions(case), incomplete(case));
        move |smaller| {
            smaller.schemas.iter().zip(self.wholes(smaller)).all(|(part, whole)| is_part(part, whole))
                && incomplete(smaller) <= were_incomplete
                && self.conditions(smaller).iter().all(|condition| granted.contains(condition))
        }
    }
}

fn assumptions(part: &Block, whole: &Block, names: &mut Vec<Text>, found: &mut Vec<Condition>) {
    for (field, real) in part.declared().filter_map(|field| Some((field, whole.find(&field.name)?))) {
        names.push(field.name.clone());
        let assumed = Trait::VARIANTS.iter().filter(|one| one.holds(field) && !one.holds(real));
        found.extend(assumed.map(|&one| Condition::Assumed(names.clone(), one)));
        if let Some((part, whole)) = field.ty.innermost_block().zip(real.ty.innermost_block()) {
            assumptions(part, whole, names, found);
        }
        names.pop();
    }
}

/// Visits each declared field with the names on the way to it.
pub fn walk(block: &Block, names: &mut Vec<Text>, visit: &mut impl FnMut(&[Text], &Field)) {
    for field in block.declared() {
        names.push(field.name.clone());
        visit(names, field);
        field.ty.innermost_block().into_iter().for_each(|inner| walk(inner, names, visit));
        names.pop();
    }
}
