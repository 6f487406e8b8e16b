//! `pulumi refresh` and `pulumi import`.
//!
//! Upstream: `RefreshStep.Apply` in pulumi `pkg/resource/deploy/step.go`.
//! Upstream: `ImportStep.Apply` in pulumi `pkg/resource/deploy/step.go`.

use super::{Engine, finished};
use crate::case::{Op, RESOURCE_ID};
use crate::pulumi::secrets::{mark_by_text, mark_like};
use crate::pulumi::stack::Entry;
use crate::pulumi::{Counterfactual, Failure, Provider, Reading, Reply, UpdateRequest};
use crate::quirk::Quirk;
use crate::value::{Phase, Properties};

impl<'case, P: Provider<'case>, C: Counterfactual<'case, P>> Engine<'_, P, P::Private, C> {
    pub(super) fn refresh(&mut self) -> Reply<()> {
        let Some(old) = self.stack.entry.clone() else { return Ok(()) };
        let (resource, old_inputs) = old.plain();
        let Some(Reading { resource, inputs }) = self.provider.refresh(&resource, &old_inputs)? else {
            self.stack.entry = None;
            return Ok(());
        };
        let mut resource = self.reread(resource, &old.resource)?;
        let remembered = mark_by_text(&mark_like(&resource.outputs, &old.applied), &old.applied);
        resource.outputs = self.switches.choose(Quirk::SecretLostWhileAbsent, resource.outputs, remembered);
        let entry = Entry { resource, inputs: mark_like(&inputs, &old.inputs), ..old };
        // The engine shows what an update back to the old inputs would do.
        let (resource, inputs) = entry.plain();
        let ignore_changes = &entry.ignore_changes;
        let change =
            UpdateRequest { resource: &resource, old_inputs: &inputs, new_inputs: &old_inputs, ignore_changes };
        if let Err(failure) = self.provider.diff(&change)
            && self.switches.fires(Quirk::RefreshRunsDiff)
        {
            return Err(failure);
        }
        self.stack.entry = Some(entry.with_outputs_marked());
        Ok(())
    }

    pub(super) fn import(&mut self) -> Reply<()> {
        let reading = self.provider.import(RESOURCE_ID)?;
        let Reading { resource, inputs } =
            reading.ok_or_else(|| Failure::Error("the resource does not exist".into()))?;
        let resource = finished(resource, &Properties::default(), Phase::Apply)?;
        let entry = Entry { applied: Properties::default(), ..Entry::new(resource, inputs, &[]) };
        self.stack.entry = Some(entry.with_outputs_marked());
        Ok(())
    }

    /// An import calls Check, and only warns of its failures. A refresh does not, so there this is only a question.
    pub(super) fn inputs_fail_check(&mut self, op: Op) -> Reply<bool> {
        let Some(entry) = &self.stack.entry else { return Ok(false) };
        let inputs = entry.inputs.without_secrets();
        match self.provider.check(Some(&inputs), &inputs) {
            Err(failure @ (Failure::Error(_) | Failure::Panic(_))) if op == Op::Import => Err(failure),
            Err(lost @ Failure::Lost(_)) => Err(lost),
            checked => Ok(checked.is_err()),
        }
    }
}
