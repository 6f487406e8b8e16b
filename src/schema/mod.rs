//! Resource schemas, and what follows from a schema alone.

mod behaviour;
mod check;
mod convert;
mod dump;
mod field;
mod json;
mod mapping;
mod metadata;
mod naming;
mod package;
mod problem;
mod shape;

use serde::{Deserialize, Serialize};

pub use behaviour::{
    Behaviours, Condition, Migration, PlanEffect, PlanRule, ReadHabit, Sameness, StateChange, StateFunc,
};
pub(crate) use convert::nfc;
pub use convert::{Mismatch, convert};
pub use dump::{Dump, DumpResource, LeftOut, NewId, Reason, Told, read_dump_with};
pub use field::{Field, Mode, Override, PlanModifier, Presence, PulumiType, Rules, Type};
pub use json::SchemaJson;
pub use mapping::{Mapping, read_mapping};
pub use metadata::{Lists, Metadata, read_metadata};
pub use naming::{FieldNaming, Named, NamedField, Naming, Place, snake_case};
pub use package::{Package, read_package};
pub use problem::{Problem, nearest_name, read_document, read_documents, read_own_document, with_suggestion};
pub use shape::{fit, shape_object, untyped};

use crate::sorted::Sort;
use crate::value::{Path, Segment, Text, Value, position_of};

/// The field that both SDKs give every resource.
pub const ID: &str = "id";
/// What auto-naming supplies: the resource's Pulumi name, with no random part.
pub const AUTO_NAME: &str = "auto";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sdk {
    Sdkv2,
    Framework,
}

/// One release of a provider's resource.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schema {
    pub sdk: Sdk,
    pub version: u32,
    /// What its upgrader does to the state of any older version.
    pub upgrade: Vec<Migration>,
    /// Framework only: creates and updates keep a note in the private state.
    pub private_state: bool,
    /// SDKv2 only: the resource declares timeouts, which a step may set.
    pub timeouts: bool,
    /// The resource of a linked provider whose own code runs, in place of a stand-in. The models take no notice.
    pub resource: Option<Text>,
    pub flags: BridgeFlags,
    /// The declared fields, and the implicit `id` unless one is declared.
    pub root: Block,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BridgeFlags {
    /// Matters only before v3.91.0, where planning through the SDK's own server was opt-in.
    pub plan_resource_change: bool,
    /// Matters only from v3.107.0 to v3.115.0, where storing the raw state was opt-in.
    pub raw_state_delta: bool,
    pub accurate_preview: bool,
    pub delete_before_replace: bool,
    /// The bridge is given the Pulumi schema that its own generator makes.
    pub typed: bool,
    pub packaging: Packaging,
}

/// How the provider and the bridge are put together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Packaging {
    /// In one binary.
    #[default]
    Linked,
    /// Likewise, behind the muxer that joins a provider's SDKv2 and framework parts.
    Muxed,
    /// The dynamic bridge runs the provider's own binary.
    Dynamic,
}

/// The fields of a resource or nested object, sorted by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub fields: Vec<Field>,
}

impl Schema {
    pub fn new(sdk: Sdk, fields: Vec<Field>) -> Self {
        let mut schema = Self {
            sdk,
            version: 0,
            upgrade: Vec::new(),
            private_state: false,
            timeouts: false,
            resource: None,
            flags: BridgeFlags::default(),
            root: Block { fields },
        };
        schema.resolve();
        schema
    }

    /// Of fields as a provider's files list them, which may include the `id` that the SDK adds.
    fn without_usual_id(sdk: Sdk, mut fields: Vec<Field>) -> Self {
        let usual_id = Field::new(ID, Type::String, Field::implicit_id(sdk).presence);
        fields.retain(|field| *field != usual_id);
        Self::new(sdk, fields)
    }

    /// Spells out what the SDK implies. Call it after changing the fields or the SDK.
    pub fn resolve(&mut self) {
        self.root.fields.retain(|field| !field.implicit);
        if !self.root.fields.iter().any(|field| field.name == ID) {
            self.root.fields.push(Field::implicit_id(self.sdk));
        }
        self.root.resolve(self.sdk, Mode::Block);
    }

    /// The half of the bridge that serves it. The dynamic bridge has only the framework's.
    pub fn bridged_as(&self) -> Sdk {
        if self.flags.packaging == Packaging::Dynamic { Sdk::Framework } else { self.sdk }
    }

    /// The number of declared fields, at any depth.
    /// Changes a field, unless its SDK would then refuse the schema.
    pub fn adjust(&mut self, names: &[Text], change: impl FnOnce(&mut Field)) {
        let mut changed = self.clone();
        changed.root.field_mut(names).map(change);
        changed.resolve();
        if changed.check(&mut Path::default()).is_ok() {
            *self = changed;
        }
    }

    pub fn field_count(&self) -> usize {
        let mut count = 0;
        self.root.visit(&mut |field| count += usize::from(!field.implicit));
        count
    }
}

impl Block {
    fn resolve(&mut self, sdk: Sdk, parent: Mode) {
        self.fields.order_by(|a, b| a.name.cmp(&b.name));
        for field in &mut self.fields {
            field.resolve(sdk, parent);
            let inside = field.mode_inside(sdk);
            if let Some(block) = field.ty.innermost_block_mut() {
                block.resolve(sdk, inside);
            }
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        position_of(&self.fields, name, |field| &field.name)
    }

    pub fn find(&self, name: &str) -> Option<&Field> {
        self.position(name).map(|index| &self.fields[index])
    }

    /// The field that these names lead to, through any collections.
    pub fn field_at(&self, names: &[Text]) -> Option<&Field> {
        let (name, rest) = names.split_first()?;
        let field = self.find(name)?;
        if rest.is_empty() { Some(field) } else { field.ty.innermost_block()?.field_at(rest) }
    }

    pub fn field_mut(&mut self, names: &[Text]) -> Option<&mut Field> {
        let (name, rest) = names.split_first()?;
        let position = self.position(name)?;
        let field = &mut self.fields[position];
        if rest.is_empty() { Some(field) } else { field.ty.innermost_block_mut()?.field_mut(rest) }
    }

    pub fn declared(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(|field| !field.implicit)
    }

    /// Visits every field at any depth, parents first.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Field)) {
        for field in &self.fields {
            visit(field);
            if let Some(block) = field.ty.innermost_block() {
                block.visit(visit);
            }
        }
    }

    /// Whether a field at any depth passes the test.
    pub fn any(&self, test: &impl Fn(&Field) -> bool) -> bool {
        self.fields.iter().any(|field| field.any(test))
    }

    /// The type at a path that names a field, and indexes only lists and maps.
    pub fn type_at(&self, path: &Path) -> Option<&Type> {
        let [Segment::Key(name), rest @ ..] = path.segments() else { return None };
        rest.iter().try_fold(&self.find(name)?.ty, |ty, segment| match (ty, segment) {
            (Type::Object(block), Segment::Key(name)) => Some(&block.find(name)?.ty),
            (Type::List(element), Segment::Index(_)) | (Type::Map(element), Segment::Key(_)) => Some(&**element),
            (Type::List(element), _) if segment.is_wildcard() => Some(&**element),
            _ => None,
        })
    }

    /// The fields that a path passes through, as far as the schema has them.
    pub fn fields_along(&self, path: &Path) -> Vec<&Field> {
        let mut fields = Vec::new();
        let mut ty: Option<&Type> = None;
        for segment in path.segments() {
            let block = match ty {
                None => self,
                Some(Type::Object(block)) => block,
                Some(collection) => match collection.element() {
                    None => break,
                    element => {
                        ty = element;
                        continue;
                    }
                },
            };
            let Segment::Key(name) = segment else { break };
            let Some(field) = block.find(name) else { break };
            fields.push(field);
            ty = Some(&field.ty);
        }
        fields
    }

    /// A path as far as it names fields: it ends at a set, and at the last field that it passes through.
    pub fn field_path(&self, path: &Path) -> Path {
        let (mut end, mut next) = (0, 0);
        for field in self.fields_along(path) {
            end = next + 1;
            let mut layers = std::iter::successors(Some(&field.ty), |ty| ty.element());
            next += layers.clone().count();
            if layers.any(|ty| matches!(ty, Type::Set(_))) {
                break;
            }
        }
        path.segments()[..end].iter().cloned().collect()
    }

    /// An object of this block, from a value for each field and its position.
    pub fn object(&self, mut value: impl FnMut(usize, &Field) -> Value) -> Value {
        let entries = self.fields.iter().enumerate();
        Value::Object(entries.map(|(index, field)| (field.name.clone(), value(index, field))).collect())
    }

    pub fn try_object<E>(&self, mut value: impl FnMut(usize, &Field) -> Result<Value, E>) -> Result<Value, E> {
        let mut entries: Vec<(Text, Value)> = Vec::with_capacity(self.fields.len());
        for (index, field) in self.fields.iter().enumerate() {
            entries.push((field.name.clone(), value(index, field)?));
        }
        Ok(Value::Object(entries.into()))
    }

    /// Replaces the value of each field, at any depth, for which `replace` has an answer.
    pub fn rewrite(&self, object: &Value, replace: &impl Fn(&Field, &Value) -> Option<Value>) -> Value {
        object.map_children(|index, _, value| {
            let field = &self.fields[index];
            replace(field, value)
                .unwrap_or_else(|| field.ty.map_objects(value, &mut |block, object| block.rewrite(object, replace)))
        })
    }
}
