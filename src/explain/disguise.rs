//! Stand-ins for a user's values. Any of them may be a secret, since a provider is sent secrets without their marks. So
//! none gets into a case, and equal values get equal stand-ins of the same kind.

use std::collections::HashMap;

use crate::value::{Number, Text};

/// Past it, a double holds only every other integer.
const LARGE: f64 = (1u64 << 53) as f64;

#[derive(Default)]
pub struct Disguise {
    places: HashMap<String, usize>,
}

impl Disguise {
    pub fn text(&mut self, text: &str) -> Text {
        match Number::parse(text) {
            _ if matches!(text, "" | "true" | "false") => text.into(),
            Some(number) if number.to_string() == text => self.number(&number).to_string().into(),
            _ => format!("text{}", self.place(text)).into(),
        }
    }

    /// The SDKs and the bridge trip over some punctuation in a key, so its first mark stays.
    pub fn key(&mut self, key: &str) -> Text {
        let mark = key.chars().find(|letter| ".%#*\"[]".contains(*letter)).map(String::from).unwrap_or_default();
        if key == mark { key.into() } else { format!("key{mark}{}", self.place(key)).into() }
    }

    pub fn number(&mut self, number: &Number) -> Number {
        let double = number.to_f64();
        let place = self.place(&number.to_string()) as f64;
        let size = match double.abs() {
            0.0 => return Number::ZERO,
            LARGE.. => LARGE + 2.0 * place,
            size if size.fract() > 0.0 => place + 0.5,
            _ => place,
        };
        Number::from_f64(size.copysign(double))
    }

    /// For a value that the file does not have.
    pub fn fresh(&mut self) -> Text {
        self.text(&format!("\0{}", self.places.len()))
    }

    fn place(&mut self, value: &str) -> usize {
        let next = self.places.len() + 1;
        *self.places.entry(value.into()).or_insert(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_kind_of_a_value_and_its_equals_are_left() {
        let mut disguise = Disguise::default();
        let texts = ["hunter2", "", "4711", "other", "hunter2"].map(|text| disguise.text(text));
        assert_eq!(texts, ["text1", "", "2", "text3", "text1"]);
        assert_eq!(["example.com/team", "%"].map(|key| disguise.key(key)), ["key.4", "%"]);
        let numbers = [4711.0, 0.0, -0.25, 1e18].map(|double| disguise.number(&Number::from_f64(double)).to_string());
        assert_eq!(numbers, ["2", "0", "-6.5", "9007199254741006"]);
    }
}
