//! Values as a case writes them: JSON, with markers for unknowns, secrets and typed nulls.

use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};
use serde_json::Value as Json;

use super::{NullType, Number, SECRET_KEY, TYPED_NULL_KEY, Text, UNKNOWN_KEY, marker};
use crate::sorted::SortedMap;

const THEN_KEY: &str = "then";

pub type Literals = SortedMap<Text, Literal>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "Json")]
pub enum Literal {
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    List(Vec<Literal>),
    /// A map or an object; the schema says which.
    Map(Literals),
    /// Never known, as when a provider leaves a value unknown.
    Unknown,
    /// Unknown in the preview, and this value by the apply.
    Later(Box<Literal>),
    Secret(Box<Literal>),
    TypedNull(NullType),
}

/// Which of the two runs of an `up` is reading a config.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Preview,
    Apply,
}

impl Literal {
    /// The value behind any markers.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Later(inner) | Self::Secret(inner) => inner.bare(),
            other => other,
        }
    }

    pub fn bare_mut(&mut self) -> &mut Self {
        match self {
            Self::Later(inner) | Self::Secret(inner) => inner.bare_mut(),
            other => other,
        }
    }

    /// The value as Terraform sees it in a phase: no `Later` and no `Secret` on top.
    pub fn during(&self, phase: Phase) -> &Self {
        match self {
            Self::Later(_) if phase == Phase::Preview => &Self::Unknown,
            Self::Later(inner) | Self::Secret(inner) => inner.during(phase),
            other => other,
        }
    }

    /// Whether this value, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::List(items) => items.iter().any(|item| item.any(test)),
                Self::Map(entries) => entries.values().any(|value| value.any(test)),
                Self::Later(inner) | Self::Secret(inner) => inner.any(test),
                _ => false,
            }
    }
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl TryFrom<Json> for Literal {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        Ok(match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(flag),
            Json::Number(number) => Self::Number(
                Number::parse(number.as_str())
                    .ok_or("a number must have at most 400 digits and be within the range of a double")?,
            ),
            Json::String(text) => Self::String(text.into()),
            Json::Array(items) => Self::List(items.into_iter().map(Self::try_from).collect::<Result<_, _>>()?),
            Json::Object(entries) => return from_object(entries),
        })
    }
}

fn from_object(mut entries: serde_json::Map<String, Json>) -> Result<Literal, String> {
    let (key, marked) = if let Some(flag) = entries.remove(UNKNOWN_KEY) {
        if flag != Json::Bool(true) {
            return Err(format!("`{UNKNOWN_KEY}` must be true"));
        }
        match entries.remove(THEN_KEY) {
            Some(then) => (UNKNOWN_KEY, Literal::Later(Box::new(then.try_into()?))),
            None => (UNKNOWN_KEY, Literal::Unknown),
        }
    } else if let Some(secret) = entries.remove(SECRET_KEY) {
        (SECRET_KEY, Literal::Secret(Box::new(secret.try_into()?)))
    } else if let Some(ty) = entries.remove(TYPED_NULL_KEY) {
        (TYPED_NULL_KEY, Literal::TypedNull(NullType::new(&ty)))
    } else {
        let entries = entries.into_iter().map(|(key, value)| Ok((key.into(), value.try_into()?)));
        return entries.collect::<Result<_, _>>().map(Literal::Map);
    };
    match entries.keys().next() {
        Some(extra) => Err(format!("`{extra}` cannot stand beside `{key}`")),
        None => Ok(marked),
    }
}

impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Map(entries) => entries.serialize(serializer),
            Self::Unknown => marker(serializer, UNKNOWN_KEY, &true),
            Self::Secret(inner) => marker(serializer, SECRET_KEY, inner),
            Self::TypedNull(ty) => marker(serializer, TYPED_NULL_KEY, &ty.to_json()),
            Self::Later(then) => {
                let mut map = serializer.serialize_map(Some(2))?;
                map.serialize_entry(UNKNOWN_KEY, &true)?;
                map.serialize_entry(THEN_KEY, then)?;
                map.end()
            }
        }
    }
}
