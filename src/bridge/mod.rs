//! The translator: a correct bridge plus the quirks of a real one.
//!
//! Upstream: none (what the SDKv2 and framework halves share).

mod assets;
mod converter;
mod declared;
mod detail;
mod flattened;
mod framework;
mod kept;
mod names;
mod outputs;
mod pairing;
mod plural;
mod raw_state;
mod reading;
mod release;
mod sdkv2;
mod stateless;
mod translator;
mod type_check;
mod withheld;

use std::cell::Cell;
use std::rc::Rc;

pub use converter::Converter;
pub use names::naming;
pub use plural::plural;
pub use translator::Translator;

use crate::case::Change;
use crate::proposal::is_compatible;
use crate::provider::framework::values::normalized;
use crate::provider::{Fault, Plan, ProviderModel, Stored};
use crate::pulumi::{Failure, Reply, Resource, UpdateRequest, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Block, ID, Named, NamedField, Schema, Sdk};
use crate::value::{Content, Path, Phase, Properties, Text, Value};
use framework::Source;
pub use kept::Kept;
use outputs::Origin;
use release::Release;

type Bridged<'case> = Resource<Kept<'case>>;

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Error(message) | Fault::Rejection(message) | Fault::Quoting { message, .. } => Self::Error(message),
            Fault::Panic(message) => Self::Panic(message),
        }
    }
}

/// The translator during one step.
struct Bridge<'case> {
    switches: &'case Switches,
    provider: ProviderModel<'case>,
    release: Rc<Release>,
    /// Within a step the resource and the ignored paths stay the same, so the inputs decide.
    last_change: Option<(Properties, Planned)>,
    /// What the preview planned, which a real bridge has forgotten by the apply.
    previewed: Option<Planned>,
    /// What the preview's inputs will be by the apply, which a real bridge is not told.
    foreseen: Option<Properties>,
    /// What Check was last given.
    checked: Option<Properties>,
    /// Of the state that was read, which a real bridge has no way to say.
    has_no_valid_inputs: Cell<bool>,
    type_warning: Option<String>,
}

/// A planned change, with all that applying it needs.
#[derive(Clone)]
struct Planned {
    prior: Value,
    config: Value,
    plan: Plan,
}

impl<'case> Bridge<'case> {
    fn new(switches: &'case Switches, provider: ProviderModel<'case>, release: Rc<Release>) -> Self {
        Self {
            switches,
            provider,
            release,
            last_change: None,
            previewed: None,
            foreseen: None,
            checked: None,
            has_no_valid_inputs: Cell::new(false),
            type_warning: None,
        }
    }

    fn schema(&self) -> &'case Schema {
        self.provider.schema
    }

    fn root(&self) -> Named<'_> {
        Named { block: &self.schema().root, naming: &self.release.naming }
    }

    fn check(&self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
        let inputs = (old_inputs.cloned(), new_inputs.clone(), self.foresight(new_inputs).cloned());
        self.switches.recall(&self.release.checks, inputs, |_| {
            let checked = match self.schema().bridged_as() {
                Sdk::Sdkv2 => sdkv2::check(self, old_inputs, new_inputs)?,
                Sdk::Framework => framework::check(self, old_inputs, new_inputs)?,
            };
            Ok(outputs::with_sensitive_marked(self.root(), &checked))
        })
    }

    fn foresight(&self, inputs: &Properties) -> Option<&Properties> {
        self.foreseen.as_ref().filter(|_| inputs.holds(Content::Unknown))
    }

    fn relay(&self, fault: Fault) -> Failure {
        relay(self.switches, fault)
    }

    /// The Terraform config for checked inputs.
    fn config(&self, inputs: &Properties) -> Reply<Value> {
        self.switches.recall(&self.release.configs, inputs.clone(), |inputs| match self.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::config(self, inputs),
            Sdk::Framework => framework::config(self, inputs),
        })
    }

    /// The stored state, as this release of the provider reads it.
    fn prior(&mut self, resource: &Bridged) -> Reply<Value> {
        self.provider.has_private = resource.private.stored.has_private;
        if resource.private.version.is_some_and(|version| version > self.schema().version) {
            return Err(Failure::Error("a newer release of the provider wrote this state".into()));
        }
        match self.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::prior(self, resource),
            Sdk::Framework => framework::prior(self, resource),
        }
    }

    /// The Terraform paths for what a change ignores.
    fn ignored(&self, change: &UpdateRequest<Kept>) -> Vec<Path> {
        if change.ignore_changes.is_empty() || !self.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
            return change.ignore_changes.to_vec();
        }
        change.ignore_changes.iter().filter_map(|path| self.root().terraform_path(path)).collect()
    }

    fn plan_change(&mut self, change: &UpdateRequest<Kept>) -> Reply<Planned> {
        if let Some((_, planned)) = self.last_change.as_ref().filter(|(inputs, _)| inputs == change.new_inputs) {
            return Ok(planned.clone());
        }
        let planned = match self.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::plan_change(self, change).map_err(|failure| sdkv2::unless_refused(self, failure))?,
            Sdk::Framework => framework::plan_change(self, change)?,
        };
        self.last_change = Some((change.new_inputs.clone(), planned.clone()));
        Ok(planned)
    }

    /// Terraform refuses a second plan that changes what the first one knew.
    fn keep_to_preview(&self, prior: &Value, planned: &Value) -> Reply<()> {
        let departs = |first: &Planned| match (first.prior.is_null(), prior.is_null()) {
            // The Diff before a replacement is not the plan for the new resource.
            (true, false) => false,
            (false, true) => true,
            _ => breaks(&self.schema().root, &first.plan.state, planned),
        };
        match self.previewed.as_ref().is_some_and(departs) && !self.switches.fires(Quirk::ApplyPlansAgain) {
            true => Err(Failure::Error("the provider's final plan is inconsistent with its first".into())),
            false => Ok(()),
        }
    }

    fn carry_out(&mut self, planned: Planned, inputs: &Properties, phase: Phase) -> Reply<Bridged<'case>> {
        if phase == Phase::Preview {
            let state = planned.plan.state.clone();
            self.previewed = Some(planned);
            return self.resource(self.provider.stored(state), inputs, Origin::Plan);
        }
        match self.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::apply(self, &planned, inputs),
            Sdk::Framework => framework::apply(self, &planned),
        }
    }

    /// A name that the program gives in place of an auto-name cannot be held by two resources at once.
    fn deletes_first(&self, inputs: &Properties) -> bool {
        let is_named = |field: NamedField| field.field.bridged.auto_name && sdkv2::is_given(inputs, field.name);
        self.schema().flags.delete_before_replace
            || (self.schema().bridged_as() == Sdk::Sdkv2 && self.root().fields().any(is_named))
    }

    fn read(&mut self, prior: &Value, inputs: &Properties, source: Source) -> Reply<Option<Bridged<'case>>> {
        if self.schema().bridged_as() == Sdk::Framework {
            return framework::read(self, prior, source);
        }
        match self.provider.read(prior)? {
            Value::Null => Ok(None),
            state => self.resource(self.provider.stored(state), inputs, Origin::State).map(Some),
        }
    }

    /// `inputs` are where the outputs' assets come from.
    fn resource(&self, stored: Stored<'case>, inputs: &Properties, origin: Origin) -> Reply<Bridged<'case>> {
        let id = if let Value::String(id) = stored.state.get(ID) { id.clone() } else { Text::default() };
        let outputs = assets::restore(self, outputs::outputs(self, &stored.state, origin)?, inputs);
        let outputs = outputs::with_output_defaults(self, outputs);
        // The framework's half stores no raw state for a preview.
        if self.schema().bridged_as() == Sdk::Sdkv2 {
            raw_state::check_recovery(self, &stored.state, &outputs)?;
        }
        Ok(Resource { id, outputs, private: Kept::new(stored), init_error: None })
    }
}

/// A fault as the user is told of it.
fn relay(switches: &Switches, fault: Fault) -> Failure {
    match fault {
        Fault::Quoting { message, quoted } if switches.fires(Quirk::ErrorsQuoteSecrets) => {
            Failure::Error(format!("{message}: {quoted}"))
        }
        other => other.into(),
    }
}

/// Whether a later value changes something that an earlier one knew.
fn breaks(root: &Block, earlier: &Value, later: &Value) -> bool {
    earlier != later && !is_compatible(root, &normalized(earlier), &normalized(later))
}

/// What a Diff decides, and its detailed diff.
type Judgement = (Verdict, Option<Vec<Change>>);
