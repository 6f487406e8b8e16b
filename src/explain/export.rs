//! The output of `pulumi stack export`. Each resource is asked what an unchanged update and a refresh would do to it.

use serde::Deserialize;

use super::history::{Event, History, Recording, Stored, Up};
use crate::engine::{Struct, read_property_path};
use crate::schema::{Problem, read_document};

/// A backend's own file has the same deployment under other keys.
#[derive(Deserialize)]
#[serde(expecting = "a stack's export")]
struct Export {
    #[serde(alias = "latest")]
    deployment: Option<Deployment>,
    checkpoint: Option<Box<Export>>,
}

#[derive(Deserialize)]
struct Deployment {
    #[serde(default)]
    resources: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    urn: String,
    custom: bool,
    delete: bool,
    external: bool,
    inputs: Struct,
    outputs: Struct,
    ignore_changes: Vec<String>,
}

pub fn read(text: &str) -> Result<Recording, Problem> {
    let Export { deployment, checkpoint } = read_document(text)?;
    let deployment = deployment.or(checkpoint.and_then(|checkpoint| checkpoint.deployment));
    let deployment = deployment.ok_or_else(|| Problem::new(&Default::default(), "it has no `deployment`"))?;
    let managed = deployment.resources.into_iter().filter(|entry| entry.custom && !entry.delete && !entry.external);
    let history = |Entry { urn, inputs: Struct(inputs), outputs: Struct(outputs), ignore_changes, .. }| {
        let ignored = || ignore_changes.iter().map(|path| read_property_path(path)).collect();
        let unchanged = || Event::Up(Up { ignored: ignored(), ..Up::of(&inputs) });
        let events = vec![unchanged(), Event::Refresh(None), unchanged()];
        History { events, prior: Some(Stored { inputs, outputs }), ..History::new(&urn) }
    };
    let histories = managed.map(history).filter(|history| !history.token().starts_with("pulumi:"));
    Ok(Recording { histories: histories.collect(), ..Recording::default() })
}
