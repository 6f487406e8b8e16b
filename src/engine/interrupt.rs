//! Ctrl-C, SIGTERM and SIGHUP, turned into a request that long work looks at.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;
use std::{fs, io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// One request to stop may arrive as several signals: `timeout` signals the process and then its group.
const GRACE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(50);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static OVERDUE: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on a signal is only noted. Once it is [`overdue`], another Ctrl-C or SIGTERM ends the process.
pub fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, OVERDUE.clone()).expect("it may be handled");
        }
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_usize(signal, SIGNAL.clone(), signal as usize).expect("it may be handled");
        }
        thread::spawn(|| {
            while !requested() {
                thread::sleep(TICK);
            }
            thread::sleep(GRACE);
            OVERDUE.store(true, Ordering::Relaxed);
        });
    });
}

/// SIGHUP, unless `nohup` has had it ignored. Only Linux can be asked safely; elsewhere its redirection gives it away.
fn hangup() -> Option<i32> {
    const SIGHUP: i32 = 1;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_heard = ignored.map_or_else(|| io::stdout().is_terminal(), |mask| mask & (1 << (SIGHUP - 1)) == 0);
    (cfg!(unix) && is_heard).then_some(SIGHUP)
}

/// The number of the signal that asked to stop, if one has.
pub fn signal() -> Option<u8> {
    Some(SIGNAL.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

pub fn requested() -> bool {
    signal().is_some()
}

/// Whether even quick work, such as shrinking on the models, has had its time.
pub fn overdue() -> bool {
    OVERDUE.load(Ordering::Relaxed)
}
