//! Witnesses: for each quirk, a case for each severity that it is known to have.

use include_dir::{Dir, include_dir};
use strum::VariantArray;

use crate::oracle::Severity;
use crate::quirk::Quirk;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus/witnesses");

#[derive(serde::Serialize)]
pub struct Witness {
    pub severity: Severity,
    /// Its place in the repository.
    pub path: String,
}

/// Worst first.
pub fn witnesses(quirk: Quirk) -> impl Iterator<Item = Witness> {
    Severity::VARIANTS.iter().filter_map(move |&severity| {
        let name = format!("{}.{severity}.json", quirk.name());
        FILES.contains(&name).then(|| Witness { severity, path: format!("corpus/witnesses/{name}") })
    })
}
