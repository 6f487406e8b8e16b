//! Text that stays text on a terminal and in Markdown.

use crate::results::{Sentence, Span};

/// On one line, and without control characters.
pub fn printable(text: &str) -> String {
    let visible = |character: char| match character {
        '\n' | '\t' => " ".into(),
        control if control.is_control() => control.escape_unicode().to_string(),
        other => other.to_string(),
    };
    text.chars().map(visible).collect()
}

/// For the inside of a paragraph, heading, list item or table cell, after something else on its line.
pub fn text(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if r"\`*_[]<>&|~$#!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Not for a table cell, which a `|` would end.
pub fn code(text: &str) -> String {
    let (text, ticks) = (printable(text), ticks_around(text, 1));
    let room = if text.contains('`') { " " } else { "" };
    format!("{ticks}{room}{text}{room}{ticks}")
}

pub fn block(language: &str, text: &str) -> String {
    let ticks = ticks_around(text, 3);
    let lines: String = text.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect();
    format!("{ticks}{language}\n{lines}{ticks}")
}

/// A link if it is a web address, and otherwise text.
pub fn link(address: &str) -> String {
    if is_web_address(address) { format!("<{address}>") } else { text(address) }
}

pub fn is_web_address(text: &str) -> bool {
    let plain = |character: char| character.is_ascii_graphic() && !r#"<>"`\|"#.contains(character);
    ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme)) && text.chars().all(plain)
}

pub fn sentence(Sentence(spans): &Sentence) -> String {
    let marked = spans.iter().map(|span| match span {
        Span::Words(words) => text(words),
        Span::Path(quoted) | Span::Json(quoted) => code(quoted),
    });
    marked.collect()
}

/// More backticks than any run of them in the text.
fn ticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
