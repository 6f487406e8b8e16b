//! A stack's state, as the CLI writes it. Each case's entries are kept apart between runs.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::case::{RESOURCE_ID, RESOURCE_NAME, StackEntry};
use crate::engine::probe::{Struct, as_stored};
use crate::schema::ID;
use crate::value::{Literals, Properties, Property, RAW_STATE_KEY};

pub(super) const PROJECT: &str = "bridgefuzz";
pub(super) const STACK: &str = "dev";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Deployment {
    #[serde(default)]
    pub resources: Vec<Entry>,
    #[serde(flatten)]
    rest: Map<String, Json>,
}

/// A resource, a provider, or the stack itself.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Entry(Map<String, Json>);

pub(super) fn resource_token(provider: &str) -> String {
    format!("{provider}:index/resource:Resource")
}

/// The provider that a type of resource belongs to, or stands for.
pub(super) fn provider_of(token: &str) -> &str {
    token.strip_prefix("pulumi:providers:").or(token.split(':').next()).unwrap_or_default()
}

/// The type of resource that a URN names.
pub fn token_of(urn: &str) -> &str {
    urn.split("::").nth(2).and_then(|chain| chain.rsplit('$').next()).unwrap_or_default()
}

impl Deployment {
    pub(super) fn with(&self, entries: impl Iterator<Item = Entry>) -> Self {
        Self { resources: self.resources.iter().cloned().chain(entries).collect(), rest: self.rest.clone() }
    }

    pub(super) fn entries_of(&self, provider: &str) -> Vec<Entry> {
        self.resources.iter().filter(|entry| provider_of(entry.token()) == provider).cloned().collect()
    }

    pub(super) fn exported(&self) -> Properties {
        let own = self.resources.iter().find(|entry| entry.token() == "pulumi:pulumi:Stack");
        own.map(Entry::outputs).unwrap_or_default()
    }
}

impl Entry {
    /// A resource that is said to be in the stack, and the provider that it needs there.
    pub(super) fn adopted(provider: &str, stored: &StackEntry) -> Vec<Self> {
        const PROVIDER_ID: &str = "adopted";
        let urn = |token: &str, name: &str| format!("urn:pulumi:{STACK}::{PROJECT}::{token}::{name}");
        let object = |entries: &Literals| as_stored(&Property::Object(Properties::verbatim(entries)));
        let (own, token) = (format!("pulumi:providers:{provider}"), resource_token(provider));
        let id = Properties::verbatim(&stored.outputs).get(ID).bare().as_text().cloned().unwrap_or(RESOURCE_ID.into());
        let entries = json!([
            {"urn": urn(&own, "default"), "type": own, "custom": true, "id": PROVIDER_ID},
            {
                "urn": urn(&token, RESOURCE_NAME), "type": token, "custom": true, "id": id,
                "parent": urn("pulumi:pulumi:Stack", &format!("{PROJECT}-{STACK}")),
                "provider": format!("{}::{PROVIDER_ID}", urn(&own, "default")),
                "inputs": object(&stored.inputs), "outputs": object(&stored.outputs),
            },
        ]);
        serde_json::from_value(entries).expect("both are objects")
    }

    pub(super) fn token(&self) -> &str {
        self.0.get("type").and_then(Json::as_str).unwrap_or_default()
    }

    pub(super) fn id(&self) -> &str {
        self.0.get("id").and_then(Json::as_str).unwrap_or_default()
    }

    pub(super) fn inputs(&self) -> Properties {
        self.properties("inputs")
    }

    pub(super) fn outputs(&self) -> Properties {
        self.properties("outputs")
    }

    /// A replacement has been made, and this has yet to be deleted.
    pub(super) fn is_doomed(&self) -> bool {
        self.0.get("delete") == Some(&Json::Bool(true))
    }

    /// It has been deleted, and its replacement has yet to be made.
    pub(super) fn is_gone(&self) -> bool {
        self.0.get("pendingReplacement") == Some(&Json::Bool(true))
    }

    pub(super) fn has_init_errors(&self) -> bool {
        self.0.contains_key("initErrors")
    }

    pub(super) fn forget_raw_state(&mut self) {
        self.0.get_mut("outputs").and_then(Json::as_object_mut).map(|outputs| outputs.remove(RAW_STATE_KEY));
    }

    fn properties(&self, key: &str) -> Properties {
        let read = self.0.get(key).map(|json| serde_json::from_str::<Struct>(&json.to_string()));
        read.map(|read| read.expect("the CLI writes an object of Pulumi's values").0).unwrap_or_default()
    }
}
