//! One step of many cases, which is one command of the CLI, or for an `up` two.

use std::io;

use serde_json::json;

use super::progress::Progress;
use super::stack::{Deployment, PROJECT, resource_token};
use super::workspace::{Output, Workspace};
use super::yaml;
use crate::case::{Op, RESOURCE_ID, RESOURCE_NAME};
use crate::engine::probe::{Plugin, PluginObservations, ProbeBinary, Process};
use crate::schema::Packaging;

const IMPORT_FILE: &str = "import.json";

/// The CLI's commands for a kind of step. All but the last are previews.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Commands {
    Refresh,
    Up,
    /// An `up` whose preview would add nothing.
    Apply,
    Import,
}

/// A command as it went for all its cases.
pub(super) struct Phase {
    pub output: Output,
    /// One for each case.
    pub seen: Vec<PluginObservations>,
}

pub(super) struct Run {
    pub preview: Option<Phase>,
    /// None if the preview failed.
    pub apply: Option<(Phase, Deployment)>,
}

/// A probe that serves providers to the CLI.
pub(super) struct Server {
    binary: ProbeBinary,
    process: Process,
}

impl Commands {
    pub(super) fn of(op: Op) -> Self {
        match op {
            Op::Up | Op::Destroy => Self::Up,
            Op::Lookup | Op::Configure => Self::Apply,
            Op::Refresh => Self::Refresh,
            Op::Import => Self::Import,
        }
    }
}

impl Run {
    pub(super) fn last(&self) -> &Phase {
        self.apply.as_ref().map(|(phase, _)| phase).or(self.preview.as_ref()).expect("a run has a command")
    }
}

impl Server {
    pub(super) fn start(binary: &ProbeBinary) -> io::Result<Self> {
        Ok(Self { binary: binary.clone(), process: Process::start(binary).map_err(io::Error::other)? })
    }

    pub(super) fn restart(&mut self) -> io::Result<()> {
        Self::start(&self.binary).map(|fresh| *self = fresh)
    }

    pub(super) fn run(
        &mut self,
        workspace: &Workspace,
        commands: Commands,
        group: &[&mut Progress],
    ) -> io::Result<Run> {
        let parts: Vec<_> = group.iter().map(|progress| progress.part()).collect();
        workspace.write("Pulumi.yaml", &yaml::project(PROJECT, &parts))?;
        let before = workspace.empty.with(group.iter().flat_map(|progress| progress.entries.iter().cloned()));
        let mut phase = |arguments: &[&str]| self.phase(workspace, arguments, &before, group);

        let preview = (commands == Commands::Up).then(|| phase(&["preview"])).transpose()?;
        if preview.as_ref().is_some_and(|preview| !preview.output.succeeded) {
            return Ok(Run { preview, apply: None });
        }
        let applied = match commands {
            Commands::Up | Commands::Apply => phase(&["up", "--yes", "--skip-preview"])?,
            Commands::Refresh => phase(&["refresh", "--yes", "--skip-preview"])?,
            Commands::Import => {
                let wanted = |progress: &&mut Progress| {
                    let provider = &progress.provider;
                    json!({"type": resource_token(provider), "name": RESOURCE_NAME, "logicalName": RESOURCE_NAME, "id": RESOURCE_ID})
                };
                workspace
                    .write(IMPORT_FILE, &json!({"resources": Vec::from_iter(group.iter().map(wanted))}).to_string())?;
                let only = ["--yes", "--skip-preview", "--protect=false", "--generate-code=false"];
                phase(&[&["import", "--file", IMPORT_FILE], &only[..]].concat())?
            }
        };
        // Reading the stack can take a run of its own.
        let is_needed = applied.output.succeeded || group.iter().any(|progress| progress.step().fail.is_some());
        let after = if is_needed { workspace.deployment()? } else { before };
        Ok(Run { preview, apply: Some((applied, after)) })
    }

    fn phase(
        &mut self,
        workspace: &Workspace,
        arguments: &[&str],
        before: &Deployment,
        group: &[&mut Progress],
    ) -> io::Result<Phase> {
        let plugins = group.iter().map(|progress| {
            let (schema, step) = (progress.root_schema(), progress.step());
            let is_dynamic = schema.flags.packaging == Packaging::Dynamic;
            let dynamic_bridge = is_dynamic.then(|| self.binary.dynamic_bridge()).transpose()?.flatten();
            let (name, role, script) = (&progress.provider, step.op.role(), step.script());
            Ok(Plugin { name, schema: schema.into(), role, script, dynamic_bridge })
        });
        let ports = plugins.collect::<Result<Vec<_>, _>>().and_then(|plugins| self.process.plug(&plugins));
        let attached = group.iter().zip(ports.map_err(io::Error::other)?);
        let attached: Vec<_> = attached.map(|(progress, port)| format!("{}:{port}", progress.provider)).collect();
        let output = workspace.run(arguments, before, &attached.join(","))?;
        Ok(Phase { output, seen: self.process.collect_plugins().map_err(io::Error::other)? })
    }
}
