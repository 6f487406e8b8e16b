//! Small pools of scalars, so that values collide and come back.

use super::Feature;
use super::dice::Dice;
use crate::schema::Type;
use crate::value::{Literal, Number, Text};

const TEXTS: [&str; 10] = ["a", "b", "c", "a", "b", "a", "z", "0", "true", "x y"];
/// The first two are the same text once normalised.
const ACCENTED: [&str; 4] = ["e\u{301}", "\u{e9}", "e\u{301}", "\u{212b}"];
/// In pairs that a provider may take for the same.
const RESPELT: [[&str; 2]; 3] = [["a", "A"], ["b", "B"], ["{\"k\":1}", "{ \"k\": 1 }"]];
/// Found only where they must stay hidden, so that a leak is plain to see.
pub const SECRETS: [&str; 4] = ["s3cret-d", "hunter2", "s3cret-b", "s3cret-c"];
const LETTERS: &str = "abcdefghijkl";
const SMALL: [i64; 6] = [1, 2, 1, 3, -1, 80];
const LARGE: [i64; 6] = [(1 << 53) + 1, (1 << 53) + 1, 1 << 53, (1 << 53) - 1, -(1 << 53) - 1, (1 << 62) + 1];
const FRACTIONS: [f64; 6] = [0.5, 0.1, -1.5, 1e-7, 1234.567890123, -2.5e-9];
const BEYOND_DOUBLES: [&str; 2] = ["0.10000000000000000001", "123456789012345678901234567890"];

pub fn any(dice: &mut Dice, ty: &Type) -> Literal {
    if !dice.percent(100 - dice.weights().zero) {
        return nth(ty, 0);
    }
    match ty {
        Type::Bool => Literal::Bool(dice.percent(75)),
        Type::Int | Type::Float => Literal::Number(number(dice, *ty == Type::Float)),
        _ if cares_for_spelling(dice) && dice.percent(70) => text(dice.pick(RESPELT.as_flattened())),
        _ if dice.uses(Feature::NonNfc) => text(dice.pick(&ACCENTED)),
        _ => text(dice.pick(&TEXTS)),
    }
}

fn cares_for_spelling(dice: &Dice) -> bool {
    [Feature::DiffSuppress, Feature::StateFunc, Feature::SemanticEquality, Feature::ReadHabit]
        .into_iter()
        .any(|feature| dice.has(feature))
}

/// The other spelling of a text that has two, in a case where that matters.
pub fn respelt(dice: &Dice, value: &Literal) -> Option<Literal> {
    let position = RESPELT.as_flattened().iter().position(|spelling| *value == text(spelling))?;
    cares_for_spelling(dice).then(|| text(RESPELT.as_flattened()[position ^ 1]))
}

fn number(dice: &mut Dice, float: bool) -> Number {
    if dice.uses(Feature::LargeNumber) {
        let beyond = (float && dice.percent(20)).then(|| Number::parse(dice.pick(&BEYOND_DOUBLES)));
        beyond.flatten().unwrap_or_else(|| dice.pick(&LARGE).into())
    } else if float && dice.uses(Feature::Fraction) {
        Number::from_f64(dice.pick(&FRACTIONS))
    } else {
        dice.pick(&SMALL).into()
    }
}

/// The zero value and then the next few, without any dice.
pub fn nth(ty: &Type, index: usize) -> Literal {
    match ty {
        Type::Bool => Literal::Bool(index % 2 == 1),
        Type::Int | Type::Float => Literal::Number((index as i64).into()),
        _ if index == 0 => text(""),
        _ => text(&LETTERS[(index - 1) % LETTERS.len()..][..1]),
    }
}

fn text(text: &'static str) -> Literal {
    Literal::String(Text::new_static(text))
}

/// Swaps a text for a secret one, or back, if it is of the wrong kind for its place.
pub fn hide_or_reveal(text: &mut Text, hidden: bool) {
    if SECRETS.contains(&text.as_str()) != hidden {
        let index = text.bytes().last().map_or(0, usize::from) % SECRETS.len();
        *text = Text::new_static(if hidden { SECRETS[index] } else { TEXTS[index] });
    }
}
