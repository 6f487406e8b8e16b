//! The facts that an audit lacked, and what that ruled out.

use serde::{Deserialize, Serialize};

use super::Resource;
use crate::schema::Sdk;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    pub missing: String,
    pub effect: String,
}

/// The numbers of resources for which something had to be guessed, and what there was besides files.
#[derive(Default)]
pub(super) struct Guesses {
    pub sdk: usize,
    pub flattening: usize,
    pub undumped: usize,
    pub is_asked: bool,
    pub is_linked: bool,
}

pub(super) fn gaps(resources: &[Resource], guesses: &Guesses) -> Vec<Gap> {
    let count = |test: fn(&Resource) -> bool| resources.iter().filter(|resource| test(resource)).count();
    let (all, unmapped) = (resources.len(), count(|resource| !resource.is_mapped));
    let unless = |is_had: bool| if is_had { 0 } else { all };
    let gaps = [
        (
            unless(guesses.is_linked),
            "The provider's own code: set hashes, diff suppression, state functions and custom diffs (give --provider a module)",
            "It was not run. A stand-in with the same schema was, so the real code may hide a finding or add one",
        ),
        (
            unless(!guesses.is_linked),
            "The provider's cloud",
            "An echo stood for it, so a row that needs another answer is untested",
        ),
        (
            unless(guesses.is_asked),
            "Validators, and relations such as ConflictsWith (give --provider)",
            "Checks of them are ruled out, and the real provider may refuse a finding's values",
        ),
        (unless(!guesses.is_asked), "Relations among nested fields", "Checks of them are ruled out"),
        (
            count(|resource| !resource.facts.defaults),
            "Terraform-side defaults, which --provider learns unless the plan code needs a configured provider",
            "A finding that needs one is conditional; checks of changed defaults are ruled out",
        ),
        (
            count(|resource| {
                !resource.facts.integers || (!resource.facts.replacements && resource.schema.sdk == Sdk::Sdkv2)
            }),
            "ForceNew, or which numbers are integers (give --mapping or --provider)",
            "A finding that needs either is conditional",
        ),
        (
            unmapped,
            "Renamed properties, Pulumi-side defaults, auto-naming, and size limits other than those of SDKv2 blocks (give --mapping)",
            "Checks of them are ruled out, and Pulumi names are the derived ones",
        ),
        (
            count(|resource| resource.schema.sdk == Sdk::Framework && !resource.facts.plan_modifiers),
            "The framework's plan modifiers",
            "A finding that needs RequiresReplace or UseStateForUnknown is conditional",
        ),
        (
            guesses.flattening,
            "Which lists are flattened (give --metadata or --mapping)",
            "Only SDKv2 blocks with max_items 1 count as flattened, so the other lists' checks of cardinality are ruled out",
        ),
        (guesses.sdk, "The SDK", "It was inferred from the resource's id and from what only one SDK can declare"),
        (
            guesses.undumped,
            "Which nested fields are blocks, write-only fields, and schema versions (give --schema)",
            "Blocks were inferred, and checks of the others are ruled out",
        ),
        (
            count(|resource| resource.older.is_some()),
            "State upgraders, and how the older release was bridged",
            "State passes through but for a top-level field's new type, a finding across a new schema version is conditional, and both releases are bridged alike",
        ),
    ];
    let gap = |(affected, missing, effect): (usize, &str, &str)| Gap {
        missing: if affected == all { missing.into() } else { format!("{missing}, for {affected} of {all} resources") },
        effect: effect.into(),
    };
    gaps.into_iter().filter(|(affected, ..)| *affected > 0).map(gap).collect()
}
