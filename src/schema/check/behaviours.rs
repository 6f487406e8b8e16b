//! Where a schema may have each behaviour and each setting of the bridge: where the SDKs allow it, and both the models
//! and the probe implement it.

use super::{Surroundings, first_broken};
use crate::schema::{
    Field, Override, Packaging, PlanEffect, PlanRule, Presence, Problem, PulumiType, ReadHabit, Sameness, Schema, Sdk,
    StateChange, Type,
};
use crate::value::{Literal, Path, Segment};

pub fn check_resource(schema: &Schema, path: &Path) -> Result<(), Problem> {
    let (flags, sdkv2) = (schema.flags, schema.sdk == Sdk::Sdkv2);
    let is_overridden =
        || schema.root.any(&|field| field.bridged != Override::default()) || flags.delete_before_replace;
    let broken = first_broken([
        (schema.private_state && sdkv2, "only the framework has `private_state`"),
        (
            schema.timeouts && schema.root.declared().next().is_none(),
            "SDKv2 panics at `timeouts` in a resource without fields",
        ),
        (schema.timeouts && !sdkv2, "only SDKv2 has `timeouts`: in the framework, declare a field of that name"),
        (!schema.upgrade.is_empty() && schema.version == 0, "`upgrade` needs a `version` above 0"),
        (schema.root.fields.iter().filter(|field| field.bridged.is_id).count() > 1, "only one field can be the ID"),
        (flags.packaging == Packaging::Dynamic && is_overridden(), "the dynamic bridge takes no overrides"),
    ]);
    broken.map_or(Ok(()), |rule| Err(Problem::new(path, rule)))?;
    schema.upgrade.iter().enumerate().try_for_each(|(index, migration)| {
        let may_be_gone = matches!(migration.change, StateChange::Drop | StateChange::Require);
        let broken = first_broken([
            (migration.from.is_some() != (migration.change == StateChange::Rename), "`rename` and `from` go together"),
            (!may_be_gone && schema.root.find(&migration.field).is_none(), "the schema has no such field"),
        ]);
        broken.map_or(Ok(()), |rule| Err(Problem::new(&path.join("upgrade").join(index), rule)))
    })
}

pub fn field_rule(schema: &Schema, field: &Field, around: Surroundings) -> Option<&'static str> {
    let (own, sdkv2, is_text) = (&field.behaviours, schema.sdk == Sdk::Sdkv2, field.ty == Type::String);
    let of_sdkv2 = own.default_is_func || own.diff_suppress.is_some() || own.state_func.is_some() || own.in_hash;
    let is_top_block = field.is_block() && !around.nested;
    let suppressible = is_text || (is_top_block && own.diff_suppress == Some(Sameness::Removed));
    let reversible = match (&field.ty, sdkv2) {
        (Type::List(element), true) => element.is_scalar(),
        (ty, _) => !sdkv2 && ty.is_sequence(),
    };
    first_broken([
        (of_sdkv2 && !sdkv2, "`default_func`, `diff_suppress`, `state_func` and `in_hash` are SDKv2's"),
        (of_sdkv2 && !field.presence.is_settable(), "a computed-only field has no behaviour that concerns its config"),
        (
            own.default_is_func
                && field.default.as_ref().is_none_or(|value| value.any(&mut |inner| *inner == Literal::Null)),
            "`default_func` needs a value with no null in it",
        ),
        (
            own.is_declared_required
                && !(own.default_is_func && field.ty.is_scalar() && field.presence == Presence::Optional),
            "a required field has a `default_func` only if it is a scalar",
        ),
        (
            own.diff_suppress.is_some() && !suppressible,
            "`diff_suppress` is for strings, and `removed` for top-level blocks too",
        ),
        (own.state_func.is_some() && (!is_text || around.in_set), "`state_func` is for strings outside sets"),
        (
            own.in_hash && !(is_text && around.in_outermost_set),
            "`in_hash` is for the strings of a set's elements, if no set holds that set",
        ),
        (own.semantic_equality.is_some() && (sdkv2 || !is_text), "`semantic_equality` is for the framework's strings"),
        (own.semantic_equality == Some(Sameness::Removed), "`semantic_equality` is `case` or `json`"),
        (
            own.semantic_equality.is_some() && around.in_defaulted,
            "a field inside one with a default has no `semantic_equality`",
        ),
        (
            (own.on_plan.is_some() || own.on_read.is_some())
                && (around.nested || field.write_only || around.is_id(field)),
            "`on_plan` and `on_read` are for top-level fields, other than `id` and write-only ones",
        ),
        (own.on_read == Some(ReadHabit::Lower) && !is_text, "only a string can be read in lower case"),
        (
            own.on_read == Some(ReadHabit::Reverse) && !reversible,
            "only a list of scalars can be read in reverse, or any list or set of the framework",
        ),
    ])
    .or_else(|| plan_rule(schema, field, own.on_plan.as_ref()?))
    .or_else(|| override_rule(field, around, sdkv2))
}

fn plan_rule(schema: &Schema, field: &Field, rule: &PlanRule) -> Option<&'static str> {
    let other = match rule.of.as_ref().map(Path::segments) {
        None => Some(field),
        Some([Segment::Key(name)]) => schema.root.find(name).filter(|other| !other.implicit && !other.write_only),
        Some(_) => None,
    };
    let Some(other) = other else { return Some("`of` names no top-level field") };
    let is_own = std::ptr::eq(field, other);
    let is_rewritten =
        |field: &Field| field.behaviours.on_plan.as_ref().is_some_and(|rule| rule.effect != PlanEffect::Reject);
    let copies = rule.effect == PlanEffect::Copy;
    let is_simple = |ty: &Type| ty.is_scalar() || (copies && *ty == Type::Map(Type::String.into()));
    first_broken([
        (
            !is_simple(&field.ty) || !is_simple(&other.ty),
            "`on_plan` is for scalars, and `copy` for maps of strings too",
        ),
        (other.is_asset(), "`of` names an asset, which the provider knows only by a path"),
        (!is_own && is_rewritten(other), "`of` names a field whose own plan a rule changes"),
        (copies != rule.condition.is_none(), "`copy` takes no `if`, and every other rule needs one"),
        (
            copies && (field.presence != Presence::Computed || is_own || field.ty != other.ty),
            "`copy` is for a computed-only field, and `of` another of its type",
        ),
        (rule.effect == PlanEffect::Replace && !is_own, "`replace` takes no `of`"),
        (
            matches!(rule.effect, PlanEffect::Compute | PlanEffect::Clear) && !field.is_computed(),
            "`compute` and `clear` are for computed fields",
        ),
    ])
}

fn override_rule(field: &Field, around: Surroundings, sdkv2: bool) -> Option<&'static str> {
    let bridged = &field.bridged;
    let has_other_source = field.is_computed() || field.default.is_some() || bridged.supplies_value();
    // The provider is given a path, whose spelling no case can know.
    let is_compared =
        around.in_set || around.in_defaulted || field.write_only || field.behaviours != Default::default();
    first_broken([
        (
            bridged.output_default.is_some()
                && (!sdkv2 || !field.ty.is_scalar() || around.nested || around.is_id(field)),
            "`output_default` is for SDKv2's top-level scalars, other than `id`",
        ),
        (
            bridged.output_default.as_ref().is_some_and(|value| {
                *value == Literal::Null || field.sensitive || field.write_only || bridged.pulumi_type.is_some()
            }),
            "`output_default` needs a value, and a field that is not sensitive or write-only and has no Pulumi type",
        ),
        (bridged.from_env && bridged.default.is_none(), "`from_env` needs a `default`, which the variable holds"),
        (
            bridged.pulumi_type == Some(PulumiType::String) && field.ty != Type::Int,
            "the Pulumi type `string` is for ints",
        ),
        (bridged.pulumi_type.is_some() && around.in_defaulted, "a field inside one with a default has no Pulumi type"),
        (field.is_asset() && !(sdkv2 && field.ty == Type::String), "the Pulumi type `asset` is for SDKv2's strings"),
        (
            field.is_asset() && (has_other_source || is_compared),
            "an asset is not computed, defaulted, write-only or in a set, and has no behaviours",
        ),
        (
            bridged.is_id
                && (sdkv2 || around.nested || field.ty != Type::String || !field.is_required() || field.write_only),
            "`is_id` is for a required top-level string of the framework",
        ),
    ])
}

impl Surroundings {
    fn is_id(self, field: &Field) -> bool {
        !self.nested && field.name == crate::schema::ID
    }
}
