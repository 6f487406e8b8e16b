//! What the page shows of a campaign as a whole.

use indicatif::HumanCount;
use strum::VariantArray;

use crate::case::Class;
use crate::generate::Feature;
use crate::oracle::Severity;
use crate::results::{Bug, Results};

/// The number of bugs of each harm and class.
pub struct Matrix {
    pub classes: Vec<Class>,
    pub rows: Vec<(Severity, Vec<Cell>)>,
}

pub struct Cell {
    pub class: Class,
    pub count: usize,
    pub has_new: bool,
}

pub struct FeatureUse {
    pub feature: Feature,
    pub cases: HumanCount,
    /// From 0, for a feature that no case used, to 4.
    pub shade: usize,
}

impl Matrix {
    pub fn of(bugs: &[Bug]) -> Self {
        let cell = |severity, class| {
            let inside =
                bugs.iter().filter(|bug| bug.is_real_bug() && (bug.harm, bug.lead().class) == (severity, class));
            Cell { class, count: inside.clone().count(), has_new: inside.clone().any(Bug::is_new) }
        };
        let row = |&severity| (severity, Class::VARIANTS.iter().map(|&class| cell(severity, class)).collect());
        Self { classes: Class::VARIANTS.into(), rows: Severity::VARIANTS.iter().map(row).collect() }
    }
}

pub fn features(results: &Results) -> Vec<FeatureUse> {
    let counts = &results.course.counts;
    let used = |&feature| {
        let cases = counts.features.get(&feature).copied().unwrap_or(0);
        let shade = [0.0, 0.01, 0.05, 0.2].iter().filter(|&&share| counts.mean(cases) > share).count();
        FeatureUse { feature, cases: HumanCount(cases), shade }
    };
    Feature::VARIANTS.iter().map(used).collect()
}
