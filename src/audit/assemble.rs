//! One account of each resource, from all the files given.

use super::fields::Fields;
use super::gaps::Guesses;
use super::plan::Plan;
use super::upgrade::assumed_migrations;
use super::{Audit, Facts, Fittings, Resource, Upgrade};
use crate::bridge::{naming, plural};
use crate::schema::{
    Block, Dump, DumpResource, Field, LeftOut, Lists, Mapping, Metadata, Package, Reason, Schema, Sdk, Told,
};
use crate::sorted::{Sort, SortedMap, SortedSet};
use crate::value::Path;

/// Every case would have to spell them all out.
const MOST_NEEDED_ELEMENTS: usize = 100;

/// What is known of the provider besides its dumps.
#[derive(Default)]
pub struct Files {
    pub metadata: Option<Metadata>,
    pub mapping: Option<Mapping>,
    pub package: Option<Package>,
    /// The bridged provider's source sets `ComputeID`, on who knows which resources.
    pub computes_ids: bool,
}

impl Files {
    fn token(&self, resource: &str) -> Option<&str> {
        let mapped = self.mapping.as_ref().and_then(|mapping| mapping.token(resource));
        mapped.or_else(|| self.metadata.as_ref()?.token(resource)).or_else(|| self.package.as_ref()?.token(resource))
    }

    /// The SDK that the files name for a resource. The metadata may be stale, so it has the last word.
    fn sdk(&self, resource: &str) -> Option<Sdk> {
        let shown = self.mapping.as_ref().and_then(|mapping| mapping.sdk(resource));
        shown.or_else(|| self.metadata.as_ref()?.sdk(self.token(resource)?))
    }

    pub fn told(&self, resource: &str) -> Told {
        Told { sdk: self.sdk(resource), id: self.metadata.as_ref().and_then(|metadata| metadata.new_id(resource)) }
    }

    fn dump_from_mapping(&self) -> Dump {
        let resources = self.mapping.iter().flat_map(|mapping| {
            let resource = move |name: &str| {
                Some(DumpResource {
                    name: name.into(),
                    provider: None,
                    schema: mapping.schema(name, self.sdk(name))?,
                    declares_id: true,
                })
            };
            mapping.names().filter_map(resource)
        });
        Dump { resources: resources.collect(), ..Dump::default() }
    }

    /// Says whether the mapping has the resource, and whether the package has.
    fn apply(&self, name: &str, schema: &mut Schema, lists: &mut Lists) -> Result<(bool, bool), Reason> {
        let is_mapped = self.mapping.as_ref().is_some_and(|mapping| mapping.apply(name, schema));
        self.metadata.iter().for_each(|metadata| metadata.apply(name, schema, lists));
        let is_packaged = self
            .package
            .as_ref()
            .zip(self.token(name))
            .is_some_and(|(package, token)| package.apply(token, schema, plural));
        schema.check(&mut Path::default()).map_err(Reason::Refused)?;
        Ok((is_mapped, is_packaged))
    }
}

/// Without a dump the resources are the mapping's. An error has the reasons why none is in scope.
pub fn assemble(
    dump: Option<Dump>,
    older: Option<Dump>,
    files: &Files,
    wanted: &dyn Fn(&str, Option<Sdk>) -> bool,
) -> Result<Audit, Vec<LeftOut>> {
    let has_dump = dump.is_some();
    let Dump { resources: dumped, mut left_out, has_stale_sdks } = dump.unwrap_or_else(|| files.dump_from_mapping());
    let current: SortedSet<_> =
        dumped.iter().map(|one| &one.name).chain(left_out.iter().map(|one| &one.name)).cloned().collect();
    let is_upgrade = older.is_some();
    let older: SortedMap<_, _> =
        older.into_iter().flat_map(|dump| dump.resources).map(|one| (one.name, one.schema)).collect();
    let removed = older.keys().filter(|name| !current.contains(*name));
    left_out.extend(removed.map(|name| LeftOut { name: name.clone(), reason: Reason::Removed }));
    left_out.retain(|left| wanted(&left.name, None));

    let (mut resources, mut guesses, mut lists, mut first) = (Vec::new(), Guesses::default(), Lists::default(), 0);
    let mut packaged = 0;
    for DumpResource { name, provider, mut schema, declares_id } in dumped {
        if !wanted(&name, Some(schema.sdk)) {
            continue;
        }
        let (is_mapped, is_packaged) = match files.apply(&name, &mut schema, &mut lists) {
            Ok(known) => known,
            Err(reason) => {
                left_out.push(LeftOut { name, reason });
                continue;
            }
        };
        if older.get(&name).into_iter().chain([&schema]).any(|one| needed_elements(&one.root) > MOST_NEEDED_ELEMENTS) {
            left_out.push(LeftOut { name, reason: Reason::TooLarge(MOST_NEEDED_ELEMENTS) });
            continue;
        }
        let older = older.get(&name).map(|older| {
            let mut bridged = older.clone();
            if files.apply(&name, &mut bridged, &mut Lists::default()).is_ok() { bridged } else { older.clone() }
        });
        schema.upgrade = older.as_ref().map(|older| assumed_migrations(older, &schema)).unwrap_or_default();
        guesses.sdk += usize::from(has_stale_sdks || files.sdk(&name) != Some(schema.sdk));
        guesses.flattening += usize::from(
            !is_mapped && !is_packaged && !files.metadata.as_ref().is_some_and(|one| one.records_lists_of(&name)),
        );
        guesses.undumped += usize::from(!has_dump);
        let fields = Fields::new(&schema.root, &naming(&schema), first);
        first += fields.count();
        let token = files.token(&name).map(Into::into);
        // The bridge's generator refuses a resource that has neither.
        let computes_id = !declares_id
            || files.computes_ids
            || files.metadata.as_ref().is_some_and(|metadata| metadata.computes_id(&name));
        packaged += usize::from(is_packaged);
        let name = provider.map_or(name.clone(), |provider| format!("{name} ({provider})"));
        let facts = Facts {
            replacements: is_mapped && schema.sdk == Sdk::Sdkv2,
            integers: is_mapped || is_packaged,
            ..Facts::default()
        };
        resources.push(Resource {
            name,
            token,
            schema,
            older,
            needs_client: false,
            is_mapped,
            computes_id,
            facts,
            relations: SortedMap::new(),
            fields,
        });
    }
    left_out.order_by(|a, b| a.name.cmp(&b.name));
    if resources.is_empty() {
        return Err(left_out);
    }

    let Lists { applied, corrected, unmatched } = lists;
    let upgraded = resources.iter().filter(|resource| resource.older.is_some()).count();
    let notes = [
        files.metadata.as_ref().map(|_| {
            format!("{applied} lists are flattened as the metadata says, {corrected} of them against their schema; {unmatched} of its entries match no list")
        }),
        files.package.as_ref().map(|_| format!("{packaged} resources have their lists' shapes and their integers from schema.json")),
        has_stale_sdks.then(|| "The other files put resources on SDKv2 that have left it, so that was inferred from the dump".into()),
        files.computes_ids.then(|| "The provider sets ComputeID, so bugs that only a resource without one suffers are left out".into()),
        is_upgrade.then(|| format!("{upgraded} resources start from the older release's state; the others are new")),
    ];
    let upgrade = is_upgrade.then_some(Upgrade::Provider);
    let (notes, plan) = (notes.into_iter().flatten().collect(), Plan::new(&resources, upgrade));
    Ok(Audit { resources, left_out, notes, fittings: Fittings::default(), upgrade, guesses, plan })
}

/// The most elements that setting any one field takes, since nested minimums multiply.
fn needed_elements(block: &Block) -> usize {
    let of =
        |field: &Field| field.min_items.max(1).saturating_mul(field.ty.innermost_block().map_or(1, needed_elements));
    block.fields.iter().map(of).max().unwrap_or(1)
}
