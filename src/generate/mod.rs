//! Cases from bytes. One generator serves campaigns, libFuzzer and proptest.
//!
//! Values are drawn and edited without regard to validity, and then repaired. Zero bytes always
//! choose the simplest option, so input that runs out gives a small valid case.

mod answer;
mod around;
mod awkward;
mod behaviour;
mod bridging;
mod dice;
mod edit;
mod feature;
mod field;
mod fresh;
mod ignore;
mod marker;
mod measure;
mod mix;
mod mutant;
mod name;
mod pick;
mod real;
mod relation;
mod release;
mod repair;
mod role;
mod scalar;
mod slot;
mod spoil;
mod story;
#[cfg(test)]
mod tests;
mod upgrader;
mod validity;

use arbitrary::Unstructured;

pub use answer::gone;
pub use feature::{Feature, FeatureSet};
pub use measure::{answers_otherwise, features_of};
pub use mutant::mutant;
pub use real::{Aim, Brief, nth_for};
pub use validity::{capacity, is_needed, is_written, lacks_required};

use crate::case::{Case, Class, Role};
use crate::schema::{Packaging, Schema, Sdk};
use dice::{Dice, FIELD_END, PART_END};
use story::Story;

/// Several times what the largest cases use.
const BYTES_PER_CASE: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The SDK of every schema; both if there is none.
    pub sdk: Option<Sdk>,
    pub focus: Option<Class>,
    /// All that a case may use beyond plain SDK types and `up` steps.
    pub features: FeatureSet,
    /// Every provider is run by the dynamic bridge.
    pub dynamic_bridge: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sdk: None, focus: None, features: FeatureSet::all(), dynamic_bridge: false }
    }
}

impl Settings {
    /// Whether a case that was not drawn with these could have been.
    pub fn allow(&self, case: &Case) -> bool {
        let fits = |schema: &Schema| {
            self.sdk.is_none_or(|sdk| schema.sdk == sdk)
                && self.dynamic_bridge == (schema.flags.packaging == Packaging::Dynamic)
        };
        case.schemas.iter().all(fits) && features_of(case).is_subset(self.features)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generated {
    pub case: Case,
    /// False if the case holds something that Terraform is known to refuse.
    pub meant_valid: bool,
}

pub fn generate(bytes: &mut Unstructured, settings: &Settings) -> Generated {
    loop {
        let last_try = bytes.is_empty();
        let mut dice = Dice::new(bytes, settings);
        let sdk = settings.sdk.unwrap_or_else(|| if dice.percent(38) { Sdk::Framework } else { Sdk::Sdkv2 });
        let generated = on_new_schema(&mut dice, sdk, settings);
        // Permitted features can add up to a forbidden one, as when drift happens to empty a block.
        if last_try
            || settings.features == FeatureSet::all()
            || features_of(&generated.case).is_subset(settings.features)
        {
            return generated;
        }
    }
}

/// The case for a fuzzer's input, which starts on this SDK. The input has a part for the features,
/// one for the fields and one for each step, so that a small change to it is a small change to the case.
pub fn from_fuzz_input(input: &[u8], sdk: Sdk) -> Generated {
    let mut bytes = Unstructured::new(input);
    let mut dice = Dice::in_parts(&mut bytes, &Settings::default());
    on_new_schema(&mut dice, sdk, &Settings::default())
}

fn on_new_schema(dice: &mut Dice, sdk: Sdk, settings: &Settings) -> Generated {
    let role = role::choose(dice, sdk, settings);
    let mut schema = field::schema(dice, sdk);
    if settings.dynamic_bridge {
        schema.flags.packaging = Packaging::Dynamic;
    }
    match role {
        Role::Resource => Story::new(schema).tell(dice, &Aim::Field(Vec::new())),
        _ => role::without_resource(dice, schema, role),
    }
}

/// An input with random bytes for every part, and for a few top-level fields.
pub fn random_fuzz_input(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let fields = rng.usize(1..=6);
    let mut part = |shares: usize, size: usize| {
        let share = |_| std::iter::repeat_with(|| rng.u8(FIELD_END + 1..)).take(size).collect::<Vec<_>>();
        (0..shares).map(share).collect::<Vec<_>>().join(&FIELD_END)
    };
    // The features, the fields, their bridging, the first config, and then the steps.
    let sizes = [(1, 128), (fields, 48), (1, 32), (fields, 32), (1, 32), (1, 2), (1, 32), (1, 32), (1, 32)];
    sizes.map(|(shares, size)| part(shares, size)).join(&PART_END)
}

/// The case with this number in a campaign.
pub fn nth(seed: u64, index: u64, settings: &Settings) -> Generated {
    let mut bytes = [0; BYTES_PER_CASE];
    rng_for(seed, index).fill(&mut bytes);
    generate(&mut Unstructured::new(&bytes), settings)
}

pub fn rng_for(seed: u64, index: u64) -> fastrand::Rng {
    // Scrambled on both sides of the sum, so that neighbouring seeds share no cases.
    let campaign = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(campaign.wrapping_add(index)).fork()
}
