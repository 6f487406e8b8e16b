//! What a log or a stack says has happened to each resource, in Pulumi's names and with the user's real values.

use crate::value::{Path, Properties};

#[derive(Default)]
pub struct Recording {
    pub histories: Vec<History>,
    /// What providers answered with, where they failed.
    pub errors: String,
    /// Calls of data sources, whose schemas are not read.
    pub lookups: usize,
}

pub struct History {
    pub urn: String,
    /// The resource as it was before the first event.
    pub prior: Option<Stored>,
    pub events: Vec<Event>,
    /// The fields whose change, by what Diff has said, forces a replacement.
    pub forcing: Vec<Path>,
}

pub struct Stored {
    pub inputs: Properties,
    pub outputs: Properties,
}

pub enum Event {
    Up(Up),
    /// With no outputs if nothing has drifted, or the read failed.
    Refresh(Option<Properties>),
    Import(Stored),
    Destroy,
}

#[derive(Default)]
pub struct Up {
    /// As the preview had them.
    pub previewed: Properties,
    pub inputs: Properties,
    /// What Check made of them, which says what the defaults are.
    pub checked: Properties,
    pub ignored: Vec<Path>,
    /// Of the create or update, if one was made.
    pub outputs: Option<Properties>,
    /// The old resource is yet to be deleted.
    pub replaces: bool,
}

impl History {
    pub fn new(urn: &str) -> Self {
        Self { urn: urn.into(), prior: None, events: Vec::new(), forcing: Vec::new() }
    }

    pub fn token(&self) -> &str {
        crate::engine::token_of(&self.urn)
    }

    pub fn name(&self) -> &str {
        self.urn.splitn(4, "::").nth(3).unwrap_or_default()
    }
}

impl Up {
    pub fn of(inputs: &Properties) -> Self {
        Self { previewed: inputs.clone(), inputs: inputs.clone(), ..Self::default() }
    }
}
