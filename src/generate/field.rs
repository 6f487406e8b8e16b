//! Schemas: their fields' types, and how each field behaves.

use super::around::Around;
use super::dice::Dice;
use super::{Feature, behaviour, bridging, name, relation, repair};
use crate::schema::{Block, Field, ID, Mode, PlanModifier, Presence, Schema, Sdk, Type};
use crate::sorted::Sort;
use crate::value::Text;

const FIELD_COUNTS: [usize; 16] = [1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 8, 9, 11, 13, 15, 18];
const MAX_DEPTH: usize = 4;
const MAX_NESTED_FIELDS: usize = 6;

type Collection = fn(Box<Type>) -> Type;

pub fn schema(dice: &mut Dice, sdk: Sdk) -> Schema {
    dice.next_part();
    let count = dice.pick(&FIELD_COUNTS);
    let mut fields = block(dice, count, Around::root(sdk)).fields;
    dice.next_part();
    if sdk == Sdk::Sdkv2 && dice.has(Feature::ChangedDefault) && dice.aims(50) {
        let name = name::for_field(dice, &fields, Around::root(sdk));
        fields.extend(name.map(|name| set_of_rules(dice, name)));
    }
    if dice.uses(Feature::DeclaredId) {
        fields.push(declared_id(dice, sdk));
    }
    if sdk == Sdk::Framework && dice.uses(Feature::Timeouts) {
        let limits = ["create", "delete"].map(|name| Field::new(name, Type::String, Presence::Optional));
        fields.push(Field::new(name::TIMEOUTS, Type::Object(Block { fields: limits.into() }), Presence::Optional));
    }
    if dice.has(Feature::StoredState) {
        fields.retain(|field| matches!(field.ty, Type::String | Type::Bool) && !field.name.contains('_'));
        fields.push(Field::new("region", Type::String, Presence::Optional));
    }
    let mut schema = Schema::new(sdk, fields);
    bridging::add(dice, &mut schema);
    relation::add(dice, &mut schema);
    behaviour::add(dice, &mut schema);
    schema
}

/// The shape in which real providers have most of their nested defaults, and which chance seldom puts together.
fn set_of_rules(dice: &mut Dice, name: Text) -> Field {
    let mut mode = Field::new("mode", scalar_type(dice), Presence::Optional);
    mode.default = Some(repair::new_value(dice, &mode, Around::root(Sdk::Sdkv2)));
    let rule = Block { fields: vec![Field::new("key", Type::String, Presence::Required), mode] };
    Field {
        mode: Mode::Block,
        ..Field::new(name, Type::Set(Type::Object(rule).into()), dice.pick(&[Presence::Required, Presence::Optional]))
    }
}

fn declared_id(dice: &mut Dice, sdk: Sdk) -> Field {
    let mut id = Field::new(ID, Type::String, dice.pick(&[Presence::Computed, Presence::OptionalComputed]));
    if sdk == Sdk::Framework && dice.uses(Feature::UseStateForUnknown) {
        id.plan_modifiers.push(PlanModifier::UseStateForUnknown);
    }
    id.sensitive = sdk == Sdk::Framework && dice.uses(Feature::Sensitive);
    id
}

/// A block with this many fields, counted at any depth.
fn block(dice: &mut Dice, mut count: usize, around: Around) -> Block {
    let mut fields = Vec::with_capacity(count + 1);
    while count > 0
        && let Some(name) = name::for_field(dice, &fields, around)
    {
        count -= 1;
        fields.push(field(dice, name, &mut count, around));
        if around.depth == 0 {
            dice.next_field();
        }
    }
    fields.order_by(|a, b| a.name.cmp(&b.name));
    Block { fields }
}

/// `spare` is the number of fields left to nest in this one or to follow it.
pub fn field(dice: &mut Dice, name: Text, spare: &mut usize, around: Around) -> Field {
    let nests = *spare > 0 && around.depth < MAX_DEPTH && dice.percent(dice.weights().nested);
    let (ty, mode) = if nests { nested_type(dice, around) } else { (leaf_type(dice, around), Mode::Attribute) };
    let mut field = Field::new(name, ty, Presence::Optional);
    field.mode = mode;
    let behaves = around.mode != Mode::Plain;
    if behaves {
        choose_presence(dice, &mut field, around);
        choose_limits(dice, &mut field);
        choose_planning(dice, &mut field, around);
    }
    let inside = around.inside(&field);
    if let Some(nested) = field.ty.innermost_block_mut() {
        let count = 1 + dice.below(MAX_NESTED_FIELDS.min(*spare));
        *spare -= count;
        *nested = block(dice, count, inside);
    }
    if behaves && may_default(&field, around) && dice.uses(Feature::Default) && plans_safely(dice, around) {
        field.default = Some(repair::new_value(dice, &field, around));
    }
    field
}

fn collection(dice: &mut Dice, maps: bool) -> Collection {
    let weights = dice.weights();
    let map = if maps { weights.map } else { 0 };
    dice.weighted::<Collection>(&[(weights.list, Type::List), (weights.set, Type::Set), (map, Type::Map)])
}

/// A type whose block is still empty, and its mode.
fn nested_type(dice: &mut Dice, around: Around) -> (Type, Mode) {
    let mode = around.mode.max(if around.is_framework() && dice.uses(Feature::PlainObject) {
        Mode::Plain
    } else if dice.uses(Feature::AttributeMode) {
        Mode::Attribute
    } else {
        Mode::Block
    });
    let object = Type::Object(Block::default());
    if around.is_framework() && dice.percent(30) {
        return (object, mode);
    }
    let maps = around.is_framework() && mode != Mode::Block;
    let ty = if around.in_write_only { Type::List } else { collection(dice, maps) }(object.into());
    if mode == Mode::Plain && dice.uses(Feature::NestedCollection) && dice.percent(40) {
        return (Type::List(ty.into()), Mode::Attribute);
    }
    (ty, mode)
}

fn leaf_type(dice: &mut Dice, around: Around) -> Type {
    if around.is_framework() && !around.in_collection && dice.uses(Feature::Dynamic) {
        Type::Dynamic
    } else if !dice.percent(dice.weights().collection) {
        scalar_type(dice)
    } else {
        match collection_type(dice, around, 1) {
            Type::Set(element) if around.in_write_only => Type::List(element),
            ty => ty,
        }
    }
}

fn collection_type(dice: &mut Dice, mut around: Around, layer: usize) -> Type {
    // Inside another collection, real providers mostly have maps.
    let wrap = if layer > 1 && dice.percent(50) { Type::Map } else { collection(dice, true) };
    let mut ty = wrap(Type::String.into());
    around.in_set |= matches!(ty, Type::Set(_));
    let deeper = layer < 3 && dice.uses(Feature::NestedCollection) && (layer == 1 || dice.percent(25));
    let element = if deeper {
        collection_type(dice, around, layer + 1)
    } else if dice.percent(60) {
        scalar_type(dice)
    } else {
        Type::String
    };
    let panics = matches!(ty, Type::Map(_)) && around.map_panics(&element);
    if let Some(place) = ty.element_mut().filter(|_| !panics || dice.has(Feature::SdkPanic)) {
        *place = element;
    }
    ty
}

fn scalar_type(dice: &mut Dice) -> Type {
    let number = dice.weights().number;
    dice.weighted(&[(9, &Type::String), (3, &Type::Bool), (2 * number, &Type::Int), (number, &Type::Float)]).clone()
}

/// The framework pairs set elements by position when it plans, and Terraform refuses many of the
/// results, so sets there get fewer computed and defaulted fields.
fn plans_safely(dice: &mut Dice, around: Around) -> bool {
    !(around.is_framework() && around.in_set) || dice.percent(40)
}

fn choose_presence(dice: &mut Dice, field: &mut Field, around: Around) {
    let only_a_block = around.is_framework() && field.is_block();
    let may_compute = !only_a_block && !around.in_write_only;
    field.presence = if around.in_computed_only {
        Presence::Computed
    } else if may_compute && dice.uses(Feature::Computed) && plans_safely(dice, around) {
        if dice.percent(40) { Presence::Computed } else { Presence::OptionalComputed }
    } else if dice.percent(dice.weights().required) {
        Presence::Required
    } else {
        Presence::Optional
    };
    if field.presence == Presence::Computed {
        field.mode = field.mode.max(Mode::Attribute);
    }
    field.sensitive = !only_a_block && dice.uses(Feature::Sensitive);
    field.write_only = around.in_write_only || may_be_write_only(field, around) && dice.uses(Feature::WriteOnly);
}

fn may_be_write_only(field: &Field, around: Around) -> bool {
    let declarable = match around.sdk {
        Sdk::Sdkv2 => field.ty.is_scalar() && around.mode == Mode::Block,
        Sdk::Framework => !field.is_block() && !matches!(field.ty, Type::Set(_)),
    };
    declarable && !field.is_computed() && !around.in_computed && !around.in_set
}

fn choose_limits(dice: &mut Dice, field: &mut Field) {
    if !field.presence.is_settable() {
        return;
    }
    field.rules.non_empty = field.ty == Type::String && dice.uses(Feature::NonEmpty);
    if !field.ty.is_sequence() {
        return;
    }
    // In real providers, most nested blocks hold one item.
    if dice.uses(Feature::MaxItemsOne) || field.is_block() && dice.uses(Feature::MaxItemsOne) {
        field.max_items = Some(1);
        field.min_items = usize::from(dice.uses(Feature::SizeLimit));
    } else if dice.uses(Feature::SizeLimit) {
        (field.min_items, field.max_items) = dice.pick(&[(1, None), (0, Some(2)), (1, Some(3)), (2, None)]);
        // Two different objects may not exist.
        if matches!(&field.ty, Type::Set(element) if !element.is_scalar()) {
            field.min_items = field.min_items.min(1);
        }
    }
}

fn choose_planning(dice: &mut Dice, field: &mut Field, around: Around) {
    // Whether these have changed is the hardest thing to tell, so they get a second chance.
    let is_hard = matches!(field.ty, Type::Set(_)) || field.presence == Presence::OptionalComputed;
    let chosen = dice.uses(Feature::ForceNew) || is_hard && dice.uses(Feature::ForceNew);
    let replaces = chosen && field.presence.is_settable() && !field.write_only;
    if !around.is_framework() {
        field.force_new = replaces;
        return;
    }
    if replaces {
        field.plan_modifiers.push(PlanModifier::RequiresReplace);
    }
    if field.is_computed() && dice.uses(Feature::UseStateForUnknown) {
        let position = dice.below(field.plan_modifiers.len() + 1);
        field.plan_modifiers.insert(position, PlanModifier::UseStateForUnknown);
    }
}

pub fn may_default(field: &Field, around: Around) -> bool {
    let planned_apart =
        |inner: &Field| inner.is_computed() || inner.default.is_some() || inner.write_only || inner.ty == Type::Dynamic;
    let declarable = match around.sdk {
        Sdk::Sdkv2 => field.ty.is_scalar() && !field.is_computed(),
        Sdk::Framework => {
            !field.is_block()
                && field.ty != Type::Dynamic
                && !field.ty.innermost_block().is_some_and(|block| block.any(&planned_apart))
        }
    };
    declarable && field.presence.is_optional() && !field.write_only && !around.is_resource_id(field)
}
