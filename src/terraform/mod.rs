//! The reference model: what Terraform does with a case.

mod compatible;
mod config;
mod supplied;

pub use supplied::with_supplied_values;

use crate::case::{Action, Case, Op, Outcome, RESOURCE_ID, Step, TerraformStep, TerraformTrace, TerraformView};
use crate::proposal::{ignore_changes, needs_replacement, proposed_state};
use crate::provider::{Fault, PlanRequest, ProviderModel, Stored};
use crate::schema::Sdk;
use crate::value::{Phase, Value};

pub fn run(case: &Case) -> TerraformTrace {
    let mut stored = None;
    let mut steps = Vec::with_capacity(case.steps.len());
    for step in &case.steps {
        let schema = case.schema_of(step);
        let mut run = Run { step, provider: ProviderModel::new(schema, &step.writes), failure: Outcome::Rejected };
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
                    Fault::Error(error) => (run.failure, error),
                    Fault::Panic(error) => (Outcome::Crash, error),
                };
                steps.push(TerraformStep::failed(outcome, error, TerraformView::default(), calls));
                break;
            }
        }
    }
    TerraformTrace { steps }
}

struct Run<'case> {
    step: &'case Step,
    provider: ProviderModel<'case>,
    /// What an error would count as, now.
    failure: Outcome,
}

struct Decision {
    action: Action,
    planned: Value,
}

impl Run<'_> {
    /// The action, the new state, and the state that was planned first.
    fn up(&mut self, stored: Option<&Stored>) -> Result<(Option<Action>, Value, Option<Value>), Fault> {
        let config = self.config(Phase::Preview)?;
        let prior = self.upgrade(stored)?;
        let preview = self.decide(&prior, &config)?;
        if preview.action == Action::None {
            return Ok((Some(Action::None), prior, Some(preview.planned)));
        }

        self.failure = Outcome::Error;
        let mut prior = prior;
        if preview.action == Action::Replace {
            self.provider.delete(&std::mem::replace(&mut prior, Value::Null))?;
        }
        let (config, planned) = if config.is_wholly_known() {
            (config, preview.planned.clone())
        } else {
            let config = self.config(Phase::Apply)?;
            let last = self.decide(&prior, &config)?;
            if last.action == Action::Replace
                || !compatible::object(&self.provider.schema.root, &preview.planned, &last.planned)
            {
                return Err(Fault::error("the provider's final plan is inconsistent with its first"));
            }
            if last.action == Action::None {
                return Ok((Some(Action::None), prior, Some(preview.planned)));
            }
            (config, last.planned)
        };
        Ok((Some(preview.action), self.apply(&prior, &planned, &config)?, Some(preview.planned)))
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
        let config = config::decode(self.provider.schema, &self.step.config, phase)?;
        self.provider.validate(&config)?;
        Ok(config)
    }

    fn upgrade(&mut self, stored: Option<&Stored>) -> Result<Value, Fault> {
        match stored {
            None => Ok(Value::Null),
            Some(stored) if stored.schema.version > self.provider.schema.version => {
                Err(Fault::error("a newer release of the provider wrote this state"))
            }
            Some(stored) => self.provider.upgrade(stored),
        }
    }

    fn decide(&mut self, prior: &Value, config: &Value) -> Result<Decision, Fault> {
        let schema = self.provider.schema;
        let ignored = &self.step.ignore_changes;
        let kept = ignore_changes(prior, config, ignored);
        let proposed = proposed_state(schema, prior, &kept);
        let mut plan =
            self.provider.plan(PlanRequest { prior: prior.clone(), proposed, config: kept, dropped: Vec::new() })?;
        if schema.sdk == Sdk::Sdkv2 {
            // SDKv2 may undo the ignoring, as when it applies a default.
            plan.state = ignore_changes(prior, &plan.state, ignored);
        }
        let action = match prior {
            Value::Null => Action::Create,
            _ if needs_replacement(&schema.root, prior, &plan)? => {
                return Ok(Decision { action: Action::Replace, ..self.decide(&Value::Null, config)? });
            }
            _ if prior.surely_equals(&plan.state) => Action::None,
            _ => Action::Update,
        };
        Ok(Decision { action, planned: plan.state })
    }

    fn apply(&mut self, prior: &Value, planned: &Value, config: &Value) -> Result<Value, Fault> {
        match self.provider.apply(prior, planned, config)? {
            Value::Null => Err(Fault::error("the provider returned no object after the apply")),
            state => Ok(state),
        }
    }

    fn read(&mut self, prior: &Value) -> Result<Value, Fault> {
        Ok(self.provider.schema.root.with_empty_blocks(&self.provider.read(prior)?))
    }
}
