//! Values, names and cases come back as they went.

use super::{assert_broken, assert_holds, only};
use crate::bridge::naming;
use crate::case::Case;
use crate::harness::fuzz::names::lead_back_to_their_fields;
use crate::harness::fuzz::readers::survives_its_json;
use crate::harness::fuzz::round_trip::values_come_back;
use crate::quirk::{Quirk, QuirkSet};

#[test]
fn values_come_back_from_pulumi() {
    assert_holds(1500, |case| values_come_back(case, QuirkSet::default()));
}

#[test]
fn values_do_not_come_back_through_doubles() {
    assert_broken(|case| values_come_back(case, only(Quirk::NumbersAsDoubles)));
}

#[test]
fn pulumi_names_lead_back_to_their_fields() {
    // That two fields can get one name is a known bug.
    let has_namesakes = |case: &Case| case.schemas.iter().any(|schema| naming(schema).has_namesakes);
    assert_holds(1500, |case| if has_namesakes(case) { Ok(()) } else { lead_back_to_their_fields(case) });
}

#[test]
fn a_name_that_is_given_twice_does_not_lead_back() {
    assert_broken(|case| {
        let mut case = case.clone();
        case.schemas[0].root.fields.iter_mut().for_each(|field| field.bridged.name = Some("same".into()));
        lead_back_to_their_fields(&case)
    });
}

#[test]
fn a_case_survives_its_json() {
    assert_holds(1500, survives_its_json);
}

#[test]
fn a_map_whose_key_is_a_marker_does_not_survive_its_json() {
    use crate::value::Literal;
    assert_broken(|case| {
        let mut case = case.clone();
        case.steps[0].config.insert("tags".into(), Literal::Map([("$secret".into(), "a".into())].into()));
        survives_its_json(&case)
    });
}
