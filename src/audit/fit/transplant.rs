//! A pattern's steps on a real resource: its values under the real names, inside the real blocks, beside whatever those
//! require.

use strum::VariantArray;

use super::link::Link;
use crate::audit::Resource;
use crate::audit::condition::Trait;
use crate::audit::config::{complete, each_object, wrapped};
use crate::audit::part::Pick;
use crate::case::{Case, Op, Step};
use crate::schema::{Block, ID, Rules, Schema, Type};
use crate::value::{Literal, Literals, Path, Segment, Text};

/// The first link is for the field at `names`, and the others for top-level fields.
pub(super) fn case(pattern: &Case, links: &[Link], resource: &Resource, names: &[Text]) -> Option<Case> {
    let homes = || {
        links.iter().enumerate().map(|(index, link)| (link, if index == 0 { &names[..names.len() - 1] } else { &[] }))
    };
    let mut pick = Pick::default();
    each_link(links, names, &mut |_, names| _ = pick.add(names));
    let mut schema = pick.cut(&resource.schema);
    schema.flags.typed = pattern.schemas[0].flags.typed;
    each_link(links, names, &mut |link, names| assume(link, names, &mut schema));
    links.iter().for_each(|link| relate(link, links, &mut schema));
    schema.resolve();

    let object = |given: &Literals| {
        let mut object = Literals::new();
        for (link, home) in homes() {
            let value = given.get(&link.pattern.name).map(|value| carried(value, &link.real.ty, &link.inner));
            object.extend(nested(&schema.root, home, value.map(|value| (link.real.name.clone(), value))));
        }
        object.extend(given.get(ID).map(|id| (ID.into(), id.clone())));
        object
    };
    let is_settable = |depth| schema.root.field_at(&names[..depth]).is_some_and(|field| field.presence.is_settable());
    let step = |step: &Step| {
        let (mut config, mut writes) = (object(&step.config), object(&step.writes));
        if !step.op.has_config() || (names.len() > 1 && !is_settable(1)) {
            config.retain(|name, _| step.op.has_config() && *name != names[0]);
        }
        // A provider that writes another field leaves this one alone.
        if !step.writes.contains_key(&links[0].pattern.name) {
            writes.remove(&names[0]);
        }
        if step.op.has_config() {
            complete(&schema.root, &mut config, schema.sdk);
        }
        for (name, value) in writes.iter_mut() {
            schema.root.find(name).into_iter().for_each(|field| {
                each_object(&field.ty, value, &mut |block, object| complete(block, object, schema.sdk))
            });
        }
        // An import finds all that is required, and not only what the pattern has.
        if step.op == Op::Import {
            let is_linked = |name: &Text| *name == names[0] || links.iter().any(|link| link.real.name == *name);
            writes.extend(
                config.iter().filter(|(name, _)| !is_linked(name)).map(|(name, value)| (name.clone(), value.clone())),
            );
        }
        let ignored = step.ignore_changes.iter().map(|path| ignored(path, links, &schema.root, names));
        Some(Step { config, writes, ignore_changes: ignored.collect::<Option<_>>()?, ..step.clone() })
    };
    let steps = pattern.steps.iter().map(step).collect::<Option<_>>()?;
    Some(Case::new(vec![schema], steps))
}

/// With the names on the way to its real field. `culprit` has those of the first.
pub(super) fn each_link(links: &[Link], culprit: &[Text], visit: &mut impl FnMut(&Link, &[Text])) {
    fn walk(link: &Link, around: &[Text], visit: &mut impl FnMut(&Link, &[Text])) {
        let names = [around, std::slice::from_ref(&link.real.name)].concat();
        visit(link, &names);
        link.inner.iter().for_each(|inner| walk(inner, &names, visit));
    }
    for (index, link) in links.iter().enumerate() {
        walk(link, if index == 0 { &culprit[..culprit.len() - 1] } else { &[] }, visit);
    }
}

/// Gives the real field each trait of the pattern's that the provider's files leave open.
fn assume(Link { pattern, real, .. }: &Link, names: &[Text], schema: &mut Schema) {
    let Some(field) = schema.root.field_mut(names) else { return };
    Trait::VARIANTS.iter().filter(|one| one.holds(pattern) && !one.holds(real)).for_each(|one| one.give(field));
    if let Some(default) = pattern.default.as_ref().filter(|_| real.default.is_none()) {
        field.default = Some(carried(default, &real.ty, &[]));
    }
}

/// The provider has these relations, or there would be no link.
fn relate(Link { pattern, real, .. }: &Link, links: &[Link], schema: &mut Schema) {
    let real_path = |path: &Path| {
        links.iter().find(|link| *path == Path::key(&link.pattern.name)).map(|link| Path::key(&link.real.name))
    };
    let moved = |paths: &[Path]| paths.iter().filter_map(real_path).collect();
    let Rules { conflicts_with, exactly_one_of, required_with, .. } = &pattern.rules;
    if let Some(field) = schema.root.field_mut(std::slice::from_ref(&real.name)) {
        field.rules = Rules {
            conflicts_with: moved(conflicts_with),
            exactly_one_of: moved(exactly_one_of),
            required_with: moved(required_with),
            non_empty: false,
        };
    }
}

fn carried(value: &Literal, ty: &Type, links: &[Link]) -> Literal {
    let element = ty.element().unwrap_or(ty);
    match (value, ty) {
        (Literal::Secret(inner), _) => Literal::Secret(carried(inner, ty, links).into()),
        (Literal::Later(inner), _) => Literal::Later(carried(inner, ty, links).into()),
        (Literal::List(items), _) => Literal::List(items.iter().map(|item| carried(item, element, links)).collect()),
        (Literal::Map(entries), Type::Object(_)) => {
            let entry = |(name, value): (&Text, &Literal)| match links.iter().find(|link| link.pattern.name == *name) {
                Some(Link { real, inner, .. }) => (real.name.clone(), carried(value, &real.ty, inner)),
                None => (name.clone(), value.clone()),
            };
            Literal::Map(entries.iter().map(entry).collect())
        }
        (Literal::Map(entries), _) => {
            Literal::Map(entries.iter().map(|(key, entry)| (key.clone(), carried(entry, element, links))).collect())
        }
        (Literal::String(text), Type::Bool) => Literal::Bool(!text.is_empty()),
        (Literal::String(text), Type::Int | Type::Float) => {
            Literal::Number(text.bytes().map(i64::from).sum::<i64>().into())
        }
        _ => value.clone(),
    }
}

/// The top-level entry that has this one, or an object without it, inside one element of each block on the way.
fn nested(block: &Block, home: &[Text], entry: Option<(Text, Literal)>) -> Option<(Text, Literal)> {
    let Some((name, rest)) = home.split_first() else { return entry };
    let field = block.find(name)?;
    let object = Literal::Map(nested(field.ty.innermost_block()?, rest, entry).into_iter().collect());
    Some((name.clone(), wrapped(&field.ty, object)))
}

/// Terraform can address nothing inside a set, so a path ends at the first.
fn ignored(path: &Path, links: &[Link], root: &Block, names: &[Text]) -> Option<Path> {
    let (mut segments, mut links) = (Vec::new(), links);
    let is_culprit = path.segments().first() == Some(&Segment::from(&links[0].pattern.name));
    for depth in (1..names.len()).filter(|_| is_culprit) {
        segments.push(Segment::from(&names[depth - 1]));
        match root.field_at(&names[..depth])?.ty {
            Type::Set(_) => return Some(segments.into_iter().collect()),
            Type::List(_) => segments.push(Segment::Index(0)),
            Type::Map(_) => segments.push("k".into()),
            _ => {}
        }
    }
    for segment in path.segments() {
        match links.iter().find(|link| *segment == Segment::from(&link.pattern.name)) {
            Some(link) => {
                segments.push(Segment::from(&link.real.name));
                links = &link.inner;
            }
            None => segments.push(segment.clone()),
        }
    }
    Some(segments.into_iter().collect())
}
