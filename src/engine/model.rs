//! The Pulumi engine on the translator.

use crate::bridge::Translator;
use crate::case::{Case, PulumiTrace};
use crate::pulumi;
use crate::quirk::{Fired, QuirkSet, Switches};

/// The trace of the first `length` steps with these quirks on, and those of them that made a difference.
pub fn pulumi(case: &Case, length: usize, quirks: QuirkSet) -> (PulumiTrace, Fired) {
    let switches = Switches::new(quirks);
    let trace =
        pulumi::run(case, length, &mut Translator::new(&switches), &switches).expect("the translator always answers");
    (trace, switches.fired())
}
