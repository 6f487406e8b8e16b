//! Lists in a detailed diff. Blocks are compared by position, and anything else by the fewest insertions and removals.
//!
//! Upstream: `detailedDiffer.makeListDiff` in bridge `pkg/tfbridge/detailed_diff.go`.

use super::{Differ, Spot, alike};
use crate::bridge::pairing::same;
use crate::case::ChangeKind;
use crate::pulumi::Reply;
use crate::quirk::Quirk;
use crate::value::{Path, Property};

/// Longer lists are compared by position too.
const MAX_EDITED: usize = 999;

impl Differ<'_> {
    pub(super) fn list(
        &mut self,
        spot: Spot,
        element: Spot,
        old: &[Property],
        new: &[Property],
        path: &mut Path,
    ) -> Reply<()> {
        let (longer, before) = (old.len().max(new.len()), self.found.len());
        if (spot.has_blocks && !spot.place.flattened) || longer > MAX_EDITED {
            for index in 0..longer {
                let [old, new] = [old, new].map(|items| items.get(index).unwrap_or(&Property::Null));
                path.within(index, |path| self.value(element, old, new, path))?;
            }
            return Ok(());
        }
        let (kept_old, kept_new) = kept(old, new);
        for index in 0..longer {
            let kind = match (kept_old.get(index), kept_new.get(index)) {
                (Some(false), Some(false)) => ChangeKind::Update,
                (Some(false), _) => ChangeKind::Delete,
                (_, Some(false)) => ChangeKind::Add,
                _ => continue,
            };
            self.note(&path.join(index), kind, spot.is_force_new);
        }
        if self.found.len() == before && !old.iter().zip(new).all(|(old, new)| alike(element.place, old, new)) {
            self.note_unless(Quirk::DetailedDiffSkipsNulls, path);
        }
        Ok(())
    }
}

/// Which items of each list a shortest edit leaves alone. Of equally short ones, the bridge takes the one that removes
/// soonest, and then the one that inserts soonest.
fn kept(old: &[Property], new: &[Property]) -> (Vec<bool>, Vec<bool>) {
    // The length of the longest common subsequence of each two tails.
    let width = new.len() + 1;
    let mut common = vec![0u16; (old.len() + 1) * width];
    for at in (0..old.len()).rev().flat_map(|row| (0..new.len()).rev().map(move |column| row * width + column)) {
        let is_match = same(&old[at / width], &new[at % width]);
        common[at] = if is_match { common[at + width + 1] + 1 } else { common[at + width].max(common[at + 1]) };
    }
    let (mut kept_old, mut kept_new, mut at) = (vec![false; old.len()], vec![false; new.len()], 0);
    while common[at] > 0 {
        at += if common[at + width] == common[at] {
            width
        } else if common[at + 1] == common[at] {
            1
        } else {
            (kept_old[at / width], kept_new[at % width]) = (true, true);
            width + 1
        };
    }
    (kept_old, kept_new)
}
