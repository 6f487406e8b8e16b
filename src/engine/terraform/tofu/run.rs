//! One run of OpenTofu, which takes one step of many cases.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::{fs, io};

use serde_json::Value as Json;

use super::address::{provider_name, provider_source, type_name};
use super::events::{CaseEvents, Events};
use super::expression::LATER_RESOURCE;
use super::hcl;
use super::state::{self, Instance};
use crate::case::{Op, Step};
use crate::engine::child::{Watched, command_without_settings, tail};
use crate::engine::probe::{Observations, ProbeBinary, Process, Served};
use crate::engine::{EngineError, interrupt};
use crate::schema::Schema;
use crate::sorted::SortedMap;

const STATE_FILE: &str = "terraform.tfstate";
const SETTINGS_FILE: &str = "settings.tfrc";
const STDOUT_FILE: &str = "stdout";
const STDERR_FILE: &str = "stderr";
/// Each so many bytes of config and state earn a run as much time again.
const BYTES_PER_PATIENCE: f64 = 8192.0;

/// The kind of run that takes a step. A destroy is an apply without the resource.
pub(super) fn run_as(op: Op) -> Op {
    if op == Op::Destroy { Op::Up } else { op }
}

/// A case's part in a run.
pub(super) struct Entry<'a> {
    pub schema: &'a Schema,
    pub step: &'a Step,
    pub prior: Option<&'a Instance>,
}

pub(super) struct Run {
    /// False if an error stopped the run before it changed anything.
    pub applied: bool,
    /// A failure that names no case.
    pub stray: Option<Stray>,
    /// One for each entry.
    pub reports: Vec<Report>,
}

pub(super) enum Stray {
    Errors(Vec<String>),
    /// OpenTofu or its providers died, hung or printed rubbish.
    Crash(String),
}

#[derive(Default)]
pub(super) struct Report {
    pub events: CaseEvents,
    pub seen: Observations,
    pub state: Option<Instance>,
}

impl Report {
    pub(super) fn failed(&self) -> bool {
        !self.events.errors.is_empty() || self.seen.panic.is_some()
    }
}

/// What a run left behind.
struct Output {
    status: ExitStatus,
    /// How it ended, in words.
    ending: String,
    stdout: String,
    stderr: String,
    state: String,
}

pub(super) struct Runner {
    binary: PathBuf,
    probe_binary: ProbeBinary,
    probe: Process,
    /// The providers that every run shares, by name, with their entries for `TF_REATTACH_PROVIDERS`.
    providers: SortedMap<String, Json>,
}

impl Runner {
    pub(super) fn start(binary: &Path, probe_binary: &ProbeBinary) -> Result<Self, EngineError> {
        let mut probe = Process::start(probe_binary)?;
        let providers = probe.listen()?.into_iter().map(|(sdk, entry)| (sdk.to_string(), entry)).collect();
        Ok(Self { binary: binary.into(), probe_binary: probe_binary.clone(), probe, providers })
    }

    /// `op` is [`run_as`] of every entry's step.
    pub(super) fn run(&mut self, op: Op, entries: &[Entry]) -> Result<Run, EngineError> {
        let run = match self.attempt(op, entries) {
            _ if interrupt::requested() => return Err(EngineError::interrupted()),
            Err(EngineError(cause)) if self.probe.is_broken() => {
                let reports = entries.iter().map(|_| Report::default()).collect();
                Run { applied: false, stray: Some(Stray::Crash(cause)), reports }
            }
            run => run?,
        };
        // A provider may still be stuck in the call that ended the run.
        if matches!(run.stray, Some(Stray::Crash(_))) {
            *self = Self::start(&self.binary, &self.probe_binary)?;
        }
        Ok(run)
    }

    fn attempt(&mut self, op: Op, entries: &[Entry]) -> Result<Run, EngineError> {
        let served = entries.iter().enumerate().map(|(position, entry)| Served {
            type_name: type_name(entry.schema.sdk, position),
            schema: entry.schema.into(),
            role: entry.step.op.role(),
            script: entry.step.script(),
            import: op == Op::Import,
        });
        let own = self
            .probe
            .serve(&served.collect::<Vec<_>>())?
            .into_iter()
            .map(|(name, entry)| (provider_name(&name), entry));
        let providers = self.providers.clone().into_iter().chain(own).collect();
        let output = self
            .apply(op, entries, providers)
            .map_err(|error| EngineError(format!("cannot run {}: {error}", self.binary.display())))?;
        let seen = self.probe.collect()?;

        let Events { applying, summed_up, cases, stray_errors } = Events::parse(&output.stdout, entries.len());
        // Success without an apply means that the program is not OpenTofu at all.
        let succeeded = output.status.success() && (applying || (summed_up && op == Op::Refresh));
        // Errors make it exit with 1. Any other failure is a crash.
        let explained = output.status.code() == Some(1) && cases.iter().any(|case| !case.errors.is_empty());
        let mut stray = if !stray_errors.is_empty() {
            Some(Stray::Errors(stray_errors))
        } else if succeeded || explained {
            None
        } else {
            let ending = if output.status.success() { "printed no result" } else { &output.ending };
            Some(Stray::Crash(format!("OpenTofu {ending}\n{}", tail(&output.stderr)).trim_end().into()))
        };

        let states = state::split(&output.state, entries.len()).unwrap_or_else(|error| {
            stray.get_or_insert(Stray::Crash(format!("cannot read OpenTofu's state: {error}")));
            vec![None; entries.len()]
        });
        let reports = cases.into_iter().zip(seen).zip(states);
        let reports = reports.map(|((events, seen), state)| Report { events, seen, state }).collect();
        Ok(Run { applied: applying || succeeded, stray, reports })
    }

    fn apply(&self, op: Op, entries: &[Entry], providers: SortedMap<String, Json>) -> io::Result<Output> {
        let workspace = tempfile::Builder::new().prefix("bridgefuzz-").tempdir()?;
        let file = |name: &str| workspace.path().join(name);
        let required: String =
            providers.keys().map(|name| format!("{name} = {{ source = \"{}\" }}\n", provider_source(name))).collect();
        let attachments: Json = providers.into_iter().map(|(name, entry)| (provider_source(name), entry)).collect();
        fs::write(file("main.tf"), format!("terraform {{\nrequired_providers {{\n{required}}}\n}}\n{LATER_RESOURCE}"))?;
        fs::write(file(SETTINGS_FILE), "")?;
        fs::write(file(STATE_FILE), state::compose(entries.iter().map(|entry| (entry.schema.sdk, entry.prior))))?;
        // A refresh reads whatever is in the state, and no config then needs to be valid.
        for (position, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.step.op.has_config()) {
            let name = type_name(entry.schema.sdk, position);
            fs::write(
                file(&format!("{name}.tf")),
                hcl::of_step(&provider_name(&name), &name, &entry.schema.root, entry.step),
            )?;
        }
        let sizes = fs::read_dir(workspace.path())?.map(|entry| Ok(entry?.metadata()?.len()));
        let bytes = sizes.sum::<io::Result<u64>>()?;

        let tofu = Watched::spawn(
            command_without_settings(&self.binary)
                .args(["apply", "-auto-approve", "-json", "-input=false", "-lock=false", "-backup=-"])
                .arg(if op == Op::Refresh { "-refresh-only" } else { "-refresh=false" })
                .current_dir(workspace.path())
                .env("TF_REATTACH_PROVIDERS", attachments.to_string())
                .env("TF_CLI_CONFIG_FILE", file(SETTINGS_FILE))
                .env("TMPDIR", workspace.path())
                .envs([("CHECKPOINT_DISABLE", "1"), ("GOGC", "400")])
                .stdin(Stdio::null())
                .stdout(fs::File::create(file(STDOUT_FILE))?)
                .stderr(fs::File::create(file(STDERR_FILE))?),
        )?;
        tofu.expect_answer(1.0 + bytes as f64 / BYTES_PER_PATIENCE);
        let status = tofu.wait()?;
        let read = |name| fs::read(file(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Output {
            status,
            ending: tofu.stop(),
            stdout: read(STDOUT_FILE)?,
            stderr: read(STDERR_FILE)?,
            state: read(STATE_FILE)?,
        })
    }
}
