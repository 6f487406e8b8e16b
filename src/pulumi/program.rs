//! The Pulumi program that a user would write for a Terraform config.
//!
//! Upstream: none (stands for the program a user would write).

use crate::case::Step;
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, NamedField, Place, PulumiType, fit, nfc};
use crate::value::{Content, Literal, Literals, Path, Phase, Properties, Property};

pub struct Program<'a> {
    pub phase: Phase,
    pub switches: &'a Switches,
}

impl Program<'_> {
    /// Pulumi names, one-item lists flattened, and nulls and empty one-item lists left out.
    pub fn object(&self, named: Named, config: &Literals) -> Properties {
        let entries = config.iter().map(|(name, literal)| match named.by_terraform_name(name) {
            Some(field) => (field.name.clone(), self.field(field, literal)),
            // An argument that the schema lacks must not pass for one that it has.
            None if named.by_input_name(name).is_some() => (format!("{name}Next").into(), self.value(None, literal)),
            None => (name.clone(), self.value(None, literal)),
        });
        entries.filter(|(_, value)| !value.bare().is_null()).collect()
    }

    /// The provider's settings, without secret marks.
    pub fn settings(&self, root: Named, step: &Step) -> Properties {
        self.object(root, &step.config).without_secrets().map(|name, value| match root.by_pulumi_name(name) {
            Some(field) if step.json_encoded && !field.is_text() && is_plain(value) => {
                Property::String(serde_json::json!(value).to_string().into())
            }
            _ => value.clone(),
        })
    }

    pub fn field(&self, field: NamedField, literal: &Literal) -> Property {
        let flat = match self.marked(literal, |literal| self.field(field, literal)) {
            Some(marked) => return marked,
            None if field.place.flattened => literal,
            None => {
                return match (field.field.bridged.pulumi_type, literal) {
                    (Some(PulumiType::String), Literal::Number(number)) => Property::String(number.to_string().into()),
                    (Some(PulumiType::Asset), Literal::String(text)) if !text.is_empty() => {
                        // Terraform is given the text as a string, which it normalises.
                        Property::Asset(nfc(text))
                    }
                    _ => self.value(Some(field.place), literal),
                };
            }
        };
        let Literal::List(items) = flat else { return self.value(None, literal) };
        let items: Vec<_> = items.iter().map(|item| self.value(field.place.element(), item)).collect();
        let (loss, flattened) = match items.as_slice() {
            // Terraform cannot tell an omitted block from an empty list of blocks either.
            [] if field.field.is_block() => return Property::Null,
            [] | [Property::Null] => (Quirk::EmptyOneItemList, Property::Null),
            [item] if *item.bare() == Property::Unknown => (Quirk::UnknownOneItem, item.clone()),
            [item] => return item.clone(),
            several if is_an_item(field.place, flat) => {
                (Quirk::OverflowReadsAsOneItem, Property::Array(several.to_vec().into()))
            }
            _ => return Property::Array(items.into()),
        };
        if self.switches.fires(loss) { flattened } else { Property::Unflattened(items.into()) }
    }

    /// The value of a secret or an unknown, given a way to translate what is behind the marker.
    fn marked(&self, literal: &Literal, translate: impl Fn(&Literal) -> Property) -> Option<Property> {
        match literal {
            Literal::Later(_) if self.phase == Phase::Preview => Some(Property::Unknown),
            // An output that holds a secret is secret as a whole.
            Literal::Later(inner) => {
                Some(translate(inner)).map(|known| if known.has_secret() { self.secret(known) } else { known })
            }
            Literal::Secret(inner) => Some(self.secret(translate(inner))),
            _ => None,
        }
    }

    pub fn secret(&self, value: Property) -> Property {
        let plain = value.without_secrets();
        let is_partly_known = plain != Property::Unknown && plain.holds(Content::Unknown);
        Property::secret(if is_partly_known && self.switches.fires(Quirk::SecretHidesKnownParts) {
            Property::Unknown
        } else {
            plain
        })
    }

    fn value(&self, place: Option<Place>, literal: &Literal) -> Property {
        let element = place.and_then(Place::element);
        match literal {
            Literal::TypedNull(ty) if !self.switches.fires(Quirk::NullsHaveNoType) => Property::TypedNull(ty.clone()),
            Literal::Null | Literal::TypedNull(_) => Property::Null,
            Literal::Bool(flag) => Property::Bool(*flag),
            Literal::String(text) => Property::String(text.clone()),
            Literal::Number(number) => {
                Property::Number(self.switches.choose(Quirk::NumbersAsDoubles, number.rounded(), number.clone()))
            }
            Literal::List(items) => Property::Array(items.iter().map(|item| self.value(element, item)).collect()),
            Literal::Map(entries) => Property::Object(match place.and_then(Place::object) {
                Some(named) => self.object(named, entries),
                None => entries.iter().map(|(key, value)| (key.clone(), self.value(element, value))).collect(),
            }),
            Literal::Unknown | Literal::Later(_) | Literal::Secret(_) => {
                self.marked(literal, |inner| self.value(place, inner)).unwrap_or(Property::Unknown)
            }
        }
    }

    /// The Pulumi path for an ignored path of the schema.
    pub fn path(&self, root: Named, path: &Path) -> Path {
        if !self.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
            // The translator then ignores as Terraform does, and needs every index for it.
            return path.clone();
        }
        root.pulumi_path(path)
    }
}

/// JSON would lose what only a Pulumi without its inherent losses can say.
fn is_plain(value: &Property) -> bool {
    match value {
        Property::Null | Property::TypedNull(_) | Property::Unflattened(_) => false,
        Property::Number(number) => number.rounded() == *number,
        Property::Array(items) => items.iter().all(|item| *item == Property::Null || is_plain(item)),
        Property::Object(entries) => entries.iter().all(|(_, entry)| *entry == Property::Null || is_plain(entry)),
        _ => true,
    }
}

/// Whether a whole list has the type of one of its own elements.
fn is_an_item(place: Place, list: &Literal) -> bool {
    place.ty.element().is_some_and(|element| element.is_sequence() && fit(element, list, &mut Path::default()).is_ok())
}
