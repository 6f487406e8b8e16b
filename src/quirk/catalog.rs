//! Every quirk, with what a user needs to know about it.

use super::Profile;
use super::about::{About, catalog};
use crate::case::Class;

impl Quirk {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

catalog! {
    EmptyOneItemList {
        Cardinality, inherent,
        "A program cannot tell an empty one-item list from an omitted one, so the provider gets null for [].",
        "Set MaxItemsOne to false on the field if the provider tells the two apart.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3558"
    }
    UnknownOneItem {
        Unknown, inherent,
        "A one-item list whose element is unknown is, once flattened, a list that is unknown as a whole.",
        "Read a preview of such a field as a worst case; the apply uses the real value."
    }
    OverflowReadsAsOneItem {
        Cardinality, inherent,
        "Several items for a flattened list of lists can also be read as its one item, and are.",
        "Set MaxItemsOne to false on lists of lists."
    }
    NumbersAsDoubles {
        Number, inherent,
        "Pulumi holds numbers as doubles, so digits beyond 2^53 are lost.",
        "Override the field's Pulumi type with string.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/1342"
    }
    NoOpKeepsOldState {
        Other, inherent,
        "Pulumi stores nothing after a step with no changes, so state stays in an older release's shape and version.",
        "Run a refresh after upgrading the provider, and keep state upgraders safe to run twice.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3008"
    }
    ApplyPlansAgain {
        Unknown, inherent,
        "Pulumi decides afresh once unknowns are known, where Terraform keeps to the action that it planned.",
        "Do not count on the action in a preview whose inputs are unknown."
    }
    RefreshRunsDiff {
        Other, inherent,
        "A refresh ends with a Diff against the old inputs, so it fails whenever that plan does.",
        "Run an update first, so that the stored inputs suit the provider."
    }
    StateMakesNoValidInputs {
        Other, inherent,
        "Inputs come from the state, so they fail Check if it lacks a required value or holds an invalid one.",
        "Complete the generated code after an import; after a refresh, the next update mends the inputs."
    }
    RefreshInputsUnchecked {
        Other, bug,
        "A refresh stores the inputs that it derives from the outputs, even if Check would refuse them.",
        "Avoid ignoreChanges on such properties, since it feeds the stored inputs to Check."
    }
    StoredNamesCollide {
        Name, bug,
        "A refresh reads the stored inputs under the new release's names, and fails if two of them now mean one field.",
        "After upgrading the provider, run an update before the first refresh."
    }
    StoredInputsMistyped {
        Other, bug,
        "A refresh reads the stored inputs with the new release's types, and fails on a string where an int is now due.",
        "After upgrading the provider, run an update before the first refresh."
    }
    ImportInputsUnchecked {
        Other, bug,
        "An import leaves out empty, default and conflicting values, and stores the rest even if Check would refuse it.",
        "Edit the generated code before the first update."
    }
    IgnoreChangesKeepsOldInputs {
        Other, inherent,
        "ignoreChanges resets a path to the old inputs, where Terraform takes it from the prior state.",
        "Do not read raw config at paths that users ignore."
    }
    DefaultsInRawConfig {
        Default, bug,
        "Check copies non-zero SDKv2 defaults into the inputs, so the provider sees them as written by the user.",
        "Do not use GetRawConfig to ask whether a field with a default was set.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/2618"
    }
    OldDefaultKept {
        Default, bug,
        "Check keeps the default that the old inputs were given, even after the default has changed.",
        "Have users set the field, or drop the old value in a PreCheckCallback.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3060"
    }
    PulumiDefaultIgnoresRelations {
        Default, bug,
        "Whether a Pulumi-side default or auto-name is supplied does not follow the relations between fields.",
        "Compute such a default in a callback that looks at the related fields."
    }
    NullMapEntryDropped {
        Null, bug,
        "A map entry whose value is null is dropped on its way to an SDKv2 provider.",
        "Do not give a null map entry a meaning."
    }
    FractionTruncated {
        Number, bug,
        "A fraction given for an SDKv2 int is cut to a whole number instead of being refused.",
        "Round the number in the program."
    }
    EmptyBlockListValidated {
        Cardinality, bug,
        "Check counts an empty list of SDKv2 blocks as given, where Terraform counts it as absent.",
        "Leave the property out instead of passing []."
    }
    SetRepeatsCounted {
        Set, bug,
        "Check counts the repeats in a set against MinItems and MaxItems.",
        "Remove repeats in the program."
    }
    OneItemListNotWrapped {
        Cardinality, bug,
        "When a flattened list's element is itself a list, the bridge takes that element for the outer list.",
        "Set MaxItemsOne to false on lists of lists.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3557"
    }
    ArrayAtOneItemForcesUpdate {
        Cardinality, bug,
        "An array in the outputs of a flattened list forces an update, even if nothing has changed.",
        "Set MaxItemsOne to false on lists of lists; after adding MaxItems=1, expect one update."
    }
    UpgraderLosesNulls {
        Null, bug,
        "An SDKv2 state upgrader's input lacks the keys whose values are null.",
        "Write upgraders that treat a missing key as null."
    }
    IgnoreChangesFiltersDiff {
        Other, bug,
        "ignoreChanges deletes entries from the SDKv2 diff, which neither restores the prior value nor fixes up sizes.",
        "Ignore whole top-level properties that are already in the state."
    }
    IgnoreChangesPanicsOnEmptyBlock {
        Set, bug,
        "With any ignoreChanges, the bridge hashes every set element, and panics on a block in which nothing is set.",
        "Set at least one field in each block of a set."
    }
    IgnoreChangesPanicsOnUnknownSet {
        Unknown, bug,
        "With any ignoreChanges, a preview panics if an element of an SDKv2 set holds an unknown set.",
        "Make the outer set unknown as a whole, by building it inside one apply."
    }
    NullOneItemFails {
        Null, bug,
        "A flattened list whose one item is null fails the bridge's raw-state check, even after a create has succeeded.",
        "Set MaxItemsOne to false. SDKv2 itself makes such a null from an empty map in a list."
    }
    ReplaceWithoutChange {
        Set, bug,
        "Any ForceNew entry in the SDKv2 diff replaces the resource, though Terraform first checks that the value changed.",
        "Avoid empty blocks and empty strings in ForceNew sets, or give the set a hash function that is stable for them."
    }
    MalformedInputsReachSdk {
        Other, bug,
        "Check hands SDKv2 inputs that do not fit the schema, so a panic in its validation hides the error that Terraform reports.",
        "Correct the inputs. A map of collections makes the SDK panic under Terraform too, so avoid it in the provider."
    }
    ConfigOverflowPanics {
        Cardinality, bug,
        "Check panics, instead of reporting a failure, when a flattened list is given several items.",
        "Pass a single value."
    }
    ReturnedOverflowPanics {
        Cardinality, bug,
        "The bridge panics when the provider returns several items for a flattened list.",
        "Set MaxItemsOne to false, or trim the list in the provider.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3391"
    }
    PlannedOverflowPanics {
        Cardinality, bug,
        "SDKv2 can plan a spurious second element for a MaxItems=1 set, and the bridge panics flattening it.",
        "Make the block a list in the provider, or set MaxItemsOne to false.",
        "https://github.com/ovh/pulumi-ovh/issues/74"
    }
    DetailedDiffEquatesEmpty {
        Null, bug,
        "The detailed diff shows no change between null and an empty list or set.",
        "Nothing: the update still happens."
    }
    DetailedDiffHashesSets {
        Set, bug,
        "The detailed diff compares set elements by hash, so it misses changes that the hash does not see.",
        "Nothing: the update still happens."
    }
    RefreshRewritesInputs {
        Null, bug,
        "A refresh rewrites inputs from the outputs, which differ in form even when nothing has drifted.",
        "Nothing: the next update stores the program's inputs again."
    }
    RefreshCopiesWholeValue {
        Other, bug,
        "A refresh copies a block that the old inputs lack whole, with its computed and empty fields.",
        "Run an update without ignoreChanges on that block to reset the stored inputs.",
        "https://github.com/pulumi/pulumi-azure/issues/636"
    }
    ImportDropsWholeGroup {
        Other, bug,
        "An import that reads several members of an ExactlyOneOf group drops them all, so Check refuses the inputs.",
        "Add one of them to the generated code before the first update.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/1949"
    }
    SetOrderKept {
        Set, bug,
        "Sets reach a framework provider in the program's or the state's order, so plan modifiers pair other elements.",
        "Do not put plan modifiers on the attributes of a set's elements.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3573"
    }
    SetRepeatsKept {
        Set, bug,
        "Repeats in a set reach the framework, which refuses them, where Terraform merges them first.",
        "Remove repeats in the program, and in the provider before it sets its state.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/924"
    }
    TextNotNormalized {
        Other, bug,
        "Text in a framework resource's config and state is not normalised to NFC, though its plan is.",
        "Normalise text in the program and in the provider."
    }
    StrayInputsIgnored {
        Name, bug,
        "Check accepts a property that the framework resource does not have, and the provider never sees it.",
        "Keep the SDK and the provider plugin at the same version."
    }
    StringsConvertDifferently {
        Other, bug,
        "For the framework, a string is refused as a boolean and an empty string is a null number; Terraform does the opposite.",
        "Pass values of the declared type."
    }
    OmittedOneItemListIsEmpty {
        Cardinality, bug,
        "An omitted framework attribute that is flattened reaches the provider as an empty list instead of null.",
        "Do not set MaxItemsOne on a framework attribute that is computed, has a default or is validated.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3558"
    }
    OmittedBlocksAreNull {
        Null, bug,
        "An omitted list or set of blocks is null instead of empty, so the set element around it is matched with another prior state or none.",
        "Pass [] for lists and sets of blocks inside sets."
    }
    UnknownListHasOneItem {
        Unknown, bug,
        "An unknown at a flattened list reaches the framework as one unknown element, which is validated and planned as present.",
        "Make the fields inside the block unknown instead of the block."
    }
    OverflowFails {
        Cardinality, bug,
        "Several items for a flattened list are an error, whether a program or a framework provider gives them.",
        "Set MaxItemsOne to false, or trim the list in the provider."
    }
    PulumiDefaultSkipsOneItemList {
        Default, bug,
        "A Pulumi-side default or auto-name is not supplied directly inside a framework resource's flattened list.",
        "Supply the value in a PreCheckCallback, or use a single nested object."
    }
    AutoNameKeepsOldName {
        Default, bug,
        "An auto-name repeats the old inputs' name, even one that the program gave and has now removed.",
        "Replace the resource to get a generated name."
    }
    IgnoreChangesCopiesOutputs {
        Other, bug,
        "For the framework, ignoreChanges copies the stored outputs into the config, as they are before any upgrade.",
        "Ignore whole top-level properties, and refresh after upgrading the provider."
    }
    DeleteEncodesOutputs {
        Other, bug,
        "A framework resource's Delete gets the outputs read with the current schema, instead of the upgraded state.",
        "Refresh after upgrading the provider, before anything is replaced or deleted."
    }
    PlanNotChecked {
        Other, bug,
        "A framework provider's plan that contradicts its config is carried out, where Terraform refuses it.",
        "Test the provider under Terraform too; defaults inside sets are the usual cause."
    }
    ResultNotChecked {
        Other, bug,
        "A framework provider's result that contradicts its plan is stored, where Terraform reports an error.",
        "Test the provider under Terraform too."
    }
    FractionalDefaultSettles {
        Number, inherent,
        "A default such as 0.1 is a double, which equals Pulumi's state but never the decimal in Terraform's.",
        "Nothing: it is Terraform that plans a needless update."
    }
    StoredNumberKeepsSpelling {
        Number, inherent,
        "When a framework release drops a field and makes a float a string, it reads 0.0000001 as that, but under Terraform as 1e-7.",
        "Raise the schema version, and spell the number in an upgrader."
    }
    UnknownElementHidesWriteOnly {
        Unknown, inherent,
        "A plan may hold an unknown element that has a write-only attribute, which OpenTofu takes for a value and refuses.",
        "Nothing: it is OpenTofu that refuses a sound plan."
    }
    DetailedDiffSkipsSets {
        Set, bug,
        "A framework resource's detailed diff cannot hash set elements, so it shows no change between two sets that have any.",
        "Nothing: the update still happens."
    }
    DynamicArrayIsList {
        Other, bug,
        "An array of one type in a dynamic attribute reaches the provider as a list, where HCL makes a tuple.",
        "Accept both lists and tuples in the provider."
    }
    UnknownInDynamicArrayPanics {
        Unknown, bug,
        "A preview panics if an array in a dynamic attribute has one element, and that holds an unknown.",
        "Make the whole attribute unknown instead, by building it inside one apply."
    }
    DynamicTypesNotCompared {
        Other, bug,
        "Diff sees no change in a dynamic attribute when only its type changes.",
        "Do not give the type of a dynamic value a meaning."
    }
    DynamicTypeChangeFails {
        Other, bug,
        "Diff fails when a dynamic attribute, or a value inside it, changes to another kind of value.",
        "Remove the value in one update, and set the new one in the next.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3122"
    }
    DynamicNullWrapped {
        Null, bug,
        "A null dynamic attribute is stored as an object with a type and a value, which upgraders and later schemas then read.",
        "Unwrap such objects in the state upgrader."
    }
    EmptyTupleStoredAsNull {
        Null, bug,
        "An empty tuple that a provider returns in a dynamic attribute is stored as null.",
        "Return an empty list instead."
    }
    TimeoutsNameReserved {
        Name, bug,
        "Any top-level field called timeouts, in Terraform or in Pulumi, is left out of the raw state or makes storing it fail.",
        "Give the field another name."
    }
    EmptyIdIsNoResource {
        Other, inherent,
        "To Pulumi an empty ID means that there is no resource, so Create fails and a refresh forgets it.",
        "Set ComputeID on the resource."
    }
    NullIdInvented {
        Null, bug,
        "When a framework resource's id is null, the bridge makes one up for the outputs, and later hands it to the provider's Delete.",
        "Set ComputeID on the resource.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/2999"
    }
    SensitiveIdPanics {
        Secret, bug,
        "The bridge panics when a framework resource's id is sensitive.",
        "Set ComputeID on the resource."
    }
    DetailedDiffSkipsNulls {
        Null, bug,
        "A framework resource's detailed diff shows no change when a null element, or an empty dynamic array, comes or goes.",
        "Nothing: the update still happens."
    }
    DetailedDiffPanicsOnNestedSets {
        Set, bug,
        "With accurate previews, every Diff of a framework resource panics once a set's element holds another set.",
        "Leave EnableAccuratePFBridgePreview off for providers that have such resources."
    }
    ImportPanicsOnDynamic {
        Other, bug,
        "An import panics when a dynamic attribute holds an object inside an array or another object.",
        "Create the resource instead of importing it, or mark the attribute sensitive."
    }
    NullsHaveNoType {
        Null, inherent,
        "A Pulumi null has no type, so a dynamic attribute cannot be given a typed null.",
        "Do not give the type of a null a meaning."
    }
    TypeOfNullForcesReplace {
        Null, bug,
        "A null dynamic attribute with RequiresReplace counts as changed if its type differs, so any update replaces the resource.",
        "Return untyped nulls from the provider."
    }
    HugeNumberNeverSettles {
        Number, bug,
        "A number beyond 2^63 in a framework resource differs from itself in Diff, so every run updates the resource.",
        "Override the field's Pulumi type with string, or ignore its changes."
    }
    SecretLostWhileAbsent {
        Secret, bug,
        "A secret that one refresh finds absent loses its mark, so it shows in plain when a later refresh finds it again.",
        "Mark the field sensitive in the provider, or list it in additionalSecretOutputs."
    }
    ImportMarksMaps {
        Other, bug,
        "An SDKv2 import leaves a __defaults key in each map of the inputs, which fails once the resource moves to the framework.",
        "Run an update after the import, before upgrading the provider."
    }
    SecretMarksFollowRequest {
        Secret, bug,
        "Outputs are secret only under names that were secret in the request, so renaming or omitting a property bares its value.",
        "Mark the field sensitive in the provider, or list it in additionalSecretOutputs."
    }
    ErrorsQuoteSecrets {
        Secret, bug,
        "An error about a value spells the value out, even if it is secret or sensitive.",
        "Treat the log of a failed update as secret, and rotate what it shows."
    }
    ZeroDefaultsInRawConfig {
        Default, bug [V3_120],
        "Check copies zero SDKv2 defaults into the inputs too, so the provider sees them as written by the user.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/2618"
    }
    SetsPairedByPosition {
        Set, bug [V3_120],
        "Check and refresh pair a set's elements with the old inputs by position, so one element takes another's values.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3383"
    }
    MissingIndexIgnored {
        Other, bug [V3_120],
        "ignoreChanges on a list element that the state lacks drops the element's diff but not the list's new size.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3560"
    }
    UnknownResultPanics {
        Unknown, bug [V3_120],
        "The bridge panics, instead of reporting an error, when a framework provider leaves a value unknown after an apply.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-terraform-provider/issues/103"
    }
    PartialTimeoutsFail {
        Null, bug [V3_120],
        "Storing a framework resource's raw state fails if its timeouts block leaves a timeout out, or one is renamed.",
        "Upgrade the bridge, or set every timeout.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3481"
    }
    NullStateNotUsedForUnknown {
        Unknown, bug [V3_120],
        "The release builds with Plugin Framework 1.15, whose UseStateForUnknown leaves a value unknown if the state has null.",
        "Require Plugin Framework 1.19 in the provider, as later releases of the bridge do."
    }
    RefreshCopiesSensitiveValue {
        Secret, bug [V3_120, V3_136],
        "A refresh copies a sensitive value into the inputs whole, with its computed fields and without its list of defaults.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-terraform-bridge/pull/3569"
    }
    RefreshForgetsDefaults {
        Default, bug [V3_136],
        "A refresh deletes empty __defaults lists, so Check takes a removed property for an old default and the update is lost.",
        "Upgrade the bridge, or set the property to its default instead of removing it.",
        "https://github.com/pulumi/pulumi-terraform-bridge/issues/3567"
    }
    OmittedBlockSentAsNull {
        Null, bug [],
        "An omitted one-item SDKv2 block reaches the provider as null instead of an empty list.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-aws/issues/3427"
    }
    OmittedListValidatedAsEmpty {
        Cardinality, bug [],
        "Check validates an omitted one-item list as [], so ConflictsWith and ExactlyOneOf count it as given.",
        "Upgrade the bridge."
    }
    RefreshCopiesOutputs {
        Other, bug [],
        "A refresh copies every block of the inputs from the outputs whole, with its computed and empty fields.",
        "Upgrade the bridge.",
        "https://github.com/pulumi/pulumi-azure/issues/636"
    }
}
