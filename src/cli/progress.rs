//! Progress on standard error: a bar on a terminal, and a plain line now and then elsewhere.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::campaign::{Limit, Progress};
use crate::engine::note;

const REDRAW: Duration = Duration::from_millis(200);
const WIDTH: usize = 30;
/// The pause between plain lines doubles from the first to the longest, so that a night's log stays short.
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Bar(Arc<Mutex<Stage>>);

struct Stage {
    name: &'static str,
    limit: Option<Limit>,
    started: Instant,
    bar: ProgressBar,
}

impl Bar {
    pub fn new() -> Self {
        let stage = Stage { name: "starting", limit: None, started: Instant::now(), bar: ProgressBar::hidden() };
        let stage = Arc::new(Mutex::new(stage));
        if !io::stderr().is_terminal() {
            let stage = Arc::downgrade(&stage);
            thread::spawn(move || print_lines(&stage));
        }
        Self(stage)
    }
}

fn lock(stage: &Mutex<Stage>) -> MutexGuard<'_, Stage> {
    stage.lock().expect("drawing does not panic")
}

fn print_lines(stage: &Weak<Mutex<Stage>>) {
    for pause in std::iter::successors(Some(FIRST_PAUSE), |pause| Some(LONGEST_PAUSE.min(*pause * 2))) {
        thread::sleep(pause);
        let Some(stage) = stage.upgrade() else { return };
        let line = {
            let stage = lock(&stage);
            plain_line(stage.name, stage.limit, stage.bar.position(), stage.started.elapsed())
        };
        note(&line);
    }
}

fn plain_line(name: &str, limit: Option<Limit>, done: u64, elapsed: Duration) -> String {
    let time = |time: Duration| humantime::format_duration(Duration::from_secs(time.as_secs()));
    match limit {
        Some(Limit::Cases(all)) => {
            format!("{name}: {} of {} after {}", HumanCount(done), HumanCount(all), time(elapsed))
        }
        Some(Limit::Time(all)) => format!("{name}: {} after {} of {}", HumanCount(done), time(elapsed), time(all)),
        None => format!("{name}: {} so far", time(elapsed)),
    }
}

impl Progress for Bar {
    fn begin(&self, name: &'static str, limit: Option<Limit>) {
        let filled = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let share = match limit {
                Some(Limit::Cases(count)) => state.pos() as f64 / count.max(1) as f64,
                Some(Limit::Time(time)) => state.elapsed().div_duration_f64(time),
                None => 0.0,
            };
            let _ = write!(out, "[{:WIDTH$}]", "=".repeat((share.min(1.0) * WIDTH as f64) as usize));
        };
        let template =
            if limit.is_some() { "{msg} {filled} {human_pos} in {elapsed}" } else { "{msg} {spinner} {elapsed}" };
        let style = ProgressStyle::with_template(template).expect("the template is valid").with_key("filled", filled);
        let mut stage = lock(&self.0);
        stage.bar.finish_and_clear();
        let bar = ProgressBar::no_length().with_style(style).with_message(name).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(REDRAW);
        *stage = Stage { name, limit, started: Instant::now(), bar };
    }

    fn advance(&self, done: u64) {
        lock(&self.0).bar.inc(done);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_line_says_how_far_along_the_stage_is() {
        let line = |limit| plain_line("searching", limit, 1200, Duration::from_millis(70_400));
        assert_eq!(line(Some(Limit::Cases(5000))), "searching: 1,200 of 5,000 after 1m 10s");
        assert_eq!(line(Some(Limit::Time(Duration::from_secs(600)))), "searching: 1,200 after 1m 10s of 10m");
        assert_eq!(line(None), "searching: 1m 10s so far");
    }
}
