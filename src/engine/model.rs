//! The Pulumi engine on the translator.

use crate::bridge::Translator;
use crate::case::{Case, PulumiTrace};
use crate::pulumi;
use crate::quirk::{QuirkSet, Switches};

/// The trace with these quirks on, and those of them that made a difference.
pub fn pulumi(case: &Case, quirks: QuirkSet) -> (PulumiTrace, QuirkSet) {
    let switches = Switches::new(quirks);
    let trace = pulumi::run(case, &mut Translator::new(&switches), &switches).expect("the translator always answers");
    (trace, switches.fired())
}
