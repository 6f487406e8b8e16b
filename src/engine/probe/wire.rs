//! Pulumi's values and replies as its protocol's JSON carries them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::property_path;
use crate::pulumi::{Diff, Resource, Verdict};
use crate::value::{Number, Path, Properties, Property, Segment, Text};

const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE: &str = "1b47061264138c4ac30d75fd1eb44270";

/// The unknown string, which SDKs send for an unknown of any type, and then the unknown bool,
/// number, array and object.
const UNKNOWNS: [&str; 5] = [
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
];

pub(super) type Struct = Map<String, Json>;

/// Secrets are sent as their plain values.
pub(super) fn encode(properties: &Properties) -> Struct {
    properties.iter().map(|(key, value)| (key.to_string(), encode_value(value))).collect()
}

fn encode_value(property: &Property) -> Json {
    match property {
        Property::Null | Property::TypedNull(_) => Json::Null,
        Property::Unknown => UNKNOWNS[0].into(),
        Property::Bool(flag) => (*flag).into(),
        Property::Number(number) => number.to_f64().into(),
        Property::String(text) => text.as_str().into(),
        Property::Array(items) | Property::Unflattened(items) => items.iter().map(encode_value).collect(),
        Property::Object(entries) => encode(entries).into(),
        Property::Secret(inner) => encode_value(inner),
    }
}

pub(super) fn decode(entries: &Struct) -> Properties {
    entries.iter().map(|(key, value)| (key.into(), decode_value(value))).collect()
}

fn decode_value(json: &Json) -> Property {
    match json {
        Json::Null => Property::Null,
        Json::Bool(flag) => Property::Bool(*flag),
        Json::Number(number) => Property::Number(Number::from_f64(number.as_f64().expect("it was a finite double"))),
        Json::String(text) if UNKNOWNS.contains(&text.as_str()) => Property::Unknown,
        Json::String(text) => Property::String(text.into()),
        Json::Array(items) => Property::Array(items.iter().map(decode_value).collect()),
        Json::Object(_) if json[SIGNATURE_KEY] == SECRET_SIGNATURE => Property::secret(decode_value(&json["value"])),
        Json::Object(entries) => Property::Object(decode(entries)),
    }
}

fn is_private(key: &str) -> bool {
    key.starts_with("__")
}

/// A resource's state as the bridge wrote it.
pub(super) fn encode_state(resource: &Resource<Properties>) -> Struct {
    encode(&resource.outputs).into_iter().chain(encode(&resource.private)).collect()
}

/// The reply to Create, Update or Read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StateReply {
    pub id: Text,
    properties: Struct,
    pub inputs: Option<Struct>,
}

impl StateReply {
    pub(super) fn resource(&self) -> Resource<Properties> {
        let state = decode(&self.properties);
        let part = |private| state.filter_map(|key, value| (is_private(key) == private).then(|| value.clone()));
        Resource { id: self.id.clone(), outputs: part(false), private: part(true) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CheckReply {
    inputs: Struct,
    failures: Vec<CheckFailure>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CheckFailure {
    reason: String,
}

impl CheckReply {
    /// The checked inputs, or the reasons for refusing them.
    pub(super) fn into_result(self) -> Result<Properties, String> {
        let mut reasons: Vec<_> = self.failures.into_iter().map(|failure| failure.reason).collect();
        // The bridge's order varies from run to run.
        reasons.sort();
        if reasons.is_empty() { Ok(decode(&self.inputs)) } else { Err(reasons.join("\n")) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DiffReply {
    changes: Changes,
    replaces: Vec<String>,
    has_detailed_diff: bool,
    detailed_diff: BTreeMap<String, PropertyDiff>,
}

#[derive(Default, Deserialize)]
enum Changes {
    #[default]
    #[serde(rename = "DIFF_UNKNOWN")]
    Unknown,
    #[serde(rename = "DIFF_NONE")]
    None,
    #[serde(rename = "DIFF_SOME")]
    Some,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PropertyDiff {
    kind: String,
}

impl From<DiffReply> for Diff<Properties> {
    fn from(reply: DiffReply) -> Self {
        let detailed = reply.has_detailed_diff.then_some(&reply.detailed_diff);
        let replaces = !reply.replaces.is_empty()
            || detailed.is_some_and(|entries| entries.values().any(|entry| entry.kind.ends_with("_REPLACE")));
        let verdict = match reply.changes {
            Changes::Unknown => Verdict::Undecided,
            Changes::None => Verdict::Same,
            Changes::Some if replaces => Verdict::Replace,
            Changes::Some => Verdict::Update,
        };
        let paths = detailed.map(|entries| {
            entries.keys().map(|text| property_path::read(text)).filter(|path| !is_bookkeeping(path)).collect()
        });
        Self { verdict, paths, restated: None }
    }
}

fn is_bookkeeping(path: &Path) -> bool {
    path.segments().iter().enumerate().any(|(position, segment)| match segment {
        Segment::Key(key) => key == "__defaults" || (position == 0 && is_private(key)),
        Segment::Index(_) => false,
    })
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::json;

    use super::*;

    fn reply<T: DeserializeOwned>(json: Json) -> T {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn secrets_and_unknowns_are_read_and_secrets_are_sent_plain() {
        let secret = json!({SIGNATURE_KEY: SECRET_SIGNATURE, "value": [0.5, null]});
        let decoded = decode(&reply(json!({"a": secret, "b": UNKNOWNS[2]})));
        assert_eq!(json!(decoded), json!({"a": {"$secret": [0.5, null]}, "b": {"$unknown": true}}));
        assert_eq!(Json::from(encode(&decoded)), json!({"a": [0.5, null], "b": UNKNOWNS[0]}));
    }

    #[test]
    fn the_bridges_own_keys_are_private_and_are_sent_back() {
        let state = json!({"name": "a", "__meta": "{}"});
        let resource = reply::<StateReply>(json!({"id": "id0", "properties": state})).resource();
        assert_eq!(json!(resource.outputs), json!({"name": "a"}));
        assert_eq!(Json::from(encode_state(&resource)), state);
    }

    #[test]
    fn a_replacement_is_any_replace_key_or_entry() {
        let verdict = |json| Diff::from(reply::<DiffReply>(json)).verdict;
        assert_eq!(verdict(json!({})), Verdict::Undecided);
        assert_eq!(verdict(json!({"changes": "DIFF_NONE"})), Verdict::Same);
        assert_eq!(verdict(json!({"changes": "DIFF_SOME"})), Verdict::Update);
        assert_eq!(verdict(json!({"changes": "DIFF_SOME", "replaces": ["a"]})), Verdict::Replace);

        let entries = json!({"__meta": {"kind": "UPDATE_REPLACE"}, "a[0]": {}});
        let detailed = json!({"changes": "DIFF_SOME", "hasDetailedDiff": true, "detailedDiff": entries});
        let diff = Diff::from(reply::<DiffReply>(detailed));
        assert_eq!((diff.verdict, diff.paths), (Verdict::Replace, Some(vec![Path::key("a").join(0)])));
    }

    #[test]
    fn check_failures_are_an_error() {
        let failures = json!({"inputs": {}, "failures": [{"reason": "b"}, {"reason": "a", "property": "x"}]});
        assert_eq!(reply::<CheckReply>(failures).into_result(), Err("a\nb".to_owned()));
    }
}
