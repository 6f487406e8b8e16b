//! What a case is about: a resource, a data source or the provider's configuration. Each rules out some features.

use enumset::enum_set;

use super::answer::Answer;
use super::around::Around;
use super::dice::Dice;
use super::{Feature, FeatureSet, Generated, Settings, edit, features_of, fresh, marker, repair, spoil};
use crate::case::{self, Case, Op, Role, Step};
use crate::schema::{Packaging, Schema, Sdk};

use Feature::*;

const FOR_RESOURCES: FeatureSet = enum_set!(
    WriteOnly
        | AutoName
        | Unknown
        | PlanRule
        | ReadHabit
        | SemanticEquality
        | PrivateState
        | StoredState
        | DeleteBeforeReplace
        | ComputeId
        | Asset
        | CustomTimeouts
        | UseStateForUnknown
        | ReplaceIfConfigured
        | OutputDefault
        | RawStateOptIn
);
const NOT_FOR_SETTINGS: FeatureSet = enum_set!(Computed | Writes | DeclaredId | Muxed);
/// The dynamic bridge takes no overrides, and it renames `id` and `urn` and gives `name` a random default.
const NOT_FOR_DYNAMIC: FeatureSet = enum_set!(
    NameOverride
        | MaxItemsOverride
        | PulumiDefault
        | AutoName
        | CollidingNames
        | EnvDefault
        | TypeOverride
        | ComputeId
        | Asset
        | DeleteBeforeReplace
        | Muxed
        | OddName
        | DeclaredId
        | CustomTimeouts
        | AccuratePreview
        | OutputDefault
);
/// The generator can spell a stack's entry only for plain fields, whose names and values are the same in Pulumi.
const WITH_STORED_STATE: FeatureSet = enum_set!(
    StoredState
        | ForceNew
        | Refresh
        | Drift
        | Destroy
        | Fail
        | IgnoreChanges
        | AccuratePreview
        | Muxed
        | Typed
        | SecondRelease
        | ChangedFields
        | ChangedType
        | VersionUp
        | SdkMove
        | Upgrader
);

pub fn choose(dice: &mut Dice, sdk: Sdk, settings: &Settings) -> Role {
    let (role, ruled_out) = match () {
        () if dice.has(Lookup) => (Role::DataSource, FOR_RESOURCES),
        () if dice.has(Configure) => (Role::ProviderConfig, FOR_RESOURCES | NOT_FOR_SETTINGS),
        () if dice.has(StoredState) => (Role::Resource, !WITH_STORED_STATE),
        () => (Role::Resource, FeatureSet::empty()),
    };
    dice.forgo(ruled_out);
    if role != Role::Resource && sdk == Sdk::Framework {
        dice.forgo(Default.into());
    }
    if settings.dynamic_bridge {
        dice.forgo(NOT_FOR_DYNAMIC);
    }
    role
}

/// A config, and an edit of it.
pub fn without_resource(dice: &mut Dice, schema: Schema, role: Role) -> Generated {
    let op = if role == Role::DataSource { Op::Lookup } else { Op::Configure };
    dice.next_part();
    let mut config = fresh::object(dice, &schema.root, Around::root(schema.sdk));
    let mut steps = Vec::new();
    for is_last in [false, true] {
        dice.next_part();
        if is_last {
            edit::config(dice, &schema, &mut config);
        } else if dice.has(Secret) {
            marker::toggle_secret(dice, &schema, &mut config);
        }
        repair::config(dice, &schema, &mut config);
        let mut step =
            Step { json_encoded: op == Op::Configure && dice.uses_rare(JsonEncoded), ..Step::new(op, config.clone()) };
        if dice.uses(Writes) {
            let mut answer = Answer::new(dice, &schema, &config);
            answer.distort(dice, |_| true);
            step.writes = answer.into_writes();
        }
        if is_last && dice.uses(InvalidConfig) {
            step.config = spoil::spoiled(dice, &schema, &config);
        }
        let may_be_silent =
            op == Op::Lookup && schema.sdk == Sdk::Framework && schema.flags.packaging != Packaging::Muxed;
        step.fail = (is_last && dice.uses_rare(Fail))
            .then(|| if may_be_silent && dice.percent(50) { case::Fail::Silently } else { case::Fail::Early });
        steps.push(step);
    }
    let case = Case::new(vec![schema], steps);
    let is_doubtful =
        [InvalidConfig, SdkPanic, OverlappingRelations, Fail].into_iter().any(|feature| dice.has(feature));
    let meant_valid = !is_doubtful || features_of(&case).is_disjoint(enum_set!(InvalidConfig | SdkPanic | Fail));
    Generated { case, meant_valid }
}
