//! Choosing a field of a schema to change.

use super::around::Around;
use super::dice::Dice;
use crate::schema::{Block, Field, Schema};
use crate::value::Path;

pub fn is_accepted(schema: &Schema) -> bool {
    schema.check(&mut Path::default()).is_ok()
}

/// The block of any field that passes the test, and the field's position in it.
pub fn pick<'s>(
    dice: &mut Dice,
    schema: &'s mut Schema,
    test: impl Fn(&Field, Around) -> bool,
) -> Option<(&'s mut Block, usize, Around)> {
    let around = Around::root(schema.sdk);
    let mut to_skip = usize::MAX;
    find(&mut schema.root, around, &test, &mut to_skip);
    find(&mut schema.root, around, &test, &mut dice.below(usize::MAX - to_skip))
}

fn find<'s>(
    block: &'s mut Block,
    around: Around,
    test: &impl Fn(&Field, Around) -> bool,
    to_skip: &mut usize,
) -> Option<(&'s mut Block, usize, Around)> {
    for (index, field) in block.fields.iter().enumerate() {
        if !around.is_resource_id(field) && test(field, around) {
            let Some(fewer) = to_skip.checked_sub(1) else { return Some((block, index, around)) };
            *to_skip = fewer;
        }
    }
    // A default would have to follow any change inside its field.
    block.fields.iter_mut().filter(|field| field.default.is_none()).find_map(|field| {
        let inside = around.inside(field);
        find(field.ty.innermost_block_mut()?, inside, test, to_skip)
    })
}
