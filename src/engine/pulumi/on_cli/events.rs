//! What the CLI's event log says of a run.

use serde::Deserialize;

use super::stack::{provider_of, token_of};
use crate::case::{Action, Change, ChangeKind};
use crate::engine::probe::{Struct, is_bookkeeping, read_property_path};
use crate::sorted::SortedMap;
use crate::value::Properties;

#[derive(Default)]
pub(super) struct Events {
    diagnostics: Vec<Diagnostic>,
    steps: Vec<ResourceStep>,
    /// The engine ended the run itself.
    pub is_complete: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    diagnostic_event: Option<Diagnostic>,
    resource_pre_event: Option<Announced>,
    res_outputs_event: Option<Announced>,
    cancel_event: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Diagnostic {
    #[serde(default)]
    urn: String,
    message: String,
    severity: String,
}

#[derive(Deserialize)]
struct Announced {
    metadata: ResourceStep,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceStep {
    op: String,
    #[serde(rename = "type")]
    token: String,
    new: Option<State>,
    detailed_diff: Option<SortedMap<String, PropertyDiff>>,
}

#[derive(Deserialize)]
struct State {
    outputs: Option<Struct>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PropertyDiff {
    diff_kind: String,
}

impl Events {
    pub(super) fn parse(log: &str) -> serde_json::Result<Self> {
        let mut events = Self::default();
        for event in serde_json::Deserializer::from_str(log).into_iter::<Event>() {
            let Event { diagnostic_event, resource_pre_event, res_outputs_event, cancel_event } = event?;
            events.diagnostics.extend(diagnostic_event);
            events.steps.extend(resource_pre_event.or(res_outputs_event).map(|announced| announced.metadata));
            events.is_complete |= cancel_event.is_some();
        }
        Ok(events)
    }

    pub(super) fn errors(&self) -> Vec<&str> {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == "error");
        errors.map(|diagnostic| diagnostic.message.trim()).collect()
    }

    pub(super) fn blames(&self, provider: &str) -> bool {
        self.diagnostics.iter().any(|one| one.severity == "error" && provider_of(token_of(&one.urn)) == provider)
    }

    /// The warnings and notes about one provider's resources.
    pub(super) fn messages(&self, provider: &str) -> impl Iterator<Item = String> {
        let is_shown = |diagnostic: &&Diagnostic| !matches!(diagnostic.severity.as_str(), "error" | "debug");
        let own = self.diagnostics.iter().filter(move |diagnostic| provider_of(token_of(&diagnostic.urn)) == provider);
        own.filter(is_shown).map(|diagnostic| diagnostic.message.trim().into())
    }

    pub(super) fn action(&self, token: &str) -> Action {
        let action = |step: &ResourceStep| match step.op.as_str() {
            "create" => Some(Action::Create),
            "update" => Some(Action::Update),
            "delete" => Some(Action::Delete),
            "replace" | "create-replacement" | "delete-replaced" => Some(Action::Replace),
            _ => None,
        };
        self.steps_of(token).find_map(action).unwrap_or(Action::None)
    }

    /// With null for each secret, and without the text of assets.
    pub(super) fn outputs(&self, token: &str) -> Properties {
        let steps = self.steps_of(token).filter(|step| step.op != "replace");
        steps.filter_map(|step| step.new.as_ref()?.outputs.clone()).last().unwrap_or_default().0
    }

    /// The provider's detailed diff, without the bridge's own keys.
    pub(super) fn changes(&self, token: &str) -> Option<Vec<Change>> {
        let change = |(path, PropertyDiff { diff_kind }): (&String, &PropertyDiff)| Change {
            path: read_property_path(path),
            kind: match diff_kind.trim_end_matches("-replace") {
                "add" => ChangeKind::Add,
                "delete" => ChangeKind::Delete,
                _ => ChangeKind::Update,
            },
            replaces: diff_kind.ends_with("-replace"),
        };
        let entries = self.steps_of(token).find_map(|step| step.detailed_diff.as_ref())?;
        Some(entries.iter().map(change).filter(|change| !is_bookkeeping(&change.path)).collect())
    }

    fn steps_of(&self, token: &str) -> impl Iterator<Item = &ResourceStep> {
        self.steps.iter().filter(move |step| step.token == token)
    }
}
