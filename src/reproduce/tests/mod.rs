//! Findings to make reproducers of. `text` reads the files, and `real` runs them.

mod real;
mod text;

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::{File, Subject, files};
use crate::case::{Case, read_cases};
use crate::cause::witnesses;
use crate::engine::{Engines, Traces};
use crate::oracle::{Divergence, compare};
use crate::quirk::{Pins, Profile, Quirk, QuirkSet, Release};

/// Whatever could end a string, a comment or a tag, start a template, or leave a folder.
const AWKWARD: &str = "</script>\"'`${a}%{b}$${c}\\\n}\r*/\0é😀\u{2028}../x";

struct Found {
    id: String,
    case: Case,
    traces: Traces,
    divergence: Divergence,
    release: String,
    pins: Pins,
}

impl Found {
    /// Each divergence of a case on the models.
    fn all(id: &str, case: &Case, profile: Profile) -> Vec<Self> {
        Self::with_quirks(id, case, profile, profile.quirks())
    }

    fn with_quirks(id: &str, case: &Case, profile: Profile, quirks: QuirkSet) -> Vec<Self> {
        let traces = modelled(case, quirks);
        let found = |divergence| Self {
            id: id.into(),
            case: case.clone(),
            traces: traces.clone(),
            divergence,
            release: profile.to_string(),
            pins: Release::nearest(&profile.to_string()).measured().pins.clone(),
        };
        compare(case, &traces.terraform, &traces.pulumi).divergences.into_iter().map(found).collect()
    }

    fn is_absent_with(&self, quirks: QuirkSet) -> bool {
        let traces = modelled(&self.case, quirks);
        compare(&self.case, &traces.terraform, &traces.pulumi).is_clear_of(&self.divergence)
    }

    fn subject(&self) -> Subject<'_> {
        let Self { id, case, traces, divergence, release, pins } = self;
        Subject { id, case, traces, divergence, release, pins, state_from: None }
    }

    fn files(&self) -> Vec<File> {
        files(&self.subject())
    }

    fn file(&self, name: &str) -> String {
        self.files().into_iter().find(|file| file.name == name).unwrap_or_else(|| panic!("no {name}")).text
    }
}

fn case(json: &Json) -> Case {
    read_cases(&json.to_string()).next().unwrap().unwrap()
}

fn corpus_case(name: &str) -> Case {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name)).unwrap();
    read_cases(&text).next().unwrap().unwrap()
}

fn modelled(case: &Case, quirks: QuirkSet) -> Traces {
    Engines::models(quirks).run(std::slice::from_ref(case)).unwrap().remove(0).unwrap()
}

/// For each witness of a quirk, the divergence that it is a witness of, on a profile with that quirk.
fn witnessed(quirk: Quirk, profile: Profile) -> Vec<Found> {
    let quirks = profile.quirks() | quirk;
    let found = witnesses(quirk).map(|witness| {
        let id = format!("{}.{}", quirk.name(), witness.severity);
        let mut alike = Found::with_quirks(&id, &witness.case(), profile, quirks);
        alike.retain(|found| found.divergence.severity == witness.severity);
        // Of several, the quirk's own is one that goes away without it.
        let others = quirks - quirk;
        alike.swap_remove(alike.iter().position(|found| found.is_absent_with(others)).unwrap_or(0))
    });
    found.collect()
}

/// Findings on both SDKs with awkward text wherever a case can have any.
fn awkward() -> Vec<Found> {
    let texts = json!({"type": "map", "optional": true, "elem": {"type": "string"}});
    let bridge = json!({"fields": {"note": {"name": AWKWARD}}});
    let config = json!({
        "note": {"$secret": format!("secret {AWKWARD}")},
        "tags": {AWKWARD: AWKWARD, "fn::readFile": {"$unknown": true, "then": AWKWARD}},
    });
    let ignored = [format!("tags[{}]", json!(AWKWARD))];
    let step = json!({"op": "up", "config": config, "writes": {"echo": AWKWARD}, "ignore_changes": ignored});
    let mut rounded = step.clone();
    rounded["config"]["sizes"] = json!({AWKWARD: 9007199254740993u64});
    let fields = json!({
        "echo": {"type": "string", "computed": true},
        "label": {"type": "string", "optional": true, "default": AWKWARD},
        "note": {"type": "string", "optional": true},
        "sizes": {"type": "map", "optional": true, "elem": {"type": "int"}},
        "tags": texts,
    });
    let found = ["sdkv2", "framework"].into_iter().flat_map(|sdk| {
        let schemas = json!([{"fields": fields, "bridge": bridge}]);
        let case = case(&json!({"format": 1, "sdk": sdk, "schemas": schemas, "steps": [step, rounded]}));
        Found::all(AWKWARD, &case, Profile::default())
    });
    found.collect()
}
