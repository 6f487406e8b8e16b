//! The headings under which a whole report lists its bugs.

use super::facts::bridge_words;
use crate::quirk::Kind;
use crate::results::{Bug, Results, Status};

pub struct Section<'r, 'a> {
    pub heading: String,
    pub meaning: &'static str,
    /// Most urgent first.
    pub bugs: Vec<&'r Bug<'a>>,
}

/// Those that are not empty.
pub fn sections<'r, 'a>(bugs: &'r [Bug<'a>], fixed: &'r [Bug<'a>], results: &Results) -> Vec<Section<'r, 'a>> {
    let engines = &results.settings.engines;
    let other = engines.against.as_deref().map(bridge_words);
    let (new, known_meaning) = match &other {
        Some(other) if engines.state_from.is_none() => {
            (format!("Regressions since {other}"), "The other bridge shows these too, or stops before them")
        }
        _ => ("New".into(), "Ranked by what a user suffers, and by how many resources can suffer it"),
    };
    let section = |heading: &str, meaning, test: &dyn Fn(&Bug) -> bool| Section {
        heading: heading.into(),
        meaning,
        bugs: bugs.iter().chain(fixed).filter(|bug| test(bug)).collect(),
    };
    let is_old = |bug: &Bug| matches!(bug.status, Status::Known | Status::Accepted);
    let mut sections = vec![
        section(&new, "These make the run fail", &|bug| bug.is_new()),
        section("Fixed", "Only the other bridge shows these", &|bug| bug.status == Status::Fixed),
        section("Known bugs", known_meaning, &|bug| bug.status == Status::Known && bug.is_real_bug()),
        section("Accepted bugs", "These are on the accept list", &|bug| {
            bug.status == Status::Accepted && bug.is_real_bug()
        }),
        section("By design", "Upstream documents these, so they are not counted as bugs", &|bug| {
            is_old(bug) && matches!(bug.kind(), Kind::ByDesign(_))
        }),
        section("Inherent losses", "No bridge could avoid these, so they are not counted as bugs", &|bug| {
            is_old(bug) && *bug.kind() == Kind::Inherent
        }),
        section("Mistakes of the models", "The real engines do not show these", &|bug| bug.status == Status::Refuted),
    ];
    sections.retain(|section| !section.bugs.is_empty());
    sections
}
