//! What the tests of the command share.

pub mod reports;
pub mod running;

pub mod witness;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

pub const MODELLED_RELEASE: &str = "v3.137.0";

pub fn bridgefuzz() -> Command {
    Command::new(env!("CARGO_BIN_EXE_bridgefuzz"))
}

pub fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus")
}

pub fn case_file(name: &str) -> PathBuf {
    corpus().join("cases").join(format!("{name}.json"))
}

pub fn files_in(directory: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty(), "{} is empty", directory.display());
    files
}

/// The regression cases and the witnesses.
pub fn all_case_files() -> Vec<PathBuf> {
    [files_in(&corpus().join("cases")), files_in(&corpus().join("witnesses"))].concat()
}

pub fn trace_file(case: &Path) -> PathBuf {
    corpus().join("traces").join(case.file_name().unwrap())
}

pub fn read_json(path: &Path) -> Value {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap()
}

pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes).into_iter().map(Result::unwrap).collect()
}

/// A line for each file.
pub fn replay(files: &[PathBuf], engines: &[&str]) -> Vec<Value> {
    let output = bridgefuzz().args(["replay", "--json"]).args(files).args(engines).output().unwrap();
    let lines = json_lines(&output.stdout);
    assert_eq!(lines.len(), files.len(), "{}", String::from_utf8_lossy(&output.stderr));
    lines
}

/// Both traces of a replayed case, without the texts that vary from run to run.
pub fn silent_traces(line: &Value) -> Value {
    let mut traces = serde_json::json!({"terraform": line["terraform"], "pulumi": line["pulumi"]});
    for trace in traces.as_object_mut().unwrap().values_mut() {
        for step in trace["steps"].as_array_mut().unwrap() {
            step.as_object_mut()
                .unwrap()
                .retain(|key, _| !["error", "messages", "stack", "printed"].contains(&key.as_str()));
        }
    }
    traces
}

/// Replays each case that `corpus/expected.json` lists for a release. Every listed oracle must
/// fire, and `outcome` and `action` only where listed.
pub fn assert_meets_expectations(release: &str, engines: &[&str]) {
    let expected = read_json(&corpus().join("expected.json"));
    let listed =
        expected.as_object().unwrap().iter().filter_map(|(name, releases)| Some((name, releases.get(release)?)));
    let (files, listed): (Vec<_>, Vec<_>) = listed.map(|(name, oracles)| (case_file(name), (name, oracles))).unzip();
    assert!(!files.is_empty(), "nothing is expected of {release}");
    let misses = listed.into_iter().zip(replay(&files, engines)).filter_map(|((name, oracles), line)| {
        let wanted: BTreeSet<_> = oracles.as_array().unwrap().iter().map(|oracle| oracle.as_str().unwrap()).collect();
        let divergences = line["divergences"].as_array().unwrap();
        let fired: BTreeSet<_> = divergences.iter().map(|divergence| divergence["oracle"].as_str().unwrap()).collect();
        let unlisted = fired.difference(&wanted).any(|oracle| ["outcome", "action"].contains(oracle));
        (unlisted || !wanted.is_subset(&fired)).then(|| format!("{name}: expected {wanted:?}, and {fired:?} fired"))
    });
    assert_eq!(misses.collect::<Vec<_>>(), Vec::<String>::new(), "on {release}");
}

/// A finished campaign.
pub struct Campaign {
    pub out: tempfile::TempDir,
    pub summary: Value,
    pub printed: String,
    pub status: i32,
}

impl Campaign {
    pub fn run(arguments: &[&str]) -> Self {
        let out = tempfile::tempdir().unwrap();
        let output = bridgefuzz().arg("run").args(arguments).arg("--out").arg(out.path()).output().unwrap();
        let status = output.status.code().unwrap();
        assert!(status < 2, "{}", String::from_utf8_lossy(&output.stderr));
        let summary = read_json(&out.path().join("summary.json"));
        Self { out, summary, printed: String::from_utf8(output.stdout).unwrap(), status }
    }

    pub fn findings(&self) -> &[Value] {
        self.summary["findings"].as_array().unwrap()
    }

    pub fn case_of(&self, finding: &Value) -> PathBuf {
        self.out.path().join(finding["case"].as_str().unwrap())
    }
}
