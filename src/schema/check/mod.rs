//! The rules by which each SDK accepts a schema.

mod behaviours;

use super::{Behaviours, Block, Field, ID, Mode, Override, Presence, Problem, Rules, Schema, Sdk, Type, fit};
use crate::value::{Literal, Path, Segment};

/// Terraform's own arguments and blocks of a resource.
const RESERVED: [&str; 7] = ["connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"];

/// What encloses a field.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    nested: bool,
    in_set: bool,
    /// Directly in the elements of a set that no other set holds.
    in_outermost_set: bool,
    in_defaulted: bool,
    in_collection: bool,
    in_computed: bool,
    in_plain: bool,
    in_write_only: bool,
}

impl Schema {
    /// `path` is where the schema stands in its document.
    pub fn check(&self, path: &mut Path) -> Result<(), Problem> {
        self.check_block(&self.root, Surroundings::default(), path)?;
        behaviours::check_resource(self, path)
    }

    fn check_block(&self, block: &Block, around: Surroundings, path: &mut Path) -> Result<(), Problem> {
        path.within("fields", |path| {
            block
                .declared()
                .try_for_each(|field| path.within(&field.name, |path| self.check_field(field, around, path)))
        })
    }

    fn check_field(&self, field: &Field, around: Surroundings, path: &mut Path) -> Result<(), Problem> {
        let broken = common_rule(field, around).or_else(|| match self.sdk {
            Sdk::Sdkv2 => sdkv2_rule(field, around),
            Sdk::Framework => framework_rule(field, around),
        });
        if let Some(rule) = broken.or_else(|| behaviours::field_rule(self, field, around)) {
            return Err(Problem::new(path, rule));
        }
        for default in field.default.iter().chain(&field.bridged.default).chain(&field.bridged.output_default) {
            path.within("default", |path| fit(&field.ty, default, path))?;
        }
        for reference in field.rules.references() {
            if let Some(rule) = self.reference_rule(field, reference) {
                return Err(Problem::new(path, format!("the reference `{}` {rule}", reference.dotted())));
            }
        }
        let Some(block) = field.ty.innermost_block() else { return Ok(()) };
        let inside = Surroundings {
            nested: true,
            in_set: around.in_set || matches!(field.ty, Type::Set(_)),
            in_outermost_set: !around.in_set && matches!(field.ty, Type::Set(_)) && field.ty.nested().is_some(),
            in_defaulted: around.in_defaulted || field.default.is_some(),
            in_collection: around.in_collection || field.ty.element().is_some(),
            in_computed: around.in_computed || field.is_computed(),
            in_plain: self.sdk == Sdk::Framework && (field.mode == Mode::Plain || field.ty.nested().is_none()),
            in_write_only: field.write_only,
        };
        self.check_block(block, inside, path)
    }

    fn reference_rule(&self, from: &Field, reference: &Path) -> Option<&'static str> {
        let along = self.root.fields_along(reference);
        let Some((target, parents)) = along.split_last() else { return Some("names no field") };
        let mut spelling = Vec::new();
        for parent in parents {
            spelling.push(Segment::from(&parent.name));
            match &parent.ty {
                Type::Object(_) if parent.mode != Mode::Plain => {}
                Type::List(_) if parent.max_items == Some(1) && parent.ty.nested().is_some() => spelling.push(0.into()),
                _ => return Some("may only pass through single objects and one-item lists of blocks"),
            }
        }
        spelling.push(Segment::from(&target.name));
        first_broken([
            (spelling != reference.segments() || target.implicit, "names no field"),
            (target.is_declared_required(), "names a required field"),
            (std::ptr::eq(*target, from) && from.rules.conflicts_with.contains(reference), "conflicts with itself"),
        ])
    }
}

fn first_broken<const N: usize>(rules: [(bool, &'static str); N]) -> Option<&'static str> {
    rules.into_iter().find_map(|(broken, rule)| broken.then_some(rule))
}

fn is_plain_data(literal: &Literal) -> bool {
    !literal.any(&mut |inner| {
        matches!(inner, Literal::Unknown | Literal::Later(_) | Literal::Secret(_) | Literal::TypedNull(_))
    })
}

fn has_type(ty: &Type, test: fn(&Type) -> bool) -> bool {
    test(ty) || ty.element().is_some_and(|element| has_type(element, test))
}

fn common_rule(field: &Field, around: Surroundings) -> Option<&'static str> {
    let name = field.name.as_str();
    let well_named = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let bridged = &field.bridged;
    let bridged_default = bridged.default.is_some() || bridged.auto_name;
    first_broken([
        (!well_named, "a name has only lowercase letters, digits and underscores, and does not start with a digit"),
        (name.starts_with("__"), "names that start with two underscores belong to the bridge"),
        (!around.nested && RESERVED.contains(&name), "Terraform reserves this name"),
        (name == "dynamic" && field.is_block(), "Terraform reserves this name for dynamic blocks"),
        (!around.nested && name == ID && field.ty != Type::String, "`id` must be a string"),
        (field.is_required() && field.default.is_some(), "a required field has no default"),
        (
            !field.default.iter().chain(&bridged.default).chain(&bridged.output_default).all(is_plain_data),
            "a default is never unknown or secret",
        ),
        (field.max_items.is_some_and(|max| max < field.min_items), "`min_items` is above `max_items`"),
        (field.rules.non_empty && field.ty != Type::String, "only strings can be validated as `non_empty`"),
        (field.write_only && field.is_computed(), "a write-only field cannot be computed"),
        (field.write_only && field.default.is_some(), "a write-only field has no default"),
        (field.write_only && (around.in_set || matches!(field.ty, Type::Set(_))), "a set holds nothing write-only"),
        (field.write_only && around.in_computed, "a computed field holds nothing write-only"),
        (bridged.max_items_one.is_some() && !field.ty.is_sequence(), "`max_items_one` is for lists and sets"),
        (bridged.auto_name && field.ty != Type::String, "`auto_name` is for strings"),
        (bridged.auto_name && bridged.default.is_some(), "`auto_name` excludes a Pulumi-side default"),
        (bridged_default && !field.ty.is_scalar(), "a Pulumi-side default is for scalars"),
        (bridged_default && !field.presence.is_settable(), "a Pulumi-side default is for settable fields"),
        (bridged.name.as_ref().is_some_and(|name| name.is_empty()), "a Pulumi name cannot be empty"),
    ])
}

fn sdkv2_rule(field: &Field, around: Surroundings) -> Option<&'static str> {
    let sized = field.min_items > 0 || field.max_items.is_some();
    let related = !field.rules.conflicts_with.is_empty() || !field.rules.exactly_one_of.is_empty();
    let map_of_objects = |ty: &Type| matches!(ty, Type::Map(_)) && ty.nested().is_some();
    first_broken([
        (has_type(&field.ty, |ty| *ty == Type::Dynamic), "SDKv2 has no dynamic type"),
        (matches!(field.ty, Type::Object(_)), "SDKv2 has no object type: use a list with `max_items` 1"),
        (has_type(&field.ty, map_of_objects), "SDKv2 has no maps of blocks"),
        (field.mode == Mode::Plain, "SDKv2 has no plain objects: give the list or set `fields`"),
        (!field.plan_modifiers.is_empty(), "SDKv2 has no plan modifiers"),
        (
            field.default.is_some() && !field.ty.is_scalar() && !field.behaviours.default_is_func,
            "in SDKv2 only scalars have a `default`: use `default_func`",
        ),
        (field.default.is_some() && field.is_computed(), "in SDKv2 a computed field has no default"),
        (sized && !field.ty.is_sequence(), "in SDKv2 only lists and sets have size limits"),
        (field.is_declared_required() && related, "a required field has no `conflicts_with` or `exactly_one_of`"),
        (
            field.presence == Presence::Computed && (sized || related || field.rules.non_empty),
            "a computed-only field has no size limits or validation",
        ),
        (field.write_only && !field.ty.is_scalar(), "in SDKv2 only scalars can be write-only"),
        (field.write_only && field.force_new, "a write-only field cannot be `force_new`"),
        (!around.nested && field.name == "timeouts", "SDKv2 keeps a top-level `timeouts` for itself"),
        (!around.nested && field.name == ID && !field.is_computed(), "in SDKv2 `id` must be computed"),
    ])
}

fn framework_rule(field: &Field, around: Surroundings) -> Option<&'static str> {
    let sized = field.min_items > 0 || field.max_items.is_some();
    let dynamic = |ty: &Type| *ty == Type::Dynamic;
    let has_behaviour = || {
        field.presence != Presence::Optional
            || field.sensitive
            || field.write_only
            || sized
            || field.default.is_some()
            || field.rules != Rules::default()
            || !field.plan_modifiers.is_empty()
            || field.behaviours != Behaviours::default()
            || field.bridged != Override::default()
    };
    let attribute_only = field.is_computed() || field.sensitive || field.write_only || field.default.is_some();
    first_broken([
        (around.in_plain && has_behaviour(), "a field of a plain object has only a type"),
        (field.is_block() && attribute_only, "a framework block is never computed, sensitive, write-only or defaulted"),
        (sized && field.ty.element().is_none(), "only collections have size limits"),
        (
            field.ty.element().is_some_and(|element| has_type(element, dynamic))
                || around.in_collection && dynamic(&field.ty),
            "a collection holds nothing dynamic",
        ),
        (dynamic(&field.ty) && field.default.is_some(), "a dynamic attribute has no default"),
        (around.in_write_only && !around.in_plain && !field.write_only, "all inside a write-only field is write-only"),
    ])
}
