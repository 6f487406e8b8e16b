//! A project with one stack on a local backend, in which the CLI runs without a network.

use std::fs;
use std::io;
use std::path::PathBuf;

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::PulumiBinary;
use super::events::Events;
use super::stack::{Deployment, PROJECT, STACK};
use super::yaml;
use crate::engine::child::{command_without_settings, output_of, tail};

const EVENTS_FILE: &str = "events.json";
const EXPORT_FILE: &str = "export.json";
/// Each so many bytes of program and state earn a run as much time again.
const BYTES_PER_PATIENCE: f64 = 8192.0;

const SETTINGS: [(&str, &str); 9] = [
    ("PULUMI_CONFIG_PASSPHRASE", ""),
    ("PULUMI_SKIP_UPDATE_CHECK", "true"),
    ("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true"),
    ("PULUMI_DISABLE_REGISTRY_RESOLVE", "true"),
    // For --event-log.
    ("PULUMI_DEBUG_COMMANDS", "true"),
    // The whole stack would otherwise be written again after each resource.
    ("PULUMI_SKIP_CHECKPOINTS", "true"),
    ("PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS", "true"),
    // JavaScript and Python let any inputs through to the bridge.
    ("PULUMI_DEBUG_YAML_DISABLE_TYPE_CHECKING", "true"),
    ("GOGC", "800"),
];

pub(super) struct Workspace {
    binary: PathBuf,
    directory: TempDir,
    /// That of a stack with no resources but its own.
    pub empty: Deployment,
}

/// What a command that changes or previews the stack has left.
pub(super) struct Output {
    pub succeeded: bool,
    pub printed: String,
    pub events: Events,
}

impl Workspace {
    /// Runs a program with no resources, so that a broken installation is never blamed on a case.
    pub(super) fn create(binary: &PulumiBinary) -> io::Result<Self> {
        let directory = tempfile::Builder::new().prefix("bridgefuzz-").tempdir()?;
        let mut workspace = Self { binary: binary.path.clone(), directory, empty: Deployment::default() };
        workspace.write("Pulumi.yaml", &yaml::project(PROJECT, &[]))?;
        workspace.must(&["stack", "init", STACK])?;
        workspace.must(&["up", "--yes", "--skip-preview"])?;
        workspace.empty = workspace.deployment()?;
        Ok(workspace)
    }

    pub(super) fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.file(name), text)
    }

    /// `providers` is the value of `PULUMI_DEBUG_PROVIDERS`.
    pub(super) fn run(&self, arguments: &[&str], before: &Deployment, providers: &str) -> io::Result<Output> {
        let checkpoint =
            json!({"version": 3, "checkpoint": {"stack": format!("organization/{PROJECT}/{STACK}"), "latest": before}});
        fs::write(self.stack_file(), checkpoint.to_string())?;
        self.write(EVENTS_FILE, "")?;
        let (code, printed) = self.command(&[arguments, &["--event-log", EVENTS_FILE]].concat(), providers)?;
        fs::remove_dir_all(self.file(".pulumi/history")).ok();
        let events = Events::parse(&fs::read_to_string(self.file(EVENTS_FILE))?)?;
        // A run that dies or hangs says nothing of its cases.
        if code.is_none() || (code == Some(0)) != events.errors().is_empty() || !events.is_complete {
            return Err(io::Error::other(format!("`pulumi {}` broke off:\n{}", arguments[0], tail(&printed))));
        }
        Ok(Output { succeeded: code == Some(0), printed, events })
    }

    /// With its secrets in plain text.
    pub(super) fn deployment(&self) -> io::Result<Deployment> {
        let text = fs::read_to_string(self.stack_file())?;
        let (text, place) = if text.contains("\"ciphertext\"") {
            self.must(&["stack", "export", "--show-secrets", "--file", EXPORT_FILE])?;
            (fs::read_to_string(self.file(EXPORT_FILE))?, "/deployment")
        } else {
            (text, "/checkpoint/latest")
        };
        let deployment = serde_json::from_str::<Json>(&text)?.pointer_mut(place).map(Json::take);
        Ok(serde_json::from_value(deployment.unwrap_or_default())?)
    }

    fn must(&self, arguments: &[&str]) -> io::Result<()> {
        match self.command(arguments, "")? {
            (Some(0), _) => Ok(()),
            (_, printed) => {
                Err(io::Error::other(format!("`pulumi {}` failed:\n{}", arguments.join(" "), tail(&printed))))
            }
        }
    }

    fn command(&self, arguments: &[&str], providers: &str) -> io::Result<(Option<i32>, String)> {
        let sizes =
            [self.file("Pulumi.yaml"), self.stack_file()].map(|file| file.metadata().map_or(0, |file| file.len()));
        let mut command = command_without_settings(&self.binary);
        command
            .args(arguments)
            .args(["--non-interactive", "--color", "never"])
            .current_dir(self.directory.path())
            .envs(SETTINGS)
            .env("PULUMI_BACKEND_URL", "file://.")
            .env("PULUMI_HOME", self.file("home"))
            .env("PULUMI_DEBUG_PROVIDERS", providers);
        output_of(&mut command, 1.0 + sizes.iter().sum::<u64>() as f64 / BYTES_PER_PATIENCE)
    }

    fn stack_file(&self) -> PathBuf {
        self.file(&format!(".pulumi/stacks/{PROJECT}/{STACK}.json"))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }
}
