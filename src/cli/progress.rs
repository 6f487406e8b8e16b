//! A progress bar on standard error. It shows only on a terminal.

use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::campaign::{Limit, Progress};

const REDRAW: Duration = Duration::from_millis(200);
const WIDTH: usize = 30;

pub struct Bar(Mutex<ProgressBar>);

impl Bar {
    pub fn new() -> Self {
        Self(Mutex::new(ProgressBar::hidden()))
    }

    fn current(&self) -> std::sync::MutexGuard<'_, ProgressBar> {
        self.0.lock().expect("drawing does not panic")
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &'static str, limit: Option<Limit>) {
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
        let mut current = self.current();
        current.finish_and_clear();
        *current = ProgressBar::no_length().with_style(style).with_message(stage).with_finish(ProgressFinish::AndClear);
        current.enable_steady_tick(REDRAW);
    }

    fn advance(&self, done: u64) {
        self.current().inc(done);
    }
}
