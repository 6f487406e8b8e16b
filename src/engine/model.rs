//! The Pulumi engine on the translator.

use std::rc::Rc;

use crate::bridge::{Kept, Translator};
use crate::case::{Case, PulumiTrace, TerraformTrace};
use crate::provider::Memory;
use crate::pulumi::{self, Stack, Stepped};
use crate::quirk::{Answers, QuirkSet, SwitchedMemo, Switches};
use crate::terraform;

/// The trace of the first `length` steps with these quirks on, and those of them that made a difference.
pub fn pulumi(case: &Case, length: usize, quirks: QuirkSet) -> (PulumiTrace, QuirkSet) {
    let (trace, answers) = Models::on(case, |mut models| models.pulumi(length, quirks));
    (trace, answers.fired)
}

/// Both models on one case, for any number of runs. Nothing is worked out twice: the two sides
/// share the provider's replies, and a step runs again only from another stack or under other answers.
pub struct Models<'case> {
    case: &'case Case,
    switches: &'case Switches,
    memory: Rc<Memory>,
    translator: Translator<'case>,
    steps: Vec<StepMemo<Kept<'case>>>,
}

type StepMemo<Private> = SwitchedMemo<Stack<Private>, Stepped<Private>>;

impl Models<'_> {
    pub fn on<T>(case: &Case, work: impl FnOnce(Models) -> T) -> T {
        Self::with_luck(case, 0, work).0
    }

    /// Also tells whether the luck was needed. See [`Switches::luck`].
    pub fn with_luck<T>(case: &Case, luck: u64, work: impl FnOnce(Models) -> T) -> (T, bool) {
        let (switches, memory) = (&Switches::with_luck(QuirkSet::default(), luck), Rc::<Memory>::default());
        let translator = Translator::with_memory(switches, memory.clone());
        let steps = case.steps.iter().map(|_| StepMemo::default()).collect();
        (work(Models { case, switches, memory, translator, steps }), switches.needed_luck())
    }

    pub fn terraform(&self) -> TerraformTrace {
        terraform::run_with_memory(self.case, &self.memory)
    }

    /// The trace of the first `length` steps with these quirks on.
    pub fn pulumi(&mut self, length: usize, quirks: QuirkSet) -> (PulumiTrace, Answers) {
        let Self { case, switches, ref mut translator, ref steps, .. } = *self;
        switches.set(quirks);
        switches.watch(|| {
            let (mut trace, mut stack) = (PulumiTrace { steps: Vec::with_capacity(length) }, Stack::default());
            for (step, memo) in case.steps.iter().zip(steps).take(length) {
                let (taken, next) = switches.recall(memo, stack, |stack| {
                    pulumi::run_step::<_, Translator>((case, step), stack.clone(), translator, switches)
                        .expect("the translator always answers")
                });
                let goes_on = step.survives(taken.outcome) && next.can_go_on();
                trace.steps.push(taken);
                stack = next;
                if !goes_on {
                    break;
                }
            }
            trace
        })
    }
}
