//! How urgent a bug is: what a user suffers, times how many can suffer it.

use super::{Exposed, Prevalence, Spread};
use crate::case::Severity;
use crate::cause::is_untyped;
use crate::quirk::Quirk;

/// A resource that needs no assumption counts for this many that do.
const CERTAIN_WEIGHT: u64 = 10;
const UNTYPED_ONE_IN: u64 = 100;

pub fn urgency(harm: Severity, Exposed { certain, conditional }: Exposed) -> u64 {
    let suffering = match harm {
        Severity::Crash | Severity::Replace | Severity::Leak => 10_000,
        Severity::Action | Severity::Failure => 1_000,
        Severity::Value => 10,
        Severity::Advisory => 1,
    };
    // A bug that no measured resource has can still strike a provider that was not measured.
    suffering * (1 + conditional as u64 + CERTAIN_WEIGHT * certain as u64)
}

/// By the catalogue and the measured providers, so the same in every campaign.
pub fn known_urgency(quirk: Quirk) -> u64 {
    let mut exposed = Prevalence::measured().bugs.get(quirk.name()).map(Spread::total).unwrap_or_default();
    // A report upstream stands for one real resource, whatever a schema dump can show.
    exposed.certain += usize::from(quirk.about().upstream.is_some());
    discounted(urgency(quirk.about().harm, exposed), is_untyped(quirk))
}

/// Few programs are written without types.
pub fn discounted(urgency: u64, is_untyped: bool) -> u64 {
    if is_untyped { urgency / UNTYPED_ONE_IN } else { urgency }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harm_and_reach_both_count() {
        let urgency = |harm, certain, conditional| urgency(harm, Exposed { certain, conditional });
        assert!(urgency(Severity::Leak, 10, 0) > urgency(Severity::Value, 3000, 0));
        assert!(urgency(Severity::Failure, 100, 0) > urgency(Severity::Crash, 0, 5));
        assert!(urgency(Severity::Crash, 5, 0) > urgency(Severity::Crash, 0, 20));
    }

    #[test]
    fn a_bug_that_has_been_reported_comes_before_its_like() {
        assert!(known_urgency(Quirk::PlannedOverflowPanics) > known_urgency(Quirk::SensitiveIdPanics));
    }
}
