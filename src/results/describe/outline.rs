//! A case and both sides' results, in a few lines.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::case::{Case, Op, Outcome, Step, StepTrace};
use crate::engine::Traces;
use crate::pulumi::Program;
use crate::quirk::{Profile, Switches};
use crate::results::json;
use crate::schema::{Block, Field, Mode, Named, PlanModifier, Presence, Schema, Type};
use crate::value::{Path, Phase};

/// Enough of an error to recognise it by.
const ERROR_LENGTH: usize = 140;

#[derive(Clone, Serialize, Deserialize)]
pub struct Outline {
    /// Indented to show nesting.
    pub schema_lines: Vec<String>,
    pub steps: Vec<StepOutline>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StepOutline {
    pub asked: String,
    /// The config as a Pulumi program, where its names are a real provider's.
    pub program: Option<String>,
    /// What Terraform and Pulumi did, if both got this far.
    pub done: Option<(String, String)>,
}

pub fn outline(case: &Case, traces: &Traces) -> Outline {
    let mut schema_lines = Vec::new();
    for (index, schema) in case.schemas.iter().enumerate() {
        let number = if case.schemas.len() > 1 { format!(" {index}") } else { String::new() };
        schema_lines.push(format!("schema{number} ({})", schema_traits(schema).join(", ")));
        add_block(&mut schema_lines, &schema.root, 1);
    }
    let steps = case.steps.iter().enumerate().map(|(index, step)| StepOutline {
        asked: step_text(case, step),
        program: None,
        done: traces.terraform.steps.get(index).zip(traces.pulumi.steps.get(index)).map(|(terraform, pulumi)| {
            (
                result(
                    terraform,
                    terraform
                        .view
                        .state
                        .as_ref()
                        .map(|state| json(state) + if terraform.view.tainted { " as tainted" } else { "" }),
                ),
                result(pulumi, pulumi.view.state.as_ref().map(json)),
            )
        }),
    });
    Outline { schema_lines, steps: steps.collect() }
}

impl Outline {
    pub(super) fn with_programs(mut self, case: &Case, traces: &Traces) -> Self {
        let program = Program { phase: Phase::Preview, switches: &Switches::new(Profile::default().quirks()) };
        for ((outline, step), traced) in self.steps.iter_mut().zip(&case.steps).zip(&traces.pulumi.steps) {
            let root = Named { block: &case.schema_of(step).root, naming: &traced.view.naming };
            // A bridge that fails as it starts gives no names.
            let is_named = step.op == Op::Up && !root.naming.fields.is_empty();
            outline.program = is_named.then(|| json(&program.object(root, &step.config)));
        }
        self
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.schema_lines.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        for (index, StepOutline { asked, program, done }) in self.steps.iter().enumerate() {
            writeln!(f, "step {index}: {asked}")?;
            program.iter().try_for_each(|program| writeln!(f, "  in Pulumi: {program}"))?;
            if let Some((terraform, pulumi)) = done {
                writeln!(f, "  Terraform: {terraform}\n  Pulumi:    {pulumi}")?;
            }
        }
        Ok(())
    }
}

fn schema_traits(schema: &Schema) -> Vec<String> {
    let traits = [
        Some(schema.sdk.to_string()),
        (schema.version > 0).then(|| format!("version {}", schema.version)),
        schema.flags.accurate_preview.then(|| "accurate_preview".into()),
        schema.flags.plan_resource_change.then(|| "plan_resource_change".into()),
    ];
    let upgrade = (!schema.upgrade.is_empty()).then(|| format!("upgrade {}", json(&schema.upgrade)));
    traits.into_iter().flatten().chain(schema.rare_traits()).chain(upgrade).collect()
}

fn add_block(lines: &mut Vec<String>, block: &Block, depth: usize) {
    for field in block.declared() {
        lines.push(format!("{}{}: {}", "  ".repeat(depth), field.name, field_traits(field).join(", ")));
        if let Some(inner) = field.ty.innermost_block() {
            add_block(lines, inner, depth + 1);
        }
    }
}

fn type_text(ty: &Type, mode: Mode) -> String {
    match ty {
        Type::String => "string".into(),
        Type::Bool => "bool".into(),
        Type::Int => "int".into(),
        Type::Float => "float".into(),
        Type::Dynamic => "dynamic".into(),
        Type::List(element) => format!("list({})", type_text(element, mode)),
        Type::Set(element) => format!("set({})", type_text(element, mode)),
        Type::Map(element) => format!("map({})", type_text(element, mode)),
        Type::Object(_) if mode == Mode::Block => "block".into(),
        Type::Object(_) if mode == Mode::Plain => "plain object".into(),
        Type::Object(_) => "object".into(),
    }
}

fn field_traits(field: &Field) -> Vec<String> {
    let flag = |set: bool, name: &str| set.then(|| name.to_owned());
    let related = |name: &str, paths: &[Path]| (!paths.is_empty()).then(|| format!("{name} {}", json(&paths)));
    let presence = match field.presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::OptionalComputed => "optional, computed",
        Presence::Computed => "computed",
    };
    let modifiers = field.plan_modifiers.iter().map(PlanModifier::to_string);
    let subject = field.behaviours.on_plan.as_ref().and_then(|rule| rule.of.as_ref()).map(|of| format!("of {of}"));
    let traits = [
        Some(type_text(&field.ty, field.mode)),
        Some(presence.to_owned()),
        flag(field.force_new, "force_new"),
        flag(field.sensitive, "sensitive"),
        flag(field.write_only, "write_only"),
        field.default.as_ref().map(|default| format!("default {}", json(default))),
        (field.min_items > 0).then(|| format!("min_items {}", field.min_items)),
        field.max_items.map(|max| format!("max_items {max}")),
        related("conflicts_with", &field.rules.conflicts_with),
        related("exactly_one_of", &field.rules.exactly_one_of),
        related("required_with", &field.rules.required_with),
        flag(field.rules.non_empty, "non_empty"),
        field.bridged.name.as_ref().map(|name| format!("Pulumi name {}", json(name))),
        field.bridged.max_items_one.map(|flattened| format!("max_items_one {flattened}")),
        field.bridged.default.as_ref().map(|default| format!("Pulumi default {}", json(default))),
        flag(field.bridged.auto_name, "auto_name"),
    ];
    traits.into_iter().flatten().chain(modifiers).chain(field.rare_traits()).chain(subject).collect()
}

fn step_text(case: &Case, step: &Step) -> String {
    let parts = [
        Some(if !step.op.has_config() { step.op.to_string() } else { format!("{} {}", step.op, json(&step.config)) }),
        (case.schemas.len() > 1).then(|| format!("on schema {}", step.schema)),
        (!step.ignore_changes.is_empty()).then(|| format!("ignoring {}", json(&step.ignore_changes))),
        (!step.writes.is_empty()).then(|| format!("provider writes {}", json(&step.writes))),
    ];
    parts.into_iter().flatten().chain(step.rare_traits()).collect::<Vec<_>>().join(", ")
}

fn result<View>(step: &StepTrace<View>, state: Option<String>) -> String {
    if step.outcome == Outcome::Ok {
        let action = step.action.map_or("ok".to_owned(), |action| action.to_string());
        return format!("{action}, {}", state.unwrap_or_else(|| "no state".to_owned()));
    }
    let words = step.error.iter().flat_map(|error| error.split(|c: char| c.is_whitespace() || c.is_control()));
    let error = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let kept = state.map(|state| format!(", keeping {state}")).unwrap_or_default();
    format!("{}{kept}: {}", step.outcome, error.chars().take(ERROR_LENGTH).collect::<String>())
}
