//! Pulumi's names for Terraform's fields, and which lists it flattens.

use smol_str::SmolStrBuilder;

use super::plural::plural;
use crate::schema::{Block, Field, FieldNaming, Naming, Schema, Sdk};
use crate::value::Text;

pub fn naming(schema: &Schema) -> Naming {
    name_block(&schema.root, schema.sdk)
}

fn name_block(block: &Block, sdk: Sdk) -> Naming {
    let fields = block.fields.iter().map(|field| {
        let flattened = field.is_flattened(sdk);
        let name = field.bridged.name.clone().unwrap_or_else(|| derived_name(block, field, flattened));
        let nested = field.ty.innermost_block().map(|block| name_block(block, sdk)).unwrap_or_default();
        FieldNaming { name, flattened, nested }
    });
    fields.collect()
}

/// Lists and sets take the plural, unless a sibling has that name and keeps it.
fn derived_name(block: &Block, field: &Field, flattened: bool) -> Text {
    if flattened || !field.ty.is_sequence() {
        return camel_case(&field.name);
    }
    let plural = plural(&field.name);
    let taken =
        block.find(&plural).is_some_and(|sibling| sibling.bridged.name.as_ref().is_none_or(|name| *name == plural));
    camel_case(if taken { &field.name } else { &plural })
}

/// Underscores at the start stay, and those at the end become one.
fn camel_case(name: &str) -> Text {
    let words = name.trim_start_matches('_');
    let mut camel = SmolStrBuilder::new();
    camel.push_str(&name[..name.len() - words.len()]);
    for (position, word) in words.split('_').enumerate() {
        let mut letters = word.chars();
        letters
            .next()
            .into_iter()
            .for_each(|first| camel.push(if position > 0 { first.to_ascii_uppercase() } else { first }));
        camel.push_str(letters.as_str());
    }
    if words.ends_with('_') {
        camel.push('_');
    }
    camel.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn underscores_become_capitals_except_at_the_ends() {
        let names = [("a_b", "aB"), ("ipv6_1x", "ipv61x"), ("_a__b", "_aB"), ("a_b__", "aB_"), ("x", "x")];
        for (terraform, pulumi) in names {
            assert_eq!(camel_case(terraform), pulumi);
        }
    }
}
