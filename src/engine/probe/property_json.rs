//! Pulumi's values as its protocol's JSON carries them, read and written without a tree in between.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};

use crate::value::{Number, Properties, Property, Text};

const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE: &str = "1b47061264138c4ac30d75fd1eb44270";

const ASSET_SIGNATURE: &str = "c44067f5952c0a294b673a41bacd8c17";
/// The unknown string, which SDKs send for an unknown of any type, and then the unknown bool,
/// number, array and object.
const UNKNOWNS: [&str; 5] = [
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
];

/// Since it keeps every digit, serde_json hands over a fraction as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

/// An object on the wire. Secrets are sent as their plain values.
#[derive(Clone, Default)]
pub(crate) struct Struct(pub Properties);

struct Sent<'a>(&'a Property);
struct Received(Property);
struct PropertyVisitor;

/// As a stack holds it when it is exported with its secrets shown.
pub(crate) fn as_stored(value: &Property) -> Json {
    match value {
        Property::Secret(inner) => json!({SIGNATURE_KEY: SECRET_SIGNATURE, "plaintext": as_stored(inner).to_string()}),
        Property::Array(items) => items.iter().map(as_stored).collect(),
        Property::Object(entries) => entries.iter().map(|(key, entry)| (key.to_string(), as_stored(entry))).collect(),
        other => json!(Sent(other)),
    }
}

impl Serialize for Struct {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Sent(&Property::Object(self.0.clone())).serialize(serializer)
    }
}

impl Serialize for Sent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Property::Null | Property::TypedNull(_) => serializer.serialize_none(),
            Property::Unknown => serializer.serialize_str(UNKNOWNS[0]),
            Property::Bool(flag) => serializer.serialize_bool(*flag),
            Property::Number(number) => serializer.serialize_f64(number.to_f64()),
            Property::String(text) => serializer.serialize_str(text),
            Property::Array(items) | Property::Unflattened(items) => serializer.collect_seq(items.iter().map(Sent)),
            Property::Object(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, Sent(value)))),
            Property::Secret(inner) => Sent(inner).serialize(serializer),
            Property::Asset(text) => {
                let hash: String =
                    hmac_sha256::Hash::hash(text.as_bytes()).iter().map(|byte| format!("{byte:02x}")).collect();
                serializer.collect_map([(SIGNATURE_KEY, ASSET_SIGNATURE), ("text", text), ("hash", &hash)])
            }
        }
    }
}

impl<'de> Deserialize<'de> for Struct {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Received::deserialize(deserializer)?.0 {
            Property::Object(entries) => Ok(Self(entries)),
            _ => Err(D::Error::custom("expected an object")),
        }
    }
}

impl<'de> Deserialize<'de> for Received {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PropertyVisitor).map(Self)
    }
}

impl<'de> Visitor<'de> for PropertyVisitor {
    type Value = Property;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a Pulumi value")
    }

    fn visit_unit<E>(self) -> Result<Property, E> {
        Ok(Property::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Property, E> {
        Ok(Property::Bool(flag))
    }

    fn visit_i64<E: Error>(self, whole: i64) -> Result<Property, E> {
        self.visit_f64(whole as f64)
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<Property, E> {
        self.visit_f64(whole as f64)
    }

    fn visit_f64<E: Error>(self, double: f64) -> Result<Property, E> {
        let number = double.is_finite().then(|| Property::Number(Number::from_f64(double)));
        number.ok_or_else(|| E::custom("a number is beyond the range of a double"))
    }

    fn visit_str<E>(self, text: &str) -> Result<Property, E> {
        Ok(if UNKNOWNS.contains(&text) { Property::Unknown } else { Property::String(text.into()) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Property, A::Error> {
        let items = std::iter::from_fn(|| access.next_element::<Received>().transpose());
        Ok(Property::Array(items.map(|item| Ok(item?.0)).collect::<Result<_, A::Error>>()?))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Property, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, Received(value))) = access.next_entry::<Text, _>()? {
            entries.push((key, value));
        }
        let entries = Properties::from(entries);
        match (entries.get(NUMBER_KEY), entries.get(SIGNATURE_KEY)) {
            (Property::String(digits), _) => self.visit_f64(digits.parse().map_err(A::Error::custom)?),
            // A call has the value, and a stack its JSON. One that is encrypted has neither, and reads as null.
            (_, Property::String(kind)) if kind == SECRET_SIGNATURE => {
                Ok(Property::secret(match entries.get("plaintext") {
                    Property::String(text) => serde_json::from_str::<Received>(text).map_err(A::Error::custom)?.0,
                    _ => entries.get("value").clone(),
                }))
            }
            (_, Property::String(kind)) if kind == ASSET_SIGNATURE => {
                Ok(Property::Asset(entries.get("text").as_text().cloned().unwrap_or_default()))
            }
            _ => Ok(Property::Object(entries)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_and_unknowns_are_read_and_secrets_are_sent_plain() {
        let secret = json!({SIGNATURE_KEY: SECRET_SIGNATURE, "value": [0.5, null]});
        let read: Struct = serde_json::from_str(&json!({"a": secret, "b": UNKNOWNS[2]}).to_string()).unwrap();
        assert_eq!(json!(read.0), json!({"a": {"$secret": [0.5, null]}, "b": {"$unknown": true}}));
        assert_eq!(json!(read), json!({"a": [0.5, null], "b": UNKNOWNS[0]}));
    }

    #[test]
    fn every_spelling_of_a_number_is_a_double() {
        let read: Struct = serde_json::from_str(r#"{"a": [-3, -0, 1e-07, 1e+21, 9007199254740993]}"#).unwrap();
        let expected = r#"{"a":[-3,0,0.0000001,1000000000000000000000,9007199254740992]}"#;
        assert_eq!(serde_json::to_string(&read.0).unwrap(), expected);
        assert!(serde_json::from_str::<Struct>(r#"{"a": 1e999}"#).is_err());
    }
}
