//! `pulumi up`: a preview, and then an apply.
//!
//! Upstream: `stepGenerator.generateStepsFromDiff` in pulumi `pkg/resource/deploy/step_generator.go`.
//! Upstream: `updateActions.OnResourceStepPost` in pulumi `pkg/engine/update.go`.

use super::{Engine, finished, has_unknown};
use crate::case::{Action, Change, Outcome, Preview, Step};
use crate::pulumi::secrets::{self, mark_like};
use crate::pulumi::stack::Entry;
use crate::pulumi::{
    Counterfactual, Diff, Failure, Program, Provider, Reply, Resource, UpdateRequest, Verdict, ignore,
};
use crate::quirk::Quirk;
use crate::schema::Named;
use crate::value::{Path, Phase, Properties, Property, Text};

/// One run of a program.
#[derive(Clone, Copy)]
struct Run<'a> {
    written: &'a Properties,
    ignored: &'a [Path],
    secret_names: &'a [Text],
    phase: Phase,
    /// In the apply, the action that the preview showed.
    previewed: Option<Action>,
    is_told_to_fail: bool,
}

/// What a run did.
struct Pass<Private> {
    action: Action,
    entry: Entry<Private>,
    changes: Option<Vec<Change>>,
}

impl<'case, P: Provider<'case>, C: Counterfactual<'case, P>> Engine<'_, P, P::Private, C> {
    pub(super) fn up(&mut self, root: Named, step: &Step) -> Reply<(Action, Preview)> {
        let program = Program { phase: Phase::Preview, switches: self.switches };
        let ignored: Vec<_> = step.ignore_changes.iter().map(|path| program.path(root, path)).collect();
        let secret_names = &secrets::declared(root);
        let sent = |phase| {
            let program = Program { phase, ..program };
            let marked = |name: &Text, input: &Property| {
                if secret_names.contains(name) { program.secret(input.clone()) } else { input.clone() }
            };
            program.object(root, &step.config).map(marked)
        };
        let first = sent(Phase::Preview);
        let known = has_unknown(&first).then(|| with_late_nulls(sent(Phase::Apply), &first));
        known.iter().for_each(|inputs| C::foresee(self.provider, inputs));
        let run = Run {
            written: &first,
            ignored: &ignored,
            secret_names,
            phase: Phase::Preview,
            previewed: None,
            is_told_to_fail: step.fail.is_some(),
        };
        let preview = self.pass(run)?;

        self.failure = Outcome::Error;
        let (before, written) = (self.stack.entry.clone(), known.as_ref().unwrap_or(&first));
        let action =
            match (self.pass(Run { written, phase: Phase::Apply, previewed: Some(preview.action), ..run }), before) {
                // Terraform has no apply in which to fail if it has planned nothing.
                (Err(_), Some(old))
                    if preview.action == Action::None && !self.switches.fires(Quirk::ApplyPlansAgain) =>
                {
                    self.stack.entry = Some(Entry { resource: preview.entry.resource.clone(), ..old });
                    Action::None
                }
                // Terraform deletes first, which shows only if the rest of the replacement fails.
                (Err(failure), Some(_))
                    if preview.action == Action::Replace && !self.switches.fires(Quirk::ReplacementCreatesFirst) =>
                {
                    return self.destroy().and(Err(failure));
                }
                (applied, _) => {
                    let Pass { action, mut entry, .. } = applied?;
                    if (preview.action, action) == (Action::None, Action::None) {
                        entry.resource = preview.entry.resource.clone();
                    }
                    let failure = entry.resource.init_error.clone().filter(|_| action != Action::None);
                    self.stack.entry = Some(entry);
                    failure.map_or(Ok(action), |error| Err(Failure::Error(error)))?
                }
            };
        Ok((action, Preview::new(preview.action, preview.entry.resource.outputs.visible(), preview.changes)))
    }

    fn pass(&mut self, run: Run) -> Reply<Pass<P::Private>> {
        let pass = self.converge(run)?;
        let entry = Entry { secret_outputs: run.secret_names.to_vec(), ..pass.entry }.with_outputs_marked();
        Ok(Pass { entry, ..pass })
    }

    fn converge(&mut self, run: Run) -> Reply<Pass<P::Private>> {
        let Some(old) = self.stack.entry.clone() else {
            let inputs = self.check_anew(run)?;
            return Ok(Pass { action: Action::Create, entry: self.create(inputs, run)?, changes: None });
        };
        if old.is_half_created && !self.switches.fires(Quirk::FailedCreateNotReplaced) {
            return Ok(Pass { action: Action::Replace, entry: self.replace(&old, true, run)?, changes: None });
        }
        let (resource, old_inputs) = old.plain();
        let inputs = self.check_against(&old, run.written, run.ignored)?;
        let new_inputs = inputs.without_secrets();
        let change = UpdateRequest {
            resource: &resource,
            old_inputs: &old_inputs,
            new_inputs: &new_inputs,
            ignore_changes: run.ignored,
        };
        let diff = match self.provider.diff(&change) {
            // Once Terraform has planned a replacement, it does not look at the old resource again.
            Err(_) if run.previewed == Some(Action::Replace) && !self.switches.fires(Quirk::ApplyPlansAgain) => {
                Diff { verdict: Verdict::Replace, changes: None, deletes_first: false }
            }
            diff => diff?,
        };
        let restated = if diff.verdict == Verdict::Same { C::restate(self.provider, &resource)? } else { None };
        let action = self.decide(diff.verdict, &change, run.previewed)?;
        let entry = match action {
            Action::Replace => {
                let deletes_first =
                    diff.deletes_first || (run.is_told_to_fail && !self.switches.fires(Quirk::ReplacementCreatesFirst));
                self.replace(&old, deletes_first, run)?
            }
            Action::Update => {
                let updated = finished(self.provider.update(&change, run.phase)?, &inputs, run.phase)?;
                let resource = self.keeping_secrets(updated, &old.resource);
                match resource.init_error {
                    Some(_) => Entry { resource, applied: inputs, ignore_changes: run.ignored.to_vec(), ..old },
                    None => Entry::new(resource, inputs, run.ignored),
                }
            }
            _ => {
                let resource =
                    restated.map_or(Ok(old.resource.clone()), |restated| self.reread(restated, &old.resource))?;
                Entry { is_half_created: old.is_half_created, ..Entry::new(resource, inputs, run.ignored) }
            }
        };
        Ok(Pass { action, entry, changes: diff.changes.filter(|_| action != Action::None) })
    }

    fn decide(&self, verdict: Verdict, change: &UpdateRequest<P::Private>, previewed: Option<Action>) -> Reply<Action> {
        let is_same =
            verdict == Verdict::Same || (verdict == Verdict::Undecided && change.old_inputs == change.new_inputs);
        let is_retried = || change.resource.init_error.is_some() && self.switches.fires(Quirk::FailedUpdateRetried);
        let action = match verdict {
            Verdict::Replace => Action::Replace,
            _ if is_same && !is_retried() => Action::None,
            _ => Action::Update,
        };
        match previewed {
            Some(planned @ (Action::None | Action::Replace)) => {
                Ok(self.switches.choose(Quirk::ApplyPlansAgain, action, planned))
            }
            Some(Action::Update) if action == Action::Replace && !self.switches.fires(Quirk::ApplyPlansAgain) => {
                Err(Failure::Error("an update has turned into a replacement".into()))
            }
            _ => Ok(action),
        }
    }

    fn replace(&mut self, old: &Entry<P::Private>, deletes_first: bool, run: Run) -> Reply<Entry<P::Private>> {
        let (inputs, applies) = (self.check_anew(run)?, run.phase == Phase::Apply);
        if applies && deletes_first {
            self.destroy()?;
        }
        let entry = self.create(inputs, run)?;
        self.stack.has_two = applies && !deletes_first && entry.resource.init_error.is_some();
        if applies && !self.stack.has_two {
            self.destroy()?;
        }
        Ok(Entry { resource: self.keeping_secrets(entry.resource, &old.resource), ..entry })
    }

    fn check_against(&mut self, old: &Entry<P::Private>, written: &Properties, ignored: &[Path]) -> Reply<Properties> {
        let resets = !ignored.is_empty() && self.switches.fires(Quirk::IgnoreChangesKeepsOldInputs);
        let sent = if resets { &ignore::reset(&old.inputs, written, ignored) } else { written };
        Ok(mark_like(&self.provider.check(Some(&old.inputs.without_secrets()), &sent.without_secrets())?, sent))
    }

    fn check_anew(&mut self, run: Run) -> Reply<Properties> {
        Ok(mark_like(&self.provider.check(None, &run.written.without_secrets())?, run.written))
    }

    fn create(&mut self, inputs: Properties, run: Run) -> Reply<Entry<P::Private>> {
        let resource: Resource<_> =
            finished(self.provider.create(&inputs.without_secrets(), run.phase)?, &inputs, run.phase)?;
        if run.phase == Phase::Apply && resource.id.is_empty() {
            return Err(Failure::Error("the provider returned an empty ID from Create".into()));
        }
        Ok(Entry { is_half_created: resource.init_error.is_some(), ..Entry::new(resource, inputs, run.ignored) })
    }
}

/// A top-level input that depends on another resource is sent even if it turns out to be null.
fn with_late_nulls(known: Properties, previewed: &Properties) -> Properties {
    let late = previewed.iter().filter(|(name, _)| known.find(name).is_none());
    let null = |was: &Property| if was.has_secret() { Property::secret(Property::Null) } else { Property::Null };
    known
        .iter()
        .map(|(name, input)| (name.clone(), input.clone()))
        .chain(late.map(|(name, was)| (name.clone(), null(was))))
        .collect()
}
