//! The reference model: what Terraform does with a case.
//!
//! Upstream: `NodeAbstractResourceInstance.plan` in opentofu `internal/tofu/node_resource_abstract_instance.go`.
//! Upstream: `NodeAbstractResourceInstance.apply` in opentofu `internal/tofu/node_resource_abstract_instance.go`.

mod config;
mod supplied;

use std::rc::Rc;

pub use supplied::with_supplied_values;

use crate::case::{Action, Case, Op, Outcome, RESOURCE_ID, Step, TerraformStep, TerraformTrace, TerraformView};
use crate::proposal::{forcing_fields, hides_write_only, ignore_changes, is_compatible, is_valid_plan, proposed_state};
use crate::provider::framework::values::normalized;
use crate::provider::sdkv2::EmptyBlocks;
use crate::provider::{Applied, Fault, Memory, PlanRequest, ProviderModel, Stored};
use crate::schema::Sdk;
use crate::value::{Literals, Memo, Path, Phase, Value};

/// The trace of the case [`with_supplied_values`].
pub fn run(case: &Case) -> TerraformTrace {
    run_with_memory(case, &Rc::default())
}

pub fn run_with_memory(case: &Case, memory: &Rc<Memory>) -> TerraformTrace {
    let configs = Configs::default();
    let mut instance = None;
    let mut steps = Vec::with_capacity(case.steps.len());
    for step in &case.steps {
        let provider = ProviderModel::with_memory(case.schema_of(step), step.script(), memory.clone());
        let mut run = Run {
            step,
            provider,
            configs: &configs,
            failure: Outcome::Rejected,
            instance,
            view: TerraformView::default(),
        };
        let result = run.operate();
        instance = run.instance;
        let kept = instance.as_ref().filter(|_| result.is_ok() || step.op != Op::Refresh);
        let view = TerraformView {
            state: kept.map(|instance| instance.stored.state.clone()).or(run.view.state),
            tainted: kept.is_some_and(|instance| instance.is_tainted),
            ..run.view
        };
        let taken = match result {
            Ok(action) => TerraformStep::ok(action, view, run.provider.calls),
            Err(fault) => {
                let (outcome, error) = match fault {
                    Fault::Error(error) | Fault::Rejection(error) | Fault::Quoting { message: error, .. } => {
                        (run.failure, error)
                    }
                    Fault::Panic(error) => (Outcome::Crash, error),
                };
                let view = if step.survives(outcome) { view } else { TerraformView::default() };
                TerraformStep::failed(outcome, error, view, run.provider.calls)
            }
        };
        let goes_on = step.survives(taken.outcome);
        steps.push(taken);
        if !goes_on {
            break;
        }
    }
    TerraformTrace { steps }
}

/// The resource's entry in the state.
struct Instance<'case> {
    stored: Stored<'case>,
    is_tainted: bool,
}

/// Steps often repeat a config. These are by release.
type Configs<'case> = Memo<(usize, Phase, &'case Literals), Result<Value, Fault>>;

struct Run<'case, 'run> {
    configs: &'run Configs<'case>,
    step: &'case Step,
    provider: ProviderModel<'case>,
    /// What an error would count as, now.
    failure: Outcome,
    instance: Option<Instance<'case>>,
    /// What the step shows besides the instance.
    view: TerraformView,
}

struct Decision {
    action: Action,
    planned: Value,
    /// The plan as the provider gave it, which is what a trace shows.
    offered: Value,
    follows_config: bool,
    forced_by: Vec<Path>,
}

impl Run<'_, '_> {
    fn operate(&mut self) -> Result<Option<Action>, Fault> {
        match self.step.op {
            Op::Up => return self.up().map(Some),
            Op::Destroy => return self.destroy().map(Some),
            Op::Configure => {
                let config = self.config(Phase::Apply)?;
                self.failure = Outcome::Error;
                return self.provider.configure(&config, true).map(|()| Some(Action::None));
            }
            Op::Refresh => self.refresh()?,
            Op::Import => self.import()?,
            Op::Lookup => self.look_up()?,
        }
        Ok(None)
    }

    fn up(&mut self) -> Result<Action, Fault> {
        let config = self.config(Phase::Preview)?;
        let mut prior = self.upgrade()?;
        let is_tainted = self.instance.as_ref().is_some_and(|instance| instance.is_tainted);
        let preview = match is_tainted {
            true => Decision { action: Action::Replace, ..self.decide(&Value::Null, &config)? },
            false => self.decide(&prior, &config)?,
        };
        self.store(prior.clone());
        let mut action = preview.action;
        if action != Action::None {
            self.failure = Outcome::Error;
            if action == Action::Replace {
                // The delete gets the plan's private state, and a tainted resource is planned from nothing.
                self.provider.has_private &= !is_tainted;
                self.delete(&std::mem::replace(&mut prior, Value::Null))?;
            }
            match self.plan_again(&prior, config, &preview)? {
                Some((config, planned)) => self.apply(&prior, &planned, &config)?,
                None => action = Action::None,
            }
        }
        (self.view.preview, self.view.forced_by) = (Some(preview.offered), preview.forced_by);
        Ok(action)
    }

    /// The config and the plan to apply, now that all is known, unless nothing is left to do.
    fn plan_again(
        &mut self,
        prior: &Value,
        config: Value,
        preview: &Decision,
    ) -> Result<Option<(Value, Value)>, Fault> {
        if config.is_wholly_known() && preview.follows_config {
            return Ok(Some((config, preview.planned.clone())));
        }
        let config = self.config(Phase::Apply)?;
        let last = self.decide(prior, &config)?;
        if last.action == Action::Replace || !is_compatible(&self.provider.schema.root, &preview.planned, &last.planned)
        {
            return Err(Fault::error("the provider's final plan is inconsistent with its first"));
        }
        Ok((last.action != Action::None).then_some((config, last.planned)))
    }

    fn destroy(&mut self) -> Result<Action, Fault> {
        let prior = self.upgrade()?;
        self.failure = Outcome::Error;
        if prior.is_null() {
            return Ok(Action::None);
        }
        self.store(prior.clone());
        self.delete(&prior).map(|()| Action::Delete)
    }

    fn delete(&mut self, prior: &Value) -> Result<(), Fault> {
        self.provider.delete(prior)?;
        self.instance = None;
        Ok(())
    }

    fn refresh(&mut self) -> Result<(), Fault> {
        self.failure = Outcome::Error;
        match self.upgrade()? {
            Value::Null => Ok(()),
            prior => self.read(&prior),
        }
    }

    fn import(&mut self) -> Result<(), Fault> {
        self.config(Phase::Preview)?;
        self.failure = Outcome::Error;
        self.read(&self.provider.import(RESOURCE_ID))?;
        self.instance.as_ref().map(drop).ok_or_else(|| Fault::error("the object to import does not exist"))
    }

    fn look_up(&mut self) -> Result<(), Fault> {
        let config = self.config(Phase::Apply)?;
        self.failure = Outcome::Error;
        let result = self.provider.look_up(&config, EmptyBlocks::Unset)?;
        if result.is_null() || !result.is_wholly_known() {
            return Err(Fault::error("the data source returned no object, or an unknown"));
        }
        self.view.state = Some(self.received(result));
        Ok(())
    }

    /// Keeps a state that leaves the resource as tainted as it was.
    fn store(&mut self, state: Value) {
        let is_tainted = self.instance.as_ref().is_some_and(|instance| instance.is_tainted);
        self.instance = (!state.is_null()).then(|| Instance { stored: self.provider.stored(state), is_tainted });
    }

    fn config(&self, phase: Phase) -> Result<Value, Fault> {
        let (schema, written) = (self.provider.schema, &self.step.config);
        let config = self.configs.recall((self.step.schema, phase, written), |_| {
            config::decode(schema, &supplied::completed(&schema.root, written), phase)
        })?;
        self.provider.validate(&config)?;
        Ok(config)
    }

    fn upgrade(&mut self) -> Result<Value, Fault> {
        match self.instance.as_ref().map(|instance| &instance.stored) {
            None => Ok(Value::Null),
            Some(stored) if stored.schema.version > self.provider.schema.version => {
                Err(Fault::error("a newer release of the provider wrote this state"))
            }
            Some(stored) => self.provider.upgrade(stored).map(|state| self.received(state)),
        }
    }

    fn decide(&mut self, prior: &Value, config: &Value) -> Result<Decision, Fault> {
        match self.plan(prior, config)? {
            Decision { follows_config: false, .. } => {
                Err(Fault::error("the provider's plan does not follow its config"))
            }
            // The plan for the new resource is checked only when the apply makes it again.
            Decision { action: Action::Replace, forced_by, .. } => {
                Ok(Decision { action: Action::Replace, forced_by, ..self.plan(&Value::Null, config)? })
            }
            decision => Ok(decision),
        }
    }

    fn plan(&mut self, prior: &Value, config: &Value) -> Result<Decision, Fault> {
        let schema = self.provider.schema;
        let ignored = &self.step.ignore_changes;
        let kept = ignore_changes(&schema.root, prior, config, ignored);
        let proposed = proposed_state(schema, prior, &kept);
        let mut plan = self.provider.plan(PlanRequest {
            prior: prior.clone(),
            proposed,
            config: kept.clone(),
            dropped: Vec::new(),
        })?;
        let offered = self.received(plan.state);
        if hides_write_only(&schema.root, &offered) {
            return Err(Fault::error("the provider's plan has a value for a write-only attribute"));
        }
        plan.state = offered.clone();
        let follows_config = self.is_legacy() || is_valid_plan(&schema.root, prior, &kept, &plan.state);
        if self.is_legacy() {
            // SDKv2 may undo the ignoring, as when it applies a default.
            plan.state = ignore_changes(&schema.root, prior, &plan.state, ignored);
        }
        let forced_by = if prior.is_null() { Vec::new() } else { forcing_fields(&schema.root, prior, &plan)? };
        let action = match prior {
            Value::Null => Action::Create,
            _ if !forced_by.is_empty() => Action::Replace,
            _ if prior.surely_equals(&plan.state) => Action::None,
            _ => Action::Update,
        };
        Ok(Decision { action, planned: plan.state, offered, follows_config, forced_by })
    }

    fn apply(&mut self, prior: &Value, planned: &Value, config: &Value) -> Result<(), Fault> {
        let Applied { state, failure } = self.provider.apply(prior, planned, config)?;
        let (state, creates) = (self.received(state), prior.is_null());
        if state.is_null() {
            return Err(failure.unwrap_or_else(|| Fault::error("the provider returned no object after the apply")));
        }
        let failure = failure.or_else(|| match () {
            () if self.is_legacy() => None,
            () if !state.is_wholly_known() => Some(Fault::error("the provider left a value unknown after the apply")),
            () if is_compatible(&self.provider.schema.root, planned, &state) => None,
            () => Some(Fault::error("the provider's result is inconsistent with its plan")),
        });
        let known = if state.is_wholly_known() {
            state
        } else {
            state.rewrite(&|value| value.is_unknown().then_some(Value::Null))
        };
        self.instance =
            Some(Instance { stored: self.provider.applied(known, creates), is_tainted: creates && failure.is_some() });
        failure.map_or(Ok(()), Err)
    }

    fn read(&mut self, prior: &Value) -> Result<(), Fault> {
        let state = self.provider.read(prior)?;
        self.store(self.provider.schema.root.with_empty_blocks(&self.received(state)));
        Ok(())
    }

    /// Terraform tolerates from SDKv2 what it refuses from any other provider.
    fn is_legacy(&self) -> bool {
        self.provider.schema.sdk == Sdk::Sdkv2
    }

    /// SDKv2 shares Terraform's value library, so its values are normal already.
    fn received(&self, value: Value) -> Value {
        if self.is_legacy() { value } else { normalized(&value) }
    }
}
