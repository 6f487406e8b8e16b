//! Writes `corpus/symptoms.jsonl` from what the newest real bridge says on the witnesses and on generated cases.

use super::Symptom;
use super::phrases::fixed_phrases;
use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Case, Outcome, PulumiStep, RESOURCE_NAME};
use crate::cause::{Examined, examine, examine_models, witnesses};
use crate::engine::{BridgeChoice, Pair, Setup, TerraformChoice};
use crate::generate::{self, Settings};
use crate::oracle::Oracle;
use crate::quirk::{Profile, Quirk};
use crate::schema::Named;
use crate::sorted::{Sort, SortedSet};
use crate::value::Literal;

const SEED: u64 = 1;
const CASES: u64 = 150_000;
/// More of one failure would add time, and seldom another message.
const CASES_PER_QUIRK: usize = 40;
const PHRASES_KEPT: usize = 4;

#[test]
#[ignore = "needs Go, and only records"]
fn nightly_the_symptoms_can_be_recorded() {
    let quirks = Profile::default().quirks();
    let generated = (0..CASES).map(|number| generate::nth(SEED, number, &Settings::default()).case);
    let mut counts = vec![0; crate::quirk::QuirkSet::all().len()];
    let is_wanted = |case: &Case| {
        failure(&examine_models(case, quirks)).is_some_and(|(quirk, _)| {
            counts[quirk as usize] += 1;
            counts[quirk as usize] <= CASES_PER_QUIRK
        })
    };
    let cases: Vec<_> =
        quirks.iter().flat_map(witnesses).map(|one| one.case()).chain(generated).filter(is_wanted).collect();
    let pair = Pair { bridge: BridgeChoice::model(Profile::default()).real(), terraform: TerraformChoice::Model };
    let examined = examine(&mut Setup::unmeasured(pair).unwrap().start().unwrap(), &cases).unwrap();

    let mut symptoms: Vec<Symptom> = Vec::new();
    for (case, examined) in cases.iter().zip(examined) {
        let examined = examined.unwrap();
        let Some((quirk, step)) = failure(&examined) else { continue };
        let seen = symptom(quirk, case, step, &examined.traces.pulumi.steps[step]);
        match symptoms.iter_mut().find(|other| Symptom { cases: 1, ..(*other).clone() } == seen) {
            Some(earlier) => earlier.cases += 1,
            None => symptoms.extend(Some(seen).filter(|seen| !seen.phrases.is_empty() || !seen.functions.is_empty())),
        }
    }
    symptoms.order_by_key(|symptom| symptom.quirk);
    assert!(symptoms.len() > 50, "{}", symptoms.len());
    if std::env::var_os("BRIDGEFUZZ_RECORD").is_some() {
        let lines: String = symptoms.iter().map(|symptom| serde_json::to_string(symptom).unwrap() + "\n").collect();
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/symptoms.jsonl"), lines).unwrap();
    }
}

/// The quirk that is blamed for a step's failing under Pulumi, and that step.
fn failure(Examined { traces, analysis }: &Examined) -> Option<(Quirk, usize)> {
    let explained = analysis.divergences.iter().find(|one| one.divergence.oracle() == Oracle::Outcome)?;
    let step = explained.divergence.step;
    Some((explained.causes.iter().next_back()?, step)).filter(|_| traces.pulumi.steps[step].outcome != Outcome::Ok)
}

fn symptom(quirk: Quirk, case: &Case, step: usize, taken: &PulumiStep) -> Symptom {
    let mut names = SortedSet::from_iter([RESOURCE_NAME.to_owned()]);
    fn add(named: Named, names: &mut SortedSet<String>) {
        for field in named.fields() {
            names.extend([field.name.to_string(), field.field.name.to_string()]);
            field.place.innermost_object().into_iter().for_each(|inner| add(inner, names));
        }
    }
    case.schemas
        .iter()
        .for_each(|schema| add(Named { block: &schema.root, naming: &crate::bridge::naming(schema) }, &mut names));
    for literal in case.steps.iter().flat_map(|step| step.config.values().chain(step.writes.values())) {
        literal.any(&mut |inner| {
            names.extend(if let Literal::Map(entries) = inner {
                entries.keys().map(ToString::to_string).collect()
            } else {
                Vec::new()
            });
            false
        });
    }
    // The scripted provider's own words are no symptom, and one-letter keys are also English words.
    names.retain(|name| name != "a");
    let error = taken.error.as_deref().unwrap_or_default();
    let mut phrases = fixed_phrases(error, &names);
    phrases.retain(|phrase| !phrase.contains("the provider failed") && !phrase.contains("the provider rejects"));
    phrases.truncate(PHRASES_KEPT);

    let stack = taken.view.stack.iter().filter(|frame| !frame.function.contains("/contract."));
    let frames = stack.clone().take(1).chain(stack.filter(|frame| frame.function.starts_with(BRIDGE_MODULE)).take(3));
    let mut functions: Vec<String> = frames.map(|frame| frame.function.rsplit('/').next().unwrap().into()).collect();
    functions.dedup();
    Symptom { quirk, op: case.steps[step].op, phrases, functions, cases: 1 }
}
