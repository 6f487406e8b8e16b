//! A real bridge as the Pulumi engine's provider.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::process::{Fault, FaultKind, InStep, Process, Request};
use super::property_json::Struct;
use super::recorded::RecordedCalls;
use super::wire::{CheckReply, DiffReply, PulumiRequest, StateReply, whole_state};
use super::{ProbeBinary, property_path};
use crate::case::Frame;
use crate::engine::EngineError;
use crate::pulumi::{Diff, Failure, Provider, Reading, Record, Reply, Resource, UpdateRequest};
use crate::schema::{Block, FieldNaming, Naming, Schema};
use crate::value::{Literals, Phase, Properties, Text};

pub(crate) struct Probe {
    process: Process,
    /// The latest schema, which gives the recorded calls their types.
    schema: Option<Schema>,
    /// Its names, as long as the probe has a provider for it that a new step may use.
    naming: Option<Arc<Naming>>,
    /// Those of a step that has begun, until its first call takes them along.
    writes: Option<Literals>,
    calls: RecordedCalls,
    messages: Vec<String>,
    /// Of the step's latest panic.
    stack: Vec<Frame>,
}

/// Why a probe cannot run a schema at all.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The SDK's own validation fails.
    InvalidSchema(String),
    /// This release of the bridge is too old for it.
    Unsupported(String),
}

/// The outer error is the pipe's, and the inner one what the probe says.
type Answer<T> = Result<Result<T, Fault>, EngineError>;

/// The bridge's names for an object's fields, by Terraform name.
type Names = HashMap<Text, Name>;

#[derive(Deserialize)]
struct Name {
    name: Text,
    max_items_one: bool,
    #[serde(default)]
    fields: Names,
}

impl Probe {
    pub(crate) fn start(binary: &ProbeBinary) -> Result<Self, EngineError> {
        let (process, calls) = (Process::start(binary)?, RecordedCalls::default());
        Ok(Self { process, schema: None, naming: None, writes: None, calls, messages: Vec::new(), stack: Vec::new() })
    }

    pub(crate) fn restart_if_broken(&mut self) -> Result<bool, EngineError> {
        self.naming = None;
        self.process.restart_if_broken()
    }

    /// Asks ahead of a case, since within one a refused schema can only be [`Failure::Lost`].
    pub(crate) fn refusal(&mut self, schema: &Schema) -> Result<Option<Refusal>, EngineError> {
        Ok(match self.build(schema)? {
            Err(Fault { kind: FaultKind::InvalidSchema, text, .. }) => Some(Refusal::InvalidSchema(text)),
            Err(Fault { kind: FaultKind::Unsupported, text, .. }) => Some(Refusal::Unsupported(text)),
            _ => None,
        })
    }

    fn build(&mut self, schema: &Schema) -> Answer<Arc<Naming>> {
        if let Some(naming) = self.naming.as_ref().filter(|_| self.schema.as_ref() == Some(schema)) {
            return Ok(Ok(naming.clone()));
        }
        (self.schema, self.naming, self.writes) = (Some(schema.clone()), None, None);
        let names = self.exchange::<Names>(Request::Build { schema: schema.into() })?;
        Ok(names.map(|names| self.naming.insert(Arc::new(naming(&schema.root, &names))).clone()))
    }

    fn exchange<T: DeserializeOwned>(&mut self, request: Request) -> Answer<T> {
        let mut response = self.process.exchange(&InStep { request, writes: self.writes.take() })?;
        self.calls.append(&mut response.calls);
        self.messages.append(&mut response.messages);
        let result = response.into_result();
        // A provider that panicked may still hold a lock.
        if let Err(Fault { kind: FaultKind::Panic, stack, .. }) = &result {
            (self.naming, self.stack) = (None, stack.clone());
        }
        Ok(result)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> Reply<T> {
        reply(self.exchange(request))
    }

    /// `None` if the resource is gone.
    fn read(&mut self, request: PulumiRequest) -> Reply<Option<(Resource<Properties>, Option<Properties>)>> {
        let reply: StateReply = self.ask(Request::Read { request })?;
        Ok((!reply.id.is_empty()).then(|| (reply.resource(), reply.inputs.map(|inputs| inputs.0))))
    }
}

impl<'case> Provider<'case> for Probe {
    /// The `__` keys of the state. Any release's probe can take over another's.
    type Private = Properties;

    fn begin(&mut self, schema: &'case Schema, writes: &'case Literals) -> Reply<Arc<Naming>> {
        (self.calls, self.messages, self.stack) = Default::default();
        let naming = reply(self.build(schema))?;
        self.writes = Some(writes.clone());
        Ok(naming)
    }

    fn check(&mut self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
        let olds = Some(Struct(old_inputs.cloned().unwrap_or_default()));
        let request = PulumiRequest { olds, news: sent(new_inputs), ..PulumiRequest::about("") };
        self.ask::<CheckReply>(Request::Check { request })?.into_result().map_err(Failure::Error)
    }

    fn diff(&mut self, change: &UpdateRequest<Properties>) -> Reply<Diff> {
        self.ask::<DiffReply>(Request::Diff { request: change_request(change) }).map(Diff::from)
    }

    fn create(&mut self, inputs: &Properties, phase: Phase) -> Reply<Resource<Properties>> {
        let request =
            PulumiRequest { properties: sent(inputs), preview: phase == Phase::Preview, ..PulumiRequest::about("") };
        Ok(self.ask::<StateReply>(Request::Create { request })?.resource())
    }

    fn update(&mut self, change: &UpdateRequest<Properties>, phase: Phase) -> Reply<Resource<Properties>> {
        let request = PulumiRequest { preview: phase == Phase::Preview, ..change_request(change) };
        let reply: StateReply = self.ask(Request::Update { request })?;
        Ok(Resource { id: change.resource.id.clone(), ..reply.resource() })
    }

    fn delete(&mut self, resource: &Resource<Properties>, inputs: &Properties) -> Reply<()> {
        let request = PulumiRequest { old_inputs: sent(inputs), ..state_request(resource) };
        self.ask::<IgnoredAny>(Request::Delete { request }).map(drop)
    }

    fn refresh(&mut self, resource: &Resource<Properties>, inputs: &Properties) -> Reply<Option<Reading<Properties>>> {
        let request = PulumiRequest { inputs: sent(inputs), ..state_request(resource) };
        let read = self.read(request)?;
        // The engine keeps the old inputs when a provider returns none.
        Ok(read.map(|(resource, new)| Reading { resource, inputs: new.unwrap_or_else(|| inputs.clone()) }))
    }

    fn import(&mut self, id: &str) -> Reply<Option<Reading<Properties>>> {
        match self.read(PulumiRequest::about(id))? {
            None => Ok(None),
            Some((resource, Some(inputs))) => Ok(Some(Reading { resource, inputs })),
            Some((_, None)) => Err(Failure::Error("the provider returned no inputs to import".into())),
        }
    }

    fn state_of(resource: &Resource<Properties>) -> Properties {
        whole_state(resource)
    }

    fn finish(&mut self) -> Record {
        let calls = self.schema.as_ref().map(|schema| self.calls.typed(&schema.root)).unwrap_or_default();
        Record { calls, messages: mem::take(&mut self.messages), stack: mem::take(&mut self.stack) }
    }
}

fn reply<T>(answer: Answer<T>) -> Reply<T> {
    answer.map_err(|error| Failure::Lost(error.0))?.map_err(|fault| match fault.kind {
        FaultKind::Error => Failure::Error(fault.text),
        FaultKind::Panic => Failure::Panic(fault.text),
        _ => Failure::Lost(EngineError::from(fault).0),
    })
}

fn sent(properties: &Properties) -> Option<Struct> {
    Some(Struct(properties.clone()))
}

fn state_request(resource: &Resource<Properties>) -> PulumiRequest {
    PulumiRequest { properties: sent(&whole_state(resource)), ..PulumiRequest::about(&resource.id) }
}

fn change_request(change: &UpdateRequest<Properties>) -> PulumiRequest {
    PulumiRequest {
        olds: sent(&whole_state(change.resource)),
        old_inputs: sent(change.old_inputs),
        news: sent(change.new_inputs),
        ignore_changes: change.ignore_changes.iter().map(property_path::write).collect(),
        ..PulumiRequest::about(&change.resource.id)
    }
}

fn naming(block: &Block, names: &Names) -> Naming {
    let fields = block.fields.iter().map(|field| match names.get(&field.name) {
        Some(Name { name, max_items_one, fields }) => FieldNaming {
            name: name.clone(),
            flattened: *max_items_one,
            nested: field.ty.innermost_block().map(|inner| naming(inner, fields)).unwrap_or_default(),
        },
        // SDKv2's implicit `id` is not in the schema that the bridge sees.
        None => FieldNaming { name: field.name.clone(), flattened: false, nested: Naming::default() },
    });
    fields.collect()
}
