//! The words of a message that do not vary.

use crate::explain::words::words;
use crate::sorted::SortedSet;

/// Shorter runs of words turn up in any text.
const SHORTEST_PHRASE: usize = 3;

/// What the bridge and the SDKs put around any error.
const WRAPPINGS: [&str; 7] = [
    "fatal a failure has occurred",
    "fatal an assertion has failed",
    "could not validate provider configuration",
    "cannot encode resource inputs to call validateresourceconfig",
    "examine values at",
    "errors occurred",
    "error occurred",
];

/// The runs of words in a message outside quotes and brackets, less those that have a digit or are among `names`.
pub fn fixed_phrases(message: &str, names: &SortedSet<String>) -> Vec<String> {
    let mut runs = vec![String::new()];
    for token in outside_brackets(message).split(' ') {
        let is_name = |part: &str| names.contains(&part.to_owned());
        let varies = token.contains(|letter: char| letter.is_ascii_digit() || "\n_/".contains(letter))
            || token.trim_end_matches('.').contains('.')
            || token.split(|letter: char| !letter.is_ascii_alphabetic()).any(is_name);
        let run = runs.last_mut().expect("there is always one");
        if varies { runs.push(String::new()) } else { run.extend(words(token).map(|word| word + " ")) }
    }
    let unwrapped = WRAPPINGS.iter().fold(runs.join("|"), |all, wrapping| all.replace(wrapping, "|"));
    let phrases = unwrapped.split('|').map(str::trim).filter(|run| run.split(' ').count() >= SHORTEST_PHRASE);
    phrases.fold(Vec::new(), |mut distinct, phrase| {
        distinct.extend((!distinct.iter().any(|other| other == phrase)).then(|| phrase.to_owned()));
        distinct
    })
}

/// With a line break, between spaces, for each quotation and each line break.
fn outside_brackets(message: &str) -> String {
    let (mut outside, mut closers, mut before) = (String::new(), Vec::new(), ' ');
    for letter in message.chars() {
        let is_quoted = closers.last().is_some_and(|closer| "\"'`".contains(*closer));
        let closer = match letter {
            _ if is_quoted => None,
            '"' | '`' => Some(letter),
            '\'' if !before.is_alphabetic() => Some(letter),
            '[' => Some(']'),
            '{' => Some('}'),
            '<' => Some('>'),
            '(' => Some(')'),
            _ => None,
        };
        match closer {
            _ if closers.last() == Some(&letter) && before != '\\' => drop(closers.pop()),
            Some(closer) => closers.push(closer),
            None => {}
        }
        if closer.is_some() || letter == '\n' {
            outside += " \n "
        } else {
            outside.extend(closers.is_empty().then_some(letter))
        }
        before = letter;
    }
    outside
}

#[test]
fn names_and_values_split_a_message_into_its_fixed_phrases() {
    let message = "1 error occurred:\n* can't put \"a b c\" into the field rule of size [1 two three] on this day";
    let phrases = fixed_phrases(message, &["rule".to_owned()].into_iter().collect());
    assert_eq!(phrases, ["can t put", "into the field", "on this day"]);
}
