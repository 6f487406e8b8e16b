//! What makes a case well formed. Its configs may still be invalid: refusing those is up to the
//! engines, and is compared.

use super::{Case, Op, Step};
use crate::schema::{Block, Problem, Schema, Sdk};
use crate::value::{Literal, Literals, Path, Phase};

/// The time to explain a case grows with the square of its steps.
const MAX_STEPS: usize = 10_000;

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
        match step.op {
            Op::Refresh if index == 0 => return refuse("op", "there is nothing to refresh yet"),
            Op::Import if index > 0 => return refuse("op", "only the first step can import"),
            Op::Refresh if !step.config.is_empty() => return refuse("config", "a refresh takes no config"),
            Op::Refresh | Op::Import if !step.ignore_changes.is_empty() => {
                return refuse("ignore_changes", "only `up` can ignore changes");
            }
            _ => {}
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

fn check_writes(schema: &Schema, step: &Step, path: &mut Path) -> Result<(), Problem> {
    schema.root.fit(&step.writes, path)?;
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
