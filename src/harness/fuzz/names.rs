//! Fields with any names at all. The generator takes its names from a short list, so here the
//! input spells them: `rule,port*` is a string `rule` and a list `port`.

use super::Law;
use crate::bridge::{naming, plural};
use crate::case::{Case, Op, Step};
use crate::schema::{Block, Field, ID, Named, NamedField, Presence, Schema, Sdk, Type};
use crate::value::{Literal, Literals, Path, is_bridge_key};

const MAX_FIELDS: usize = 8;

/// A case that sets, changes and refreshes each field. There is none if the SDK refuses a name, or
/// if two names are one to Pulumi, as `a1` and `a_1` are, which is a known bug.
pub fn case(input: &[u8], sdk: Sdk) -> Option<Case> {
    let schema = Schema::new(sdk, fields(input));
    let up = |text| Step::new(Op::Up, config(&schema.root, text));
    let steps = vec![up("a"), up("b"), Step::new(Op::Refresh, Literals::new()), up("b")];
    let case = Case::new(vec![schema], steps);
    let schema = &case.schemas[0];
    (case.check().is_ok() && !has_namesakes(Named { block: &schema.root, naming: &naming(schema) })).then_some(case)
}

/// The byte after a name chooses the type. A block holds the fields before it.
fn fields(input: &[u8]) -> Vec<Field> {
    let ends_name = |byte: &u8| !matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_');
    let mut fields: Vec<Field> = Vec::new();
    for word in input.split_inclusive(ends_name).take(MAX_FIELDS) {
        let (name, kind) = match word.split_last() {
            Some((last, name)) if ends_name(last) => (String::from_utf8_lossy(name), *last),
            _ => (String::from_utf8_lossy(word), b','),
        };
        if name.is_empty() || name == ID || fields.iter().any(|field| field.name == *name) {
            continue;
        }
        let (ty, max_items) = match kind {
            b'*' => (Type::List(Type::String.into()), None),
            b'+' => (Type::Set(Type::String.into()), None),
            b'?' => (Type::List(Type::String.into()), Some(1)),
            b':' => (Type::Map(Type::String.into()), None),
            b']' | b'}' if !fields.is_empty() => {
                let block = Block { fields: std::mem::take(&mut fields) };
                (Type::List(Type::Object(block).into()), (kind == b'}').then_some(1))
            }
            _ => (Type::String, None),
        };
        fields.push(Field { max_items, ..Field::new(name, ty, Presence::Optional) });
    }
    fields
}

/// Each value tells which field it belongs to. A map's key is the field's name, which must not be translated.
fn config(block: &Block, text: &str) -> Literals {
    let value = |field: &Field| {
        let own = Literal::String(format!("{text} of {}", field.name).into());
        match (&field.ty, field.ty.nested()) {
            (_, Some(inner)) => Literal::List(vec![Literal::Map(config(inner, text))]),
            (Type::List(_) | Type::Set(_), _) => Literal::List(vec![own]),
            (Type::Map(_), _) => Literal::Map([(field.name.clone(), own)].into()),
            _ => own,
        }
    };
    block.declared().map(|field| (field.name.clone(), value(field))).collect()
}

fn inside(field: NamedField<'_>) -> Option<Named<'_>> {
    field.place.element().unwrap_or(field.place).object()
}

/// A list that takes its sibling's very name as its plural is no excuse: the bridge looks out for that.
fn has_namesakes(named: Named) -> bool {
    let excused =
        |one: NamedField, other: NamedField| one.name == other.name && plural(&one.field.name) != other.field.name;
    named.fields().enumerate().any(|(index, one)| {
        named.fields().take(index).any(|other| excused(one, other) && excused(other, one))
            || inside(one).is_some_and(has_namesakes)
    })
}

/// Each field's Pulumi path is its own, and only a list's name differs by more than its spelling.
pub fn lead_back_to_their_fields(case: &Case) -> Law {
    case.schemas.iter().try_for_each(|schema| {
        let root = Named { block: &schema.root, naming: &naming(schema) };
        lead_back(root, root, &Path::default(), &Path::default())
    })
}

fn lead_back(root: Named, named: Named, terraform: &Path, pulumi: &Path) -> Law {
    named.fields().try_for_each(|field| {
        let (terraform, pulumi) = (terraform.join(&field.field.name), pulumi.join(field.name));
        let may_differ = field.field.bridged.name.is_some() || field.place.ty.is_sequence() && !field.place.flattened;
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let keeps_letters = may_differ || letters(field.name) == letters(&field.field.name);
        if !keeps_letters || is_bridge_key(field.name) || root.terraform_path(&pulumi).as_ref() != Some(&terraform) {
            return Err(format!("`{terraform}` is `{pulumi}` to Pulumi, which does not lead back to it"));
        }
        let Some(inner) = inside(field) else { return Ok(()) };
        match field.place.ty {
            Type::Object(_) => lead_back(root, inner, &terraform, &pulumi),
            _ if field.place.flattened => lead_back(root, inner, &terraform.join(0), &pulumi),
            _ => lead_back(root, inner, &terraform.join(0), &pulumi.join(0)),
        }
    })
}
