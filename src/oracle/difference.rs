//! Where two values differ.

use crate::value::{Path, Value};

pub type Difference<'a> = (Path, &'a Value, &'a Value);

/// Each innermost difference that has a path. Sets, and lists of unequal length, differ whole.
pub fn between<'a>(a: &'a Value, b: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    collect(a, b, &mut Path::default(), &mut found);
    found
}

fn collect<'a>(a: &'a Value, b: &'a Value, path: &mut Path, found: &mut Vec<Difference<'a>>) {
    match (a, b) {
        _ if a == b => {}
        (Value::List(these), Value::List(those)) if these.len() == those.len() => {
            for (index, (a, b)) in these.iter().zip(those.iter()).enumerate() {
                path.within(index, |path| collect(a, b, path, found));
            }
        }
        (Value::Object(these), Value::Object(those))
            if these.iter().map(|(name, _)| name).eq(those.iter().map(|(name, _)| name)) =>
        {
            for ((name, a), (_, b)) in these.iter().zip(those.iter()).filter(|((_, a), (_, b))| a != b) {
                path.within(name, |path| collect(a, b, path, found));
            }
        }
        (Value::Map(these), Value::Map(those)) | (Value::Object(these), Value::Object(those)) => {
            for (key, _) in these.iter().chain(those.iter().filter(|(key, _)| a.find(key).is_none())) {
                match (a.find(key), b.find(key)) {
                    (Some(a), Some(b)) if a == b => {}
                    (Some(a), Some(b)) => path.within(key, |path| collect(a, b, path, found)),
                    // A null that the other lacks altogether shows only in the value that holds it.
                    (Some(Value::Null), None) | (None, Some(Value::Null)) => found.push((path.clone(), a, b)),
                    _ => found.push((path.join(key), a.get(key), b.get(key))),
                }
            }
        }
        _ => found.push((path.clone(), a, b)),
    }
}
