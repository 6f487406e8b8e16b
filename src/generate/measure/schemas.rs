//! The features of a schema, and of the change from one to the next.

use std::mem::discriminant;

use crate::generate::around::Around;
use crate::generate::name::{LOADED_WORDS, TIMEOUTS};
use crate::generate::{Feature, FeatureSet};
use crate::schema::{Block, Field, ID, Mode, PlanModifier, Schema, Type};

pub fn of_schema(schema: &Schema) -> FeatureSet {
    let mut found = FeatureSet::EMPTY;
    found.insert_if(Feature::AccuratePreview, schema.flags.accurate_preview);
    block(&schema.root, Around::root(schema.sdk), &mut found);
    found
}

fn block(fields: &Block, around: Around, found: &mut FeatureSet) {
    for field in fields.declared() {
        name(&field.name, fields, found);
        behaviour(field, around, found);
        if let Some(nested) = field.ty.innermost_block() {
            let inside = around.inside(field);
            found.insert_if(Feature::PlainObject, inside.mode == Mode::Plain);
            found.insert_if(Feature::AttributeMode, inside.mode == Mode::Attribute && !inside.in_computed_only);
            block(nested, inside, found);
        }
    }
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
    let (rules, bridged) = (&field.rules, &field.bridged);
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
    ] {
        found.insert_if(feature, present);
    }
    for default in field.default.iter().chain(&bridged.default) {
        super::values::value(&field.ty, default, around.inside(field), found);
    }
}

pub fn of_release(old: &Schema, new: &Schema) -> FeatureSet {
    let mut found = FeatureSet::of(&[Feature::SecondRelease]);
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
            None => found.insert(Feature::ChangedFields),
            Some(new) if !same_layers(&old.ty, &new.ty) => found.insert(Feature::ChangedType),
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
