//! Cuts to the values in configs and writes.

use std::mem;

use super::size::{SECRET_TEXTS, simplest_like};
use super::{Cut, cut, visit};
use crate::case::{Case, Step};
use crate::schema::Type;
use crate::sorted::SortedSet;
use crate::value::{Literal, Literals, Path, Segment};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Config,
    Writes,
}

/// The configs and writes to which a cut is made.
type Scope = Vec<(usize, Part)>;

impl Part {
    fn of(self, step: &Step) -> &Literals {
        match self {
            Self::Config => &step.config,
            Self::Writes => &step.writes,
        }
    }

    fn of_mut(self, step: &mut Step) -> &mut Literals {
        match self {
            Self::Config => &mut step.config,
            Self::Writes => &mut step.writes,
        }
    }
}

/// Everything at once; then the configs that are equal, since a repeat has to stay one; then each
/// step; then each of its parts.
fn scopes(case: &Case) -> Vec<Scope> {
    let steps = || 0..case.steps.len();
    let filled = |&(index, part): &(usize, Part)| !part.of(&case.steps[index]).is_empty();
    let parts = |index| [(index, Part::Config), (index, Part::Writes)].into_iter().filter(filled);
    let twins = |index: usize| steps().filter(move |&other| case.steps[other].config == case.steps[index].config);
    let mut all: Vec<Scope> = vec![steps().flat_map(parts).collect()];
    all.extend(steps().map(|index| twins(index).flat_map(parts).collect()));
    all.extend(steps().map(|index| parts(index).collect()));
    all.extend(steps().flat_map(parts).map(|part| vec![part]));
    (0..all.len()).filter(|&index| !all[..index].contains(&all[index])).map(|index| all[index].clone()).collect()
}

/// Proposes cuts for each value in each scope, parents first.
fn at_each_place(case: &Case, propose: impl Fn(&Scope, &Path, &Literal) -> Vec<Cut>) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for scope in scopes(case) {
        let mut seen = SortedSet::new();
        for &(index, part) in &scope {
            entries(part.of(&case.steps[index]), &mut Path::default(), &mut |path, literal| {
                if seen.insert(path.clone()) {
                    cuts.extend(propose(&scope, path, literal));
                }
            });
        }
    }
    cuts
}

fn entries(object: &Literals, path: &mut Path, visit: &mut impl FnMut(&Path, &Literal)) {
    object.iter().for_each(|(key, value)| path.within(key, |path| places(value, path, visit)));
}

fn places(literal: &Literal, path: &mut Path, visit: &mut impl FnMut(&Path, &Literal)) {
    visit(path, literal);
    match literal.bare() {
        Literal::Map(object) => entries(object, path, visit),
        Literal::List(items) => {
            items.iter().enumerate().for_each(|(index, item)| path.within(index, |path| places(item, path, visit)));
        }
        _ => {}
    }
}

fn child<'v>(literal: &'v mut Literal, segment: &Segment) -> Option<&'v mut Literal> {
    match (literal.bare_mut(), segment) {
        (Literal::Map(entries), Segment::Key(key)) => entries.get_mut(key),
        (Literal::List(items), Segment::Index(index)) => items.get_mut(*index),
        _ => None,
    }
}

/// A cut that changes the value at a path, wherever the scope has one.
fn change_at(scope: &Scope, path: &[Segment], change: impl Fn(&mut Literal) + 'static) -> Cut {
    let (scope, path) = (scope.clone(), path.to_vec());
    cut(move |case| {
        for &(index, part) in &scope {
            let object = part.of_mut(&mut case.steps[index]);
            let mut whole = Literal::Map(mem::take(object));
            path.iter().try_fold(&mut whole, child).into_iter().for_each(&change);
            if let Literal::Map(changed) = whole {
                *object = changed;
            }
        }
    })
}

/// Drops a key or an element, or half of a long list.
pub fn remove(case: &Case) -> Vec<Cut> {
    at_each_place(case, |scope, path, literal| {
        let Some((last, parent)) = path.segments().split_last() else { return Vec::new() };
        let last = last.clone();
        let mut cuts = vec![change_at(scope, parent, move |parent| match (parent.bare_mut(), &last) {
            (Literal::Map(entries), Segment::Key(key)) => drop(entries.remove(key)),
            (Literal::List(items), &Segment::Index(index)) if index < items.len() => drop(items.remove(index)),
            _ => {}
        })];
        if matches!(literal.bare(), Literal::List(items) if items.len() > 3) {
            cuts.extend([true, false].map(|front| change_at(scope, path.segments(), move |list| halve(list, front))));
        }
        cuts
    })
}

fn halve(list: &mut Literal, keep_front: bool) {
    if let Literal::List(items) = list.bare_mut() {
        let back = items.split_off(items.len() / 2);
        if !keep_front {
            *items = back;
        }
    }
}

fn strip(literal: &mut Literal) {
    if let Literal::Secret(inner) | Literal::Later(inner) = literal {
        *literal = mem::replace(inner, Literal::Null);
    }
}

fn strip_inner(literal: &mut Literal) {
    if let Literal::Secret(inner) | Literal::Later(inner) = literal {
        strip(inner);
    }
}

/// Every marker, then one at a time.
pub fn strip_markers(case: &Case) -> Vec<Cut> {
    let mut cuts = vec![cut(|case| visit::values_mut(case, &|_, literal| strip(literal)))];
    cuts.extend(at_each_place(case, |scope, path, literal| {
        let changes = [strip, strip_inner].into_iter().filter(|_| literal.bare() != literal);
        changes.map(|change| change_at(scope, path.segments(), change)).collect()
    }));
    cuts
}

/// Hidden texts stay distinctive: a plain one could show elsewhere by chance, and pass for a leak.
fn simpler(literal: &Literal, hidden: &[&Literal]) -> Vec<Literal> {
    if hidden.contains(&literal) { SECRET_TEXTS.map(Literal::from).into() } else { simplest_like(literal) }
}

fn hidden_texts(case: &Case) -> Vec<&Literal> {
    let mut texts = Vec::new();
    visit::values(case, &mut |node| {
        if node.hidden && matches!(node.literal, Literal::String(_)) {
            texts.push(node.literal);
        }
    });
    texts
}

/// Every occurrence of a scalar at once, since a divergence often needs them to be equal.
pub fn replace_everywhere(case: &Case) -> Vec<Cut> {
    let hidden = hidden_texts(case);
    let mut scalars: Vec<&Literal> = Vec::new();
    visit::values(case, &mut |node| {
        if !simplest_like(node.literal).is_empty() && !scalars.contains(&node.literal) {
            scalars.push(node.literal);
        }
    });
    let pairs = scalars.into_iter().flat_map(|old| simpler(old, &hidden).into_iter().map(|new| (old.clone(), new)));
    pairs
        .map(|(old, new)| cut(move |case| visit::values_mut(case, &|_, literal| replace(literal, &old, &new))))
        .collect()
}

fn replace(literal: &mut Literal, old: &Literal, new: &Literal) {
    if literal == old {
        *literal = new.clone();
    }
}

/// One scalar by a simpler one, or a dynamic collection by one of its elements.
pub fn replace_one(case: &Case) -> Vec<Cut> {
    let hidden = hidden_texts(case);
    let has_dynamic = case.schemas.iter().any(|schema| schema.root.any(&|field| field.ty == Type::Dynamic));
    at_each_place(case, |scope, path, literal| {
        let old = literal.bare();
        let replacements = match old {
            Literal::List(items) if has_dynamic => items.clone(),
            Literal::Map(entries) if has_dynamic => entries.values().cloned().collect(),
            scalar => simpler(scalar, &hidden),
        };
        let cuts = replacements.into_iter().map(|new| {
            let old = old.clone();
            change_at(scope, path.segments(), move |literal| replace(literal.bare_mut(), &old, &new))
        });
        cuts.collect()
    })
}
