//! Swarm testing: each case has its own features and weights, so that rare features meet.

use strum::VariantArray;

use super::dice::Dice;
use super::{Feature, FeatureSet, Settings};
use crate::case::Class;

/// Features that fewer cases in a thousand have are exotic.
const COMMON_SHARE: u32 = 200;

/// So many cases in a hundred are unweighted. The weights were learnt from known quirks, and may hide others.
const UNWEIGHTED_PERCENT: u8 = 10;
/// In those, a feature is on in so many cases of a hundred, and then takes so many of its opportunities.
const EVEN_SHARE: u8 = 12;
const EVEN_RATE: u8 = 50;

pub struct Mix {
    /// For each feature, the percentage of its opportunities that it takes. Zero is off.
    rates: [u8; Feature::VARIANTS.len()],
    pub weights: Weights,
    /// False if nothing in the case is to be aimed at a known quirk.
    pub is_weighted: bool,
}

#[derive(Default)]
pub struct Weights {
    pub list: u8,
    pub set: u8,
    pub map: u8,
    pub number: u8,
    /// Percentages: of fields with nested objects and with collections; of the settable ones that
    /// are required; of the optional ones that a config sets; of values that are zero or empty.
    pub nested: u8,
    pub collection: u8,
    pub required: u8,
    pub set_in_config: u8,
    pub zero: u8,
}

impl Default for Mix {
    fn default() -> Self {
        Self { rates: [0; Feature::VARIANTS.len()], weights: Weights::default(), is_weighted: true }
    }
}

impl Mix {
    pub fn draw(dice: &mut Dice, settings: &Settings) -> Self {
        let weighted = Self::weighted(dice, settings);
        let is_unweighted = settings.focus.is_none() && dice.percent(UNWEIGHTED_PERCENT);
        let mut mix = if is_unweighted { Self::unweighted(dice, settings) } else { weighted };
        if settings.sdk.is_some() {
            mix.rates[Feature::SdkMove as usize] = 0;
        }
        mix
    }

    /// Every feature has the same chance, unless it ends a case.
    fn unweighted(dice: &mut Dice, settings: &Settings) -> Self {
        let mut percent = || 5 + dice.below(90) as u8;
        let (nested, collection, required, set_in_config, zero) =
            (percent(), percent(), percent(), percent(), percent());
        let weights = Weights { list: 1, set: 1, map: 1, number: 3, nested, collection, required, set_in_config, zero };
        let mut mix = Self { weights, is_weighted: false, ..Self::default() };
        for feature in settings.features.iter() {
            if dice.percent(if ends_a_case(feature) {
                1
            } else if displaces_others(feature) {
                3
            } else {
                EVEN_SHARE
            }) {
                let on = (feature.needs() | feature) & settings.features;
                on.iter().for_each(|feature| mix.rates[feature as usize] = EVEN_RATE);
            }
        }
        mix
    }

    fn weighted(dice: &mut Dice, settings: &Settings) -> Self {
        let focused = settings.focus.map_or(FeatureSet::empty(), focused_features);
        let exotic_halves = dice.pick(&[1, 1, 1, 1, 2, 2, 2, 6]);
        let mut mix = Self { weights: Weights::draw(dice, settings.focus), ..Self::default() };
        let mut needed = FeatureSet::empty();
        for feature in settings.features.iter() {
            let (share, rate) = usual_share_and_rate(feature);
            let share = match share {
                _ if focused.contains(feature) => (share * 5).min(900),
                ..COMMON_SHARE => share * exotic_halves / 2,
                _ => share,
            };
            let roll = u32::from(dice.byte());
            let is_on = (255 - roll) * 1000 + 500 < share * 256;
            if is_on {
                let thirds = if rate == 100 { 3 } else { [3, 2, 5][roll as usize % 3] };
                mix.rates[feature as usize] = (rate * thirds / 3).min(rate.max(90)) as u8;
                needed |= feature.needs();
            }
            if !companions(feature).is_empty() && dice.percent(if is_on { 45 } else { 0 }) {
                needed |= Feature::with_needs(companions(feature));
            }
        }
        mix.favour(needed & settings.features);
        // What the SDK panics on is a kind of map.
        if mix.rate(Feature::SdkPanic) > 0 {
            mix.weights.map += 10;
        }
        // Flattening is at its most ambiguous on a list of lists that is given too much.
        if mix.rate(Feature::InvalidConfig) > 0 && mix.rate(Feature::MaxItemsOverride) > 0 {
            mix.weights.list += 10;
        }
        // An old default is hardest to find again in a set of blocks.
        if mix.rate(Feature::ChangedDefault) > 0 {
            (mix.weights.set, mix.weights.nested) = (mix.weights.set + 6, mix.weights.nested.max(40));
        }
        // A number that turns into a string shows how each side spells it.
        if mix.rate(Feature::ChangedType) > 0 && mix.rate(Feature::Fraction) > 0 {
            mix.weights.number += 3;
        }
        mix
    }

    pub fn favour(&mut self, features: FeatureSet) {
        for feature in features.iter() {
            self.rates[feature as usize] = self.rate(feature).max(usual_share_and_rate(feature).1 as u8);
        }
    }

    pub fn forgo(&mut self, features: FeatureSet) {
        features.iter().for_each(|feature| self.rates[feature as usize] = 0);
    }

    pub fn rate(&self, feature: Feature) -> u8 {
        self.rates[feature as usize]
    }
}

impl Weights {
    fn draw(dice: &mut Dice, focus: Option<Class>) -> Self {
        let bonus = |class, amount| if focus == Some(class) { amount } else { 0 };
        Self {
            list: dice.pick(&[2, 1, 4, 6]),
            set: dice.pick(&[2, 1, 4, 6]) + bonus(Class::Set, 12),
            map: dice.pick(&[1, 1, 2, 4]) + bonus(Class::Name, 3),
            number: dice.pick(&[1, 1, 2, 3]) + bonus(Class::Number, 8),
            nested: dice.pick(&[10, 25, 40, 60]),
            collection: dice.pick(&[15, 30, 45, 60]) + bonus(Class::Cardinality, 20) + bonus(Class::Set, 20),
            required: dice.pick(&[0, 10, 20, 40]),
            set_in_config: dice.pick(&[45, 60, 75, 90]) - bonus(Class::Default, 20) - bonus(Class::Null, 10),
            zero: dice.pick(&[10, 20, 30, 45]) + bonus(Class::Null, 20),
        }
    }
}

/// In how many cases of a thousand a feature is on, and what percentage of its opportunities it
/// then takes. Whatever ends a case early is rare, since it hides all that would follow.
fn usual_share_and_rate(feature: Feature) -> (u32, u32) {
    use Feature::*;
    match feature {
        MaxItemsOne => (700, 48),
        UseStateForUnknown => (400, 45),
        NestedCollection => (350, 45),
        AttributeMode | ForceNew => (500, 35),
        Computed | Default | Fraction => (350, 35),
        PlainObject | SizeLimit => (200, 30),
        Dynamic | ExplicitNull => (200, 18),
        AccuratePreview => (260, 100),
        Writes => (300, 70),
        Refresh => (150, 45),
        NonEmpty | OddKey => (150, 50),
        Unknown | Secret | Drift | IgnoreChanges => (120, 60),
        Sensitive | OddName | DuplicateElement | LargeNumber | TypedNull => (80, 35),
        ConflictsWith | ExactlyOneOf | RequiredWith => (70, 100),
        Import => (55, 100),
        PluralSiblings | MaxItemsOverride | AutoName => (60, 45),
        WriteOnly | NameOverride | PulumiDefault | NullElement | NonNfc => (50, 30),
        NullEmptySwap | ZeroForUnset | ReorderedSet | VanishingBlock => (45, 65),
        DeclaredId | Timeouts => (35, 50),
        LongCollection => (40, 50),
        OverlappingRelations | SecretOnImport | CollidingNames => (15, 100),
        LaterIndexIgnored => (25, 100),
        TooManyItems => (20, 60),
        InvalidConfig | ChangedDefault | ChangedFields | VersionUp => (36, 100),
        SecondRelease | ChangedMaxItems | ChangedType | SdkMove => (20, 100),
        SdkPanic | NullId | LeftoverUnknown | BrokenPlan => (8, 100),
        VersionDown | NewerProgram => (4, 100),
        DiffSuppress | PlanRule | Lookup | Configure => (45, 100),
        // Every real provider is typed, but generating its schema takes time.
        Typed => (250, 100),
        StateFunc | PartialHash | DefaultFunc | SemanticEquality | ReadHabit | Upgrader | PrivateState => (25, 100),
        ReplaceIfConfigured | EnvDefault | Wildcard => (20, 70),
        Fail | WithoutRawState | Destroy | AutomaticRefresh => (40, 45),
        DeleteBeforeReplace | JsonEncoded | Muxed | ComputeId | CustomTimeouts => (15, 100),
        TypeOverride | Asset | OutputDefault => (30, 100),
        RawStateOptIn => (120, 100),
        StoredState => (8, 100),
    }
}

fn ends_a_case(feature: Feature) -> bool {
    use Feature::*;
    matches!(feature, InvalidConfig | SdkPanic | NullId | LeftoverUnknown | BrokenPlan | VersionDown | NewerProgram)
}

/// Such a case has no resource, or a very plain one.
fn displaces_others(feature: Feature) -> bool {
    matches!(feature, Feature::Lookup | Feature::Configure | Feature::JsonEncoded | Feature::StoredState)
}

/// Features that act on the same values, and so are drawn together more often than by chance.
fn companions(feature: Feature) -> &'static [Feature] {
    use Feature::*;
    match feature {
        NestedCollection => &[ForceNew],
        LargeNumber => &[Writes],
        SdkPanic => &[InvalidConfig, NestedCollection],
        InvalidConfig => &[MaxItemsOverride, NestedCollection],
        WriteOnly => &[Unknown, AttributeMode],
        Default => &[Refresh],
        Unknown => &[AccuratePreview, Default, AttributeMode],
        TypedNull => &[Unknown, Writes, ForceNew],
        ChangedFields => &[PluralSiblings, Refresh],
        ChangedType => &[WriteOnly, Refresh, ChangedFields, Fraction],
        ConflictsWith | ExactlyOneOf => &[Import],
        ZeroForUnset => &[NonEmpty, Drift],
        VanishingBlock => &[NonEmpty, ZeroForUnset, IgnoreChanges],
        DiffSuppress | StateFunc | ReplaceIfConfigured => &[ForceNew],
        Upgrader => &[WithoutRawState],
        WithoutRawState => &[Upgrader],
        PrivateState => &[Destroy, Refresh],
        DeleteBeforeReplace => &[Fail, ForceNew],
        Lookup => &[Writes, Sensitive, Fail],
        UseStateForUnknown => &[Writes],
        // Real providers take most of their settings from the environment.
        Configure => &[DefaultFunc, EnvDefault],
        OutputDefault => &[Import],
        _ => &[],
    }
}

/// The features that lead to divergences of a class.
pub fn focused_features(class: Class) -> FeatureSet {
    use Feature::*;
    Feature::set_of(match class {
        Class::Null => &[ExplicitNull, NullElement, TypedNull, NullEmptySwap, ZeroForUnset, VanishingBlock, NullId],
        Class::Default => &[Default, PulumiDefault, AutoName, ChangedDefault, DefaultFunc, EnvDefault],
        Class::Cardinality => {
            &[MaxItemsOne, SizeLimit, MaxItemsOverride, TooManyItems, ChangedMaxItems, LongCollection]
        }
        Class::Set => &[DuplicateElement, ReorderedSet, NestedCollection, ForceNew, PartialHash],
        Class::Unknown => &[Unknown, UseStateForUnknown, LeftoverUnknown, AccuratePreview],
        Class::Number => &[LargeNumber, Fraction, Writes, TypeOverride],
        Class::Name => &[PluralSiblings, OddName, DeclaredId, Timeouts, NameOverride, OddKey, CollidingNames],
        Class::Secret => &[Secret, Sensitive, WriteOnly],
        Class::Other => {
            &[Refresh, Drift, Import, IgnoreChanges, ExactlyOneOf, ChangedFields, VersionUp, NonNfc, Fail, PlanRule]
        }
    })
}
