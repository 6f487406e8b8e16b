//! The command line.

mod arguments;
mod commands;
mod input;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::engine::EngineError;
use arguments::Command;

/// How a command that did its work ends.
#[derive(Clone, Copy)]
enum Verdict {
    NothingNew = 0,
    Found = 1,
}

#[derive(Debug, thiserror::Error)]
enum Error {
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
    let result = match Command::parse() {
        Command::Run(arguments) => commands::run(arguments),
        Command::Replay(arguments) => commands::replay(arguments),
        Command::Shrink(arguments) => commands::shrink(arguments),
        Command::Generate(arguments) => commands::generate(arguments),
        Command::Calibrate(arguments) => commands::calibrate(arguments),
        Command::Quirks(arguments) => commands::quirks(arguments),
    };
    match result {
        Ok(verdict) => ExitCode::from(verdict as u8),
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 3 })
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
    print(&(serde_json::to_string(value).map_err(io::Error::from)? + "\n"))
}
