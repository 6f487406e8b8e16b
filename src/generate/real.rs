//! Cases for a part of a real provider's resource: values, edits and steps for a schema that is given.

use arbitrary::Unstructured;
use enumset::enum_set;

use super::dice::Dice;
use super::story::Story;
use super::{BYTES_PER_CASE, Feature, FeatureSet, Generated, Settings, features_of, rng_for};
use crate::case::Case;
use crate::schema::Schema;
use crate::value::Text;

/// All that can be varied without inventing a fact about the provider.
const VALUES_AND_STEPS: FeatureSet = {
    use Feature::*;
    enum_set!(
        ExplicitNull
            | NullElement
            | DuplicateElement
            | Fraction
            | LargeNumber
            | NonNfc
            | OddKey
            | TypedNull
            | Unknown
            | Secret
            | Writes
            | Refresh
            | Drift
            | Import
            | IgnoreChanges
            | LongCollection
            | LaterIndexIgnored
            | SecretOnImport
    )
};

/// What a provider or a program would not do if all were well.
const AWKWARD: FeatureSet = {
    use Feature::*;
    enum_set!(InvalidConfig | NullEmptySwap | ZeroForUnset | ReorderedSet | TooManyItems | VanishingBlock)
};

/// What a case is to be about.
pub struct Brief {
    /// One schema, or the one that creates the state and the one that takes it over.
    pub releases: Vec<Schema>,
    pub aim: Aim,
    pub awkward: bool,
}

/// What the first config sets.
pub enum Aim {
    Everything,
    /// The field at the end of these names, however deep, and others by chance.
    Field(Vec<Text>),
}

/// The case with this number in a campaign. Its schemas have the SDK and the features that they
/// have, whatever the settings say.
pub fn nth_for(seed: u64, index: u64, settings: &Settings, brief: &Brief) -> Generated {
    let mut bytes = [0; 2 * BYTES_PER_CASE];
    rng_for(seed, index).fill(&mut bytes);
    let mut bytes = Unstructured::new(&bytes);
    let varied = if brief.awkward { VALUES_AND_STEPS | AWKWARD } else { VALUES_AND_STEPS };
    let drawn = Settings { features: settings.features & varied, ..*settings };
    loop {
        let last_try = bytes.is_empty();
        let mut generated = Story::about(&brief.releases).tell(&mut Dice::new(&mut bytes, &drawn), &brief.aim);
        let found = features_of(&generated.case);
        // A set may need more distinct blocks than its fields can spell.
        generated.meant_valid &= !found.contains(Feature::InvalidConfig);
        if last_try || found.is_subset(settings.features) || found.is_subset(settings.features | given(&generated.case))
        {
            return generated;
        }
    }
}

/// The features that come with a case's schemas.
fn given(case: &Case) -> FeatureSet {
    let mut bare = case.clone();
    for step in &mut bare.steps {
        step.op = crate::case::Op::Refresh;
        step.writes.clear();
        step.ignore_changes.clear();
    }
    features_of(&bare) - FeatureSet::only(Feature::Refresh)
}
