//! A user's text as plain words, whatever its colours and layout.

/// A user's text, as lower-case words with one space around each.
pub struct Words {
    spaced: String,
    pub has_panic_message: bool,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let text = uncoloured(text);
        Self {
            spaced: format!(" {} ", words(&text).collect::<Vec<_>>().join(" ")),
            has_panic_message: text.contains("panic:"),
        }
    }

    /// Whether the text has the words of a phrase in a row, whatever is between them.
    pub fn has(&self, phrase: &str) -> bool {
        self.spaced.contains(&Self::of(phrase).spaced)
    }
}

/// The CLI's colours are escape codes in a terminal, and tags such as `<{%reset%}>` in its logs.
fn uncoloured(text: &str) -> String {
    let text = console::strip_ansi_codes(text).replace("\\n", " ").replace("\\t", " ");
    text.split("<{%")
        .enumerate()
        .map(|(index, part)| part.split_once("%}>").filter(|_| index > 0).map_or(part, |(_, rest)| rest))
        .collect()
}

pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_through_colours_and_line_breaks() {
        let text = Words::of("\u{1b}[31mpanic:\u{1b}[0m Unexpected\r\n  │ <{%bold%}>multiple<{%reset%}> elements");
        assert!(text.has("unexpected multiple elements") && !text.has("expected multiple"));
    }
}
