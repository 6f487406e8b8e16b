//! The command line.

mod arguments;
mod commands;
mod examples;
mod glob;
pub(crate) mod input;
mod progress;
mod provider;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::engine::{self, EngineError, interrupt, note};
use crate::results::json;
use arguments::Command;

/// How a command that did its work ends.
#[derive(Clone, Copy)]
enum Verdict {
    NothingNew = 0,
    Found = 1,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Bad usage or input.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("cannot write to standard output: {0}")]
    Output(#[from] io::Error),
    #[error("cannot format the report")]
    Format(#[from] std::fmt::Error),
}

impl Verdict {
    fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::NothingNew }
    }
}

/// Runs the `bridgefuzz` command with the process's arguments.
pub fn main() -> ExitCode {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
    let command = Command::parse();
    let result = engine::check_patience().map_err(Error::Input).and_then(|()| execute(command));
    match (interrupt::signal(), result) {
        // As a shell reports a process that the signal ended.
        (Some(signal), _) => ExitCode::from(128 + signal),
        (None, Ok(verdict)) => ExitCode::from(verdict as u8),
        (None, Err(error)) => {
            note(&format!("error: {error}"));
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 3 })
        }
    }
}

fn execute(command: Command) -> Result<Verdict, Error> {
    match command {
        Command::Run(arguments) => commands::run(*arguments),
        Command::Show(arguments) => commands::show(arguments),
        Command::Explain(arguments) => commands::explain(*arguments),
        Command::Replay(arguments) => commands::replay(*arguments),
        Command::Shrink(arguments) => commands::shrink(arguments),
        Command::Bisect(arguments) => commands::bisect(arguments),
        Command::Measure(arguments) => commands::measure(arguments),
        Command::Generate(arguments) => commands::generate(arguments),
        Command::Calibrate(arguments) => commands::calibrate(arguments),
        Command::Quirks(arguments) => commands::quirks(arguments),
        Command::Detect(arguments) => commands::detect(arguments),
        Command::Score(arguments) => commands::score(arguments),
        Command::Prevalence(arguments) => commands::prevalence(arguments),
        Command::Patterns(arguments) => commands::patterns(*arguments),
        Command::Speed(arguments) => commands::speed(arguments),
        Command::Merge(arguments) => commands::merge(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "bridgefuzz", &mut script);
            print(&String::from_utf8_lossy(&script)).map(|_| Verdict::NothingNew)
        }
    }
}

/// False once nobody is reading. That is no error, and must not change the exit status.
fn print(text: &str) -> Result<bool, Error> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => Ok(written.map(|()| true)?),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<bool, Error> {
    print(&(json(value) + "\n"))
}
