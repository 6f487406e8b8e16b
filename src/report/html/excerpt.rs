//! A value laid out for a narrow column, with one place in it marked.

use std::ops::Range;

use serde_json::Value as Json;

use crate::report::markup::unambiguous;
use crate::results::json;
use crate::value::Segment;

/// A value that is longer on one line gets a line for each of its entries.
const WIDTH: usize = 44;

#[derive(Default)]
pub struct Excerpt {
    pub before: String,
    /// Empty if nothing is marked.
    pub marked: String,
    pub after: String,
}

#[derive(Default)]
struct Writer {
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    pub fn of_words(words: &str, marked: bool) -> Self {
        let (before, marked) = if marked { ("", words) } else { (words, "") };
        Self { before: before.into(), marked: marked.into(), after: String::new() }
    }

    /// Where the value ends before the path does, that end is marked.
    pub fn of_json(value: &Json, path: Option<&[Segment]>) -> Self {
        let mut writer = Writer::default();
        writer.entry(None, value, path, 0);
        let Writer { text, marked: Range { start, end } } = writer;
        Self { before: text[..start].into(), marked: text[start..end].into(), after: text[end..].into() }
    }
}

impl Writer {
    fn entry(&mut self, key: Option<&str>, value: &Json, path: Option<&[Segment]>, depth: usize) {
        let start = self.text.len();
        self.text.extend(key.map(|key| format!("{}: ", unambiguous(&json(&key)))));
        let goes_on = match (path.and_then(<[Segment]>::first), value) {
            (Some(_), Json::Object(entries)) if entries.contains_key("$secret") => true,
            (Some(Segment::Key(_)), Json::Object(entries)) => {
                !entries.contains_key("$unknown") && !entries.contains_key("$null")
            }
            (Some(Segment::Index(index)), Json::Array(items)) => *index < items.len(),
            _ => false,
        };
        self.value(value, path.filter(|_| goes_on), depth);
        if path.is_some() && !goes_on {
            self.marked = start..self.text.len();
        }
    }

    fn value(&mut self, value: &Json, path: Option<&[Segment]>, depth: usize) {
        let (brackets, children): (_, Vec<_>) = match value {
            Json::Object(entries) => {
                (['{', '}'], entries.iter().map(|(key, child)| (Some(key.as_str()), child)).collect())
            }
            Json::Array(items) => (['[', ']'], items.iter().map(|child| (None, child)).collect()),
            scalar => return self.text.push_str(&unambiguous(&json(scalar))),
        };
        let broken = json(value).len() + 2 * depth > WIDTH;
        let margin = |depth: usize| if broken { format!("\n{}", "  ".repeat(depth)) } else { String::new() };
        let comma = if broken { "," } else { ", " };
        let lead = |index: usize| format!("{}{}", if index == 0 { "" } else { comma }, margin(depth + 1));
        let (next, rest) = path.and_then(<[Segment]>::split_first).unzip();

        self.text.push(brackets[0]);
        let mut followed = false;
        for (index, &(key, child)) in children.iter().enumerate() {
            let inner = match key {
                Some("$secret") => path,
                Some(key) => rest.filter(|_| next == Some(&key.into())),
                None => rest.filter(|_| next == Some(&index.into())),
            };
            followed |= inner.is_some();
            self.text += &lead(index);
            self.entry(key, child, inner, depth + 1);
        }
        if let Some(Segment::Key(key)) = next.filter(|_| !followed) {
            self.text += &lead(children.len());
            let start = self.text.len();
            self.text += &format!("{} is absent", unambiguous(&json(key)));
            self.marked = start..self.text.len();
        }
        self.text += &margin(depth);
        self.text.push(brackets[1]);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::value::Path;

    fn shown(value: Json, path: &str) -> String {
        let Excerpt { before, marked, after } =
            Excerpt::of_json(&value, Some(path.parse::<Path>().unwrap().segments()));
        format!("{before}«{marked}»{after}")
    }

    #[test]
    fn a_path_is_marked_as_far_as_the_value_has_it() {
        assert_eq!(shown(json!({"a": [1, {"b": 2}]}), "a[1].b"), r#"{"a": [1, {«"b": 2»}]}"#);
        assert_eq!(shown(json!({"a": {"$secret": [1, 2]}}), "a[0]"), r#"{"a": {"$secret": [«1», 2]}}"#);
        assert_eq!(shown(json!({"a": {"$unknown": true}}), "a.b"), r#"{«"a": {"$unknown": true}»}"#);
        assert_eq!(shown(json!({"a": []}), "a[0].b"), r#"{«"a": []»}"#);
        assert_eq!(shown(json!({"a": 1}), "b.c"), r#"{"a": 1, «"b" is absent»}"#);
    }

    #[test]
    fn a_long_value_is_broken_and_a_decomposed_letter_is_spelt_out() {
        let long = "x".repeat(WIDTH);
        let expected = format!("{{\n  «\"a\": \"e\\u0301\"»,\n  \"b\": \"{long}\"\n}}");
        assert_eq!(shown(json!({"a": "e\u{301}", "b": long}), "a"), expected);
    }
}
