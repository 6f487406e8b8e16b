//! Quirks: the named ways in which a real bridge departs from Terraform.
//!
//! Each is a switch at the place in the translator, or in the Pulumi engine, where it happens.

mod about;
mod catalog;
mod profile;
mod switches;

use strum::VariantArray;

pub use about::{Kind, Location};
pub use catalog::Quirk;
pub use profile::Profile;
pub use switches::{Answers, SwitchedMemo, Switches};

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

    pub fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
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
