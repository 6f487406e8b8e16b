//! Text for a terminal.

use console::Style;

use super::markup::printable;
use crate::case::{Frame, Severity};

/// Enough to get from the SDK's own code back into the bridge's.
const FRAMES_SHOWN: usize = 16;

/// Lines, each made safe for a terminal.
#[derive(Default)]
pub(super) struct Page(pub String);

impl Page {
    pub(super) fn line(&mut self, indent: usize, text: &str) {
        self.styled(indent, text, &Style::new());
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.gap();
        self.styled(0, text, &Style::new().bold());
    }

    /// The style shows only on a terminal, and not under `NO_COLOR`.
    pub(super) fn styled(&mut self, indent: usize, text: &str, style: &Style) {
        self.0 += &format!("{}{}\n", "  ".repeat(indent), style.apply_to(printable(text)));
    }

    pub(super) fn lines(&mut self, indent: usize, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.line(indent, line.as_ref()));
    }

    pub(super) fn stack(&mut self, indent: usize, stack: &[Frame]) {
        self.lines(indent, (!stack.is_empty()).then_some("Stack of the panic:"));
        self.lines(indent + 1, stack_lines(stack));
    }

    pub(super) fn gap(&mut self) {
        self.0.push('\n');
    }
}

pub(super) fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Crash | Severity::Replace | Severity::Leak => Style::new().bold().red(),
        Severity::Action | Severity::Failure => Style::new().bold().yellow(),
        Severity::Value | Severity::Advisory => Style::new().bold(),
    }
}

/// The innermost calls, each with the last part of its package's path.
pub(super) fn stack_lines(stack: &[Frame]) -> Vec<String> {
    let line = |Frame { function, file, line }: &Frame| {
        format!("{} ({file}:{line})", function.rsplit('/').next().unwrap_or_default())
    };
    let rest = stack.len().saturating_sub(FRAMES_SHOWN);
    let rest = (rest > 0).then(|| format!("and {rest} more in the Pulumi trace"));
    stack.iter().take(FRAMES_SHOWN).map(line).chain(rest).collect()
}
