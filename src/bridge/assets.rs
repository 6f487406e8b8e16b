//! Assets. The provider is given a file, and the outputs get the asset back from a table that has one for each field.
//!
//! Upstream: `conversionContext.makeTerraformInput` in bridge `pkg/tfbridge/schema.go`.
//! Upstream: `MakeTerraformOutput` in bridge `pkg/tfbridge/schema.go`.

use super::{Bridge, Bridged};
use crate::pulumi::{Failure, Reply};
use crate::quirk::Quirk;
use crate::schema::{Field, Named};
use crate::value::{Properties, Property};

type Table<'a> = Vec<(&'a Field, Property)>;

/// The table has no room for a second asset in one field, as in two elements of a list.
pub fn survey(bridge: &Bridge, inputs: &Properties) -> Reply<()> {
    let table = table(bridge.root(), inputs);
    let is_repeat = |(index, (field, _)): (usize, &(&Field, _))| {
        table[..index].iter().any(|(other, _)| std::ptr::eq(*other, *field))
    };
    match table.iter().enumerate().any(is_repeat) && bridge.switches.fires(Quirk::SeveralAssetsPanic) {
        true => Err(Failure::Panic("a field has two assets".into())),
        false => Ok(()),
    }
}

/// Only outputs that another release wrote can hold an asset that this one does not expect.
pub fn survey_stored(bridge: &Bridge, resource: &Bridged) -> Reply<()> {
    let is_stray =
        resource.private.stored.schema.root.any(&Field::is_asset) && has_stray(bridge.root(), &resource.outputs);
    let message = "a stored output is an asset, and its field is not";
    match is_stray && bridge.switches.fires(Quirk::StoredAssetPanics) {
        true if resource.private.has_delta => Err(Failure::Panic(message.into())),
        true => Err(Failure::Error(message.into())),
        false => Ok(()),
    }
}

/// Whether there is an asset where the schema has none.
pub fn has_stray(root: Named, inputs: &Properties) -> bool {
    fn count(value: &Property) -> usize {
        match value {
            Property::Asset(_) => 1,
            Property::Array(items) => items.iter().map(count).sum(),
            Property::Object(entries) => entries.iter().map(|(_, entry)| count(entry)).sum(),
            _ => 0,
        }
    }
    let expected = table(root, inputs).iter().filter(|(field, _)| field.is_asset()).count();
    inputs.iter().map(|(_, value)| count(value)).sum::<usize>() > expected
}

/// The outputs or checked inputs, with the assets of `inputs` in place of their files.
pub fn restore(bridge: &Bridge, outputs: Properties, inputs: &Properties) -> Properties {
    let table = table(bridge.root(), inputs);
    if table.is_empty() {
        return outputs;
    }
    let restored = |fits| with_assets(bridge.root(), &outputs, &table, fits);
    let is_its_file = |output: &Property, asset: &Property| {
        output.as_text().is_some_and(|text| *asset == Property::Asset(text.clone()))
    };
    let (real, correct) = (restored(&|_, _| true), restored(&is_its_file));
    bridge.switches.choose(Quirk::AssetCopiedToSiblings, real, correct)
}

/// With each asset's file in its place, as the provider sees it.
pub fn as_files(outputs: &Properties) -> Properties {
    fn file(output: &Property) -> Property {
        if let Property::Asset(text) = output { Property::String(text.clone()) } else { output.map_children(file) }
    }
    outputs.map(|_, output| file(output))
}

fn with_assets(
    named: Named,
    outputs: &Properties,
    table: &Table,
    fits: &dyn Fn(&Property, &Property) -> bool,
) -> Properties {
    outputs.map(|name, output| {
        let Some(field) = named.by_pulumi_name(name) else { return output.clone() };
        let own = table.iter().filter(|(other, _)| std::ptr::eq(*other, field.field)).map(|(_, asset)| asset);
        let is_same =
            |asset: &&Property| matches!(asset, Property::Asset(text) if output.bare().as_text() == Some(text));
        let unchanged = matches!(output.bare(), Property::Asset(_));
        match own.clone().find(is_same).or(own.clone().next()).filter(|asset| !unchanged && fits(output.bare(), asset))
        {
            Some(asset) if output.has_secret() => Property::secret(asset.clone()),
            Some(asset) => asset.clone(),
            None => field.place.map_objects(output, &mut |named, inner| with_assets(named, inner, table, fits)),
        }
    })
}

fn table<'a>(root: Named<'a>, inputs: &Properties) -> Table<'a> {
    fn collect<'a>(named: Named<'a>, inputs: &Properties, found: &mut Table<'a>) {
        for field in named.fields() {
            match inputs.get(field.name).bare() {
                asset @ Property::Asset(_) => found.push((field.field, asset.clone())),
                other => drop(field.place.map_objects(other, &mut |named, inner| {
                    collect(named, inner, found);
                    inner.clone()
                })),
            }
        }
    }
    let mut found = Vec::new();
    if root.block.any(&Field::is_asset) {
        collect(root, inputs, &mut found);
    }
    found
}
