//! The parts of Terraform's planning that a bridge must do too: proposing a new state, ignoring
//! changes, deciding on a replacement, and holding the provider to its config and its plan.
//!
//! Upstream: `ProposedNew` in opentofu `internal/plans/objchange/objchange.go`.
//! Upstream: `NodeAbstractResourceInstance.plan` in opentofu `internal/tofu/node_resource_abstract_instance.go`.

mod compatible;
mod ignore;
mod valid;
mod write_only;

pub use compatible::is_compatible;
pub use ignore::ignore_changes;
pub use valid::is_valid_plan;
pub use write_only::hides_write_only;

use crate::provider::{Fault, Plan};
use crate::schema::{Block, Field, Mode, Schema, Sdk, Type};
use crate::sorted::SortedSet;
use crate::value::{Finder, Path, Value};

/// The config, with each computed attribute that it leaves null taken from the prior state.
pub fn proposed_state(schema: &Schema, prior: &Value, config: &Value) -> Value {
    Proposer { sdk: schema.sdk }.object(&schema.root, prior, config)
}

/// Of the paths at which the provider asks for a replacement, those where something really changes.
fn forcing_paths<'a>(root: &Block, prior: &Value, plan: &'a Plan) -> Result<Vec<&'a Path>, Fault> {
    let mut forcing = Vec::new();
    for path in &plan.replace {
        let write_only = || root.fields_along(path).last().is_some_and(|field| field.write_only);
        let changes = match (prior.at(path), plan.state.at(path)) {
            (None, None) if !passes_unknown(&plan.state, path) => {
                return Err(Fault::Error(format!("the provider asks to replace for {path}, which does not exist")));
            }
            (Some(before), Some(after)) => !before.surely_equals(after) || write_only(),
            // Even a null differs from a value that is missing.
            _ => true,
        };
        forcing.extend(changes.then_some(path));
    }
    Ok(forcing)
}

/// The fields that those paths name, sorted.
pub fn forcing_fields(root: &Block, prior: &Value, plan: &Plan) -> Result<Vec<Path>, Fault> {
    let fields = forcing_paths(root, prior, plan)?.into_iter().map(|path| root.field_path(path));
    Ok(fields.collect::<SortedSet<_>>().into_iter().collect())
}

fn passes_unknown(state: &Value, path: &Path) -> bool {
    let segments = path.segments();
    (1..segments.len()).any(|end| state.at(&segments[..end].iter().cloned().collect()).is_some_and(Value::is_unknown))
}

struct Proposer {
    sdk: Sdk,
}

impl Proposer {
    /// The nested fields that Terraform knows about. To it, an SDKv2 attribute is one opaque value.
    fn nested<'a>(&self, field: &'a Field) -> Option<&'a Block> {
        let visible = field.is_block() || (self.sdk == Sdk::Framework && field.mode == Mode::Attribute);
        field.ty.nested().filter(|_| visible)
    }

    fn object(&self, block: &Block, prior: &Value, config: &Value) -> Value {
        if prior.is_null() && !self.has_unknowns(config) {
            return config.clone();
        }
        config.map_children(|index, _, config| self.field(&block.fields[index], prior.field(index), config))
    }

    fn field(&self, field: &Field, prior: &Value, config: &Value) -> Value {
        let nested = self.nested(field);
        if config.is_null() && field.is_computed() && !field.is_block() {
            // A value that holds something the provider cannot compute must have come from an
            // earlier config, and goes with it.
            let was_configured = field.presence.is_optional() && self.holds_configured(field, prior);
            return if was_configured { config } else { prior }.clone();
        }
        let Some(block) = nested.filter(|block| block.any(&Field::is_computed) || self.has_unknowns(config)) else {
            return config.clone();
        };
        let element = |prior: Option<&Value>, config: &Value| match (prior, config) {
            (None, _) => config.clone(),
            (Some(_), Value::Unknown) if !field.is_block() => block.object(|_, _| Value::Unknown),
            (Some(prior), _) => self.object(block, prior, config),
        };
        match &field.ty {
            Type::Object(_) => self.object(block, prior, config),
            Type::Map(_) => config.map_children(|_, key, config| element(prior.find(key), config)),
            Type::Set(_) => {
                let (priors, mut taken) = (Finder::new(prior.items()), vec![false; prior.items().len()]);
                config.map_children(|_, _, config| {
                    let matching = priors
                        .candidates(config)
                        .find(|&(position, prior)| !taken[position] && self.could_follow(block, prior, config));
                    let Some((position, prior)) = matching else {
                        return element(Some(&Value::Null), config);
                    };
                    taken[position] = true;
                    element(Some(prior), config)
                })
            }
            _ => config.map_children(|index, _, config| element(prior.items().get(index), config)),
        }
    }

    fn has_unknowns(&self, config: &Value) -> bool {
        self.sdk == Sdk::Framework && !config.is_wholly_known()
    }

    fn holds_configured(&self, field: &Field, value: &Value) -> bool {
        let Some(block) = self.nested(field) else { return false };
        let in_object = |object: &Value| {
            let mut fields = block.fields.iter().zip(object.children());
            fields
                .any(|(field, value)| !value.is_null() && (!field.is_computed() || self.holds_configured(field, value)))
        };
        if matches!(field.ty, Type::Object(_)) { in_object(value) } else { value.children().any(in_object) }
    }

    /// Whether a prior set element differs from a configured one only in what was computed.
    fn could_follow(&self, block: &Block, prior: &Value, config: &Value) -> bool {
        if !matches!(config, Value::Object(_) | Value::Unknown) {
            return prior.is_null();
        }
        block.fields.iter().zip(prior.children()).enumerate().all(|(index, (field, prior))| {
            let config = if config.is_unknown() { config } else { config.field(index) };
            match (self.nested(field), &field.ty) {
                _ if prior == config => true,
                (_, Type::Set(_)) => false,
                (None, _) => field.is_computed() && config.is_null(),
                (Some(block), Type::Object(_)) => self.could_follow(block, prior, config),
                // Only the prior value's elements are looked at, so the config may have more.
                (Some(block), _) => {
                    let counterpart = |index: usize| match prior {
                        _ if config.is_unknown() => Some(config),
                        Value::Map(entries) => config.find(&entries[index].0),
                        _ => config.items().get(index),
                    };
                    let mut elements = prior.children().enumerate();
                    elements.all(|(index, prior)| {
                        counterpart(index).is_some_and(|config| self.could_follow(block, prior, config))
                    })
                }
            }
        })
    }
}
