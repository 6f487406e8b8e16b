//! What a fuzz target leaves behind when it fails.

use std::env;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use crate::case::Case;
use crate::engine::BridgeChoice;
use crate::report::write_json;
use crate::results::json;

/// The flag with which cargo-fuzz tells libFuzzer where to save failing inputs.
const ARTIFACT_FLAG: &str = "-artifact_prefix=";

#[derive(Debug)]
pub struct Failure {
    pub reason: String,
    /// A reader can fail before there is any.
    pub case: Option<Case>,
}

impl Failure {
    /// Prints the case, and saves it beside libFuzzer's own artifacts.
    pub fn report(&self, bridge: &BridgeChoice) {
        eprintln!("\nFailed: {}\n", self.reason);
        let Some(case) = &self.case else { return };
        eprintln!("{}\n", json(case));
        let path = path_for(case);
        if let Err(error) = write_json(&path, case) {
            return eprintln!("Cannot save the case to {}: {error}\n", path.display());
        }
        let arguments = [path.display().to_string(), "--bridge".into(), bridge.to_string()];
        let arguments = shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default();
        eprintln!("  bridgefuzz replay {arguments}\n  bridgefuzz shrink {arguments}\n");
    }
}

fn path_for(case: &Case) -> PathBuf {
    let flags = env::args_os().filter_map(|argument| argument.into_string().ok());
    let prefix = flags.filter_map(|flag| flag.strip_prefix(ARTIFACT_FLAG).map(String::from)).next_back();
    let mut hasher = fnv::FnvHasher::default();
    case.hash(&mut hasher);
    format!("{}case-{:016x}.json", prefix.unwrap_or_default(), hasher.finish()).into()
}
