use std::collections::HashSet;
use std::convert::Infallible;

use serde_json::{Value as Json, json};

use super::*;
use crate::case::{Op, read_cases};
use crate::generate::{Feature, Settings, features_of, nth};
use crate::schema::{Field, Sdk, Type};
use crate::value::Literal;

fn case(fields: Json, steps: Json) -> Case {
    let text = json!({"format": 1, "sdk": "sdkv2", "schemas": [{"fields": fields}], "steps": steps}).to_string();
    read_cases(&text).next().unwrap().unwrap()
}

fn generated() -> impl Iterator<Item = Case> {
    let settings = Settings { sdk: Some(Sdk::Sdkv2), ..Settings::default() };
    (0..).map(move |index| nth(3, index, &settings)).filter(|it| it.meant_valid).map(|it| it.case)
}

fn shrunk(case: &Case, batch: usize, keeps: impl Fn(&Case) -> bool) -> Case {
    assert!(keeps(case));
    let Ok(small) = shrink(case, usize::MAX, batch, |cases| Ok::<_, Infallible>(cases.iter().position(&keeps)));
    small
}

/// Every generated case that passes the test shrinks to the same one.
fn assert_minimum(keeps: impl Fn(&Case) -> bool, expected: &Case) {
    for (case, batch) in generated().filter(&keeps).take(30).zip([1, 50].into_iter().cycle()) {
        let small = shrunk(&case, batch, &keeps);
        let [from, to] = [&case, &small].map(|case| serde_json::to_string(case).unwrap());
        assert!(small == *expected, "{from}\nshrank to\n{to}");
    }
}

fn declares(case: &Case, test: impl Fn(&Field) -> bool) -> bool {
    case.schemas.iter().any(|schema| schema.root.any(&test))
}

#[test]
fn anything_shrinks_to_nothing() {
    assert_minimum(|_| true, &case(json!({}), json!([{"op": "up"}])));
}

#[test]
fn a_field_is_lifted_out_of_its_blocks_and_simplified() {
    let is_wanted =
        |field: &Field| field.force_new && matches!(field.ty, Type::Set(_)) && field.ty.innermost_block().is_none();
    let set = json!({"p": {"type": "set", "elem": {"type": "string"}, "optional": true, "force_new": true}});
    assert_minimum(|case| declares(case, is_wanted), &case(set, json!([{"op": "up"}])));
}

#[test]
fn an_edit_shrinks_to_two_steps_and_the_simplest_texts() {
    let edits_a_text = |case: &Case| {
        case.steps.windows(2).any(|pair| {
            pair[0].config.iter().any(|(name, old)| match (old, pair[1].config.get(name)) {
                (Literal::String(old), Some(Literal::String(new))) => old != new && !old.is_empty() && !new.is_empty(),
                _ => false,
            })
        })
    };
    let steps = json!([{"op": "up", "config": {"p": "a"}}, {"op": "up", "config": {"p": "b"}}]);
    assert_minimum(edits_a_text, &case(json!({"p": {"type": "string", "optional": true}}), steps));
}

#[test]
fn a_value_that_must_be_repeated_shrinks_in_all_steps_at_once() {
    let fields = json!({"tags": {"type": "map", "elem": {"type": "int"}, "required": true}});
    let config = json!({"tags": {"a.b": 80, "other": 3}});
    let start = case(fields, json!([{"op": "up", "config": config}, {"op": "up", "config": config}]));
    let repeats_a_map = |case: &Case| match &case.steps[..] {
        [one, other] => {
            one == other && one.config.values().any(|map| matches!(map, Literal::Map(map) if !map.is_empty()))
        }
        _ => false,
    };
    let step = json!({"op": "up", "config": {"p": {"k": ""}}});
    let fields = json!({"p": {"type": "map", "elem": {"type": "string"}, "optional": true}});
    assert_eq!(shrunk(&start, 1, repeats_a_map), case(fields, json!([step, step])));
}

#[test]
fn references_and_ignored_paths_follow_their_fields() {
    let text = json!({"type": "string", "optional": true});
    let inner = json!({"left": {"type": "int", "optional": true, "conflicts_with": ["outer.0.right"]}, "right": text});
    let fields = json!({"outer": {"type": "list", "optional": true, "max_items": 1, "fields": inner}, "spare": text});
    let start = case(fields, json!([{"op": "up", "ignore_changes": ["spare", "outer[0].right"]}]));
    let ignores_a_conflict = |case: &Case| {
        declares(case, |field| {
            field.rules.conflicts_with.iter().any(|path| case.steps[0].ignore_changes.contains(path))
        })
    };
    let fields = json!({"p": text, "q": {"type": "string", "optional": true, "conflicts_with": ["p"]}});
    assert_eq!(shrunk(&start, 1, ignores_a_conflict), case(fields, json!([{"op": "up", "ignore_changes": ["p"]}])));
}

#[test]
fn a_secret_stays_distinctive_and_a_needed_name_stays() {
    let fields = json!({"urn": {"type": "list", "elem": {"type": "string"}, "optional": true}});
    let mut start = case(fields, json!([{"op": "up", "config": {"urn": ["x", {"$secret": "s3cret-c"}]}}]));
    start.title = Some("A title".into());
    let small = shrunk(&start, 1, |case| {
        declares(case, |field| field.name == "urn") && features_of(case).contains(Feature::Secret)
    });
    let steps = json!([{"op": "up", "config": {"urn": {"$secret": "hunter2"}}}]);
    assert_eq!(small, Case { title: start.title, ..case(json!({"urn": {"type": "string", "optional": true}}), steps) });
}

#[test]
#[ignore = "needs many cases"]
fn candidates_are_well_formed_smaller_and_never_judged_twice() {
    for index in 0..60 {
        let start = nth(5, index, &Settings::default()).case;
        let (mut best, mut seen) = (size(&start), HashSet::new());
        let mut luck = fastrand::Rng::with_seed(index);
        let Ok(small) = shrink(&start, usize::MAX, 3, |cases| {
            assert!((1..=3).contains(&cases.len()));
            for case in cases {
                assert!(case.check().is_ok() && size(case) < best && !seen.contains(case));
                assert_eq!(read_cases(&serde_json::to_string(case).unwrap()).next().unwrap().as_ref(), Ok(case));
            }
            let kept = cases.iter().position(|_| luck.u8(..) < 6);
            assert!(cases.iter().take(kept.map_or(3, |index| index + 1)).all(|case| seen.insert(case.clone())));
            best = kept.map_or(best, |index| size(&cases[index]));
            Ok::<_, Infallible>(kept)
        });
        assert_eq!(size(&small), best);
    }
}

#[test]
fn the_budget_counts_candidates() {
    let start = generated().find(|case| case.field_count() > 10).unwrap();
    for (budget, batch) in [(0, 1), (7, 1), (20, 8)] {
        let mut offered = 0;
        let Ok(same) = shrink(&start, budget, batch, |cases| {
            offered += cases.len();
            Ok::<_, Infallible>(None)
        });
        assert_eq!((offered, &same), (budget, &start));
    }
}

#[test]
fn an_engine_failure_ends_the_search() {
    assert_eq!(shrink(&generated().next().unwrap(), 100, 1, |_| Err("no engine")), Err("no engine"));
}

#[test]
fn shape_ignores_names_and_values() {
    let with = |set: &str, other: &str, value: &str| {
        let inner = json!({set: {"type": "int", "required": true}});
        let block = json!({"type": "set", "optional": true, "force_new": true, "fields": inner});
        let fields = json!({set: block, other: {"type": "string", "optional": true, "default": value}});
        case(fields, json!([{"op": "up", "config": {other: value}}, {"op": "refresh", "writes": {other: value}}]))
    };
    assert_eq!(shape(&with("a", "b", "x")), "sdkv2{set<{int required}> force_new, string default}: up, refresh writes");
    assert_eq!(shape(&with("z", "b", "y")), shape(&with("a", "b", "x")));
    let mut imported = with("a", "b", "x");
    imported.steps[0].op = Op::Import;
    assert_ne!(shape(&imported), shape(&with("a", "b", "x")));
}
