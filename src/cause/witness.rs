//! Witnesses: for each quirk, a case for each severity that it is known to have.

use include_dir::{Dir, File, include_dir};
use strum::VariantArray;

use crate::case::{Case, read_cases};
use crate::oracle::Severity;
use crate::quirk::{Profile, Quirk};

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

/// Whether a bridge of this profile is known to have the quirk, and to do this much harm with it.
pub fn is_known(quirk: Quirk, severity: Severity, profile: Profile) -> bool {
    // A witness is a real bridge's, and there other bugs can keep an inherent loss from doing its worst.
    let is_witnessed = || witnesses(quirk).any(|witness| witness.severity == severity);
    profile.quirks().contains(quirk) && (profile == Profile::Ideal || is_witnessed())
}

impl Witness {
    pub fn case(&self) -> Case {
        let case = self.file.contents_utf8().and_then(|text| read_cases(text).next()?.ok());
        case.expect("the tests replay every witness")
    }
}
