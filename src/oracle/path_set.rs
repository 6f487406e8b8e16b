//! Paths, to be asked whether any lies above or below another.

use crate::sorted::Sort;
use crate::value::{Path, Segment};

pub struct PathSet<'a>(Vec<&'a [Segment]>);

impl PathSet<'_> {
    /// Whether one of them is this path, or leads to it.
    pub fn covers(&self, path: &Path) -> bool {
        let segments = path.segments();
        (0..=segments.len()).any(|length| self.0.binary_search(&&segments[..length]).is_ok())
    }

    /// Whether one of them covers this path, or lies inside it.
    pub fn overlaps(&self, path: &Path) -> bool {
        let next = self.0.partition_point(|other| *other < path.segments());
        self.covers(path) || self.0.get(next).is_some_and(|other| other.starts_with(path.segments()))
    }
}

impl<'a> FromIterator<&'a Path> for PathSet<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Path>>(paths: I) -> Self {
        let mut paths: Vec<_> = paths.into_iter().map(Path::segments).collect();
        paths.order();
        Self(paths)
    }
}
