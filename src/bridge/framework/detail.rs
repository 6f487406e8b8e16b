//! The paths of a detailed diff, down to the first list or set. It compares outputs, not states.
//!
//! Upstream: `MakeDetailedDiffV2` in bridge `pkg/tfbridge/detailed_diff.go`.

use crate::bridge::outputs::{Origin, outputs};
use crate::bridge::{Bridge, pairing};
use crate::pulumi::{Failure, Reply};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Named, Place, Type};
use crate::value::{Path, Properties, Property, Value};

pub fn changed_paths(bridge: &Bridge, prior: &Value, planned: &Value) -> Reply<Vec<Path>> {
    let old = outputs(bridge, prior, Origin::State)?.without_secrets();
    let new = outputs(bridge, planned, Origin::Plan)?.without_secrets();
    let mut differ = Differ { switches: bridge.switches, found: Vec::new() };
    differ.object(bridge.root(), &old, &new, &mut Path::default())?;
    Ok(differ.found)
}

struct Differ<'a> {
    switches: &'a Switches,
    found: Vec<Path>,
}

impl Differ<'_> {
    fn object(&mut self, named: Named, old: &Properties, new: &Properties, path: &mut Path) -> Reply<()> {
        named.fields().try_for_each(|field| {
            let (old, new) = (old.get(field.name), new.get(field.name));
            match field.place.ty {
                ty if ty.is_scalar() && old == new => Ok(()),
                Type::List(_) if field.field.is_block() && !field.place.flattened => {
                    path.within(field.name, |path| self.blocks(field.place, old, new, path))
                }
                _ => path.within(field.name, |path| self.value(field.place.held(), old, new, path)),
            }
        })
    }

    /// Only a list of blocks is looked into, element by element.
    fn blocks(&mut self, place: Place, old: &Property, new: &Property, path: &mut Path) -> Reply<()> {
        let (Property::Array(olds), Property::Array(news), Some(element)) = (old, new, place.element()) else {
            return self.value(place, old, new, path);
        };
        (0..olds.len().max(news.len())).try_for_each(|index| {
            let [old, new] = [olds, news].map(|items| items.get(index).unwrap_or(&Property::Null));
            path.within(index, |path| self.value(element, old, new, path))
        })
    }

    fn value(&mut self, place: Place, old: &Property, new: &Property, path: &mut Path) -> Reply<()> {
        let changed = match (old, new, place.object(), place.element()) {
            (Property::Object(old), Property::Object(new), Some(named), _) => {
                return self.object(named, old, new, path);
            }
            (Property::Object(old), Property::Object(new), _, Some(element)) => {
                return self.map(element, old, new, path);
            }
            (Property::Array(old), Property::Array(new), _, Some(element)) if matches!(place.ty, Type::Set(_)) => {
                self.sets_differ(element, old, new)?
            }
            _ if *place.ty == Type::Dynamic && old != new && is_hollow(old) && is_hollow(new) => {
                !self.switches.fires(Quirk::DetailedDiffSkipsNulls)
            }
            _ if alike(place, old, new) => false,
            _ => !(pairing::same(old, new) && self.switches.fires(Quirk::DetailedDiffSkipsNulls)),
        };
        self.found.extend(changed.then(|| path.clone()));
        Ok(())
    }

    fn map(&mut self, element: Place, old: &Properties, new: &Properties, path: &mut Path) -> Reply<()> {
        let added = new.iter().filter(|(key, _)| old.find(key).is_none());
        old.iter().chain(added).try_for_each(|(key, _)| {
            path.within(key, |path| match (old.find(key), new.find(key)) {
                (Some(Property::Null), None) | (None, Some(Property::Null)) => {
                    self.found.extend((!self.switches.fires(Quirk::DetailedDiffSkipsNulls)).then(|| path.clone()));
                    Ok(())
                }
                _ => self.value(element, old.get(key), new.get(key), path),
            })
        })
    }

    /// The real bridge cannot hash an element, so it takes a set's last one for all of them.
    fn sets_differ(&self, element: Place, old: &[Property], new: &[Property]) -> Reply<bool> {
        if old.iter().chain(new).any(|item| holds_set(element, item))
            && self.switches.fires(Quirk::DetailedDiffPanicsOnNestedSets)
        {
            return Err(Failure::Panic("the framework's schema cannot make a set".into()));
        }
        Ok(match (old.last(), new.last()) {
            _ if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| alike(element, old, new)) => false,
            (Some(_), Some(_)) => !self.switches.fires(Quirk::DetailedDiffSkipsSets),
            (Some(last), None) | (None, Some(last)) => {
                !(last.is_null() && self.switches.fires(Quirk::DetailedDiffSkipsNulls))
            }
            (None, None) => false,
        })
    }
}

/// A sensitive field can be output as null where another would be left out, and that is no change.
fn alike(place: Place, old: &Property, new: &Property) -> bool {
    fn set_fields(named: Named, object: &Properties) -> Properties {
        object.filter_map(|name, value| {
            let field = named.by_pulumi_name(name).filter(|_| !value.is_null())?;
            Some(field.place.map_objects(value, &mut set_fields))
        })
    }
    old == new || place.map_objects(old, &mut set_fields) == place.map_objects(new, &mut set_fields)
}

fn is_hollow(value: &Property) -> bool {
    value.is_null() || matches!(value, Property::Array(items) if items.is_empty())
}

/// A flattened set that is null, and not left out, counts as an empty one.
fn holds_set(place: Place, value: &Property) -> bool {
    match (value, place.object(), place.element()) {
        (Property::Null, ..) => place.flattened && matches!(place.ty, Type::Set(_)),
        (Property::Unknown, ..) => false,
        _ if matches!(place.ty, Type::Set(_)) => true,
        _ if place.flattened => holds_set(place.held(), value),
        (_, Some(named), _) => named.fields().any(|field| {
            value
                .as_object()
                .and_then(|entries| entries.find(field.name))
                .is_some_and(|inner| holds_set(field.place, inner))
        }),
        (Property::Object(entries), _, Some(element)) => entries.iter().any(|(_, entry)| holds_set(element, entry)),
        (_, _, element) => element.is_some_and(|element| value.items().iter().any(|item| holds_set(element, item))),
    }
}
