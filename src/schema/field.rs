//! One field of a schema, and its type.

use serde::{Deserialize, Serialize};

use super::{AUTO_NAME, Behaviours, Block, ID, Sdk};
use crate::value::{Literal, Path, Text, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    String,
    Bool,
    Int,
    Float,
    Dynamic,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Block),
}

/// How a field's nested objects are declared and written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Block,
    /// Also the mode of every field that has no nested objects.
    Attribute,
    /// Framework only: the nested fields have types and nothing else.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Required,
    Optional,
    OptionalComputed,
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PlanModifier {
    RequiresReplace,
    RequiresReplaceIfConfigured,
    UseStateForUnknown,
}

/// Validation beyond presence and size. Paths start at the resource.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    pub conflicts_with: Vec<Path>,
    pub exactly_one_of: Vec<Path>,
    pub required_with: Vec<Path>,
    pub non_empty: bool,
}

/// A type that a program uses in place of the field's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PulumiType {
    /// For an int: its digits.
    String,
    /// For a string: an asset with that content. The provider gets a file.
    Asset,
}

/// What the bridged provider says about a field, on top of the Terraform provider.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Override {
    pub name: Option<Text>,
    pub max_items_one: Option<bool>,
    pub default: Option<Literal>,
    /// The default comes from an environment variable.
    pub from_env: bool,
    pub auto_name: bool,
    pub pulumi_type: Option<PulumiType>,
    /// The resource's Pulumi ID is this field's value.
    pub is_id: bool,
    /// What a callback puts in the outputs wherever the state has null.
    pub output_default: Option<Literal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Text,
    pub ty: Type,
    pub mode: Mode,
    pub presence: Presence,
    /// SDKv2 only; the framework has a plan modifier for it.
    pub force_new: bool,
    pub sensitive: bool,
    pub write_only: bool,
    pub default: Option<Literal>,
    pub min_items: usize,
    pub max_items: Option<usize>,
    pub rules: Rules,
    pub plan_modifiers: Vec<PlanModifier>,
    pub behaviours: Behaviours,
    pub bridged: Override,
    /// Added by the SDK rather than declared.
    pub implicit: bool,
}

impl Type {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::String | Self::Bool | Self::Int | Self::Float)
    }

    /// A list or a set.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_))
    }

    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    pub fn element_mut(&mut self) -> Option<&mut Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// What lies under any number of collections.
    pub fn leaf(&self) -> &Self {
        self.element().map_or(self, Self::leaf)
    }

    pub fn leaf_mut(&mut self) -> &mut Self {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.leaf_mut(),
            leaf => leaf,
        }
    }

    /// The block of an object, or of a collection's object elements.
    pub fn nested(&self) -> Option<&Block> {
        match self.element().unwrap_or(self) {
            Self::Object(block) => Some(block),
            _ => None,
        }
    }

    /// The block under any number of collections.
    pub fn innermost_block(&self) -> Option<&Block> {
        match self {
            Self::Object(block) => Some(block),
            other => other.element()?.innermost_block(),
        }
    }

    pub fn innermost_block_mut(&mut self) -> Option<&mut Block> {
        match self {
            Self::Object(block) => Some(block),
            other => other.element_mut()?.innermost_block_mut(),
        }
    }

    /// A list or set of this type.
    pub fn sequence(&self, items: impl IntoIterator<Item = Value>) -> Value {
        match self {
            Self::Set(_) => Value::set(items),
            _ => Value::List(items.into_iter().collect()),
        }
    }

    /// The empty collection, or null for any other type.
    pub fn empty(&self) -> Value {
        match self {
            Self::List(_) => Value::List(Default::default()),
            Self::Set(_) => Value::Set(Default::default()),
            Self::Map(_) => Value::Map(Default::default()),
            _ => Value::Null,
        }
    }

    /// A value of this type with each of its outermost objects replaced.
    pub fn map_objects(&self, value: &Value, change: &mut impl FnMut(&Block, &Value) -> Value) -> Value {
        match (self, self.element()) {
            (Self::Object(block), _) if matches!(value, Value::Object(_)) => change(block, value),
            (_, Some(element)) if element.innermost_block().is_some() => {
                value.map_children(|_, _, child| element.map_objects(child, change))
            }
            _ => value.clone(),
        }
    }
}

impl Presence {
    pub fn is_computed(self) -> bool {
        matches!(self, Self::OptionalComputed | Self::Computed)
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::Optional | Self::OptionalComputed)
    }

    /// Whether a config may set the field.
    pub fn is_settable(self) -> bool {
        self != Self::Computed
    }
}

impl Rules {
    pub fn references(&self) -> impl Iterator<Item = &Path> {
        self.conflicts_with.iter().chain(&self.exactly_one_of).chain(&self.required_with)
    }
}

impl Override {
    /// Whether the bridge supplies a value when a program gives none.
    pub fn supplies_value(&self) -> bool {
        self.auto_name || self.default.is_some()
    }

    pub fn supplied_value(&self) -> Option<Literal> {
        if self.auto_name { Some(AUTO_NAME.into()) } else { self.default.clone() }
    }
}

impl Field {
    pub fn new(name: impl Into<Text>, ty: Type, presence: Presence) -> Self {
        Self {
            name: name.into(),
            mode: if ty.nested().is_some() { Mode::Block } else { Mode::Attribute },
            ty,
            presence,
            force_new: false,
            sensitive: false,
            write_only: false,
            default: None,
            min_items: 0,
            max_items: None,
            rules: Rules::default(),
            plan_modifiers: Vec::new(),
            behaviours: Behaviours::default(),
            bridged: Override::default(),
            implicit: false,
        }
    }

    pub(super) fn implicit_id(sdk: Sdk) -> Self {
        let (presence, plan_modifiers) = match sdk {
            Sdk::Sdkv2 => (Presence::OptionalComputed, vec![]),
            Sdk::Framework => (Presence::Computed, vec![PlanModifier::UseStateForUnknown]),
        };
        Self { plan_modifiers, implicit: true, ..Self::new(ID, Type::String, presence) }
    }

    pub(super) fn resolve(&mut self, sdk: Sdk, parent: Mode) {
        // Only blocks hold blocks, and a block is something that a config writes.
        let cannot_be_block = self.presence == Presence::Computed || matches!(self.ty, Type::Map(_));
        self.mode = match self.ty.nested() {
            None => Mode::Attribute,
            Some(_) if cannot_be_block => self.mode.max(parent).max(Mode::Attribute),
            Some(_) => self.mode.max(parent),
        };
        if sdk == Sdk::Framework {
            if std::mem::take(&mut self.force_new) && !self.requires_replace() {
                self.plan_modifiers.push(PlanModifier::RequiresReplace);
            }
            if self.default.is_some() && self.presence == Presence::Optional {
                self.presence = Presence::OptionalComputed;
            }
        }
    }

    /// The least mode that a field inside this one can have.
    pub fn mode_inside(&self, sdk: Sdk) -> Mode {
        if sdk == Sdk::Framework && self.ty.nested().is_none() { Mode::Plain } else { self.mode }
    }

    /// Whether Pulumi shows this list or set as its one item.
    pub fn is_flattened(&self, sdk: Sdk) -> bool {
        // The bridge finds a framework's size limit only on lists of blocks, in their validators' descriptions.
        let limit_visible = sdk == Sdk::Sdkv2 || (self.is_block() && matches!(self.ty, Type::List(_)));
        self.ty.is_sequence() && self.bridged.max_items_one.unwrap_or(limit_visible && self.max_items == Some(1))
    }

    pub fn is_block(&self) -> bool {
        self.mode == Mode::Block
    }

    pub fn is_computed(&self) -> bool {
        self.presence.is_computed()
    }

    /// As the provider's code has it, whatever Terraform is told.
    pub fn is_declared_required(&self) -> bool {
        self.is_required() || self.behaviours.is_declared_required
    }

    pub fn is_required(&self) -> bool {
        self.presence == Presence::Required
    }

    pub fn requires_replace(&self) -> bool {
        self.force_new || self.plan_modifiers.contains(&PlanModifier::RequiresReplace)
    }

    pub fn is_asset(&self) -> bool {
        self.bridged.pulumi_type == Some(PulumiType::Asset)
    }

    /// Whether it, or a field inside it, passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.ty.innermost_block().is_some_and(|block| block.any(test))
    }

    /// Whether this many elements respect the field's size limits.
    pub fn allows_size(&self, size: usize) -> bool {
        size >= self.min_items && self.max_items.is_none_or(|max| size <= max)
    }

    /// What Terraform makes of the field when a config leaves it out.
    pub fn omitted(&self) -> Value {
        if self.is_block() { self.ty.empty() } else { Value::Null }
    }
}
