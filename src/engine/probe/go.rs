//! Runs the user's Go toolchain, and shows that something is happening.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::engine::child::{Watched, tail};
use crate::engine::{EngineError, note};

pub(crate) struct Go<'a> {
    directory: &'a Path,
    /// Hidden unless standard error is a terminal.
    spinner: ProgressBar,
}

impl<'a> Go<'a> {
    /// Go at work in a directory, on a task that is announced on standard error.
    pub(super) fn start(directory: &'a Path, task: String) -> Self {
        if !io::stderr().is_terminal() {
            note(&task);
            return Self { directory, spinner: ProgressBar::hidden() };
        }
        let style = ProgressStyle::with_template("{spinner} {prefix} [{elapsed}] {wide_msg:.dim}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid")).with_prefix(task);
        spinner.enable_steady_tick(Duration::from_millis(120));
        Self { directory, spinner }
    }

    /// Runs a command that answers in JSON.
    pub(super) fn query<T: DeserializeOwned>(&self, arguments: &[&str]) -> Result<T, EngineError> {
        let mut answer = tempfile::tempfile_in(self.directory).map_err(not_started)?;
        let (_, printed) = self.execute(arguments, answer.try_clone().map_err(not_started)?.into())?;
        let mut json = Vec::new();
        answer.rewind().and_then(|()| answer.read_to_end(&mut json)).map_err(not_started)?;
        serde_json::from_slice(&json).map_err(|_| failed(arguments, &printed))
    }

    /// Where Go has put the sources of a module, which is given with its version.
    pub(super) fn download(&self, module: &str) -> Result<PathBuf, EngineError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Download {
            dir: Option<PathBuf>,
            #[serde(default)]
            error: String,
        }

        let Download { dir, error } = self.query(&["mod", "download", "-json", module])?;
        dir.filter(|_| error.is_empty()).ok_or(EngineError(error))
    }

    pub(super) fn run(&self, arguments: &[&str]) -> Result<(), EngineError> {
        let (succeeded, printed) = self.execute(arguments, Stdio::null())?;
        if succeeded { Ok(()) } else { Err(failed(arguments, &printed)) }
    }

    /// Shows the last line that it printed to standard error. Returns whether it succeeded, and those lines.
    pub(crate) fn execute(&self, arguments: &[&str], stdout: Stdio) -> Result<(bool, String), EngineError> {
        let mut child =
            Watched::spawn(self.command(arguments).stdout(stdout).stderr(Stdio::piped())).map_err(not_started)?;
        let mut printed = String::new();
        for line in BufReader::new(child.stderr.take().expect("it is piped")).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line).into_owned();
            printed.extend([line.as_str(), "\n"]);
            self.spinner.set_message(line);
        }
        Ok((child.wait().is_ok_and(|status| status.success()), printed))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("go");
        // A workspace around the cache must not take over the probe's module.
        command.args(arguments).current_dir(self.directory).env("GOWORK", "off").stdin(Stdio::null());
        // If Go is killed, its scratch files go with the directory.
        command.env("GOTMPDIR", self.directory);
        command
    }
}

impl Drop for Go<'_> {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}

fn not_started(error: io::Error) -> EngineError {
    EngineError(match error.kind() {
        io::ErrorKind::NotFound => "a real bridge has to be built with Go, and there is no `go` on PATH: \
                                    install Go 1.21 or later from https://go.dev/dl/"
            .to_owned(),
        _ => format!("cannot run `go`: {error}"),
    })
}

fn failed(arguments: &[&str], printed: &str) -> EngineError {
    EngineError(format!("`go {}` failed:\n{}", arguments.join(" "), tail(printed)))
}
