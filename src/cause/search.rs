//! The search for a divergence's causes.

use super::witness::has_witness;
use crate::case::{Case, PulumiTrace, TerraformTrace};
use crate::engine::model::Models;
use crate::oracle::{self, Comparison, Divergence, Oracle, Severity};
use crate::quirk::{Answers, Quirk, QuirkSet};

pub struct Search<'a, 'case> {
    case: &'a Case,
    models: Models<'case>,
    terraform: &'a TerraformTrace,
    quirks: QuirkSet,
    /// A step's divergences mostly need the same few runs.
    trials: Vec<Trial>,
    /// The leaks so far, with their causes.
    leaks: Vec<(Divergence, QuirkSet)>,
}

/// One run of the translator, up to a step.
struct Trial {
    step: usize,
    answers: Answers,
    pulumi: PulumiTrace,
    /// Of that step. Many trials serve only to tell which quirks fire.
    comparison: Option<Comparison>,
}

impl<'a, 'case> Search<'a, 'case> {
    pub fn new(case: &'a Case, models: Models<'case>, terraform: &'a TerraformTrace, quirks: QuirkSet) -> Self {
        Self { case, models, terraform, quirks, trials: Vec::new(), leaks: Vec::new() }
    }

    /// Whether the translator shows this very divergence.
    pub fn reproduces(&mut self, divergence: &Divergence) -> bool {
        self.comparison(QuirkSet::default(), divergence.step).in_place_of(divergence) == Some(divergence)
    }

    /// Divergences are to be asked about in the order of their steps.
    pub fn causes(&mut self, divergence: &Divergence) -> QuirkSet {
        // A leak that lasts is not the fault of each quirk that fails to undo it.
        let lasting = self.leaks.iter().find(|(earlier, _)| divergence.continues(earlier)).map(|&(_, causes)| causes);
        let causes = lasting.unwrap_or_else(|| self.fresh_causes(divergence));
        if divergence.oracle() == Oracle::Secret && !causes.is_empty() {
            self.leaks.push((divergence.clone(), causes));
        }
        causes
    }

    fn fresh_causes(&mut self, divergence: &Divergence) -> QuirkSet {
        let step = divergence.step;
        for candidates in direct_causes_of(divergence.severity) {
            let doers = self.suspects(step, candidates);
            if !doers.is_empty() && self.comparison(doers, step).is_clear_of(divergence) {
                return self.needed_off(doers, divergence);
            }
        }
        let suspects = self.suspects(step, self.quirks);
        let without_any = self.comparison(suspects, step);
        if !without_any.is_clear_of(divergence) {
            // A correct bridge may rightly fail, as Terraform does, before it gets to the call in question.
            let fails_first = without_any.divergences.is_empty() && without_any.not_compared.is_none();
            return if fails_first { self.sole_cause(suspects, divergence) } else { QuirkSet::default() };
        }
        self.needed_off(suspects, divergence)
    }

    /// Of the suspects, without which the divergence is gone, those that must stay off.
    fn needed_off(&mut self, suspects: QuirkSet, divergence: &Divergence) -> QuirkSet {
        let step = divergence.step;
        let mut switch_back_on = |off: QuirkSet| {
            off.iter().fold(off, |off, quirk| {
                let fewer = off - quirk;
                if self.comparison(fewer, step).is_clear_of(divergence) { fewer } else { off }
            })
        };
        // A quirk may have stayed off only because a later one was off too.
        let causes = switch_back_on(suspects);
        let causes = if causes.len() > 1 { switch_back_on(causes) } else { causes };
        if causes.len() > 1 { self.doing_this_harm(causes, divergence) } else { causes }
    }

    /// Leaves out those that had to be off only because they would do another harm in its place.
    fn doing_this_harm(&mut self, causes: QuirkSet, divergence: &Divergence) -> QuirkSet {
        let culprits = causes.iter().filter(|&quirk| {
            let with_it = self.comparison(causes - quirk, divergence.step);
            with_it.in_place_of(divergence).is_some_and(|other| other.severity == divergence.severity)
        });
        let culprits = culprits.collect::<QuirkSet>();
        if culprits.is_empty() { causes } else { culprits }
    }

    fn sole_cause(&mut self, suspects: QuirkSet, divergence: &Divergence) -> QuirkSet {
        let alone = suspects.iter().map(QuirkSet::only);
        alone.filter(|&off| self.comparison(off, divergence.step).is_clear_of(divergence)).last().unwrap_or_default()
    }

    /// The candidates that made a difference by a step, with those that do so once the others are off.
    fn suspects(&mut self, step: usize, candidates: QuirkSet) -> QuirkSet {
        let mut suspects = QuirkSet::default();
        while suspects != candidates {
            let fired = self.trial(suspects, step).answers.fired.intersection(candidates);
            if fired.is_empty() {
                break;
            }
            suspects |= fired;
        }
        suspects
    }

    fn comparison(&mut self, off: QuirkSet, step: usize) -> &Comparison {
        let (case, terraform) = (self.case, self.terraform);
        let Trial { comparison, pulumi, .. } = self.trial(off, step);
        comparison.get_or_insert_with(|| oracle::compare_from(step, case, terraform, pulumi))
    }

    fn trial(&mut self, off: QuirkSet, step: usize) -> &mut Trial {
        let on = self.quirks.difference(off);
        // Each holds a trace as long as its step, so keeping those of every step would take quadratic memory.
        self.trials.retain(|trial| trial.step == step);
        let known = self.trials.iter().rposition(|trial| trial.answers.hold_for(on));
        let position = known.unwrap_or_else(|| {
            let (pulumi, answers) = self.models.pulumi(step + 1, on);
            self.trials.push(Trial { step, answers, pulumi, comparison: None });
            self.trials.len() - 1
        });
        &mut self.trials[position]
    }
}

/// A panic or a leak happens at one place, and the quirk there is to blame. The many that can lead to it are not.
/// First come those that usually do this harm, and then those that have been known to.
fn direct_causes_of(severity: Severity) -> Vec<QuirkSet> {
    let those = |test: &dyn Fn(Quirk) -> bool| QuirkSet::all().iter().filter(|&quirk| test(quirk)).collect();
    match severity {
        Severity::Crash | Severity::Leak => {
            vec![those(&|quirk| quirk.about().harm == severity), those(&|quirk| has_witness(quirk, severity))]
        }
        _ => Vec::new(),
    }
}
