//! What a case can exercise beyond plain SDK types, `up` steps and omitted, empty and zero values.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use strum::VariantArray;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    // Schemas.
    NestedCollection,
    AttributeMode,
    PlainObject,
    Dynamic,
    Computed,
    ForceNew,
    UseStateForUnknown,
    Default,
    MaxItemsOne,
    SizeLimit,
    Sensitive,
    WriteOnly,
    ConflictsWith,
    ExactlyOneOf,
    RequiredWith,
    NonEmpty,
    PluralSiblings,
    OddName,
    DeclaredId,
    Timeouts,
    // Bridging.
    NameOverride,
    MaxItemsOverride,
    PulumiDefault,
    AutoName,
    AccuratePreview,
    // Values.
    ExplicitNull,
    NullElement,
    DuplicateElement,
    Fraction,
    LargeNumber,
    NonNfc,
    OddKey,
    TypedNull,
    Unknown,
    Secret,
    SdkPanic,
    InvalidConfig,
    // Steps.
    Writes,
    Refresh,
    Drift,
    Import,
    IgnoreChanges,
    // Awkward answers.
    NullEmptySwap,
    ZeroForUnset,
    ReorderedSet,
    TooManyItems,
    VanishingBlock,
    NullId,
    LeftoverUnknown,
    BrokenPlan,
    // Releases.
    SecondRelease,
    ChangedDefault,
    ChangedMaxItems,
    ChangedFields,
    ChangedType,
    VersionUp,
    VersionDown,
    SdkMove,
    NewerProgram,
}

impl Feature {
    /// The features without which this one is not generated.
    pub fn needs(self) -> FeatureSet {
        use Feature::*;
        FeatureSet::of(match self {
            UseStateForUnknown | Writes => &[Computed],
            TypedNull => &[Dynamic],
            Drift => &[Refresh],
            VanishingBlock => &[Refresh, Drift],
            NullEmptySwap | ZeroForUnset | ReorderedSet | NullId | LeftoverUnknown | BrokenPlan => &[Computed, Writes],
            TooManyItems => &[Computed, Writes, MaxItemsOne],
            ChangedDefault => &[SecondRelease, Default],
            ChangedMaxItems => &[SecondRelease, MaxItemsOne],
            ChangedFields | ChangedType | VersionUp | VersionDown | SdkMove => &[SecondRelease],
            NewerProgram => &[SecondRelease, ChangedFields, InvalidConfig],
            _ => &[],
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet(u64);

impl FeatureSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self::of(Feature::VARIANTS);

    pub const fn of(mut features: &[Feature]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = features {
            bits |= 1 << *first as u32;
            features = rest;
        }
        Self(bits)
    }

    pub fn contains(self, feature: Feature) -> bool {
        self.0 & (1 << feature as u32) != 0
    }

    pub fn insert(&mut self, feature: Feature) {
        self.insert_if(feature, true);
    }

    pub fn insert_if(&mut self, feature: Feature, condition: bool) {
        self.0 |= u64::from(condition) << feature as u32;
    }

    pub fn is_subset(self, other: Self) -> bool {
        self - other == Self::EMPTY
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::VARIANTS.iter().copied().filter(move |&feature| self.contains(feature))
    }

    /// These features and all that they need.
    pub fn with_needs(self) -> Self {
        self.iter().fold(self, |all, feature| all | feature.needs())
    }
}

impl BitOr for FeatureSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for FeatureSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for FeatureSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Feature> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        features.into_iter().fold(Self::EMPTY, |all, feature| all | Self::of(&[feature]))
    }
}

impl fmt::Debug for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
