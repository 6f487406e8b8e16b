//! Reading users' JSON, and saying where it is wrong.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::value::{Path, Segment};

/// The limit is serde_json's.
const MAX_DEPTH: usize = 127;
const LEVELS_NAMED: usize = 4;

/// What is wrong with a document, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Problem {
    pub path: Path,
    pub cause: String,
}

impl Problem {
    pub fn new(path: &Path, cause: impl Into<String>) -> Self {
        Self { path: path.clone(), cause: cause.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.is_empty() {
            write!(f, "at the top level: {}", self.cause)
        } else {
            write!(f, "at {}: {}", self.path, self.cause)
        }
    }
}

/// The documents of a JSON stream. Stop at the first problem: what follows it is meaningless.
pub fn read_documents<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T, Problem>> {
    // Maps would silently keep the last of two equal keys, so those are looked for first.
    stream::<UniqueKeys>(text).zip(stream::<T>(text)).map(|(keys, document)| keys.and(document))
}

/// The one document of a text.
pub fn read_document<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    let (mut documents, whole) = (read_documents(text), |cause| Problem::new(&Path::default(), cause));
    let document = documents.next().ok_or_else(|| whole("it is empty"))??;
    documents.next().map_or(Ok(document), |_| Err(whole("something follows the end of the JSON")))
}

/// Likewise, for what bridgefuzz wrote itself. Tracking the path would triple the code that reads these large types, so
/// it is worked out afterwards, and may stop one level short.
pub fn read_own_document<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    read_document::<UniqueKeys>(text)?;
    serde_json::from_str(text).map_err(|error| locate(text, &error))
}

fn locate(text: &str, error: &serde_json::Error) -> Problem {
    let lines_before: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let read_so_far = (0..lines_before + error.column()).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    let path = read_document::<UniqueKeys>(read_so_far).err().map(|unfinished| unfinished.path);
    Problem { path: path.unwrap_or_default(), cause: with_suggestion(&error.to_string()) }
}

fn stream<T: DeserializeOwned>(text: &str) -> impl Iterator<Item = Result<T, Problem>> {
    serde_json::Deserializer::from_str(text).into_iter::<Located<T>>().map(|document| match document {
        Ok(Located(result)) => result,
        // The stream has only noticed that no document began here. A plain reading says why.
        Err(error) => {
            let cause = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err);
            Err(Problem::new(&Path::default(), cause.unwrap_or(error).to_string()))
        }
    })
}

/// Adds the nearest name to serde's "unknown field `optinal`, expected one of `type`, `optional`".
pub fn with_suggestion(message: &str) -> String {
    let names = message.strip_prefix("unknown ").and_then(|rest| rest.rsplit_once("`, expected "));
    let nearest =
        names.and_then(|(given, known)| nearest_name(given.split_once('`')?.1, known.split('`').skip(1).step_by(2)));
    nearest.map_or(message.into(), |name| format!("{message}; did you mean `{name}`?"))
}

/// The known name that a misspelt one most likely stands for.
pub fn nearest_name<Name: AsRef<str>>(given: &str, known: impl Iterator<Item = Name>) -> Option<Name> {
    let given = given.to_lowercase().chars().take(64).collect::<String>();
    let scored = known.map(|name| (strsim::jaro_winkler(&given, name.as_ref()), name));
    scored.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

struct Located<T>(Result<T, Problem>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Located<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_path_to_error::Segment as Step;
        Ok(Self(serde_path_to_error::deserialize(deserializer).map_err(|error| {
            let segments = error.path().iter().filter_map(|step| match step {
                Step::Seq { index } => Some(Segment::Index(*index)),
                Step::Map { key } => Some(Segment::Key(key.into())),
                Step::Enum { .. } | Step::Unknown => None,
            });
            let cause = error.inner().to_string();
            match cause.strip_prefix("recursion limit exceeded") {
                Some(place) => Problem {
                    path: segments.take(LEVELS_NAMED).collect(),
                    cause: format!("JSON may nest at most {MAX_DEPTH} levels deep, and this goes deeper{place}"),
                },
                None => Problem { path: segments.collect(), cause: with_suggestion(&cause) },
            }
        })))
    }
}

/// Any JSON in which no object repeats a key.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($ty:ty)),*) => {
        $(fn $method<E>(self, _: $ty) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key `{key}` appears twice")));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}
