//! The features of the values in configs, writes and defaults.

use unicode_normalization::is_nfc;

use super::InsertIf;
use crate::generate::around::Around;
use crate::generate::validity::length;
use crate::generate::{Feature, FeatureSet};
use crate::schema::{Block, Schema, Type};
use crate::value::{Literal, Literals};

/// From here on, a double cannot tell an integer from its neighbours.
const LARGE: f64 = ((1u64 << 53) - 1) as f64;

const LONG: usize = 5;

pub fn of_config(schema: &Schema, config: &Literals) -> FeatureSet {
    let mut found = FeatureSet::empty();
    object(&schema.root, config, Around::root(schema.sdk), &mut found);
    found
}

fn object(block: &Block, entries: &Literals, around: Around, found: &mut FeatureSet) {
    for (name, literal) in entries {
        found.insert_if(Feature::ExplicitNull, matches!(literal.bare(), Literal::Null));
        if let Some(field) = block.find(name) {
            value(&field.ty, literal, around.inside(field), found);
        }
    }
}

pub fn value(ty: &Type, literal: &Literal, around: Around, found: &mut FeatureSet) {
    let element = ty.element().unwrap_or(&Type::Dynamic);
    let child = |child: &Literal, found: &mut FeatureSet| {
        found.insert_if(Feature::NullElement, matches!(child.bare(), Literal::Null));
        value(element, child, around, found);
    };
    match (ty, literal) {
        (_, Literal::Null | Literal::Bool(_)) => {}
        (_, Literal::Unknown) => *found |= Feature::LeftoverUnknown,
        (_, Literal::TypedNull(_)) => *found |= Feature::TypedNull,
        (_, Literal::Later(inner) | Literal::Secret(inner)) => {
            *found |= if matches!(literal, Literal::Later(_)) { Feature::Unknown } else { Feature::Secret };
            value(ty, inner, around, found);
        }
        (_, Literal::String(text)) => found.insert_if(Feature::NonNfc, !text.is_ascii() && !is_nfc(text)),
        (_, Literal::Number(number)) => {
            let double = number.to_f64();
            found.insert_if(Feature::LargeNumber, double.abs() >= LARGE);
            found.insert_if(Feature::Fraction, double.fract() != 0.0);
        }
        (_, Literal::List(items)) => {
            found.insert_if(Feature::LongCollection, items.len() >= LONG);
            found.insert_if(Feature::DuplicateElement, length(ty, literal) < items.len());
            items.iter().for_each(|item| child(item, found));
        }
        (Type::Object(block), Literal::Map(entries)) => object(block, entries, around, found),
        (_, Literal::Map(entries)) => {
            found.insert_if(Feature::LongCollection, entries.len() >= LONG);
            found.insert_if(Feature::SdkPanic, panics(element, entries, around));
            found.insert_if(Feature::OddKey, entries.keys().any(|key| key.len() > 1));
            entries.values().for_each(|item| child(item, found));
        }
    }
}

fn panics(element: &Type, entries: &Literals, around: Around) -> bool {
    let is_ambiguous = |key: &str| key.split_once('.').is_some_and(|(first, _)| entries.contains_key(first));
    let reads_keys_as_paths = !around.is_framework() && *element != Type::String;
    entries.keys().any(|key| around.map_panics(element) || reads_keys_as_paths && is_ambiguous(key))
}
