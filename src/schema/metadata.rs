//! A bridged provider's `bridge-metadata.json`. Every key is optional, and any may be stale.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Block, Field, ID, Mode, NewId, Problem, PulumiType, Schema, Sdk, read_document};
use crate::sorted::SortedMap;
use crate::value::{Path, Text};

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a bridge-metadata.json")]
pub struct Metadata {
    #[serde(rename = "auto-aliasing")]
    aliasing: Section<Aliased>,
    #[serde(rename = "auto-settings")]
    settings: Section<Settings>,
    /// By token.
    mux: Section<u8>,
    /// Terraform names by token.
    renames: Section<String>,
    #[serde(rename = "default-resource-schema-fixups")]
    fixups: Section<Fixups>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a resource's fixups")]
struct Fixups {
    fields: SortedMap<Text, Fixup>,
    #[serde(rename = "computeID")]
    compute_id: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a field's fixup")]
struct Fixup {
    name: Option<Text>,
    #[serde(rename = "type")]
    ty: Option<PulumiType>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with resources")]
struct Section<T> {
    resources: Option<SortedMap<String, T>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a resource's history")]
struct Aliased {
    current: Option<String>,
    #[serde(default)]
    fields: SortedMap<Text, Recorded>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a field's history")]
struct Recorded {
    max_items_one: Option<bool>,
    fields: SortedMap<Text, Recorded>,
    elem: Option<Box<Recorded>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a resource's settings")]
struct Settings {
    /// By paths such as `subnet.$.route`.
    #[serde(default)]
    max_items_one_overrides: SortedMap<String, bool>,
}

/// What became of the lists that the metadata records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lists {
    /// Flattened, or not, as recorded.
    pub applied: usize,
    /// Those of them that the schema alone would have got wrong.
    pub corrected: usize,
    /// The schema has no such list, or none that can be flattened.
    pub unmatched: usize,
}

impl<T> Default for Section<T> {
    fn default() -> Self {
        Self { resources: None }
    }
}

impl<T> Section<T> {
    fn get(&self, name: &str) -> Option<&T> {
        self.resources.as_ref()?.get(name)
    }
}

pub fn read_metadata(text: &str) -> Result<Metadata, Problem> {
    read_document(text)
}

impl Metadata {
    pub fn token(&self, resource: &str) -> Option<&str> {
        let renamed =
            || self.renames.resources.iter().flatten().find(|(_, name)| *name == resource).map(|(token, _)| token);
        self.aliasing.get(resource).and_then(|aliased| aliased.current.as_ref()).or_else(renamed).map(String::as_str)
    }

    pub fn sdk(&self, token: &str) -> Option<Sdk> {
        [Sdk::Sdkv2, Sdk::Framework].get(usize::from(*self.mux.get(token)?)).copied()
    }

    pub fn new_id(&self, resource: &str) -> Option<NewId> {
        let Fixup { name, ty } = self.fixups.get(resource)?.fields.get(ID)?;
        name.clone().map(NewId::Property).or(ty.map(|_| NewId::String))
    }

    pub fn computes_id(&self, resource: &str) -> bool {
        self.fixups.get(resource).is_some_and(|fixups| fixups.compute_id.is_some())
    }

    /// Whether it says how this resource's lists are flattened.
    pub fn records_lists_of(&self, resource: &str) -> bool {
        self.aliasing.get(resource).is_some() || self.settings.get(resource).is_some()
    }

    pub fn apply(&self, resource: &str, schema: &mut Schema, lists: &mut Lists) {
        let mut recorded = SortedMap::new();
        let overrides = self.settings.get(resource).into_iter().flat_map(|settings| &settings.max_items_one_overrides);
        for (path, &flattened) in overrides {
            recorded.insert(path.split('.').filter(|name| *name != "$").map(Into::into).collect(), flattened);
        }
        if let Some(aliased) = self.aliasing.get(resource) {
            collect(&aliased.fields, &mut Path::default(), &mut recorded);
        }
        let (total, before) = (recorded.len(), lists.applied);
        flatten(&mut schema.root, schema.sdk, Mode::Block, &recorded, &mut Path::default(), lists);
        for (name, fixup) in self.fixups.get(resource).into_iter().flat_map(|fixups| &fixups.fields) {
            let field = schema.root.field_mut(std::slice::from_ref(name)).filter(|field| field.name != ID);
            field.into_iter().for_each(|field| field.bridged.name = fixup.name.clone().or(field.bridged.name.take()));
        }
        lists.unmatched += total - (lists.applied - before);
    }
}

fn collect(fields: &SortedMap<Text, Recorded>, path: &mut Path, found: &mut SortedMap<Path, bool>) {
    for (name, recorded) in fields {
        path.within(name, |path| {
            found.extend(recorded.max_items_one.map(|flattened| (path.clone(), flattened)));
            for level in std::iter::successors(Some(recorded), |level| level.elem.as_deref()) {
                collect(&level.fields, path, found);
            }
        });
    }
}

fn flatten(
    block: &mut Block,
    sdk: Sdk,
    around: Mode,
    recorded: &SortedMap<Path, bool>,
    path: &mut Path,
    lists: &mut Lists,
) {
    for field in &mut block.fields {
        path.within(&field.name.clone(), |path| {
            if let Some(&flattened) = recorded.get(path) {
                let was = field.is_flattened(sdk);
                if field.flatten(flattened, sdk, around) {
                    lists.applied += 1;
                    lists.corrected += usize::from(was != flattened);
                }
            }
            let inside = field.mode_inside(sdk);
            if let Some(inner) = field.ty.innermost_block_mut() {
                flatten(inner, sdk, inside, recorded, path, lists);
            }
        });
    }
}

impl Field {
    /// Overrides the flattening if it must, and says whether the field now has the one asked for.
    pub(super) fn flatten(&mut self, flattened: bool, sdk: Sdk, around: Mode) -> bool {
        if self.ty.is_sequence() && around != Mode::Plain && self.is_flattened(sdk) != flattened {
            self.bridged.max_items_one = Some(flattened);
        }
        self.ty.is_sequence() && self.is_flattened(sdk) == flattened
    }
}
