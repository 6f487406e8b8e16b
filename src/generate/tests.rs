use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;
use strum::VariantArray;

use super::mix::focused_features;
use super::scalar::SECRETS;
use super::*;
use crate::case::Op;
use crate::schema::{Block, ID, Mode, Presence, Type};
use crate::sorted::SortedSet;
use crate::value::{Literal, Literals};

static CAMPAIGN: LazyLock<Vec<Generated>> = LazyLock::new(|| sample(20_000, &Settings::default()).collect());

fn sample(count: u64, settings: &Settings) -> impl Iterator<Item = Generated> {
    (0..count).map(|index| nth(7, index, settings))
}

fn share(test: impl Fn(&Generated) -> bool) -> f64 {
    CAMPAIGN.iter().filter(|generated| test(generated)).count() as f64 / CAMPAIGN.len() as f64
}

fn json(case: &Case) -> String {
    serde_json::to_string(case).unwrap()
}

pub(super) fn assert_sound(Generated { case, meant_valid }: &Generated) {
    assert_eq!(case.check(), Ok(()), "{}", json(case));
    let refused = Feature::set_of(&[
        Feature::InvalidConfig,
        Feature::BrokenPlan,
        Feature::LeftoverUnknown,
        Feature::SdkPanic,
        Feature::VersionDown,
    ]);
    if *meant_valid {
        assert_eq!(features_of(case) & refused, FeatureSet::empty(), "{}", json(case));
    }
    let (last, earlier) = case.steps.split_last().unwrap();
    if last.op.role() == crate::case::Role::Resource {
        let repeated = earlier.iter().rfind(|step| step.op.has_config()).unwrap();
        assert_eq!((last.op, &last.config, last.fail), (Op::Up, &repeated.config, None), "{}", json(case));
        assert!(last.writes.is_empty(), "{}", json(case));
    }
    assert!(case.steps.iter().all(|step| !step.config.contains_key(ID)));
}

#[test]
fn every_case_is_sound() {
    CAMPAIGN.iter().for_each(assert_sound);
}

#[test]
fn every_feature_is_reached() {
    let reached = CAMPAIGN.iter().fold(FeatureSet::empty(), |all, generated| all | features_of(&generated.case));
    assert_eq!(FeatureSet::all() - reached, FeatureSet::empty());
}

#[test]
fn plain_types_need_no_feature() {
    let settings = Settings { features: FeatureSet::empty(), sdk: Some(Sdk::Sdkv2), ..Settings::default() };
    let cases: Vec<_> = sample(300, &settings).map(|generated| generated.case).collect();
    let declared = |test: &dyn Fn(&crate::schema::Field) -> bool| {
        cases.iter().any(|case| case.schemas[0].root.any(&|field| !field.implicit && test(field)))
    };
    for scalar in [Type::String, Type::Bool, Type::Int, Type::Float] {
        let collections = [Type::List, Type::Set, Type::Map].map(|wrap| wrap(scalar.clone().into()));
        assert!(collections.iter().chain([&scalar]).all(|ty| declared(&|field| field.ty == *ty)));
    }
    assert!(declared(&|field| field.mode == Mode::Block && field.presence == Presence::Required));
    let values = || cases.iter().flat_map(|case| &case.steps).flat_map(|step| step.config.values());
    for zero in [Literal::from(""), Literal::Bool(false), Literal::List(vec![]), Literal::Map(Literals::new())] {
        assert!(values().any(|value| *value == zero), "{zero:?}");
    }
}

#[test]
#[ignore = "needs many cases"]
fn each_feature_can_be_had_alone_and_left_out() {
    for &feature in Feature::VARIANTS {
        let alone = Feature::with_needs(&[feature]);
        let within = |features| {
            (0..).map(move |index| {
                let found = features_of(&nth(7, index, &Settings { features, ..Settings::default() }).case);
                assert_eq!(found - features, FeatureSet::empty());
                found
            })
        };
        assert!(within(alone).take(50_000).any(|found| found.contains(feature)), "{feature}");
        within(FeatureSet::all() - Feature::set_of(&[feature])).take(200).for_each(drop);
    }
}

#[test]
fn a_chosen_sdk_is_that_of_every_schema() {
    for &sdk in Sdk::VARIANTS {
        let settings = Settings { sdk: Some(sdk), ..Settings::default() };
        assert!(sample(2000, &settings).flat_map(|generated| generated.case.schemas).all(|schema| schema.sdk == sdk));
    }
}

#[test]
fn a_case_depends_only_on_its_seed_and_number() {
    let settings = Settings::default();
    assert_eq!(nth(7, 1234, &settings), CAMPAIGN[1234]);
    assert!((0..100).filter(|&index| nth(8, index, &settings) == CAMPAIGN[index as usize + 1]).count() < 2);
}

#[test]
#[ignore = "needs many cases"]
fn focus_raises_its_features() {
    for &class in Class::VARIANTS {
        let count = |case: &Case| (features_of(case) & focused_features(class)).iter().count();
        let usual: usize = CAMPAIGN[..1500].iter().map(|generated| count(&generated.case)).sum();
        let settings = Settings { focus: Some(class), ..Settings::default() };
        let focused: usize =
            sample(1500, &settings).inspect(assert_sound).map(|generated| count(&generated.case)).sum();
        assert!(focused * 2 > usual * 3, "{class}: {focused} against {usual}");
    }
}

#[test]
fn cases_are_large_on_average_and_often_tiny() {
    let mean = |measure: fn(&Case) -> usize| {
        CAMPAIGN.iter().map(|generated| measure(&generated.case)).sum::<usize>() as f64 / CAMPAIGN.len() as f64
    };
    assert!(mean(Case::field_count) >= 6.5);
    assert!(mean(|case| case.steps.len()) >= 3.2);
    assert!(share(|generated| generated.case.field_count() <= 2) > 0.15);
}

#[test]
fn few_cases_are_refused() {
    let having = |feature| share(|generated| features_of(&generated.case).contains(feature));
    assert!((0.03..0.05).contains(&having(Feature::InvalidConfig)));
    assert!(having(Feature::SdkPanic) < 0.01 * share(|generated| generated.case.sdk() == Sdk::Sdkv2));
    let is_told_to_fail = |case| !features_of(case).is_disjoint(Feature::set_of(&[Feature::Fail, Feature::PlanRule]));
    let willing: Vec<_> = CAMPAIGN.iter().filter(|generated| !is_told_to_fail(&generated.case)).collect();
    assert!(willing.len() * 10 > CAMPAIGN.len() * 8);
    assert!(willing.iter().filter(|generated| generated.meant_valid).count() * 100 > willing.len() * 93);
}

#[test]
fn a_tenth_of_the_cases_is_unweighted() {
    let is_weighted = |index| {
        let mut bytes = [0; BYTES_PER_CASE];
        rng_for(7, index).fill(&mut bytes);
        Dice::new(&mut Unstructured::new(&bytes), &Settings::default()).aims(100)
    };
    assert!((150..250).contains(&(0..2000).filter(|&index| !is_weighted(index)).count()));
}

#[test]
fn secret_texts_are_found_only_where_they_are_hidden() {
    fn is_tidy(ty: &Type, value: &Literal, hidden: bool) -> bool {
        let element = ty.element().unwrap_or(ty);
        match (ty, value) {
            (_, Literal::Secret(inner)) => is_tidy(ty, inner, true),
            (_, Literal::Later(inner)) => is_tidy(ty, inner, hidden),
            (_, Literal::String(text)) => SECRETS.contains(&text.as_str()) == hidden,
            (Type::Object(block), Literal::Map(object)) => is_tidy_object(block, object, hidden),
            (_, Literal::Map(entries)) => entries.values().all(|item| is_tidy(element, item, hidden)),
            (_, Literal::List(items)) => items.iter().all(|item| is_tidy(element, item, hidden)),
            _ => true,
        }
    }
    fn is_tidy_object(block: &Block, object: &Literals, hidden: bool) -> bool {
        object.iter().all(|(name, value)| {
            let field = block.find(name).unwrap();
            is_tidy(&field.ty, value, hidden || field.sensitive || field.write_only)
        })
    }
    for Generated { case, .. } in CAMPAIGN.iter().filter(|generated| generated.meant_valid) {
        let tidy = case.steps.iter().all(|step| is_tidy_object(&case.schema_of(step).root, &step.config, false));
        assert!(tidy, "{}", json(case));
    }
}

#[test]
fn no_input_gives_the_smallest_case() {
    let generated = generate(&mut Unstructured::new(&[]), &Settings::default());
    assert_sound(&generated);
    assert!(generated.meant_valid);
    assert_eq!((generated.case.field_count(), generated.case.steps.len()), (1, 2));
    assert_eq!(features_of(&generated.case), FeatureSet::empty());
}

#[test]
fn one_byte_over_and_over_gives_a_sound_case() {
    for byte in 0..=u8::MAX {
        assert_sound(&generate(&mut Unstructured::new(&[byte; BYTES_PER_CASE]), &Settings::default()));
    }
}

/// The scalars of a case's JSON, each with its path.
fn leaves(case: &Case) -> SortedSet<String> {
    fn collect(json: &Json, path: String, leaves: &mut SortedSet<String>) {
        match json {
            Json::Array(items) if !items.is_empty() => {
                items.iter().enumerate().for_each(|(index, item)| collect(item, format!("{path}.{index}"), leaves));
            }
            Json::Object(entries) if !entries.is_empty() => {
                entries.iter().for_each(|(key, item)| collect(item, format!("{path}.{key}"), leaves));
            }
            leaf => drop(leaves.insert(format!("{path}={leaf}"))),
        }
    }
    let mut leaves = SortedSet::new();
    collect(&serde_json::to_value(case).unwrap(), String::new(), &mut leaves);
    leaves
}

/// How much of a case is left, on average, when a new value for one byte changes it at all.
fn share_kept(input_size: usize, case_for: impl Fn(&[u8]) -> Case) -> f64 {
    const CHANGES: usize = 200;
    let mut luck = fastrand::Rng::with_seed(7);
    let changes = std::iter::repeat_with(|| {
        let mut input: Vec<_> = (0..input_size).map(|_| luck.u8(3..)).collect();
        let before = case_for(&input);
        input[luck.usize(..input_size)] = luck.u8(3..);
        (before, case_for(&input))
    });
    let shares = changes.filter(|(before, after)| before != after).take(CHANGES).map(|(before, after)| {
        let (before, after) = (leaves(&before), leaves(&after));
        before.iter().filter(|leaf| after.contains(leaf)).count() as f64 / before.len() as f64
    });
    shares.sum::<f64>() / CHANGES as f64
}

#[test]
#[ignore = "needs many cases"]
fn a_small_change_to_a_fuzzers_input_leaves_most_of_its_case() {
    let in_parts = share_kept(2000, |input| {
        let (mix, rest) = input.split_at(96);
        let (fields, rest) = rest.split_at(640);
        let (values, rest) = rest.split_at(640);
        let [fields, values] = [fields, values].map(|part| part.chunks(64).collect::<Vec<_>>().join(&FIELD_END));
        let parts: Vec<_> = [mix, &fields, &rest[..80], &values].into_iter().chain(rest[80..].chunks(80)).collect();
        from_fuzz_input(&parts.join(&PART_END), Sdk::Sdkv2).case
    });
    let whole = share_kept(600, |input| generate(&mut Unstructured::new(input), &Settings::default()).case);
    assert!(in_parts > 0.8 && in_parts > whole + 0.05, "{in_parts} against {whole}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    /// High bytes switch rare features on, and short input runs out in the middle of a case.
    #[test]
    #[ignore = "needs many cases"]
    fn any_input_gives_a_sound_case(bytes in prop::collection::vec(prop_oneof![0..=u8::MAX, 225..=u8::MAX], 0..500)) {
        assert_sound(&generate(&mut Unstructured::new(&bytes), &Settings::default()));
    }

    #[test]
    #[ignore = "needs many cases"]
    fn any_parts_give_a_sound_case(
        parts in prop::collection::vec(prop::collection::vec(prop_oneof![0..=u8::MAX, 225..=u8::MAX], 0..90), 0..10),
        sdk in prop::sample::select(Sdk::VARIANTS),
    ) {
        assert_sound(&from_fuzz_input(&parts.join(&PART_END), sdk));
    }
}
