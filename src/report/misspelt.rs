//! Arguments of a case that are written with Pulumi's names, where Terraform's are due.

use crate::case::Case;
use crate::engine::Traces;
use crate::schema::{Named, Place};
use crate::sorted::SortedSet;
use crate::value::{Literal, Literals};

/// A sentence for each. Such an argument is a stray one to both sides, so they agree on it.
pub fn misspelt_arguments(case: &Case, traces: &Traces) -> SortedSet<String> {
    let mut found = SortedSet::new();
    for (step, traced) in case.steps.iter().zip(&traces.pulumi.steps) {
        // A bridge that fails as it starts gives no names.
        if !traced.view.naming.fields.is_empty() {
            in_object(
                Named { block: &case.schema_of(step).root, naming: &traced.view.naming },
                &step.config,
                &mut found,
            );
        }
    }
    found
}

fn in_object(named: Named, config: &Literals, found: &mut SortedSet<String>) {
    for (name, value) in config {
        match (named.by_terraform_name(name), named.by_input_name(name)) {
            (Some(field), _) => in_value(field.place, value, found),
            (None, Some(meant)) => drop(found.insert(format!(
                "`{name}` is Pulumi's name for `{}`, but a case is written with Terraform's names. So it is a stray \
                 argument, which Pulumi is given as `{name}Next`.",
                meant.field.name
            ))),
            (None, None) => {}
        }
    }
}

fn in_value(place: Place, value: &Literal, found: &mut SortedSet<String>) {
    match (value, place.object(), place.element()) {
        (Literal::Secret(inner) | Literal::Later(inner), ..) => in_value(place, inner, found),
        (Literal::Map(entries), Some(named), _) => in_object(named, entries, found),
        (Literal::Map(entries), _, Some(element)) => entries.values().for_each(|entry| in_value(element, entry, found)),
        (Literal::List(items), _, Some(element)) => items.iter().for_each(|item| in_value(element, item, found)),
        _ => {}
    }
}
