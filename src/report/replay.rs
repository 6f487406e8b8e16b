//! What `replay` prints for a case.

use serde::Serialize;

use super::facts::counted;
use super::misspelt::misspelt_arguments;
use super::page::{Page, style_of};
use crate::campaign::{Judgement, Sighting, Standing};
use crate::case::{Case, Class, NotCompared, Outcome, PulumiTrace, TerraformTrace};
use crate::cause::Explained;
use crate::engine::Traces;
use crate::oracle::{self, Oracle, Severity};
use crate::quirk::{Quirk, QuirkSet};
use crate::results::{json, outline, suffering};
use crate::sorted::Sort;
use crate::value::Path;

pub struct Replayed<'a> {
    case: &'a Case,
    judgement: &'a Judgement,
    /// With `--state-from`, those of the two bridges in turn.
    traces: &'a Traces,
    shown: Vec<Sighting>,
    has_baseline: bool,
}

#[derive(Serialize)]
struct Line<'a> {
    terraform: &'a TerraformTrace,
    pulumi: &'a PulumiTrace,
    divergences: Vec<Entry<'a>>,
    comparable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_compared: Option<NotCompared>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixed: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    step: usize,
    oracle: Oracle,
    class: Class,
    severity: Severity,
    path: &'a Path,
    causes: Vec<Quirk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    standing: Option<Standing>,
}

impl<'a> Replayed<'a> {
    pub fn new(case: &'a Case, judgement: &'a Judgement, has_baseline: bool) -> Self {
        let traces = judgement.traces(Standing::OldState);
        let mut shown = judgement.sightings.clone();
        if judgement.upgraded.is_some() {
            // What the two bridges in turn do not show has no place beside their trace.
            let seen = oracle::compare(case, &traces.terraform, &traces.pulumi).divergences;
            shown.retain(|one| {
                one.standing == Standing::Fixed || seen.iter().any(|seen| seen.is_like(&one.explained.divergence))
            });
            let listed = |divergence: &_| shown.iter().any(|one| one.explained.divergence.is_like(divergence));
            let rest: Vec<_> = seen.into_iter().filter(|divergence| !listed(divergence)).collect();
            let unexplained = |divergence| Explained { divergence, causes: QuirkSet::default(), panic: None };
            shown.extend(
                rest.into_iter().map(|one| Sighting { standing: Standing::Usual, explained: unexplained(one) }),
            );
            shown.order_by_key(|one| one.explained.divergence.step);
        }
        Self { case, judgement, traces, shown, has_baseline }
    }

    pub fn diverges(&self) -> bool {
        self.shown.iter().any(|sighting| sighting.standing != Standing::Fixed)
    }

    pub fn json(&self) -> impl Serialize {
        let entries = |fixed: bool| {
            let chosen = self.shown.iter().filter(move |sighting| (sighting.standing == Standing::Fixed) == fixed);
            chosen.map(|Sighting { standing, explained }| Entry {
                step: explained.divergence.step,
                oracle: explained.divergence.oracle(),
                class: explained.class(),
                severity: explained.divergence.severity,
                path: &explained.divergence.path,
                causes: explained.causes.iter().collect(),
                standing: self.has_baseline.then_some(*standing),
            })
        };
        Line {
            terraform: &self.traces.terraform,
            pulumi: &self.traces.pulumi,
            divergences: entries(false).collect(),
            comparable: self.judgement.not_compared.is_none(),
            not_compared: self.judgement.not_compared,
            fixed: entries(true).collect(),
        }
    }

    /// `name` says where the case came from.
    pub fn text(&self, name: &str) -> String {
        let mut page = Page::default();
        let title = self.case.title.as_ref().map(|title| format!(": {}", json(title)));
        page.line(0, &format!("{name}{}", title.unwrap_or_default()));
        page.lines(1, outline(self.case, self.traces).to_string().lines());
        self.shown.iter().for_each(|sighting| add_sighting(&mut page, sighting));
        page.stack(1, self.traces.pulumi.steps.last().map_or(&[], |step| &step.view.stack));
        if let Some(reason) = self.judgement.not_compared {
            page.line(1, &format!("Not comparable from step {}: {reason}.", self.judgement.full_steps));
        } else if !self.diverges() {
            page.line(1, &self.agreement());
        }
        page.lines(1, misspelt_arguments(self.case, self.traces));
        page.0
    }

    /// A case that both sides refuse has shown less than its author may think.
    fn agreement(&self) -> String {
        let taken = &self.traces.terraform.steps;
        let Some(failed) = taken.iter().position(|step| step.outcome != Outcome::Ok) else {
            return "No divergence.".into();
        };
        let verb = if taken[failed].outcome == Outcome::Rejected { "refuse" } else { "fail in" };
        let rest = match self.case.steps.len() - failed - 1 {
            0 => String::new(),
            left => format!(", and the {} after it did not run", counted(left, "step", "steps")),
        };
        format!("Both sides {verb} step {failed}, so no state was compared there{rest}. The errors are above.")
    }
}

fn add_sighting(page: &mut Page, Sighting { standing, explained }: &Sighting) {
    let divergence = &explained.divergence;
    let causes: Vec<_> = explained.causes.iter().map(|quirk| quirk.name()).collect();
    let causes = if causes.is_empty() { "none known".to_owned() } else { causes.join(", ") };
    let standing = match standing {
        Standing::Regression => "; a regression",
        Standing::OldState => "; only on the older bridge's state",
        Standing::Upgrade => "; only after the upgrade",
        Standing::Usual => "",
        Standing::Fixed => "; fixed, and shown only by the other bridge",
    };
    let (severity, step, oracle, class) =
        (divergence.severity, divergence.step, divergence.oracle(), explained.class());
    page.styled(
        1,
        &format!("[{severity}] step {step}, {oracle}, class {class}, cause: {causes}{standing}"),
        &style_of(severity),
    );
    page.line(2, &suffering(divergence).to_string());
}
