//! Choices from bytes. A zero byte, or none, is the first option and never a yes.

use arbitrary::Unstructured;

use super::mix::{Mix, Weights};
use super::{Feature, FeatureSet, Settings};

/// These end a part of a fuzzer's input, and the share of a part that one top-level field takes.
/// Nothing is lost by it, since zero and three make nearly the same choices.
pub const PART_END: u8 = 1;
pub const FIELD_END: u8 = 2;

pub struct Dice<'a, 'data> {
    bytes: &'a mut Unstructured<'data>,
    /// What follows `bytes`, if the input is in parts.
    later: Option<Later<'data>>,
    mix: Mix,
}

struct Later<'data> {
    fields: &'data [u8],
    parts: &'data [u8],
}

/// Takes the bytes up to the next `end` off the front.
fn cut<'data>(bytes: &mut &'data [u8], end: u8) -> &'data [u8] {
    let mut halves = bytes.splitn(2, |&byte| byte == end);
    let front = halves.next().unwrap_or_default();
    *bytes = halves.next().unwrap_or_default();
    front
}

impl<'a, 'data> Dice<'a, 'data> {
    pub fn new(bytes: &'a mut Unstructured<'data>, settings: &Settings) -> Self {
        Self { bytes, later: None, mix: Mix::default() }.mixed(settings)
    }

    /// For input that a fuzzer mutates. Each part starts afresh, so a choice that takes more or fewer
    /// bytes than before changes nothing that later parts decide.
    pub fn in_parts(bytes: &'a mut Unstructured<'data>, settings: &Settings) -> Self {
        let later = bytes.peek_bytes(bytes.len()).map(|parts| Later { fields: &[], parts });
        Self { later, bytes, mix: Mix::default() }.mixed(settings)
    }

    fn mixed(mut self, settings: &Settings) -> Self {
        self.next_part();
        self.mix = Mix::draw(&mut self, settings);
        self
    }

    /// Does nothing unless the input is in parts.
    pub fn next_part(&mut self) {
        if let Some(later) = &mut self.later {
            later.fields = cut(&mut later.parts, PART_END);
        }
        self.next_field();
    }

    /// Likewise, within a part.
    pub fn next_field(&mut self) {
        if let Some(later) = &mut self.later {
            *self.bytes = Unstructured::new(cut(&mut later.fields, FIELD_END));
        }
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
        // In parts, a choice takes its byte even at no chance, so that a feature can come and go alone.
        (chance > 0 || self.later.is_some()) && self.below(100) + usize::from(chance) >= 100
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

    /// Adds these to the rest of the case.
    pub fn favour(&mut self, features: FeatureSet) {
        self.mix.favour(features);
    }

    /// Leaves these out of the rest of the case.
    pub fn forgo(&mut self, features: FeatureSet) {
        self.mix.forgo(features);
    }

    /// Whether to use the feature at this opportunity.
    pub fn uses(&mut self, feature: Feature) -> bool {
        self.percent(self.mix.rate(feature))
    }

    /// Likewise, and takes no byte in a case without the feature.
    pub fn uses_rare(&mut self, feature: Feature) -> bool {
        self.has(feature) && self.uses(feature)
    }

    /// Whether to take a turn that is there because it leads to a known quirk.
    pub fn aims(&mut self, chance: u8) -> bool {
        self.percent(chance) && self.mix.is_weighted
    }

    pub fn weights(&self) -> &Weights {
        &self.mix.weights
    }
}
