//! The two models side by side, which may differ only in ways that are known or accepted.

use std::env;

use super::Law;
use crate::campaign::{Judgement, Others, judge};
use crate::case::Case;
use crate::cause::{Explained, is_known};
use crate::cli::input::accept_list;
use crate::engine::{BridgeChoice, Engines};
use crate::quirk::QuirkSet;
use crate::results::{FindingId, suffering};
use crate::sorted::SortedSet;

/// As `--bridge` and `--accept`.
const BRIDGE_VARIABLE: &str = "BRIDGEFUZZ_BRIDGE";
const ACCEPT_VARIABLE: &str = "BRIDGEFUZZ_ACCEPT";

/// The bridge that is being fuzzed.
pub struct Subject {
    pub bridge: BridgeChoice,
    pub quirks: QuirkSet,
    pub accepted: SortedSet<FindingId>,
}

impl Subject {
    pub fn from_environment() -> Result<Self, String> {
        let bridge = env::var_os(BRIDGE_VARIABLE).unwrap_or_else(|| "model".into());
        let subject = Self::new(&bridge.to_string_lossy()).map_err(|error| format!("{BRIDGE_VARIABLE}: {error}"))?;
        let list = env::var_os(ACCEPT_VARIABLE).map(|path| accept_list(path.as_ref())).transpose();
        let list = list.map_err(|error| format!("{ACCEPT_VARIABLE}: {error}"))?;
        Ok(Self { accepted: list.into_iter().flatten().map(|entry| entry.id).collect(), ..subject })
    }

    pub fn new(bridge: &str) -> Result<Self, String> {
        let bridge: BridgeChoice = bridge.parse()?;
        if bridge.is_real() {
            return Err("libFuzzer can steer only by a model; `bridgefuzz run` takes a real bridge".into());
        }
        Ok(Self { quirks: bridge.quirks(), bridge, accepted: SortedSet::new() })
    }

    pub fn judge(&self, case: &Case) -> Judgement {
        let judged = judge(std::slice::from_ref(case), &mut Engines::models(self.quirks), Others::Skip);
        judged.ok().and_then(|mut judged| judged.pop()?.ok()).expect("the models run every case")
    }

    pub fn shows_nothing_new(&self, case: &Case) -> Law {
        let judgement = self.judge(case);
        let Some(new) = judgement.own_divergences().find(|explained| self.is_new(explained)) else { return Ok(()) };
        let ids: Vec<_> = ids(new).map(|id| id.to_string()).collect();
        let name = if ids.is_empty() { format!("unexplained.{}", new.divergence.severity) } else { ids.join(" with ") };
        Err(format!("{name} is new, in step {}. {}", new.divergence.step, suffering(&new.divergence)))
    }

    fn is_new(&self, explained: &Explained) -> bool {
        !is_known(explained.causes, explained.divergence.severity, self.bridge.expected_quirks())
            && !ids(explained).any(|id| self.accepted.contains(&id))
    }
}

fn ids(explained: &Explained) -> impl Iterator<Item = FindingId> {
    explained.causes.iter().map(|quirk| FindingId::caused(quirk, explained.divergence.severity))
}
