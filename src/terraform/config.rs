//! Decoding a config, with the checks that Terraform makes before it asks the provider.
//!
//! Upstream: `Scope.EvalBlock` in opentofu `internal/lang/eval.go`.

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
            let written = literals.get(&field.name).unwrap_or(&Literal::Null);
            let literal = written.during(self.phase);
            if *literal == Literal::Unknown {
                check_syntax(field, written)?;
            }
            if field.is_block() { self.blocks(field, literal) } else { self.attribute(field, literal) }
        })
    }

    fn attribute(&self, field: &Field, literal: &Literal) -> Result<Value, Fault> {
        let value = convert(&field.ty, &untyped(literal, self.phase))?;
        if field.is_required() && value.is_null() {
            return Err(missing(field));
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

/// An unknown number of blocks is a `dynamic` block, whose content must name the right arguments before it is evaluated.
fn check_syntax(field: &Field, literal: &Literal) -> Result<(), Fault> {
    let Some(block) = field.ty.nested().filter(|_| field.is_block()) else { return Ok(()) };
    match literal.bare() {
        Literal::List(items) => items.iter().try_for_each(|item| check_syntax(field, item)),
        Literal::Map(body) => {
            refuse_strays(block, body)?;
            block.fields.iter().try_for_each(|inner| match body.get(&inner.name) {
                Some(literal) => check_syntax(inner, literal),
                None if inner.is_required() && !inner.is_block() => Err(missing(inner)),
                None => Ok(()),
            })
        }
        _ => Ok(()),
    }
}

fn missing(field: &Field) -> Fault {
    Fault::Error(format!("the argument {} is required", field.name))
}

fn refuse_strays(block: &Block, literals: &Literals) -> Result<(), Fault> {
    match literals.keys().find(|name| block.position(name).is_none()) {
        Some(name) => Err(Fault::Error(format!("an argument named {name} is not expected here"))),
        None => Ok(()),
    }
}
