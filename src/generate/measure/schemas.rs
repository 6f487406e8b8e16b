//! The features of a schema, and of the change from one to the next.

use std::mem::discriminant;

use super::InsertIf;
use crate::generate::around::Around;
use crate::generate::name::{LOADED_WORDS, TIMEOUTS};

use crate::generate::{Feature, FeatureSet};
use crate::schema::{Block, Field, ID, Mode, Packaging, PlanModifier, PulumiType, Rules, Schema, Type};
use crate::value::Path;

pub fn of_schema(schema: &Schema) -> FeatureSet {
    let mut found = FeatureSet::empty();
    found.insert_if(Feature::AccuratePreview, schema.flags.accurate_preview);
    for (feature, present) in [
        (Feature::Upgrader, !schema.upgrade.is_empty()),
        (Feature::PrivateState, schema.private_state),
        (Feature::CustomTimeouts, schema.timeouts),
        (Feature::DeleteBeforeReplace, schema.flags.delete_before_replace),
        (Feature::Typed, schema.flags.typed),
        (Feature::RawStateOptIn, schema.flags.raw_state_delta),
        (Feature::Muxed, schema.flags.packaging == Packaging::Muxed),
    ] {
        found.insert_if(feature, present);
    }
    block(&schema.root, Around::root(schema.sdk), &mut found);
    let kinds = found & Feature::OverlappingRelations.needs();
    found.insert_if(Feature::OverlappingRelations, kinds.len() > 1 && relations_overlap(&schema.root));
    found
}

/// Whether relations of two kinds share a field, or one has a field inside another's.
fn relations_overlap(root: &Block) -> bool {
    fn collect(block: &Block, path: &mut Path, members: &mut [Vec<Path>; 3]) {
        for field in block.declared() {
            path.within(&field.name, |path| {
                let Rules { conflicts_with, exactly_one_of, required_with, .. } = &field.rules;
                for (all, others) in members.iter_mut().zip([conflicts_with, exactly_one_of, required_with]) {
                    all.extend(others.iter().chain((!others.is_empty()).then_some(&*path)).cloned());
                }
                match (&field.ty, field.ty.nested()) {
                    (Type::List(_), Some(nested)) => path.within(0, |path| collect(nested, path, members)),
                    (_, nested) => nested.into_iter().for_each(|nested| collect(nested, path, members)),
                }
            });
        }
    }
    let mut members = <[Vec<Path>; 3]>::default();
    collect(root, &mut Path::default(), &mut members);
    (0..3).any(|kind| members[kind].iter().any(|one| members[(kind + 1) % 3].iter().any(|other| one.overlaps(other))))
}

fn block(fields: &Block, around: Around, found: &mut FeatureSet) {
    for field in fields.declared() {
        name(&field.name, fields, found);
        found.insert_if(Feature::CollidingNames, collides(field, fields));
        behaviour(field, around, found);
        if let Some(nested) = field.ty.innermost_block() {
            let inside = around.inside(field);
            found.insert_if(Feature::PlainObject, inside.mode == Mode::Plain);
            found.insert_if(Feature::AttributeMode, inside.mode == Mode::Attribute && !inside.in_computed_only);
            block(nested, inside, found);
        }
    }
}

fn collides(field: &Field, siblings: &Block) -> bool {
    let is_sibling = |name: &str| name != field.name && siblings.find(name).is_some();
    // An underscore before a digit leaves no trace in camel case.
    let before_digits = || {
        field
            .name
            .match_indices('_')
            .map(|(at, _)| at)
            .filter(|at| field.name[at + 1..].starts_with(|next: char| next.is_ascii_digit()))
    };
    field.bridged.name.as_deref().is_some_and(is_sibling)
        || before_digits().any(|at| is_sibling(&[&field.name[..at], &field.name[at + 1..]].concat()))
}

fn name(name: &str, siblings: &Block, found: &mut FeatureSet) {
    found.insert_if(Feature::DeclaredId, name == ID);
    found.insert_if(Feature::Timeouts, name == TIMEOUTS);
    found.insert_if(Feature::OddName, LOADED_WORDS.contains(&name) || name.bytes().any(|byte| byte.is_ascii_digit()));
    if let Some(stem) = name.strip_suffix('s') {
        let is_singular = |other: &str| {
            other == stem
                || Some(other) == stem.strip_suffix('e')
                || other.strip_suffix('y').is_some_and(|root| Some(root) == stem.strip_suffix("ie"))
        };
        found.insert_if(Feature::PluralSiblings, siblings.fields.iter().any(|other| is_singular(&other.name)));
    }
}

fn behaviour(field: &Field, around: Around, found: &mut FeatureSet) {
    let (rules, own, bridged) = (&field.rules, &field.behaviours, &field.bridged);
    for (feature, present) in [
        (Feature::NestedCollection, field.ty.element().and_then(Type::element).is_some()),
        (Feature::Dynamic, matches!(field.ty, Type::Dynamic)),
        (Feature::Computed, field.is_computed() && field.default.is_none() && !around.is_resource_id(field)),
        (Feature::ForceNew, field.requires_replace()),
        (Feature::UseStateForUnknown, field.plan_modifiers.contains(&PlanModifier::UseStateForUnknown)),
        (Feature::Default, field.default.is_some()),
        (Feature::MaxItemsOne, field.max_items == Some(1)),
        (Feature::SizeLimit, field.min_items > 0 || field.max_items > Some(1)),
        (Feature::Sensitive, field.sensitive),
        (Feature::WriteOnly, field.write_only),
        (Feature::ConflictsWith, !rules.conflicts_with.is_empty()),
        (Feature::ExactlyOneOf, !rules.exactly_one_of.is_empty()),
        (Feature::RequiredWith, !rules.required_with.is_empty()),
        (Feature::NonEmpty, rules.non_empty),
        (Feature::NameOverride, bridged.name.is_some()),
        (Feature::MaxItemsOverride, bridged.max_items_one.is_some()),
        (Feature::PulumiDefault, bridged.default.is_some()),
        (Feature::AutoName, bridged.auto_name),
        (Feature::DiffSuppress, own.diff_suppress.is_some()),
        (Feature::StateFunc, own.state_func.is_some()),
        (Feature::PartialHash, own.in_hash),
        (Feature::DefaultFunc, own.default_is_func),
        (Feature::PlanRule, own.on_plan.is_some()),
        (Feature::SemanticEquality, own.semantic_equality.is_some()),
        (Feature::ReplaceIfConfigured, field.plan_modifiers.contains(&PlanModifier::RequiresReplaceIfConfigured)),
        (Feature::ReadHabit, own.on_read.is_some()),
        (Feature::EnvDefault, bridged.from_env),
        (Feature::TypeOverride, bridged.pulumi_type == Some(PulumiType::String)),
        (Feature::ComputeId, bridged.is_id),
        (Feature::OutputDefault, bridged.output_default.is_some()),
        (Feature::Asset, field.is_asset()),
    ] {
        found.insert_if(feature, present);
    }
    for default in field.default.iter().chain(&bridged.default).chain(&bridged.output_default) {
        super::values::value(&field.ty, default, around.inside(field), found);
    }
}

pub fn of_release(old: &Schema, new: &Schema) -> FeatureSet {
    let mut found = FeatureSet::only(Feature::SecondRelease);
    found.insert_if(Feature::VersionUp, new.version > old.version);
    found.insert_if(Feature::VersionDown, new.version < old.version);
    found.insert_if(Feature::SdkMove, new.sdk != old.sdk);
    changes(&old.root, &new.root, &mut found);
    found
}

fn changes(old: &Block, new: &Block, found: &mut FeatureSet) {
    found.insert_if(Feature::ChangedFields, old.fields.len() != new.fields.len());
    for old in &old.fields {
        match new.find(&old.name) {
            None => *found |= Feature::ChangedFields,
            Some(new) if !same_layers(&old.ty, &new.ty) => *found |= Feature::ChangedType,
            Some(new) => {
                let same_defaults = old.default == new.default && old.bridged.default == new.bridged.default;
                found.insert_if(Feature::ChangedDefault, !same_defaults);
                found.insert_if(Feature::ChangedMaxItems, old.max_items != new.max_items);
                if let Some((old, new)) = old.ty.innermost_block().zip(new.ty.innermost_block()) {
                    changes(old, new, found);
                }
            }
        }
    }
}

/// Whether two types are the same down to any nested fields.
fn same_layers(a: &Type, b: &Type) -> bool {
    discriminant(a) == discriminant(b) && a.element().zip(b.element()).is_none_or(|(a, b)| same_layers(a, b))
}
