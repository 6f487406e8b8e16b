//! New patterns, from what an audit's search finds and the patterns so far do not foresee.

use std::slice;

use super::fitted::{judge_for, makes_row};
use super::{Others, Source, Target, judge};
use crate::audit::{Fittings, Pattern, Resource};
use crate::case::{Case, Severity};
use crate::engine::{EngineError, Engines};
use crate::quirk::Quirk;
use crate::shrink::{Cuts, shrink_within};
use crate::sorted::SortedSet;

const SHRINK_BUDGET: usize = 3_000;
/// Every smaller case is fitted to all of a resource's fields.
const MOST_FIELDS: usize = 1_500;

/// A row that the search would make.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Row {
    quirk: Quirk,
    severity: Severity,
    is_conditional: bool,
}

/// `found` is given each new pattern, or `None` for a row that no pattern could be made for.
pub fn learn_patterns(
    source: &Source,
    mut patterns: Vec<Pattern>,
    cases: u64,
    models: &mut Engines,
    found: &mut dyn FnMut(Option<&Pattern>),
) -> Result<(), EngineError> {
    patterns.extend(source.patterns());
    let mut settled = SortedSet::new();
    for number in 0..cases {
        let Some((index, resource)) =
            source.resource_of(number).filter(|(_, resource)| resource.schema.field_count() <= MOST_FIELDS)
        else {
            continue;
        };
        let case = source.case(number).case;
        let Ok(judgement) = judge(slice::from_ref(&case), models, Others::Skip)?.remove(0) else { continue };
        for sighting in &judgement.sightings {
            let Some(quirk) = sighting.explained.causes.iter().next_back() else { continue };
            let (severity, conditions) = (sighting.explained.divergence.severity, resource.conditions(&case));
            let row = Row { quirk, severity, is_conditional: !conditions.is_empty() };
            if !makes_row(&case, &judgement, &sighting.explained.divergence, &conditions)
                || !settled.insert((index, row))
            {
                continue;
            }
            let own = patterns.iter().filter(|pattern| pattern.quirk == quirk).cloned().collect();
            if !row.is_foreseen(own, resource, models)? {
                let pattern = row.pattern(&case, Target::of(&sighting.explained, Some(quirk)), resource, models)?;
                found(pattern.as_ref());
                patterns.extend(pattern);
            }
        }
    }
    Ok(())
}

impl Row {
    fn is_foreseen(
        self,
        patterns: Vec<Pattern>,
        resource: &Resource,
        models: &mut Engines,
    ) -> Result<bool, EngineError> {
        let resources = slice::from_ref(resource);
        let fittings = Fittings::new(resources, patterns);
        for index in 0..fittings.count() {
            let case =
                fittings.fields(index, resources).next().and_then(|(_, names)| fittings.case(index, resource, &names));
            if let Some(case) = case.filter(|case| self.is_conditional || resource.conditions(case).is_empty())
                && let Some(judgement) = judge_for(self.quirk, &case, models)?
                && judgement.sightings.iter().any(|sighting| sighting.explained.divergence.severity == self.severity)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The smallest case that still makes the row when it is fitted to the resource again.
    fn pattern(
        self,
        case: &Case,
        target: Target,
        resource: &Resource,
        models: &mut Engines,
    ) -> Result<Option<Pattern>, EngineError> {
        let fits = |case: &Case, models: &mut Engines| {
            self.is_foreseen(Pattern::new(self.quirk, case.clone()).into_iter().collect(), resource, models)
        };
        let stays_real = resource.admits_cuts_of(case);
        for (cuts, is_whole) in
            [(Cuts::All, false), (Cuts::KeepingDeclarations, false), (Cuts::KeepingDeclarations, true)]
        {
            let start = shrink_within(case, cuts, &|case| !is_whole || stays_real(case), SHRINK_BUDGET, 1, |cases| {
                target.first_to_keep(cases, models)
            })?;
            if fits(&start, models)? {
                let kept = |cases: &[Case]| {
                    Ok::<_, EngineError>((target.may_keep(&cases[0], models)? && fits(&cases[0], models)?).then_some(0))
                };
                let least = shrink_within(&start, Cuts::All, &|_| true, SHRINK_BUDGET, 1, kept)?;
                return Ok(Pattern::new(self.quirk, Case { title: Some(self.quirk.name().into()), ..least }));
            }
        }
        Ok(None)
    }
}
