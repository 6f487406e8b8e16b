//! The list of quirks.

use std::fmt::{self, Write};

use serde::Serialize;

use crate::case::Class;
use crate::cause::{Witness, witnesses};
use crate::quirk::{Profile, Quirk, QuirkSet};

#[derive(Serialize)]
pub struct QuirkEntry {
    name: &'static str,
    class: Class,
    inherent: bool,
    releases: &'static [Profile],
    explanation: &'static str,
    advice: &'static str,
    upstream: Option<&'static str>,
    witnesses: Vec<Witness>,
}

/// Worst first.
pub fn quirk_list(quirks: QuirkSet) -> Vec<QuirkEntry> {
    let entry = |quirk: Quirk| {
        let about = quirk.about();
        QuirkEntry {
            name: quirk.name(),
            class: about.class,
            inherent: about.inherent,
            releases: about.releases,
            explanation: about.explanation,
            advice: about.advice,
            upstream: about.upstream,
            witnesses: witnesses(quirk).collect(),
        }
    };
    let mut entries: Vec<_> = quirks.iter().map(entry).collect();
    entries.sort_by_key(|entry| {
        (entry.witnesses.is_empty(), entry.witnesses.first().map(|worst| worst.severity), entry.name)
    });
    entries
}

pub fn quirk_text(entries: &[QuirkEntry]) -> Result<String, fmt::Error> {
    let mut text = String::new();
    for entry in entries {
        let scope = match entry.releases {
            _ if entry.inherent => "inherent".to_owned(),
            [] => "past fault".to_owned(),
            releases => releases.iter().map(Profile::to_string).collect::<Vec<_>>().join(", "),
        };
        writeln!(
            text,
            "{} ({}, {scope})\n  {}\n  advice: {}",
            entry.name, entry.class, entry.explanation, entry.advice
        )?;
        entry.upstream.map_or(Ok(()), |link| writeln!(text, "  upstream: {link}"))?;
        entry.witnesses.iter().try_for_each(|witness| writeln!(text, "  {}: {}", witness.severity, witness.path))?;
        writeln!(text)?;
    }
    Ok(text)
}
