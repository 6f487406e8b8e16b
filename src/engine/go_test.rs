//! Runs the Go tests of many findings. Linking a bridge is slow, so they share one binary.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io;
use std::path::Path;
use std::process::Stdio;

use rayon::prelude::*;

use super::child::{command_without_settings, output_of, tail};
use super::probe::{Go, in_module, write_file};
use super::{BridgeSource, EngineError, interrupt};
use crate::sorted::SortedMap;

/// The one Go file of a finding that is its own. The others are the same for all.
pub const TEST_FILE: &str = "repro_test.go";
/// How the harness's `expect` begins the line that says whether it saw the reported divergence.
const VERDICT: &str = "Divergence: ";
const AS_REPORTED: &str = "as reported";
/// A test takes a few steps, each of several requests.
const TEST_SIZE: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Relative, with `/` between folders, and never made from a user's text.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GoTest {
    /// The bridge did just what the finding says. With what the test printed.
    FailedAsStated(String),
    Passed,
    /// It did not compile, or failed in some other way. With what was printed.
    Broken(String),
}

/// A result for each finding's files, in order.
pub fn run_go_tests(findings: &[Vec<File>], bridge: &BridgeSource) -> Result<Vec<GoTest>, EngineError> {
    if findings.is_empty() {
        return Ok(Vec::new());
    }
    in_module(bridge, format!("Building and running {} Go tests on {bridge}", findings.len()), |go, work| {
        for (name, text) in package(findings) {
            write_file(work, name.as_ref(), text.as_bytes())?;
        }
        let binary = format!("tests{EXE_SUFFIX}");
        let refused = compile(go, work, &binary, findings.len())?;
        let result = |index| match refused.get(&index) {
            _ if interrupt::requested() => Err(EngineError::interrupted()),
            Some(errors) => Ok(GoTest::Broken(errors.clone())),
            None => {
                run(&work.join(&binary), index).map_err(|error| EngineError(format!("cannot run a Go test: {error}")))
            }
        };
        let results = (0..findings.len()).into_par_iter().map(result).collect();
        // The last test may have been killed for it.
        if interrupt::requested() { Err(EngineError::interrupted()) } else { results }
    })
}

fn own_file(index: usize) -> String {
    format!("finding{index}_test.go")
}

/// The files of one package with every test, each renamed after its position.
fn package(findings: &[Vec<File>]) -> SortedMap<String, String> {
    let mut package = SortedMap::new();
    for (index, files) in findings.iter().enumerate() {
        for File { name, text } in files.iter().filter(|file| file.name.ends_with(".go")) {
            if name == TEST_FILE {
                package.insert(own_file(index), text.replacen("\nfunc Test", &format!("\nfunc Test{index}_"), 1));
            } else {
                package.get_or_insert_with(name.clone(), || text.clone());
            }
        }
    }
    package
}

/// Leaves out each test that does not compile, and returns its errors by position.
fn compile(go: &Go, work: &Path, binary: &str, count: usize) -> Result<SortedMap<usize, String>, EngineError> {
    // The flags that matter to Go's cache are the probe's. `-e` lists every error, not the first ten.
    let arguments =
        ["test", "-c", "-mod=mod", "-buildvcs=false", "-vet=off", "-gcflags=-e", "-ldflags=-s -w", "-o", binary];
    let mut refused = SortedMap::new();
    loop {
        let (succeeded, printed) = go.execute(&arguments, Stdio::null())?;
        let blamed = blame(&printed, count);
        if succeeded {
            return Ok(refused);
        } else if blamed.is_empty() || blamed.keys().any(|index| fs::remove_file(work.join(own_file(*index))).is_err())
        {
            return Err(EngineError(format!("the Go tests' harness does not compile:\n{}", tail(&printed))));
        }
        refused.extend(blamed);
    }
}

fn blame(printed: &str, count: usize) -> SortedMap<usize, String> {
    let errors = |index| {
        let place = format!("{}:", own_file(index));
        let lines = printed.lines().filter_map(|line| line.trim_start_matches(['.', '/', '\\']).strip_prefix(&place));
        lines.map(|error| format!("{TEST_FILE}:{error}\n")).collect::<String>()
    };
    (0..count).map(|index| (index, errors(index))).filter(|(_, errors)| !errors.is_empty()).collect()
}

/// In a process of its own, since a panic on another goroutine ends the whole of one.
fn run(binary: &Path, index: usize) -> io::Result<GoTest> {
    let mut command = command_without_settings(binary);
    // A test of the dynamic bridge builds that in the module.
    command.current_dir(binary.parent().expect("it is in the module"));
    let (code, printed) = output_of(command.args(["-test.v", &format!("-test.run=^Test{index}_")]), TEST_SIZE)?;
    Ok(judge(code, printed.replace(&own_file(index), TEST_FILE)))
}

fn judge(exit_code: Option<i32>, printed: String) -> GoTest {
    // Only the first counts: a later one may be inside a quoted error.
    let verdict = printed.lines().find_map(|line| line.trim_start().strip_prefix(VERDICT));
    match exit_code {
        Some(0) if printed.lines().any(|line| line.starts_with("--- PASS")) => GoTest::Passed,
        Some(1) if verdict == Some(AS_REPORTED) => GoTest::FailedAsStated(printed),
        _ => GoTest::Broken(printed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_reported_divergence_is_a_failure_as_stated() {
        let is_broken = |code, printed: &str| matches!(judge(code, printed.into()), GoTest::Broken(_));
        let stated = "    repro_test.go:9: step 0\n        Divergence: as reported\n--- FAIL: Test0_A";
        assert_eq!(judge(Some(1), stated.into()), GoTest::FailedAsStated(stated.into()));
        assert_eq!(judge(Some(0), "--- PASS: Test0_A\nPASS".into()), GoTest::Passed);

        assert!(is_broken(Some(1), "  Divergence: not as reported, which was Pulumi: 1\n  Divergence: as reported"));
        assert!(is_broken(Some(1), "step 0 fails, which is before the step under test"));
        assert!(is_broken(Some(2), stated) && is_broken(None, stated));
        assert!(is_broken(Some(0), "testing: warning: no tests to run\nPASS"));
    }

    #[test]
    fn a_compile_error_is_blamed_on_its_own_finding() {
        let printed = "# repro\n./finding11_test.go:4:2: undefined: x\n./harness_test.go:1:1: see finding1_test.go:\n";
        assert_eq!(blame(printed, 12), [(11, "repro_test.go:4:2: undefined: x\n".to_owned())].into());
    }
}
