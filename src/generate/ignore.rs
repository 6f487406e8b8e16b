//! Paths for `ignore_changes`.

use super::around::Around;
use super::dice::Dice;
use super::{Feature, name};
use crate::schema::{Block, Field, Schema, Type};
use crate::value::{Literal, Literals, Path, Segment, Text};

/// A path that need not exist in the config. People ignore what changes, so it mostly starts at
/// one of the `changed` fields.
pub fn path(dice: &mut Dice, schema: &Schema, config: &Literals, changed: &[Text]) -> Option<Path> {
    let around = Around::root(schema.sdk);
    let preferred = dice.rotated(changed).find_map(|name| schema.root.find(name)).filter(|_| dice.percent(75));
    let field =
        preferred.into_iter().chain(dice.rotated(&schema.root.fields)).find(|field| around.may_configure(field))?;
    let mut segments = vec![Segment::from(&field.name)];
    extend(dice, &field.ty, config.get(&field.name), &mut segments);
    Some(segments.into_iter().collect())
}

fn extend(dice: &mut Dice, ty: &Type, value: Option<&Literal>, segments: &mut Vec<Segment>) {
    let must_go_on = matches!(ty, Type::Object(_))
        || matches!(ty, Type::List(_)) && (dice.has(Feature::LaterIndexIgnored) || dice.has(Feature::Wildcard));
    if !must_go_on && !dice.percent(50) {
        return;
    }
    let (items, entries) = match value.map(Literal::bare) {
        Some(Literal::List(items)) => (items.as_slice(), None),
        Some(Literal::Map(entries)) => (&[][..], Some(entries)),
        _ => (&[][..], None),
    };
    let keyed = |key: Text| (entries.and_then(|entries| entries.get(&key)), Segment::Key(key));
    let (inner, (value, segment)) = match ty {
        Type::List(element) => {
            let is_later = dice.uses_rare(Feature::LaterIndexIgnored);
            let index = match is_later {
                true => 2 + dice.below(items.len().max(2) - 1),
                // The last of a short list is often one that the state does not have yet.
                false => usize::from(dice.percent(if items.len() == 2 { 70 } else { 20 })),
            };
            (
                &**element,
                (
                    items.get(index),
                    if dice.uses_rare(Feature::Wildcard) { Segment::wildcard() } else { Segment::Index(index) },
                ),
            )
        }
        Type::Map(element) => {
            let existing = entries.and_then(|entries| entries.keys().nth(dice.below(entries.len() + 1)));
            (&**element, keyed(existing.cloned().unwrap_or_else(|| name::key(dice))))
        }
        Type::Object(block) => match settable_field(dice, block).filter(|_| dice.percent(75)) {
            Some(field) => (&field.ty, keyed(field.name.clone())),
            None => return,
        },
        _ => return,
    };
    segments.push(segment);
    extend(dice, inner, value, segments);
}

fn settable_field<'s>(dice: &mut Dice, block: &'s Block) -> Option<&'s Field> {
    dice.rotated(&block.fields).find(|field| field.presence.is_settable())
}
