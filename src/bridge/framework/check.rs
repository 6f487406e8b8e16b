//! Check: the inputs with their Pulumi-side defaults, if the framework accepts them.
//!
//! Upstream: `provider.CheckWithContext` in bridge `pkg/pf/tfbridge/provider_check.go`.
//! Upstream: `ApplyDefaultInfoValues` in bridge `pkg/pf/internal/defaults/defaults.go`.

use crate::bridge::withheld::withheld;
use crate::bridge::{Bridge, outputs};
use crate::case::Role;
use crate::provider::framework::offenders;
use crate::pulumi::{Failure, Reply};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Block, Field, Named, NamedField, Place, Type};
use crate::value::{Path, Properties, Property, Value, is_bridge_key};

pub fn check(bridge: &Bridge, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
    let inputs = supplied(bridge, old_inputs, new_inputs)?;
    let config = bridge.config(&inputs)?;
    let mut verdict = bridge.provider.validate(&config);
    if !config.is_wholly_known() {
        let real = bridge.provider.validate(&with_typed_unknowns(bridge.root().block, &config));
        if real.is_ok() != verdict.is_ok() && bridge.switches.fires(Quirk::UnknownInDynamicArrayPanics) {
            verdict = real;
        }
    }
    verdict.map_err(|fault| bridge.relay(fault).of_validation())?;
    Ok(inputs)
}

/// A data source's arguments or the provider's settings, with their Pulumi-side defaults, if the framework accepts them.
pub fn with_defaults(bridge: &Bridge, given: &Properties) -> Reply<Properties> {
    let is_stray = |name: &str| bridge.root().by_pulumi_name(name).is_none();
    if bridge.provider.script.role == Role::ProviderConfig && given.iter().any(|(name, _)| is_stray(name)) {
        return Err(Failure::Error("the provider has no such setting".into()));
    }
    check(bridge, None, given)
}

/// The bridge makes up an object type for an unknown dynamic value. Validators wait only for a value whose
/// type is unknown too, so they take this one for an object that is set.
fn with_typed_unknowns(block: &Block, object: &Value) -> Value {
    object.map_children(|index, _, value| match &block.fields[index].ty {
        Type::Dynamic if value.is_unknown() => Value::Object(Default::default()),
        Type::Object(inner) => with_typed_unknowns(inner, value),
        _ => value.clone(),
    })
}

/// The fields that Check would refuse in inputs that came from a read. `None` if it fails before it validates.
pub fn blamed(bridge: &Bridge, inputs: &Properties) -> Option<Vec<Path>> {
    let config = bridge.config(&supplied(bridge, Some(inputs), inputs).ok()?).ok()?;
    Some(offenders(bridge.root().block, &config))
}

fn supplied(bridge: &Bridge, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
    let (root, switches) = (bridge.root(), bridge.switches);
    if has_stray(root, new_inputs) && !switches.fires(Quirk::StrayInputsIgnored) {
        return Err(Failure::Error("the resource has no such argument".into()));
    }
    let mut inputs = new_inputs.clone();
    if supplies_values(root) {
        let withheld = withheld(bridge, new_inputs, |inputs| bridge.config(inputs))?;
        let old = old_inputs.cloned().map_or(Property::Null, Property::Object);
        inputs = Supplier { switches, withheld }.object(root, &old, new_inputs, Held::Plainly);
    }
    Ok(inputs)
}

/// Terraform refuses a stray argument in a block, but drops one from an attribute's object.
fn has_stray(named: Named, inputs: &Properties) -> bool {
    inputs.iter().any(|(name, input)| match named.by_pulumi_name(name) {
        None => !is_bridge_key(name),
        Some(field) if field.field.is_block() => {
            let inner = field.place.element().unwrap_or(field.place).object();
            let mut objects = input.items().iter().chain([input]).filter_map(Property::as_object);
            inner.is_some_and(|named| objects.any(|inputs| has_stray(named, inputs)))
        }
        Some(_) => false,
    })
}

fn supplies_values(named: Named) -> bool {
    named.block.any(&|field| field.bridged.supplies_value())
}

/// How Pulumi holds an object.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Plainly,
    ForItsList,
}

struct Supplier<'a> {
    switches: &'a Switches,
    withheld: Vec<&'a Field>,
}

impl Supplier<'_> {
    fn object(&self, named: Named, old: &Property, new: &Properties, held: Held) -> Properties {
        let is_void = |name: &str, input: &Property| {
            input.is_null()
                && named.by_pulumi_name(name).is_some_and(|field| field.field.bridged.supplies_value())
                && !self.switches.fires(Quirk::NullInputSkipsDefault)
        };
        let new = &new.filter_map(|name, input| (!is_void(name, input)).then(|| input.clone()));
        let given = new.iter().map(|(name, input)| {
            let field = named.by_pulumi_name(name);
            (name.clone(), field.map_or_else(|| input.clone(), |field| self.value(field.place, old.get(name), input)))
        });
        let missing = named.fields().filter(|field| new.find(field.name).is_none());
        given.chain(missing.filter_map(|field| Some((field.name.clone(), self.supplied(field, old, held)?)))).collect()
    }

    fn value(&self, place: Place, old: &Property, new: &Property) -> Property {
        let (place, held) = match new {
            Property::Unflattened(_) => (place, Held::Plainly),
            _ => (place.held(), if place.flattened { Held::ForItsList } else { Held::Plainly }),
        };
        match (new, place.object(), place.element()) {
            (Property::Object(entries), Some(named), _) => Property::Object(self.object(named, old, entries, held)),
            (Property::Object(entries), _, Some(element)) => {
                Property::Object(entries.filter_map(|key, input| Some(self.value(element, old.get(key), input))))
            }
            (_, _, Some(element)) => {
                let mut old = old.items().iter();
                new.map_children(|item| self.value(element, old.next().unwrap_or(&Property::Null), item))
            }
            _ => new.clone(),
        }
    }

    fn supplied(&self, field: NamedField, old: &Property, held: Held) -> Option<Property> {
        let value = outputs::default(&field.field.bridged.supplied_value()?, self.switches)?;
        let withheld = self.withheld.iter().any(|other| std::ptr::eq(*other, field.field));
        if (held == Held::ForItsList && self.switches.fires(Quirk::PulumiDefaultSkipsOneItemList))
            || (withheld && !self.switches.fires(Quirk::PulumiDefaultIgnoresRelations))
        {
            return None;
        }
        Some(match old.get(field.name) {
            name @ Property::String(_) if field.field.bridged.auto_name => {
                self.switches.choose(Quirk::AutoNameKeepsOldName, name.clone(), value)
            }
            _ => value,
        })
    }
}
