//! Questions to a real provider that has not been configured, and what its answers teach.

mod complaint;
mod formats;
mod interview;
mod mend;

use serde::{Deserialize, Serialize};

pub use mend::Mender;

use super::config::{Names, all_objects};
use crate::schema::{Block, Type};
use crate::value::{Literal, Literals};

/// The error is that of the means of asking, and says nothing of the provider.
pub trait Respondent: Send {
    /// `None` if the provider panics.
    fn ask(&mut self, question: &Question) -> Result<Option<Answer>, String>;
}

/// Whether a config is valid, or with a prior state, what the plan for it is.
#[derive(Serialize)]
pub struct Question<'a> {
    resource: &'a str,
    config: Literal,
    #[serde(skip_serializing_if = "Option::is_none")]
    prior: Option<Literal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proposed: Option<Literal>,
}

#[derive(Deserialize)]
pub struct Answer {
    complaints: Vec<complaint::Complaint>,
    planned: Literal,
    replace: Vec<Names>,
}

/// As Terraform would hand it to the provider: with no markers, and with an empty list for each missing block.
fn decoded(root: &Block, config: &Literals) -> Literal {
    fn unmarked(value: &Literal) -> Literal {
        match value.bare() {
            Literal::List(items) => Literal::List(items.iter().map(unmarked).collect()),
            Literal::Map(entries) => {
                Literal::Map(entries.iter().map(|(key, entry)| (key.clone(), unmarked(entry))).collect())
            }
            Literal::Unknown | Literal::TypedNull(_) => Literal::Null,
            other => other.clone(),
        }
    }
    let mut config = config.iter().map(|(name, value)| (name.clone(), unmarked(value))).collect();
    all_objects(root, &mut config, &mut |_, block, object| {
        for field in block.declared() {
            if *field.ty.leaf() == Type::Dynamic {
                object.remove(&field.name);
            } else if field.is_block()
                && field.ty.is_sequence()
                && object.get(&field.name).is_none_or(|value| *value == Literal::Null)
            {
                object.insert(field.name.clone(), Literal::List(Vec::new()));
            }
        }
    });
    Literal::Map(config)
}
