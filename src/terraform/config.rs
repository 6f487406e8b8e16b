//! Decoding a config, with the checks that Terraform makes before it asks the provider.

use crate::provider::Fault;
use crate::schema::{Block, Field, Schema, Sdk, Type, convert, untyped};
use crate::value::{Literal, Literals, Phase, Value};

pub fn decode(schema: &Schema, config: &Literals, phase: Phase) -> Result<Value, Fault> {
    Decoder { sdk: schema.sdk, phase }.body(&schema.root, config)
}

struct Decoder {
    sdk: Sdk,
    phase: Phase,
}

impl Decoder {
    /// The inside of a resource or a block.
    fn body(&self, block: &Block, literals: &Literals) -> Result<Value, Fault> {
        refuse_strays(block, literals)?;
        block.try_object(|_, field| {
            let literal = literals.get(&field.name).map_or(&Literal::Null, |literal| literal.during(self.phase));
            if field.is_block() { self.blocks(field, literal) } else { self.attribute(field, literal) }
        })
    }

    fn attribute(&self, field: &Field, literal: &Literal) -> Result<Value, Fault> {
        let value = convert(&field.ty, &untyped(literal, self.phase))?;
        if field.is_required() && value.is_null() {
            return Err(Fault::Error(format!("the argument {} is required", field.name)));
        }
        Ok(value)
    }

    fn blocks(&self, field: &Field, literal: &Literal) -> Result<Value, Fault> {
        let not_blocks = || Fault::Error(format!("{} must be written as blocks", field.name));
        let block = field.ty.nested().ok_or_else(not_blocks)?;
        let items = match (literal, &field.ty) {
            (Literal::Unknown, _) => return Ok(Value::Unknown),
            (Literal::Null, Type::Object(_)) => return Ok(Value::Null),
            (Literal::Map(body), Type::Object(_)) => return self.body(block, body),
            (Literal::Null, _) => &[][..],
            (Literal::List(items), Type::List(_) | Type::Set(_)) => items,
            _ => return Err(not_blocks()),
        };
        let mut objects = Vec::with_capacity(items.len());
        for item in items {
            match item.during(self.phase) {
                Literal::Map(body) => objects.push(self.body(block, body)?),

                _ => return Err(not_blocks()),
            }
        }
        if !self.allows_blocks(field, objects.len()) {
            return Err(Fault::Error(format!("the number of {} blocks is out of range", field.name)));
        }
        Ok(field.ty.sequence(objects))
    }

    /// Only SDKv2 tells Terraform its limits, and the minimum only of a required block.
    fn allows_blocks(&self, field: &Field, count: usize) -> bool {
        let min = if field.is_required() { field.min_items.max(1) } else { 0 };
        self.sdk == Sdk::Framework || (count >= min && field.max_items.is_none_or(|max| count <= max))
    }
}

fn refuse_strays(block: &Block, literals: &Literals) -> Result<(), Fault> {
    match literals.keys().find(|name| block.position(name).is_none()) {
        Some(name) => Err(Fault::Error(format!("an argument named {name} is not expected here"))),
        None => Ok(()),
    }
}
