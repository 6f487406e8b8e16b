//! Pulumi's names for Terraform's fields, and which lists it flattens.
//!
//! Upstream: `terraformToPulumiName` in bridge `pkg/tfbridge/internal/naming/naming.go`.

use smol_str::SmolStrBuilder;

use super::plural::plural;
use crate::schema::{Block, Field, FieldNaming, Naming, Packaging, Schema, Sdk};
use crate::sorted::SortedSet;
use crate::value::Text;

pub fn naming(schema: &Schema) -> Naming {
    name_block(&schema.root, schema)
}

/// As a correct bridge would have them: a field whose name is taken gets another.
pub fn without_namesakes(naming: &Naming) -> Naming {
    let mut taken = SortedSet::new();
    let fields = naming.fields.iter().map(|field| {
        let is_free = |name: &Text| !taken.contains(name) && (*name == field.name || naming.position(name).is_none());
        let mut names = std::iter::successors(Some(field.name.clone()), |name| Some(format!("{name}_").into()));
        let name = names.find(is_free).expect("some name is free");
        taken.insert(name.clone());
        FieldNaming { name, flattened: field.flattened, nested: without_namesakes(&field.nested) }
    });
    fields.collect()
}

fn name_block(block: &Block, schema: &Schema) -> Naming {
    let fields = block.fields.iter().map(|field| {
        // Over the protocol, only the limits of SDKv2's blocks can be seen.
        let is_seen = schema.flags.packaging != Packaging::Dynamic || (schema.sdk == Sdk::Sdkv2 && field.is_block());
        let flattened = is_seen && field.is_flattened(schema.sdk);
        let name = field.bridged.name.clone().unwrap_or_else(|| derived_name(block, field, flattened));
        let nested = field.ty.innermost_block().map(|block| name_block(block, schema)).unwrap_or_default();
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
pub fn camel_case(name: &str) -> Text {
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
