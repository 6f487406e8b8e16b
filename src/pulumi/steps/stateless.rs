//! The steps that have no resource: calling a data source, and configuring the provider.
//!
//! Upstream: `resmon.Invoke` in pulumi `pkg/resource/deploy/source_eval.go`.
//! Upstream: `Registry.Diff` in pulumi `pkg/resource/deploy/providers/registry.go`.

use super::Engine;
use crate::case::{Action, Outcome, Step};
use crate::pulumi::{Counterfactual, Program, Provider, Reply, Verdict};
use crate::schema::{Named, Place, Type, nfc};
use crate::sorted::Sort;
use crate::value::{Content, Phase, Properties, Property};

impl<'case, P: Provider<'case>, C: Counterfactual<'case, P>> Engine<'_, P, P::Private, C> {
    pub(super) fn look_up(&mut self, root: Named, step: &Step) -> Reply<Properties> {
        let arguments = Program { phase: Phase::Apply, switches: self.switches }.object(root, &step.config);
        let result = canonical(root, &self.provider.invoke(&arguments.without_secrets())?.visible());
        // It is the language's SDK that hides the whole result if anything in it or in the arguments is secret.
        Ok(if arguments.holds(Content::Secret) || result.holds(Content::Secret) {
            result.map(|_, value| Property::secret(value.without_secrets()))
        } else {
            result
        })
    }

    /// A provider that is replaced takes every one of its resources with it.
    pub(super) fn configure(&mut self, root: Named, step: &Step) -> Reply<Action> {
        let written = Program { phase: Phase::Apply, switches: self.switches }.settings(root, step);
        let old = self.stack.settings.clone();
        let settings = self.provider.check_config(old.as_ref(), &written)?.without_secrets();
        let verdict = old.map(|old| self.provider.diff_config(&old, &settings)).transpose()?;
        self.failure = Outcome::Error;
        self.provider.configure(&settings)?;
        self.stack.settings = Some(settings);
        Ok(if verdict == Some(Verdict::Replace) { Action::Replace } else { Action::None })
    }
}

/// An SDKv2 data source's sets come in the order of their checksums, which means nothing and which no model has. Its
/// strings come in the Unicode form that they were written in, which Terraform does not tell apart. A program cannot
/// tell a null field from a missing one.
pub fn canonical(named: Named, outputs: &Properties) -> Properties {
    fn inside(place: Place, value: &Property) -> Property {
        let held = if matches!(value, Property::Unflattened(_)) { place } else { place.held() };
        match (value, held.object(), held.element()) {
            (Property::String(text), ..) => Property::String(nfc(text)),
            (Property::Object(entries), None, Some(element)) => {
                Property::Object(entries.iter().map(|(key, entry)| (nfc(key), inside(element, entry))).collect())
            }
            (Property::Secret(_), ..) => value.map_children(|inner| inside(place, inner)),
            (Property::Object(entries), Some(named), _) => Property::Object(canonical(named, entries)),
            (Property::Array(items), _, Some(element)) if matches!(held.ty, Type::Set(_)) => {
                let mut items: Vec<_> = items.iter().map(|item| inside(element, item)).collect();
                items.order();
                items.dedup();
                Property::Array(items.into())
            }
            (_, _, Some(element)) => value.map_children(|child| inside(element, child)),
            _ => value.clone(),
        }
    }
    outputs.filter_map(|name, value| {
        let read = named.by_pulumi_name(name).map_or_else(|| value.clone(), |field| inside(field.place, value));
        Some(read).filter(|read| !read.bare().is_null())
    })
}
