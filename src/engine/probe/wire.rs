//! Pulumi's requests and replies as its protocol's JSON carries them.

use serde::{Deserialize, Serialize};

use super::property_json::Struct;
use super::property_path;
use crate::case::{Change, ChangeKind, RESOURCE_NAME};
use crate::pulumi::{Diff, Resource, Verdict};
use crate::sorted::{Sort, SortedMap};
use crate::value::{Path, Properties, Segment, Text};

/// The fields of every call. Each call sets those that it has.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PulumiRequest {
    pub urn: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub id: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub olds: Option<Struct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub news: Option<Struct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub properties: Option<Struct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Struct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_inputs: Option<Struct>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore_changes: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub preview: bool,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub args: Option<Struct>,
}

impl PulumiRequest {
    /// The ID is empty until the resource exists.
    pub(super) fn about(id: &str) -> Self {
        Self {
            // Its token is the one in `probe/bridged/`.
            urn: format!("urn:pulumi:stack::project::fuzz:index/resource:Resource::{RESOURCE_NAME}"),
            id: id.into(),
            olds: None,
            news: None,
            properties: None,
            inputs: None,
            old_inputs: None,
            ignore_changes: Vec::new(),
            preview: false,
            timeout: None,
            args: None,
        }
    }
}

impl PulumiRequest {
    pub(super) fn about_provider() -> Self {
        Self { urn: "urn:pulumi:stack::project::pulumi:providers:fuzz::explicit".into(), ..Self::about("") }
    }
}

/// Outputs as a stack holds them, taken apart.
pub(super) fn resource(id: Text, state: &Properties) -> Resource<Properties> {
    let part = |private| state.filter_map(|key, value| (is_private(key) == private).then(|| value.clone()));
    Resource { id, outputs: part(false), private: part(true), init_error: None }
}

fn is_private(key: &str) -> bool {
    key.starts_with("__")
}

/// A resource's state as the bridge wrote it.
pub(super) fn whole_state(resource: &Resource<Properties>) -> Properties {
    resource.outputs.iter().chain(resource.private.iter()).map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// The reply to Create, Update or Read, or what the error of a create or update that failed half way carries.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StateReply {
    pub id: Text,
    properties: Struct,
    pub inputs: Option<Struct>,
    reasons: Vec<String>,
}

impl StateReply {
    pub(super) fn resource(&self) -> Resource<Properties> {
        let init_error = (!self.reasons.is_empty()).then(|| self.reasons.join("\n"));
        Resource { init_error, ..resource(self.id.clone(), &self.properties.0) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CheckReply {
    /// Or the result of Invoke.
    #[serde(alias = "return")]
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
        reasons.order();
        if reasons.is_empty() { Ok(self.inputs.0) } else { Err(reasons.join("\n")) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DiffReply {
    changes: Changes,
    replaces: Vec<String>,
    delete_before_replace: bool,
    has_detailed_diff: bool,
    detailed_diff: SortedMap<String, PropertyDiff>,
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

impl DiffReply {
    pub(super) fn replaces(&self) -> bool {
        !self.replaces.is_empty()
            || (self.has_detailed_diff && self.detailed_diff.values().any(|entry| entry.kind.ends_with("_REPLACE")))
    }
}

impl From<DiffReply> for Diff {
    fn from(reply: DiffReply) -> Self {
        let detailed = reply.has_detailed_diff.then_some(&reply.detailed_diff);
        let verdict = match reply.changes {
            Changes::Unknown => Verdict::Undecided,
            Changes::None => Verdict::Same,
            Changes::Some if reply.replaces() => Verdict::Replace,
            Changes::Some => Verdict::Update,
        };
        let changes = detailed
            .map(|entries| entries.iter().map(read_change).filter(|change| !is_bookkeeping(&change.path)).collect());
        Self { verdict, changes, deletes_first: reply.delete_before_replace }
    }
}

fn read_change((path, entry): (&String, &PropertyDiff)) -> Change {
    // The protocol leaves out its first kind, which is ADD.
    let kind = match entry.kind.trim_end_matches("_REPLACE") {
        "UPDATE" => ChangeKind::Update,
        "DELETE" => ChangeKind::Delete,
        _ => ChangeKind::Add,
    };
    Change { path: property_path::read(path), kind, replaces: entry.kind.ends_with("_REPLACE") }
}

pub(crate) fn is_bookkeeping(path: &Path) -> bool {
    path.segments().iter().enumerate().any(|(position, segment)| match segment {
        Segment::Key(key) => key == "__defaults" || (position == 0 && is_private(key)),
        Segment::Index(_) => false,
    })
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::{Value as Json, json};

    use super::*;

    fn reply<T: DeserializeOwned>(json: Json) -> T {
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn the_bridges_own_keys_are_private_and_are_sent_back() {
        let state = json!({"name": "a", "__meta": "{}"});
        let resource = reply::<StateReply>(json!({"id": "id0", "properties": state})).resource();
        assert_eq!(json!(resource.outputs), json!({"name": "a"}));
        assert_eq!(json!(Struct(whole_state(&resource))), state);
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
        let paths: Vec<Path> = diff.changes.unwrap().into_iter().map(|change| change.path).collect();
        assert_eq!((diff.verdict, paths), (Verdict::Replace, vec![Path::key("a").join(0)]));
    }

    #[test]
    fn check_failures_are_an_error() {
        let failures = json!({"inputs": {}, "failures": [{"reason": "b"}, {"reason": "a", "property": "x"}]});
        assert_eq!(reply::<CheckReply>(failures).into_result(), Err("a\nb".to_owned()));
    }
}
