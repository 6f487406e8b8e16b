//! What a correct bridge would derive from a state: inputs that pass Check, found by leaving entries out.
//!
//! Upstream: none (counterfactual search for inputs a correct bridge would derive).

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::import::{Zeros, settable};
use crate::bridge::{Bridge, framework, sdkv2};
use crate::schema::{Named, NamedField, Sdk};
use crate::sorted::{Sort, SortedSet};
use crate::value::{Path, Properties, Property, Segment, Text};

/// For each starting point. Only entries that a complaint involves use it up.
const MAX_TRIES: usize = 500;

pub fn acceptable(bridge: &Bridge, outputs: &Properties) -> Option<Properties> {
    let unread = |field: NamedField| {
        field.field.is_required() && outputs.get(field.name).bare().is_null() && !field.field.bridged.supplies_value()
    };
    if bridge.root().fields().any(unread) {
        return None;
    }
    let start = |zeros| Attempt::checked(bridge, settable(bridge, bridge.root(), outputs, zeros));
    let mut starts = [Zeros::Dropped, Zeros::Kept].map(start);
    starts.order();
    starts.into_iter().find_map(|start| repaired(bridge, start))
}

fn repaired(bridge: &Bridge, start: Attempt) -> Option<Properties> {
    let (mut frontier, mut tried) = (BinaryHeap::from([Reverse(start)]), HashSet::new());
    while let Some(Reverse(Attempt { faults, inputs, suspects })) = frontier.pop() {
        if faults == 0 {
            return Some(inputs);
        }
        if tried.len() >= MAX_TRIES {
            break;
        }
        let smaller = suspects.iter().flat_map(|key| cut_at(&inputs, key));
        let untried = smaller.filter(|smaller| tried.insert(smaller.clone()));
        frontier.extend(untried.map(|smaller| Reverse(Attempt::checked(bridge, smaller))));
    }
    None
}

/// The most promising comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Attempt {
    faults: usize,
    inputs: Properties,
    /// The top-level inputs in which a cut could settle the first complaint.
    suspects: SortedSet<Text>,
}

impl Attempt {
    fn checked(bridge: &Bridge, inputs: Properties) -> Self {
        let plain = inputs.without_secrets();
        let blamed: Option<Vec<Path>> = match bridge.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::complaints(bridge, &plain, sdkv2::Nulls::Dropped)
                .ok()
                .map(|complaints| complaints.0.into_iter().map(|(path, _)| path).collect()),
            Sdk::Framework => framework::blamed(bridge, &plain),
        };
        let faults = blamed.as_ref().map_or(usize::MAX, Vec::len);
        let suspects = blamed.and_then(|blamed| involved(bridge.root(), blamed.first()?));
        let suspects = suspects.unwrap_or_else(|| inputs.iter().map(|(key, _)| key.clone()).collect());
        Self { faults, inputs, suspects }
    }
}

/// The Pulumi names of the top-level field that a path starts in, and of those that its rules refer to.
fn involved(root: Named, blamed: &Path) -> Option<SortedSet<Text>> {
    let top = |path: &Path| match path.segments().first()? {
        Segment::Key(name) => root.by_terraform_name(name),
        Segment::Index(_) => None,
    };
    let own = top(blamed)?;
    let mut references: Vec<_> = own.field.rules.references().collect();
    if let Some(block) = own.field.ty.innermost_block() {
        block.visit(&mut |field| references.extend(field.rules.references()));
    }
    Some(references.into_iter().filter_map(top).chain([own]).map(|field| field.name.clone()).collect())
}

/// The entries without the one at this key, or without one entry inside it.
fn cut_at(entries: &Properties, key: &Text) -> Vec<Properties> {
    let Some(inner) = entries.find(key).filter(|_| key != sdkv2::DEFAULTS_KEY) else { return Vec::new() };
    one_entry_less(inner).into_iter().map(Some).chain([None]).map(|inner| entries.with(key, inner)).collect()
}

fn one_entry_less(value: &Property) -> Vec<Property> {
    match value {
        Property::Secret(inner) => one_entry_less(inner).into_iter().map(Property::secret).collect(),
        Property::Object(entries) => {
            let keys = entries.iter().map(|(key, _)| key);
            keys.flat_map(|key| cut_at(entries, key)).map(Property::Object).collect()
        }
        Property::Array(items) => {
            let variants = items.iter().enumerate().flat_map(|(index, item)| {
                one_entry_less(item).into_iter().map(move |smaller| {
                    Property::Array(
                        items[..index]
                            .iter()
                            .cloned()
                            .chain([smaller])
                            .chain(items[index + 1..].iter().cloned())
                            .collect(),
                    )
                })
            });
            variants.collect()
        }
        _ => Vec::new(),
    }
}
