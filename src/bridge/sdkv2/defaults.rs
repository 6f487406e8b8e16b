//! The defaults that Check adds to an object: the bridged provider's first, and then the SDK's.
//!
//! Upstream: `conversionContext.applyDefaults` in bridge `pkg/tfbridge/schema.go`.

use super::encode::Encoder;
use crate::bridge::outputs;
use crate::quirk::Quirk;
use crate::schema::{Block, Field, Named, NamedField, Place, Type};
use crate::value::{Literal, Properties, Property, Segment, Text};

/// In each object of the stored inputs, the names of the entries that are defaults.
pub const DEFAULTS_KEY: &str = "__defaults";

pub struct Supplier<'a> {
    pub encoder: Encoder<'a>,
    /// The fields whose Pulumi-side default a correct bridge would leave out.
    pub withheld: Vec<&'a Field>,
    /// The SDK validates a default in the shape that it has before it is flattened.
    pub keeps_lists: bool,
}

impl Supplier<'_> {
    /// The entries to add to those that the program gives.
    pub fn of(&self, named: Named, old: Option<&Properties>, given: &[(Text, Property)]) -> Vec<(Text, Property)> {
        let fields = &named.block.fields;
        if !fields.iter().any(|field| field.default.is_some() || field.bridged.supplies_value()) {
            return Vec::new();
        }
        let rivals = |index: usize| rivals(named.block, index);
        // A field is barred by one that has a value and excludes it.
        let (mut is_given, mut is_barred) = (vec![false; fields.len()], vec![false; fields.len()]);
        for index in given.iter().filter_map(|(name, _)| named.naming.position(name)) {
            is_given[index] = true;
            rivals(index).for_each(|rival| is_barred[rival] = true);
        }
        let missing = || named.fields().enumerate().filter(|(index, _)| !is_given[*index]);

        let mut entries = Vec::new();
        for (index, field) in missing().filter(|(_, field)| field.field.bridged.supplies_value()) {
            let excluded = is_barred[index] || rivals(index).any(|rival| is_given[rival]);
            if let Some(value) = self.pulumi_default(field, old, excluded) {
                entries.push((field.name.clone(), value));
                rivals(index).chain([index]).for_each(|barred| is_barred[barred] = true);
            }
        }
        for (index, field) in missing().filter(|(_, field)| field.field.default.is_some()) {
            if !is_barred[index] && !rivals(index).any(|rival| is_given[rival] || fields[rival].default.is_some()) {
                entries.extend(self.schema_default(field, old).map(|value| (field.name.clone(), value)));
            }
        }
        entries
    }

    fn pulumi_default(&self, field: NamedField, old: Option<&Properties>, excluded: bool) -> Option<Property> {
        let (switches, own) = (self.encoder.switches, field.field);
        let withheld = self.withheld.iter().any(|other| std::ptr::eq(*other, own));
        if switches.choose(Quirk::PulumiDefaultIgnoresRelations, excluded, withheld) {
            return None;
        }
        let current = outputs::default(&own.bridged.supplied_value()?, switches);
        let old_name = old
            .map(|old| old.get(field.name))
            .filter(|old| own.bridged.auto_name && matches!(old, Property::String(_)));
        let current = switches.choose(Quirk::AutoNameKeepsOldName, old_name.cloned().or(current.clone()), current);
        self.or_earlier(self.earlier(field, old), current)
    }

    /// Check leaves a zero default to the SDK, unless the old inputs had a default.
    fn schema_default(&self, field: NamedField, old: Option<&Properties>) -> Option<Property> {
        let switches = self.encoder.switches;
        if !field.field.ty.is_scalar() {
            let current = self.collection(field.place, field.field.default.as_ref()?);
            let earlier = self.earlier(field, old);
            return switches
                .fires(Quirk::CollectionDefaultApplied)
                .then(|| switches.choose(Quirk::OldDefaultKept, earlier.unwrap_or(current.clone()), current));
        }
        let copied = |value: &Property| {
            !value.is_zero() || field.field.is_declared_required() || switches.fires(Quirk::ZeroDefaultsInRawConfig)
        };
        let default = field.field.default.as_ref()?;
        let current = outputs::default(default, switches).filter(copied).map(|current| match default {
            // The SDK's own int never becomes a double on its way to a string.
            Literal::Number(exact) if field.is_text() => Property::String(exact.to_string().into()),
            _ => current,
        });
        let earlier = self.earlier(field, old);
        ((current.is_some() || earlier.is_some()) && switches.fires(Quirk::DefaultsInRawConfig))
            .then(|| self.or_earlier(earlier, current))?
    }

    /// A default of the SDK's, which is translated as an output is: an empty flattened list stays, as a null.
    fn collection(&self, place: Place, default: &Literal) -> Property {
        let element = place.element().unwrap_or(place);
        match (default, place.object()) {
            (Literal::List(items), _) => {
                let mut items = items.iter().map(|item| self.collection(element, item));
                match place.flattened {
                    true if self.keeps_lists || items.len() > 1 => Property::Unflattened(items.collect()),
                    true => items.next().unwrap_or(Property::Null),
                    false => Property::Array(items.collect()),
                }
            }
            (Literal::Map(entries), Some(named)) => {
                let given = |field: NamedField| {
                    Some((field.name.clone(), self.collection(field.place, entries.get(&field.field.name)?)))
                };
                Property::Object(named.fields().filter_map(given).collect())
            }
            (Literal::Map(entries), None) => Property::Object(
                entries.iter().map(|(key, entry)| (key.clone(), self.collection(element, entry))).collect(),
            ),
            (scalar, _) => outputs::default(scalar, self.encoder.switches).unwrap_or(Property::Null),
        }
    }

    fn earlier(&self, field: NamedField, old: Option<&Properties>) -> Option<Property> {
        let value = earlier_default(old?, field.name)?;
        Some(if field.is_text() && field.field.ty == Type::Int {
            value.clone()
        } else {
            self.encoder.checked_scalar(&field.field.ty, value)
        })
    }

    fn or_earlier(&self, earlier: Option<Property>, current: Option<Property>) -> Option<Property> {
        let value = self.encoder.switches.choose(Quirk::OldDefaultKept, earlier.or(current.clone()), current);
        value.filter(|value| !value.is_null())
    }
}

/// The default in the old inputs. Where they do not say which are defaults, all count.
pub fn earlier_default<'a>(old: &'a Properties, name: &Text) -> Option<&'a Property> {
    old.find(name).filter(|_| old.find(DEFAULTS_KEY).is_none_or(|names| lists(names, name)))
}

/// Whether checked inputs have the entry from the program.
pub fn is_given(inputs: &Properties, name: &Text) -> bool {
    inputs.find(name).is_some() && !lists(inputs.get(DEFAULTS_KEY), name)
}

/// Whether an object's list of defaults, which is sorted, has the name.
pub fn lists(defaults: &Property, name: &Text) -> bool {
    defaults.items().binary_search(&Property::String(name.clone())).is_ok()
}

/// The positions of the siblings that a field excludes. The bridge compares a relation's whole path
/// with a sibling's bare name.
fn rivals(block: &Block, index: usize) -> impl Iterator<Item = usize> {
    let rules = &block.fields[index].rules;
    rules.conflicts_with.iter().chain(&rules.exactly_one_of).filter_map(move |path| match path.segments() {
        [Segment::Key(name)] => block.position(name).filter(|&rival| rival != index),
        _ => None,
    })
}
