//! One account of each resource, from all the files given.

use super::fields::Fields;
use super::gaps::{Guesses, gaps};
use super::plan::Plan;
use super::{Audit, Resource};
use crate::bridge::naming;
use crate::schema::{Block, Dump, DumpResource, Field, LeftOut, Lists, Mapping, Metadata, Reason, Schema, Sdk};
use crate::sorted::{Sort, SortedMap, SortedSet};
use crate::value::Path;

/// Every case would have to spell them all out.
const MOST_NEEDED_ELEMENTS: usize = 100;

/// What is known of the provider besides its dumps.
#[derive(Default)]
pub struct Files {
    pub metadata: Option<Metadata>,
    pub mapping: Option<Mapping>,
}

impl Files {
    fn token(&self, resource: &str) -> Option<&str> {
        let mapped = self.mapping.as_ref().and_then(|mapping| mapping.token(resource));
        mapped.or_else(|| self.metadata.as_ref()?.token(resource))
    }

    /// The SDK that the files name for a resource. The metadata may be stale, so it has the last word.
    pub fn sdk(&self, resource: &str) -> Option<Sdk> {
        let shown = self.mapping.as_ref().and_then(|mapping| mapping.sdk(resource));
        shown.or_else(|| self.metadata.as_ref()?.sdk(self.token(resource)?))
    }

    fn dump_from_mapping(&self) -> Dump {
        let resources = self.mapping.iter().flat_map(|mapping| {
            let resource = move |name: &str| {
                Some(DumpResource { name: name.into(), provider: None, schema: mapping.schema(name, self.sdk(name))? })
            };
            mapping.names().filter_map(resource)
        });
        Dump { resources: resources.collect(), left_out: Vec::new() }
    }

    /// Says whether the mapping has the resource.
    fn apply(&self, name: &str, schema: &mut Schema, lists: &mut Lists) -> Result<bool, Reason> {
        let is_mapped = self.mapping.as_ref().is_some_and(|mapping| mapping.apply(name, schema));
        self.metadata.iter().for_each(|metadata| metadata.apply(name, schema, lists));
        schema.check(&mut Path::default()).map_err(Reason::Refused)?;
        Ok(is_mapped)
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
    let Dump { resources: dumped, mut left_out } = dump.unwrap_or_else(|| files.dump_from_mapping());
    let current: SortedSet<_> =
        dumped.iter().map(|one| &one.name).chain(left_out.iter().map(|one| &one.name)).cloned().collect();
    let is_upgrade = older.is_some();
    let older: SortedMap<_, _> =
        older.into_iter().flat_map(|dump| dump.resources).map(|one| (one.name, one.schema)).collect();
    let removed = older.keys().filter(|name| !current.contains(*name));
    left_out.extend(removed.map(|name| LeftOut { name: name.clone(), reason: Reason::Removed }));
    left_out.retain(|left| wanted(&left.name, None));

    let (mut resources, mut guesses, mut lists, mut first) = (Vec::new(), Guesses::default(), Lists::default(), 0);
    for DumpResource { name, provider, mut schema } in dumped {
        if !wanted(&name, Some(schema.sdk)) {
            continue;
        }
        let is_mapped = match files.apply(&name, &mut schema, &mut lists) {
            Ok(is_mapped) => is_mapped,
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
        guesses.sdk += usize::from(files.sdk(&name) != Some(schema.sdk));
        guesses.flattening +=
            usize::from(!is_mapped && !files.metadata.as_ref().is_some_and(|one| one.records_lists_of(&name)));
        guesses.undumped += usize::from(!has_dump);
        let fields = Fields::new(&schema.root, &naming(&schema), first);
        first += fields.count();
        let token = files.token(&name).map(Into::into);
        let name = provider.map_or(name.clone(), |provider| format!("{name} ({provider})"));
        resources.push(Resource { name, token, schema, older, is_mapped, fields });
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
        is_upgrade.then(|| format!("{upgraded} resources start from the older release's state; the others are new")),
    ];
    let (gaps, plan) = (gaps(&resources, &guesses), Plan::new(&resources));
    Ok(Audit { resources, left_out, notes: notes.into_iter().flatten().collect(), gaps, plan })
}

/// The most elements that setting any one field takes, since nested minimums multiply.
fn needed_elements(block: &Block) -> usize {
    let of =
        |field: &Field| field.min_items.max(1).saturating_mul(field.ty.innermost_block().map_or(1, needed_elements));
    block.fields.iter().map(of).max().unwrap_or(1)
}
