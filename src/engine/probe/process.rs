//! A running probe, and the lines of JSON exchanged with it. `probe/protocol/` is the other end.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout, Stdio};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::recorded::RecordedCalls;
use super::wire::PulumiRequest;
use super::{Plugin, ProbeBinary, Served};
use crate::audit::Question;
use crate::case::{Frame, Role};
use crate::engine::EngineError;
use crate::engine::child::{Watched, command_without_settings, tail};
use crate::schema::SchemaJson;

const STDERR_FILE: &str = "stderr";
/// Each so many bytes of a request earn it as much time again. A set of 1,000 elements takes half a minute.
const BYTES_PER_PATIENCE: f64 = 4096.0;
/// Ends a probe that prints without end.
const MAX_RESPONSE: u64 = 256 << 20;

/// One probe to a core is fastest, it allocates far more than it keeps, and the signals that interrupt a busy goroutine
/// cost it a tenth of its time.
const GO_SETTINGS: [(&str, &str); 4] =
    [("GOMAXPROCS", "1"), ("GODEBUG", "asyncpreemptoff=1"), ("GOGC", "800"), ("GOMEMLIMIT", "768MiB")];
const SDK_LOGS: [&str; 4] = ["TF_LOG_SDK", "TF_LOG_SDK_PROTO", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_FRAMEWORK"];

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Request<'a> {
    Build {
        schema: SchemaJson,
        role: Role,
        #[serde(skip_serializing_if = "Option::is_none")]
        dynamic_bridge: Option<PathBuf>,
    },
    Check {
        request: PulumiRequest,
    },
    Diff {
        request: PulumiRequest,
    },
    Create {
        request: PulumiRequest,
    },
    Update {
        request: PulumiRequest,
    },
    Read {
        request: PulumiRequest,
    },
    Delete {
        request: PulumiRequest,
    },
    Invoke {
        request: PulumiRequest,
    },
    CheckConfig {
        request: PulumiRequest,
    },
    DiffConfig {
        request: PulumiRequest,
    },
    Configure {
        request: PulumiRequest,
    },
    Listen,
    Serve {
        resources: &'a [Served<'a>],
    },
    Collect,
    Plug {
        plugins: &'a [Plugin<'a>],
    },
    CollectPlugins,
    Open {
        #[serde(skip_serializing_if = "Option::is_none")]
        binary: Option<&'a Path>,
    },
    Mapping,
    Ask {
        question: &'a Question<'a>,
    },
    Blocks,
    Reached,
}

/// Every exchange costs two context switches, so a step begins with its first call and not with one of its own.
#[derive(Serialize)]
pub(super) struct InStep<'a> {
    #[serde(flatten)]
    pub request: Request<'a>,
    /// Only in that first call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<serde_json::Value>,
}

#[derive(Deserialize)]
pub(super) struct Response<T> {
    result: Option<T>,
    failure: Option<Fault>,
    /// What the provider was asked, and what the bridge logged for the user, since the last response.
    #[serde(default)]
    pub calls: RecordedCalls,
    #[serde(default)]
    pub messages: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Fault {
    pub kind: FaultKind,
    pub text: String,
    #[serde(default)]
    pub stack: Vec<Frame>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FaultKind {
    Error,
    Panic,
    InvalidSchema,
    Unsupported,
    Probe,
}

impl<T> Response<T> {
    pub(super) fn into_result(self) -> Result<T, Fault> {
        self.result.ok_or_else(|| self.failure.expect("an empty response counts as rubbish"))
    }
}

impl From<Fault> for EngineError {
    fn from(Fault { kind, text, .. }: Fault) -> Self {
        Self(match kind {
            FaultKind::InvalidSchema => format!("the SDK refuses the schema: {text}"),
            FaultKind::Unsupported => text,
            FaultKind::Error | FaultKind::Panic | FaultKind::Probe => format!("the probe failed: {text}"),
        })
    }
}

pub(crate) struct Process {
    binary: ProbeBinary,
    child: Watched,
    requests: ChildStdin,
    responses: BufReader<ChildStdout>,
    /// Holds the probe's standard error and its sockets.
    directory: TempDir,
    /// Why it will answer no more.
    broken: Option<String>,
}

impl Process {
    pub(crate) fn start(binary: &ProbeBinary) -> Result<Self, EngineError> {
        Self::spawn(binary)
            .map_err(|error| EngineError(format!("cannot start the probe {}: {error}", binary.path.display())))
    }

    fn spawn(binary: &ProbeBinary) -> io::Result<Self> {
        let directory = tempfile::Builder::new().prefix("bridgefuzz-").tempdir()?;
        let mut child = Watched::spawn(
            command_without_settings(&binary.path)
                .envs(GO_SETTINGS)
                .envs(SDK_LOGS.map(|log| (log, "off")))
                .env("TMPDIR", directory.path())
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                // A file, unlike a pipe, needs no thread to keep it from filling up.
                .stderr(File::create(directory.path().join(STDERR_FILE))?),
        )?;
        let requests = child.stdin.take().expect("it is piped");
        let responses = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Self { binary: binary.clone(), child, requests, responses, directory, broken: None })
    }

    /// False if it has not died, hung or printed rubbish.
    pub(crate) fn restart_if_broken(&mut self) -> Result<bool, EngineError> {
        let broken = self.broken.is_some();
        if broken {
            *self = Self::start(&self.binary)?;
        }
        Ok(broken)
    }

    pub(crate) fn is_broken(&self) -> bool {
        self.broken.is_some()
    }

    pub(super) fn exchange<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
    ) -> Result<Response<T>, EngineError> {
        let exchanged = self.broken.clone().map_or_else(|| self.send_and_receive(request), Err);
        exchanged.map_err(|cause| EngineError(self.broken.insert(cause).clone()))
    }

    fn send_and_receive<T: DeserializeOwned>(&mut self, request: &impl Serialize) -> Result<Response<T>, String> {
        let mut line = serde_json::to_vec(request).expect("requests have only string keys");
        line.push(b'\n');
        self.child.expect_answer(1.0 + line.len() as f64 / BYTES_PER_PATIENCE);
        let sent = self.requests.write_all(&line);
        line.clear();
        let received = sent.and_then(|()| self.responses.by_ref().take(MAX_RESPONSE).read_until(b'\n', &mut line));
        if received.is_err() || !line.ends_with(b"\n") {
            return Err(self.death());
        }
        self.child.answered();
        let rubbish = |cause: &dyn std::fmt::Display| {
            let start = String::from_utf8_lossy(&line[..line.len().min(200)]);
            format!("the probe printed something other than a response ({cause}): {}", start.trim_end())
        };
        match serde_json::from_slice::<Response<T>>(&line) {
            Ok(Response { result: None, failure: None, .. }) => Err(rubbish(&"it has no result")),
            parsed => parsed.map_err(|error| rubbish(&error)),
        }
    }

    fn death(&mut self) -> String {
        let ending = self.child.stop();
        let printed = fs::read(self.directory.path().join(STDERR_FILE)).unwrap_or_default();
        format!("the probe {ending}\n{}", tail(&String::from_utf8_lossy(&printed))).trim_end().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_dead_probe_is_an_error_with_its_last_words() {
        // A shell stands in for the probe.
        let mut process = Process::spawn(&ProbeBinary::stand_in("/bin/sh")).unwrap();
        process.requests.write_all(b"echo last words >&2; exit 3\n").unwrap();
        let error = process.exchange::<serde_json::Value>(&Request::Collect).err().unwrap();
        assert!(error.0.starts_with("the probe stopped") && error.0.ends_with("last words"), "{error}");
    }
}
