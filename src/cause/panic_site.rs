//! Where a real bridge panicked, which tells two crashes without a known cause apart.

use std::fmt;
use std::hash::Hasher;

use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Frame, PulumiTrace};
use crate::oracle::{Divergence, Severity};

/// A hash of the function that panics and of the bridge's nearest to it. Lines are left out, since any release moves them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PanicSite(u64);

impl PanicSite {
    pub fn of(divergence: &Divergence, pulumi: &PulumiTrace) -> Option<Self> {
        Self::on(&pulumi.steps[divergence.step].view.stack).filter(|_| divergence.severity == Severity::Crash)
    }

    fn on(stack: &[Frame]) -> Option<Self> {
        let nearest = stack.iter().find(|frame| frame.function.starts_with(BRIDGE_MODULE));
        let mut hasher = fnv::FnvHasher::default();
        for frame in [stack.first()?].into_iter().chain(nearest) {
            // Go numbers a function's closures, and another closure shifts the numbers.
            hasher.write(frame.function.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.').as_bytes());
        }
        Some(Self(hasher.finish()))
    }
}

impl fmt::Display for PanicSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_two_functions_and_neither_their_lines_nor_their_callers() {
        let site = |functions: &str, line| {
            let frame = |name: &str| Frame { function: name.replace('@', BRIDGE_MODULE), file: "a.go".into(), line };
            PanicSite::on(&Vec::from_iter(functions.split_whitespace().map(frame)))
        };
        let one = site("contract.Fail @/pf.id.func1 @/pf.Create", 1);
        assert_eq!(one, site("contract.Fail contract.Assert @/pf.id.func2 @/pf.Update", 2));
        assert_ne!(one, site("contract.Fail @/pf.delta @/pf.Create", 1));
        assert_ne!(one, site("cty.AsString @/pf.id.func1 @/pf.Create", 1));
        assert_eq!(site("", 1), None);
    }
}
