//! Decimal numbers that keep every digit.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// Doubles end near 1e308; longer numbers would only cost memory.
const MAX_DIGITS: usize = 400;

/// Doubles hold every whole number up to here.
const EXACT_UP_TO: u64 = 1 << 53;

/// A number has one representation, the first of these that holds it, so equality is exact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Int(i64),
    /// The bits of the double whose shortest decimal form this number is.
    Double(u64),
    Digits(Arc<String>),
}

impl Number {
    pub const ZERO: Self = Self(Repr::Int(0));

    /// Reads a decimal with an optional exponent.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(int) = text.parse() {
            return Some(Self(Repr::Int(int)));
        }
        let plain = without_exponent(text)?;
        if let Ok(int) = plain.parse() {
            return Some(Self(Repr::Int(int)));
        }
        let double = plain.parse::<f64>().ok().filter(|d| d.is_finite())?;
        Some(Self(if double.to_string() == plain {
            Repr::Double(double.to_bits())
        } else {
            Repr::Digits(Arc::new(plain))
        }))
    }

    /// The shortest decimal that reads back as this finite double.
    pub fn from_f64(double: f64) -> Self {
        if double.fract() != 0.0 {
            Self(Repr::Double(double.to_bits()))
        } else if double.abs() <= EXACT_UP_TO as f64 {
            Self(Repr::Int(double as i64))
        } else {
            Self::parse(&double.to_string()).expect("finite doubles print as plain decimals")
        }
    }

    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Int(int) => *int as f64,
            Repr::Double(bits) => f64::from_bits(*bits),
            Repr::Digits(digits) => digits.parse().expect("checked when it was read"),
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Int(int) => Some(int),
            _ => None,
        }
    }

    /// What is left after a trip through a double.
    pub fn rounded(&self) -> Self {
        match self.0 {
            Repr::Int(int) if int.unsigned_abs() <= EXACT_UP_TO => self.clone(),
            Repr::Double(_) => self.clone(),
            _ => Self::from_f64(self.to_f64()),
        }
    }

    /// Whether a double might not hold it, or might hold it with other digits.
    pub fn is_long(&self) -> bool {
        matches!(self.0, Repr::Digits(_)) || self.to_f64().abs() >= EXACT_UP_TO as f64
    }
}

fn without_exponent(text: &str) -> Option<String> {
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let exponent: isize = exponent.parse().ok()?;
    let in_range = (1..=MAX_DIGITS).contains(&digits.len()) && exponent.unsigned_abs() <= MAX_DIGITS;
    if !in_range || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let padding = "0".repeat(exponent.unsigned_abs());
    let padded = format!("{padding}{digits}{padding}");
    let (whole, fraction) = padded.split_at((padding.len() + whole.len()).checked_add_signed(exponent)?);
    Some(match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
        ("", "") => "0".to_owned(),
        (whole, "") => format!("{sign}{whole}"),
        ("", fraction) => format!("{sign}0.{fraction}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    })
}

impl From<i64> for Number {
    fn from(int: i64) -> Self {
        Self(Repr::Int(int))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Int(a), Repr::Int(b)) => a.cmp(b),
            _ if self == other => Ordering::Equal,
            _ => self.to_f64().total_cmp(&other.to_f64()).then_with(|| {
                let by_digits = self.to_string().cmp(&other.to_string());
                if self.to_f64() < 0.0 { by_digits.reverse() } else { by_digits }
            }),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Int(int) => int.fmt(f),
            Repr::Double(bits) => f64::from_bits(*bits).fmt(f),
            Repr::Digits(digits) => digits.fmt(f),
        }
    }
}

impl serde::Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number: serde_json::Number = self.to_string().parse().map_err(serde::ser::Error::custom)?;
        number.serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn every_spelling_of_a_number_is_equal() {
        assert_eq!(number("1.50"), number("15e-1"));
        assert_eq!(number("2.0E+3"), Number::from(2000));
        assert_eq!(number("-0.0"), Number::ZERO);
        assert_eq!(number("0.1"), Number::from_f64(0.1));
    }

    #[test]
    fn digits_that_a_double_loses_are_kept() {
        for text in ["9007199254740993", "0.10000000000000000001", "-123456789012345678901234567890"] {
            assert_eq!(number(text).to_string(), text);
            assert_ne!(number(text).rounded(), number(text));
        }
    }

    #[test]
    fn what_no_double_approaches_is_refused() {
        for text in ["1e309", "1e999999999999", "", "-", "1.2.3", "NaN", "0x10"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }
}
