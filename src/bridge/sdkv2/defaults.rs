//! The defaults that Check adds to an object: the bridged provider's first, and then the SDK's.

use super::encode::Encoder;
use crate::bridge::outputs;
use crate::quirk::Quirk;
use crate::schema::{Field, Named, NamedField};
use crate::value::{Properties, Property, Segment, Text};

/// In each object of the stored inputs, the names of the entries that are defaults.
pub const DEFAULTS_KEY: &str = "__defaults";

pub struct Supplier<'a> {
    pub encoder: Encoder<'a>,
    /// The fields whose Pulumi-side default a correct bridge would leave out.
    pub withheld: Vec<&'a Field>,
}

impl Supplier<'_> {
    /// The entries to add to those that the program gives.
    pub fn of(&self, named: Named, old: Option<&Properties>, given: &[(Text, Property)]) -> Vec<(Text, Property)> {
        let given = || given.iter().filter_map(|(name, _)| named.by_pulumi_name(name)).map(|named| named.field);
        let missing = |field: &NamedField| given().all(|other| other.name != field.field.name);
        let excluded = |own: &Field, supplied: &[&Field]| {
            given().any(|other| excludes(other, own) || excludes(own, other))
                || supplied.iter().any(|other| excludes(other, own))
        };

        let (mut entries, mut supplied) = (Vec::new(), Vec::new());
        for field in named.fields().filter(|field| field.field.bridged.supplies_value()).filter(missing) {
            if let Some(value) = self.pulumi_default(field, old, excluded(field.field, &supplied)) {
                entries.push((field.name.clone(), value));
                supplied.push(field.field);
            }
        }
        for field in named.fields().filter(|field| field.field.default.is_some()).filter(missing) {
            let own = field.field;
            let rivalled = named.block.fields.iter().any(|other| other.default.is_some() && excludes(own, other));
            if !rivalled && !excluded(own, &supplied) && supplied.iter().all(|other| other.name != own.name) {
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
        let copied = |value: &Property| !value.is_zero() || switches.fires(Quirk::ZeroDefaultsInRawConfig);
        let current = outputs::default(field.field.default.as_ref()?, switches).filter(copied);
        let earlier = self.earlier(field, old);
        ((current.is_some() || earlier.is_some()) && switches.fires(Quirk::DefaultsInRawConfig))
            .then(|| self.or_earlier(earlier, current))?
    }

    /// The default in the old inputs. Where they do not say which are defaults, all count.
    fn earlier(&self, field: NamedField, old: Option<&Properties>) -> Option<Property> {
        let was_default = |names: &Property| names.items().contains(&Property::String(field.name.clone()));
        let value = old.filter(|old| old.find(DEFAULTS_KEY).is_none_or(was_default))?.find(field.name)?;
        Some(self.encoder.scalar(&field.field.ty, value))
    }

    fn or_earlier(&self, earlier: Option<Property>, current: Option<Property>) -> Option<Property> {
        let value = self.encoder.switches.choose(Quirk::OldDefaultKept, earlier.or(current.clone()), current);
        value.filter(|value| !value.is_null())
    }
}

/// The bridge compares a relation's whole path with a sibling's bare name.
fn excludes(field: &Field, other: &Field) -> bool {
    let mut paths = field.rules.conflicts_with.iter().chain(&field.rules.exactly_one_of);
    field.name != other.name && paths.any(|path| matches!(path.segments(), [Segment::Key(name)] if *name == other.name))
}
