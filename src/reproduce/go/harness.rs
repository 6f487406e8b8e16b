//! The Go that every reproducer shares. Its many small sources become a few files.

use super::module::host_client_is_in_pkg;
use super::syntax::imports;
use crate::reproduce::File;

const HOST_IN_SDK: &str = "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider";
const HOST_IN_PKG: &str = "github.com/pulumi/pulumi/pkg/v3/resource/provider";

macro_rules! sources {
    ($($name:literal),*) => { &[$(include_str!(concat!("../harness/", $name, "_test.go"))),*] };
}

pub fn files(release: &str, with_framework: bool) -> Vec<File> {
    let file = |name: &str, purpose: &str, sources: &[&str]| {
        let parts = sources.iter().map(|source| split(source));
        let lines = parts.clone().flat_map(|(lines, _)| lines.lines().map(str::trim).filter(|line| !line.is_empty()));
        let host = if host_client_is_in_pkg(release) { HOST_IN_PKG } else { HOST_IN_SDK };
        let imports = imports(lines.map(|line| line.replace(HOST_IN_SDK, host)));
        let bodies: String = parts.map(|(_, body)| body).collect();
        File { name: name.into(), text: format!("// {purpose}\n\npackage repro\n\n{imports}{bodies}") }
    };
    let mut files = vec![
        file(
            "harness_test.go",
            "The Pulumi engine's steps, a provider around a schema, and what a test can observe.",
            sources!("play", "engine", "expect", "observe", "provider", "sdkv2", "shape", "values", "wire"),
        ),
        file(
            "cli_test.go",
            "Serves the provider to the real OpenTofu or Pulumi for -cli. The test does not need this file.",
            sources!("cli", "cli_tofu", "cli_pulumi"),
        ),
    ];
    if with_framework {
        let purpose = "The harness's provider on the Plugin Framework.";
        files.push(file("harness_framework_test.go", purpose, sources!("framework", "framework_values")));
    }
    files
}

/// The inside of a source's import block, and what follows it.
fn split(source: &str) -> (&str, &str) {
    let (_, rest) = source.split_once("import (").expect("each source has an import block");
    rest.split_once(")\n").expect("the block ends")
}
