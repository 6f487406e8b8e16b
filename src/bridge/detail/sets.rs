//! Sets in a detailed diff. An element that goes is shown at its index in the outputs, and one that comes at the index
//! of the input that it came from.
//!
//! Upstream: `detailedDiffer.makeSetDiff` in bridge `pkg/tfbridge/detailed_diff.go`.
//! Upstream: `validInputsFromPlan` in bridge `pkg/tfbridge/detailed_diff.go`.

use super::{Differ, Spot, alike};
use crate::bridge::sdkv2::as_element;
use crate::case::ChangeKind;
use crate::provider::sdkv2::hash_of;
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{Place, Sdk, Type};
use crate::sorted::{Sort, SortedMap};
use crate::value::{Path, Property, is_bridge_key};

impl Differ<'_> {
    pub(super) fn set(
        &mut self,
        spot: Spot,
        element: Spot,
        old: &[Property],
        new: &[Property],
        path: &mut Path,
    ) -> Reply<()> {
        let is_framework = self.sdk == Sdk::Framework;
        if is_framework
            && old.iter().chain(new).any(|item| holds_set(element.place, item))
            && self.switches.fires(Quirk::DetailedDiffPanicsOnNestedSets)
        {
            return Err(Failure::Panic("the framework's schema cannot make a set".into()));
        }
        let before = self.found.len();
        self.elements(spot, element, old, new, path)?;
        let is_same = old.len() == new.len() && old.iter().zip(new).all(|(old, new)| alike(element.place, old, new));
        if self.found.len() == before && !is_same {
            let quirk = match () {
                () if !is_framework => Quirk::DetailedDiffHashesSets,
                () if old.is_empty() || new.is_empty() => Quirk::DetailedDiffSkipsNulls,
                () => Quirk::DetailedDiffSkipsSets,
            };
            self.note_unless(quirk, path);
        }
        Ok(())
    }

    fn elements(
        &mut self,
        spot: Spot,
        element: Spot,
        old: &[Property],
        new: &[Property],
        path: &mut Path,
    ) -> Reply<()> {
        // Neither the framework's schema nor that of a list around a set can hash an element, so the last stands for all.
        let can_hash = self.sdk == Sdk::Sdkv2 && !spot.place.flattened;
        let hash = |item| {
            can_hash.then(|| hash_of(element.place.ty, &as_element(self.switches, element.place, item))).flatten()
        };
        let [olds, news] = [old, new].map(|items| items.iter().map(hash).zip(0..).collect::<SortedMap<_, usize>>());
        let [removed, added] = [(&olds, &news), (&news, &olds)].map(|(these, those)| {
            let mut lone: Vec<_> =
                these.iter().filter(|(hash, _)| !those.contains_key(hash)).map(|(_, &index)| index).collect();
            lone.order();
            lone
        });
        if removed.is_empty() && added.is_empty() {
            return Ok(());
        }
        let inputs = self.inputs.at(path.segments()).map_or(&[][..], Property::items);
        let mut sources = vec![None; inputs.len().max(old.len())];
        let all_found = inputs.len() >= new.len()
            && added.iter().all(|&planned| {
                let fits = |index: &usize| {
                    sources[*index].is_none() && could_plan(element.place, false, &inputs[*index], &new[planned])
                };
                (0..inputs.len()).find(fits).map(|index| sources[index] = Some(planned)).is_some()
            });
        if !all_found {
            self.note(path, ChangeKind::Update, spot.is_force_new);
            return Ok(());
        }
        for (index, source) in sources.into_iter().enumerate() {
            let gone = removed.binary_search(&index).map_or(&Property::Null, |_| &old[index]);
            path.within(index, |path| {
                self.value(element, gone, source.map_or(&Property::Null, |planned| &new[planned]), path)
            })?;
        }
        Ok(())
    }
}

/// Whether a planned value could have come from an input. The bridge expects an array even for a flattened list.
fn could_plan(place: Place, is_computed: bool, input: &Property, planned: &Property) -> bool {
    let element = place.element().unwrap_or(place);
    match (input, planned) {
        (Property::Null, _) if is_computed => true,
        _ if place.ty.is_scalar() || *place.ty == Type::Dynamic => input == planned,
        (Property::Null, Property::Null) => true,
        (Property::Null, Property::Array(_)) => place.ty.is_sequence() && planned.is_zero(),
        (Property::Null, Property::Object(_)) => !place.ty.is_sequence() && planned.is_zero(),
        (Property::Array(inputs), Property::Array(items)) if place.ty.is_sequence() => {
            (0..inputs.len().max(items.len())).all(|index| {
                let [input, item] = [inputs, items].map(|items| items.get(index).unwrap_or(&Property::Null));
                could_plan(place.held().element().unwrap_or(element), false, input, item)
            })
        }
        (Property::Object(inputs), Property::Object(entries)) if !place.ty.is_sequence() => {
            inputs.iter().chain(entries.iter()).filter(|(key, _)| !is_bridge_key(key)).all(|(key, _)| {
                let field = place.object().and_then(|named| named.by_pulumi_name(key));
                let (inner, is_computed) =
                    field.map_or((element, false), |field| (field.place, field.field.is_computed()));
                could_plan(inner, is_computed, inputs.get(key), entries.get(key))
            })
        }
        _ => false,
    }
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
