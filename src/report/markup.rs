//! Text that stays text on a terminal, in XML and in Markdown.

use unicode_normalization::is_nfc;

use crate::results::{Sentence, Span};

/// On one line, and without control characters.
pub fn printable(text: &str) -> String {
    printable_lines(text).replace(['\n', '\t'], " ")
}

/// With an escape for each character that would steer a terminal, reorder the text around it or spoil XML.
pub fn printable_lines(text: &str) -> String {
    escaping(text, |character| match character {
        '\n' | '\t' => false,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => true,
        other => other.is_control(),
    })
}

/// JSON in which a text and its normal form no longer look the same.
pub fn unambiguous(json: &str) -> String {
    if is_nfc(json) { json.into() } else { escaping(json, |character| !character.is_ascii()) }
}

/// The escapes are JSON's, so that a quoted case means the same with them.
fn escaping(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_escaped(character) {
            escaped.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// For the inside of a paragraph, heading, list item or table cell.
pub fn text(text: &str) -> String {
    let (text, mut escaped) = (printable(text), String::new());
    // What would begin a list or a rule, at the start of a line.
    let rest = text.trim_start_matches(|character: char| character == ' ' || character.is_ascii_digit());
    let opener = ["-", "+", ". ", ") "].iter().any(|start| rest.starts_with(start)).then(|| text.len() - rest.len());
    for (position, character) in text.char_indices() {
        if opener == Some(position) || r"\`*_[]<>&|~$#!".contains(character) {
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
        Span::Path(quoted) | Span::Json(quoted) => code(&unambiguous(quoted)),
    });
    marked.collect()
}

/// More backticks than any run of them in the text.
fn ticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_does_not_begin_a_list() {
        assert_eq!(["- a", " 12. a", "---", "1.5 a-b"].map(text), [r"\- a", r" 12\. a", r"\---", "1.5 a-b"]);
    }
}
