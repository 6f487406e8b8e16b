//! What an upgrade of the provider changes for a program, and the cases that ask what it does to a stack.

use serde::{Deserialize, Serialize};

use super::config::{Sample, complete, wrapped};
use crate::bridge::naming;
use crate::case::{Case, Op, Step};
use crate::generate::capacity;
use crate::schema::{Block, Field, FieldNaming, ID, Migration, Naming, Schema, StateChange, Type};
use crate::value::{Literal, Literals, Number, Text};

/// A property that a program can no longer write or read as it did.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Break {
    pub resource: String,
    /// In Terraform's names.
    pub field: String,
    /// Each is its name and type in Pulumi.
    pub before: String,
    pub after: String,
}

pub(super) fn breaks(resource: &str, older: &Schema, newer: &Schema) -> Vec<Break> {
    fn compare(blocks: [(&Block, &Naming); 2], around: &str, found: &mut impl FnMut(String, [String; 2])) {
        let [(older, old_names), (newer, new_names)] = blocks;
        for (old, old_named) in older.fields.iter().zip(&old_names.fields) {
            let Some((new, new_named)) = newer.position(&old.name).map(|at| (&newer.fields[at], &new_names.fields[at]))
            else {
                continue;
            };
            let (field, declared) =
                (format!("{around}{}", old.name), [declaration(old, old_named), declaration(new, new_named)]);
            if declared[0] != declared[1] {
                found(field, declared);
            } else if let Some((older, newer)) = old.ty.innermost_block().zip(new.ty.innermost_block()) {
                compare([(older, &old_named.nested), (newer, &new_named.nested)], &format!("{field}."), found);
            }
        }
    }
    let mut breaks = Vec::new();
    let mut found =
        |field, [before, after]: [String; 2]| breaks.push(Break { resource: resource.into(), field, before, after });
    compare([(&older.root, &naming(older)), (&newer.root, &naming(newer))], "", &mut found);
    breaks
}

fn declaration(field: &Field, named: &FieldNaming) -> String {
    fn spelt(ty: &Type) -> String {
        match ty {
            Type::List(element) | Type::Set(element) => format!("{}[]", spelt(element)),
            Type::Map(element) => format!("map of {}", spelt(element)),
            Type::Int | Type::Float => "number".into(),
            Type::String => "string".into(),
            Type::Bool => "boolean".into(),
            Type::Dynamic => "any".into(),
            Type::Object(_) => "object".into(),
        }
    }
    format!("{}: {}", named.name, spelt(field.ty.element().filter(|_| named.flattened).unwrap_or(&field.ty)))
}

/// The least that an upgrader must do for Terraform to read the older state.
pub(super) fn assumed_migrations(older: &Schema, newer: &Schema) -> Vec<Migration> {
    let migration = |field: &Field| {
        let old = &older.root.find(&field.name)?.ty;
        let change = match (old.is_sequence(), field.ty.is_sequence()) {
            (true, false) => StateChange::Unwrap,
            (false, true) => StateChange::Wrap,
            _ if old.is_scalar() && field.ty.is_scalar() && *old != field.ty => StateChange::Keep,
            _ => return None,
        };
        Some(Migration { field: field.name.clone(), change, from: None })
    };
    newer.root.declared().filter(|_| older.version < newer.version).filter_map(migration).collect()
}

/// One of the ways in which a stack meets an upgrade, with a program that means what it did before.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    sets_fields: bool,
    refreshes: bool,
    without_raw_state: bool,
}

impl Crossing {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            sets_fields: bits & 4 == 0,
            refreshes: bits & 2 != 0,
            without_raw_state: bits & 1 != 0,
        })
    }

    /// With one release, it is the bridge that is upgraded.
    pub(super) fn case(self, releases: Vec<Schema>) -> Case {
        let (older, schema) = (&releases[0], releases.len() - 1);
        let is_wanted =
            |names: &[Text], field: &Field| self.sets_fields && field.presence.is_settable() && names != [ID];
        let mut config = Sample::First.object(&older.root, &is_wanted);
        // A release may allow fewer elements than the one before.
        let second = Sample::Second.object(&older.root, &is_wanted);
        for field in older.root.declared().filter(|field| field.min_items < 2 && capacity(field) > 1) {
            if let (Some(Literal::List(items)), Some(Literal::List(more))) =
                (config.get_mut(&field.name), second.get(&field.name))
            {
                items.extend(more.iter().cloned());
            }
        }
        complete(&older.root, &mut config, older.sdk);
        let again = Step { schema, ..Step::new(Op::Up, rewritten(&config, &releases[schema])) };
        let refresh = self.refreshes.then(|| Step { schema, ..Step::new(Op::Refresh, Literals::new()) });
        let mut steps: Vec<_> = [Step::new(Op::Up, config)].into_iter().chain(refresh).chain([again]).collect();
        steps[1].without_raw_state = self.without_raw_state;
        Case::new(releases, steps)
    }
}

/// The same steps, as if the newest release had always been in use. `None` if the case has no other.
pub fn without_upgrade(case: &Case) -> Option<Case> {
    let [.., _, newest] = &case.schemas[..] else { return None };
    let step = |step: &Step| {
        let mut same = Step { schema: 0, ..step.clone() };
        if step.schema + 1 < case.schemas.len() {
            same.config = if step.op.has_config() { rewritten(&step.config, newest) } else { Literals::new() };
            same.writes = reshaped_object(&step.writes, &newest.root, &|_| true);
            same.ignore_changes.retain(|path| newest.root.type_at(path).is_some());
        }
        same
    };
    Some(Case::new(vec![newest.clone()], case.steps.iter().map(step).collect()))
}

/// A config as its author would write it for another release.
fn rewritten(config: &Literals, schema: &Schema) -> Literals {
    let mut config = reshaped_object(config, &schema.root, &|field| field.presence.is_settable());
    complete(&schema.root, &mut config, schema.sdk);
    config
}

fn reshaped_object(object: &Literals, block: &Block, may_have: &dyn Fn(&Field) -> bool) -> Literals {
    let entry = |(name, value): (&Text, &Literal)| {
        let field = block.find(name).filter(|field| may_have(field))?;
        let mut value = reshaped(value, &field.ty, may_have);
        if let Literal::List(items) = value.bare_mut() {
            items.truncate(capacity(field));
        }
        Some((name.clone(), value))
    };
    object.iter().filter_map(entry).collect()
}

fn reshaped(value: &Literal, ty: &Type, may_have: &dyn Fn(&Field) -> bool) -> Literal {
    let inner = |value, ty| reshaped(value, ty, may_have);
    match (value, ty) {
        (Literal::Null | Literal::Unknown | Literal::TypedNull(_), _) | (_, Type::Dynamic) => value.clone(),
        (Literal::Secret(value), _) => Literal::Secret(inner(value, ty).into()),
        (Literal::Later(value), _) => Literal::Later(inner(value, ty).into()),
        (Literal::List(items), Type::List(element) | Type::Set(element)) => {
            Literal::List(items.iter().map(|item| inner(item, element)).collect())
        }
        (Literal::List(items), _) => items.first().map_or(Literal::Null, |item| inner(item, ty)),
        (_, Type::List(element) | Type::Set(element)) => Literal::List(vec![inner(value, element)]),
        (Literal::Map(object), Type::Object(block)) => Literal::Map(reshaped_object(object, block, may_have)),
        (Literal::Map(entries), Type::Map(element)) => {
            Literal::Map(entries.iter().map(|(key, entry)| (key.clone(), inner(entry, element))).collect())
        }
        (Literal::Number(_) | Literal::Bool(_), Type::String) => {
            serde_json::to_string(value).unwrap_or_default().as_str().into()
        }
        (Literal::String(text), Type::Int | Type::Float) => {
            Number::parse(text).map_or(Sample::First.leaf(ty), Literal::Number)
        }
        (Literal::String(_), Type::String)
        | (Literal::Number(_), Type::Int | Type::Float)
        | (Literal::Bool(_), Type::Bool) => value.clone(),
        _ => wrapped(ty, Sample::First.leaf(ty.leaf())),
    }
}
