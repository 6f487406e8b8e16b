//! Users' files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Error;
use super::arguments::Cases;
use crate::campaign::Source;
use crate::case::{Case, read_cases};
use crate::generate::{FeatureSet, Settings};
use crate::schema::{Dump, LeftOut, read_dump};

/// Ten times the largest real provider's schema.
const MAX_BYTES: u64 = 256 << 20;

/// A case, and the words for where it stands.
pub struct Located {
    pub name: String,
    pub case: Case,
}

fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// UTF-8, or UTF-16 with a byte order mark.
fn read_text(path: &Path) -> Result<String, Error> {
    let refuse = |cause: &dyn std::fmt::Display| Error::Input(format!("{}: {cause}", file_name(path)));
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| refuse(&error))?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| refuse(&error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(&format_args!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, encoding, true) => {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
            Err(refuse(&format_args!("line {line} is not {} text", encoding.name())))
        }
    }
}

pub fn cases(path: &Path) -> Result<Vec<Located>, Error> {
    let (text, file) = (read_text(path)?, file_name(path));
    let mut cases = Vec::new();
    for (index, case) in read_cases(&text).enumerate() {
        let name = if index == 0 { file.clone() } else { format!("{file}, case {}", index + 1) };
        cases.push(Located { case: case.map_err(|problem| Error::Input(format!("{name}: {problem}")))?, name });
    }
    if cases.is_empty() { Err(Error::Input(format!("{file}: there is no case in it"))) } else { Ok(cases) }
}

/// Where the cases come from, and the real resources that are out of scope.
pub fn source(arguments: Cases) -> Result<(Source, Vec<LeftOut>), Error> {
    let features =
        arguments.features.as_ref().map_or(FeatureSet::ALL, |features| FeatureSet::of(features).with_needs());
    let settings = Settings { sdk: arguments.sdk, focus: arguments.focus, features };
    // Small enough to read out, and to survive any JSON reader.
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let Some(path) = &arguments.schema else {
        return Ok((Source { seed, settings, resources: Vec::new() }, Vec::new()));
    };
    let refuse = |cause: String| Error::Input(format!("{}: {cause}", file_name(path)));
    let Dump { mut resources, mut left_out } =
        read_dump(&read_text(path)?).map_err(|problem| refuse(problem.to_string()))?;
    let matcher = arguments.resource.map(|glob| glob.compile_matcher());
    let wanted = |name: &str| matcher.as_ref().is_none_or(|matcher| matcher.is_match(name));
    resources.retain(|resource| wanted(&resource.name) && arguments.sdk.is_none_or(|sdk| sdk == resource.schema.sdk));
    left_out.retain(|left| wanted(&left.name));
    if resources.is_empty() {
        let reasons = left_out.iter().map(|left| format!("\n  {}: {}", left.name.escape_debug(), left.reason));
        return Err(refuse(format!("no resource is both asked for and in scope{}", reasons.collect::<String>())));
    }
    Ok((Source { seed, settings, resources }, left_out))
}
