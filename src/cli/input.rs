//! Users' files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Error;
use super::arguments::Cases;
use crate::audit::Audit;
use crate::campaign::Source;
use crate::case::{Case, read_cases};
use crate::generate::{Feature, FeatureSet, Settings};
use crate::report::{SHARD_FILE, SUMMARY_FILE};
use crate::results::{Record, accept, read_record};
use crate::sorted::Sort;

/// Ten times the largest real provider's schema.
const MAX_BYTES: u64 = 256 << 20;

/// How each one's files start. They only serve to say why a file is not text.
const COMPRESSORS: [(&[u8], &str); 5] = [
    (b"\xfd7zXZ", "xz"),
    (b"\x1f\x8b", "gzip"),
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"BZh", "bzip2"),
    (b"PK\x03\x04", "zip"),
];

/// A case, and the words for where it stands.
pub struct Located {
    pub name: String,
    pub case: Case,
}

pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

fn refusal(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("{}: {cause}", file_name(path)))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| refusal(path, error))?)
    };
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| refusal(path, error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refusal(path, format_args!("it is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, encoding, true) => {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
            Err(format!("line {line} is not {} text", encoding.name()))
        }
    }
}

pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = read_bytes(path)?;
    decode(&bytes).map_err(|cause| match COMPRESSORS.iter().find(|(start, _)| bytes.starts_with(start)) {
        Some((_, tool)) => refusal(path, format_args!("it is compressed with {tool}: unpack it first")),
        None => refusal(path, cause),
    })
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

/// The cases in files and folders.
pub fn located(paths: &[PathBuf]) -> Result<Vec<Located>, Error> {
    let mut located = Vec::new();
    for path in paths {
        for file in if path.is_dir() { case_files(path)? } else { vec![path.clone()] } {
            located.extend(cases(&file)?);
        }
    }
    Ok(located)
}

pub fn one_case(path: &Path, command: &str) -> Result<Located, Error> {
    let mut all = located(&[path.into()])?;
    match all.len() {
        1 => Ok(all.remove(0)),
        count => Err(Error::Input(format!("{}: {command} takes one case, and there are {count}", all[0].name))),
    }
}

pub fn corpus(paths: &[PathBuf]) -> Result<Vec<Case>, Error> {
    Ok(located(paths)?.into_iter().map(|located| located.case).collect())
}

/// These files, and all the files in these folders.
pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let files = paths.iter().map(|path| if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) });
    Ok(files.collect::<Result<Vec<_>, _>>()?.concat())
}

fn entries_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| refusal(folder, error))?;
    entries.order();
    Ok(entries)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(entries_in(folder)?.into_iter().filter(|entry| !entry.is_dir()).collect())
}

/// A folder's `.json` files. A campaign also writes JSON that is no case, so of its folders only the shrunk cases count.
fn case_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let shrunk_case = |folder: &Path| {
        let is_finding = ["case.json", "pulumi.json"].iter().all(|name| folder.join(name).is_file());
        is_finding.then(|| folder.join("case.json"))
    };
    if let Some(case) = shrunk_case(folder) {
        return Ok(vec![case]);
    }
    if folder.join(SUMMARY_FILE).is_file() && folder.join("findings").is_dir() {
        return case_files(&folder.join("findings"));
    }
    let mut files = files_in(folder)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    if files.is_empty() {
        files.extend(entries_in(folder)?.iter().filter_map(|entry| shrunk_case(entry)));
    }
    if files.is_empty() { Err(refusal(folder, "there is no .json file in it")) } else { Ok(files) }
}

pub fn accept_list(path: &Path) -> Result<Vec<accept::Entry>, Error> {
    accept::read(&read_text(path)?).map_err(|problem| Error::Input(format!("{}: {problem}", file_name(path))))
}

/// What a shard wrote to a folder, and the folder's name.
pub fn shard(folder: &Path) -> Result<(String, Record), Error> {
    let (name, file) = (folder.display().to_string(), folder.join(SHARD_FILE));
    if !file.exists() && folder.join(SUMMARY_FILE).exists() {
        return Err(Error::Input(format!("{name}: its campaign was run without --shard")));
    }
    let record =
        read_record(&read_text(&file)?).map_err(|problem| Error::Input(format!("{}: {problem}", file.display())))?;
    Ok((name, record))
}

/// Where the cases come from.
pub fn source(arguments: &Cases) -> Result<Source, Error> {
    Ok(source_of(arguments, super::provider::audit(&arguments.provider, arguments.sdk)?))
}

pub fn source_of(arguments: &Cases, audit: Option<Audit>) -> Source {
    let features = arguments.features.as_ref().map_or(FeatureSet::all(), |features| Feature::with_needs(features));
    Source {
        // Small enough to read out, and to survive any JSON reader.
        seed: arguments.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        settings: Settings {
            sdk: arguments.sdk,
            focus: arguments.focus,
            features,
            dynamic_bridge: arguments.dynamic_bridge,
        },
        audit,
        ..Source::default()
    }
}
