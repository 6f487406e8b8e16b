//! Patterns: the small cases that are fitted to a provider's fields.

use super::link::Link;
use crate::audit::Resource;
use crate::audit::config::all_objects;
use crate::case::{Case, Role, Step, read_cases};
use crate::quirk::Quirk;
use crate::schema::{Block, Field, Rules, Type};
use crate::value::{Literal, Path, Text};

/// A case that shows a quirk, and needs nothing of the provider that neither its files nor its answers could say.
#[derive(Clone)]
pub struct Pattern {
    pub quirk: Quirk,
    pub case: Case,
    /// The position of the top-level field that does the harm. Any others only have to be there.
    culprit: usize,
}

/// Those for the shapes of real providers that no witness has. Each case is titled with its quirk's name.
pub fn further_patterns() -> impl Iterator<Item = (Quirk, Case)> {
    read_cases(include_str!("../../../corpus/patterns.jsonl")).map(|case| {
        let case = case.expect("a test reads them");
        (case.title.as_ref().and_then(|name| name.parse().ok()).expect("a test reads them"), case)
    })
}

impl Pattern {
    /// Its most intricate field is taken for the culprit. `None` if no real resource could stand in for the case.
    pub fn new(quirk: Quirk, case: Case) -> Option<Self> {
        let is_ordinary = |step: &Step| step.op.role() == Role::Resource && step.rare_traits().is_empty();
        let [schema] = &case.schemas[..] else { return None };
        let has_code = |field: &Field| field.is_treated_specially() || field.rules.non_empty;
        let has_deep_relations = |field: &Field| {
            field.rules.references().any(|path| path.segments().len() > 1)
                || field.ty.innermost_block().is_some_and(|block| block.any(&|inner| inner.rules != Rules::default()))
        };
        if !case.steps.iter().all(|step| is_ordinary(step) && !is_misshapen(&schema.root, step))
            || schema.root.any(&has_code)
            || schema.root.declared().any(has_deep_relations)
        {
            return None;
        }
        let declared = schema.root.fields.iter().enumerate().filter(|(_, field)| !field.implicit);
        let (culprit, _) = declared.rev().max_by_key(|(_, field)| intricacy(field))?;
        Some(Self { quirk, case, culprit })
    }

    pub(super) fn has_relations(&self) -> bool {
        self.case.schemas[0].root.declared().any(|field| field.rules != Rules::default())
    }

    /// The culprit's link to the field at these names, and then each other field's.
    pub(super) fn links<'a>(&'a self, resource: &'a Resource, names: &[Text]) -> Option<Vec<Link<'a>>> {
        let links: Vec<_> =
            [self.culprit_link(resource, names)?].into_iter().chain(self.other_links(resource, names)?).collect();
        links.iter().all(|link| has_its_relations(link, &links, resource)).then_some(links)
    }

    pub(super) fn culprit_link<'a>(&'a self, resource: &'a Resource, names: &[Text]) -> Option<Link<'a>> {
        let (pattern, real) = (&self.case.schemas[0], &resource.schema);
        (pattern.sdk == real.sdk && (!self.has_relations() || names.len() == 1 && resource.is_related(&names[0])))
            .then_some(())?;
        Link::between(&pattern.root.fields[self.culprit], real.root.field_at(names)?, resource)
    }

    /// To top-level fields, which are related to the culprit's only if the pattern's are.
    pub(super) fn other_links<'a>(&'a self, resource: &'a Resource, names: &[Text]) -> Option<Vec<Link<'a>>> {
        let all = self.case.schemas[0].root.fields.iter().enumerate();
        let others =
            all.filter(|(position, field)| *position != self.culprit && !field.implicit).map(|(_, field)| field);
        let is_free =
            |field: &&Field| field.name != names[0] && resource.relates(&field.name, &names[0]) == self.has_relations();
        Link::each(others, resource.schema.root.declared().filter(is_free), resource)
    }
}

/// A value of the wrong shape could be given to any field, so it says nothing of one.
fn is_misshapen(root: &Block, step: &Step) -> bool {
    let mut found = false;
    all_objects(root, &mut step.config.clone(), &mut |_, block, object| {
        found |= object.iter().any(|(name, value)| {
            let is_collection = matches!(value.bare(), Literal::List(_) | Literal::Map(_));
            let has_null =
                matches!(value.bare(), Literal::List(items) if items.iter().any(|item| *item.bare() == Literal::Null));
            block
                .find(name)
                .is_none_or(|field| (field.ty.is_scalar() && is_collection) || (field.is_block() && has_null))
        });
    });
    found
}

/// How much there is to a field, beyond being an optional scalar.
fn intricacy(field: &Field) -> usize {
    let flags = [
        field.sensitive,
        field.write_only,
        field.is_computed(),
        field.default.is_some(),
        !field.ty.is_scalar(),
        *field.ty.leaf() == Type::Int,
    ];
    let inside = field.ty.innermost_block().map_or(0, |inner| 1 + inner.fields.len());
    flags.into_iter().filter(|&flag| flag).count() + 2 * inside
}

fn has_its_relations(link: &Link, links: &[Link], resource: &Resource) -> bool {
    let (wanted, none) = (&link.pattern.rules, Rules::default());
    let real = resource.relations.get(&link.real.name).unwrap_or(&none);
    let has = |wanted: &[Path], real: &[Path]| {
        let linked = links.iter().filter(|other| wanted.contains(&Path::key(&other.pattern.name)));
        linked.into_iter().all(|other| real.contains(&Path::key(&other.real.name)))
    };
    has(&wanted.conflicts_with, &real.conflicts_with)
        && has(&wanted.exactly_one_of, &real.exactly_one_of)
        && has(&wanted.required_with, &real.required_with)
}

impl Resource {
    pub(super) fn is_related(&self, name: &Text) -> bool {
        self.relations.keys().any(|other| other == name || self.relates(other, name))
    }

    fn relates(&self, one: &Text, other: &Text) -> bool {
        let refers = |from, to: &Text| {
            self.relations.get(from).is_some_and(|rules| rules.references().any(|path| *path == Path::key(to)))
        };
        refers(one, other) || refers(other, one)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_further_pattern_is_one() {
        let unfit: Vec<_> =
            further_patterns().filter(|(quirk, case)| Pattern::new(*quirk, case.clone()).is_none()).collect();
        assert_eq!(unfit, []);
    }
}
