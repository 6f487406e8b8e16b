//! The CPU time of this process and of the probes that it runs.

use std::time::Duration;
use std::{fs, io};

use crate::engine::EngineError;

/// Linux reports times in these, whatever its clock.
const TICK: Duration = Duration::from_millis(10);

pub fn spent() -> Result<Duration, EngineError> {
    let sum = || {
        let mut ticks = ticks_of("self")?;
        for thread in fs::read_dir("/proc/self/task")? {
            // A thread or a child that has just ended is gone from there, and its time is its parent's.
            let children = fs::read_to_string(thread?.path().join("children")).unwrap_or_default();
            ticks += children.split_whitespace().filter_map(|child| ticks_of(child).ok()).sum::<u32>();
        }
        io::Result::Ok(TICK * ticks)
    };
    sum().map_err(|error| EngineError(format!("CPU time is read from Linux's /proc, which failed: {error}")))
}

/// Its own user and system time, and those of its children that have ended.
fn ticks_of(process: &str) -> io::Result<u32> {
    let status = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let after_name = status.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(after_name.skip(11).take(4).filter_map(|ticks| ticks.parse::<u32>().ok()).sum())
}
