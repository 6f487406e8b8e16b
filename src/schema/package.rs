//! A bridged provider's `schema.json`: its properties, as programs really see them.

use serde::Deserialize;

use super::{Block, Mode, Problem, Schema, Sdk, Type, read_document};
use crate::sorted::SortedMap;
use crate::value::Text;

#[derive(Deserialize)]
#[serde(expecting = "a Pulumi package's schema.json")]
pub struct Package {
    #[serde(default)]
    resources: SortedMap<String, Object>,
    #[serde(default)]
    types: SortedMap<String, Object>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a resource or a type")]
struct Object {
    properties: SortedMap<Text, Property>,
    input_properties: SortedMap<Text, Property>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a property")]
struct Property {
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Box<Property>>,
    additional_properties: Option<Box<Property>>,
    will_replace_on_changes: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Array,
    Integer,
    #[default]
    #[serde(other)]
    Other,
}

pub fn read_package(text: &str) -> Result<Package, Problem> {
    read_document(text)
}

impl Package {
    /// The one token that has the resource's name, with or without its module's, in whatever case.
    pub fn token(&self, resource: &str) -> Option<&str> {
        let wanted = resource.split_once('_')?.1;
        let has_name = |token: &&String| {
            let mut parts = token.split([':', '/']);
            let (module, name) = (parts.nth(1).unwrap_or_default(), parts.next_back().unwrap_or_default());
            is_alike(wanted, name) || is_alike(wanted, &format!("{module}{name}"))
        };
        let mut tokens = self.resources.keys().filter(has_name);
        tokens.next().filter(|_| tokens.next().is_none()).map(String::as_str)
    }

    /// Adds the lists' shapes, the integers and SDKv2's ForceNew. False if the package lacks the token.
    pub fn apply(&self, token: &str, schema: &mut Schema, plural: fn(&str) -> String) -> bool {
        let Some(object) = self.resources.get(token) else { return false };
        self.overlay(&mut schema.root, object, (schema.sdk, Mode::Block), plural);
        schema.resolve();
        true
    }

    fn overlay(&self, block: &mut Block, object: &Object, (sdk, around): (Sdk, Mode), plural: fn(&str) -> String) {
        for field in block.fields.iter_mut().filter(|field| !field.implicit && around != Mode::Plain) {
            let names = field.bridged.name.clone().into_iter().chain([field.name.clone(), plural(&field.name).into()]);
            let all = || object.input_properties.iter().chain(&object.properties);
            let Some((_, property)) = names.into_iter().find_map(|name| all().find(|(own, _)| is_alike(&name, own)))
            else {
                continue;
            };
            let levels = || {
                std::iter::successors(Some(property), |level| {
                    level.items.as_deref().or(level.additional_properties.as_deref())
                })
            };
            let arrays = levels().take_while(|level| level.kind == Kind::Array).count();
            let sequences =
                std::iter::successors(Some(&field.ty), |ty| ty.element()).take_while(|ty| ty.is_sequence()).count();
            field.flatten(arrays < sequences, sdk, around);
            let leaf = levels().last().unwrap_or(property);
            if leaf.kind == Kind::Integer && *field.ty.leaf() == Type::Float {
                *field.ty.leaf_mut() = Type::Int;
            }
            field.force_new |= property.will_replace_on_changes && field.presence.is_settable() && !field.write_only;
            // The one slash in a token is escaped by some writers.
            let token = leaf
                .reference
                .as_ref()
                .and_then(|path| path.strip_prefix("#/types/"))
                .map(|token| token.replace("%2F", "/"));
            let inside = field.mode_inside(sdk);
            if let Some((inner, object)) =
                field.ty.innermost_block_mut().zip(token.and_then(|token| self.types.get(&token)))
            {
                self.overlay(inner, object, (sdk, inside), plural);
            }
        }
    }
}

fn is_alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}
