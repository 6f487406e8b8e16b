//! What each known bug makes the bridge say, and which of that a user's text has.

use std::cmp::Reverse;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::words::Words;
use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Op, Severity};
use crate::cause::is_untyped;
use crate::quirk::{Quirk, QuirkSet, Release};
use crate::sorted::Sort;

#[cfg(test)]
mod clues;
#[cfg(test)]
mod phrases;
#[cfg(test)]
mod record;

/// Go says these of any program, so they fit only with their stack.
const GO_RUNTIME: [&str; 2] = ["runtime error", "interface conversion"];
/// A text fits a symptom if it has so many hundredths of its words, or a phrase of [`TELLING_PHRASE`] words.
const LEAST_SHARE: usize = 60;
const TELLING_PHRASE: usize = 7;

static RECORDED: LazyLock<Vec<Symptom>> = LazyLock::new(|| {
    let lines = include_str!("../../../corpus/symptoms.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).expect("a test writes them")).collect()
});

/// One way in which a quirk has made a real bridge fail.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Symptom {
    quirk: Quirk,
    op: Op,
    phrases: Vec<String>,
    /// For a panic, the function that panics and the bridge's nearest to it, such as `tfbridge.extractID`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    functions: Vec<String>,
    /// Words that are not needed for a fit, but tell apart the bugs that share a message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    clues: Vec<String>,
    /// How many of the recorded cases failed so.
    cases: u32,
}

/// A bug that a text fits, and why.
pub struct Fit {
    pub quirk: Quirk,
    pub phrase: Option<String>,
    pub functions: Vec<String>,
    /// The release in the text's stack, if that is not known to have the bug.
    pub lacked_by: Option<Release>,
    score: usize,
}

/// Likeliest first.
pub fn diagnose(text: &str) -> Vec<Fit> {
    let words = Words::of(text);
    // The CLI's first line says which command it runs. A paste without it is likeliest of an update.
    let commands =
        [(Op::Refresh, ["refreshing", "previewing refresh"]), (Op::Import, ["importing", "previewing import"])];
    let named = commands.iter().find(|(_, headings)| headings.iter().any(|heading| words.has(heading)));
    let op = named.map_or(Op::Up, |(op, _)| *op);
    let release =
        text.split_once(&format!("{BRIDGE_MODULE}@")).and_then(|(_, rest)| rest.split('/').next()?.parse().ok());

    let best = |quirk: Quirk| {
        let about = quirk.about();
        let catalogued = about
            .messages
            .iter()
            .chain(&about.other_messages)
            .filter(|message| words.has(message))
            .max_by_key(|message| message.len());
        let recorded =
            RECORDED.iter().filter(|symptom| symptom.quirk == quirk).filter_map(|symptom| symptom.fit(&words, op));
        let in_place = about.harm == Severity::Crash && words.has(&about.location.function);
        // A function's name alone tells nothing, and nor do Go's own words.
        let catalogued = catalogued
            .filter(|message| in_place || !(message.contains("nil pointer") || message.contains("interface {}")));
        let by_catalog = catalogued.map(|message| Fit {
            quirk,
            phrase: Some(message.clone()),
            functions: in_place.then(|| about.location.function.clone()).into_iter().collect(),
            lacked_by: None,
            score: 130 + 30 * usize::from(in_place),
        });
        let fit = recorded.max_by_key(|fit| fit.score).or(by_catalog)?;
        let lacked_by = release.filter(|release: &Release| {
            (Release::oldest()..=Release::newest()).contains(release)
                && !quirk.releases().contains(&Release::nearest(&release.to_string()))
        });
        // Many bugs can lead to a message. The one whose usual message it is comes first, and a word of its name, such
        // as "timeouts", tells for it. So do a report from a user, and that a program with types can meet it.
        let hints = quirk.name().split('-').filter(|word| word.len() > 4 && words.has(word)).count();
        let is_met = [about.upstream.is_some(), !is_untyped(quirk)].into_iter().filter(|&tells| tells).count();
        Some(Fit {
            score: fit.score + 25 * usize::from(catalogued.is_some()) + 10 * (hints + is_met),
            lacked_by,
            ..fit
        })
    };
    let mut fits: Vec<_> = QuirkSet::all().iter().filter_map(best).collect();
    fits.order_by_key(|fit| (fit.lacked_by.is_some(), Reverse(fit.score)));
    fits
}

impl Symptom {
    /// Up to 100 points are for the message, 60 for the stack, 30 for the command and for each clue, and some 15 for how
    /// common it is.
    fn fit(&self, text: &Words, op: Op) -> Option<Fit> {
        let length = |phrase: &&String| phrase.split(' ').count();
        let found: Vec<_> = self.phrases.iter().filter(|phrase| text.has(phrase)).collect();
        let share = 100 * found.iter().map(length).sum::<usize>()
            / self.phrases.iter().map(|phrase| length(&phrase)).sum::<usize>().max(1);
        let phrase = found.into_iter().max_by_key(length);
        let functions: Vec<_> = self.functions.iter().filter(|function| text.has(function)).cloned().collect();
        let has_stack = !functions.is_empty() && functions.len() == self.functions.len();
        let needs_stack = self.phrases.is_empty()
            || self.phrases.iter().any(|phrase| GO_RUNTIME.iter().any(|words| phrase.contains(words)));
        let has_message =
            share >= LEAST_SHARE || phrase.as_ref().is_some_and(|phrase| length(phrase) >= TELLING_PHRASE);
        let is_command = op == self.op || (op == Op::Up && !matches!(self.op, Op::Refresh | Op::Import));
        let score = share
            + 60 * functions.len() / self.functions.len().max(1)
            + 30 * (usize::from(is_command) + self.clues.iter().filter(|clue| text.has(clue)).count())
            + 3 * self.cases.ilog2() as usize;
        // A paste may begin below the panic's message. Then only a function of the bridge's own can tell.
        let is_cut_off = !text.has_panic_message;
        let is_in_place = self.functions.first().is_some_and(|first| first.starts_with("tfbridge.") && text.has(first));
        (((has_message || self.phrases.is_empty()) && (has_stack || !needs_stack)) || (is_cut_off && is_in_place))
            .then(|| Fit { quirk: self.quirk, phrase: phrase.cloned(), functions, lacked_by: None, score })
    }
}
