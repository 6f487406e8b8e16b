//! Child processes that cannot hang bridgefuzz or outlive it.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use super::interrupt;

const TICK: Duration = Duration::from_millis(50);
const EXIT_POLL: Duration = Duration::from_millis(2);

/// How long an engine may take over a request of no size.
static PATIENCE: LazyLock<Result<Duration, String>> = LazyLock::new(|| match env::var("BRIDGEFUZZ_PATIENCE") {
    Ok(text) => humantime::parse_duration(&text).map_err(|error| format!("BRIDGEFUZZ_PATIENCE={text}: {error}")),
    Err(_) => Ok(Duration::from_secs(30)),
});

/// A child that is killed, with all that it started, when it is late, on an interrupt, or when this is dropped.
pub(super) struct Watched {
    state: Arc<Mutex<State>>,
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
}

struct State {
    child: Child,
    allowed: Option<(Instant, Duration)>,
    late: bool,
    reaped: bool,
}

pub fn check_patience() -> Result<(), String> {
    PATIENCE.clone().map(drop)
}

impl Watched {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        interrupt::watch();
        // In a group of its own, Ctrl-C does not reach it, and its own children can be killed with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut child = command.spawn()?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let state = Arc::new(Mutex::new(State { child, allowed: None, late: false, reaped: false }));
        let watched = Arc::downgrade(&state);
        let this = Self { state, stdin, stdout, stderr };
        thread::Builder::new().spawn(move || {
            while watched.upgrade().map(|state| lock(&state).enforce()).is_some() {
                thread::sleep(TICK);
            }
        })?;
        Ok(this)
    }

    /// Starts the clock on work that is `size` times as large as the smallest.
    pub(super) fn expect_answer(&self, size: f64) {
        let patience = PATIENCE.as_ref().map_or(Duration::MAX, |patience| *patience);
        let time = Duration::try_from_secs_f64(patience.as_secs_f64() * size).unwrap_or(Duration::MAX);
        lock(&self.state).allowed = Some((Instant::now(), time));
    }

    pub(super) fn answered(&self) {
        lock(&self.state).allowed = None;
    }

    pub(super) fn wait(&self) -> io::Result<ExitStatus> {
        loop {
            let mut state = lock(&self.state);
            if let Some(status) = state.child.try_wait()? {
                state.reaped = true;
                return Ok(status);
            }
            drop(state);
            thread::sleep(EXIT_POLL);
        }
    }

    /// Kills it if it still runs, and says how it ended: "stopped (exit status: 2)".
    pub(super) fn stop(&self) -> String {
        let mut state = lock(&self.state);
        state.kill();
        let status = state.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        state.reaped = true;
        match state.allowed.filter(|_| state.late) {
            Some((_, time)) => format!("gave no answer in {:.0} s", time.as_secs_f64()),
            None => format!("stopped ({status})"),
        }
    }
}

impl State {
    fn enforce(&mut self) {
        self.late |= !self.reaped && self.allowed.is_some_and(|(since, time)| since.elapsed() > time);
        if self.late || interrupt::requested() {
            self.kill();
        }
    }

    fn kill(&mut self) {
        // Once it is reaped, its number may be another process's.
        if self.reaped {
            return;
        }
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        )
        .ok();
        self.child.kill().ok();
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.stop();
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().expect("nothing panics while it holds a child")
}

/// Runs a command to its end, and returns its exit code and all that it printed. `size` is as in
/// [`Watched::expect_answer`].
pub(super) fn output_of(command: &mut Command, size: f64) -> io::Result<(Option<i32>, String)> {
    let mut log = tempfile::tempfile()?;
    let child = Watched::spawn(command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?))?;
    child.expect_answer(size);
    let code = child.wait()?.code();
    let mut printed = Vec::new();
    log.rewind()?;
    log.read_to_end(&mut printed)?;
    let ending = if code.is_none() { format!("\nIt {}", child.stop()) } else { String::new() };
    Ok((code, String::from_utf8_lossy(&printed).into_owned() + &ending))
}

/// A command that none of the user's Terraform or Pulumi settings reach, so that a case means the
/// same on every machine.
pub(super) fn command_without_settings(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    for (name, _) in env::vars_os() {
        let has_prefix = |prefix: &str| name.as_encoded_bytes().starts_with(prefix.as_bytes());
        // The wrapper that the setup-opentofu action installs finds the real binary by that one.
        if ["TF_", "TOFU_", "PULUMI_"].into_iter().any(has_prefix) && name != "TOFU_CLI_PATH" {
            command.env_remove(name);
        }
    }
    command
}

/// The end of what a Go program printed. If it crashed, the end is a long dump of its stacks, so
/// the lines from the start of the crash are kept instead.
pub(super) fn tail(printed: &str) -> String {
    const LINES: usize = 30;
    let lines: Vec<_> = printed.lines().collect();
    let crash = lines.iter().position(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "));
    let start = lines.len().saturating_sub(LINES).min(crash.unwrap_or(usize::MAX));
    lines[start..lines.len().min(start + LINES)].join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_keeps_the_cause_of_a_crash() {
        let noise = "noise\n".repeat(100);
        assert!(tail(&format!("{noise}last")).ends_with("noise\nlast"));
        assert!(tail(&format!("{noise}fatal error: stack overflow\n{noise}")).starts_with("fatal error"));
        assert_eq!(tail(&noise).lines().count(), 30);
        assert_eq!(tail(""), "");
    }
}
