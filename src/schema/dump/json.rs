//! As much of a dump as a schema needs. Other keys are ignored, since each release adds some.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};

use crate::schema::Presence;
use crate::sorted::SortedMap;
use crate::value::Text;

#[derive(Deserialize)]
#[serde(expecting = "the output of `tofu providers schema -json`")]
pub struct DumpJson {
    pub provider_schemas: SortedMap<String, ProviderJson>,
}

#[derive(Deserialize)]
#[serde(expecting = "a provider's schemas")]
pub struct ProviderJson {
    #[serde(default)]
    pub resource_schemas: SortedMap<String, ResourceJson>,
}

#[derive(Deserialize)]
#[serde(expecting = "a resource's schema")]
pub struct ResourceJson {
    #[serde(default)]
    pub version: u32,
    pub block: BlockJson,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a block")]
pub struct BlockJson {
    pub attributes: SortedMap<Text, AttributeJson>,
    pub block_types: SortedMap<Text, NestedJson>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Nesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested block")]
pub struct NestedJson {
    pub nesting_mode: Nesting,
    #[serde(default)]
    pub block: BlockJson,
    #[serde(default)]
    pub min_items: usize,
    #[serde(default)]
    pub max_items: usize,
}

impl NestedJson {
    pub fn is_single(&self) -> bool {
        self.nesting_mode == Nesting::Single
    }
}

#[derive(Deserialize)]
#[serde(try_from = "RawAttribute")]
pub struct AttributeJson {
    pub content: Content,
    pub presence: Presence,
    pub sensitive: bool,
    pub write_only: bool,
}

pub enum Content {
    Typed(CtyType),
    Nested(Box<NestedJson>),
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an attribute")]
struct RawAttribute {
    #[serde(rename = "type")]
    ty: Option<CtyType>,
    nested_type: Option<RawNestedType>,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested type")]
struct RawNestedType {
    nesting_mode: Nesting,
    #[serde(default)]
    attributes: SortedMap<Text, AttributeJson>,
    #[serde(default)]
    min_items: usize,
    #[serde(default)]
    max_items: usize,
}

impl TryFrom<RawAttribute> for AttributeJson {
    type Error = &'static str;

    fn try_from(raw: RawAttribute) -> Result<Self, Self::Error> {
        let content = match (raw.ty, raw.nested_type) {
            (Some(ty), None) => Content::Typed(ty),
            (None, Some(RawNestedType { nesting_mode, attributes, min_items, max_items })) => {
                let block = BlockJson { attributes, ..BlockJson::default() };
                Content::Nested(NestedJson { nesting_mode, block, min_items, max_items }.into())
            }
            _ => return Err("an attribute has either a `type` or a `nested_type`"),
        };
        let presence = match (raw.required, raw.optional, raw.computed) {
            (true, false, false) => Presence::Required,
            (false, true, false) => Presence::Optional,
            (false, true, true) => Presence::OptionalComputed,
            (false, false, true) => Presence::Computed,
            _ => return Err("an attribute is `required`, or else `optional`, `computed` or both"),
        };
        Ok(Self { content, presence, sensitive: raw.sensitive, write_only: raw.write_only })
    }
}

/// A type in cty's JSON: a name, or an array of a kind and what it holds.
pub enum CtyType {
    String,
    Number,
    Bool,
    Dynamic,
    List(Box<CtyType>),
    Set(Box<CtyType>),
    Map(Box<CtyType>),
    Object(SortedMap<Text, CtyType>),
    Tuple,
}

impl CtyType {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }
}

impl<'de> Deserialize<'de> for CtyType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TypeVisitor)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    List,
    Set,
    Map,
    Object,
    Tuple,
}

struct TypeVisitor;

impl TypeVisitor {
    fn part<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(parts: &mut A) -> Result<T, A::Error> {
        parts.next_element()?.ok_or_else(|| de::Error::custom("a type's array has its kind and what it holds"))
    }
}

impl<'de> Visitor<'de> for TypeVisitor {
    type Value = CtyType;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a type, such as "string" or ["list", "number"]"#)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<CtyType, E> {
        match name {
            "string" => Ok(CtyType::String),
            "number" => Ok(CtyType::Number),
            "bool" => Ok(CtyType::Bool),
            "dynamic" => Ok(CtyType::Dynamic),
            _ => Err(E::unknown_variant(name, &["string", "number", "bool", "dynamic"])),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<CtyType, A::Error> {
        let ty = match Self::part(&mut parts)? {
            Kind::List => CtyType::List(Self::part(&mut parts)?),
            Kind::Set => CtyType::Set(Self::part(&mut parts)?),
            Kind::Map => CtyType::Map(Self::part(&mut parts)?),
            Kind::Object => CtyType::Object(Self::part(&mut parts)?),
            Kind::Tuple => Self::part::<Vec<CtyType>, A>(&mut parts).map(|_| CtyType::Tuple)?,
        };
        // An object may go on to list its optional attributes.
        if matches!(ty, CtyType::Object(_)) {
            parts.next_element::<IgnoredAny>()?;
        }
        Ok(ty)
    }
}
