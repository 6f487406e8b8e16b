//! The planned state: the SDK's edits, laid over the stored state.
//!
//! The SDK builds it from loose scalars and sizes, and an element exists if anything at all is
//! left under it. So `None` here means "left no trace", which is not the same as null.
//!
//! Upstream: `InstanceDiff.Apply` in sdk `terraform/diff.go`.

use super::change::{FieldDiff, Key, To};
use super::data::{Data, set_value};
use super::diff::is_blank;
use super::identity::Identity;
use crate::provider::Fault;
use crate::schema::{Block, Field, Type};
use crate::sorted::Sort;
use crate::value::{Text, Value};

pub fn state(root: &Block, stored: &[Data], change: &FieldDiff) -> Result<Value, Fault> {
    let planner = Planner { root, root_change: change };
    let state = root.object(|index, field| {
        let (old, change) = (&stored[index], change.at(index));
        match (&field.ty, field.ty.nested()) {
            (Type::Set(element), Some(_)) => planner.blocks(field, element, old, change),
            _ => planner.field(field, true, old, change).unwrap_or(Value::Null),
        }
    });
    if !mistyped(&state)?.is_empty() {
        Err(Fault::error("the SDK made up a set element of the wrong type"))
    } else {
        Ok(state)
    }
}

struct Planner<'a> {
    root: &'a Block,
    root_change: &'a FieldDiff,
}

impl Planner<'_> {
    /// `in_block` is false in the elements of an attribute, whose fields count as optional.
    fn field(&self, field: &Field, in_block: bool, old: &Data, change: &FieldDiff) -> Option<Value> {
        match &field.ty {
            Type::List(element) | Type::Set(element) if field.is_block() => {
                Some(self.blocks(field, element, old, change))
            }
            // Below the top level, the SDK files a set attribute of objects under a wrong name.
            Type::Set(_) if field.ty.nested().is_some() => Some(Value::Null),
            Type::String if in_block && field.is_required() && old.is_absent() && change.is_empty() => {
                Some(empty_string())
            }
            ty if ty.is_scalar() => scalar(old.scalar(), change.to(), *ty == Type::String),
            _ => self.attribute(field, old, change),
        }
    }

    fn blocks(&self, field: &Field, element: &Type, old: &Data, change: &FieldDiff) -> Value {
        let size = match change.to() {
            Some(To::Unknown) => return Value::Unknown,
            Some(To::Size(size)) => Some(*size),
            _ => old.size(),
        };
        let object = |old: &Data, change: &FieldDiff| {
            let block = element.nested()?;
            traced_object(block, |index, inner| self.field(inner, field.is_block(), old.at(index), change.at(index)))
        };
        if matches!(field.ty, Type::List(_)) {
            let items = (0..size.unwrap_or(0)).map(|index| {
                let (old, change) = (old.at(index), change.at(index));
                let exists = !old.is_absent() || change.any(element, &|_, to| *to != To::Removed);
                exists.then(|| object(old, change)).flatten().unwrap_or_else(|| Data::Absent.to_value(element))
            });
            return Value::List(items.collect());
        }
        // An element survives unless all its edits remove things. So one that is going away
        // stays, as a spurious element, if it holds an empty nested block or a computed blank.
        let survives = |change: &FieldDiff| change.any(element, &|_, to| !matches!(to, To::Removed | To::Size(0)));
        let survivors: Vec<_> = members(old, change).filter(|(_, change)| survives(change)).collect();
        let items = match (survivors.is_empty(), change.to()) {
            (true, Some(To::Size(0))) => Vec::new(),
            (true, _) => old.members().iter().map(|(_, item)| item.to_value(element)).collect(),
            (false, _) => survivors.into_iter().filter_map(|(old, change)| object(old, change)).collect(),
        };
        set_value(element, items, size.unwrap_or(0))
    }

    fn attribute(&self, field: &Field, old: &Data, change: &FieldDiff) -> Option<Value> {
        let element = field.ty.element()?;
        let size = match change.to() {
            Some(To::Unknown) => return Some(Value::Unknown),
            Some(To::Size(0)) => return Some(field.ty.empty()),
            Some(To::Size(size)) => *size,
            _ if old.is_absent() && change.is_empty() => return None,
            _ => old.size().unwrap_or(0),
        };
        let mut overlay = Overlay { keeps_blanks: *element == Type::String, lost_some: false };
        let mut items = match &field.ty {
            Type::Map(_) => return Some(overlay.entries(old, change)),
            ty => overlay.items(ty, element, old, change),
        };
        let is_list = matches!(field.ty, Type::List(_));
        if is_list {
            overlay.lost_some |= items.iter().skip(size).any(Option::is_some);
            items.resize(size, None);
            // The SDK fills the gaps in a list of strings, and in no other.
            items
                .iter_mut()
                .filter(|item| item.is_none() && overlay.keeps_blanks)
                .for_each(|gap| *gap = Some(empty_string()));
        }
        let recounted = overlay.lost_some && !self.resized_at_top(field);
        let size = if recounted { items.iter().flatten().count() } else { size };
        Some(sequence(&field.ty, element, items, size))
    }

    /// The SDK looks for an attribute's size edit by its bare name, so among the top-level fields.
    fn resized_at_top(&self, field: &Field) -> bool {
        let top = self.root.position(&field.name);
        top.is_some_and(|index| self.root.fields[index].ty.is_sequence() && self.root_change.at(index).edit.is_some())
    }
}

/// The inside of one collection attribute, where the SDK no longer consults the schema.
struct Overlay {
    /// Empty strings survive only directly in the attribute.
    keeps_blanks: bool,
    lost_some: bool,
}

impl Overlay {
    fn any(&mut self, ty: &Type, old: &Data, change: &FieldDiff) -> Option<Value> {
        let element = match ty {
            Type::Object(block) => {
                return traced_object(block, |index, field| self.any(&field.ty, old.at(index), change.at(index)));
            }
            Type::List(element) | Type::Set(element) | Type::Map(element) => element,
            _ => return self.scalar(old.scalar(), change),
        };
        let size = match change.to() {
            Some(To::Unknown) => {
                // A map that becomes unknown has its old entries removed all the same.
                self.lost_some |= !change.inner.is_empty();
                return Some(Value::Unknown);
            }
            Some(To::Size(size)) => Some(*size),
            _ => old.size(),
        };
        let (value, traced) = if matches!(ty, Type::Map(_)) {
            let map = self.entries(old, change);
            let traced = !map.is_empty_collection() || *old == Data::NullMap;
            (map, traced)
        } else {
            let items = self.items(ty, element, old, change);
            let traced = items.iter().any(Option::is_some);
            (sequence(ty, element, items, size.unwrap_or(0)), traced)
        };
        if size.is_some() { Some(value) } else { traced.then_some(Value::Null) }
    }

    fn scalar(&mut self, old: Option<&Value>, change: &FieldDiff) -> Option<Value> {
        let value = scalar(old, change.to(), self.keeps_blanks);
        self.lost_some |= value.is_none() && !change.is_empty();
        value
    }

    fn items(&mut self, ty: &Type, element: &Type, old: &Data, change: &FieldDiff) -> Vec<Option<Value>> {
        if matches!(ty, Type::Set(_)) {
            return members(old, change).map(|(old, change)| self.any(element, old, change)).collect();
        }
        let edited = change.inner.last().map_or(0, |(key, _)| if let Key::Position(last) = key { last + 1 } else { 0 });
        (0..old.size().unwrap_or(0).max(edited))
            .map(|index| self.any(element, old.at(index), change.at(index)))
            .collect()
    }

    fn entries(&mut self, old: &Data, change: &FieldDiff) -> Value {
        let edited =
            change.inner.iter().filter_map(|(key, _)| if let Key::Entry(key) = key { Some(key) } else { None });
        let mut keys: Vec<_> = old.entries().iter().map(|(key, _)| key).chain(edited).collect();
        keys.order();
        keys.dedup();
        let entry = |key: &Text| Some((key.clone(), self.scalar(old.entry(key), change.of(&Key::Entry(key.clone())))?));
        Value::Map(keys.into_iter().filter_map(entry).collect())
    }
}

fn scalar(old: Option<&Value>, to: Option<&To>, keeps_blank: bool) -> Option<Value> {
    match to {
        None => old.cloned(),
        Some(To::Unknown) => Some(Value::Unknown),
        Some(To::Value(value)) if !(is_blank(old) && is_blank(Some(value))) => Some(value.clone()),
        Some(To::Value(_) | To::Blank) => keeps_blank.then(empty_string),
        Some(To::Removed | To::Size(_)) => None,
    }
}

fn empty_string() -> Value {
    Value::String(Text::default())
}

fn traced_object(block: &Block, mut field: impl FnMut(usize, &Field) -> Option<Value>) -> Option<Value> {
    let mut traced = false;
    let object = block.object(|index, inner| field(index, inner).inspect(|_| traced = true).unwrap_or(Value::Null));
    traced.then_some(object)
}

/// Each set element that is stored or edited, with its edits.
fn members<'a>(old: &'a Data, change: &'a FieldDiff) -> impl Iterator<Item = (&'a Data, &'a FieldDiff)> {
    let stored = old.members().iter().map(move |(identity, item)| (item, change.of(&Key::Member(*identity))));
    let is_new = move |identity: &Identity| old.member(*identity).is_none();
    let added = change.inner.iter().filter(move |(key, _)| matches!(key, Key::Member(identity) if is_new(identity)));
    stored.chain(added.map(|(_, change)| (&Data::Absent, change)))
}

fn sequence(ty: &Type, element: &Type, mut items: Vec<Option<Value>>, size: usize) -> Value {
    if matches!(ty, Type::Set(_)) {
        return set_value(element, items.into_iter().flatten().collect(), size);
    }
    items.resize(size, None);
    Value::List(items.into_iter().map(|item| item.unwrap_or_else(|| Data::Absent.to_value(element))).collect())
}

/// The places at which the value holds a made-up element of the wrong type, each as the positions of the fields on the
/// way. If an element's neighbours do not have the same ones, the SDK cannot even build the collection.
fn mistyped(value: &Value) -> Result<Vec<Vec<usize>>, Fault> {
    let mut found = if matches!(value, Value::TypedNull(_)) { vec![Vec::new()] } else { Vec::new() };
    for (index, child) in value.children().enumerate() {
        let inside = mistyped(child)?;
        match (value.items().is_empty(), index) {
            (true, _) => found.extend(inside.into_iter().map(|place| [place, vec![index]].concat())),
            (false, 0) => found = inside,
            (false, _) if inside == found => {}
            (false, _) => return Err(Fault::panic("the elements of a collection have different types")),
        }
    }
    Ok(found)
}
