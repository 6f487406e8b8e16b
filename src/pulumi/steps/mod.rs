//! What the Pulumi engine does for each kind of step.
//!
//! Upstream: `stepGenerator.generateSteps` in pulumi `pkg/resource/deploy/step_generator.go`.

mod read;
mod stateless;
mod up;

use std::marker::PhantomData;

pub use stateless::canonical;

use super::secrets::{mark_by_text, mark_like};
use super::stack::{Entry, Stack};
use super::{Counterfactual, Failure, Provider, Reply, Resource};
use crate::case::{Action, Case, Handover, Op, Outcome, PulumiStep, PulumiTrace, PulumiView, StackEntry, Step};
use crate::quirk::{Quirk, Switches};
use crate::schema::Named;
use crate::value::{Content, Phase, Properties};

/// The provider stopped answering.
#[derive(Debug)]
pub struct Lost(pub String);

/// With `older`, that bridge runs the first step, and `bridge` is handed the state that it stored.
pub fn run<'case, P: Provider<'case>, C: Counterfactual<'case, P>>(
    case: &'case Case,
    mut older: Option<(&mut P, &Switches)>,
    bridge: (&mut P, &Switches),
) -> Result<PulumiTrace, Lost> {
    let (mut steps, mut stack) = (Vec::with_capacity(case.steps.len()), Stack::default());
    for step in &case.steps {
        let hands_over = older.is_some();
        let (provider, switches) = older.take().unwrap_or((bridge.0, bridge.1));
        let mut taken;
        (taken, stack) = run_step::<P, C>((case, step), stack, provider, switches)?;
        taken.view.handover = stack.entry.as_ref().filter(|_| hands_over).map(|Entry { resource, inputs, .. }| {
            Handover { id: resource.id.clone(), inputs: inputs.clone(), outputs: P::state_of(resource) }.into()
        });
        let goes_on = step.survives(taken.outcome) && stack.can_go_on();
        steps.push(taken);
        if !goes_on {
            break;
        }
    }
    Ok(PulumiTrace { steps })
}

/// Runs one step, from the stack that the steps before it left. Returns the stack that it leaves.
pub fn run_step<'case, P: Provider<'case>, C: Counterfactual<'case, P>>(
    (case, step): (&'case Case, &'case Step),
    stack: Stack<P::Private>,
    provider: &mut P,
    switches: &Switches,
) -> Result<Stepped<P::Private>, Lost> {
    let mut engine = Engine { provider, switches, stack, failure: Outcome::Rejected, counterfactual: PhantomData::<C> };
    Ok((engine.step(case, step)?, engine.stack))
}

pub type Stepped<Private> = (PulumiStep, Stack<Private>);

struct Engine<'a, P, Private, C> {
    provider: &'a mut P,
    switches: &'a Switches,
    stack: Stack<Private>,
    /// What an error would count as, now.
    failure: Outcome,
    counterfactual: PhantomData<C>,
}

impl<'case, P: Provider<'case>, C: Counterfactual<'case, P>> Engine<'_, P, P::Private, C> {
    fn step(&mut self, case: &'case Case, step: &'case Step) -> Result<PulumiStep, Lost> {
        let mut view = PulumiView::default();
        let result = self.operate(case, step, &mut view);
        if let Err(Failure::Lost(reason)) = result {
            return Err(Lost(reason));
        }
        let record = self.provider.finish();
        view.messages = record.messages;
        let mut taken = match result {
            Ok(action) => PulumiStep::ok(action, PulumiView { misdeclared: record.misdeclared, ..view }, record.calls),
            Err(Failure::Panic(error)) => {
                PulumiStep::failed(Outcome::Crash, error, PulumiView { stack: record.stack, ..view }, record.calls)
            }
            Err(Failure::Invalid(error) | Failure::Error(error) | Failure::Lost(error)) => {
                PulumiStep::failed(self.failure, error, view, record.calls)
            }
        };
        if let Some(Entry { resource, inputs, .. }) = self.stack.entry.as_ref().filter(|_| step.survives(taken.outcome))
        {
            (taken.view.state, taken.view.inputs) = (Some(resource.outputs.visible()), Some(inputs.visible()));
            taken.view.init_errors = resource.init_error.is_some();
        }
        Ok(taken)
    }

    fn operate(&mut self, case: &'case Case, step: &'case Step, view: &mut PulumiView) -> Reply<Option<Action>> {
        let schema = case.schema_of(step);
        self.failure = if matches!(step.op, Op::Up | Op::Configure) { Outcome::Rejected } else { Outcome::Error };
        let naming = self.provider.begin(schema, step.script())?;
        view.naming = naming.clone();
        // No program can tell such fields apart, and the bridge picks one by the order of a Go map.
        if naming.has_namesakes {
            return Err(Failure::Error("not run, since two fields have one Pulumi name".into()));
        }
        if let Some(entry) = self.stack.entry.as_mut().filter(|_| step.without_raw_state) {
            P::forget_raw_state(&mut entry.resource.private);
        }
        view.skipped = step.stored.is_some() || (step.automatic && self.switches.fires(Quirk::UpDoesNotRefresh));
        if view.skipped {
            step.stored.iter().for_each(|stored| self.adopt(stored));
            return Ok(None);
        }
        let root = Named { block: &schema.root, naming: &naming };
        let action = match step.op {
            Op::Up => self.up(root, step).map(|(action, preview)| {
                view.preview = Some(preview);
                action
            }),
            Op::Destroy => self.destroy(),
            Op::Configure => return self.configure(root, step).map(Some),
            Op::Lookup => return self.look_up(root, step).map(|result| view.state = Some(result)).map(|()| None),
            Op::Refresh | Op::Import => {
                if step.op == Op::Refresh { self.refresh() } else { self.import() }?;
                view.inputs_rejected = !C::excuses_inputs(self.provider) && self.inputs_fail_check(step.op)?;
                return Ok(None);
            }
        };
        if matches!(action, Err(Failure::Invalid(_) | Failure::Error(_))) && step.survives(self.failure) {
            self.restate_after_failure()?;
        }
        action.map(Some)
    }

    fn adopt(&mut self, stored: &StackEntry) {
        let resource = self.provider.adopt(&Properties::verbatim(&stored.outputs));
        self.stack.entry = Some(Entry::new(resource, Properties::verbatim(&stored.inputs), &[]));
    }

    fn destroy(&mut self) -> Reply<Action> {
        let Some(entry) = &self.stack.entry else { return Ok(Action::None) };
        let (resource, inputs) = entry.plain();
        self.provider.delete(&resource, &inputs)?;
        self.stack.entry = None;
        Ok(Action::Delete)
    }

    /// Terraform stores the upgraded state even if the apply then fails.
    fn restate_after_failure(&mut self) -> Reply<()> {
        let Some(old) = self.stack.entry.clone() else { return Ok(()) };
        if let Ok(Some(restated)) = C::restate(self.provider, &old.plain().0) {
            let resource =
                Resource { init_error: old.resource.init_error.clone(), ..self.reread(restated, &old.resource)? };
            self.stack.entry = Some(Entry { resource, ..old });
        }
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
}

/// A provider's reply as the engine takes it: with the request's secrets, and known by the apply.
fn finished<Private>(reply: Resource<Private>, request: &Properties, phase: Phase) -> Reply<Resource<Private>> {
    if phase == Phase::Apply && has_unknown(&reply.outputs) {
        return Err(Failure::Error("the provider returned an unknown value outside a preview".into()));
    }
    Ok(Resource { outputs: mark_like(&reply.outputs, request), ..reply })
}

fn has_unknown(properties: &Properties) -> bool {
    properties.holds(Content::Unknown)
}
