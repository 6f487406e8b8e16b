//! A real bridge as the Pulumi engine's provider.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::process::{Fault, FaultKind, InStep, Process, Request};
use super::property_json::Struct;
use super::recorded::RecordedCalls;
use super::repeats::Answers;
use super::wire::{CheckReply, DiffReply, PulumiRequest, StateReply, resource, whole_state};
use super::{ProbeBinary, property_path};
use crate::case::{Frame, Misdeclared, RESOURCE_ID, Role, Script};
use crate::engine::{CodeBlock, EngineError, Reached};
use crate::pulumi::{
    Declaration, Diff, Failure, Provider, Reading, Record, Reply, Resource, UpdateRequest, Verdict, misdeclared,
};
use crate::schema::{Block, BridgeFlags, FieldNaming, ID, Named, Naming, Packaging, Schema};
use crate::value::{Phase, Properties, RAW_STATE_KEY, Text};

/// The bridge's generator leaves a dozen sockets open each time, and a process may be allowed only 1,024.
const SCHEMAS_PER_PROCESS: usize = 64;

pub(crate) struct Probe {
    process: Process,
    binary: ProbeBinary,
    /// The latest schema, which gives the recorded calls their types.
    schema: Option<(Schema, Role)>,
    /// Its names, as long as the probe has a provider for it that a new step may use.
    naming: Option<Arc<Naming>>,
    /// Of that provider's Pulumi schema.
    misdeclared: Vec<Misdeclared>,
    /// That of a step that has begun, until its first call takes it along.
    script: Option<serde_json::Value>,
    /// The step's, in seconds.
    timeout: Option<u32>,
    calls: RecordedCalls,
    messages: Vec<String>,
    /// Of the step's latest panic.
    stack: Vec<Frame>,
    /// By this process.
    schemas_generated: usize,
    checks: Answers<Properties>,
    diffs: Answers<Diff>,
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

/// What the probe says of a provider that it has built.
#[derive(Deserialize)]
struct Built {
    names: Names,
    /// The inputs in the Pulumi schema, if one was generated.
    declared: Option<HashMap<Text, Declaration>>,
}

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
        Ok(Self {
            process,
            binary: binary.clone(),
            schema: None,
            naming: None,
            misdeclared: Vec::new(),
            script: None,
            timeout: None,
            calls,
            messages: Vec::new(),
            stack: Vec::new(),
            schemas_generated: 0,
            checks: Answers::default(),
            diffs: Answers::default(),
        })
    }

    pub(crate) fn restart_if_broken(&mut self) -> Result<bool, EngineError> {
        self.naming = None;
        self.process.restart_if_broken()
    }

    /// Only between cases.
    pub(crate) fn restart_if_worn(&mut self) -> Result<(), EngineError> {
        if self.schemas_generated >= SCHEMAS_PER_PROCESS {
            *self = Self::start(&self.binary)?;
        }
        Ok(())
    }

    /// Asks ahead of a case, since within one a refused schema can only be [`Failure::Lost`].
    pub(crate) fn refusal(&mut self, schema: &Schema, role: Role) -> Result<Option<Refusal>, EngineError> {
        Ok(match self.build(schema, role)? {
            Err(Fault { kind: FaultKind::InvalidSchema, text, .. }) => Some(Refusal::InvalidSchema(text)),
            Err(Fault { kind: FaultKind::Unsupported, text, .. }) => Some(Refusal::Unsupported(text)),
            _ => None,
        })
    }

    /// Of a probe that counts its coverage.
    pub(crate) fn blocks(&mut self) -> Result<Vec<CodeBlock>, EngineError> {
        Ok(self.process.exchange(&Request::Blocks)?.into_result()?)
    }

    /// The positions among [`Self::blocks`] of those that have been reached since this was last asked.
    pub(crate) fn take_reached(&mut self) -> Result<Reached, EngineError> {
        Ok(self.process.exchange(&Request::Reached)?.into_result()?)
    }

    fn build(&mut self, schema: &Schema, role: Role) -> Answer<Arc<Naming>> {
        let is_current = self.schema.as_ref().is_some_and(|(current, its_role)| (current, *its_role) == (schema, role));
        if let Some(naming) = self.naming.as_ref().filter(|_| is_current) {
            return Ok(Ok(naming.clone()));
        }
        (self.schema, self.naming, self.script) = (Some((schema.clone(), role)), None, None);
        self.schemas_generated += usize::from(schema.flags.typed);
        let dynamic_bridge =
            (schema.flags.packaging == Packaging::Dynamic).then(|| self.binary.dynamic_bridge()).transpose()?.flatten();
        let built = self.exchange::<Built>(Request::Build { schema: schema.into(), role, dynamic_bridge })?;
        // The generator panics at two settings of one name. No such provider ships, and their names are the finding.
        if schema.flags.typed && matches!(built, Err(Fault { kind: FaultKind::Panic, .. })) {
            let untyped = Schema { flags: BridgeFlags { typed: false, ..schema.flags }, ..schema.clone() };
            if let Some(naming) = self.build(&untyped, role)?.ok().filter(|naming| naming.has_namesakes) {
                self.stack.clear();
                return Ok(Ok(naming));
            }
        }
        Ok(built.map(|Built { names, declared }| {
            let naming = Arc::new(naming(&schema.root, &names));
            let root = Named { block: &schema.root, naming: &naming };
            self.misdeclared = declared.map(|declared| misdeclared(root, &declared)).unwrap_or_default();
            self.naming.insert(naming).clone()
        }))
    }

    fn exchange<T: DeserializeOwned>(&mut self, request: Request) -> Answer<T> {
        let mut response = self.process.exchange(&InStep { request, script: self.script.take() })?;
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

    fn ask_once<Wire: DeserializeOwned, T: Clone + PartialEq>(
        &mut self,
        request: Request,
        answers: fn(&mut Self) -> &mut Answers<T>,
        read: fn(Wire) -> Reply<T>,
    ) -> Reply<T> {
        let json = serde_json::to_vec(&request).expect("requests have only string keys");
        if let Some(known) = answers(self).known(&json) {
            return Ok(known);
        }
        let reply = self.ask(request).and_then(read);
        if !matches!(reply, Err(Failure::Lost(_))) {
            answers(self).learn(json, &reply);
        }
        reply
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

    fn begin(&mut self, schema: &'case Schema, script: Script<'case>) -> Reply<Arc<Naming>> {
        (self.calls, self.messages, self.stack, self.checks, self.diffs) = Default::default();
        let naming = reply(self.build(schema, script.role))?;
        (self.script, self.timeout) = (Some(serde_json::json!(script)), script.timeout.map(|minutes| minutes * 60));
        Ok(naming)
    }

    fn check(&mut self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
        let olds = Some(Struct(old_inputs.cloned().unwrap_or_default()));
        let request = PulumiRequest { olds, news: sent(new_inputs), ..PulumiRequest::about("") };
        self.ask_once(
            Request::Check { request },
            |probe| &mut probe.checks,
            |reply: CheckReply| reply.into_result().map_err(Failure::Invalid),
        )
    }

    fn diff(&mut self, change: &UpdateRequest<Properties>) -> Reply<Diff> {
        self.ask_once(
            Request::Diff { request: change_request(change) },
            |probe| &mut probe.diffs,
            |reply: DiffReply| Ok(reply.into()),
        )
    }

    fn create(&mut self, inputs: &Properties, phase: Phase) -> Reply<Resource<Properties>> {
        let request = PulumiRequest {
            properties: sent(inputs),
            preview: phase == Phase::Preview,
            timeout: self.timeout,
            ..PulumiRequest::about("")
        };
        Ok(self.ask::<StateReply>(Request::Create { request })?.resource())
    }

    fn update(&mut self, change: &UpdateRequest<Properties>, phase: Phase) -> Reply<Resource<Properties>> {
        let request =
            PulumiRequest { preview: phase == Phase::Preview, timeout: self.timeout, ..change_request(change) };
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

    fn invoke(&mut self, arguments: &Properties) -> Reply<Properties> {
        let request = PulumiRequest { args: sent(arguments), ..PulumiRequest::about("") };
        self.ask::<CheckReply>(Request::Invoke { request })?.into_result().map_err(Failure::Error)
    }

    fn check_config(&mut self, old: Option<&Properties>, new: &Properties) -> Reply<Properties> {
        let request = PulumiRequest {
            olds: sent(&old.cloned().unwrap_or_default()),
            news: sent(new),
            ..PulumiRequest::about_provider()
        };
        self.ask::<CheckReply>(Request::CheckConfig { request })?.into_result().map_err(Failure::Error)
    }

    fn diff_config(&mut self, old: &Properties, new: &Properties) -> Reply<Verdict> {
        let request = PulumiRequest {
            olds: sent(old),
            old_inputs: sent(old),
            news: sent(new),
            ..PulumiRequest::about_provider()
        };
        let reply: DiffReply = self.ask(Request::DiffConfig { request })?;
        // For a provider, the engine heeds a replacement even where the reply does not say that anything has changed.
        Ok(if reply.replaces() { Verdict::Replace } else { Diff::from(reply).verdict })
    }

    fn configure(&mut self, settings: &Properties) -> Reply<()> {
        // The engine starts a new process for each configuration.
        self.naming = None;
        let request = PulumiRequest { args: sent(settings), ..PulumiRequest::about_provider() };
        self.ask::<IgnoredAny>(Request::Configure { request }).map(drop)
    }

    fn adopt(&mut self, outputs: &Properties) -> Resource<Properties> {
        resource(outputs.get(ID).bare().as_text().map_or(RESOURCE_ID.into(), Clone::clone), outputs)
    }

    fn forget_raw_state(private: &mut Properties) {
        *private = private.with(&RAW_STATE_KEY.into(), None);
    }

    fn state_of(resource: &Resource<Properties>) -> Properties {
        whole_state(resource)
    }

    fn finish(&mut self) -> Record {
        let calls = self.schema.as_ref().map(|(schema, _)| self.calls.typed(&schema.root)).unwrap_or_default();
        let misdeclared = Misdeclared::with_warning(&self.misdeclared, &self.messages);
        Record { calls, messages: mem::take(&mut self.messages), stack: mem::take(&mut self.stack), misdeclared }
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
