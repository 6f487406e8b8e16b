//! `patterns`: teaches the audit's fitting what its search finds.

use std::fs;

use super::unwritable;
use crate::audit::Pattern;
use crate::campaign::learn_patterns;
use crate::case::read_cases;
use crate::cli::arguments::Patterns;
use crate::cli::{Error, Verdict, input, print};
use crate::engine::{EngineError, Engines};
use crate::results::json;

pub fn patterns(arguments: Patterns) -> Result<Verdict, Error> {
    let (source, mut text) = (input::source(&arguments.source)?, input::read_text(&arguments.into)?);
    let audit = source.audit.as_ref().ok_or_else(|| Error::Input("give --schema or --provider".into()))?;
    let known =
        read_cases(&text).flatten().filter_map(|case| Pattern::new(case.title.as_ref()?.parse().ok()?, case)).collect();
    let (mut added, mut unmade) = (0, 0);
    let mut found = |pattern: Option<&Pattern>| match pattern {
        Some(pattern) => (text, added) = (format!("{text}{}\n", json(&pattern.case)), added + 1),
        None => unmade += 1,
    };
    let cases = arguments.cases.unwrap_or_else(|| audit.budget());
    learn_patterns(&source, known, cases, &mut Engines::models(arguments.pair.bridge.quirks()), &mut found)?;
    fs::write(&arguments.into, text).map_err(|error| EngineError(unwritable(&arguments.into, error)))?;
    print(&format!("Added {added} patterns. For {unmade} rows none could be made.\n"))?;
    Ok(Verdict::NothingNew)
}
