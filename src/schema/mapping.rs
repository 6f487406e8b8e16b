//! A bridged provider's mapping: the answer to `GetMapping`, which `-get-provider-info` also prints.

use serde::Deserialize;

use super::{Block, Field, ID, Mode, Presence, Problem, Schema, Sdk, Type, fit, read_document};
use crate::sorted::SortedMap;
use crate::value::{Literal, Path, Text};

#[derive(Deserialize)]
#[serde(expecting = "the output of `pulumi-resource-NAME -get-provider-info`")]
pub struct Mapping {
    provider: Shims,
    #[serde(default)]
    resources: SortedMap<String, Option<ResourceInfo>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a provider's schemas (of a raw GetMapping response, give the decoded `data`)")]
struct Shims {
    resources: SortedMap<String, Fields<Shim>>,
}

type Fields<T> = SortedMap<Text, T>;

/// A field as the Terraform provider declares it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a field's schema")]
struct Shim {
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(default)]
    optional: bool,
    #[serde(default)]
    required: bool,
    #[serde(default)]
    computed: bool,
    #[serde(default)]
    force_new: bool,
    #[serde(default)]
    sensitive: bool,
    #[serde(default)]
    max_items: usize,
    #[serde(default)]
    min_items: usize,
    element: Option<Box<Element>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an element's schema")]
struct Element {
    schema: Option<Shim>,
    #[serde(default)]
    resource: Fields<Shim>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "u8")]
enum Kind {
    Bool,
    Int,
    Float,
    String,
    List,
    Map,
    Set,
    Dynamic,
}

#[derive(Deserialize)]
#[serde(expecting = "a resource's mapping")]
struct ResourceInfo {
    tok: Option<String>,
    fields: Option<Fields<Option<Info>>>,
}

/// What the bridged provider says of a field on top of that.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a field's mapping")]
struct Info {
    name: Option<Text>,
    max_items_one: Option<bool>,
    default: Option<DefaultInfo>,
    element: Option<Box<Info>>,
    fields: Option<Fields<Option<Info>>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a default")]
struct DefaultInfo {
    #[serde(default)]
    autonamed: bool,
    value: Option<Literal>,
}

impl TryFrom<u8> for Kind {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        use Kind::*;
        // The bridge gives 0 for a type that it has no name for.
        let kinds = [Dynamic, Bool, Int, Float, String, List, Map, Set, Dynamic];
        kinds.get(usize::from(number)).copied().ok_or_else(|| format!("the bridge has no type {number}"))
    }
}

pub fn read_mapping(text: &str) -> Result<Mapping, Problem> {
    read_document(text)
}

impl Mapping {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.provider.resources.keys().map(String::as_str)
    }

    pub fn has(&self, resource: &str) -> bool {
        self.provider.resources.contains_key(resource)
    }

    pub fn token(&self, resource: &str) -> Option<&str> {
        self.resources.get(resource)?.as_ref()?.tok.as_deref()
    }

    /// The SDK, where the resource has something that only one of them shows in a mapping.
    pub fn sdk(&self, resource: &str) -> Option<Sdk> {
        let fields = self.provider.resources.get(resource)?;
        if any(fields, &|shim| shim.force_new) {
            Some(Sdk::Sdkv2)
        } else {
            any(fields, &|shim| shim.kind == Kind::Dynamic || shim.is_object()).then_some(Sdk::Framework)
        }
    }

    /// The resource from the mapping alone, before [`Self::apply`]. Only SDKv2 leaves `id` undeclared.
    pub fn schema(&self, resource: &str, sdk: Option<Sdk>) -> Option<Schema> {
        let shims = self.provider.resources.get(resource)?;
        let sdk = sdk.unwrap_or(if shims.contains_key(ID) { Sdk::Framework } else { Sdk::Sdkv2 });
        Some(Schema::without_usual_id(sdk, block(shims, sdk).fields))
    }

    /// Adds what a dump leaves out. False if the mapping lacks the resource.
    pub fn apply(&self, resource: &str, schema: &mut Schema) -> bool {
        let Some(shims) = self.provider.resources.get(resource) else { return false };
        let infos = self.resources.get(resource).and_then(|info| info.as_ref()?.fields.as_ref());
        overlay(&mut schema.root, shims, infos, schema.sdk, Mode::Block);
        schema.resolve();
        true
    }
}

impl Shim {
    /// The bridge shows a single object as a map of a resource.
    fn is_object(&self) -> bool {
        self.kind == Kind::Map && self.element.as_ref().is_some_and(|element| element.schema.is_none())
    }

    /// This, and the schemas of its elements at each level.
    fn levels(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |shim| shim.element.as_ref()?.schema.as_ref())
    }

    fn nested(&self) -> Option<&Fields<Shim>> {
        self.levels().last()?.element.as_ref().map(|element| &element.resource)
    }

    fn ty(&self, sdk: Sdk) -> Type {
        let element = || match self.element.as_deref() {
            None => Type::String,
            Some(Element { schema: Some(shim), .. }) => shim.ty(sdk),
            Some(Element { resource, .. }) => Type::Object(block(resource, sdk)),
        };
        match self.kind {
            Kind::Bool => Type::Bool,
            Kind::Int => Type::Int,
            Kind::Float => Type::Float,
            Kind::String => Type::String,
            Kind::Dynamic => Type::Dynamic,
            Kind::List => Type::List(element().into()),
            Kind::Set => Type::Set(element().into()),
            // SDKv2 takes a map of blocks for a map of strings.
            Kind::Map if self.is_object() && sdk == Sdk::Sdkv2 => Type::Map(Type::String.into()),
            Kind::Map if self.is_object() => element(),
            Kind::Map => Type::Map(element().into()),
        }
    }
}

fn any(fields: &Fields<Shim>, test: &impl Fn(&Shim) -> bool) -> bool {
    fields.values().any(|shim| shim.levels().any(test) || shim.nested().is_some_and(|nested| any(nested, test)))
}

fn block(shims: &Fields<Shim>, sdk: Sdk) -> Block {
    let field = |(name, shim): (&Text, &Shim)| {
        let presence = match shim {
            Shim { required: true, .. } => Presence::Required,
            Shim { optional: true, computed: true, .. } => Presence::OptionalComputed,
            Shim { computed: true, .. } => Presence::Computed,
            _ => Presence::Optional,
        };
        let mut field = Field { sensitive: shim.sensitive, ..Field::new(name.clone(), shim.ty(sdk), presence) };
        // The framework's blocks hold a resource directly, where its attributes hold a schema of one.
        let holds_resource = shim.element.as_ref().is_some_and(|element| element.schema.is_none());
        let may_be_block = field.ty.is_sequence() && holds_resource && !shim.computed && !shim.sensitive;
        if sdk == Sdk::Framework && !may_be_block {
            field.mode = Mode::Attribute;
        }
        if field.ty.is_sequence() && presence.is_settable() {
            (field.min_items, field.max_items) = (shim.min_items, Some(shim.max_items).filter(|&max| max > 0));
        }
        field
    };
    Block { fields: shims.iter().map(field).collect() }
}

fn overlay(block: &mut Block, shims: &Fields<Shim>, infos: Option<&Fields<Option<Info>>>, sdk: Sdk, around: Mode) {
    for field in block.fields.iter_mut().filter(|field| !field.implicit) {
        let Some(shim) = shims.get(&field.name) else { continue };
        let info = infos.and_then(|infos| infos.get(&field.name)?.as_ref());
        if shim.levels().last().is_some_and(|leaf| leaf.kind == Kind::Int) && *field.ty.leaf() == Type::Float {
            *field.ty.leaf_mut() = Type::Int;
        }
        if around != Mode::Plain {
            overlay_declared(field, shim, sdk);
            info.into_iter().for_each(|info| overlay_bridged(field, info, sdk));
        }
        let inside = field.mode_inside(sdk);
        if let Some((inner, shims)) = field.ty.innermost_block_mut().zip(shim.nested()) {
            let mut levels = std::iter::successors(info, |info| info.element.as_deref());
            overlay(inner, shims, levels.find_map(|level| level.fields.as_ref()), sdk, inside);
        }
    }
}

fn overlay_declared(field: &mut Field, shim: &Shim, sdk: Sdk) {
    field.force_new = shim.force_new && !field.write_only;
    // A dump has limits only for SDKv2's blocks, and shows no block as computed.
    if field.ty.is_sequence() && field.presence.is_settable() && !(sdk == Sdk::Sdkv2 && field.is_block()) {
        field.max_items = Some(shim.max_items).filter(|&max| max > 0);
        field.min_items = shim.min_items.min(field.max_items.unwrap_or(usize::MAX));
    }
    if sdk == Sdk::Sdkv2 && field.presence == Presence::Optional && shim.computed && !field.write_only {
        field.presence = if shim.optional { Presence::OptionalComputed } else { Presence::Computed };
    }
    if shim.max_items == 1 && sdk == Sdk::Sdkv2 {
        field.flatten(true, sdk, Mode::Block);
    }
}

fn overlay_bridged(field: &mut Field, info: &Info, sdk: Sdk) {
    field.bridged.name = info.name.clone().filter(|name| !name.is_empty());
    if let Some(flattened) = info.max_items_one {
        field.flatten(flattened, sdk, Mode::Block);
    }
    let Some(default) = info.default.as_ref().filter(|_| field.ty.is_scalar() && field.presence.is_settable()) else {
        return;
    };
    field.bridged.auto_name = default.autonamed && field.ty == Type::String;
    let fits = |value: &Literal| fit(&field.ty, value, &mut Path::default()).is_ok();
    field.bridged.default = default.value.clone().filter(|value| !default.autonamed && fits(value));
}
