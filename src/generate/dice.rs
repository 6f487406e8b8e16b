//! Choices from bytes. A zero byte, or none, is the first option and never a yes.

use arbitrary::Unstructured;

use super::mix::{Mix, Weights};
use super::{Feature, Settings};

pub struct Dice<'a, 'data> {
    bytes: &'a mut Unstructured<'data>,
    mix: Mix,
}

impl<'a, 'data> Dice<'a, 'data> {
    pub fn new(bytes: &'a mut Unstructured<'data>, settings: &Settings) -> Self {
        let mut dice = Self { bytes, mix: Mix::default() };
        dice.mix = Mix::draw(&mut dice, settings);
        dice
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.bytes(1).map_or(0, |bytes| bytes[0])
    }

    /// Zero if the limit is.
    pub fn below(&mut self, limit: usize) -> usize {
        match limit {
            0 | 1 => 0,
            2..=128 => usize::from(self.byte()) * limit / 256,
            _ => self.bytes.arbitrary::<u32>().map_or(0, |number| number as usize % limit),
        }
    }

    pub fn percent(&mut self, chance: u8) -> bool {
        chance > 0 && self.below(100) + usize::from(chance) >= 100
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn weighted<T: Copy>(&mut self, options: &[(u8, T)]) -> T {
        let mut rest = self.below(options.iter().map(|&(weight, _)| usize::from(weight)).sum());
        for &(weight, option) in options {
            match rest.checked_sub(weight.into()) {
                Some(left) => rest = left,
                None => return option,
            }
        }
        options[0].1
    }

    /// Every option once, from a random one on.
    pub fn rotated<'o, T>(&mut self, options: &'o [T]) -> impl Iterator<Item = &'o T> + use<'o, T> {
        let (before, after) = options.split_at(self.below(options.len()));
        after.iter().chain(before)
    }

    /// Whether this case has the feature at all.
    pub fn has(&self, feature: Feature) -> bool {
        self.mix.rate(feature) > 0
    }

    /// Whether to use the feature at this opportunity.
    pub fn uses(&mut self, feature: Feature) -> bool {
        self.percent(self.mix.rate(feature))
    }

    pub fn weights(&self) -> &Weights {
        &self.mix.weights
    }
}
