//! Witnesses: for each quirk, a case for each severity that it is known to have.

use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, File, include_dir};
use strum::VariantArray;

use crate::case::{Case, read_cases};
use crate::engine::model;
use crate::oracle::Severity;
use crate::pulumi::written::needs_untyped_program;
use crate::quirk::{Profile, Quirk, QuirkSet};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus/witnesses");

pub struct Witness {
    pub severity: Severity,
    /// Its place in the repository.
    pub path: String,
    file: &'static File<'static>,
}

/// Worst first.
pub fn witnesses(quirk: Quirk) -> impl Iterator<Item = Witness> {
    Severity::VARIANTS.iter().filter_map(move |&severity| {
        let name = format!("{}.{severity}.json", quirk.name());
        FILES.get_file(&name).map(|file| Witness { severity, path: format!("corpus/witnesses/{name}"), file })
    })
}

/// Those of its witnesses, worst first.
fn severities(quirk: Quirk) -> &'static [Severity] {
    static SEVERITIES: LazyLock<Vec<Vec<Severity>>> = LazyLock::new(|| {
        QuirkSet::all().iter().map(|quirk| witnesses(quirk).map(|witness| witness.severity).collect()).collect()
    });
    &SEVERITIES[quirk as usize]
}

pub fn has_witness(quirk: Quirk, severity: Severity) -> bool {
    severities(quirk).contains(&severity)
}

/// The worst harm that the quirk is known to do.
pub fn worst_known(quirk: Quirk) -> Severity {
    *severities(quirk).first().expect("the tests require a witness of every quirk")
}

/// Whether a bridge is expected to have one of the causes, and is known to do this much harm with it, or worse.
pub fn is_known(causes: QuirkSet, severity: Severity, expected: QuirkSet) -> bool {
    // A witness is a real bridge's, and there other bugs can keep an inherent loss from doing its worst.
    (causes & expected).iter().any(|quirk| worst_known(quirk) <= severity || expected == Profile::Ideal.quirks())
}

/// Whether the witness of its usual harm needs a program that a language with types refuses.
pub fn is_untyped(quirk: Quirk) -> bool {
    static ANSWERS: LazyLock<Vec<OnceLock<bool>>> = LazyLock::new(|| vec![OnceLock::new(); QuirkSet::all().len()]);
    *ANSWERS[quirk as usize].get_or_init(|| {
        let witness = witnesses(quirk).find(|witness| witness.severity == quirk.about().harm);
        witness.map(|witness| witness.case()).is_some_and(|case| {
            let (trace, _) = model::pulumi(&case, case.steps.len(), Profile::default().quirks() | quirk);
            needs_untyped_program(&case, &trace, case.steps.len())
        })
    })
}

impl Witness {
    pub fn case(&self) -> Case {
        let case = self.file.contents_utf8().and_then(|text| read_cases(text).next()?.ok());
        case.expect("the tests replay every witness")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_cause_is_new_only_where_it_does_worse_harm() {
        let known = |quirks: &[Quirk], severity, profile| is_known(quirks.iter().copied().collect(), severity, profile);
        let (quirk, today) = (Quirk::StringsConvertDifferently, Profile::default().quirks());
        assert_eq!(Vec::from_iter(witnesses(quirk).map(|witness| witness.severity)), [Severity::Failure]);
        assert!(known(&[quirk], Severity::Failure, today) && known(&[quirk], Severity::Value, today));
        assert!(!known(&[quirk], Severity::Action, today) && !known(&[], Severity::Advisory, today));
        assert!(known(&[quirk, Quirk::SensitiveIdPanics], Severity::Crash, today));
        assert!(!known(&[Quirk::RefreshForgetsDefaults], Severity::Advisory, today));
    }
}
