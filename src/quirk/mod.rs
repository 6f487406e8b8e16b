//! Quirks: the named ways in which a real bridge departs from Terraform.
//!
//! Each is a switch at the place in the translator, or in the Pulumi engine, where it happens.

mod about;
mod catalog;
mod profile;

use std::cell::{Cell, RefCell};

use strum::VariantArray;

pub use catalog::Quirk;
pub use profile::Profile;

/// The release whose quirks the default translator has.
pub const MODELLED_RELEASE: &str = "v3.137.0";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QuirkSet(u128);

const _: () = assert!(Quirk::VARIANTS.len() <= u128::BITS as usize);

impl QuirkSet {
    /// The quirks of the modelled release.
    pub fn released() -> Self {
        Profile::default().quirks()
    }

    /// The losses that no bridge could avoid.
    pub fn inherent() -> Self {
        Profile::Ideal.quirks()
    }

    pub fn contains(self, quirk: Quirk) -> bool {
        self.0 & (1 << quirk as u32) != 0
    }

    pub fn with(self, quirk: Quirk) -> Self {
        Self(self.0 | (1 << quirk as u32))
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn is_apart_from(self, others: Self) -> bool {
        self.0 & others.0 == 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// In the catalogue's order.
    pub fn iter(self) -> impl Iterator<Item = Quirk> {
        let remainders = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        remainders.take_while(|&bits| bits != 0).map(|bits| Quirk::VARIANTS[bits.trailing_zeros() as usize])
    }
}

impl FromIterator<Quirk> for QuirkSet {
    fn from_iter<I: IntoIterator<Item = Quirk>>(quirks: I) -> Self {
        quirks.into_iter().fold(Self::default(), Self::with)
    }
}

impl serde::Serialize for QuirkSet {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Quirk::name))
    }
}

/// The quirks that are on for one run of a case, and those of them that made a difference.
pub struct Switches {
    on: QuirkSet,
    fired: Cell<QuirkSet>,
    by_step: RefCell<Vec<QuirkSet>>,
}

/// The quirks that had made a difference by the end of each step that ran.
#[derive(Clone, Debug)]
pub struct Fired(Vec<QuirkSet>);

impl Fired {
    pub fn by(&self, step: usize) -> QuirkSet {
        self.0.get(step).or(self.0.last()).copied().unwrap_or_default()
    }
}

impl Switches {
    pub fn new(on: QuirkSet) -> Self {
        Self { on, fired: Cell::default(), by_step: RefCell::default() }
    }

    /// Whether the quirk is on. Ask only where the answer matters, since a yes is noted as a
    /// possible cause.
    pub fn fires(&self, quirk: Quirk) -> bool {
        let on = self.on.contains(quirk);
        if on {
            self.fired.set(self.fired.get().with(quirk));
        }
        on
    }

    /// The real bridge's value, if the quirk is on and changes the correct one. It is made only then.
    pub fn distort<T: PartialEq>(&self, quirk: Quirk, correct: T, real: impl FnOnce(&T) -> T) -> T {
        if self.on.contains(quirk) { self.choose(quirk, real(&correct), correct) } else { correct }
    }

    /// What the real bridge has if the quirk is on, and otherwise what a correct one would.
    pub fn choose<T: PartialEq>(&self, quirk: Quirk, real: T, correct: T) -> T {
        if real != correct && self.fires(quirk) { real } else { correct }
    }

    pub fn end_step(&self) {
        self.by_step.borrow_mut().push(self.fired.get());
    }

    pub fn fired(self) -> Fired {
        Fired(self.by_step.into_inner())
    }
}
