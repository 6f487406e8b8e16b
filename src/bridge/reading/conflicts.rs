//! Of inputs that conflict, the bridge keeps the first: innermost first, then by Pulumi name.
//!
//! Upstream: `deconflict` in bridge `pkg/tfbridge/deconflict.go`.

use crate::schema::{Field, Named};
use crate::value::Properties;

pub fn resolve(root: Named, inputs: &Properties) -> Properties {
    if !root.block.any(&|field| !field.rules.conflicts_with.is_empty()) {
        return inputs.clone();
    }
    object(root, root, inputs, &mut Vec::new())
}

fn object<'a>(root: Named<'a>, named: Named<'a>, inputs: &Properties, kept: &mut Vec<&'a Field>) -> Properties {
    let inside = inputs.filter_map(|name, input| {
        Some(match named.by_pulumi_name(name) {
            Some(field) => field.place.map_objects(input, &mut |named, inputs| object(root, named, inputs, kept)),
            None => input.clone(),
        })
    });
    inside.filter_map(|name, input| {
        if let Some(field) = named.by_pulumi_name(name).map(|named| named.field) {
            let mut rivals = field.rules.conflicts_with.iter().filter_map(|path| root.block.fields_along(path).pop());
            if rivals.any(|rival| kept.iter().any(|other| std::ptr::eq(*other, rival))) {
                return None;
            }
            kept.push(field);
        }
        Some(input.clone())
    })
}
