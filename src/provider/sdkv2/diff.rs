//! How the SDK finds the edits between a stored state and what it takes for the config.
//!
//! Upstream: `schemaMap.diff` in sdk `helper/schema/schema.go`.

use super::change::{Edit, FieldDiff, Key, To};
use super::data::{Data, Pending, zero_scalar};
use super::identity::Identity;
use super::intake::default_of;
use crate::schema::{Block, Field, ID, Sameness, Type};
use crate::sorted::Sort;
use crate::value::{Phase, Text, Value};

/// `config` is the raw one, which only the provider's own functions look at.
pub fn between(
    root: &Block,
    stored: &[Data],
    wanted: &[Data],
    config: &Value,
    creating: bool,
    phase: Phase,
) -> FieldDiff {
    let scope = Scope::top(creating, phase);
    let is_kept = |index: usize, field: &Field| {
        field.behaviours.diff_suppress == Some(Sameness::Removed)
            && !creating
            && config.field(index).is_empty_collection()
    };
    let fields = root.fields.iter().enumerate().filter(|(index, field)| field.name != ID && !is_kept(*index, field));
    FieldDiff::new(
        None,
        fields.map(|(index, field)| (Key::Position(index), scope.field(field, &stored[index], &wanted[index]))),
    )
}

/// The edit to a scalar that the provider has made ForceNew. Nothing is suppressed this time.
pub fn forced_new(field: &Field, old: &Data, new: &Data) -> FieldDiff {
    // An unknown string reads as empty by now, which a computed field takes for "unset".
    if field.is_computed()
        && field.ty == Type::String
        && !is_blank(old.scalar())
        && new.scalar().is_some_and(Value::is_unknown)
    {
        return FieldDiff::default();
    }
    let flags = Flags { force_new: true, ..Flags::of(field) };
    Scope::top(false, Phase::Preview).normalised(field, flags, old, new)
}

/// The edits to a computed field that the provider plans itself, as unknown if there is no `new`.
pub fn set_by_provider(field: &Field, old: &Data, new: Option<&Data>, creating: bool) -> FieldDiff {
    let flags = Flags { customized: true, ..Flags::of(field) };
    let unknown = if field.ty.is_scalar() { Data::Scalar(Value::Unknown) } else { Data::Pending(Pending::Whole) };
    Scope::top(creating, Phase::Preview).any(&field.ty, flags, old, new.unwrap_or(&unknown))
}

#[derive(Clone, Copy)]
struct Scope {
    creating: bool,
    /// State functions run only in the plan.
    phase: Phase,
    /// Once a set changes, all that its elements hold is spelt out, changed or not.
    in_changed_set: bool,
    /// No defaults apply in a set element that the config no longer has.
    in_removed_member: bool,
}

/// What a field, or a collection on behalf of its elements, says about edits.
#[derive(Clone, Copy)]
struct Flags {
    computed: bool,
    force_new: bool,
    /// The new value is the provider's own, so an empty string does not leave the old one.
    customized: bool,
}

impl Flags {
    fn of(field: &Field) -> Self {
        Self { computed: field.is_computed(), force_new: field.force_new, customized: false }
    }

    fn edit(self, to: To, differs: bool) -> Option<Edit> {
        Some(Edit { replaces: self.force_new && (differs || to == To::Unknown), to })
    }

    fn unknown(self) -> Option<Edit> {
        self.edit(To::Unknown, true)
    }

    fn resize(self, old: usize, new: usize) -> Option<Edit> {
        self.edit(To::Size(new), old != new)
    }

    /// A computed field takes an empty string for "unset": it keeps a value, or awaits one.
    fn assign(self, old: Option<&Value>, new: Option<&Value>) -> Option<Edit> {
        match (is_blank(old), new.filter(|_| !is_blank(new))) {
            (_, Some(Value::Unknown)) => self.unknown(),
            (_, Some(value)) => self.edit(To::Value(value.clone()), old != new),
            (blank, None) if self.computed && (blank || self.customized) => self.unknown(),
            (false, None) if self.computed => None,
            (true, None) => self.edit(To::Blank, false),
            (false, None) => self.edit(To::Value(Value::String(Text::default())), true),
        }
    }
}

/// The SDK keeps scalars as text, in which a missing one and an empty string are the same.
pub fn is_blank(value: Option<&Value>) -> bool {
    value.is_none_or(|value| matches!(value, Value::String(text) if text.is_empty()))
}

fn text_of(value: Option<&Value>) -> &str {
    if let Some(Value::String(text)) = value { text } else { "" }
}

impl Scope {
    fn top(creating: bool, phase: Phase) -> Self {
        Self { creating, phase, in_changed_set: false, in_removed_member: false }
    }

    fn field(self, field: &Field, old: &Data, new: &Data) -> FieldDiff {
        // Defaults also apply in list elements past the config's end.
        let default =
            (new.is_absent() && !self.in_removed_member).then(|| default_of(field)).flatten().map(Data::Scalar);
        let change = self.normalised(field, Flags::of(field), old, default.as_ref().unwrap_or(new));
        let Some((sameness, to)) = field.behaviours.diff_suppress.zip(change.to()).filter(|_| field.ty == Type::String)
        else {
            return change;
        };
        let after = match to {
            To::Unknown if new.scalar().is_some_and(Value::is_unknown) => return change,
            To::Value(value) => text_of(Some(value)),
            _ => "",
        };
        match old.scalar().filter(|_| !is_blank(old.scalar())) {
            _ if !sameness.holds(text_of(old.scalar()), after) => change,
            _ if !self.in_changed_set => FieldDiff::default(),
            // A changed set needs every edit, so this one is made to change nothing.
            kept => FieldDiff::only(Some(Edit { to: kept.cloned().map_or(To::Blank, To::Value), replaces: false })),
        }
    }

    fn normalised(self, field: &Field, flags: Flags, old: &Data, new: &Data) -> FieldDiff {
        match (field.behaviours.state_func, new) {
            (Some(function), Data::Scalar(Value::String(text))) if self.phase == Phase::Preview => {
                self.any(&field.ty, flags, old, &Data::Scalar(Value::String(function.apply(text))))
            }
            _ => self.any(&field.ty, flags, old, new),
        }
    }

    fn any(self, ty: &Type, flags: Flags, old: &Data, new: &Data) -> FieldDiff {
        let kept = flags.computed && !old.is_absent() && new.is_absent();
        match ty {
            _ if kept => FieldDiff::default(),
            Type::Object(block) => {
                let fields = block.fields.iter().enumerate();
                FieldDiff::new(
                    None,
                    fields
                        .map(|(index, field)| (Key::Position(index), self.field(field, old.at(index), new.at(index)))),
                )
            }
            Type::List(element) => self.list(element, flags, old, new),
            Type::Set(element) => self.set(element, flags, old, old.reread(ty).members(), new),
            Type::Map(_) => self.map(flags, old, new),
            scalar => FieldDiff::only(self.scalar(scalar, flags, old.scalar(), new.scalar())),
        }
    }

    fn scalar(self, ty: &Type, flags: Flags, old: Option<&Value>, new: Option<&Value>) -> Option<Edit> {
        let removed = old.is_some() && new.is_none();
        let blank = is_blank(old) && is_blank(new);
        let same = if removed { old == Some(&zero_scalar(ty)) } else { blank || old == new };
        let awaited = blank && flags.computed && self.creating;
        match () {
            () if same && !self.in_changed_set && !awaited => None,
            () if removed => flags.edit(To::Removed, !same),
            () => flags.assign(old, new),
        }
    }

    fn list(self, element: &Type, flags: Flags, old: &Data, new: &Data) -> FieldDiff {
        if matches!(new, Data::Pending(_)) {
            return FieldDiff::only(flags.unknown());
        }
        let (old_size, new_size) = (old.size().unwrap_or(0), new.size().unwrap_or(0));
        let looks_same = || {
            old_size == new_size && (0..old_size).all(|index| element_reads_same(element, old.at(index), new.at(index)))
        };
        if !self.in_changed_set && !new.is_absent() && looks_same() {
            return FieldDiff::default();
        }
        let edit = match (old_size, new_size) {
            (0, 0) if flags.computed => flags.unknown(),
            _ => flags.resize(old_size, new_size).filter(|_| old_size != new_size || self.in_changed_set),
        };
        let flags = Flags { computed: false, ..flags };
        let positions = 0..old_size.max(new_size);
        FieldDiff::new(
            edit,
            positions.map(|index| (Key::Position(index), self.any(element, flags, old.at(index), new.at(index)))),
        )
    }

    /// `before` is the old elements under the identities that they are read with.
    fn set(self, element: &Type, flags: Flags, old: &Data, before: &[(Identity, Data)], new: &Data) -> FieldDiff {
        let after = new.members();
        match new {
            // A computed set that has elements takes a wholly unknown config for "unset".
            Data::Pending(Pending::Whole) if flags.computed && !before.is_empty() => return FieldDiff::default(),
            Data::Pending(_) => return FieldDiff::only(flags.unknown()),
            Data::Absent if flags.computed => return FieldDiff::only(flags.unknown()),
            _ => {}
        }
        let identity = |(identity, _): &(Identity, Data)| *identity;
        if !self.in_changed_set && before.iter().map(identity).eq(after.iter().map(identity)) {
            return FieldDiff::default();
        }
        let edit =
            flags.resize(before.len(), after.len()).filter(|_| before.len() != after.len() || self.in_changed_set);
        let mut identities: Vec<_> = before.iter().chain(after).map(identity).collect();
        identities.order();
        identities.dedup();
        let flags = Flags { computed: false, ..flags };
        let members = identities.into_iter().map(|identity| {
            let (old, new) = (old.member(identity), new.member(identity));
            let scope = Self { in_changed_set: true, in_removed_member: new.is_none(), ..self };
            (
                Key::Member(identity),
                scope.any(element, flags, old.unwrap_or(&Data::Absent), new.unwrap_or(&Data::Absent)),
            )
        });
        FieldDiff::new(edit, members)
    }

    fn map(self, flags: Flags, old: &Data, new: &Data) -> FieldDiff {
        let (before, after) = (old.entries(), new.entries());
        let awaited = flags.computed && old.is_absent() && after.is_empty();
        let resized = before.len() != after.len() && !(flags.computed && after.is_empty());
        let edit = if awaited || matches!(new, Data::Pending(_)) {
            flags.unknown()
        } else {
            flags.resize(before.len(), after.len()).filter(|_| resized)
        };
        let assigned = after.iter().filter(|(key, value)| self.in_changed_set || old.entry(key) != Some(value));
        let assigned = assigned.map(|(key, value)| (key, flags.assign(old.entry(key), Some(value))));
        let removed = before.iter().filter(|(key, _)| new.entry(key).is_none());
        let removed = removed.map(|(key, value)| (key, flags.edit(To::Removed, !is_blank(Some(value)))));
        let mut change = FieldDiff::new(
            edit,
            assigned.chain(removed).map(|(key, edit)| (Key::Entry(key.clone()), FieldDiff::only(edit))),
        );
        change.inner.order_by(|(a, _), (b, _)| a.cmp(b));
        change
    }
}

/// The shortcut by which the SDK skips a list: zero-filled, state and config read the same. No two
/// sets ever do, and an unknown that is not a string reads as a zero.
fn reads_same(ty: &Type, old: &Data, new: &Data) -> bool {
    match ty {
        Type::Set(_) => false,
        Type::Object(block) => {
            let mut fields = block.fields.iter().enumerate();
            old.is_absent() == new.is_absent()
                && (old.is_absent() || fields.all(|(index, field)| reads_same(&field.ty, old.at(index), new.at(index))))
        }
        Type::List(element) => {
            let size = old.size().unwrap_or(0);
            size == new.size().unwrap_or(0)
                && (0..size).all(|index| element_reads_same(element, old.at(index), new.at(index)))
        }
        Type::Map(element) => {
            // A config holds a whole float as an int, which equals no float.
            let retyped =
                |value: &Value| **element == Type::Float && matches!(value, Value::Number(n) if n.as_i64().is_some());
            old.entries() == new.entries() && !new.entries().iter().any(|(_, value)| retyped(value))
        }
        scalar => match new.scalar().filter(|value| *scalar == Type::String || !value.is_unknown()) {
            None => old.scalar() == Some(&zero_scalar(scalar)),
            value => old.scalar() == value,
        },
    }
}

/// Elements are not zero-filled, so a map that holds an unknown reads as no map at all.
fn element_reads_same(ty: &Type, old: &Data, new: &Data) -> bool {
    !matches!((ty, new), (Type::Map(_), Data::Pending(_))) && reads_same(ty, old, new)
}
