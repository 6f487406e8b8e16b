//! The accept list: findings that a team has chosen to live with.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::FindingId;
use crate::schema::with_suggestion;
use crate::sorted::SortedSet;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with an id, a reason and a link")]
pub struct Entry {
    pub id: FindingId,
    pub reason: String,
    pub link: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    #[serde(default)]
    accept: Vec<Spanned<Entry>>,
}

/// An error names the line and the cause.
pub fn read(text: &str) -> Result<Vec<Entry>, String> {
    let at = |offset: usize, cause: &str| {
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        format!("line {line}: {cause}")
    };
    let List { accept } = toml::from_str(text)
        .map_err(|error| at(error.span().map_or(0, |span| span.start), &with_suggestion(error.message())))?;
    let mut seen = SortedSet::new();
    for entry in &accept {
        let (start, Entry { id, reason, link }) = (entry.span().start, entry.get_ref());
        if let Some((key, _)) = [("reason", reason), ("link", link)].iter().find(|(_, text)| text.trim().is_empty()) {
            return Err(at(start, &format!("the {key} for {id} is empty")));
        }
        if !seen.insert(id) {
            return Err(at(start, &format!("{id} is accepted twice")));
        }
    }
    // A multi-line string keeps the line ends of its file.
    let clean = |entry: Entry| Entry { reason: entry.reason.replace("\r\n", "\n"), ..entry };
    Ok(accept.into_iter().map(Spanned::into_inner).map(clean).collect())
}
