//! The switches of one run, and a record of which of them it depended on.

use std::cell::Cell;

use super::{Quirk, QuirkSet};
use crate::value::Memo;

/// The quirks that are on for one run of a case, and those of them that made a difference.
pub struct Switches {
    on: Cell<QuirkSet>,
    asked: Cell<QuirkSet>,
    fired: Cell<QuirkSet>,
    /// Decides what the real bridge leaves unspecified. Zero keeps every order as it is.
    luck: u64,
    needed_luck: Cell<bool>,
}

/// What some work learnt from the switches. Under any that answer alike, it has the same result.
#[derive(Clone, Copy)]
pub struct Answers {
    asked: QuirkSet,
    on: QuirkSet,
    pub fired: QuirkSet,
}

/// Results of work that asks the switches. See [`Switches::recall`].
pub type SwitchedMemo<Key, T> = Memo<Key, (T, Answers)>;

impl Answers {
    pub fn hold_for(self, on: QuirkSet) -> bool {
        (self.on ^ on).is_disjoint(self.asked)
    }
}

impl Switches {
    pub fn new(on: QuirkSet) -> Self {
        Self::with_luck(on, 0)
    }

    pub fn with_luck(on: QuirkSet, luck: u64) -> Self {
        Self { on: Cell::new(on), asked: Cell::default(), fired: Cell::default(), luck, needed_luck: Cell::new(false) }
    }

    /// For an order that the real bridge leaves unspecified.
    pub fn luck(&self) -> Option<fastrand::Rng> {
        self.needed_luck.set(true);
        (self.luck != 0).then(|| fastrand::Rng::with_seed(self.luck))
    }

    /// Whether any run so far has asked for [`Self::luck`].
    pub fn needed_luck(&self) -> bool {
        self.needed_luck.get()
    }

    /// For the next run.
    pub fn set(&self, on: QuirkSet) {
        self.on.set(on);
    }

    fn is_on(&self, quirk: Quirk) -> bool {
        self.asked.set(self.asked.get() | quirk);
        self.on.get().contains(quirk)
    }

    /// Whether the quirk is on. Ask only where the answer matters, since a yes is noted as a
    /// possible cause.
    pub fn fires(&self, quirk: Quirk) -> bool {
        let on = self.is_on(quirk);
        if on {
            self.fired.set(self.fired.get() | quirk);
        }
        on
    }

    /// The real bridge's value, if the quirk is on and changes the correct one. It is made only then.
    pub fn distort<T: PartialEq>(&self, quirk: Quirk, correct: T, real: impl FnOnce(&T) -> T) -> T {
        if self.is_on(quirk) { self.choose(quirk, real(&correct), correct) } else { correct }
    }

    /// What the real bridge has if the quirk is on, and otherwise what a correct one would.
    pub fn choose<T: PartialEq>(&self, quirk: Quirk, real: T, correct: T) -> T {
        if real != correct && self.fires(quirk) { real } else { correct }
    }

    /// The result of some work, with the answers that it was given.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> (T, Answers) {
        let before = Answers { asked: self.asked.take(), on: self.on.get(), fired: self.fired.take() };
        let result = work();
        let answers = Answers { asked: self.asked.get(), fired: self.fired.get(), ..before };
        self.note(before);
        (result, answers)
    }

    /// Does work that depends only on its key and on the switches, unless it has been done under
    /// the same answers. Either way, its quirks count as fired.
    pub fn recall<Key: PartialEq, T: Clone>(
        &self,
        memo: &SwitchedMemo<Key, T>,
        key: Key,
        work: impl FnOnce(&Key) -> T,
    ) -> T {
        let holds = |(_, answers): &(T, Answers)| answers.hold_for(self.on.get());
        let (result, answers) = memo.recall_if(key, holds, |key| self.watch(|| work(key)));
        self.note(answers);
        result
    }

    fn note(&self, answers: Answers) {
        self.asked.set(self.asked.get() | answers.asked);
        self.fired.set(self.fired.get() | answers.fired);
    }
}
