//! Go expressions, laid out as gofmt leaves them.

use crate::reproduce::quoted;
use crate::sorted::SortedSet;

const WIDTH: usize = 110;
const TAB_WIDTH: usize = 4;
/// Whether gofmt aligns a key longer than this with its neighbours depends on their lengths.
const LONGEST_ALIGNED_KEY: usize = 40;

#[derive(Clone)]
pub enum Expr {
    /// Never holds a user's text.
    Code(String),
    String(String),
    /// A composite literal or a call. `open` ends in its bracket.
    Group {
        open: String,
        items: Vec<Item>,
        close: char,
    },
}

#[derive(Clone)]
pub struct Item {
    key: Option<String>,
    value: Expr,
}

pub fn code(code: impl ToString) -> Expr {
    Expr::Code(code.to_string())
}

pub fn string(text: &str) -> Expr {
    Expr::String(text.into())
}

pub fn call(function: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    let items = arguments.into_iter().map(|value| Item { key: None, value }).collect();
    Expr::Group { open: format!("{function}("), items, close: ')' }
}

/// A slice, or a struct without keys.
pub fn list(ty: &str, items: impl IntoIterator<Item = Expr>) -> Expr {
    composite(ty, items.into_iter().map(|value| Item { key: None, value }))
}

pub fn map<'a>(ty: &str, entries: impl IntoIterator<Item = (&'a str, Expr)>) -> Expr {
    composite(ty, entries.into_iter().map(|(key, value)| Item { key: Some(quoted(key)), value }))
}

/// A struct with the members that have a value.
pub fn record(ty: &str, members: impl IntoIterator<Item = (&'static str, Option<Expr>)>) -> Expr {
    composite(ty, members.into_iter().filter_map(|(name, value)| Some(Item { key: Some(name.into()), value: value? })))
}

/// The value of a member that is false by default.
pub fn flag(set: bool) -> Option<Expr> {
    set.then(|| code(true))
}

fn composite(ty: &str, items: impl Iterator<Item = Item>) -> Expr {
    Expr::Group { open: format!("{ty}{{"), items: items.collect(), close: '}' }
}

impl Expr {
    /// Nothing, for a group without items.
    pub fn unless_empty(self) -> Option<Self> {
        Some(self).filter(|expr| !matches!(expr, Self::Group { items, .. } if items.is_empty()))
    }

    pub fn flat(&self) -> String {
        match self {
            Self::Code(code) => code.clone(),
            Self::String(text) => quoted(text),
            Self::Group { open, items, close } => {
                let items: Vec<_> = items.iter().map(|item| item.label() + &item.value.flat()).collect();
                format!("{open}{}{close}", items.join(", "))
            }
        }
    }

    /// On one line if it fits after `taken` columns of a line that is indented `depth` times.
    pub fn fitted(&self, depth: usize, taken: usize) -> String {
        let flat = self.flat();
        if depth * TAB_WIDTH + taken + flat.len() < WIDTH { flat } else { self.broken(depth) }
    }

    /// With each item on a line of its own.
    pub fn broken(&self, depth: usize) -> String {
        let Some(Self::Group { open, items, close }) = self.clone().unless_empty() else { return self.flat() };
        let written = items.iter().map(|item| (item.label(), item.value.fitted(depth + 1, item.label().len())));
        let written: Vec<_> = written.collect();
        let is_long = |label: &str| label.len() > LONGEST_ALIGNED_KEY;
        let aligned = |(label, value): &(String, String)| !value.contains('\n') && !is_long(label);

        let indent = "\t".repeat(depth);
        let (mut text, mut after_long) = (format!("{open}\n"), None);
        for run in written.chunk_by(|a, b| aligned(a) && aligned(b)) {
            let width = run.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
            // A blank line ends an alignment for certain.
            let long = is_long(&run[0].0);
            if after_long.replace(long).is_some_and(|after_long| after_long || long) {
                text.push('\n');
            }
            text.extend(run.iter().map(|(label, value)| format!("{indent}\t{label:width$}{value},\n")));
        }
        format!("{text}{indent}{close}")
    }

    /// Adds each name that stands before a dot, as a package's does.
    pub fn note_qualifiers(&self, found: &mut SortedSet<String>) {
        let (code, items) = match self {
            Self::Code(code) => (code, &[][..]),
            Self::String(_) => return,
            Self::Group { open, items, .. } => (open, &items[..]),
        };
        let words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
        found.extend(words.filter_map(|word| Some(word.split_once('.')?.0.to_owned())));
        items.iter().for_each(|item| item.value.note_qualifiers(found));
    }
}

impl Item {
    fn label(&self) -> String {
        self.key.as_ref().map_or_else(String::new, |key| format!("{key}: "))
    }
}

/// An import block, from lines such as `alias "path"`: the standard library first, each part sorted by path.
pub fn imports(lines: impl IntoIterator<Item = String>) -> String {
    let path = |line: &str| line.split('"').nth(1).unwrap_or_default().to_owned();
    let sorted: SortedSet<_> = lines.into_iter().map(|line| (path(&line).contains('.'), path(&line), line)).collect();
    let part = |external| sorted.iter().filter(move |line| line.0 == external).map(|line| format!("\t{}\n", line.2));
    let parts: [String; 2] = [part(false).collect(), part(true).collect()];
    format!("import (\n{})\n", parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
}
