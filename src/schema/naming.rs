//! What a bridge calls a schema's fields, and which lists it flattens.

use crate::value::Text;

/// One entry for each field of a block, in the block's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    pub fields: Vec<FieldNaming>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldNaming {
    pub name: Text,
    /// A one-item list or set, which Pulumi holds as its element.
    pub flattened: bool,
    /// The names in the field's innermost block; empty if it has none.
    pub nested: Naming,
}

impl Naming {
    /// The position of the field that has this Pulumi name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }
}
