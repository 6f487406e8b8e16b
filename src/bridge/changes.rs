//! The paths of a detailed diff, down to the first list or set.
//!
//! Upstream: `makeDetailedDiffV2` in bridge `pkg/tfbridge/detailed_diff.go`.

use super::{Bridge, flattened};
use crate::provider::sdkv2::same_elements;
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place, Type};
use crate::sorted::Sort;
use crate::value::{Path, Value};

pub fn changed_paths(bridge: &Bridge, prior: &Value, planned: &Value, config: &Value) -> Vec<Path> {
    let mut differ = Differ { switches: bridge.switches, found: Vec::new() };
    differ.object(bridge.root(), prior, planned, config, &mut Path::default());
    differ.found.order();
    differ.found
}

struct Differ<'a> {
    switches: &'a Switches,
    found: Vec<Path>,
}

impl Differ<'_> {
    fn object(&mut self, named: Named, old: &Value, new: &Value, config: &Value, path: &mut Path) {
        for (index, field) in named.fields().enumerate() {
            let (old, new) = (old.field(index), new.field(index));
            if old != new {
                path.within(field.name, |path| self.value(field.place, old, new, config.field(index), path));
            }
        }
    }

    fn value(&mut self, place: Place, old: &Value, new: &Value, config: &Value, path: &mut Path) {
        if place.flattened && old.items().len().max(new.items().len()) < 2 {
            // A flattened list's set is hashed with the list's schema, which gives all elements one hash.
            let is_filled_set = |list| matches!(flat(list), Value::Set(items) if !items.is_empty());
            let unhashable = is_filled_set(old) && is_filled_set(new);
            if unhashable && self.switches.fires(Quirk::DetailedDiffHashesSets) {
                return;
            }
            return self.value(place.held(), flat(old), flat(new), flat(config), path);
        }
        let changed = match (place.ty, place.element()) {
            _ if old == new => false,
            _ if old.is_null() || new.is_null() || new.is_unknown() => !self.both_absent(old, new),
            (Type::Object(_), _) => {
                return place.object().into_iter().for_each(|named| self.object(named, old, new, config, path));
            }
            (Type::Map(_), Some(element)) => {
                let added = new.entries().iter().filter(|(key, _)| old.find(key).is_none());
                for (key, _) in old.entries().iter().chain(added) {
                    path.within(key, |path| self.value(element, old.get(key), new.get(key), config.get(key), path));
                }
                false
            }
            (Type::List(_), Some(element)) if element.object().is_some() => {
                self.blocks_differ(element, old, new, config)
            }
            (Type::Set(_), Some(element)) => {
                // A block that is just as its input is compared field by field with the one whose place it takes.
                let is_paired = element.object().is_some() && old.items().len() == 1 && new.items().len() == 1;
                self.sets_differ(element, old, new, config)
                    && !(is_paired && new == config && !self.blocks_differ(element, old, new, config))
            }
            _ => !(old.rounded() == new.rounded() && self.switches.fires(Quirk::NumbersAsDoubles)),
        };
        self.found.extend(changed.then(|| path.clone()));
    }

    fn both_absent(&self, old: &Value, new: &Value) -> bool {
        (old.is_null() && new.is_null())
            || ((is_empty_sequence(old) || is_empty_sequence(new))
                && !new.is_unknown()
                && self.switches.fires(Quirk::DetailedDiffEquatesEmpty))
    }

    fn sets_differ(&self, element: Place, old: &Value, new: &Value, config: &Value) -> bool {
        let resized = old.items().len() != new.items().len();
        let (old, new) = (&self.as_hashed(element, old), &self.as_hashed(element, new));
        // Elements that show alike are still several in the outputs.
        if old == new {
            return resized && !self.switches.fires(Quirk::DetailedDiffHashesSets);
        }
        let same = |old: &Value, new: &Value| same_elements(element.ty, &old.rounded(), &new.rounded());
        if same(old, new) {
            return !self.switches.fires(Quirk::DetailedDiffHashesSets);
        }
        // Elements are shown one by one if each has an input to go by, and then null and empty ones vanish.
        let itemised = !old.items().is_empty() && (1..=config.items().len()).contains(&new.items().len());
        let vanishes = |item: &Value| item.is_null() || is_empty_sequence(item);
        let shown = |set: &Value| Value::set(set.items().iter().filter(|item| !vanishes(item)).cloned());
        !(itemised
            && old.items().iter().chain(new.items()).any(vanishes)
            && same(&shown(old), &shown(new))
            && self.switches.fires(Quirk::DetailedDiffEquatesEmpty))
    }

    /// A set that has been to outputs and back, so that a flattened list without an item is null.
    fn as_hashed(&self, element: Place, set: &Value) -> Value {
        let Some(named) = element.object() else { return set.clone() };
        let is_lost = |item: &Value| {
            item.is_null() || (is_empty_sequence(item) && self.switches.fires(Quirk::OneItemListNotWrapped))
        };
        let is_void = |list: &Value| !list.is_unknown() && list.items().iter().all(is_lost);
        set.map_children(|_, _, item| flattened::replace(named, item, &|_, list| is_void(list).then_some(Value::Null)))
    }

    fn blocks_differ(&self, element: Place, old: &Value, new: &Value, config: &Value) -> bool {
        let mut inner = Differ { found: Vec::new(), ..*self };
        for (index, (old, new)) in old.items().iter().zip(new.items()).enumerate() {
            inner.value(element, old, new, config.items().get(index).unwrap_or(&Value::Null), &mut Path::default());
        }
        old.items().len() != new.items().len() || !inner.found.is_empty()
    }
}

fn flat(list: &Value) -> &Value {
    if list.is_unknown() { list } else { list.items().first().unwrap_or(&Value::Null) }
}

fn is_empty_sequence(value: &Value) -> bool {
    matches!(value, Value::List(items) | Value::Set(items) if items.is_empty())
}
