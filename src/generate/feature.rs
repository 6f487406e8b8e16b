//! What a case can exercise beyond plain SDK types, `up` steps and omitted, empty and zero values.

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
    enumset::EnumSetType,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[enumset(no_super_impls, no_ops)]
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
    // A fuzzer's input has a byte for each feature in this order, so further ones go at the end.
    OverlappingRelations,
    LongCollection,
    LaterIndexIgnored,
    SecretOnImport,
    CollidingNames,
    // Behaviours.
    DiffSuppress,
    StateFunc,
    PartialHash,
    DefaultFunc,
    PlanRule,
    SemanticEquality,
    ReplaceIfConfigured,
    ReadHabit,
    // Upgrades.
    Upgrader,
    WithoutRawState,
    PrivateState,
    StoredState,
    // Failure, and the rest of a resource's life.
    Fail,
    Destroy,
    DeleteBeforeReplace,
    AutomaticRefresh,
    // The other parts of a provider.
    Lookup,
    Configure,
    JsonEncoded,
    EnvDefault,
    // The bridge as it ships.
    Typed,
    Muxed,
    TypeOverride,
    ComputeId,
    Asset,
    CustomTimeouts,
    Wildcard,
    OutputDefault,
    RawStateOptIn,
}

impl Feature {
    pub fn set_of(features: &[Self]) -> FeatureSet {
        features.iter().copied().collect()
    }

    /// These features and all that they need.
    pub fn with_needs(features: &[Self]) -> FeatureSet {
        features.iter().fold(FeatureSet::empty(), |all, feature| all | *feature | feature.needs())
    }

    /// The features without which this one is not generated.
    pub fn needs(self) -> FeatureSet {
        use Feature::*;
        Feature::set_of(match self {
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
            OverlappingRelations => &[ConflictsWith, ExactlyOneOf, RequiredWith],
            LaterIndexIgnored => &[IgnoreChanges],
            SecretOnImport => &[Import, Secret],
            CollidingNames => &[NameOverride, OddName],
            DefaultFunc => &[Default],
            ReplaceIfConfigured => &[ForceNew],
            PlanRule | SemanticEquality => &[Computed, Writes],
            ReadHabit => &[Refresh],
            Upgrader => &[SecondRelease, VersionUp, ChangedFields, ChangedType],
            AutomaticRefresh => &[Refresh, Drift],
            JsonEncoded => &[Configure],
            EnvDefault => &[PulumiDefault],
            Wildcard => &[IgnoreChanges],
            _ => &[],
        })
    }
}

pub type FeatureSet = enumset::EnumSet<Feature>;
