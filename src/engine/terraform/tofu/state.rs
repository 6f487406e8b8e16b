//! OpenTofu's state file, taken apart by case after each run and put together for the next.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::address::{position_in, provider_source, type_name};
use super::hcl::LABEL;
use crate::engine::probe::recorded_object;
use crate::schema::{Block, Sdk, Type};
use crate::value::{Literal, NullType, Value};

/// A resource's entry in the state, which says nothing of its type or provider.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Instance(Map<String, Json>);

impl Instance {
    pub(super) fn is_tainted(&self) -> bool {
        self.0.get("status").is_some_and(|status| status == "tainted")
    }

    pub(super) fn value(&self, root: &Block) -> Result<Value, String> {
        let mut attributes = Literal::try_from(self.0.get("attributes").cloned().unwrap_or_default())?;
        unwrap_dynamic(root, &mut attributes);
        Ok(recorded_object(root, &attributes))
    }
}

/// A dynamic attribute is stored with its type. None can be inside a collection.
fn unwrap_dynamic(block: &Block, object: &mut Literal) {
    let Literal::Map(entries) = object else { return };
    for (name, stored) in entries.iter_mut() {
        match (block.find(name).map(|field| &field.ty), &mut *stored) {
            (Some(Type::Object(inner)), _) => unwrap_dynamic(inner, stored),
            (Some(Type::Dynamic), Literal::Map(typed)) => {
                *stored = match typed.remove("value") {
                    Some(Literal::Null) | None => Literal::TypedNull(NullType::new(&json!(typed.get("type")))),
                    Some(value) => value,
                };
            }
            _ => {}
        }
    }
}

/// The state file for a run, from each of its cases in order.
pub(super) fn compose<'a>(cases: impl Iterator<Item = (Sdk, Option<&'a Instance>)>) -> String {
    let resources = cases.enumerate().filter_map(|(position, (sdk, instance))| {
        Some(json!({
            "mode": "managed",
            "type": type_name(sdk, position),
            "name": LABEL,
            "provider": format!("provider[\"{}\"]", provider_source(sdk)),
            "instances": [instance?],
        }))
    });
    json!({"version": 4, "serial": 1, "lineage": "bridgefuzz", "resources": resources.collect::<Json>()}).to_string()
}

/// The entry of each of a run's cases.
pub(super) fn split(text: &str, case_count: usize) -> serde_json::Result<Vec<Option<Instance>>> {
    #[derive(Deserialize)]
    struct State {
        resources: Vec<Resource>,
    }

    #[derive(Deserialize)]
    struct Resource {
        r#type: String,
        instances: Vec<Instance>,
    }

    let mut instances = vec![None; case_count];
    for resource in serde_json::from_str::<State>(text)?.resources {
        let slot = position_in(&resource.r#type).and_then(|position| instances.get_mut(position));
        if let (Some(slot), Some(mut instance)) = (slot, resource.instances.into_iter().next()) {
            // They name the resource that stands for unknowns, which is never kept.
            instance.0.remove("dependencies");
            *slot = Some(instance);
        }
    }
    Ok(instances)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Field, Presence};

    #[test]
    fn an_entry_moves_between_positions_and_providers() {
        let entry = json!({"schema_version": 2, "private": "bnVsbA==", "dependencies": ["terraform_data.later"]});
        let resources =
            json!([{"type": "terraform_data", "instances": [{}]}, {"type": "sdkv2_case0", "instances": [entry]}]);
        let instances = split(&json!({"resources": resources}).to_string(), 2).unwrap();
        assert!(instances[1].is_none());

        let state = compose([(Sdk::Sdkv2, None), (Sdk::Framework, instances[0].as_ref())].into_iter());
        let moved = &state.parse::<Json>().unwrap()["resources"][0];
        assert_eq!(moved["type"], "framework_case1");
        assert_eq!(moved["instances"], json!([{"schema_version": 2, "private": "bnVsbA=="}]));
    }

    #[test]
    fn dynamic_attributes_lose_their_wrapping() {
        let root =
            Block { fields: ["a", "b", "c"].map(|name| Field::new(name, Type::Dynamic, Presence::Optional)).into() };
        let attributes =
            json!({"a": {"value": "x", "type": "string"}, "b": {"value": null, "type": "bool"}, "c": null});
        let instance: Instance = serde_json::from_value(json!({"attributes": attributes})).unwrap();
        assert_eq!(json!(instance.value(&root).unwrap()), json!({"a": "x", "b": {"$null": "bool"}, "c": null}));
    }
}
