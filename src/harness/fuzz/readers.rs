//! Users' files, from their bytes on. A reader may refuse anything, but what it takes must be usable.

use std::hint::black_box;

use super::{Law, Subject};
use crate::audit::pin::read_pin;
use crate::audit::{Files, assemble};
use crate::campaign::Shard;
use crate::case::{Case, read_cases};
use crate::cli::input::decode;
use crate::generate::Settings;
use crate::report::{self, Replayed};
use crate::results::{Record, Results, accept, json, merge, read_record};
use crate::schema::{read_dump_with, read_mapping, read_metadata};

/// A refusal's message is written out, since that can panic too.
fn taken<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.inspect_err(|refusal| drop(black_box(refusal.to_string()))).ok()
}

fn read<T, E: ToString>(file: &[u8], parse: impl Fn(&str) -> Result<T, E>) -> Option<T> {
    taken(parse(&taken(decode(file))?))
}

pub fn cases(input: &[u8]) -> Vec<Case> {
    taken(decode(input)).map_or_else(Vec::new, |text| read_cases(&text).map_while(taken).collect())
}

/// A dump, and perhaps that of an older release.
pub fn dump(input: &[u8]) -> Vec<Case> {
    let (dump, older) = two_files(input);
    audit_cases(dump, older, &Files { metadata: None, mapping: None, ..Files::default() })
}

/// A `bridge-metadata.json`, and the dump that it is about.
pub fn metadata(input: &[u8]) -> Vec<Case> {
    let (metadata, dump) = two_files(input);
    let Some(metadata) = read(metadata, read_metadata) else { return Vec::new() };
    audit_cases(dump, &[], &Files { metadata: Some(metadata), mapping: None, ..Files::default() })
}

/// A mapping, and perhaps a dump beside it.
pub fn mapping(input: &[u8]) -> Vec<Case> {
    let (mapping, dump) = two_files(input);
    let Some(mapping) = read(mapping, read_mapping) else { return Vec::new() };
    audit_cases(dump, &[], &Files { metadata: None, mapping: Some(mapping), ..Files::default() })
}

/// A form feed, which JSON never holds, ends the first.
fn two_files(input: &[u8]) -> (&[u8], &[u8]) {
    let mut files = input.splitn(2, |&byte| byte == b'\x0c');
    (files.next().unwrap_or_default(), files.next().unwrap_or_default())
}

/// The first case of an audit's tour and the first of its search.
fn audit_cases(dump: &[u8], older: &[u8], files: &Files) -> Vec<Case> {
    // The seed changes only with the length, so most mutations leave it alone.
    let seed = dump.len() as u64;
    let dump = read(dump, |text| read_dump_with(text, &|name| files.told(name)));
    let older = read(older, |text| read_dump_with(text, &|_| Default::default()));
    let Ok(audit) = assemble(dump, older, files, &|_, _| true) else { return Vec::new() };
    (0..2).map(|number| audit.case(seed, number, &Settings::default()).case).collect()
}

/// Neither line ends nor comments change which bridge is pinned.
pub fn pins_one_bridge(go_mod: &[u8]) -> Law {
    let Some(text) = taken(decode(go_mod)) else { return Ok(()) };
    let commented: String = text.lines().flat_map(|line| [line, " // indirect\r\n"]).collect();
    let (pin, other) = (read_pin(&text), read_pin(&commented));
    if pin == other { Ok(()) } else { Err(format!("it pins {pin:?}, but with comments {other:?}")) }
}

pub fn accept_list(input: &[u8]) -> Option<Vec<accept::Entry>> {
    read(input, accept::read)
}

pub fn shard(input: &[u8]) -> Option<Record> {
    read(input, read_record)
}

/// Each finding is there once, with a reason and a link, and survives a shard's JSON.
pub fn are_sound(entries: Vec<accept::Entry>) -> Law {
    entries.iter().enumerate().try_for_each(|(index, entry)| {
        let is_sound = [&entry.reason, &entry.link].iter().all(|text| !text.trim().is_empty())
            && entries[..index].iter().all(|other| other.id != entry.id)
            && serde_json::from_str(&json(entry)).is_ok_and(|read: accept::Entry| read == *entry);
        if is_sound { Ok(()) } else { Err(format!("this entry is taken: {entry:?}")) }
    })
}

/// Merges a shard's results, alone and with a copy as the other half, and writes every report.
pub fn can_be_reported(record: Record) -> Law {
    let half = |index| Record { shard: Some(Shard { index, count: 2 }), ..record.clone() };
    for shards in [vec![half(1), half(2)], vec![record.clone()]] {
        let Some(whole) = taken(merge(shards.into_iter().map(|shard| (String::new(), shard)).collect())) else {
            continue;
        };
        let results = Results::from(whole);
        for detail in [report::Detail::Short, report::Detail::Full] {
            black_box(report::campaign_text(&results, "out".as_ref(), detail));
        }
        for (path, text) in report::files(&results) {
            if path.as_str() == report::SUMMARY_FILE {
                serde_json::from_str::<serde::de::IgnoredAny>(&text)
                    .map_err(|error| format!("the summary: {error}"))?;
            }
        }
    }
    Ok(())
}

pub fn survives_its_json(case: &Case) -> Law {
    match read_cases(&json(case)).next() {
        Some(Ok(read)) if read == *case => Ok(()),
        Some(Err(problem)) => Err(format!("the case's own JSON is refused {problem}")),
        _ => Err("the case's JSON reads back as another case".into()),
    }
}

/// Also does all that `replay` does. Any divergence is allowed, since the models are calibrated only
/// on what the generator makes.
pub fn is_usable(case: &Case, subject: &Subject) -> Law {
    let judgement = subject.judge(case);
    let replayed = Replayed::new(case, &judgement, false);
    black_box((replayed.text(""), json(&replayed.json())));
    survives_its_json(case)
}
