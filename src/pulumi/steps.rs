//! What the Pulumi engine does for `up`, `refresh` and `import`.
//!
//! Upstream: `stepGenerator.generateSteps` in pulumi `pkg/resource/deploy/step_generator.go`.
//! Upstream: `RefreshStep.Apply` in pulumi `pkg/resource/deploy/step.go`.

use std::marker::PhantomData;
use std::sync::Arc;

use super::program::Program;
use super::secrets::{mark_by_text, mark_like};
use super::{Counterfactual, Diff, Failure, Provider, Reading, Reply, Resource, UpdateRequest, Verdict, ignore};
use crate::case::{
    Action, Case, Handover, Op, Outcome, Preview, PulumiStep, PulumiTrace, PulumiView, RESOURCE_ID, Step,
};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Naming};
use crate::sorted::SortedSet;
use crate::value::{Content, Path, Phase, Properties, Segment};

/// The provider stopped answering.
#[derive(Debug)]
pub struct Lost(pub String);

/// With `older`, that bridge runs the first step, and `bridge` is handed the state that it stored.
pub fn run<'case, P: Provider<'case>, C: Counterfactual<'case, P>>(
    case: &'case Case,
    mut older: Option<(&mut P, &Switches)>,
    bridge: (&mut P, &Switches),
) -> Result<PulumiTrace, Lost> {
    let (mut steps, mut entry) = (Vec::with_capacity(case.steps.len()), None);
    for step in &case.steps {
        let hands_over = older.is_some();
        let (provider, switches) = older.take().unwrap_or((bridge.0, bridge.1));
        let mut taken;
        (taken, entry) = run_step::<P, C>((case, step), entry, provider, switches)?;
        taken.view.handover = entry.as_ref().filter(|_| hands_over).map(|Entry { resource, inputs, .. }| {
            Handover { id: resource.id.clone(), inputs: inputs.clone(), outputs: P::state_of(resource) }.into()
        });
        let failed = taken.outcome != Outcome::Ok;
        steps.push(taken);
        if failed {
            break;
        }
    }
    Ok(PulumiTrace { steps })
}

/// Runs one step, from the entry that the steps before it left. Returns the entry that it leaves.
pub fn run_step<'case, P: Provider<'case>, C: Counterfactual<'case, P>>(
    (case, step): (&'case Case, &'case Step),
    entry: Option<Entry<P::Private>>,
    provider: &mut P,
    switches: &Switches,
) -> Result<Stepped<P::Private>, Lost> {
    let mut engine = Engine { provider, switches, entry, failure: Outcome::Rejected, counterfactual: PhantomData::<C> };
    Ok((engine.step(case, step)?, engine.entry))
}

pub type Stepped<Private> = (PulumiStep, Option<Entry<Private>>);

/// The resource's entry in the stack's state.
#[derive(Clone, PartialEq)]
pub struct Entry<Private> {
    resource: Resource<Private>,
    inputs: Properties,
    ignore_changes: Vec<Path>,
    /// The inputs of the last `up`. The real engine forgets them, and their secret marks, on a refresh.
    applied: Properties,
}

impl<Private: Clone> Entry<Private> {
    /// As the provider is shown it.
    fn plain(&self) -> (Resource<Private>, Properties) {
        (
            Resource { outputs: self.resource.outputs.without_secrets(), ..self.resource.clone() },
            self.inputs.without_secrets(),
        )
    }
}

/// One run of a program: a preview, or an apply.
struct Pass<Private> {
    action: Action,
    entry: Entry<Private>,
    changes: Option<Vec<Path>>,
}

struct Engine<'a, P, Private, C> {
    provider: &'a mut P,
    switches: &'a Switches,
    entry: Option<Entry<Private>>,
    /// What an error would count as, now.
    failure: Outcome,
    counterfactual: PhantomData<C>,
}

impl<'case, P: Provider<'case>, C: Counterfactual<'case, P>> Engine<'_, P, P::Private, C> {
    fn step(&mut self, case: &'case Case, step: &'case Step) -> Result<PulumiStep, Lost> {
        let mut view = PulumiView::default();
        self.failure = if step.op == Op::Up { Outcome::Rejected } else { Outcome::Error };
        let result = self.operate(case, step, &mut view);
        if let Err(Failure::Lost(reason)) = result {
            return Err(Lost(reason));
        }
        let record = self.provider.finish();
        view.messages = record.messages;
        Ok(match result {
            Ok(action) => {
                view.state = self.entry.as_ref().map(|entry| entry.resource.outputs.visible());
                view.inputs = self.entry.as_ref().map(|entry| entry.inputs.visible());
                PulumiStep::ok(action, view, record.calls)
            }
            Err(Failure::Panic(error)) => {
                PulumiStep::failed(Outcome::Crash, error, PulumiView { stack: record.stack, ..view }, record.calls)
            }
            Err(Failure::Error(error) | Failure::Lost(error)) => {
                PulumiStep::failed(self.failure, error, view, record.calls)
            }
        })
    }

    fn operate(&mut self, case: &'case Case, step: &'case Step, view: &mut PulumiView) -> Reply<Option<Action>> {
        let schema = case.schema_of(step);
        let naming: Arc<Naming> = self.provider.begin(schema, &step.writes)?;
        view.naming = naming.clone();
        // No program can tell such fields apart, and the bridge picks one by the order of a Go map.
        if naming.has_namesakes {
            return Err(Failure::Error("not run, since two fields have one Pulumi name".into()));
        }
        match step.op {
            Op::Up => {
                let (action, preview) = self.up(Named { block: &schema.root, naming: &naming }, step)?;
                view.preview = Some(preview);
                return Ok(Some(action));
            }
            Op::Refresh => self.refresh()?,
            Op::Import => self.import()?,
        }
        view.inputs_rejected = !C::excuses_inputs(self.provider) && self.inputs_fail_check()?;
        Ok(None)
    }

    fn up(&mut self, root: Named, step: &Step) -> Reply<(Action, Preview)> {
        let program = Program { phase: Phase::Preview, switches: self.switches };
        let ignored: Vec<_> = step.ignore_changes.iter().map(|path| program.path(root, path)).collect();
        let first = program.object(root, &step.config);
        let known = has_unknown(&first).then(|| Program { phase: Phase::Apply, ..program }.object(root, &step.config));
        known.iter().for_each(|inputs| C::foresee(self.provider, inputs));
        let preview = self.pass(&first, &ignored, Phase::Preview, None)?;

        self.failure = Outcome::Error;
        let written = known.unwrap_or(first);
        let action = match self.pass(&written, &ignored, Phase::Apply, Some(preview.action)) {
            // Terraform has no apply in which to fail if it has planned nothing.
            Err(_) if preview.action == Action::None && !self.switches.fires(Quirk::ApplyPlansAgain) => {
                self.entry = self.entry.take().map(|old| Entry { resource: preview.entry.resource.clone(), ..old });
                Action::None
            }
            // Terraform deletes first, which shows only if the rest of the replacement fails.
            Err(failure)
                if preview.action == Action::Replace && !self.switches.fires(Quirk::ReplacementCreatesFirst) =>
            {
                let (resource, inputs) = self.entry.as_ref().expect("it is being replaced").plain();
                return self.provider.delete(&resource, &inputs).and(Err(failure));
            }
            applied => {
                let Pass { action, mut entry, .. } = applied?;
                if (preview.action, action) == (Action::None, Action::None) {
                    entry.resource = preview.entry.resource.clone();
                }
                self.entry = Some(entry);
                action
            }
        };
        let outputs = preview.entry.resource.outputs.visible();
        Ok((action, Preview { action: preview.action, outputs, changes: preview.changes.map(cut_at_indexes) }))
    }

    fn pass(
        &mut self,
        written: &Properties,
        ignored: &[Path],
        phase: Phase,
        previewed: Option<Action>,
    ) -> Reply<Pass<P::Private>> {
        let Some(old) = self.entry.clone() else {
            return Ok(Pass { action: Action::Create, entry: self.create(written, ignored, phase)?, changes: None });
        };
        let (resource, old_inputs) = old.plain();
        let inputs = self.check_against(&old, written, ignored)?;
        let new_inputs = inputs.without_secrets();
        let change = UpdateRequest {
            resource: &resource,
            old_inputs: &old_inputs,
            new_inputs: &new_inputs,
            ignore_changes: ignored,
        };
        let diff = match self.provider.diff(&change) {
            // Once Terraform has planned a replacement, it does not look at the old resource again.
            Err(_) if previewed == Some(Action::Replace) && !self.switches.fires(Quirk::ApplyPlansAgain) => {
                Diff { verdict: Verdict::Replace, paths: None }
            }
            diff => diff?,
        };
        let restated = if diff.verdict == Verdict::Same { C::restate(self.provider, &change)? } else { None };
        let action = match diff.verdict {
            Verdict::Undecided if old_inputs == new_inputs => Action::None,
            Verdict::Same => Action::None,
            Verdict::Undecided | Verdict::Update => Action::Update,
            Verdict::Replace => Action::Replace,
        };
        let action = match previewed {
            Some(planned @ (Action::None | Action::Replace)) => {
                self.switches.choose(Quirk::ApplyPlansAgain, action, planned)
            }
            Some(Action::Update) if action == Action::Replace && !self.switches.fires(Quirk::ApplyPlansAgain) => {
                return Err(Failure::Error("an update has turned into a replacement".into()));
            }
            _ => action,
        };
        let resource = match action {
            Action::Replace => {
                let entry = self.create(written, ignored, phase)?;
                if phase == Phase::Apply {
                    self.provider.delete(&resource, &old_inputs)?;
                }
                let entry = Entry { resource: self.keeping_secrets(entry.resource, &old.resource), ..entry };
                return Ok(Pass { action, entry, changes: diff.paths });
            }
            Action::Update => {
                let updated = finished(self.provider.update(&change, phase)?, &inputs, phase)?;
                self.keeping_secrets(updated, &old.resource)
            }
            _ => match restated {
                Some(restated) => self.reread(restated, &old.resource)?,
                None => old.resource,
            },
        };
        let changes = diff.paths.filter(|_| action != Action::None);
        Ok(Pass {
            action,
            entry: Entry { resource, applied: inputs.clone(), inputs, ignore_changes: ignored.to_vec() },
            changes,
        })
    }

    fn check_against(&mut self, old: &Entry<P::Private>, written: &Properties, ignored: &[Path]) -> Reply<Properties> {
        let (old_inputs, plain) = (old.inputs.without_secrets(), written.without_secrets());
        if ignored.is_empty() || !self.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
            return Ok(mark_like(&self.provider.check(Some(&old_inputs), &plain)?, written));
        }
        let checked = self.provider.check(Some(&old_inputs), &ignore::reset(&old_inputs, &plain, ignored))?;
        Ok(mark_like(&mark_like(&checked, written), &old.inputs))
    }

    fn create(&mut self, written: &Properties, ignored: &[Path], phase: Phase) -> Reply<Entry<P::Private>> {
        let inputs = mark_like(&self.provider.check(None, &written.without_secrets())?, written);
        let resource = finished(self.provider.create(&inputs.without_secrets(), phase)?, &inputs, phase)?;
        if phase == Phase::Apply && resource.id.is_empty() {
            return Err(Failure::Error("the provider returned an empty ID from Create".into()));
        }
        Ok(Entry { resource, applied: inputs.clone(), inputs, ignore_changes: ignored.to_vec() })
    }

    fn refresh(&mut self) -> Reply<()> {
        let Some(old) = self.entry.take() else { return Ok(()) };
        let (resource, old_inputs) = old.plain();
        let Some(Reading { resource, inputs }) = self.provider.refresh(&resource, &old_inputs)? else {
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
        self.entry = Some(entry);
        Ok(())
    }

    /// A resource that has been read again, with the secret marks of its old outputs.
    fn reread(&self, reply: Resource<P::Private>, old: &Resource<P::Private>) -> Reply<Resource<P::Private>> {
        Ok(self.keeping_secrets(finished(reply, &old.outputs, Phase::Apply)?, old))
    }

    fn keeping_secrets(&self, new: Resource<P::Private>, old: &Resource<P::Private>) -> Resource<P::Private> {
        let traced = mark_by_text(&new.outputs, &old.outputs);
        Resource { outputs: self.switches.choose(Quirk::SecretMarksFollowRequest, new.outputs, traced), ..new }
    }

    fn import(&mut self) -> Reply<()> {
        let reading = self.provider.import(RESOURCE_ID)?;
        let Reading { resource, inputs } =
            reading.ok_or_else(|| Failure::Error("the resource does not exist".into()))?;
        let resource = finished(resource, &Properties::default(), Phase::Apply)?;
        self.entry = Some(Entry { resource, inputs, ignore_changes: Vec::new(), applied: Properties::default() });
        Ok(())
    }

    fn inputs_fail_check(&mut self) -> Reply<bool> {
        let Some(entry) = &self.entry else { return Ok(false) };
        let inputs = entry.inputs.without_secrets();
        match self.provider.check(Some(&inputs), &inputs) {
            Err(lost @ Failure::Lost(_)) => Err(lost),
            checked => Ok(checked.is_err()),
        }
    }
}

/// A provider's reply as the engine takes it: with the request's secrets, and known by the apply.
fn finished<Private>(reply: Resource<Private>, request: &Properties, phase: Phase) -> Reply<Resource<Private>> {
    if phase == Phase::Apply && has_unknown(&reply.outputs) {
        return Err(Failure::Error("the provider returned an unknown value outside a preview".into()));
    }
    Ok(Resource { outputs: mark_like(&reply.outputs, request), ..reply })
}

/// Traces keep a detailed diff down to the first array, since no model says which element moved.
fn cut_at_indexes(paths: Vec<Path>) -> Vec<Path> {
    let cut =
        |path: Path| path.segments().iter().take_while(|segment| matches!(segment, Segment::Key(_))).cloned().collect();
    paths.into_iter().map(cut).collect::<SortedSet<_>>().into_iter().collect()
}

fn has_unknown(properties: &Properties) -> bool {
    properties.holds(Content::Unknown)
}
