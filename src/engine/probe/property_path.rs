//! Paths as Pulumi spells them. Unlike a case's, a bare number is a key, and `\"` is the only escape.

use crate::value::{Path, Segment};

pub(crate) fn write(path: &Path) -> String {
    let segments = path.segments().iter().enumerate().map(|(position, segment)| match segment {
        Segment::Index(index) => format!("[{index}]"),
        _ if segment.is_wildcard() => "[*]".into(),
        Segment::Key(key) if segment.is_quoted_in_pulumi() => format!("[\"{}\"]", key.replace('"', "\\\"")),
        Segment::Key(key) if position == 0 => key.to_string(),
        Segment::Key(key) => format!(".{key}"),
    });
    segments.collect()
}

/// Reads whatever a bridge wrote. What is left of a malformed path becomes its last key.
pub(crate) fn read(text: &str) -> Path {
    let mut segments = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        // Older releases put a dot before a bracket.
        let start = rest.strip_prefix('.').unwrap_or(rest);
        let (segment, after) = next_segment(start).unwrap_or((start.into(), ""));
        segments.push(segment);
        rest = after;
    }
    segments.into_iter().collect()
}

fn next_segment(text: &str) -> Option<(Segment, &str)> {
    if let Some(quoted) = text.strip_prefix("[\"") {
        let mut ends = quoted.match_indices("\"]").map(|(end, _)| end);
        // A key that ends in a backslash looks as if its closing quote were escaped.
        let end = ends.clone().find(|&end| !quoted[..end].ends_with('\\')).or_else(|| ends.next())?;
        Some((quoted[..end].replace("\\\"", "\"").as_str().into(), &quoted[end + 2..]))
    } else if let Some(inside) = text.strip_prefix('[') {
        let (index, rest) = inside.split_once(']')?;
        Some((Segment::Index(index.parse().ok()?), rest))
    } else {
        let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        Some((key.into(), rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_keys_survive_the_round_trip() {
        for key in ["plain", "0", "", "a.b", "a\"]b", "back\\slash", "end\\", "line\nbreak", "é"] {
            let path = Path::key("rules").join(2).join(key);
            assert_eq!(read(&write(&path)), path, "{}", write(&path));
        }
    }

    #[test]
    fn every_spelling_by_a_bridge_is_read() {
        let tags = Path::key("tags");
        assert_eq!(read("tags.[\"a.b\"].c"), tags.join("a.b").join("c"));
        assert_eq!(read("tags.a b"), tags.join("a b"));
        assert_eq!(read("tags."), tags.join(""));
        assert_eq!(read("tags[oops"), tags.join("[oops"));
    }
}
