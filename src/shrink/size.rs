//! The order in which cases get smaller. It is well founded, so shrinking ends.

use super::reach::field_positions;
use super::visit;
use crate::case::{Case, Fail, Op};
use crate::schema::{Field, PlanModifier, Presence, Schema, Type};
use crate::value::{Literal, Number, Segment};

pub const FIELD_NAMES: [&str; 10] = ["p", "q", "r", "t", "u", "v", "w", "x", "y", "z"];
pub const KEYS: [&str; 3] = ["k", "m", "n"];
pub const TEXTS: [&str; 4] = ["", "a", "b", "c"];
pub const SECRET_TEXTS: [&str; 2] = ["hunter2", "s3cret-b"];
const NUMBERS: [&str; 5] = ["0", "1", "2", "0.5", "9007199254740993"];

/// Compared from the first member to the last.
#[derive(serde::Serialize, serde::Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    fields: usize,
    steps: usize,
    schemas: usize,
    /// Declarations in all schemas, and steps other than `up`.
    structure: usize,
    values: usize,
    scalars: usize,
    names: usize,
    /// Pairs of texts that first appear against their order.
    disorder: usize,
}

pub fn size(case: &Case) -> Size {
    let mut size =
        Size { fields: case.field_count(), steps: case.steps.len(), schemas: case.schemas.len(), ..Size::default() };
    case.schemas.iter().for_each(|schema| size.add_schema(schema));
    for step in &case.steps {
        size.structure += usize::from(step.op != Op::Up)
            + step.rare_traits().len()
            + usize::from(step.fail.is_some_and(|fail| fail != Fail::Early));
        for path in &step.ignore_changes {
            size.values +=
                path.segments().len() + path.segments().iter().filter(|segment| segment.is_wildcard()).count();
            let fields = field_positions(&case.schemas[step.schema].root, path);
            for (position, segment) in path.segments().iter().enumerate() {
                if let (Segment::Key(key), false) = (segment, fields.contains(&position)) {
                    size.names += rank(&KEYS, key);
                }
            }
        }
    }
    size.add_values(case);
    size
}

impl Size {
    fn add_schema(&mut self, schema: &Schema) {
        let flags = usize::from(schema.flags.accurate_preview) + usize::from(schema.flags.plan_resource_change);
        self.structure += flags + schema.version as usize + schema.upgrade.len() + schema.rare_traits().len();
        schema.root.visit(&mut |field| {
            if !field.implicit {
                self.structure += 1 + field_weight(field) + type_weight(&field.ty);
                self.names += rank(&FIELD_NAMES, &field.name);
            }
        });
    }

    fn add_values(&mut self, case: &Case) {
        let mut texts_seen = [false; TEXTS.len()];
        visit::values(case, &mut |node| {
            self.values += 1;
            self.scalars += scalar_weight(node.literal);
            match (node.ty, node.literal) {
                (Type::Object(_), _) => {}
                (_, Literal::Map(entries)) => self.names += entries.keys().map(|key| rank(&KEYS, key)).sum::<usize>(),
                (_, Literal::String(text)) => {
                    let index = rank(&TEXTS, text);
                    if texts_seen.get(index) == Some(&false) && !text.is_empty() {
                        texts_seen[index] = true;
                        self.disorder += texts_seen[index + 1..].iter().filter(|&&seen| seen).count();
                    }
                }
                _ => {}
            }
        });
    }
}

/// A text's place among the simplest; any other comes after them all.
fn rank(simplest: &[&str], text: &str) -> usize {
    simplest.iter().position(|simple| *simple == text).unwrap_or(100 + text.len())
}

/// Of all that a field declares besides its type. Zero for a plain optional field.
pub fn field_weight(field: &Field) -> usize {
    let presence = match field.presence {
        Presence::Optional => 0,
        Presence::Required | Presence::Computed => 2,
        Presence::OptionalComputed => 3,
    };
    let bridged = &field.bridged;
    let flags = [field.force_new, field.sensitive, field.write_only, field.default.is_some(), field.rules.non_empty];
    let overrides =
        [bridged.name.is_some(), bridged.max_items_one.is_some(), bridged.default.is_some(), bridged.auto_name];
    let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
    let limits = field.min_items.min(2) + field.max_items.map_or(0, |max| max.min(2));
    let mode = if field.ty.nested().is_some() { field.mode as usize } else { 0 };
    let rules = field.rules.references().count() + field.plan_modifiers.len();
    presence
        + count(&flags)
        + 2 * count(&overrides)
        + limits
        + mode
        + rules
        + field.rare_traits().len()
        + usize::from(field.plan_modifiers.contains(&PlanModifier::RequiresReplaceIfConfigured))
}

fn type_weight(ty: &Type) -> usize {
    match ty {
        Type::String | Type::Object(_) => 0,
        Type::Bool | Type::Int => 1,
        Type::Float | Type::Dynamic => 2,
        Type::List(element) => 3 + type_weight(element),
        Type::Set(element) | Type::Map(element) => 4 + type_weight(element),
    }
}

fn scalar_weight(literal: &Literal) -> usize {
    match literal {
        Literal::Bool(flag) => usize::from(*flag),
        Literal::TypedNull(_) => 1,
        Literal::Number(number) => rank(&NUMBERS, &number.to_string()),
        Literal::String(text) => rank(&TEXTS, text).min(TEXTS.len() + rank(&SECRET_TEXTS, text)),
        _ => 0,
    }
}

/// The simplest scalars of a literal's kind, in order.
pub fn simplest_like(literal: &Literal) -> Vec<Literal> {
    match literal {
        Literal::Bool(_) => vec![Literal::Bool(false)],
        Literal::TypedNull(_) => vec![Literal::Null],
        Literal::Number(_) => NUMBERS.into_iter().filter_map(Number::parse).map(Literal::Number).collect(),
        Literal::String(_) => TEXTS.map(Literal::from).into(),
        _ => Vec::new(),
    }
}
