//! What the page shows of a campaign as a whole.

use indicatif::HumanCount;
use strum::VariantArray;

use crate::case::Class;
use crate::generate::Feature;
use crate::oracle::Severity;
use crate::results::{Ending, Results};

pub struct Verdict {
    pub tone: Tone,
    pub words: String,
}

#[derive(strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Clean,
    News,
    Partial,
}

/// The number of findings of each severity and class.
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

impl Verdict {
    pub fn of(results: &Results) -> Self {
        let news = match results.findings.iter().filter(|finding| finding.is_news()).count() {
            0 => results.has_news().then(|| "A case kills the bridge".into()),
            1 => Some("1 new finding".into()),
            count => Some(format!("{count} new findings")),
        };
        let (tone, words) = match (results.course.ending == Ending::Complete, news) {
            (true, Some(news)) => (Tone::News, news),
            (false, Some(news)) => (Tone::News, format!("{news}, and the campaign ended early")),
            (false, None) => (Tone::Partial, "The campaign ended early".into()),
            (true, None) if results.course.counts.compared == 0 => (Tone::Partial, "No case was compared".into()),
            (true, None) => (Tone::Clean, "Nothing new".into()),
        };
        Self { tone, words }
    }
}

impl Matrix {
    pub fn of(results: &Results) -> Self {
        let cell = |severity, class| {
            let inside = results.findings.iter().filter(|one| (one.id.severity, one.class) == (severity, class));
            Cell { class, count: inside.clone().count(), has_new: inside.clone().any(|finding| finding.new) }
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
