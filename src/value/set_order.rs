//! The order in which Terraform lists a set. It shows in Pulumi's outputs, and decides which
//! elements are paired wherever sets are matched one by one.

use std::fmt::Write;

use super::Value;

/// Scalars sort by value and anything else by a text rendering. Unknowns and then nulls go last.
pub fn sort(items: &mut [Value]) {
    if items.len() < 2 {
        return;
    }
    items.sort_by_cached_key(|item| {
        let mut text = String::new();
        if matches!(item, Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Object(_)) {
            render(item, &mut text);
        }
        (item.is_null(), item.is_unknown(), text, item.clone())
    });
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
    let _ = if number == 0.0 || (1e-4..1e10).contains(&number.abs()) {
        write!(text, "{number}")
    } else {
        let scientific = format!("{number:.9e}");
        let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        write!(text, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
    };
}
