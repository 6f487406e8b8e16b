//! Cases of a chosen shape and size. Each creates a resource, changes a tenth of it, refreshes it and
//! repeats its last config.

use serde_json::{Value as Json, json};

use crate::case::{Case, read_cases};
use crate::schema::Sdk;

/// Enough to tell the elements of both revisions apart.
const FLAGS: usize = 11;

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Shape {
    Small,
    Wide,
    /// Blocks inside blocks.
    Deep,
    StringList,
    StringSet,
    BlockList,
    BlockSet,
    /// Blocks that differ only in booleans.
    FlagSet,
    /// Blocks that differ only inside a nested list.
    NestedSet,
    /// Numbers that no double holds, which the provider writes.
    WrittenFloatSet,
    /// Fields that each have a Pulumi-side default, and require a neighbour.
    RelatedDefaults,
}

/// Which of a case's two configs is being written.
#[derive(Clone, Copy, PartialEq)]
enum Revision {
    First,
    Second,
}

impl Shape {
    /// In fields, levels or elements.
    pub fn sizes(self) -> &'static [usize] {
        match self {
            Self::Small => &[5],
            Self::Deep => &[2, 4, 8],
            _ => &[10, 100, 1000],
        }
    }

    pub fn case(self, sdk: Sdk, size: usize) -> Case {
        let [first, second] = [Revision::First, Revision::Second].map(|revision| self.config(size, revision));
        let mut fields = self.fields(size);
        // Leaving out a default diverges on SDKv2, so that causes are searched for.
        fields["region"] = json!({"type": "string", "optional": true, "default": "north"});
        let writes = |config: &Json| if self == Self::WrittenFloatSet { config.clone() } else { json!({}) };
        let defaults = (0..size)
            .filter(|_| self == Self::RelatedDefaults)
            .map(|index| (format!("field_{index}"), json!({"default": "usual"})));
        let schema = json!({"fields": fields, "bridge": {"fields": defaults.collect::<serde_json::Map<_, _>>()}});
        let steps = json!([
            {"op": "up", "config": first, "writes": writes(&first)},
            {"op": "up", "config": second, "writes": writes(&second)},
            {"op": "refresh"},
            {"op": "up", "config": second},
        ]);
        let text = json!({"format": 1, "sdk": sdk, "schemas": [schema], "steps": steps}).to_string();
        read_cases(&text).next().expect("there is one").expect("the shapes are valid")
    }

    fn fields(self, size: usize) -> Json {
        let strings = |kind| json!({"items": {"type": kind, "optional": true, "elem": {"type": "string"}}});
        let blocks = |kind| json!({"items": {"type": kind, "optional": true, "fields": member_fields()}});
        let set_of = |fields: Json| json!({"items": {"type": "set", "optional": true, "fields": fields}});
        match self {
            Self::Small | Self::Wide => (0..size).map(|index| (format!("field_{index}"), wide_field(index))).collect(),
            Self::Deep => (0..size).fold(member_fields(), |inner, _| {
                let mut fields = member_fields();
                fields["inner"] = json!({"type": "list", "optional": true, "max_items": 1, "fields": inner});
                fields
            }),
            Self::StringList => strings("list"),
            Self::StringSet => strings("set"),
            Self::BlockList => blocks("list"),
            Self::BlockSet => blocks("set"),
            Self::FlagSet => set_of(
                (0..FLAGS).map(|bit| (format!("flag_{bit}"), json!({"type": "bool", "required": true}))).collect(),
            ),
            Self::NestedSet => set_of(strings("list")),
            Self::WrittenFloatSet => json!({"items": {"type": "set", "optional": true, "elem": {"type": "float"}}}),
            Self::RelatedDefaults => {
                let field = |index: usize| json!({"type": "string", "optional": true, "required_with": [format!("field_{}", index ^ 1)]});
                (0..size).map(|index| (format!("field_{index}"), field(index))).collect()
            }
        }
    }

    fn config(self, size: usize, revision: Revision) -> Json {
        // Users do not write sets in order.
        let items = |item: &dyn Fn(usize) -> Json| json!({"items": (0..size).map(|index| item(index * 7 % size)).collect::<Json>()});
        let number = |index: usize| index + if revision.changes(index) { size } else { 0 };
        match self {
            Self::Small | Self::Wide => {
                (0..size).filter_map(|index| Some((format!("field_{index}"), wide_value(index, revision)?))).collect()
            }
            Self::Deep => (1..=size).fold(member(0, revision), |inner, level| {
                let mut config = member(level, revision);
                config["inner"] = json!([inner]);
                config
            }),
            Self::StringList | Self::StringSet => items(&|index| text(index, revision)),
            Self::BlockList | Self::BlockSet => items(&|index| member(index, revision)),
            Self::FlagSet => items(&|index| {
                (0..FLAGS).map(|bit| (format!("flag_{bit}"), json!(number(index) >> bit & 1 == 1))).collect()
            }),
            Self::NestedSet => items(&|index| json!({"items": [text(index, revision)]})),
            Self::WrittenFloatSet => {
                items(&|index| format!("{}.10000000000000000001", number(index)).parse().expect("it is a number"))
            }
            Self::RelatedDefaults => {
                (0..size).step_by(2).map(|index| (format!("field_{index}"), text(index, revision))).collect()
            }
        }
    }
}

impl Revision {
    fn changes(self, index: usize) -> bool {
        self == Self::Second && index.is_multiple_of(10)
    }
}

fn text(index: usize, revision: Revision) -> Json {
    format!("value-{index}-{}", u8::from(revision.changes(index))).into()
}

fn wide_field(index: usize) -> Json {
    match index % 5 {
        0 => json!({"type": "string", "optional": true}),
        1 => json!({"type": "string", "optional": true, "default": "usual"}),
        2 => json!({"type": "string", "optional": true, "computed": true}),
        3 => json!({"type": "string", "optional": true, "sensitive": true}),
        _ => json!({"type": "list", "optional": true, "elem": {"type": "string"}}),
    }
}

fn wide_value(index: usize, revision: Revision) -> Option<Json> {
    match index % 5 {
        0 | 3 => Some(text(index, revision)),
        1 | 2 => None,
        _ => Some(json!([text(index, revision)])),
    }
}

fn member_fields() -> Json {
    json!({
        "name": {"type": "string", "required": true},
        "port": {"type": "int", "optional": true},
        "protocol": {"type": "string", "optional": true, "default": "tcp"},
        "arn": {"type": "string", "computed": true},
    })
}

fn member(index: usize, revision: Revision) -> Json {
    json!({"name": format!("member-{index}"), "port": index + if revision.changes(index) { 10_001 } else { 1 }})
}
