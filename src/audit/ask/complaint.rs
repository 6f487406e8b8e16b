//! What a validator's error asks for. The phrases are those of SDKv2 and of the framework's own validators.

use serde::Deserialize;

use crate::audit::config::Names;
use crate::schema::{Block, Type};
use crate::value::{Literal, Number, Text};

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Complaint {
    pub text: String,
    /// They stop at a set.
    pub names: Names,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Demand {
    OnlyOne,
    NotBoth,
    AtLeastOne,
    All,
    /// A field that is required after all, as when its default comes from the environment.
    Presence,
    WholeNumber,
    OtherValue,
}

const PHRASES: [(&str, Demand); 12] = [
    ("only one of `", Demand::OnlyOne),
    ("attributes specified when one (and only one)", Demand::OnlyOne),
    ("conflicts with ", Demand::NotBoth),
    ("cannot be specified when", Demand::NotBoth),
    ("all of `", Demand::All),
    ("must be specified when", Demand::All),
    ("one of `", Demand::AtLeastOne),
    ("No attribute specified when", Demand::AtLeastOne),
    ("At least one attribute out of", Demand::AtLeastOne),
    ("Missing required argument", Demand::Presence),
    ("must be a whole number", Demand::WholeNumber),
    ("is not an integer", Demand::WholeNumber),
];

impl Complaint {
    pub(super) fn demand(&self) -> Demand {
        PHRASES.iter().find(|(phrase, _)| self.text.contains(phrase)).map_or(Demand::OtherValue, |(_, demand)| *demand)
    }

    /// The fields whose paths it quotes or lists, each once.
    pub(super) fn fields(&self, root: &Block) -> Vec<Names> {
        let detail = self.text.split_once(": ").map_or("", |(_, detail)| detail);
        let is_in_path = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
        let (mut found, mut rest) = (Vec::new(), detail.replace("[0]", ""));
        // An English word of the message may be a field's name too, but it stands between spaces.
        rest = rest.replace("conflicts with ", "`").replace("expected ", "`");
        for (start, _) in rest.match_indices(['`', '"', ',', '[']) {
            let word = rest[start + 1..].split(|letter| !is_in_path(letter)).next().unwrap_or_default();
            let names: Names = word.split('.').filter(|part| part.parse::<u32>().is_err()).map(Text::from).collect();
            if root.field_at(&names).is_some() && !found.contains(&names) {
                found.push(names);
            }
        }
        found
    }

    /// The values that it offers, or at which it hints.
    pub(super) fn offers(&self, ty: &Type) -> Vec<Literal> {
        let listed = self.text.split_once('[').and_then(|(_, rest)| rest.split_once(']')).map_or("", |(list, _)| list);
        if *ty != Type::String {
            let words = self.text.split(|letter: char| !letter.is_ascii_digit());
            let numbers = words.filter_map(|word| word.parse::<i32>().ok()).map(i64::from);
            let near = numbers.flat_map(|number| [number, number + 1]).map(Number::from);
            return near.map(Literal::Number).collect();
        }
        let choices: Vec<_> = match listed.contains('"') {
            true => listed.split('"').skip(1).step_by(2).collect(),
            false if self.text.contains("one of") => listed.split([' ', ',']).collect(),
            false => Vec::new(),
        };
        // Azure's errors show an ID of the right form.
        let examples = self.text.split([' ', '\n', '"']).filter(|word| word.starts_with('/') && word.len() > 1);
        choices.into_iter().chain(examples).filter(|word| !word.is_empty()).map(Literal::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Field, Presence};

    fn complaint(text: &str) -> Complaint {
        Complaint { text: text.into(), names: Vec::new() }
    }

    #[test]
    fn a_relation_names_its_fields_and_none_of_its_words() {
        let root =
            Block { fields: ["a", "b", "one"].map(|name| Field::new(name, Type::String, Presence::Optional)).into() };
        for (text, demand) in [
            (
                "Invalid combination: \"a\": only one of `a,b` can be specified, but `a,b` were specified.",
                Demand::OnlyOne,
            ),
            ("Missing required argument: \"a\": one of `a,b` must be specified", Demand::AtLeastOne),
            ("Missing required argument: \"a\": all of `a,b` must be specified", Demand::All),
            ("Conflicting configuration arguments: \"a\": conflicts with b", Demand::NotBoth),
        ] {
            assert_eq!(
                (complaint(text).demand(), complaint(text).fields(&root)),
                (demand, vec![vec!["a".into()], vec!["b".into()]])
            );
        }
    }

    #[test]
    fn choices_and_bounds_are_read_from_the_error() {
        let offers = |text, ty| serde_json::to_string(&complaint(text).offers(&ty)).unwrap();
        assert_eq!(offers(r#"expected a to be one of ["x y" "z"], got 1"#, Type::String), r#"["x y","z"]"#);
        assert_eq!(offers("expected a to be one of [x z], got 1", Type::String), r#"["x","z"]"#);
        assert_eq!(offers("expected a to be in the range (10 - 20), got 1", Type::Int), "[10,11,20,21,1,2]");
    }
}
