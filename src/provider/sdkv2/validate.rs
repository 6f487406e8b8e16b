//! The SDK's validation of a config.
//!
//! Upstream: `schemaMap.Validate` in sdk `helper/schema/schema.go`.

use crate::provider::Fault;
use crate::provider::framework::values::written;
use crate::provider::relations::given;
use crate::schema::{Block, Field, Type, convert};
use crate::value::{Path, Segment, Value};

pub const MISSING: &str = "the argument is required";

/// Each broken rule, with the place that the SDK blames.
#[derive(Clone, Default)]
pub struct Complaints(pub Vec<(Path, &'static str)>);

impl Complaints {
    pub fn verdict(&self) -> Result<(), Fault> {
        self.0.first().map_or(Ok(()), |(path, rule)| Err(Fault::Error(format!("{path}: {rule}"))))
    }
}

/// The config has the block's fields, but its values need not have been converted to their types.
/// Anything that is not null counts as given, even an empty list of blocks.
pub fn validate(root: &Block, config: &Value) -> Result<Complaints, Fault> {
    let mut validator = Validator { config, complaints: Complaints::default() };
    validator.object(root, config, &mut Path::default())?;
    Ok(validator.complaints)
}

struct Validator<'a> {
    config: &'a Value,
    complaints: Complaints,
}

impl Validator<'_> {
    fn object(&mut self, block: &Block, object: &Value, path: &mut Path) -> Result<(), Fault> {
        for (index, field) in block.fields.iter().enumerate() {
            let value = object.field(index);
            // A default function's value is validated as if it were written, though no other field sees it.
            let default = field.default.as_ref().filter(|_| field.behaviours.default_is_func && value.is_null());
            let default =
                default.map(
                    |default| {
                        if field.ty.nested().is_some() { field.ty.empty() } else { written(&field.ty, default) }
                    },
                );
            let value = default.as_ref().unwrap_or(value);
            path.within(&field.name, |path| match self.broken_rule(field, value, path) {
                Some(rule) => self.complain(path, rule),
                // One unknown anywhere puts off all checks of the field's value.
                None if value.is_wholly_known() => self.value(&field.ty, value, path),
                None => Ok(()),
            })?;
        }
        Ok(())
    }

    fn broken_rule(&self, field: &Field, value: &Value, path: &Path) -> Option<&'static str> {
        let rules = &field.rules;
        if !rules.exactly_one_of.is_empty() {
            let others = rules.exactly_one_of.iter().filter(|other| *other != path);
            let chosen: Vec<_> =
                others.filter_map(|other| given(self.config, other)).chain(given(self.config, path)).collect();
            if chosen.is_empty() || chosen.iter().filter(|value| value.is_wholly_known()).count() > 1 {
                return Some("exactly one of the group must be given");
            }
        }
        let conflicts = |other| given(self.config, other).is_some_and(|value| !value.is_unknown());
        Some(match value {
            Value::Null if field.is_required() => MISSING,
            Value::Null => return None,
            _ if !field.presence.is_settable() || field.implicit => "the attribute cannot be configured",
            // The field itself is among those that must be in the config, which a default is not.
            _ if !rules.required_with.is_empty()
                && rules.required_with.iter().chain([path]).any(|other| given(self.config, other).is_none()) =>
            {
                "it needs another argument"
            }
            _ if !value.is_wholly_known() => return None,
            _ if rules.conflicts_with.iter().any(conflicts) => "it conflicts with another argument",
            Value::List(items) | Value::Set(items) if !field.allows_size(items.len()) => {
                "the number of items is out of range"
            }
            Value::String(text) if rules.non_empty && text.is_empty() => "the string must not be empty",
            _ => return None,
        })
    }

    fn value(&mut self, ty: &Type, value: &Value, path: &mut Path) -> Result<(), Fault> {
        match (ty, value) {
            (_, Value::Null) => Ok(()),
            (Type::Object(block), Value::Object(_)) => self.object(block, value, path),
            (Type::List(element) | Type::Set(element), Value::List(items) | Value::Set(items)) => {
                let before = self.complaints.0.len();
                for (index, item) in items.iter().enumerate() {
                    path.within(Segment::Index(index), |path| self.value(element, item, path))?;
                }
                // A set takes the blame for its elements.
                if matches!(ty, Type::Set(_)) {
                    self.complaints.0[before..].iter_mut().for_each(|(blamed, _)| blamed.clone_from(path));
                }
                Ok(())
            }
            (Type::Map(element), Value::Map(_))
                if !element.is_scalar() && value.children().any(|inner| !inner.is_null()) =>
            {
                Err(Fault::panic("the SDK cannot validate a map of collections"))
            }
            (Type::Int, Value::Number(number)) if number.as_i64().is_none() => {
                self.complain(path, "it must be a whole number")
            }
            _ if convert(ty, value).is_err() => self.complain(path, "the value has the wrong type"),
            _ => Ok(()),
        }
    }

    fn complain(&mut self, path: &Path, rule: &'static str) -> Result<(), Fault> {
        self.complaints.0.push((path.clone(), rule));
        Ok(())
    }
}
