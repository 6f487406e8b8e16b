//! The translator: a correct bridge plus the quirks of a real one.
//!
//! Upstream: none (dispatches each call to the SDKv2 or framework half).

mod changes;
mod converter;
mod flattened;
mod framework;
mod names;
mod outputs;
mod pairing;
mod plural;
mod raw_state;
mod reading;
mod release;
mod sdkv2;
mod withheld;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

pub use converter::Converter;
pub use names::naming;
pub use plural::plural;

use crate::proposal::is_compatible;
use crate::provider::framework::values::normalized;
use crate::provider::{Fault, Memory, Plan, ProviderModel, Stored};
use crate::pulumi::{
    Counterfactual, Diff, Failure, Provider, Reading, Record, Reply, Resource, UpdateRequest, Verdict,
};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Block, ID, Named, Naming, Schema, Sdk};
use crate::value::{Content, Literals, Memo, Path, Phase, Properties, Text, Value};
use framework::Source;
use outputs::Origin;
use release::Release;

/// The real bridge stores enough beside the outputs to recover the provider's own state exactly.
type Bridged<'case> = Resource<Stored<'case>>;

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Error(message) | Fault::Quoting { message, .. } => Self::Error(message),
            Fault::Panic(message) => Self::Panic(message),
        }
    }
}

pub struct Translator<'case> {
    switches: &'case Switches,
    provider_memory: Rc<Memory>,
    releases: Memo<(*const Schema, Namesakes), Rc<Release>>,
    step: Option<Bridge<'case>>,
}

#[derive(PartialEq)]
enum Namesakes {
    Kept,
    Renamed,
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
}

/// A planned change, with all that applying it needs.
#[derive(Clone)]
struct Planned {
    prior: Value,
    config: Value,
    plan: Plan,
}

impl<'case> Translator<'case> {
    pub fn new(switches: &'case Switches) -> Self {
        Self::with_memory(switches, Rc::default())
    }

    pub fn with_memory(switches: &'case Switches, provider_memory: Rc<Memory>) -> Self {
        Self { switches, provider_memory, releases: Memo::default(), step: None }
    }

    fn bridge(&mut self) -> &mut Bridge<'case> {
        self.step.as_mut().expect("the engine begins a step before it calls the provider")
    }
}

impl<'case> Provider<'case> for Translator<'case> {
    type Private = Stored<'case>;

    fn begin(&mut self, schema: &'case Schema, writes: &'case Literals) -> Reply<Arc<Naming>> {
        let mut release = self.releases.recall((schema, Namesakes::Kept), |_| Rc::new(Release::new(naming(schema))));
        if release.naming.has_namesakes && !self.switches.fires(Quirk::FieldsShareName) {
            let renamed = |_: &_| Rc::new(Release::new(names::without_namesakes(&release.naming)));
            release = self.releases.recall((schema, Namesakes::Renamed), renamed);
        }
        let provider = ProviderModel::with_memory(schema, writes, self.provider_memory.clone());
        let naming = release.naming.clone();
        let switches = self.switches;
        self.step = Some(Bridge::new(switches, provider, release));
        Ok(naming)
    }

    fn check(&mut self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
        let bridge = self.bridge();
        bridge.checked = Some(new_inputs.clone());
        bridge.check(old_inputs, new_inputs)
    }

    fn diff(&mut self, change: &UpdateRequest<Self::Private>) -> Reply<Diff> {
        let bridge = self.bridge();
        let planned = bridge.plan_change(change)?;
        let (verdict, paths) = match bridge.schema().sdk {
            Sdk::Sdkv2 => sdkv2::judge(bridge, &change.resource.outputs, &planned)?,
            Sdk::Framework => framework::judge(bridge, &planned)?,
        };
        // No Update follows, so this is the only place to notice that the plan has changed since the preview.
        if verdict == Verdict::Same {
            bridge.keep_to_preview(&planned.prior, &planned.plan.state)?;
        }
        Ok(Diff { verdict, paths })
    }

    fn create(&mut self, inputs: &Properties, phase: Phase) -> Reply<Bridged<'case>> {
        let bridge = self.bridge();
        let planned = match bridge.schema().sdk {
            Sdk::Sdkv2 => {
                sdkv2::plan_creation(bridge, inputs).map_err(|failure| sdkv2::unless_refused(bridge, failure))?
            }
            Sdk::Framework => bridge.config(inputs).and_then(|config| framework::plan(bridge, Value::Null, config))?,
        };
        bridge.carry_out(planned, phase)
    }

    fn update(&mut self, change: &UpdateRequest<Self::Private>, phase: Phase) -> Reply<Bridged<'case>> {
        let bridge = self.bridge();
        let planned = bridge.plan_change(change)?;
        Ok(Resource { id: change.resource.id.clone(), ..bridge.carry_out(planned, phase)? })
    }

    fn delete(&mut self, resource: &Bridged<'case>, _inputs: &Properties) -> Reply<()> {
        let bridge = self.bridge();
        let prior = match bridge.schema().sdk {
            Sdk::Sdkv2 => bridge.prior(resource)?,
            Sdk::Framework => framework::state_to_delete(bridge, resource)?,
        };
        Ok(bridge.provider.delete(&prior)?)
    }

    fn refresh(&mut self, resource: &Bridged<'case>, inputs: &Properties) -> Reply<Option<Reading<Self::Private>>> {
        let bridge = self.bridge();
        let prior = bridge.prior(resource)?;
        if bridge.schema().sdk == Sdk::Sdkv2 {
            sdkv2::survey_stored_inputs(bridge, inputs)?;
        }
        let Some(read) = bridge.read(&prior, Source::Refresh)? else { return Ok(None) };
        Ok(Some(reading::refreshed(bridge, inputs, &resource.private, &prior, read)))
    }

    fn import(&mut self, id: &str) -> Reply<Option<Reading<Self::Private>>> {
        let bridge = self.bridge();
        let resource = bridge.read(&bridge.provider.import(id), Source::Import)?;
        Ok(resource.map(|resource| reading::imported(bridge, resource)))
    }

    fn finish(&mut self) -> Record {
        Record { calls: std::mem::take(&mut self.bridge().provider.calls), ..Record::default() }
    }
}

impl<'case> Counterfactual<'case, Self> for Translator<'case> {
    fn foresee(translator: &mut Self, inputs: &Properties) {
        translator.bridge().foreseen = Some(inputs.without_secrets());
    }

    fn restate(translator: &mut Self, request: &UpdateRequest<Stored<'case>>) -> Reply<Option<Bridged<'case>>> {
        let (bridge, stored) = (translator.bridge(), &request.resource.private);
        let prior = bridge.plan_change(request)?.prior;
        let is_outdated = !std::ptr::eq(stored.schema, bridge.schema()) || stored.state != prior;
        let restates = is_outdated && !bridge.switches.fires(Quirk::NoOpKeepsOldState);
        restates.then(|| bridge.resource(prior, Origin::State)).transpose()
    }

    fn excuses_inputs(translator: &mut Self) -> bool {
        translator.bridge().has_no_valid_inputs.get()
    }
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
            let checked = match self.schema().sdk {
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
        self.switches.recall(&self.release.configs, inputs.clone(), |inputs| match self.schema().sdk {
            Sdk::Sdkv2 => sdkv2::config(self, inputs),
            Sdk::Framework => framework::config(self, inputs),
        })
    }

    /// The stored state, as this release of the provider reads it.
    fn prior(&mut self, resource: &Bridged) -> Reply<Value> {
        let stored = &resource.private;
        if stored.schema.version > self.schema().version {
            return Err(Failure::Error("a newer release of the provider wrote this state".into()));
        }
        match self.schema().sdk {
            Sdk::Sdkv2 => sdkv2::prior(self, stored),
            Sdk::Framework => framework::prior(self, resource),
        }
    }

    /// The Terraform paths for what a change ignores.
    fn ignored(&self, change: &UpdateRequest<Stored>) -> Vec<Path> {
        if change.ignore_changes.is_empty() || !self.switches.fires(Quirk::IgnoreChangesKeepsOldInputs) {
            return change.ignore_changes.to_vec();
        }
        change.ignore_changes.iter().filter_map(|path| self.root().terraform_path(path)).collect()
    }

    fn plan_change(&mut self, change: &UpdateRequest<Stored>) -> Reply<Planned> {
        if let Some((_, planned)) = self.last_change.as_ref().filter(|(inputs, _)| inputs == change.new_inputs) {
            return Ok(planned.clone());
        }
        let planned = match self.schema().sdk {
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

    fn carry_out(&mut self, planned: Planned, phase: Phase) -> Reply<Bridged<'case>> {
        if phase == Phase::Preview {
            let state = planned.plan.state.clone();
            self.previewed = Some(planned);
            return self.resource(state, Origin::Plan);
        }
        if self.schema().sdk == Sdk::Framework {
            return framework::apply(self, &planned);
        }
        self.keep_to_preview(&planned.prior, &planned.plan.state)?;
        let applied = self.provider.apply(&planned.prior, &planned.plan.state, &planned.config);
        match applied.map_err(|fault| sdkv2::unless_refused(self, fault.into()))? {
            Value::Null => Err(Failure::Error("the provider returned no object after the apply".into())),
            // The provider only echoes a spurious element that was in its plan.
            state if flattened::overflows(self.root(), &planned.plan.state) => self.resource(state, Origin::Plan),
            state => self.resource(state, Origin::State),
        }
    }

    fn read(&mut self, prior: &Value, source: Source) -> Reply<Option<Bridged<'case>>> {
        if self.schema().sdk == Sdk::Framework {
            return framework::read(self, prior, source);
        }
        match self.provider.read(prior)? {
            Value::Null => Ok(None),
            state => self.resource(state, Origin::State).map(Some),
        }
    }

    fn resource(&self, state: Value, origin: Origin) -> Reply<Bridged<'case>> {
        let id = if let Value::String(id) = state.get(ID) { id.clone() } else { Text::default() };
        let outputs = outputs::outputs(self, &state, origin)?;
        // The framework's half stores no raw state for a preview.
        if self.schema().sdk == Sdk::Sdkv2 {
            raw_state::check_recovery(self, &state, &outputs)?;
        }
        Ok(Resource { id, outputs, private: Stored { state, schema: self.schema() } })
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

/// What a Diff decides, and the paths of its detailed diff.
type Judgement = (Verdict, Option<Vec<Path>>);
