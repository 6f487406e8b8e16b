//! The case file format.

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::{Case, Op, Step};
use crate::schema::{Problem, SchemaJson, Sdk, read_documents};
use crate::value::Path;

/// The only format so far.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
#[derive(Clone, Copy)]
struct Format;

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        match number {
            1 => Ok(Self),
            _ => Err(format!("this release of bridgefuzz reads format 1, not {number}")),
        }
    }
}

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        1
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case")]
struct CaseJson {
    format: Format,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    sdk: Sdk,
    schemas: Vec<SchemaJson>,
    steps: Vec<Step>,
}

/// The checked cases in a file's text. Stop at the first problem.
pub fn read_cases(text: &str) -> impl Iterator<Item = Result<Case, Problem>> {
    read_documents::<CaseJson>(text).map(|json| {
        let CaseJson { title, source, sdk, schemas, steps, .. } = json?;
        let schemas = schemas.into_iter().enumerate();
        let schemas = schemas.map(|(index, schema)| schema.read(sdk, &Path::key("schemas").join(index)));
        let case = Case { title, source, schemas: schemas.collect::<Result<_, _>>()?, steps };
        case.check()?;
        Ok(case)
    })
}

impl Serialize for Case {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let schemas = self.schemas.iter().map(|schema| {
            let mut json = SchemaJson::from(schema);
            json.sdk.take_if(|sdk| *sdk == self.sdk());
            json
        });
        let json = CaseJson {
            format: Format,
            title: self.title.clone(),
            source: self.source.clone(),
            sdk: self.sdk(),
            schemas: schemas.collect(),
            steps: self.steps.clone(),
        };
        json.serialize(serializer)
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("op", &self.op)?;
        if self.schema != 0 {
            map.serialize_entry("schema", &self.schema)?;
        }
        if (self.op.has_config() && self.op != Op::Import) || !self.config.is_empty() {
            map.serialize_entry("config", &self.config)?;
        }
        if !self.writes.is_empty() {
            map.serialize_entry("writes", &self.writes)?;
        }
        if !self.ignore_changes.is_empty() {
            map.serialize_entry("ignore_changes", &self.ignore_changes)?;
        }
        self.fail.iter().try_for_each(|fail| map.serialize_entry("fail", fail))?;
        self.timeout.iter().try_for_each(|minutes| map.serialize_entry("timeout", minutes))?;
        let flags = [
            ("without_raw_state", self.without_raw_state),
            ("automatic", self.automatic),
            ("json_encoded", self.json_encoded),
        ];
        flags.iter().filter(|(_, set)| *set).try_for_each(|(name, set)| map.serialize_entry(name, set))?;
        self.stored.iter().try_for_each(|stored| map.serialize_entry("stored", stored))?;
        map.end()
    }
}
