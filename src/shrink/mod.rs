//! Makes a case as small as it can be while it still shows the same divergence.
//!
//! Passes propose cuts freely. Only those that leave a well-formed, smaller case are offered.

mod behaviour;
mod fields;
mod names;
mod reach;
mod shape;
mod size;
mod steps;
#[cfg(test)]
mod tests;
mod types;
mod values;
mod visit;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

pub use shape::shape;
pub use size::{Size, size};

use crate::case::{Case, StackEntry, Step};
use crate::schema::Schema;
use crate::value::Path;

/// One change to a copy of the case that it was proposed for.
type Cut = Box<dyn Fn(&mut Case)>;
type Pass = fn(&Case) -> Vec<Cut>;

/// Big cuts first.
const REDUCING: [Pass; 12] = [
    steps::drop_steps,
    fields::drop_many,
    steps::drop_releases,
    steps::simplify,
    fields::drop_one,
    fields::hoist,
    values::strip_markers,
    values::remove,
    behaviour::simplify,
    types::simplify,
    values::replace_everywhere,
    values::replace_one,
];
const RENAMING: [Pass; 3] = [names::fields, names::keys, names::texts];

/// Which cuts may be made.
#[derive(Clone, Copy)]
pub enum Cuts {
    All,
    /// Those that leave each remaining field as it is declared.
    KeepingDeclarations,
    /// Only whole fields and steps, to find out quickly which matter.
    Fields,
}

impl Cuts {
    fn rounds(self) -> [&'static [Pass]; 2] {
        match self {
            Self::All => [&REDUCING, &RENAMING],
            Self::KeepingDeclarations => [
                &[
                    steps::drop_steps,
                    fields::drop_many,
                    steps::drop_releases,
                    steps::simplify,
                    fields::drop_one,
                    values::strip_markers,
                    values::remove,
                    values::replace_everywhere,
                    values::replace_one,
                ],
                &[names::keys, names::texts],
            ],
            Self::Fields => [&[steps::drop_tails, fields::drop_many, fields::drop_one], &[]],
        }
    }
}

/// `first_kept` is given up to `batch` candidates at a time, and no more than `budget` in all. It
/// returns the index of the first that still shows the divergence. No candidate up to that one is
/// ever offered again.
pub fn shrink<E>(
    case: &Case,
    budget: usize,
    batch: usize,
    first_kept: impl FnMut(&[Case]) -> Result<Option<usize>, E>,
) -> Result<Case, E> {
    shrink_within(case, Cuts::All, &|_| true, budget, batch, first_kept)
}

/// Likewise, and offers only the candidates that `admits` lets through.
pub fn shrink_within<E>(
    case: &Case,
    cuts: Cuts,
    admits: &dyn Fn(&Case) -> bool,
    budget: usize,
    batch: usize,
    mut first_kept: impl FnMut(&[Case]) -> Result<Option<usize>, E>,
) -> Result<Case, E> {
    let mut search = Search { budget, batch: batch.max(1), admits, offered: HashSet::new() };
    let mut best = case.clone();
    for passes in cuts.rounds() {
        let mut from = Position::default();
        loop {
            match search.next_kept(&best, passes, from, &mut first_kept)? {
                // What came before a kept cut has just failed, so it waits for the next round.
                Some(kept) => (from, best) = kept,
                None if from == Position::default() => break,
                None => from = Position::default(),
            }
        }
    }
    Ok(best)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    pass: usize,
    cut: usize,
}

struct Search<'a> {
    admits: &'a dyn Fn(&Case) -> bool,
    budget: usize,
    batch: usize,
    offered: HashSet<u64>,
}

impl Search<'_> {
    fn next_kept<E>(
        &mut self,
        best: &Case,
        passes: &[Pass],
        from: Position,
        first_kept: &mut impl FnMut(&[Case]) -> Result<Option<usize>, E>,
    ) -> Result<Option<(Position, Case)>, E> {
        let mut unseen = candidates(best, passes, from)
            .filter(|(_, case)| self.offered.insert(fingerprint(case)) && (self.admits)(case));
        loop {
            let (positions, mut cases): (Vec<_>, Vec<_>) = unseen.by_ref().take(self.batch.min(self.budget)).unzip();
            if cases.is_empty() {
                return Ok(None);
            }
            self.budget -= cases.len();
            if let Some(index) = first_kept(&cases)? {
                drop(unseen);
                // Those after it got no verdict, and a later cut may need to arrive at one of them.
                for unjudged in &cases[index + 1..] {
                    self.offered.remove(&fingerprint(unjudged));
                }
                return Ok(Some((positions[index], cases.swap_remove(index))));
            }
        }
    }
}

fn fingerprint(case: &Case) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(case)
}

fn candidates(best: &Case, passes: &[Pass], from: Position) -> impl Iterator<Item = (Position, Case)> {
    let (best_size, best_misfits) = (size(best), misfits(best));
    let cuts = passes.iter().enumerate().skip(from.pass).flat_map(move |(pass, propose)| {
        propose(best).into_iter().enumerate().map(move |(cut, apply)| (Position { pass, cut }, apply))
    });
    cuts.filter(move |(position, _)| *position >= from).filter_map(move |(position, apply)| {
        let mut case = best.clone();
        apply(&mut case);
        case.schemas.iter_mut().for_each(Schema::resolve);
        let is_better = keep_stored_state_true(best, &mut case)
            && size(&case) < best_size
            && misfits(&case) <= best_misfits
            && case.check().is_ok();
        is_better.then_some((position, case))
    })
}

/// Stored state stands for the first step, so a cut to that step has to be made to both. Tells whether it could be.
fn keep_stored_state_true(before: &Case, case: &mut Case) -> bool {
    let (old, Some(new)) = (&before.steps[0], case.steps.first_mut().filter(|step| step.stored.is_some())) else {
        return true;
    };
    let (old_schema, Some(new_schema)) = (before.schema_of(old), case.schemas.get(new.schema)) else { return false };
    if old.stored.as_deref() == Some(&StackEntry::mirroring(old_schema, &old.config)) {
        new.stored = Some(StackEntry::mirroring(new_schema, &new.config).into());
        return true;
    }
    old == new && old_schema == new_schema
}

/// A well-formed case may have ill-typed configs, but a cut that adds one only wastes a run.
fn misfits(case: &Case) -> usize {
    let fits = |step: &Step| case.schema_of(step).root.fit(&step.config, &mut Path::default()).is_ok();
    case.steps.iter().filter(|step| !fits(step)).count()
}

fn cut(apply: impl Fn(&mut Case) + 'static) -> Cut {
    Box::new(apply)
}
