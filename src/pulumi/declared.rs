//! The Pulumi schema that the bridge's generator made, held to what the bridge does when it runs.
//!
//! Upstream: none (a comparison of the two).

use std::collections::HashMap;

use serde::Deserialize;

use crate::case::{Misdeclaration, Misdeclared};
use crate::schema::{ID, Mode, Named, NamedField, Type};
use crate::value::{Literal, Path, Property, Text};

/// An input in the Pulumi schema.
#[derive(Deserialize)]
pub struct Declaration {
    pub is_array: bool,
    pub required: bool,
    pub default: Option<Literal>,
    /// Of the object in it, below any number of collections.
    pub fields: Option<HashMap<Text, Declaration>>,
}

pub fn misdeclared(root: Named, inputs: &HashMap<Text, Declaration>) -> Vec<Misdeclared> {
    let mut found = Vec::new();
    collect(root, inputs, &mut Path::default(), &mut found);
    found
}

fn collect(named: Named, inputs: &HashMap<Text, Declaration>, path: &mut Path, found: &mut Vec<Misdeclared>) {
    // Pulumi keeps the top-level name `id` for itself, so the generator leaves it out on purpose.
    let is_top = path.segments().is_empty();
    for field in named.fields().filter(|field| field.field.presence.is_settable() && !(is_top && field.name == ID)) {
        path.within(&field.field.name, |path| {
            let declared = inputs.get(field.name);
            let fault = declared.map_or(Some(Misdeclaration::Missing), |declared| fault(field, declared));
            found.extend(fault.map(|fault| Misdeclared { field: path.clone(), fault }));
            if let Some((inner, inputs)) = field
                .place
                .innermost_object()
                .filter(|_| field.field.mode != Mode::Plain && field.field.ty.nested().is_some())
                .zip(declared.and_then(|declared| declared.fields.as_ref()))
            {
                collect(inner, inputs, path, found);
            }
        });
    }
}

fn fault(field: NamedField, declared: &Declaration) -> Option<Misdeclaration> {
    let (own, held) = (field.field, field.place.held().ty);
    let may_be_omitted = !own.is_required() || own.bridged.supplies_value();
    let supplied = own.bridged.default.as_ref().or(own.default.as_ref());
    // The language's SDK sends this default itself, so the bridge never gets to supply its own.
    let has_other_default = declared
        .default
        .as_ref()
        .is_some_and(|default| supplied.map(Property::verbatim) != Some(Property::verbatim(default)));
    match () {
        () if *held != Type::Dynamic && declared.is_array != held.is_sequence() => Some(Misdeclaration::Shape),
        () if declared.required && may_be_omitted => Some(Misdeclaration::Required),
        () => has_other_default.then_some(Misdeclaration::Default),
    }
}
