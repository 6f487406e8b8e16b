//! The detailed diff. It compares the outputs of the prior and the planned state, not the states.
//!
//! Upstream: `MakeDetailedDiffV2` in bridge `pkg/tfbridge/detailed_diff.go`.

mod lists;
mod replacement;
mod sets;

use super::assets;
use super::outputs::{Origin, outputs};
use super::{Bridge, Kept, Planned, pairing};
use crate::case::{Change, ChangeKind};
use crate::pulumi::{Reply, UpdateRequest, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Field, Named, NamedField, Place, Sdk, Type};
use crate::value::{Path, Properties, Property};

pub fn changes(
    bridge: &Bridge,
    change: &UpdateRequest<Kept>,
    Planned { prior, plan, .. }: &Planned,
    verdict: Verdict,
) -> Reply<Vec<Change>> {
    let (switches, inputs) = (bridge.switches, Property::Object(change.new_inputs.clone()));
    let old = assets::restore(bridge, outputs(bridge, prior, Origin::State)?, &change.resource.outputs);
    let new = assets::restore(bridge, outputs(bridge, &plan.state, Origin::Plan)?, change.new_inputs);
    let between = |[old, new]: [Properties; 2]| {
        let mut differ = Differ { switches, sdk: bridge.schema().bridged_as(), inputs: &inputs, found: Vec::new() };
        differ.object(bridge.root(), false, &old.without_secrets(), &new.without_secrets(), &mut Path::default())?;
        Ok(differ.found)
    };
    let files = bridge.root().block.any(&Field::is_asset).then(|| [&old, &new].map(assets::as_files));
    let found: Reply<_> = between([old, new]);
    let found = match files {
        Some(files) => switches.choose(Quirk::AssetDiffersFromItsFile, found, between(files)),
        None => found,
    };
    Ok(replacement::marked(bridge, found?, prior, plan, verdict))
}

struct Differ<'a> {
    switches: &'a Switches,
    sdk: Sdk,
    inputs: &'a Property,
    /// Each is marked as a replacement if SDKv2's schema says so.
    found: Vec<Change>,
}

/// What the bridge finds when it looks a path up in the schema.
#[derive(Clone, Copy)]
struct Spot<'a> {
    place: Place<'a>,
    /// The path names a field that is ForceNew.
    is_force_new: bool,
    /// So does the path that is one segment shorter.
    is_in_force_new: bool,
    /// The path names a list of blocks, and not one of nested attributes.
    has_blocks: bool,
}

impl<'a> Spot<'a> {
    fn of_field(field: NamedField<'a>, sdk: Sdk, is_in_force_new: bool) -> Self {
        let has_blocks = field.field.ty.nested().is_some() && (sdk == Sdk::Sdkv2 || field.field.is_block());
        Self { place: field.place, is_force_new: field.field.force_new, is_in_force_new, has_blocks }
    }

    fn element(self) -> Option<Self> {
        let place = self.place.held().element()?;
        Some(Self {
            place,
            is_force_new: false,
            is_in_force_new: self.is_force_new,
            has_blocks: place.ty.nested().is_some(),
        })
    }

    fn replaces(self) -> bool {
        self.is_force_new || self.is_in_force_new
    }

    /// Whether it, or any place that the value has inside it, does.
    fn replaces_within(self, value: &Property) -> bool {
        let in_field = |named: Named<'a>, name: &str, inner| {
            named
                .by_pulumi_name(name)
                .is_some_and(|field| Self::of_field(field, Sdk::Sdkv2, self.is_force_new).replaces_within(inner))
        };
        self.replaces()
            || match (value.as_object(), self.place.held().object(), self.element()) {
                (Some(entries), Some(named), _) => entries.iter().any(|(name, inner)| in_field(named, name, inner)),
                (Some(entries), _, Some(element)) => entries.iter().any(|(_, inner)| element.replaces_within(inner)),
                (_, _, element) => {
                    element.is_some_and(|element| value.items().iter().any(|item| element.replaces_within(item)))
                }
            }
    }
}

impl Differ<'_> {
    fn note(&mut self, path: &Path, kind: ChangeKind, replaces: bool) {
        self.found.push(Change { path: path.clone(), kind, replaces });
    }

    /// Notes a change that the real bridge passes over, unless that quirk is on.
    fn note_unless(&mut self, quirk: Quirk, path: &Path) {
        if !self.switches.fires(quirk) {
            self.note(path, ChangeKind::Update, false);
        }
    }

    fn object(
        &mut self,
        named: Named,
        is_force_new: bool,
        old: &Properties,
        new: &Properties,
        path: &mut Path,
    ) -> Reply<()> {
        named.fields().try_for_each(|field| {
            let (old, new) = (old.get(field.name), new.get(field.name));
            // The framework's half can panic on a set that has not changed.
            if old == new && *new != Property::Unknown && (self.sdk == Sdk::Sdkv2 || field.place.ty.is_scalar()) {
                return Ok(());
            }
            path.within(field.name, |path| self.value(Spot::of_field(field, self.sdk, is_force_new), old, new, path))
        })
    }

    fn value(&mut self, spot: Spot, old: &Property, new: &Property, path: &mut Path) -> Reply<()> {
        let held = spot.place.held();
        // SDKv2's half, and a dynamic value in either, has no array at all for an empty one.
        let is_hollow = |value: &Property| {
            value.is_null()
                || (matches!(value, Property::Array(items) if items.is_empty())
                    && (self.sdk == Sdk::Sdkv2 || *held.ty == Type::Dynamic))
        };
        match (old, new, held.object(), spot.element()) {
            _ if is_hollow(old) && is_hollow(new) => {
                if old != new {
                    let quirk = if self.sdk == Sdk::Sdkv2 {
                        Quirk::DetailedDiffEquatesEmpty
                    } else {
                        Quirk::DetailedDiffSkipsNulls
                    };
                    self.note_unless(quirk, path);
                }
            }
            _ if is_hollow(old) => self.note(path, ChangeKind::Add, spot.replaces_within(new)),
            _ if is_hollow(new) => self.note(path, ChangeKind::Delete, spot.replaces_within(old)),
            (_, Property::Unknown, ..) => self.note(path, ChangeKind::Update, spot.replaces_within(old)),
            (Property::Object(old), Property::Object(new), Some(named), _) => {
                self.object(named, spot.is_force_new, old, new, path)?
            }
            (Property::Object(old), Property::Object(new), _, Some(element)) => self.map(element, old, new, path)?,
            (Property::Array(old), Property::Array(new), _, Some(element)) => match held.ty {
                Type::Set(_) => self.set(spot, element, old, new, path)?,
                _ => self.list(spot, element, old, new, path)?,
            },
            _ if alike(held, old, new) => {}
            _ if pairing::same(old, new) => self.note_unless(Quirk::DetailedDiffSkipsNulls, path),
            _ => self.note(path, ChangeKind::Update, spot.replaces()),
        }
        Ok(())
    }

    fn map(&mut self, element: Spot, old: &Properties, new: &Properties, path: &mut Path) -> Reply<()> {
        let added = new.iter().filter(|(key, _)| old.find(key).is_none());
        old.iter().chain(added).try_for_each(|(key, _)| {
            path.within(key, |path| match (old.find(key), new.find(key)) {
                (Some(Property::Null), None) | (None, Some(Property::Null)) => {
                    self.note_unless(Quirk::DetailedDiffSkipsNulls, path);
                    Ok(())
                }
                _ => self.value(element, old.get(key), new.get(key), path),
            })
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
