//! The search that a real bridge steers: cases that reach rare or changed code are kept, and others are made from them.

use std::sync::{Arc, Mutex, MutexGuard};

use super::Source;
use crate::case::{Case, read_cases};
use crate::engine::{CodeBlock, CodeMap, Reached};
use crate::generate::{self, Generated};
use crate::shrink::{Size, size};

/// What an earlier guided campaign on the newest release kept.
const STARTING_CASES: &str = include_str!("../../corpus/guided.jsonl");

/// So many cases in a hundred are mutants. The rest are drawn blind, and find what no kept case is near.
const MUTANT_PERCENT: u8 = 50;
/// So many mutants in a hundred come from a case that reached a changed block, if any case has.
const NEAR_CHANGE_PERCENT: u8 = 80;
/// A parent is the latest case to reach the rarest of so many blocks, which are drawn at random.
const BLOCKS_DRAWN: usize = 60;
const CHANGED_BLOCKS_DRAWN: usize = 6;

/// All workers share one.
pub struct Guide {
    map: CodeMap,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    /// One for each block of the map.
    visits: Vec<Option<Visits>>,
    /// The positions of the blocks that have been reached, and of the changed ones among them.
    reached: Vec<usize>,
    reached_changes: Vec<usize>,
}

#[derive(Clone)]
struct Visits {
    cases: u64,
    latest: Arc<Visitor>,
    smallest: Arc<Visitor>,
}

struct Visitor {
    case: Case,
    size: Size,
    reached: Reached,
}

/// What a guided search has reached.
pub struct Ground {
    /// Each with whether it was reached.
    pub blocks: Vec<(CodeBlock, bool)>,
    pub changed_elsewhere: Option<Vec<String>>,
    /// A few small cases that reach all of it.
    pub kept: Vec<Case>,
}

impl Guide {
    pub fn new(map: CodeMap) -> Self {
        Self { learnt: Mutex::new(Learnt { visits: vec![None; map.blocks.len()], ..Learnt::default() }), map }
    }

    /// The cases that a guided campaign starts from, as far as its settings allow them.
    pub fn starting_cases(settings: &generate::Settings) -> impl Iterator<Item = Case> {
        let cases = read_cases(STARTING_CASES).map(|case| case.expect("a test reads these"));
        cases.filter(|case| settings.allow(case))
    }

    /// Unlike a blind campaign's, it depends on what the cases before it have reached.
    pub fn case(&self, source: &Source, number: u64) -> Generated {
        let mut random = generate::rng_for(!source.seed, number);
        let mutates = number >= source.stored.len() as u64 && random.u8(..100) < MUTANT_PERCENT;
        let parent = mutates.then(|| self.learnt().parent(&mut random)).flatten();
        let mutant = parent.and_then(|parent| generate::mutant(&parent.case, &mut random, &source.settings));
        mutant.unwrap_or_else(|| source.case(number))
    }

    pub(super) fn learn(&self, case: &Case, mut reached: Reached) {
        reached.retain(|&position| self.block(position as usize).is_some());
        let visitor = Arc::new(Visitor { case: case.clone(), size: size(case), reached });
        let learnt = &mut *self.learnt();
        for position in visitor.reached.iter().map(|&position| position as usize) {
            let visits = learnt.visits[position].get_or_insert_with(|| {
                learnt.reached.push(position);
                learnt.reached_changes.extend(self.block(position).filter(|block| block.changed).map(|_| position));
                Visits { cases: 0, latest: visitor.clone(), smallest: visitor.clone() }
            });
            (visits.cases, visits.latest) = (visits.cases + 1, visitor.clone());
            if visitor.size < visits.smallest.size {
                visits.smallest = visitor.clone();
            }
        }
    }

    pub fn ground(&self) -> Ground {
        let learnt = self.learnt();
        let blocks = self.map.blocks.iter().zip(&learnt.visits);
        Ground {
            blocks: blocks.filter_map(|(block, visits)| Some((block.clone()?, visits.is_some()))).collect(),
            changed_elsewhere: self.map.changed_elsewhere.clone(),
            kept: learnt.distilled(),
        }
    }

    fn block(&self, position: usize) -> Option<&CodeBlock> {
        self.map.blocks.get(position)?.as_ref()
    }

    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.learnt.lock().expect("a worker's panic ends the run")
    }
}

impl Learnt {
    fn parent(&self, random: &mut fastrand::Rng) -> Option<Arc<Visitor>> {
        let (among, drawn) = match !self.reached_changes.is_empty() && random.u8(..100) < NEAR_CHANGE_PERCENT {
            true => (&self.reached_changes, CHANGED_BLOCKS_DRAWN),
            false => (&self.reached, BLOCKS_DRAWN),
        };
        let drawn = (0..drawn).filter_map(|_| self.visits[*random.choice(among)?].as_ref());
        drawn.min_by_key(|visits| visits.cases).map(|visits| visits.latest.clone())
    }

    /// Takes the case that reaches the most of what is left, until nothing is.
    fn distilled(&self) -> Vec<Case> {
        let mut left: Vec<_> = self.visits.iter().map(Option::is_some).collect();
        let mut visitors: Vec<&Arc<Visitor>> = Vec::new();
        for Visits { smallest, .. } in self.visits.iter().flatten() {
            if !visitors.iter().any(|other| Arc::ptr_eq(other, smallest)) {
                visitors.push(smallest);
            }
        }
        let mut kept = Vec::new();
        loop {
            let gain = |visitor: &Visitor| visitor.reached.iter().filter(|&&position| left[position as usize]).count();
            let Some(best) = visitors.iter().max_by_key(|visitor| gain(visitor)).filter(|best| gain(best) > 0) else {
                return kept;
            };
            best.reached.iter().for_each(|&position| left[position as usize] = false);
            kept.push(best.case.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guide(changed: &[bool]) -> Guide {
        let block = |&changed| {
            let (file, function) = ("a.go".into(), "f".into());
            Some(CodeBlock { file, function, first_line: 1, last_line: 1, statements: 1, changed })
        };
        Guide::new(CodeMap { blocks: changed.iter().map(block).collect(), changed_elsewhere: None })
    }

    fn cases<const N: usize>() -> [Case; N] {
        std::array::from_fn(|number| Source::default().case(number as u64).case)
    }

    #[test]
    fn the_kept_cases_reach_all_that_was_reached_and_none_is_needless() {
        let (guide, [wide, narrow, other]) = (guide(&[false; 4]), cases());
        [(&narrow, vec![0]), (&wide, vec![0, 1]), (&other, vec![2])]
            .into_iter()
            .for_each(|(case, reached)| guide.learn(case, reached));
        let Ground { blocks, kept, .. } = guide.ground();
        assert_eq!(Vec::from_iter(blocks.iter().map(|(_, reached)| *reached)), [true, true, true, false]);
        assert_eq!(kept, [wide, other]);
    }

    #[test]
    fn parents_mostly_reach_the_change_and_otherwise_what_is_rare() {
        let (guide, [common, rare, near_change]) = (guide(&[false, false, true]), cases());
        guide.learn(&rare, vec![0, 1]);
        (0..5).for_each(|_| guide.learn(&near_change, vec![0, 2]));
        (0..5).for_each(|_| guide.learn(&common, vec![0]));
        let mut random = fastrand::Rng::with_seed(1);
        let parents = Vec::from_iter((0..100).map(|_| guide.learnt().parent(&mut random).unwrap()));
        let [common, rare, near_change] =
            [common, rare, near_change].map(|case| parents.iter().filter(|parent| parent.case == case).count());
        assert!(common == 0 && rare > 5 && near_change > 60, "{common} {rare} {near_change}");
    }

    #[test]
    fn a_short_campaign_has_time_for_the_starting_cases() {
        assert!((20..400).contains(&Guide::starting_cases(&generate::Settings::default()).count()));
    }
}
