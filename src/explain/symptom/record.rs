//! Writes `corpus/symptoms.jsonl` from what the newest real bridge says on the witnesses and on generated cases.

use super::Symptom;
use super::clues::clues;
use super::phrases::fixed_phrases;
use crate::audit::pin::BRIDGE_MODULE;
use crate::bridge::plural;
use crate::campaign::{Seen, Target, minimize};
use crate::case::{Case, Outcome, PulumiStep, RESOURCE_NAME, read_cases};
use crate::cause::{Examined, Explained, examine, examine_models, witnesses};
use crate::engine::{BridgeChoice, Engines, Pair, Setup, TerraformChoice};
use crate::generate::{self, Settings};
use crate::oracle::{Divergence, Oracle};
use crate::quirk::{Profile, Quirk, QuirkSet};
use crate::sorted::{Sort, SortedSet};

const CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
const SEED: u64 = 1;
const CASES: u64 = 150_000;
/// More of one failure would add time, and seldom another message.
const CASES_PER_QUIRK: usize = 24;
/// Those of the scripted provider and of the engine model are no symptoms.
const OWN_WORDS: [&str; 4] =
    ["the provider failed", "the provider rejects", "the provider returned", "the resource does not exist"];
const PHRASES_KEPT: usize = 4;

#[test]
#[ignore = "needs Go, and only records"]
fn nightly_the_symptoms_can_be_recorded() {
    let quirks = Profile::default().quirks();
    let generated = (0..CASES).map(|number| generate::nth(SEED, number, &Settings::default()).case);
    let mut counts = vec![0; QuirkSet::all().len()];
    let is_wanted = |case: &Case| {
        failure(&examine_models(case, quirks)).and_then(|explained| explained.causes.iter().next_back()).is_some_and(
            |quirk| {
                counts[quirk as usize] += 1;
                counts[quirk as usize] <= CASES_PER_QUIRK
            },
        )
    };
    let stored = std::fs::read_dir(format!("{CORPUS}/cases"))
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let stored = stored.map(|text| read_cases(&text).next().unwrap().unwrap());
    // A shrunk case has one error, and no names that could be taken for words.
    let shrunk = |case: Case| {
        let explained = failure(&examine_models(&case, quirks))?.clone();
        let target = Target::of(&explained, explained.causes.iter().next_back());
        let Seen::Shown((minimal, _)) = minimize(&case, target, &mut Engines::models(quirks)).unwrap() else {
            return None;
        };
        Some(minimal.case)
    };
    let others = stored.chain(generated).filter(is_wanted).filter_map(shrunk);
    let cases: Vec<_> = quirks.iter().flat_map(witnesses).map(|one| one.case()).chain(others).collect();
    let pair = Pair { bridge: BridgeChoice::model(Profile::default()).real(), terraform: TerraformChoice::Model };
    let examined = examine(&mut Setup::unmeasured(pair).unwrap().start().unwrap(), &cases).unwrap();

    let mut symptoms: Vec<Symptom> = Vec::new();
    for (case, examined) in cases.iter().zip(examined) {
        let examined = examined.unwrap();
        let Some(Explained { divergence: Divergence { step, .. }, causes, .. }) = failure(&examined) else { continue };
        for seen in causes.iter().map(|quirk| symptom(quirk, case, *step, &examined.traces.pulumi.steps)) {
            match symptoms.iter_mut().find(|other| Symptom { cases: 1, ..(*other).clone() } == seen) {
                Some(earlier) => earlier.cases += 1,
                None => {
                    symptoms.extend(Some(seen).filter(|seen| !seen.phrases.is_empty() || !seen.functions.is_empty()))
                }
            }
        }
    }
    symptoms.order_by_key(|symptom| symptom.quirk);
    assert!(symptoms.len() > 50, "{}", symptoms.len());
    if std::env::var_os("BRIDGEFUZZ_RECORD").is_some() {
        let lines: String = symptoms.iter().map(|symptom| serde_json::to_string(symptom).unwrap() + "\n").collect();
        std::fs::write(format!("{CORPUS}/symptoms.jsonl"), lines).unwrap();
    }
}

/// The divergence in which a step fails under Pulumi.
fn failure(Examined { traces, analysis }: &Examined) -> Option<&Explained> {
    let explained = analysis.divergences.iter().find(|one| one.divergence.oracle() == Oracle::Outcome);
    explained.filter(|one| traces.pulumi.steps[one.divergence.step].outcome != Outcome::Ok)
}

fn symptom(quirk: Quirk, case: &Case, step: usize, steps: &[PulumiStep]) -> Symptom {
    let (taken, existed) = (&steps[step], steps[..step].last().is_some_and(|before| before.view.state.is_some()));
    let mut names = SortedSet::from_iter([RESOURCE_NAME.to_owned()]);
    for schema in &case.schemas {
        schema.root.visit(&mut |field| names.extend([field.name.to_string(), plural(&field.name).to_string()]));
    }
    let error = taken.error.as_deref().unwrap_or_default();
    let mut phrases = fixed_phrases(error, &names);
    phrases.retain(|phrase| !OWN_WORDS.iter().any(|own| phrase.contains(own)));
    phrases.truncate(PHRASES_KEPT);

    let stack = taken.view.stack.iter().filter(|frame| !frame.function.contains("/contract."));
    let frames = stack.clone().take(1).chain(stack.filter(|frame| frame.function.starts_with(BRIDGE_MODULE)).take(3));
    let mut functions: Vec<String> = frames.map(|frame| frame.function.rsplit('/').next().unwrap().into()).collect();
    functions.dedup();
    Symptom { quirk, op: case.steps[step].op, phrases, functions, clues: clues(taken, existed), cases: 1 }
}
