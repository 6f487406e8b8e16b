//! Text inside another language.

/// A string literal that Go and YAML read alike. It is ASCII, so that no editor normalises it.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' | '\n' | '\t' | '\r' => letter.escape_default().to_string(),
        ' '..='~' => letter.to_string(),
        '\0'..='\u{ffff}' => format!("\\u{:04x}", u32::from(letter)),
        _ => format!("\\U{:08x}", u32::from(letter)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
