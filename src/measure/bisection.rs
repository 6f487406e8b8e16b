//! The release or commit at which a case starts or stops diverging.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::campaign::Seen;
use crate::case::Case;
use crate::engine::{
    BridgeChoice, BridgeSource, EngineError, Pair, Repository, ScratchCopy, Setup, TerraformChoice, interrupt, note,
};
use crate::oracle::{self, Comparison, Divergence};
use crate::quirk::{History, Profile, Release};
use crate::sorted::SortedSet;

/// A bridge as the command line names it, where a checkout may have `@REVISION` after it.
#[derive(Clone, Debug)]
pub enum BridgeAt {
    Bridge(BridgeChoice),
    Revision(PathBuf, String),
}

#[derive(Clone, PartialEq)]
pub enum Point {
    Bridge(BridgeChoice),
    Commit { hash: String, subject: String },
}

/// The bridges from the good one to the bad one.
pub struct Line {
    points: Vec<Point>,
    good_is_newer: bool,
    scratch: Option<ScratchCopy>,
}

pub struct Boundary {
    pub divergence: Divergence,
    /// The two that are nearest to each other.
    pub last_good: Point,
    pub first_bad: Point,
    pub good_is_newer: bool,
    /// Those between them, on which nothing could be told.
    pub untested: Vec<Point>,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Ends(String),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Line {
    pub fn between(good: &BridgeAt, bad: &BridgeAt) -> Result<Self, Refusal> {
        match (good, bad, bad.checkout().or(good.checkout())) {
            (BridgeAt::Bridge(good), BridgeAt::Bridge(bad), None) => Self::of_releases(good, bad),
            (.., checkout) => {
                Self::of_commits(good, bad, &Repository::at(checkout.expect("a revision has a checkout")))
            }
        }
    }

    /// Those between are models if both ends are.
    fn of_releases(good: &BridgeChoice, bad: &BridgeChoice) -> Result<Self, Refusal> {
        let place = |bridge: &BridgeChoice| {
            let place = Release::place_of(&bridge.release()).filter(|_| bridge.has_real_twin());
            place
                .ok_or_else(|| Refusal::Ends(format!("{bridge} is no release, so nothing lies between it and another")))
        };
        let (from, to) = (place(good)?, place(bad)?);
        let (oldest, newest) = (from.min(to), from.max(to));
        let are_models = !good.is_real() && !bad.is_real();
        let minors = (oldest.0.minor..=newest.0.minor).map(|minor| Release { minor, patch: 0 }).filter(|_| !are_models);
        let releases: SortedSet<_> = History::built_in().releases().chain(minors).collect();
        let between = releases.into_iter().filter(|&release| oldest < (release, true) && (release, true) < newest);
        let between = between.map(|release| match are_models {
            true => BridgeChoice::model(Profile::Release(release)),
            false => BridgeChoice::Real(BridgeSource::Release(release.to_string())),
        });
        let ends = [good, bad].map(|end| Point::Bridge(end.clone()));
        Ok(Self::new(ends, between.map(Point::Bridge).collect(), from > to, None))
    }

    fn of_commits(good: &BridgeAt, bad: &BridgeAt, repository: &Repository) -> Result<Self, Refusal> {
        let unusable = |EngineError(cause)| Refusal::Ends(cause);
        let commit =
            |hash: &str| Ok::<_, EngineError>(Point::Commit { hash: hash.into(), subject: repository.subject(hash)? });
        let end = |end: &BridgeAt| {
            let (hash, changed) = end.commit_in(repository)?;
            Ok((changed.map_or_else(|| commit(&hash), |checkout| Ok(Point::Bridge(checkout)))?, hash))
        };
        let ((good, from), (bad, to)) = (end(good).map_err(unusable)?, end(bad).map_err(unusable)?);
        let forward = repository.commits_between(&from, &to).map_err(unusable)?;
        let backward = repository.commits_between(&to, &from).map_err(unusable)?;
        if from != to && forward.is_empty() && backward.is_empty() {
            return Err(Refusal::Ends(format!("neither of {good} and {bad} comes from the other")));
        }
        let good_is_newer = !backward.is_empty() || (from == to && matches!(good, Point::Bridge(_)));
        let mut between = forward.iter().chain(&backward).map(|hash| commit(hash)).collect::<Result<Vec<_>, _>>()?;
        between.retain(|point| *point != good && *point != bad);
        Ok(Self::new([good, bad], between, good_is_newer, Some(repository.scratch_copy()?)))
    }

    /// `between` is oldest first.
    fn new(
        [good, bad]: [Point; 2],
        mut between: Vec<Point>,
        good_is_newer: bool,
        scratch: Option<ScratchCopy>,
    ) -> Self {
        if good_is_newer {
            between.reverse();
        }
        Self { points: [vec![good], between, vec![bad]].concat(), good_is_newer, scratch }
    }

    /// Follows the worst divergence that the bad bridge has and the good one is clear of.
    pub fn bisect(&self, case: &Case, terraform: &TerraformChoice) -> Result<Boundary, Refusal> {
        let (mut good, mut bad) = (0, self.points.len() - 1);
        let run = |index: usize| match (&self.points[index], &self.scratch) {
            (Point::Commit { hash, .. }, scratch) => {
                compare(case, scratch.as_ref().expect("commits have a copy").at(hash)?, terraform)
            }
            (Point::Bridge(bridge), _) => compare(case, bridge.clone(), terraform),
        };
        let shown = run(bad)?.divergences;
        if shown.is_empty() {
            return Err(Refusal::Ends(format!("the case does not diverge on --bad {}", self.points[bad])));
        }
        let baseline = run(good)?;
        let divergence = shown.into_iter().filter(|one| baseline.is_clear_of(one)).min_by_key(|one| one.severity);
        let divergence = divergence
            .ok_or_else(|| Refusal::Ends(format!("the case diverges on --good {} too", self.points[good])))?;

        let (mut hints, mut untested) = (self.foreseen(case, &divergence), Vec::new());
        loop {
            let open: Vec<_> = (good + 1..bad).filter(|index| !untested.contains(index)).collect();
            hints.retain(|index| open.contains(index));
            let Some(index) = hints.pop().or(open.get(open.len() / 2).copied()) else { break };
            let (point, ran) = (&self.points[index], run(index));
            if interrupt::requested() {
                return Err(EngineError::interrupted().into());
            }
            let said = match ran.as_ref().map_or(Seen::CouldNotTell, |comparison| seen(comparison, &divergence)) {
                Seen::Shown(()) => {
                    bad = index;
                    "is bad".into()
                }
                Seen::NotShown => {
                    good = index;
                    "is good".into()
                }
                Seen::CouldNotTell => {
                    untested.push(index);
                    format!("is skipped: {}", ran.map_or_else(|error| error.0, |_| "the case ends sooner there".into()))
                }
            };
            note(&format!("{point} {said}"));
        }
        let [last_good, first_bad] = [good, bad].map(|index| self.points[index].clone());
        Ok(Boundary {
            divergence,
            last_good,
            first_bad,
            good_is_newer: self.good_is_newer,
            untested: self.points[good + 1..bad].to_vec(),
        })
    }

    /// The two releases between which the models change. They are tried first, since each release has to be built.
    fn foreseen(&self, case: &Case, divergence: &Divergence) -> Vec<usize> {
        let is_bad = |point: &Point| match point {
            Point::Bridge(bridge) => compare(case, BridgeChoice::model(bridge.profile()), &TerraformChoice::Model)
                .is_ok_and(|comparison| seen(&comparison, divergence) == Seen::Shown(())),
            Point::Commit { .. } => false,
        };
        let first = self.points.iter().position(is_bad).filter(|&index| index > 0 && self.scratch.is_none());
        first.map_or_else(Vec::new, |index| vec![index - 1, index])
    }
}

fn compare(case: &Case, bridge: BridgeChoice, terraform: &TerraformChoice) -> Result<Comparison, EngineError> {
    let mut engines = Setup::unmeasured(Pair { bridge, terraform: terraform.clone() })?.start()?;
    let traces = engines.run(std::slice::from_ref(case))?.remove(0).map_err(|skipped| EngineError(skipped.cause))?;
    Ok(oracle::compare(case, &traces.terraform, &traces.pulumi))
}

fn seen(comparison: &Comparison, divergence: &Divergence) -> Seen<()> {
    match comparison.in_place_of(divergence) {
        Some(found) if found.is_like(divergence) => Seen::Shown(()),
        _ if comparison.is_clear_of(divergence) => Seen::NotShown,
        _ => Seen::CouldNotTell,
    }
}

impl BridgeAt {
    fn checkout(&self) -> Option<&Path> {
        match self {
            Self::Revision(directory, _) | Self::Bridge(BridgeChoice::Real(BridgeSource::Checkout(directory))) => {
                Some(directory)
            }
            Self::Bridge(_) => None,
        }
    }

    /// Its commit, and the checkout itself if that has changes besides. A release is its tag in the repository.
    fn commit_in(&self, repository: &Repository) -> Result<(String, Option<BridgeChoice>), EngineError> {
        match (self, self.checkout().map(Repository::at)) {
            (Self::Revision(directory, revision), _) => Ok((Repository::at(directory).commit(revision)?, None)),
            (Self::Bridge(bridge), Some(own)) => {
                Ok((own.commit("HEAD")?, own.has_uncommitted_changes()?.then(|| bridge.clone())))
            }
            (Self::Bridge(bridge), None) => Ok((repository.commit(&bridge.to_string())?, None)),
        }
    }
}

impl FromStr for BridgeAt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let splits = text.match_indices('@').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
        let revision = splits.rev().find(|(directory, _)| directory.join("go.mod").is_file());
        let revision = revision.map(|(directory, revision)| Self::Revision(directory.into(), revision.into()));
        text.parse().map(Self::Bridge).or_else(|error| revision.ok_or(error))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bridge(bridge @ BridgeChoice::Model { .. }) => f.write_str(&bridge.release()),
            Self::Bridge(bridge) => bridge.fmt(f),
            Self::Commit { hash, .. } => f.write_str(hash),
        }
    }
}
