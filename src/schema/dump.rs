//! Real providers' resources, from the output of `tofu providers schema -json`.

mod json;
#[cfg(test)]
mod tests;

use super::{Block, Field, ID, Mode, Presence, Problem, Schema, Sdk, Type, read_documents};
use crate::sorted::Sort;
use crate::value::{Path, Text};
use json::{AttributeJson, BlockJson, Content, CtyType, DumpJson, NestedJson, Nesting, ResourceJson};

const TIMEOUTS: &str = "timeouts";

/// Both lists are sorted by name.
#[derive(Debug, Default)]
pub struct Dump {
    pub resources: Vec<DumpResource>,
    pub left_out: Vec<LeftOut>,
    /// It was told that resources are on SDKv2 which are not, so no such word was taken.
    pub has_stale_sdks: bool,
}

#[derive(Debug)]
pub struct DumpResource {
    pub name: String,
    /// Given only if another provider has a resource of this name.
    pub provider: Option<String>,
    pub schema: Schema,
    pub declares_id: bool,
}

/// What other files say of a resource.
#[derive(Default)]
pub struct Told {
    pub sdk: Option<Sdk>,
    pub id: Option<NewId>,
}

/// What the bridge makes of an `id` that cannot be Pulumi's as it is.
#[derive(Clone)]
pub enum NewId {
    /// An ordinary property of this name.
    Property(Text),
    /// Its digits.
    String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub name: String,
    pub reason: Reason,
}

/// Why no case can describe a resource.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("`{0}` holds a tuple")]
    Tuple(Text),
    #[error("`{0}` is a map or group of blocks, which neither SDK can declare")]
    BlockNesting(Text),
    #[error("`{0}` is both an attribute and a block")]
    DeclaredTwice(Text),
    #[error("its `id` comes from the config, and no metadata gives it another name")]
    ConfiguredId,
    #[error("its SDK would refuse it {0}")]
    Refused(Problem),
    #[error("its size limits ask for more than {0} nested elements in a config")]
    TooLarge(usize),
    #[error("the newer release does not have it")]
    Removed,
}

/// The resources of every provider in the text, which may hold several dumps.
pub fn read_dump_with(text: &str, told: &dyn Fn(&str) -> Told) -> Result<Dump, Problem> {
    let mut dump = Dump::default();
    for document in read_documents::<DumpJson>(text) {
        for (provider, json) in document?.provider_schemas {
            // Resources move to the framework. A table that has missed one such move, or all, may have missed any.
            let roots = || json.resource_schemas.iter().map(|(name, resource)| (name, &resource.block));
            let mut told_sdkv2 = roots().filter(|(name, _)| told(name).sdk == Some(Sdk::Sdkv2)).peekable();
            let is_stale = told_sdkv2.peek().is_some()
                && (told_sdkv2.any(|(_, root)| proven_sdk(root) == Some(Sdk::Framework))
                    || roots().all(|(_, root)| choose_sdk(root, None) == Sdk::Framework));
            dump.has_stale_sdks |= is_stale;
            for (name, resource) in json.resource_schemas {
                let (Told { sdk, id }, declares_id) = (told(&name), resource.block.attributes.contains_key(ID));
                match read_resource(resource, Told { sdk: sdk.filter(|&sdk| !is_stale || sdk == Sdk::Framework), id }) {
                    Ok(schema) => dump.resources.push(DumpResource {
                        name,
                        provider: Some(provider.clone()),
                        schema,
                        declares_id,
                    }),
                    Err(reason) => dump.left_out.push(LeftOut { name, reason }),
                }
            }
        }
    }
    if dump.resources.is_empty() && dump.left_out.is_empty() {
        return Err(Problem::new(&Path::key("provider_schemas"), "no provider has any resource"));
    }
    dump.resources.order_by(|a, b| a.name.cmp(&b.name));
    for namesakes in dump.resources.chunk_by_mut(|a, b| a.name == b.name) {
        if let [alone] = namesakes {
            alone.provider = None;
        }
    }
    dump.left_out.order_by(|a, b| a.name.cmp(&b.name));
    Ok(dump)
}

fn read_resource(ResourceJson { version, mut block }: ResourceJson, told: Told) -> Result<Schema, Reason> {
    let sdk = choose_sdk(&block, told.sdk);
    match told.id {
        Some(NewId::Property(name)) if sdk == Sdk::Framework => {
            let name = Text::from(super::snake_case(&name));
            let id = (!block.attributes.contains_key(&name)).then(|| block.attributes.remove(ID)).flatten();
            block.attributes.extend(id.map(|id| (name, id)));
        }
        Some(NewId::String) => {
            block.attributes.get_mut(ID).into_iter().for_each(|id| id.content = Content::Typed(CtyType::String))
        }
        _ => {}
    }
    let id = block.attributes.get(ID).map(|id| id.presence);
    if id.is_some_and(|presence| !presence.is_computed()) {
        return Err(Reason::ConfiguredId);
    }
    // SDKv2 makes this block from settings of the resource; it is not one of its fields.
    if sdk == Sdk::Sdkv2 && block.block_types.get(TIMEOUTS).is_some_and(NestedJson::is_single) {
        block.block_types.remove(TIMEOUTS);
    }
    let schema = Schema { version, ..Schema::without_usual_id(sdk, read_block(block, sdk)?.fields) };
    schema.check(&mut Path::default()).map_err(Reason::Refused)?;
    Ok(schema)
}

/// A dump does not say, but SDKv2's `id` is usually optional.
fn choose_sdk(root: &BlockJson, told: Option<Sdk>) -> Sdk {
    let has_optional_id = root.attributes.get(ID).is_some_and(|id| id.presence.is_optional());
    proven_sdk(root).or(told).unwrap_or(if has_optional_id { Sdk::Sdkv2 } else { Sdk::Framework })
}

/// SDKv2 has a computed string for an `id`, cannot declare everything, and alone shows size limits.
fn proven_sdk(root: &BlockJson) -> Option<Sdk> {
    let is_usual =
        |id: &AttributeJson| id.presence.is_computed() && matches!(id.content, Content::Typed(CtyType::String));
    match root.attributes.get(ID).is_some_and(is_usual) && suits_sdkv2(root, true) {
        false => Some(Sdk::Framework),
        true => has_size_limit(root).then_some(Sdk::Sdkv2),
    }
}

fn has_size_limit(block: &BlockJson) -> bool {
    block
        .block_types
        .values()
        .any(|nested| (!nested.is_single() && nested.max_items > 0) || has_size_limit(&nested.block))
}

fn suits_sdkv2(block: &BlockJson, is_root: bool) -> bool {
    let suits_attribute = |attribute: &AttributeJson| match &attribute.content {
        Content::Typed(ty) => type_suits_sdkv2(ty) && (!attribute.write_only || ty.is_scalar()),
        Content::Nested(_) => false,
    };
    let suits_block = |(name, nested): (&Text, &NestedJson)| match nested.nesting_mode {
        Nesting::List | Nesting::Set => suits_sdkv2(&nested.block, false),
        _ => is_root && name == TIMEOUTS && nested.is_single(),
    };
    block.attributes.values().all(suits_attribute) && block.block_types.iter().all(suits_block)
}

fn type_suits_sdkv2(ty: &CtyType) -> bool {
    match ty {
        CtyType::List(element) | CtyType::Set(element) => match &**element {
            CtyType::Object(fields) => fields.values().all(type_suits_sdkv2),
            other => type_suits_sdkv2(other),
        },
        CtyType::Map(element) => type_suits_sdkv2(element),
        other => other.is_scalar(),
    }
}

fn read_block(BlockJson { attributes, block_types }: BlockJson, sdk: Sdk) -> Result<Block, Reason> {
    if let Some(name) = attributes.keys().find(|name| block_types.contains_key(*name)) {
        return Err(Reason::DeclaredTwice(name.clone()));
    }
    let mut fields = Vec::with_capacity(attributes.len() + block_types.len());
    for (name, attribute) in attributes {
        fields.push(read_attribute(name, attribute, sdk)?);
    }
    for (name, nested) in block_types {
        if matches!(nested.nesting_mode, Nesting::Map | Nesting::Group) {
            return Err(Reason::BlockNesting(name));
        }
        let required = nested.min_items > 0;
        let mut field = read_nested(name, nested, if required { Presence::Required } else { Presence::Optional }, sdk)?;
        // A minimum of one is only how a dump spells a required block.
        field.min_items = if field.min_items > 1 { field.min_items } else { 0 };
        fields.push(field);
    }
    Ok(Block { fields })
}

fn read_attribute(name: Text, attribute: AttributeJson, sdk: Sdk) -> Result<Field, Reason> {
    let AttributeJson { content, presence, sensitive, write_only } = attribute;
    let field = match content {
        Content::Typed(ty) => read_typed(name, ty, presence, sdk)?,
        Content::Nested(nested) => Field { mode: Mode::Attribute, ..read_nested(name, *nested, presence, sdk)? },
    };
    Ok(Field { sensitive, write_only, ..field })
}

fn read_nested(name: Text, nested: NestedJson, presence: Presence, sdk: Sdk) -> Result<Field, Reason> {
    let object = Type::Object(read_block(nested.block, sdk)?);
    let ty = match nested.nesting_mode {
        Nesting::Single | Nesting::Group => return Ok(Field::new(name, object, presence)),
        Nesting::List => Type::List(object.into()),
        Nesting::Set => Type::Set(object.into()),
        Nesting::Map => Type::Map(object.into()),
    };
    let max_items = Some(nested.max_items).filter(|&max| max > 0);
    Ok(Field { min_items: nested.min_items, max_items, ..Field::new(name, ty, presence) })
}

/// An object type has lost all about its fields but their types.
fn read_typed(name: Text, ty: CtyType, presence: Presence, sdk: Sdk) -> Result<Field, Reason> {
    let (mode, inner) = match (sdk, presence) {
        (Sdk::Sdkv2, Presence::Computed) => (Mode::Attribute, Presence::Computed),
        (Sdk::Sdkv2, _) => (Mode::Attribute, Presence::Optional),
        (Sdk::Framework, _) => (Mode::Plain, Presence::Optional),
    };
    let ty = read_type(&name, ty, inner, sdk)?;
    let mode = if ty.nested().is_some() { mode } else { Mode::Attribute };
    Ok(Field { mode, ..Field::new(name, ty, presence) })
}

fn read_type(name: &Text, ty: CtyType, inner: Presence, sdk: Sdk) -> Result<Type, Reason> {
    let element = |element: Box<CtyType>| read_type(name, *element, inner, sdk).map(Box::new);
    Ok(match ty {
        CtyType::String => Type::String,
        CtyType::Number => Type::Float,
        CtyType::Bool => Type::Bool,
        CtyType::Dynamic => Type::Dynamic,
        CtyType::List(ty) => Type::List(element(ty)?),
        CtyType::Set(ty) => Type::Set(element(ty)?),
        CtyType::Map(ty) => Type::Map(element(ty)?),
        CtyType::Object(fields) => {
            let fields = fields.into_iter().map(|(name, ty)| read_typed(name, ty, inner, sdk));
            Type::Object(Block { fields: fields.collect::<Result<_, _>>()? })
        }
        CtyType::Tuple => return Err(Reason::Tuple(name.clone())),
    })
}
