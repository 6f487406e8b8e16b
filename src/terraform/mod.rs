//! The reference model: what Terraform does with a case.
//!
//! Upstream: `NodeAbstractResourceInstance.plan` in opentofu `internal/tofu/node_resource_abstract_instance.go`.
//! Upstream: `NodeAbstractResourceInstance.apply` in opentofu `internal/tofu/node_resource_abstract_instance.go`.

mod config;
mod supplied;

use std::rc::Rc;

pub use supplied::with_supplied_values;

use crate::case::{Action, Case, Op, Outcome, RESOURCE_ID, Step, TerraformStep, TerraformTrace, TerraformView};
use crate::proposal::{
    hides_write_only, ignore_changes, is_compatible, is_valid_plan, needs_replacement, proposed_state,
};
use crate::provider::framework::values::normalized;
use crate::provider::{Fault, Memory, PlanRequest, ProviderModel, Stored};
use crate::schema::Sdk;
use crate::value::{Literals, Memo, Phase, Value};

/// The trace of the case [`with_supplied_values`].
pub fn run(case: &Case) -> TerraformTrace {
    run_with_memory(case, &Rc::default())
}

pub fn run_with_memory(case: &Case, memory: &Rc<Memory>) -> TerraformTrace {
    let configs = Configs::default();
    let mut stored = None;
    let mut steps = Vec::with_capacity(case.steps.len());
    for step in &case.steps {
        let schema = case.schema_of(step);
        let provider = ProviderModel::with_memory(schema, &step.writes, memory.clone());
        let mut run = Run { step, provider, configs: &configs, failure: Outcome::Rejected };
        let result = match step.op {
            Op::Up => run.up(stored.as_ref()),
            Op::Refresh => run.refresh(stored.as_ref()).map(|state| (None, state, None)),
            Op::Import => run.import().map(|state| (None, state, None)),
        };
        let calls = run.provider.calls;
        match result {
            Ok((action, state, preview)) => {
                let state = Some(state).filter(|state| !state.is_null());
                stored = state.clone().map(|state| Stored { state, schema });
                steps.push(TerraformStep::ok(action, TerraformView { state, preview }, calls));
            }
            Err(fault) => {
                let (outcome, error) = match fault {
                    Fault::Error(error) | Fault::Quoting { message: error, .. } => (run.failure, error),
                    Fault::Panic(error) => (Outcome::Crash, error),
                };
                steps.push(TerraformStep::failed(outcome, error, TerraformView::default(), calls));
                break;
            }
        }
    }
    TerraformTrace { steps }
}

/// Steps often repeat a config. These are by release.
type Configs<'case> = Memo<(usize, Phase, &'case Literals), Result<Value, Fault>>;

struct Run<'case, 'run> {
    configs: &'run Configs<'case>,
    step: &'case Step,
    provider: ProviderModel<'case>,
    /// What an error would count as, now.
    failure: Outcome,
}

struct Decision {
    action: Action,
    planned: Value,
    /// The plan as the provider gave it, which is what a trace shows.
    offered: Value,
    follows_config: bool,
}

impl Run<'_, '_> {
    /// The action, the new state, and the state that was planned first.
    fn up(&mut self, stored: Option<&Stored>) -> Result<(Option<Action>, Value, Option<Value>), Fault> {
        let config = self.config(Phase::Preview)?;
        let prior = self.upgrade(stored)?;
        let preview = self.decide(&prior, &config)?;
        if preview.action == Action::None {
            return Ok((Some(Action::None), prior, Some(preview.offered)));
        }

        self.failure = Outcome::Error;
        let mut prior = prior;
        if preview.action == Action::Replace {
            self.provider.delete(&std::mem::replace(&mut prior, Value::Null))?;
        }
        let (config, planned) = if config.is_wholly_known() && preview.follows_config {
            (config, preview.planned.clone())
        } else {
            let config = self.config(Phase::Apply)?;
            let last = self.decide(&prior, &config)?;
            if last.action == Action::Replace
                || !is_compatible(&self.provider.schema.root, &preview.planned, &last.planned)
            {
                return Err(Fault::error("the provider's final plan is inconsistent with its first"));
            }
            if last.action == Action::None {
                return Ok((Some(Action::None), prior, Some(preview.offered)));
            }
            (config, last.planned)
        };
        Ok((Some(preview.action), self.apply(&prior, &planned, &config)?, Some(preview.offered)))
    }

    fn refresh(&mut self, stored: Option<&Stored>) -> Result<Value, Fault> {
        self.failure = Outcome::Error;
        match self.upgrade(stored)? {
            Value::Null => Ok(Value::Null),
            prior => self.read(&prior),
        }
    }

    fn import(&mut self) -> Result<Value, Fault> {
        self.config(Phase::Preview)?;
        self.failure = Outcome::Error;
        match self.read(&self.provider.import(RESOURCE_ID))? {
            Value::Null => Err(Fault::error("the object to import does not exist")),
            state => Ok(state),
        }
    }

    fn config(&self, phase: Phase) -> Result<Value, Fault> {
        let (schema, written) = (self.provider.schema, &self.step.config);
        let config = self.configs.recall((self.step.schema, phase, written), |_| {
            config::decode(schema, &supplied::completed(&schema.root, written), phase)
        })?;
        self.provider.validate(&config)?;
        Ok(config)
    }

    fn upgrade(&mut self, stored: Option<&Stored>) -> Result<Value, Fault> {
        match stored {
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
            Decision { action: Action::Replace, .. } => {
                Ok(Decision { action: Action::Replace, ..self.plan(&Value::Null, config)? })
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
        let action = match prior {
            Value::Null => Action::Create,
            _ if needs_replacement(&schema.root, prior, &plan)? => Action::Replace,
            _ if prior.surely_equals(&plan.state) => Action::None,
            _ => Action::Update,
        };
        Ok(Decision { action, planned: plan.state, offered, follows_config })
    }

    fn apply(&mut self, prior: &Value, planned: &Value, config: &Value) -> Result<Value, Fault> {
        let state = self.provider.apply(prior, planned, config)?;
        match self.received(state) {
            Value::Null => Err(Fault::error("the provider returned no object after the apply")),
            state if self.is_legacy() => Ok(state),
            state if !state.is_wholly_known() => Err(Fault::error("the provider left a value unknown after the apply")),
            state if !is_compatible(&self.provider.schema.root, planned, &state) => {
                Err(Fault::error("the provider's result is inconsistent with its plan"))
            }
            state => Ok(state),
        }
    }

    fn read(&mut self, prior: &Value) -> Result<Value, Fault> {
        let state = self.provider.read(prior)?;
        Ok(self.provider.schema.root.with_empty_blocks(&self.received(state)))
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
