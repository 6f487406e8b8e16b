//! Cuts to the steps, and to the releases that they use.

use super::{Cut, cut};
use crate::case::{Case, Fail, Op, Role, Step};
use crate::schema::Schema;
use crate::value::Segment;

/// All that follows a step, then all that precedes one, then single steps.
pub fn drop_steps(case: &Case) -> Vec<Cut> {
    let count = case.steps.len();
    let tails = (1..count).map(|start| start..count);
    let heads = (2..count).rev().map(|end| 0..end);
    let singles = (0..count).map(|index| index..index + 1);
    tails.chain(heads).chain(singles).map(|range| cut(move |case| drop(case.steps.drain(range.clone())))).collect()
}

/// Only all that follows a step.
pub fn drop_tails(case: &Case) -> Vec<Cut> {
    (1..case.steps.len()).map(|length| cut(move |case| case.steps.truncate(length))).collect()
}

/// Hands a release's steps to its neighbour, then simplifies the releases that stay.
pub fn drop_releases(case: &Case) -> Vec<Cut> {
    let count = case.schemas.len();
    let mut cuts: Vec<Cut> = Vec::new();
    for index in (0..count).rev().filter(|_| count > 1) {
        cuts.push(cut(move |case| {
            case.schemas.remove(index);
            for step in case.steps.iter_mut().filter(|step| step.schema >= index) {
                step.schema = step.schema.saturating_sub(1);
            }
        }));
    }
    let changes: [fn(&mut Schema); 12] = [
        |schema| schema.version = 0,
        |schema| schema.version = schema.version.min(1),
        |schema| schema.version = schema.version.saturating_sub(1),
        |schema| schema.upgrade.clear(),
        |schema| schema.private_state = false,
        |schema| schema.timeouts = false,
        |schema| schema.flags.delete_before_replace = false,
        |schema| schema.flags.typed = false,
        |schema| schema.flags.packaging = Default::default(),
        |schema| schema.flags.accurate_preview = false,
        |schema| schema.flags.plan_resource_change = false,
        |schema| schema.flags.raw_state_delta = false,
    ];
    for change in changes {
        cuts.push(cut(move |case| case.schemas.iter_mut().for_each(change)));
        cuts.extend((0..count).map(|index| cut(move |case| change(&mut case.schemas[index]))));
    }
    cuts
}

/// Each change in all steps at once, then in one.
pub fn simplify(case: &Case) -> Vec<Cut> {
    let changes: [fn(&mut Step); 16] = [
        |step| step.writes.clear(),
        |step| step.ignore_changes.clear(),
        |step| {
            if step.op == Op::Import {
                (step.op, step.writes) = (Op::Up, Default::default());
            }
        },
        |step| {
            if step.op == Op::Import {
                step.op = Op::Up;
            }
        },
        |step| step.fail = None,
        |step| step.fail = step.fail.and(Some(Fail::Early)),
        |step| step.timeout = None,
        |step| step.without_raw_state = false,
        |step| step.automatic = false,
        |step| step.json_encoded = false,
        |step| step.stored = None,
        |step| {
            let first = |segment: &Segment| if segment.is_wildcard() { Segment::Index(0) } else { segment.clone() };
            step.ignore_changes.iter_mut().for_each(|path| *path = path.segments().iter().map(first).collect());
        },
        |step| step.config.clear(),
        |step| drop(step.ignore_changes.pop()),
        |step| drop(step.ignore_changes.drain(..step.ignore_changes.len().min(1))),
        |step| {
            for path in step.ignore_changes.iter_mut().filter(|path| path.segments().len() > 1) {
                *path = path.segments()[..path.segments().len() - 1].iter().cloned().collect();
            }
        },
    ];
    // What a data source or a provider's settings show, a resource may show too.
    let mut cuts = vec![cut(|case| {
        case.steps.iter_mut().filter(|step| step.op.role() != Role::Resource).for_each(|step| step.op = Op::Up)
    })];
    for change in changes {
        cuts.push(cut(move |case| case.steps.iter_mut().for_each(change)));
        cuts.extend((0..case.steps.len()).map(|index| cut(move |case| change(&mut case.steps[index]))));
    }
    cuts
}
