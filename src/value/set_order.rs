//! The order in which Terraform lists a set. It shows in Pulumi's outputs, and decides which
//! elements are paired wherever sets are matched one by one.

use std::cmp::Ordering;
use std::fmt::Write;

use super::{Shared, Value};
use crate::sorted::Sort;

/// Scalars sort by value and anything else by a text rendering. Unknowns and then nulls go last.
pub fn sorted(items: Shared<Value>) -> Shared<Value> {
    if items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        return items;
    }
    let mut items = items.to_vec();
    items.order_by(compare);
    items.into()
}

fn compare(a: &Value, b: &Value) -> Ordering {
    let is_rendered = |item: &Value| matches!(item, Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Object(_));
    let rank = |item: &Value| (item.is_null(), item.is_unknown(), is_rendered(item));
    let by_text = || if is_rendered(a) { compare_renderings(a, b) } else { Ordering::Equal };
    rank(a).cmp(&rank(b)).then_with(by_text).then_with(|| a.cmp(b))
}

/// No rendering, with its semicolon, starts another. So the first children that differ decide,
/// and only they need to be rendered.
fn compare_renderings(a: &Value, b: &Value) -> Ordering {
    let by_children = match (a, b) {
        (Value::Object(_), Value::Object(_)) | (Value::List(_) | Value::Set(_), Value::List(_) | Value::Set(_)) => {
            let unequal = a.children().zip(b.children()).filter(|(a, b)| a != b);
            unequal.map(|(a, b)| compare_renderings(a, b)).find(|order| order.is_ne())
        }
        _ => None,
    };
    by_children.unwrap_or_else(|| if a == b { Ordering::Equal } else { rendering(a).cmp(&rendering(b)) })
}

fn rendering(value: &Value) -> String {
    let mut text = String::with_capacity(64);
    render(value, &mut text);
    text + ";"
}

fn render(value: &Value, text: &mut String) {
    let (open, close) = match value {
        Value::Null | Value::TypedNull(_) => return text.push('~'),
        Value::Unknown => return text.push('?'),
        Value::Bool(flag) => return text.push(if *flag { 'T' } else { 'F' }),
        Value::String(string) => return quote(string, text),
        Value::Number(number) => return ten_digits(number.to_f64(), text),
        Value::List(_) | Value::Set(_) | Value::DynamicList(_) => ('[', ']'),
        Value::Map(_) => ('{', '}'),
        Value::Object(_) => ('<', '>'),
    };
    text.push(open);
    for (index, child) in value.children().enumerate() {
        if let Value::Map(entries) = value {
            quote(&entries[index].0, text);
            text.push(':');
        }
        render(child, text);
        text.push(';');
    }
    text.push(close);
}

fn quote(string: &str, text: &mut String) {
    text.push('"');
    for character in string.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => text.extend(character.escape_default()),
            other => text.push(other),
        }
    }
    text.push('"');
}

/// Ten significant digits, with an exponent for very large and very small numbers.
fn ten_digits(number: f64, text: &mut String) {
    let _ = if number.abs() < 1e10 && number == number as i64 as f64 {
        write!(text, "{}", number as i64)
    } else if (1e-4..1e10).contains(&number.abs()) {
        write!(text, "{number}")
    } else {
        let scientific = format!("{number:.9e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        write!(text, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
    };
}
