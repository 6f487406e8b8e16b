//! Cases of a chosen shape and size. Each creates a resource, changes a tenth of it, refreshes it and
//! repeats its last config.

use serde_json::{Value as Json, json};

use crate::case::{Case, read_cases};
use crate::schema::Sdk;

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
        let steps = json!([
            {"op": "up", "config": first},
            {"op": "up", "config": second},
            {"op": "refresh"},
            {"op": "up", "config": second},
        ]);
        let text = json!({"format": 1, "sdk": sdk, "schemas": [{"fields": fields}], "steps": steps}).to_string();
        read_cases(&text).next().expect("there is one").expect("the shapes are valid")
    }

    fn fields(self, size: usize) -> Json {
        let strings = |kind| json!({"items": {"type": kind, "optional": true, "elem": {"type": "string"}}});
        let blocks = |kind| json!({"items": {"type": kind, "optional": true, "fields": member_fields()}});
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
        }
    }

    fn config(self, size: usize, revision: Revision) -> Json {
        // Users do not write sets in order.
        let shuffled = (0..size).map(|index| index * 7 % size);
        match self {
            Self::Small | Self::Wide => {
                (0..size).filter_map(|index| Some((format!("field_{index}"), wide_value(index, revision)?))).collect()
            }
            Self::Deep => (1..=size).fold(member(0, revision), |inner, level| {
                let mut config = member(level, revision);
                config["inner"] = json!([inner]);
                config
            }),
            Self::StringList | Self::StringSet => {
                json!({"items": shuffled.map(|index| text(index, revision)).collect::<Json>()})
            }
            Self::BlockList | Self::BlockSet => {
                json!({"items": shuffled.map(|index| member(index, revision)).collect::<Json>()})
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
