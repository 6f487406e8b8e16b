//! Where a real bridge panicked, which tells two crashes without a known cause apart.

use std::fmt;
use std::hash::Hasher;

use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Frame, PulumiTrace};
use crate::oracle::{Divergence, Severity};

/// A message starts with its fixed words, and goes on to the values.
const WORDS_KEPT: usize = 12;

/// The call that panics, and the bridge's nearest to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PanicSite {
    functions: u64,
    lines: [u32; 2],
}

impl PanicSite {
    pub fn of(divergence: &Divergence, pulumi: &PulumiTrace) -> Option<Self> {
        Self::on(&pulumi.steps[divergence.step].view.stack).filter(|_| divergence.severity == Severity::Crash)
    }

    fn on(stack: &[Frame]) -> Option<Self> {
        let innermost = stack.first()?;
        let frames =
            [innermost, stack.iter().find(|frame| frame.function.starts_with(BRIDGE_MODULE)).unwrap_or(innermost)];
        let mut hasher = fnv::FnvHasher::default();
        for frame in frames {
            // Go numbers a function's closures, and another closure shifts the numbers.
            hasher.write(frame.function.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.').as_bytes());
        }
        Some(Self { functions: hasher.finish(), lines: frames.map(|frame| frame.line) })
    }

    /// Any release moves the lines, so the message of a shrunk case stands for them. Its names are single letters.
    pub fn lasting_name(self, message: &str) -> String {
        let fixed =
            message.split(|next: char| !(next.is_alphabetic() || " :.,-".contains(next))).next().unwrap_or_default();
        let words = fixed.split(|next: char| !next.is_alphabetic()).filter(|word| word.len() > 2).take(WORDS_KEPT);
        words.fold(format!("{:016x}", self.functions), |name, word| name + " " + word)
    }
}

impl fmt::Display for PanicSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x} {:?}", self.functions, self.lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(functions: &str, line: u32) -> Option<PanicSite> {
        let frame = |name: &str| Frame { function: name.replace('@', BRIDGE_MODULE), file: "a.go".into(), line };
        PanicSite::on(&Vec::from_iter(functions.split_whitespace().map(frame)))
    }

    #[test]
    fn a_site_is_two_calls_whoever_made_them() {
        let one = site("contract.Fail @/pf.id.func1 @/pf.Create", 1);
        assert_eq!(one, site("contract.Fail contract.Assert @/pf.id.func2 @/pf.Update", 1));
        assert_ne!(one, site("contract.Fail @/pf.id.func1 @/pf.Create", 2));
        assert_ne!(one, site("contract.Fail @/pf.delta @/pf.Create", 1));
        assert_ne!(one, site("cty.AsString @/pf.id.func1 @/pf.Create", 1));
        assert_eq!(site("", 1), None);
    }

    #[test]
    fn its_name_outlasts_a_move_and_other_values_but_tells_two_panics_of_a_function_apart() {
        let name = |line, message| site("@/pf.id", line).unwrap().lasting_name(message);
        assert_eq!(name(1, "p is null in [a b]"), name(9, "q is null in [hunter]"));
        assert_ne!(name(1, "p is null"), name(1, "p is unknown"));
    }
}
