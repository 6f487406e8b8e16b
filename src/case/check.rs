//! What makes a case well formed. Its configs may still be invalid: refusing those is up to the
//! engines, and is compared.

use super::{Case, Fail, Op, Role, Step};
use crate::schema::{Block, Field, ID, Packaging, Problem, Schema, Sdk};
use crate::value::{Literal, Literals, Path, Phase};

/// The time to explain a case grows with the square of its steps.
const MAX_STEPS: usize = 10_000;

/// A week, in minutes.
const MAX_TIMEOUT: u32 = 7 * 24 * 60;

impl Case {
    pub fn check(&self) -> Result<(), Problem> {
        if self.schemas.is_empty() {
            return Err(Problem::new(&Path::key("schemas"), "a case needs at least one schema"));
        }
        if self.steps.is_empty() {
            return Err(Problem::new(&Path::key("steps"), "a case needs at least one step"));
        }
        if self.steps.len() > MAX_STEPS {
            let cause = format!("a case has at most {MAX_STEPS} steps, and this one has {}", self.steps.len());
            return Err(Problem::new(&Path::key("steps"), cause));
        }
        for (index, schema) in self.schemas.iter().enumerate() {
            schema.check(&mut Path::key("schemas").join(index))?;
        }
        let mut steps = self.steps.iter().enumerate();
        steps.try_for_each(|(index, step)| self.check_step(index, step, &Path::key("steps").join(index)))
    }

    fn check_step(&self, index: usize, step: &Step, path: &Path) -> Result<(), Problem> {
        let refuse = |key: &str, cause: &str| Err(Problem::new(&path.join(key), cause));
        let Some(schema) = self.schemas.get(step.schema) else {
            return refuse("schema", &format!("the last index of `schemas` is {}", self.schemas.len() - 1));
        };
        let is_resource = step.op.role() == Role::Resource;
        let misplaced = [
            ("op", step.op == Op::Refresh && index == 0, "there is nothing to refresh yet"),
            ("op", step.op == Op::Destroy && index == 0, "there is nothing to destroy yet"),
            ("op", step.op == Op::Import && index > 0, "only the first step can import"),
            (
                "op",
                step.op.role() != self.steps[0].op.role(),
                "a case is about one resource, one data source or the provider's configuration, so `lookup` and `configure` mix with no other step",
            ),
            ("config", !step.op.has_config() && !step.config.is_empty(), "a refresh or a destroy takes no config"),
            (
                "writes",
                matches!(step.op, Op::Destroy | Op::Configure) && !step.writes.is_empty(),
                "the provider writes nothing in this step",
            ),
            ("ignore_changes", step.op != Op::Up && !step.ignore_changes.is_empty(), "only `up` can ignore changes"),
            (
                "fail",
                step.fail.is_some() && (step.automatic || step.stored.is_some()),
                "only a step that both sides take can fail",
            ),
            (
                "fail",
                step.fail == Some(Fail::Silently)
                    && !(step.op == Op::Lookup
                        && schema.sdk == Sdk::Framework
                        && schema.flags.packaging != Packaging::Muxed),
                "only a `lookup` on the framework, without the muxer, can fail `silently`",
            ),
            (
                "timeout",
                step.timeout.is_some() && !(step.op == Op::Up && schema.timeouts),
                "only `up` takes a timeout, and only if the schema has `timeouts`",
            ),
            (
                "timeout",
                step.timeout.is_some_and(|minutes| !(1..=MAX_TIMEOUT).contains(&minutes)),
                "a timeout is from 1 to 10,080 minutes",
            ),
            ("without_raw_state", step.without_raw_state && (index == 0 || !is_resource), "there is no state yet"),
            ("automatic", step.automatic && step.op != Op::Refresh, "only a refresh can be automatic"),
            ("json_encoded", step.json_encoded && step.op != Op::Configure, "only `configure` sends JSON"),
            (
                "stored",
                step.stored.is_some() && (index > 0 || step.op != Op::Up),
                "only a first `up` can stand for stored state",
            ),
        ];
        if let Some((key, _, cause)) = misplaced.into_iter().find(|(_, broken, _)| *broken) {
            return refuse(key, cause);
        }
        if let Some(cause) = role_rule(schema, step) {
            return refuse("op", cause);
        }
        let stored = step.stored.iter().flat_map(|stored| stored.inputs.values().chain(stored.outputs.values()));
        if stored.into_iter().any(is_unsettled) {
            return refuse("stored", "a stack holds nothing unknown");
        }
        for (name, literal) in &step.config {
            if literal.any(&mut |inner| *inner == Literal::Unknown) {
                return Err(Problem::new(&path.join("config").join(name), "an unknown in a config needs `then`"));
            }
        }
        check_blocks(&schema.root, &step.config, &mut path.join("config"))?;
        for (position, ignored) in step.ignore_changes.iter().enumerate() {
            if schema.root.type_at(ignored).is_none() {
                let cause = format!("`{ignored}` is not a path of the schema outside its sets");
                return Err(Problem::new(&path.join("ignore_changes").join(position), cause));
            }
        }
        check_writes(schema, step, &mut path.join("writes"))
    }
}

fn is_unsettled(literal: &Literal) -> bool {
    literal.any(&mut |inner| matches!(inner, Literal::Unknown | Literal::Later(_)))
}

/// What a data source or a provider's configuration cannot have.
fn role_rule(schema: &Schema, step: &Step) -> Option<&'static str> {
    let (root, configures) = (&schema.root, step.op == Op::Configure);
    let is_for_resources = |field: &Field| {
        let own = &field.behaviours;
        field.write_only
            || field.is_asset()
            || field.bridged.auto_name
            || field.bridged.is_id
            || field.bridged.output_default.is_some()
            || own.on_plan.is_some()
            || own.on_read.is_some()
            || own.semantic_equality.is_some()
            || (schema.sdk == Sdk::Framework && field.default.is_some())
    };
    Some(match () {
        () if step.op.role() == Role::Resource => return None,
        () if step.config.values().any(is_unsettled) => "only a resource's config can hold an unknown",
        () if root.any(&is_for_resources) || schema.timeouts => {
            "only a resource has write-only fields, assets, auto-names, `is_id`, `on_plan`, `on_read`, `semantic_equality`, `timeouts` and the framework's defaults"
        }
        () if !configures => return None,
        () if root.any(&|field| field.is_computed() && !field.implicit) => {
            "a provider's configuration has nothing computed"
        }
        () if root.declared().any(|field| [ID, "alias", "version", "source"].contains(&field.name.as_str())) => {
            "a provider's configuration has no field named `id`, `alias`, `source` or `version`"
        }
        () if schema.flags.packaging == Packaging::Muxed => "the configuration of a muxed provider is not supported",
        () => return None,
    })
}

fn check_writes(schema: &Schema, step: &Step, path: &mut Path) -> Result<(), Problem> {
    schema.root.fit(&step.writes, path)?;
    if let Some(name) =
        step.writes.keys().find(|name| schema.root.find(name).is_some_and(|field| field.any(&Field::is_asset)))
    {
        return Err(Problem::new(&path.join(name), "a provider cannot write a field that is or holds an asset"));
    }
    let mut unwritable = |literal: &Literal| match literal {
        Literal::Later(_) | Literal::Secret(_) => true,
        Literal::Unknown => schema.sdk == Sdk::Sdkv2,
        _ => false,
    };
    match step.writes.iter().find(|(_, literal)| literal.any(&mut unwritable)) {
        Some((name, _)) => Err(Problem::new(&path.join(name), "this SDK cannot write that marker")),
        None => Ok(()),
    }
}

/// HCL can leave the number of blocks unknown, or their attributes, but not one block.
fn check_blocks(block: &Block, config: &Literals, path: &mut Path) -> Result<(), Problem> {
    let blocks = block.fields.iter().filter(|field| field.is_block());
    blocks.filter_map(|field| Some((field, field.ty.nested()?, config.get(&field.name)?))).try_for_each(
        |(field, inner, literal)| {
            let one = |literal: &Literal, path: &mut Path| match (literal.during(Phase::Preview), literal.bare()) {
                (Literal::Unknown, _) => Err(Problem::new(path, "a single block cannot be unknown")),
                (_, Literal::Map(body)) => check_blocks(inner, body, path),
                _ => Ok(()),
            };
            path.within(&field.name, |path| match (field.ty.element(), literal.bare()) {
                (None, _) => one(literal, path),
                (_, Literal::List(items)) => {
                    items.iter().enumerate().try_for_each(|(index, item)| path.within(index, |path| one(item, path)))
                }
                _ => Ok(()),
            })
        },
    )
}
