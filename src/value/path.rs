//! Paths into values, written `rule[0].tags["a.b"]`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// A field's name or a map's key.
    Key(Text),
    Index(usize),
}

/// In an ignored path, every index of a list.
const WILDCARD: &str = "*";

impl Segment {
    pub fn wildcard() -> Self {
        WILDCARD.into()
    }

    pub fn is_wildcard(&self) -> bool {
        matches!(self, Self::Key(key) if key == WILDCARD)
    }

    /// Whether this is a key that a Pulumi program has to write as `["key"]`.
    pub fn is_quoted_in_pulumi(&self) -> bool {
        let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        matches!(self, Self::Key(key) if key.is_empty() || !key.bytes().all(is_bare))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Path(Vec<Segment>);

impl Path {
    pub fn key(name: &str) -> Self {
        Self(vec![Segment::Key(name.into())])
    }

    pub fn segments(&self) -> &[Segment] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// Whether either leads to the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    pub fn join(&self, segment: impl Into<Segment>) -> Self {
        self.0.iter().cloned().chain([segment.into()]).collect()
    }

    /// Runs `visit` with the path one segment longer.
    pub fn within<T>(&mut self, segment: impl Into<Segment>, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.0.push(segment.into());
        let result = visit(self);
        self.0.pop();
        result
    }

    /// The form that the SDKs use for references between fields: `rule.0.name`.
    pub fn dotted(&self) -> String {
        let parts = self.0.iter().map(|segment| match segment {
            Segment::Key(key) => key.to_string(),
            Segment::Index(index) => index.to_string(),
        });
        parts.collect::<Vec<_>>().join(".")
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&Text> for Segment {
    fn from(key: &Text) -> Self {
        Self::Key(key.clone())
    }
}

impl From<&str> for Segment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|first: char| !first.is_ascii_digit())
        && key.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Index(index) => write!(f, "[{index}]"),
            _ if segment.is_wildcard() => write!(f, "[{WILDCARD}]"),
            Segment::Key(key) if !is_identifier(key) => write!(f, "[{}]", serde_json::Value::from(key.as_str())),
            Segment::Key(key) if position == 0 => f.write_str(key),
            Segment::Key(key) => write!(f, ".{key}"),
        })
    }
}

impl FromStr for Path {
    type Err = String;

    /// Also reads the dotted form.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut segments = Vec::new();
        let mut rest = text;
        while !rest.is_empty() || segments.is_empty() {
            let (segment, after) = next_segment(rest, segments.is_empty())
                .ok_or_else(|| format!("`{text}` is not a path such as `rule[0].tags[\"key\"]`"))?;
            segments.push(segment);
            rest = after;
        }
        Ok(Self(segments))
    }
}

fn next_segment(text: &str, first: bool) -> Option<(Segment, &str)> {
    if text.starts_with("[\"") {
        let mut strings = serde_json::Deserializer::from_str(&text[1..]).into_iter();
        let key = strings.next()?.ok()?;
        return Some((Segment::Key(key), text[1 + strings.byte_offset()..].strip_prefix(']')?));
    }
    if let Some(inside) = text.strip_prefix('[') {
        let (index, rest) = inside.split_once(']')?;
        return Some((if index == WILDCARD { Segment::wildcard() } else { Segment::Index(index.parse().ok()?) }, rest));
    }
    let text = if first { text } else { text.strip_prefix('.')? };
    let (word, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    let segment = word.parse().map_or_else(|_| word.into(), Segment::Index);
    (!word.is_empty()).then_some((segment, rest))
}

impl TryFrom<String> for Path {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_keys_survive_their_text() {
        for key in ["a.b", "a\"]", "0", "", "é\n"] {
            let path = Path::key("rule").join(0).join(key).join("x");
            assert_eq!(path.to_string().parse(), Ok(path));
        }
    }

    #[test]
    fn the_dotted_form_is_the_same_path() {
        let path: Path = "rule.0.name".parse().unwrap();
        assert_eq!(path.to_string(), "rule[0].name");
        assert_eq!(path.dotted(), "rule.0.name");
    }

    #[test]
    fn broken_paths_are_refused() {
        for text in ["", "a.", "a..b", "a[", "a[x]", "a[\"b", "a[0]b"] {
            assert!(text.parse::<Path>().is_err(), "{text}");
        }
    }
}
