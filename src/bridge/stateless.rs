//! Data sources and the provider's configuration, which the bridge translates by other code than resources.
//!
//! Upstream: `Provider.Invoke` in bridge `pkg/tfbridge/provider.go`.
//! Upstream: `Provider.Configure` in bridge `pkg/tfbridge/provider.go`.
//! Upstream: `provider.InvokeWithContext` in bridge `pkg/pf/tfbridge/provider_invoke.go`.
//! Upstream: `ConfigEncoding.UnfoldProperties` in bridge `pkg/tfbridge/config_encoding.go`.

use super::outputs::{Origin, outputs};
use super::{Bridge, framework, sdkv2, type_check};
use crate::provider::Fault;
use crate::provider::sdkv2::EmptyBlocks;
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{NamedField, Sdk, Type};
use crate::value::{Literal, Number, Properties, Property, Value};

pub fn invoke(bridge: &mut Bridge, arguments: &Properties) -> Reply<Properties> {
    let config = config(bridge, &with_defaults(bridge, &as_received(bridge, arguments))?)?;
    let has_empty = bridge.schema().bridged_as() == Sdk::Sdkv2 && config.any(&mut Value::is_empty_collection);
    let empty_blocks = match has_empty && bridge.switches.fires(Quirk::OmittedBlocksNullInConfig) {
        true => EmptyBlocks::Empty,
        false => EmptyBlocks::Unset,
    };
    let result = bridge.provider.look_up(&config, empty_blocks).map_err(|fault| bridge.relay(fault))?;
    if result.is_null() || !result.is_wholly_known() {
        return Err(Failure::Error("the data source returned no object, or an unknown".into()));
    }
    let root = bridge.root();
    let marked = match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => {
            let result = bridge.switches.distort(Quirk::LookupResultReadBack, result, |result| {
                result.map_children(|index, _, value| read_back(&root.block.fields[index].ty, value))
            });
            let is_set =
                |name: &str| root.by_pulumi_name(name).is_some_and(|field| !result.get(&field.field.name).is_null());
            outputs(bridge, &result, Origin::State)?.filter_map(|name, value| is_set(name).then(|| value.clone()))
        }
        Sdk::Framework => outputs(bridge, &framework::taken_in(bridge.switches, result), Origin::State)?,
    };
    let result = bridge.switches.distort(Quirk::LookupDropsSecrets, marked, Properties::without_secrets);
    Ok(result)
}

/// The bridge reads the result through the SDK once more, and so finds nothing for a block in which nothing is set.
fn read_back(ty: &Type, value: &Value) -> Value {
    match (ty, ty.element()) {
        (Type::Object(_), _) if value.children().all(Value::is_null) => Value::Null,
        (Type::Object(block), _) => value.map_children(|index, _, inner| read_back(&block.fields[index].ty, inner)),
        (_, Some(element)) => value.map_children(|_, _, item| match element {
            Type::Map(_) if item.is_null() => element.empty(),
            _ => read_back(element, item),
        }),
        (_, None) => value.clone(),
    }
}

/// The settings come back as they were sent, and are read again by [`configure`].
pub fn check_config(bridge: &mut Bridge, settings: &Properties) -> Reply<Properties> {
    let read = unfolded(bridge, settings)?;
    bridge.type_warning = type_check::warning(bridge, &read);
    with_defaults(bridge, &read)?;
    // The framework bridge writes back as JSON only what is not a string, so a string is taken for JSON twice.
    Ok(settings.map(|name, sent| match read.get(name) {
        text @ Property::String(_) if bridge.schema().bridged_as() == Sdk::Framework => {
            bridge.switches.choose(Quirk::SettingParsedAsJson, text.clone(), sent.clone())
        }
        _ => sent.clone(),
    }))
}

pub fn configure(bridge: &mut Bridge, settings: &Properties) -> Reply<()> {
    let config = config(bridge, &with_defaults(bridge, &unfolded(bridge, settings)?)?)?;
    let has_version = !bridge.switches.fires(match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => Quirk::ConfigureHasNoVersion,
        Sdk::Framework => Quirk::ConfigureVersionMalformed,
    });
    bridge.provider.configure(&config, has_version).map_err(|fault| bridge.relay(fault))
}

/// The SDKv2 bridge drops null entries as it reads a request, and so keeps those inside JSON.
fn as_received(bridge: &Bridge, sent: &Properties) -> Properties {
    match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => sdkv2::without_nulls(bridge.root(), sent, bridge.switches),
        Sdk::Framework => sent.clone(),
    }
}

fn with_defaults(bridge: &Bridge, given: &Properties) -> Reply<Properties> {
    match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => sdkv2::with_defaults(bridge, given),
        Sdk::Framework => framework::with_defaults(bridge, given),
    }
}

/// Nothing on SDKv2's paths turns an omitted block into an empty list, as it does for a resource.
fn config(bridge: &Bridge, inputs: &Properties) -> Reply<Value> {
    let config = bridge.config(inputs)?;
    Ok(match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => {
            bridge.switches.choose(Quirk::OmittedBlocksNullInConfig, sdkv2::bare_config(bridge, inputs)?, config)
        }
        Sdk::Framework => config,
    })
}

/// A setting whose Terraform type is not a string is taken for JSON whenever it comes as a string.
pub fn unfolded(bridge: &Bridge, settings: &Properties) -> Reply<Properties> {
    let unfold = |field: NamedField, text: &str| -> Reply<Property> {
        let is_json = bridge.provider.script.json_encoded && !field.is_text();
        if field.field.ty == Type::String || !(is_json || bridge.switches.fires(Quirk::SettingParsedAsJson)) {
            return Ok(Property::String(text.into()));
        }
        let unreadable = |_| bridge.relay(Fault::error("a setting is not JSON"));
        let parsed = match text {
            "" => zero(&field.field.ty),
            _ => Property::verbatim(&serde_json::from_str::<Literal>(text).map_err(unreadable)?),
        };
        Ok(parsed)
    };
    let settings = as_received(bridge, settings);
    let entries = settings.iter().map(|(name, value)| match (bridge.root().by_pulumi_name(name), value) {
        (Some(field), Property::String(text)) => Ok((name.clone(), unfold(field, text)?)),
        _ => Ok((name.clone(), value.clone())),
    });
    entries.collect()
}

fn zero(ty: &Type) -> Property {
    match ty {
        Type::Bool => Property::Bool(false),
        Type::Int | Type::Float => Property::Number(Number::ZERO),
        Type::List(_) | Type::Set(_) => Property::Array(Default::default()),
        _ => Property::Object(Properties::default()),
    }
}
