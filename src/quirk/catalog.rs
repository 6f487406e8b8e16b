//! Every quirk by name. `catalog.toml` has what a user needs to know about each.

/// When a divergence needs several quirks at once, the last of them here is its cause. So broad
/// quirks come first, and the narrow ones that build on them later.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    enumset::EnumSetType,
    serde::Serialize,
    serde::Deserialize,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[enumset(no_super_impls, no_ops)]
#[serde(into = "&str", try_from = "String")]
#[strum(serialize_all = "kebab-case")]
pub enum Quirk {
    EmptyOneItemList,
    UnknownOneItem,
    OverflowReadsAsOneItem,
    NumbersAsDoubles,
    NoOpKeepsOldState,
    ApplyPlansAgain,
    RefreshRunsDiff,
    StateMakesNoValidInputs,
    RefreshInputsUnchecked,
    StoredNamesCollide,
    StoredInputsMistyped,
    ImportInputsUnchecked,
    ReplacementCreatesFirst,
    IgnoreChangesKeepsOldInputs,
    DefaultsInRawConfig,
    OldDefaultKept,
    PulumiDefaultIgnoresRelations,
    NullMapEntryDropped,
    FractionTruncated,
    EmptyBlockListValidated,
    SetRepeatsCounted,
    OneItemListNotWrapped,
    ArrayAtOneItemForcesUpdate,
    UpgraderLosesNulls,
    IgnoreChangesFiltersDiff,
    IgnoreChangesPanicsOnEmptyBlock,
    IgnoreChangesPanicsOnUnknownSet,
    NullOneItemFails,
    ReplaceWithoutChange,
    MalformedInputsReachSdk,
    ConfigOverflowPanics,
    ReturnedOverflowPanics,
    PlannedOverflowPanics,
    DetailedDiffEquatesEmpty,
    DetailedDiffHashesSets,
    RefreshRewritesInputs,
    RefreshCopiesWholeValue,
    ImportDropsWholeGroup,
    SetOrderKept,
    SetRepeatsKept,
    TextNotNormalized,
    StrayInputsIgnored,
    StringsConvertDifferently,
    OmittedOneItemListIsEmpty,
    OmittedBlocksAreNull,
    UnknownListHasOneItem,
    OverflowFails,
    PulumiDefaultSkipsOneItemList,
    AutoNameKeepsOldName,
    IgnoreChangesCopiesOutputs,
    DeleteEncodesOutputs,
    PlanNotChecked,
    ResultNotChecked,
    FractionalDefaultSettles,
    StoredNumberKeepsSpelling,
    UnknownElementHidesWriteOnly,
    DetailedDiffSkipsSets,
    DynamicArrayIsList,
    UnknownInDynamicArrayPanics,
    DynamicTypesNotCompared,
    DynamicTypeChangeFails,
    DynamicNullWrapped,
    EmptyTupleStoredAsNull,
    TimeoutsNameReserved,
    EmptyIdIsNoResource,
    NullIdInvented,
    SensitiveIdPanics,
    DetailedDiffSkipsNulls,
    DetailedDiffPanicsOnNestedSets,
    ImportPanicsOnDynamic,
    NullsHaveNoType,
    TypeOfNullForcesReplace,
    HugeNumberNeverSettles,
    SecretLostWhileAbsent,
    ImportMarksMaps,
    SecretMarksFollowRequest,
    ErrorsQuoteSecrets,
    FieldsShareName,
    ZeroDefaultsInRawConfig,
    SetsPairedByPosition,
    MissingIndexIgnored,
    UnknownResultPanics,
    PartialTimeoutsFail,
    NullStateNotUsedForUnknown,
    RefreshCopiesSensitiveValue,
    RefreshForgetsDefaults,
    OmittedBlockSentAsNull,
    OmittedListValidatedAsEmpty,
    RefreshCopiesOutputs,
}

impl Quirk {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl TryFrom<String> for Quirk {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map_err(|_| format!("`bridgefuzz quirks --all` lists no `{name}`"))
    }
}
