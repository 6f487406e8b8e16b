//! A log of `PULUMI_DEBUG_GRPC`, which has the engine's calls to providers in the order in which they ended.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::history::{Event, History, Recording, Stored, Up};
use crate::engine::{Struct, read_property_path};
use crate::schema::{Problem, read_documents};
use crate::sorted::SortedMap;
use crate::value::{Content, Path, Properties};

const PROVIDER: &str = "/pulumirpc.ResourceProvider/";

#[derive(Deserialize)]
struct Call {
    request: Request,
    response: Option<Response>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request {
    urn: String,
    olds: Struct,
    news: Struct,
    old_inputs: Option<Struct>,
    inputs: Struct,
    properties: Struct,
    ignore_changes: Vec<String>,
    preview: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Response {
    inputs: Struct,
    properties: Option<Struct>,
    replaces: Vec<String>,
    /// The top-level fields that would force a replacement, and have not changed.
    stables: Vec<String>,
    detailed_diff: SortedMap<String, PropertyDiff>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PropertyDiff {
    kind: String,
}

pub fn read(text: &str) -> Result<Recording, Problem> {
    let (mut recording, mut positions) = (Recording::default(), HashMap::new());
    let documents = read_documents::<Json>(text).collect::<Result<Vec<_>, _>>()?;
    // A tool that reformats the lines may have put them in an array.
    let entries = documents.iter().flat_map(|one| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice));
    for (index, entry) in entries.enumerate().filter(|(_, entry)| entry["progress"] != "request_started") {
        let Some(method) = entry["method"].as_str().and_then(|method| method.strip_prefix(PROVIDER)) else { continue };
        let failures = entry["response"]["failures"].as_array().into_iter().flatten().map(|one| &one["reason"]);
        for error in entry["errors"].as_array().into_iter().flatten().chain(failures).filter_map(Json::as_str) {
            recording.errors += &format!("{error}\n");
        }
        recording.lookups += usize::from(method == "Invoke");
        if !["Check", "Diff", "Create", "Update", "Read", "Delete"].contains(&method) {
            continue;
        }
        // The parser's own words could quote a secret.
        let Call { request, response } = serde_json::from_str(&entry.to_string())
            .map_err(|_| Problem::new(&Path::default().join(index), format!("it is not a call of {method}")))?;
        let position = *positions.entry(request.urn.clone()).or_insert_with(|| {
            recording.histories.push(History::new(&request.urn));
            recording.histories.len() - 1
        });
        recording.histories[position].note(method, request, response.unwrap_or_default());
    }
    Ok(recording)
}

impl History {
    fn note(&mut self, method: &str, request: Request, response: Response) {
        let is_first = self.prior.is_none() && self.events.len() <= 1;
        match (method, self.events.last_mut()) {
            // An import checks what it has read.
            ("Check", Some(Event::Import(read))) if is_same(&read.inputs, &request.news.0) => {}
            // An apply, and a replacement, check the same program again.
            ("Check", Some(Event::Up(up)))
                if up.outputs.is_none()
                    && (up.inputs.holds(Content::Unknown) || is_same(&up.inputs, &request.news.0)) =>
            {
                up.inputs = request.news.0;
            }
            ("Check", Some(Event::Up(up))) if up.replaces && up.outputs.is_none() && is_empty(&request.olds.0) => {}
            ("Check", _) => self.events.push(Event::Up(Up { checked: response.inputs.0, ..Up::of(&request.news.0) })),
            ("Diff", Some(Event::Up(up))) if up.outputs.is_none() => {
                let marked = response.detailed_diff.iter().filter(|(_, change)| change.kind.ends_with("_REPLACE"));
                let marked: Vec<_> = marked.map(|(path, _)| path).collect();
                let forcing = if marked.is_empty() { response.replaces.iter().collect() } else { marked };
                up.replaces = !forcing.is_empty();
                up.ignored = request.ignore_changes.iter().map(|path| read_property_path(path)).collect();
                self.forcing.extend(forcing.into_iter().chain(&response.stables).map(|path| read_property_path(path)));
                if is_first {
                    let inputs = request.old_inputs.unwrap_or(request.olds.clone()).0;
                    self.prior = Some(Stored { inputs, outputs: request.olds.0 });
                }
            }
            ("Create" | "Update", Some(Event::Up(up))) if !request.preview => {
                up.outputs = response.properties.map(|outputs| outputs.0);
            }
            ("Delete", Some(Event::Up(up))) if up.replaces => up.replaces = false,
            ("Read", None) if is_empty(&request.properties.0) => {
                let outputs = response.properties.unwrap_or_default().0;
                self.events.push(Event::Import(Stored { inputs: response.inputs.0, outputs }));
            }
            // The preview of an import reads too.
            ("Read", _) if is_empty(&request.properties.0) => {}
            ("Read" | "Delete", last) => {
                if last.is_none() {
                    let inputs = request.old_inputs.unwrap_or(request.inputs).0;
                    self.prior = Some(Stored { inputs, outputs: request.properties.0 });
                }
                let read = response.properties.map(|outputs| outputs.0);
                self.events.push(if method == "Read" { Event::Refresh(read) } else { Event::Destroy });
            }
            _ => {}
        }
    }
}

fn is_same(these: &Properties, those: &Properties) -> bool {
    these.without_secrets() == those.without_secrets()
}

fn is_empty(properties: &Properties) -> bool {
    properties.iter().len() == 0
}
