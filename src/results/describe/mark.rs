//! Where in the two traces a divergence can be seen, each in its own side's names.

use serde::{Deserialize, Serialize};

use crate::case::{CallKind, Case};
use crate::engine::Traces;
use crate::oracle::{Divergence, Evidence, View};
use crate::schema::Named;
use crate::value::{Path, Property, Segment};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub side: Side,
    pub step: usize,
    pub part: Part,
    /// `None` marks the whole part.
    pub path: Option<Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Terraform,
    Pulumi,
}

/// A part of a step's trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The outcome, the action and the error.
    Result,
    CallConfig(CallKind),
    CallPrior(CallKind),
    CallPlan(CallKind),
    Preview,
    /// The paths of Pulumi's detailed diff.
    Changes,
    State,
    Inputs,
    Messages,
}

pub fn marks(case: &Case, traces: &Traces, divergence: &Divergence) -> Vec<Mark> {
    let (step, path) = (divergence.step, &divergence.path);
    let (before, taken) = (step.saturating_sub(1), &traces.pulumi.steps[step]);
    let whole = |side, step, part| Mark { side, step, part, path: None };
    let at = |side, step: usize, part| {
        let naming = &traces.pulumi.steps[step].view.naming;
        let root = Named { block: &case.schema_of(&case.steps[step]).root, naming };
        // Calls have Terraform's shape on both sides.
        let renamed = side == Side::Pulumi && matches!(part, Part::Preview | Part::State | Part::Inputs);
        let path = if renamed && !naming.fields.is_empty() { root.pulumi_path(path) } else { path.clone() };
        Mark { side, step, part, path: (!path.is_empty()).then_some(path) }
    };
    let both = |step, part| vec![at(Side::Terraform, step, part), at(Side::Pulumi, step, part)];
    match divergence.evidence {
        Evidence::Outcome { .. } | Evidence::LateFailure { .. } | Evidence::Action { .. } => both(step, Part::Result),
        Evidence::Call { kind, view: View::Config, .. } => both(step, Part::CallConfig(kind)),
        Evidence::Call { kind, view: View::Plan, .. } => both(step, Part::CallPlan(kind)),
        Evidence::Call { kind, view: View::Prior, .. } => both(step, Part::CallPrior(kind)),
        Evidence::LoneCall { kind: CallKind::Create, .. } => both(step, Part::CallPlan(CallKind::Create)),
        Evidence::LoneCall { kind, .. } => both(step, Part::CallPrior(kind)),
        Evidence::Note { .. } => both(step, Part::Result),
        Evidence::Misdeclared(_) => vec![whole(Side::Pulumi, step, Part::Result)],
        Evidence::SharedName { .. } => vec![whole(Side::Pulumi, step, Part::Result)],
        Evidence::State { .. } | Evidence::Untracked => both(step, Part::State),
        Evidence::InputsChanged { .. } => [before, step]
            .map(|step| [at(Side::Terraform, step, Part::State), at(Side::Pulumi, step, Part::Inputs)])
            .concat(),
        Evidence::InputsReordered => [before, step].map(|step| whole(Side::Pulumi, step, Part::Inputs)).into(),
        Evidence::InputsRejected => vec![whole(Side::Pulumi, step, Part::Inputs)],
        Evidence::PreviewWrong { .. } => [both(step, Part::Preview), both(step, Part::State)].concat(),
        Evidence::ChangeOmitted { .. }
        | Evidence::ChangeInvented
        | Evidence::ChangeMiscalled { .. }
        | Evidence::ReplacementMisplaced
        | Evidence::ReplacementUnexplained => {
            [both(before, Part::State), both(step, Part::State), vec![whole(Side::Pulumi, step, Part::Changes)]]
                .concat()
        }
        Evidence::SecretInOutputs => {
            let stored = at(Side::Pulumi, step, Part::State);
            let output = match (stored.path.as_ref().map(Path::segments), &taken.view.state) {
                (Some([Segment::Key(name)]), Some(state)) => state.get(name),
                _ => &Property::Null,
            };
            let is_safe = output.is_zero() || matches!(output, Property::Secret(_));
            both(step, if is_safe { Part::Preview } else { Part::State })
        }
        Evidence::SecretInMessage => {
            let spoken = [(Part::Result, taken.error.is_some()), (Part::Messages, !taken.view.messages.is_empty())];
            spoken.into_iter().filter(|(_, spoke)| *spoke).map(|(part, _)| whole(Side::Pulumi, step, part)).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::read_cases;

    #[test]
    fn a_path_gets_pulumis_names_and_loses_the_index_of_a_flattened_list() {
        let text = r#"{"format": 1, "sdk": "sdkv2", "steps": [{"op": "up", "config": {}}], "schemas": [{"fields": {
            "the_spec": {"type": "list", "optional": true, "max_items": 1, "fields": {
                "rule": {"type": "list", "optional": true, "fields": {
                    "my_tags": {"type": "map", "optional": true, "elem": {"type": "string"}}}}}}}}]}"#;
        let case = read_cases(text).next().unwrap().unwrap();
        let root = Named { block: &case.schemas[0].root, naming: &crate::bridge::naming(&case.schemas[0]) };
        let renamed = |path: &str| root.pulumi_path(&path.parse().unwrap()).to_string();
        assert_eq!(renamed("the_spec[0].rule[1].my_tags.my_tags"), "theSpec.rules[1].myTags.my_tags");
        assert_eq!(renamed("the_spec[0].stray.the_spec"), "theSpec.stray.the_spec");
    }
}
