//! What kind of thing differs between two values.

use super::difference;
use crate::case::Class;
use crate::schema::{Named, NamedField, Place};
use crate::value::{Finder, Path, Segment, Value};

pub fn of(root: Named, path: &Path, a: &Value, b: &Value) -> Class {
    within(Whereabouts { named: Some(root), ..Whereabouts::default() }, path, a, b)
}

#[derive(Clone, Copy, Default)]
struct Whereabouts<'a> {
    /// The object whose fields come next, if one does.
    named: Option<Named<'a>>,
    place: Option<Place<'a>>,
    field: Option<NamedField<'a>>,
    in_set: bool,
}

impl Whereabouts<'_> {
    fn enter(self, segment: &Segment) -> Option<Self> {
        let (field, place) = match (self.named, segment) {
            (Some(named), Segment::Key(name)) => {
                named.by_terraform_name(name).map(|field| (Some(field), Some(field.place)))?
            }
            _ => (self.field, self.place.and_then(Place::element)),
        };
        Some(Self { named: place.and_then(Place::object), place, field, ..self })
    }
}

fn within(start: Whereabouts, path: &Path, a: &Value, b: &Value) -> Class {
    let Some(here) = path.segments().iter().try_fold(start, Whereabouts::enter) else { return Class::Name };
    let has_default =
        here.field.is_some_and(|named| named.field.default.is_some() || named.field.bridged.supplies_value());
    let flattened = here.place.is_some_and(|place| place.flattened);
    match (a, b) {
        (Value::Unknown, _) | (_, Value::Unknown) => Class::Unknown,
        (Value::Set(these), Value::Set(those)) if these.len() == those.len() => {
            let lone = first_missing(these, those).zip(first_missing(those, these));
            let inner = lone.and_then(|(this, that)| difference::between(this, that).into_iter().next());
            let inside = Whereabouts { in_set: true, ..here }.enter(&Segment::Index(0));
            inner.zip(inside).map_or(Class::Set, |((path, a, b), inside)| within(inside, &path, a, b))
        }
        (Value::Set(_), Value::Set(_)) if !flattened => Class::Set,
        (Value::List(_) | Value::Set(_), Value::List(_) | Value::Set(_)) => Class::Cardinality,
        _ if has_default => Class::Default,
        _ if flattened => Class::Cardinality,
        _ if a.is_null() || b.is_null() || a.children().chain(b.children()).any(Value::is_null) => Class::Null,
        (Value::Number(_), Value::Number(_)) => Class::Number,
        _ if here.in_set => Class::Set,
        _ => Class::Other,
    }
}

fn first_missing<'a>(these: &'a [Value], those: &[Value]) -> Option<&'a Value> {
    let those = Finder::new(those);
    these.iter().find(|this| those.candidates(this).all(|(_, that)| that != *this))
}
