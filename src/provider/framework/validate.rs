//! What the framework and its stock validators refuse in a config.
//!
//! Upstream: `SchemaValidate` in framework `internal/fwserver/schema_validation.go`.

use super::values::{Types, for_provider, nested, same};
use crate::provider::Fault;
use crate::schema::{Block, Field, Presence, Type};
use crate::value::{Content, Finder, Path, Segment, Value};

pub fn validate(root: &Block, config: &Value) -> Result<(), Fault> {
    let config = for_provider(root, config);
    let verdict = Validator { root, config: &config, member: None }.object(root, &config);
    verdict.or_else(|fault| addressable(root, &config).and(Err(fault)))
}

/// The top-level fields in which `validate` finds a fault.
pub fn offenders(root: &Block, config: &Value) -> Vec<Path> {
    let config = for_provider(root, config);
    let validator = Validator { root, config: &config, member: None };
    let fields = root.fields.iter().enumerate();
    let refused = fields.filter(|(index, field)| validator.field(field, config.field(*index)).is_err());
    refused.map(|(_, field)| Path::key(&field.name)).collect()
}

/// Whether the framework's types can hold each top-level value.
pub fn representable(root: &Block, object: &Value) -> Result<(), Fault> {
    let verdict = root.fields.iter().zip(object.children()).try_for_each(|(field, value)| fits(field, value));
    verdict.or_else(|fault| addressable(root, object).and(Err(fault)))
}

/// Before all else the framework makes a path to each value. A set element is a step of its path, so
/// one that its type cannot hold fails there, and is spelt out.
fn addressable(block: &Block, object: &Value) -> Result<(), Fault> {
    fn inside(ty: &Type, value: &Value) -> Result<(), Fault> {
        match (ty, ty.element()) {
            (Type::Object(block), _) => addressable(block, value),
            (Type::Set(element), _) => all(value
                .children()
                .filter(|item| has_fraction(element, item))
                .map(|item| Err(Fault::error("a set element cannot be a step of a path").quoting(item)))),
            (_, Some(element)) => all(value.children().map(|item| inside(element, item))),
            (_, None) => Ok(()),
        }
    }
    all(block.fields.iter().zip(object.children()).map(|(field, value)| inside(&field.ty, value)))
}

/// The first fault. The framework reports every one, so it spells out whatever any of them does.
pub fn all(results: impl Iterator<Item = Result<(), Fault>>) -> Result<(), Fault> {
    let joined = results.filter_map(Result::err).reduce(|first, later| match (first, later) {
        (Fault::Error(message), Fault::Quoting { quoted, .. }) => Fault::Quoting { message, quoted },
        (Fault::Quoting { message, quoted }, Fault::Quoting { quoted: more, .. }) => {
            Fault::Quoting { message, quoted: quoted + ", " + &more }
        }
        (first, _) => first,
    });
    joined.map_or(Ok(()), Err)
}

fn refuse(field: &Field, complaint: Option<&str>) -> Result<(), Fault> {
    complaint.map_or(Ok(()), |complaint| Err(Fault::Error(format!("{} {complaint}", field.name))))
}

fn fits(field: &Field, value: &Value) -> Result<(), Fault> {
    refuse(field, has_fraction(&field.ty, value).then_some("is not a 64-bit integer"))?;
    without_repeats(field, value)
}

pub fn without_repeats(field: &Field, value: &Value) -> Result<(), Fault> {
    repeat(value)
        .map_or(Ok(()), |item| Err(Fault::Error(format!("{} has a repeated set element", field.name)).quoting(item)))
}

fn has_fraction(ty: &Type, value: &Value) -> bool {
    match (ty, value) {
        (Type::Int, Value::Number(number)) => number.as_i64().is_none(),
        (Type::Object(block), _) => {
            block.fields.iter().zip(value.children()).any(|(field, value)| has_fraction(&field.ty, value))
        }
        _ => ty.element().is_some_and(|element| value.children().any(|child| has_fraction(element, child))),
    }
}

/// Only wholly known elements are looked at, and nothing inside an object.
fn repeat(value: &Value) -> Option<&Value> {
    if matches!(value, Value::Object(_)) || !value.holds(Content::OrderedSet) {
        return None;
    }
    let members = Finder::new(if let Value::Set(items) = value { items } else { &[] });
    let repeated = |index: usize, item| {
        members.candidates(item).any(|(position, other)| position < index && same(other, item, Types::Ignored))
    };
    value.children().enumerate().find_map(|(index, item)| {
        repeated(index, item).then_some(item).or_else(|| repeat(item)).filter(|_| item.is_wholly_known())
    })
}

struct Validator<'a> {
    root: &'a Block,
    config: &'a Value,
    /// The outermost set element around the field. It is part of the path that a message spells out.
    member: Option<&'a Value>,
}

impl Validator<'_> {
    /// The fields of a null or unknown object are validated too, as nulls.
    fn object(&self, block: &Block, object: &Value) -> Result<(), Fault> {
        all(block.fields.iter().enumerate().map(|(index, field)| self.field(field, object.field(index))))
    }

    fn field(&self, field: &Field, value: &Value) -> Result<(), Fault> {
        fits(field, value)?;
        refuse(field, (field.presence == Presence::Computed && !value.is_null()).then_some("is read-only"))?;
        refuse(field, own_rules(field, value).or_else(|| self.relations(field, value)))
            .map_err(|fault| self.member.into_iter().fold(fault, Fault::quoting))?;
        match (nested(field), &field.ty) {
            (None, _) => Ok(()),
            (Some(_), Type::Object(_)) if !field.is_block() && !matches!(value, Value::Object(_)) => Ok(()),
            (Some(block), Type::Object(_)) => self.object(block, value),
            (Some(block), Type::Set(_)) => all(value
                .children()
                .map(|element| Validator { member: self.member.or(Some(element)), ..*self }.object(block, element))),
            (Some(block), _) => all(value.children().map(|element| self.object(block, element))),
        }
    }

    fn relations(&self, field: &Field, value: &Value) -> Option<&'static str> {
        let rules = &field.rules;
        if value.is_unknown() || rules.references().next().is_none() {
            return None;
        }
        // Each validator gives up at the first unknown that it meets.
        let known = |paths| self.others(field, paths).take_while(|other| !other.is_unknown());
        let (given, rivals) = (*value != Value::Null, || self.others(field, &rules.exactly_one_of));
        if given && known(&rules.conflicts_with).any(|other| *other != Value::Null) {
            Some("conflicts with another attribute")
        } else if given && known(&rules.required_with).any(|other| *other == Value::Null) {
            Some("requires another attribute")
        } else if !rules.exactly_one_of.is_empty() && !rivals().any(Value::is_unknown) {
            let count = rivals().filter(|other| **other != Value::Null).count() + usize::from(given);
            (count != 1).then_some("is in a group of which exactly one must be given")
        } else {
            None
        }
    }

    fn others<'a>(&'a self, field: &'a Field, paths: &'a [Path]) -> impl Iterator<Item = &'a Value> {
        let is_own =
            move |path: &Path| self.root.fields_along(path).pop().is_some_and(|last| std::ptr::eq(last, field));
        paths.iter().filter(move |path| !is_own(path)).filter_map(|path| self.nearest(path))
    }

    /// The value at a path, or the null or unknown on the way to it.
    fn nearest(&self, path: &Path) -> Option<&Value> {
        path.segments().iter().try_fold(self.config, |value, segment| match segment {
            _ if value.is_null() || value.is_unknown() => Some(value),
            Segment::Key(name) => value.find(name),
            Segment::Index(index) => value.items().get(*index),
        })
    }
}

fn own_rules(field: &Field, value: &Value) -> Option<&'static str> {
    match value {
        _ if value.is_null() => field.is_required().then_some("is required"),
        Value::String(text) if field.rules.non_empty && text.is_empty() => Some("must not be empty"),
        Value::List(_) | Value::Set(_) | Value::Map(_) if !field.allows_size(value.children().count()) => {
            Some("has too few or too many elements")
        }
        _ => None,
    }
}
