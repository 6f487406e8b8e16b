//! The features of any case, read from the case itself.

mod answers;
mod schemas;
mod values;

pub use answers::answers_otherwise;
use schemas::of_schema;

use super::validity::is_valid;
use super::{Feature, FeatureSet};
use crate::case::{Case, Op, Step};
use crate::value::{Literals, Path, Segment};

/// Measuring is mostly a list of conditions.
trait InsertIf {
    fn insert_if(&mut self, feature: Feature, condition: bool);
}

impl InsertIf for FeatureSet {
    fn insert_if(&mut self, feature: Feature, condition: bool) {
        if condition {
            self.insert(feature);
        }
    }
}

pub fn features_of(case: &Case) -> FeatureSet {
    let mut found = FeatureSet::empty();
    for schema in &case.schemas {
        found |= of_schema(schema);
    }
    let mut configured: Option<&Step> = None;
    for (index, step) in case.steps.iter().enumerate() {
        let schema = case.schema_of(step);
        if let Some(before) = case.steps[..index].last().filter(|before| before.schema != step.schema) {
            found |= schemas::of_release(case.schema_of(before), schema);
        }
        if step.op.has_config() {
            if configured.is_none_or(|last| last.schema != step.schema || last.config != step.config) {
                let of_config = values::of_config(schema, &step.config);
                found |= of_config | of_validity(case, step);
                found.insert_if(Feature::SecretOnImport, step.op == Op::Import && of_config.contains(Feature::Secret));
            }
            configured = Some(step);
        }
        found |= of_step(step);
        if !step.writes.is_empty() {
            found |= answers::of_writes(schema, step, configured.map_or(&Literals::new(), |last| &last.config));
        }
    }
    found
}

fn of_step(step: &Step) -> FeatureSet {
    let mut found = FeatureSet::empty();
    found.insert_if(Feature::Import, step.op == Op::Import);
    found.insert_if(Feature::Refresh, step.op == Op::Refresh);
    found.insert_if(Feature::Drift, step.op == Op::Refresh && !step.writes.is_empty());
    found.insert_if(Feature::Writes, matches!(step.op, Op::Up | Op::Lookup) && !step.writes.is_empty());
    found.insert_if(Feature::IgnoreChanges, !step.ignore_changes.is_empty());
    for (feature, present) in [
        (Feature::Destroy, step.op == Op::Destroy),
        (Feature::Lookup, step.op == Op::Lookup),
        (Feature::Configure, step.op == Op::Configure),
        (Feature::Fail, step.fail.is_some()),
        (Feature::WithoutRawState, step.without_raw_state),
        (Feature::AutomaticRefresh, step.automatic),
        (Feature::JsonEncoded, step.json_encoded),
        (Feature::StoredState, step.stored.is_some()),
        (Feature::Wildcard, step.ignore_changes.iter().flat_map(Path::segments).any(Segment::is_wildcard)),
    ] {
        found.insert_if(feature, present);
    }
    let mut segments = step.ignore_changes.iter().flat_map(Path::segments);
    found.insert_if(Feature::LaterIndexIgnored, segments.any(|segment| matches!(segment, Segment::Index(2..))));
    found
}

fn of_validity(case: &Case, step: &Step) -> FeatureSet {
    let mut found = FeatureSet::empty();
    let schema = case.schema_of(step);
    if !is_valid(schema, &step.config) {
        let mut unknown = step.config.keys().filter(|name| schema.root.find(name).is_none());
        let known_elsewhere = unknown.any(|name| case.schemas.iter().any(|other| other.root.find(name).is_some()));
        found.insert(Feature::InvalidConfig);
        found.insert_if(Feature::NewerProgram, known_elsewhere);
    }
    found
}
