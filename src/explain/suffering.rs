//! Which of a user's resources each divergence is seen in.

use super::Story;
use crate::campaign::{Others, Sighting, Standing, judge};
use crate::case::{Op, Severity};
use crate::engine::{EngineError, Engines};
use crate::quirk::QuirkSet;
use crate::schema::Named;
use crate::sorted::Sort;
use crate::value::Path;

pub struct Suffering<'a> {
    pub resource: &'a str,
    pub causes: QuirkSet,
    pub severity: Severity,
    pub op: Op,
    /// In Pulumi's names, without indexes and keys. Empty for a whole step.
    pub field: Path,
}

/// Worst first. A case that an engine could not run shows nothing, and is counted by the campaign.
pub fn sufferings<'a>(stories: &'a [Story], engines: &mut Engines) -> Result<Vec<Suffering<'a>>, EngineError> {
    let cases: Vec<_> = stories.iter().map(|story| story.case.clone()).collect();
    let mut all = Vec::new();
    for (story, judgement) in stories.iter().zip(judge(&cases, engines, Others::Run)?) {
        let Ok(judgement) = judgement else { continue };
        for Sighting { standing, explained } in &judgement.sightings {
            let divergence = &explained.divergence;
            if *standing == Standing::Fixed || divergence.step < usize::from(story.starts_from_state) {
                continue;
            }
            let (step, taken) =
                (&story.case.steps[divergence.step], &judgement.traces(*standing).pulumi.steps[divergence.step]);
            let root = Named { block: &story.case.schema_of(step).root, naming: &taken.view.naming };
            let field = root.pulumi_names(&divergence.path);
            all.push(Suffering {
                resource: &story.resource,
                causes: explained.causes,
                severity: divergence.severity,
                op: step.op,
                field,
            });
        }
    }
    all.order_by_key(|suffering| suffering.severity);
    Ok(all)
}
