//! The Go that every reproducer shares. Its many small sources become a few files.

use super::syntax::imports;
use crate::engine::probe_sources;
use crate::quirk::{BuildTag, Pins};
use crate::reproduce::File;

macro_rules! sources {
    ($($name:literal),*) => { &[$(include_str!(concat!("../harness/", $name, "_test.go"))),*] };
}

pub fn files(pins: &Pins, with_framework: bool) -> Vec<File> {
    let in_package = probe_sources().filter(|file| file.path().starts_with("provider"));
    let chosen = in_package.filter_map(|file| file.contents_utf8()).filter(|source| is_built_with(source, &pins.tags));
    let (for_any, for_framework): (Vec<_>, Vec<_>) =
        chosen.partition(|source| is_built_with(source, &[&pins.tags[..], &[BuildTag::NoFramework]].concat()));
    let mut files = vec![
        joined(
            "harness_test.go",
            "The Pulumi engine's steps, and what a test can observe.",
            sources!(
                "play",
                "engine",
                "stateless",
                "expect",
                "observe",
                "changes",
                "declared",
                "provider",
                "shape",
                "values",
                "wire"
            ),
        ),
        joined(
            "cli_test.go",
            "Serves the provider to the real OpenTofu or Pulumi for -cli. The test does not need this file.",
            sources!("cli", "cli_tofu", "cli_pulumi"),
        ),
        joined("provider/provider.go", "A provider around the declaration of one resource.", &for_any),
    ];
    files.extend(
        with_framework.then(|| joined("provider/framework.go", "The same on the Plugin Framework.", &for_framework)),
    );
    files
}

/// A source's constraint is one tag, or its absence.
fn is_built_with(source: &str, tags: &[BuildTag]) -> bool {
    let has = |name: &str| tags.iter().any(|tag| <&str>::from(tag) == name);
    let constraint = source.lines().next().and_then(|line| line.strip_prefix("//go:build "));
    constraint.is_none_or(|constraint| constraint.strip_prefix('!').map_or(has(constraint), |name| !has(name)))
}

fn joined(name: &str, purpose: &str, sources: &[&str]) -> File {
    let parts = sources.iter().map(|source| split(source));
    let lines = parts.clone().flat_map(|(lines, _)| lines.lines().map(str::trim).filter(|line| !line.is_empty()));
    let (imports, bodies) = (imports(lines.map(String::from)), parts.map(|(_, body)| body).collect::<String>());
    let package = name.split_once('/').map_or("repro", |(folder, _)| folder);
    File { name: name.into(), text: format!("// {purpose}\n\npackage {package}\n\n{imports}{bodies}") }
}

/// The inside of a source's import block, and what follows it.
fn split(source: &str) -> (&str, &str) {
    let (_, rest) = source.split_once("import (").expect("each source has an import block");
    rest.split_once(")\n").expect("the block ends")
}
