//! From a schema's JSON to a checked schema.

use super::{FieldJson, OverrideJson, SchemaJson, TypeJson, TypeName, Validator};
use crate::schema::{
    Behaviours, Block, BridgeFlags, Field, Mode, Override, Presence, Problem, Rules, Schema, Sdk, Type,
};
use crate::sorted::SortedMap;
use crate::value::{Path, Text};

impl SchemaJson {
    /// `path` is where the schema stands in its document.
    pub fn read(self, case_sdk: Sdk, path: &Path) -> Result<Schema, Problem> {
        let sdk = self.sdk.unwrap_or(case_sdk);
        let mut schema = Schema::new(sdk, read_block(self.fields, sdk, path)?.fields);
        (schema.version, schema.upgrade) = (self.version, self.upgrade);
        (schema.private_state, schema.timeouts, schema.resource) = (self.private_state, self.timeouts, self.resource);
        schema.flags = BridgeFlags {
            plan_resource_change: self.bridge.plan_resource_change,
            raw_state_delta: self.bridge.raw_state_delta,
            accurate_preview: self.bridge.accurate_preview,
            delete_before_replace: self.bridge.delete_before_replace,
            typed: self.bridge.typed,
            packaging: self.bridge.packaging,
        };
        read_overrides(&mut schema.root, self.bridge.fields, &path.join("bridge"))?;
        Ok(schema)
    }
}

fn read_block(fields: SortedMap<Text, FieldJson>, sdk: Sdk, path: &Path) -> Result<Block, Problem> {
    let fields = fields.into_iter().map(|(name, json)| {
        let path = path.join("fields").join(&name);
        read_field(name, json, sdk, &path)
    });
    Ok(Block { fields: fields.collect::<Result<_, _>>()? })
}

fn read_field(name: Text, json: FieldJson, sdk: Sdk, path: &Path) -> Result<Field, Problem> {
    let presence = match (json.required, json.optional, json.computed) {
        (true, false, false) if json.default_func.is_some() => Presence::Optional,
        (true, false, false) => Presence::Required,
        (false, true, false) => Presence::Optional,
        (false, true, true) => Presence::OptionalComputed,
        (false, false, true) => Presence::Computed,
        // The framework's blocks, and the fields of its plain objects, declare none.
        (false, false, false) if sdk == Sdk::Framework => Presence::Optional,
        (false, false, false) => return Err(Problem::new(path, "set one of `required`, `optional` and `computed`")),
        _ => return Err(Problem::new(path, "`required` excludes `optional` and `computed`")),
    };
    let mode = match (json.mode, &json.fields) {
        (Some(_), None) => return Err(Problem::new(&path.join("mode"), "only a field with `fields` has a mode")),
        (mode, Some(_)) => mode.unwrap_or(Mode::Block),
        (None, None) => Mode::Plain,
    };
    if json.default.is_some() && json.default_func.is_some() {
        return Err(Problem::new(path, "give `default` or `default_func`, not both"));
    }
    let ty = read_type(TypeJson { name: json.name, elem: json.elem, fields: json.fields }, sdk, path)?;
    Ok(Field {
        mode,
        force_new: json.force_new,
        sensitive: json.sensitive,
        write_only: json.write_only,
        behaviours: Behaviours {
            default_is_func: json.default_func.is_some(),
            is_declared_required: json.required && json.default_func.is_some(),
            diff_suppress: json.diff_suppress,
            state_func: json.state_func,
            in_hash: json.in_hash,
            semantic_equality: json.semantic_equality,
            on_plan: json.on_plan,
            on_read: json.on_read,
        },
        default: json.default.or(json.default_func),
        min_items: json.min_items,
        max_items: Some(json.max_items).filter(|&max| max > 0),
        rules: Rules {
            conflicts_with: json.conflicts_with,
            exactly_one_of: json.exactly_one_of,
            required_with: json.required_with,
            non_empty: json.validate == Some(Validator::NonEmpty),
        },
        plan_modifiers: json.plan_modifiers,
        ..Field::new(name, ty, presence)
    })
}

fn read_type(json: TypeJson, sdk: Sdk, path: &Path) -> Result<Type, Problem> {
    let from_fields = json.fields.is_some();
    let inner = match (json.elem, json.fields) {
        (Some(_), Some(_)) => return Err(Problem::new(path, "give `elem` or `fields`, not both")),
        (Some(elem), None) => Some(Box::new(read_type(*elem, sdk, &path.join("elem"))?)),
        (None, Some(fields)) => Some(Box::new(Type::Object(read_block(fields, sdk, path)?))),
        (None, None) => None,
    };
    let name = json.name;
    match (name, inner) {
        (TypeName::String, None) => Ok(Type::String),
        (TypeName::Bool, None) => Ok(Type::Bool),
        (TypeName::Int, None) => Ok(Type::Int),
        (TypeName::Float, None) => Ok(Type::Float),
        (TypeName::Dynamic, None) => Ok(Type::Dynamic),
        (TypeName::List, Some(element)) => Ok(Type::List(element)),
        (TypeName::Set, Some(element)) => Ok(Type::Set(element)),
        (TypeName::Map, Some(element)) => Ok(Type::Map(element)),
        (TypeName::Object, Some(object)) if from_fields => Ok(*object),
        (TypeName::Object, _) => Err(Problem::new(path, "an object needs `fields`")),
        (_, None) => Err(Problem::new(path, format!("a {name} needs `elem` or `fields`"))),
        (_, Some(_)) => Err(Problem::new(path, format!("a {name} has no `elem` or `fields`"))),
    }
}

fn read_overrides(block: &mut Block, overrides: SortedMap<Text, OverrideJson>, path: &Path) -> Result<(), Problem> {
    for (name, json) in overrides {
        let path = path.join("fields").join(&name);
        let field = block.fields.iter_mut().find(|field| field.name == name && !field.implicit);
        let field = field.ok_or_else(|| Problem::new(&path, "the schema has no such field"))?;
        field.bridged = Override {
            name: json.name,
            max_items_one: json.max_items_one,
            default: json.default,
            from_env: json.from_env,
            auto_name: json.auto_name,
            pulumi_type: json.pulumi_type,
            is_id: json.is_id,
            output_default: json.output_default,
        };
        read_overrides(field.ty.innermost_block_mut().unwrap_or(&mut Block::default()), json.fields, &path)?;
    }
    Ok(())
}
