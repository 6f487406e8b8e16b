//! The SDK's diff: a tree of edits to scalars and to the sizes of collections.
//!
//! Upstream: `RequiresReplace` in sdk `internal/configs/hcl2shim/paths.go`.

use super::identity::Identity;
use crate::schema::{Block, Type};
use crate::value::{Path, Segment, Text, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// Of a list's element or an object's field.
    Position(usize),
    Member(Identity),
    Entry(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub enum To {
    Value(Value),
    /// Nothing was there and nothing is wanted, yet the SDK notes an edit.
    Blank,
    Size(usize),
    Unknown,
    Removed,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub to: To,
    pub replaces: bool,
}

#[derive(Clone, Debug, Default)]
pub struct FieldDiff {
    /// Of a scalar's value or a collection's size.
    pub edit: Option<Edit>,
    /// Sorted by key. None of them is empty.
    pub inner: Vec<(Key, FieldDiff)>,
}

static UNCHANGED: FieldDiff = FieldDiff { edit: None, inner: Vec::new() };

impl FieldDiff {
    pub fn is_empty(&self) -> bool {
        self.edit.is_none() && self.inner.is_empty()
    }

    pub fn to(&self) -> Option<&To> {
        self.edit.as_ref().map(|edit| &edit.to)
    }

    pub fn of(&self, key: &Key) -> &Self {
        self.inner.binary_search_by(|(other, _)| other.cmp(key)).map_or(&UNCHANGED, |index| &self.inner[index].1)
    }

    pub fn at(&self, position: usize) -> &Self {
        self.of(&Key::Position(position))
    }

    /// Replaces the edits to one field.
    pub fn set(&mut self, position: usize, change: Self) {
        let key = Key::Position(position);
        self.inner.retain(|(other, _)| *other != key);
        if !change.is_empty() {
            self.inner.insert(self.inner.partition_point(|(other, _)| *other < key), (key, change));
        }
    }

    /// Whether an edit here or further in passes the test, which also gets the edited type.
    pub fn any(&self, ty: &Type, test: &impl Fn(&Type, &To) -> bool) -> bool {
        self.to().is_some_and(|to| test(ty, to))
            || self.inner.iter().any(|(key, change)| change.any(inner_type(ty, key), test))
    }

    /// Forgets every edit at or under a path.
    pub fn drop_path(&mut self, root: &Block, path: &Path) {
        self.drop_under(Some(root), None, path.segments());
    }

    fn drop_under(&mut self, block: Option<&Block>, element: Option<&Type>, path: &[Segment]) {
        let Some((first, rest)) = path.split_first() else { return *self = Self::default() };
        let (key, ty) = match (first, block) {
            (Segment::Key(name), Some(block)) => match block.position(name) {
                Some(index) => (Key::Position(index), Some(&block.fields[index].ty)),
                None => return,
            },
            (Segment::Key(key), None) => (Key::Entry(key.clone()), element),
            (Segment::Index(index), _) => (Key::Position(*index), element),
        };
        if let Some((_, change)) = self.inner.iter_mut().find(|(other, _)| *other == key) {
            let block = ty.and_then(Type::nested).filter(|_| matches!(ty, Some(Type::Object(_))));
            change.drop_under(block, ty.and_then(Type::element), rest);
        }
        self.inner.retain(|(_, change)| !change.is_empty());
    }

    /// The fields that hold a replacing edit. Paths end at a set, whose elements have no address.
    pub fn replacing_paths(&self, root: &Block) -> Vec<Path> {
        let mut found = Vec::new();
        self.find_replacing(root, &mut Path::default(), &mut found);
        found
    }

    fn find_replacing(&self, block: &Block, path: &mut Path, found: &mut Vec<Path>) {
        for (index, field) in block.fields.iter().enumerate() {
            let change = self.at(index);
            if change.replaces() {
                path.within(&field.name, |path| change.find_in_field(&field.ty, &path.clone(), path, found));
            }
        }
    }

    fn find_in_field(&self, ty: &Type, field_path: &Path, path: &mut Path, found: &mut Vec<Path>) {
        match ty {
            Type::Object(block) => self.find_replacing(block, path, found),
            Type::List(element) => {
                found.extend(self.edit.as_ref().is_some_and(|edit| edit.replaces).then(|| field_path.clone()));
                for (key, change) in &self.inner {
                    if let Key::Position(index) = key {
                        path.within(*index, |path| change.find_in_field(element, field_path, path, found));
                    }
                }
            }
            _ => found.extend(self.replaces().then(|| field_path.clone())),
        }
    }

    fn replaces(&self) -> bool {
        self.edit.as_ref().is_some_and(|edit| edit.replaces) || self.inner.iter().any(|(_, change)| change.replaces())
    }

    pub fn only(edit: Option<Edit>) -> Self {
        Self { edit, inner: Vec::new() }
    }

    pub fn new(edit: Option<Edit>, inner: impl Iterator<Item = (Key, Self)>) -> Self {
        Self { edit, inner: inner.filter(|(_, change)| !change.is_empty()).collect() }
    }
}

fn inner_type<'a>(ty: &'a Type, key: &Key) -> &'a Type {
    match (ty, key) {
        (Type::Object(block), Key::Position(index)) => &block.fields[*index].ty,
        _ => ty.element().unwrap_or(ty),
    }
}
