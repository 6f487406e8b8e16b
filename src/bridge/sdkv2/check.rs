//! Check: the inputs to store, with their defaults, and whether the SDK accepts them.
//!
//! Upstream: `Provider.Check` in bridge `pkg/tfbridge/provider.go`.

use super::defaults::{DEFAULTS_KEY, Supplier, earlier_default};
use super::encode::{Defaults, Encoder, unreadable_int};
use crate::bridge::outputs::overflow_panic;
use crate::bridge::pairing::partners;
use crate::bridge::withheld::withheld;
use crate::bridge::{Bridge, assets, flattened};
use crate::case::Role;
use crate::provider::ProviderModel;
use crate::provider::sdkv2::{Complaints, validate};
use crate::pulumi::{Failure, Reply};
use crate::quirk::{Profile, Quirk, Switches};
use crate::schema::{Block, Named, NamedField, Place, Type};
use crate::sorted::Sort;
use crate::value::{Content, Path, Properties, Property, Text, Value, is_bridge_key};

pub fn check(bridge: &Bridge, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
    assets::survey(bridge, new_inputs)?;
    read_ints(bridge, new_inputs)?;
    // Flattening a list of lists can change its meaning, and happens only after validation.
    let in_one_pass = !bridge.root().block.any(&|field| field.ty.element().is_some_and(Type::is_sequence));
    let pass = |lists| checked(bridge, old_inputs, new_inputs, lists, Nulls::Dropped);
    let (inputs, strays) = pass(Lists::Flattened)?;
    let whole = if in_one_pass { inputs.clone() } else { pass(Lists::Kept)?.0 };
    examine(bridge, &whole, &strays)?.verdict().map_err(|fault| bridge.relay(fault).of_validation())?;
    Ok(assets::restore(bridge, inputs, new_inputs))
}

/// A data source's arguments or the provider's settings, with their defaults, if the SDK accepts them so.
pub fn with_defaults(bridge: &Bridge, given: &Properties) -> Reply<Properties> {
    read_ints(bridge, given)?;
    let (inputs, strays) = checked(bridge, None, given, Lists::Kept, Nulls::Kept)?;
    let mut verdict = examine(bridge, &inputs, &strays)?.verdict();
    let has_default = |field: NamedField| field.field.default.is_some() && given.find(field.name).is_none();
    if strays.is_empty() {
        let config = bridge.config(&inputs);
        let quirk = match &config {
            Ok(config) if config.holds(Content::NullElement) => Some(Quirk::MalformedInputsReachSdk),
            _ if bridge.provider.script.role == Role::DataSource => None,
            _ => bridge.root().fields().any(has_default).then_some(Quirk::SettingsValidatedWithoutDefaults),
        };
        if let Some(quirk) = quirk {
            let filled = bridge.provider.validate(&config?);
            if filled.is_ok() != verdict.is_ok() && !bridge.switches.fires(quirk) {
                verdict = filled;
            }
        }
    }
    verdict.map(|()| inputs).map_err(|fault| bridge.relay(fault))
}

fn read_ints(bridge: &Bridge, inputs: &Properties) -> Reply<()> {
    unreadable_int(bridge.root(), inputs).map_or(Ok(()), |fault| Err(bridge.relay(fault)))
}

/// What the SDK would hold against inputs that came from a read.
pub fn complaints(bridge: &Bridge, inputs: &Properties, nulls: Nulls) -> Reply<Complaints> {
    let (whole, strays) = checked(bridge, Some(inputs), inputs, Lists::Kept, nulls)?;
    examine(bridge, &whole, &strays)
}

/// What becomes of one-item lists.
#[derive(Clone, Copy, PartialEq)]
enum Lists {
    Flattened,
    Kept,
}

/// What becomes of null entries. One that is kept at a flattened list stands for an empty list.
#[derive(Clone, Copy, PartialEq)]
pub enum Nulls {
    Dropped,
    Kept,
}

/// The inputs with their defaults, and the names among them that the schema lacks.
fn checked(
    bridge: &Bridge,
    old: Option<&Properties>,
    new: &Properties,
    lists: Lists,
    nulls: Nulls,
) -> Reply<(Properties, Vec<Text>)> {
    let (root, switches) = (bridge.root(), bridge.switches);
    let encoder = Encoder::of(bridge, Defaults::PulumiOnly);
    let withheld = match root.block.any(&|field| field.bridged.supplies_value()) {
        true => withheld(bridge, new, |inputs| Ok(encoder.object(root, &without_nulls(root, inputs, switches))))?,
        false => Vec::new(),
    };
    let mut checker = Checker {
        encoder,
        defaults: Supplier { encoder, withheld, keeps_lists: lists == Lists::Kept },
        strays: Vec::new(),
        lists,
    };
    let given = if nulls == Nulls::Kept { new.clone() } else { without_nulls(root, new, switches) };
    Ok((checker.object(root, old, &given)?, checker.strays))
}

fn examine(bridge: &Bridge, inputs: &Properties, strays: &[Text]) -> Reply<Complaints> {
    let switches = bridge.switches;
    let validated =
        switches.recall(&bridge.release.complaints, inputs.clone(), |inputs| validate_inputs(bridge, inputs));
    if matches!(validated, Err(Failure::Panic(_)))
        && (!strays.is_empty() || is_malformed(bridge, inputs))
        && !switches.fires(Quirk::MalformedInputsReachSdk)
    {
        return Err(Failure::Invalid("the inputs do not fit the schema".into()));
    }
    let mut complaints = validated?;
    complaints.0.extend(strays.iter().map(|name| (Path::key(name), "the resource has no such argument")));
    Ok(complaints)
}

/// A panic in a later call, on inputs that a correct Check would have refused, hides Terraform's error too.
pub fn unless_refused(bridge: &Bridge, failure: Failure) -> Failure {
    let is_refused = |inputs| {
        let correct = Switches::new(Profile::Ideal.quirks());
        let provider = ProviderModel::new(bridge.schema(), bridge.provider.script);
        check(&Bridge::new(&correct, provider, bridge.release.clone()), None, inputs).is_err()
    };
    let hides_error = matches!(failure, Failure::Panic(_)) && bridge.checked.as_ref().is_some_and(is_refused);
    if hides_error && !bridge.switches.fires(Quirk::MalformedInputsReachSdk) {
        return Failure::Error("the inputs do not fit the schema".into());
    }
    failure
}

fn validate_inputs(bridge: &Bridge, inputs: &Properties) -> Reply<Complaints> {
    let (root, switches) = (bridge.root(), bridge.switches);
    // The real bridge validates the inputs as they are, not the config that it makes from them.
    let defaults = if bridge.provider.script.role == Role::Resource { Defaults::PulumiOnly } else { Defaults::All };
    let loose = Encoder::of(bridge, defaults).object(root, inputs);
    let repeats = loose.holds(Content::SeveralItems);
    let converted = repeats.then(|| root.block.convert(&loose).ok()).flatten();
    let shrinks = converted
        .as_ref()
        .filter(|converted| size(converted) < size(&loose) && !has_too_many_blocks(root.block, &loose));
    let config = shrinks.filter(|_| !switches.fires(Quirk::SetRepeatsCounted)).unwrap_or(&loose);
    let config = switches.choose(Quirk::EmptyBlockListValidated, config.clone(), root.block.with_null_blocks(config));
    let config = switches.distort(Quirk::OmittedListValidatedAsEmpty, config, |config| {
        flattened::replace(root, config, &|_, value| value.is_null().then(|| Value::List(Default::default())))
    });
    Ok(validate(root.block, &config)?)
}

/// Whether Terraform would refuse these as it decodes them, before it asks the provider.
fn is_malformed(bridge: &Bridge, inputs: &Properties) -> bool {
    let root = bridge.root();
    let loose = Encoder::of(bridge, Defaults::PulumiOnly).object(root, inputs);
    root.block.convert(&loose).is_err() || lacks_required(root.block, &loose) || has_too_many_blocks(root.block, &loose)
}

fn lacks_required(block: &Block, object: &Value) -> bool {
    block.fields.iter().zip(object.children()).any(|(field, value)| match field.ty.nested() {
        Some(inner) if field.is_block() && !value.is_unknown() => {
            field.is_required() && value.items().len() < field.min_items.max(1)
                || value.items().iter().any(|item| lacks_required(inner, item))
        }
        _ => field.is_required() && value.is_null(),
    })
}

/// Terraform counts blocks as they are written, before a set merges its repeats.
fn has_too_many_blocks(block: &Block, object: &Value) -> bool {
    block.fields.iter().enumerate().filter(|(_, field)| field.is_block()).any(|(index, field)| {
        let items = object.field(index).items();
        field.max_items.is_some_and(|max| items.len() > max)
            || field.ty.nested().is_some_and(|inner| items.iter().any(|item| has_too_many_blocks(inner, item)))
    })
}

fn size(value: &Value) -> usize {
    1 + value.children().map(size).sum::<usize>()
}

/// Check and Create read their inputs without the null entries.
pub fn without_nulls(named: Named, inputs: &Properties, switches: &Switches) -> Properties {
    fn inside(place: Place, input: &Property, switches: &Switches) -> Property {
        let held = if matches!(input, Property::Unflattened(_)) { place } else { place.held() };
        let element = held.element().unwrap_or(held);
        match (input, held.object()) {
            (Property::Object(entries), Some(named)) => Property::Object(without_nulls(named, entries, switches)),
            (Property::Object(entries), None) => Property::Object(entries.filter_map(|_, value| {
                let dropped = value.is_null() && switches.fires(Quirk::NullMapEntryDropped);
                (!dropped).then(|| inside(element, value, switches))
            })),
            _ => input.map_children(|item| inside(element, item, switches)),
        }
    }
    if !inputs.holds(Content::NullElement) {
        return inputs.clone();
    }
    inputs.filter_map(|name, input| {
        let inner =
            named.by_pulumi_name(name).map_or_else(|| input.clone(), |field| inside(field.place, input, switches));
        Some(inner).filter(|inner| !inner.is_null())
    })
}

struct Checker<'a> {
    encoder: Encoder<'a>,
    defaults: Supplier<'a>,
    strays: Vec<Text>,
    lists: Lists,
}

impl Checker<'_> {
    fn object(&mut self, named: Named, old: Option<&Properties>, new: &Properties) -> Reply<Properties> {
        let mut entries = Vec::with_capacity(new.iter().len() + 1);
        for (name, input) in new.iter().filter(|(name, _)| !is_bridge_key(name)) {
            match named.by_input_name(name).filter(|field| field.name == name || new.find(field.name).is_none()) {
                Some(field) => {
                    let old = old.map_or(&Property::Null, |old| old.get(name));
                    entries.push((
                        field.name.clone(),
                        self.spelt(field, input).map_or_else(|| self.value(field.place, old, input), Ok)?,
                    ));
                }
                None => self.strays.push(name.clone()),
            }
        }
        let mut defaults = self.defaults.of(named, old, &entries);
        // A collection that was a default last time is read like any input, and so gets the defaults inside it.
        for (name, default) in
            defaults.iter_mut().filter(|(name, _)| old.and_then(|old| earlier_default(old, name)).is_some())
        {
            if let Some(field) = named.by_pulumi_name(name).filter(|field| !field.field.ty.is_scalar()) {
                *default = self.value(field.place, &Property::Null, default)?;
            }
        }
        for (name, default) in &mut defaults {
            if let Some(spelt) = named.by_pulumi_name(name).and_then(|field| self.spelt(field, default)) {
                *default = spelt;
            }
        }
        let mut names: Vec<_> = defaults.iter().map(|(name, _)| Property::String(name.clone())).collect();
        names.order();
        entries.extend(defaults);
        entries.push((DEFAULTS_KEY.into(), Property::Array(names.into())));
        Ok(entries.into())
    }

    fn spelt(&self, field: NamedField, input: &Property) -> Option<Property> {
        field.is_text().then(|| self.encoder.spelt(&field.field.ty, input)).flatten()
    }

    fn value(&mut self, place: Place, old: &Property, new: &Property) -> Reply<Property> {
        let element = place.element().unwrap_or(place);
        if let Some(items) = self.encoder.items(place, new) {
            let olds = self.encoder.items(place, old).unwrap_or_default();
            let partners = partners(place.ty, items, olds, self.encoder.switches);
            let items =
                items.iter().zip(partners).map(|(item, old)| self.value(element, old.unwrap_or(&Property::Null), item));
            let items: Vec<_> = items.collect::<Reply<_>>()?;
            return match (place.flattened, items.as_slice(), new) {
                (false, ..) => Ok(Property::Array(items.into())),
                (true, ..) if self.lists == Lists::Kept => Ok(Property::Unflattened(items.into())),
                (true, _, Property::Unflattened(_)) => Ok(Property::Unflattened(items.into())),
                (true, [], _) => Ok(Property::Null),
                (true, [item], _) => Ok(item.clone()),
                (true, ..) if self.encoder.switches.fires(Quirk::ConfigOverflowPanics) => Err(overflow_panic()),
                (true, ..) => Ok(Property::Unflattened(items.into())),
            };
        }
        Ok(match (new, place.object()) {
            (Property::Object(entries), Some(named)) => {
                Property::Object(self.object(named, old.as_object(), entries)?)
            }
            (Property::Object(entries), None) if matches!(place.ty, Type::Map(_)) => {
                let entries = entries.iter().filter(|(key, _)| !is_bridge_key(key));
                let entries = entries.map(|(key, value)| Ok((key.clone(), self.value(element, old.get(key), value)?)));
                Property::Object(entries.collect::<Result<_, Failure>>()?)
            }
            _ => self.encoder.checked_scalar(place.ty, new),
        })
    }
}
