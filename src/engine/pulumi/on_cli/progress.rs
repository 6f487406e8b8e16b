//! A case on its way through the CLI, and the trace that its runs add up to.

use std::sync::Arc;

use super::run::{Commands, Phase, Run};
use super::stack::{Entry, resource_token};
use super::yaml::{self, Part};
use crate::case::{
    Action, Calls, Case, Handover, Misdeclared, Op, Outcome, Preview, PulumiStep, PulumiTrace, PulumiView, Step,
};
use crate::engine::Skipped;
use crate::pulumi::canonical;
use crate::schema::{Named, Naming, Schema};
use crate::value::{Properties, Property};

pub(super) struct Progress<'a> {
    pub case: &'a Case,
    pub provider: String,
    /// What the same bridge did under the engine model. It only decides which steps get a run to themselves.
    forecast: PulumiTrace,
    /// For each step, what the bridge says of its schema with no engine involved.
    namings: Vec<(Arc<Naming>, Vec<Misdeclared>)>,
    pub steps: Vec<PulumiStep>,
    /// Its part of the stack.
    pub entries: Vec<Entry>,
    pub skipped: Option<Skipped>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(
        case: &'a Case,
        position: usize,
        forecast: PulumiTrace,
        namings: Vec<(Arc<Naming>, Vec<Misdeclared>)>,
    ) -> Self {
        let provider = format!("fuzz{position}");
        Self { case, provider, forecast, namings, steps: Vec::new(), entries: Vec::new(), skipped: None }
    }

    pub(super) fn step(&self) -> &'a Step {
        &self.case.steps[self.steps.len()]
    }

    pub(super) fn root_schema(&self) -> &'a Schema {
        self.case.schema_of(self.step())
    }

    fn root(&self) -> Named<'_> {
        Named { block: &self.root_schema().root, naming: &self.namings[self.steps.len()].0 }
    }

    pub(super) fn part(&self) -> Part<'_> {
        let (provider, index) = (self.provider.as_str(), self.steps.len());
        Part { provider, prefix: provider, index, step: self.step(), root: self.root(), exported: None }
    }

    pub(super) fn is_likely_to_fail(&self) -> bool {
        self.forecast.steps.get(self.steps.len()).is_some_and(|step| step.outcome != Outcome::Ok)
    }

    /// Takes the steps that the CLI has no part in, and tells what the next one needs.
    pub(super) fn next_commands(&mut self) -> Option<Commands> {
        loop {
            let survives = |(step, taken): (&Step, &PulumiStep)| step.survives(taken.outcome);
            let is_alive = self.skipped.is_none()
                && self.case.steps.iter().zip(&self.steps).all(survives)
                && !self.entries.iter().any(Entry::is_doomed);
            let step = self.case.steps.get(self.steps.len()).filter(|_| is_alive)?;
            // The provider does not start, or no program can tell two of its fields apart.
            if self.namings.get(self.steps.len()).is_none_or(|(naming, _)| naming.has_namesakes) {
                self.steps.extend(self.forecast.steps.get(self.steps.len()).cloned());
                return None;
            }
            self.entries.iter_mut().filter(|_| step.without_raw_state).for_each(Entry::forget_raw_state);
            match &step.stored {
                Some(stored) => self.entries = Entry::adopted(&self.provider, stored),
                None if step.automatic => {}
                None => return Some(Commands::of(step.op)),
            }
            self.push(PulumiStep::ok(None, PulumiView { skipped: true, ..self.view() }, Calls::default()));
        }
    }

    /// `position` is this case's in the run. A run that failed has no other.
    pub(super) fn finish_step(&mut self, run: &Run, position: usize) {
        let (step, token) = (self.step(), resource_token(&self.provider));
        let (mut view, mut calls) = (self.view(), Calls::default());
        for Phase { output, seen } in run.preview.iter().chain(run.apply.as_ref().map(|(phase, _)| phase)) {
            calls.append(seen[position].calls.typed(&self.root_schema().root));
            view.messages.extend(output.events.messages(&self.provider));
        }
        let Phase { output, seen } = run.last();
        let preview = run.preview.as_ref().filter(|_| step.op == Op::Up).map(|phase| self.preview(phase, position));
        if let Some((_, after)) = &run.apply {
            self.entries = after.entries_of(&self.provider);
            let found = after.exported().find(&yaml::found_name(&self.provider)).cloned();
            view.state = found.map(|found| canonical(self.root(), &fields_of(&found).visible()));
        }
        let taken = match &seen[position].panic {
            None if output.succeeded => {
                let action = match step.op {
                    Op::Up | Op::Destroy => Some(output.events.action(&token)),
                    Op::Configure => match output.events.action(&format!("pulumi:providers:{}", self.provider)) {
                        Action::Replace => Some(Action::Replace),
                        _ => Some(Action::None),
                    },
                    Op::Refresh | Op::Import | Op::Lookup => None,
                };
                PulumiStep::ok(action, PulumiView { preview, ..view }, calls)
            }
            panic => {
                view.printed = Some(output.printed.clone());
                let is_early = match step.op {
                    Op::Up => run.apply.is_none(),
                    Op::Configure => !seen[position].configured,
                    _ => false,
                };
                let (outcome, error) = match panic {
                    Some(panic) => (Outcome::Crash, panic.text.clone()),
                    None => {
                        (if is_early { Outcome::Rejected } else { Outcome::Error }, output.events.errors().join("\n"))
                    }
                };
                view.stack = panic.iter().flat_map(|panic| panic.stack.clone()).collect();
                PulumiStep::failed(outcome, error, view, calls)
            }
        };
        self.push(taken);
    }

    /// The resource as it is in the stack, with the bridge's own keys.
    pub(super) fn resource(&self) -> Option<Handover> {
        let entry = self.entry()?;
        Some(Handover { id: entry.id().into(), inputs: entry.inputs(), outputs: entry.outputs() })
    }

    fn entry(&self) -> Option<&Entry> {
        let token = resource_token(&self.provider);
        self.entries.iter().find(|entry| entry.token() == token && !entry.is_doomed() && !entry.is_gone())
    }

    fn view(&self) -> PulumiView {
        PulumiView { naming: self.namings[self.steps.len()].0.clone(), ..PulumiView::default() }
    }

    fn push(&mut self, mut taken: PulumiStep) {
        if let Some(entry) = self.entry().filter(|_| self.step().survives(taken.outcome)) {
            (taken.view.state, taken.view.inputs) = (Some(entry.outputs().visible()), Some(entry.inputs().visible()));
            taken.view.init_errors = entry.has_init_errors();
        }
        if taken.outcome == Outcome::Ok {
            taken.view.misdeclared = Misdeclared::with_warning(&self.namings[self.steps.len()].1, &taken.view.messages);
        }
        self.steps.push(taken);
    }

    fn preview(&self, Phase { output, seen }: &Phase, position: usize) -> Preview {
        let (events, token) = (&output.events, resource_token(&self.provider));
        let returned = seen[position].previewed.clone().map(|outputs| outputs.0);
        let plain = returned.or_else(|| Some(self.entry()?.outputs())).unwrap_or_default();
        let outputs = events.outputs(&token).map(|name, shown| unmasked(shown, plain.get(name)));
        let action = events.action(&token);
        Preview::new(action, outputs.visible(), events.changes(&token).filter(|_| action != Action::None))
    }
}

/// An object that is secret as a whole, as one whose every field is.
fn fields_of(object: &Property) -> Properties {
    let fields = object.bare().as_object().cloned().unwrap_or_default();
    if object.bare() == object { fields } else { fields.map(|_, field| Property::secret(field.without_secrets())) }
}

/// What an event shows, with the secrets and assets that it hides filled in.
fn unmasked(shown: &Property, plain: &Property) -> Property {
    match (shown, plain.bare()) {
        (Property::Secret(_), _) => Property::secret(plain.clone()),
        (Property::Asset(_), plain) => plain.clone(),
        (Property::Array(items), plain) => {
            let plain = |index| plain.items().get(index).unwrap_or(&Property::Null);
            Property::Array(items.iter().enumerate().map(|(index, item)| unmasked(item, plain(index))).collect())
        }
        (Property::Object(entries), plain) => {
            Property::Object(entries.map(|key, entry| unmasked(entry, plain.get(key))))
        }
        _ => shown.clone(),
    }
}
