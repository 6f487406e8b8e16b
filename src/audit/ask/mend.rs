//! Changes configs, as little as it can, until a real provider's validators accept them.

use super::complaint::{Complaint, Demand};
use super::formats::FORMATS;
use super::{Answer, Question, Respondent, decoded};
use crate::audit::config::{Names, all_objects, complete, each_leaf, is_given, set};
use crate::schema::{Schema, Type};
use crate::sorted::SortedMap;
use crate::value::{Literal, Literals, Number, Text};

/// Enough to try every format on a field.
const ROUNDS: usize = 60;

/// What it learns of a resource's values serves each later config.
pub struct Mender<'a> {
    name: &'a str,
    pub(super) schema: &'a Schema,
    respondent: &'a mut dyn Respondent,
    values: SortedMap<Names, Values>,
}

#[derive(Default)]
struct Values {
    /// Each value that a config had, and what stands for it. Equal values stay equal, and the others stay apart.
    stand_ins: Vec<(Literal, Literal)>,
    refused: Vec<Literal>,
    /// Those that stood in for an earlier case's.
    accepted: Vec<Literal>,
}

/// The outer error is the respondent's, and the inner one the complaint that could not be met.
type Mended = Result<Result<(), String>, String>;

impl<'a> Mender<'a> {
    pub fn new(name: &'a str, schema: &'a Schema, respondent: &'a mut dyn Respondent) -> Self {
        Self { name, schema, respondent, values: SortedMap::new() }
    }

    /// A field may have only two valid values, and the next case needs them for its own.
    pub fn begin_case(&mut self) {
        for Values { stand_ins, accepted, .. } in self.values.values_mut() {
            accepted.extend(stand_ins.drain(..).map(|(_, valid)| valid));
        }
    }

    /// `kept` stays set or unset as it is. If the config is wrong there on purpose, it stays wrong.
    pub fn mend(&mut self, config: &mut Literals, kept: &[Names], is_wrong: bool) -> Mended {
        // A fraction is to be all that is wrong with a number, so its whole part has to be valid.
        let mut whole = config.clone();
        self.each_value(&mut whole, &mut |names, value| *value = self.split(names, value).0);
        if whole != *config {
            self.mend_all_but(&mut whole, kept, &|_| false)?.ok();
        }
        let is_meant = |complaint: &Complaint| is_wrong && kept.iter().any(|names| is_within(names, &complaint.names));
        self.mend_all_but(config, kept, &is_meant)
    }

    pub(super) fn mend_all_but(
        &mut self,
        config: &mut Literals,
        kept: &[Names],
        is_let_be: &dyn Fn(&Complaint) -> bool,
    ) -> Mended {
        let (mut dropped, mut last) = (Vec::new(), String::new());
        for _ in 0..ROUNDS {
            let Some(answer) = self.validate(config)? else { return Ok(Err("its validators panic".into())) };
            let mut complaints: Vec<_> =
                answer.complaints.into_iter().filter(|complaint| !is_let_be(complaint)).collect();
            // Their order varies. One change of shape may settle several of them, so those are made one at a time.
            crate::sorted::Sort::order_by(&mut complaints[..], |a, b| a.text.cmp(&b.text));
            let Some(first) = complaints.first() else { return Ok(Ok(())) };
            last = first.text.clone();
            let unmet = match complaints.iter().find(|complaint| complaint.demand() != Demand::OtherValue) {
                Some(complaint) => (!self.reshape(complaint, config, kept, &mut dropped)).then_some(complaint),
                None => {
                    let shown = self.with_valid_values(config);
                    complaints.iter().find(|complaint| !self.change_value(complaint, &shown))
                }
            };
            if let Some(complaint) = unmet {
                return Ok(Err(complaint.text.clone()));
            }
        }
        Ok(Err(last))
    }

    pub(super) fn validate(&mut self, config: &Literals) -> Result<Option<Answer>, String> {
        let config = self.decoded(config);
        self.respondent.ask(&Question { resource: self.name, config, prior: None, proposed: None })
    }

    /// `None` if the provider panics or refuses.
    pub(super) fn plan(&mut self, config: &Literals, states: Option<[&Literals; 2]>) -> Result<Option<Answer>, String> {
        let config = self.decoded(config);
        let [prior, proposed] =
            states.map_or([Literal::Null, config.clone()], |states| states.map(|state| self.decoded(state)));
        let question = Question { resource: self.name, config, prior: Some(prior), proposed: Some(proposed) };
        Ok(self.respondent.ask(&question)?.filter(|answer| answer.complaints.is_empty()))
    }

    fn decoded(&self, config: &Literals) -> Literal {
        decoded(&self.schema.root, &self.with_valid_values(config))
    }

    pub fn with_valid_values(&self, config: &Literals) -> Literals {
        let mut config = config.clone();
        self.each_value(&mut config, &mut |names, value| {
            let mut stand_ins = self.values.get(names).into_iter().flat_map(|values| &values.stand_ins);
            let (whole, fraction) = self.split(names, value);
            match (stand_ins.find(|(given, _)| *given == whole), fraction) {
                (Some((_, Literal::Number(valid))), Some(fraction)) => {
                    *value = Literal::Number(Number::from_f64(valid.to_f64() + fraction))
                }
                (Some((_, valid)), _) => *value = valid.clone(),
                (None, _) => {}
            }
        });
        config
    }

    /// A value without any fraction that its field does not allow, and that fraction.
    fn split(&self, names: &[Text], value: &Literal) -> (Literal, Option<f64>) {
        let is_int = self.schema.root.field_at(names).is_some_and(|field| *field.ty.leaf() == Type::Int);
        match value {
            Literal::Number(number) if is_int && number.to_f64().fract() != 0.0 => {
                (Literal::Number(Number::from_f64(number.to_f64().trunc())), Some(number.to_f64().fract()))
            }
            _ => (value.clone(), None),
        }
    }

    fn each_value(&self, config: &mut Literals, visit: &mut dyn FnMut(&Names, &mut Literal)) {
        all_objects(&self.schema.root, config, &mut |around, block, object| {
            for (name, value) in object.iter_mut() {
                if let Some(field) = block.find(name).filter(|field| field.ty.leaf().is_scalar()) {
                    let names = [around, std::slice::from_ref(name)].concat();
                    each_leaf(&field.ty, value, &mut |leaf| visit(&names, leaf));
                }
            }
        });
    }

    /// Adds or drops a field. False if none may be.
    fn reshape(&self, complaint: &Complaint, config: &mut Literals, kept: &[Names], dropped: &mut Vec<Names>) -> bool {
        let (root, before) = (&self.schema.root, config.clone());
        let mut named = complaint.fields(root);
        named.extend((!named.contains(&complaint.names)).then(|| complaint.names.clone()));
        let is_kept = |names: &Names| kept.iter().any(|kept| kept.starts_with(names));
        let free: Vec<_> = named.into_iter().filter(|names| !is_kept(names) && !dropped.contains(names)).collect();
        match complaint.demand() {
            Demand::OnlyOne | Demand::NotBoth => {
                let given = free.into_iter().rev().find(|names| {
                    let mut was_given = false;
                    all_objects(root, config, &mut |around, _, object| {
                        if let Some([name]) = names.strip_prefix(around) {
                            was_given |= is_given(object.get(name)) && object.remove(name).is_some();
                        }
                    });
                    was_given
                });
                dropped.extend(given);
            }
            Demand::AtLeastOne => free.first().into_iter().for_each(|names| set(root, config, names)),
            Demand::All | Demand::Presence => free.iter().for_each(|names| set(root, config, names)),
            Demand::WholeNumber | Demand::OtherValue => {}
        }
        complete(root, config, self.schema.sdk);
        *config != before
    }

    /// Finds the value that is complained of, and another for it. False if there is none left to try.
    fn change_value(&mut self, complaint: &Complaint, shown: &Literals) -> bool {
        let named = complaint.fields(&self.schema.root);
        let mut suspects = Vec::new();
        self.each_value(&mut shown.clone(), &mut |names, value| {
            let is_named = named.contains(names) || *names == complaint.names;
            if (is_named || names.starts_with(&complaint.names))
                && matches!(value, Literal::String(_) | Literal::Number(_))
            {
                let is_mentioned = names.last().is_some_and(|name| complaint.text.contains(name.as_str()));
                let spelt = serde_json::to_string(value).unwrap_or_default();
                let is_quoted = complaint.text.contains(&spelt)
                    || complaint.text.contains(&format!("got {}", spelt.trim_matches('"')));
                let is_as_given = self
                    .values
                    .get(names)
                    .is_none_or(|values| values.stand_ins.iter().all(|(_, valid)| valid != value));
                suspects.push(((is_named, is_mentioned, is_quoted, is_as_given), names.clone(), value.clone()));
            }
        });
        let Some((_, names, value)) = suspects.into_iter().max_by_key(|(likelihood, ..)| *likelihood) else {
            return false;
        };
        let ty = self.schema.root.field_at(&names).map_or(&Type::String, |field| field.ty.leaf());
        let default = self.schema.root.field_at(&names).and_then(|field| field.default.clone());
        let values = self.values.get_or_default(names);
        values.refused.push(value.clone());

        // If one of a format has not been refused, the other is the best guess.
        let is_standing_in =
            |text: &&str| values.stand_ins.iter().any(|(_, valid)| *valid == Literal::from(*text) && *valid != value);
        let twins = FORMATS.iter().filter(|pair| pair.iter().any(is_standing_in)).flatten();
        let formats = twins
            .chain(FORMATS.iter().map(|[first, _]| first))
            .filter(|_| *ty == Type::String)
            .map(|&text| Literal::from(text));
        let is_free = |other: &Literal| {
            !values.refused.contains(other) && values.stand_ins.iter().all(|(_, valid)| valid != other)
        };
        let Some(other) =
            values.accepted.iter().cloned().chain(complaint.offers(ty)).chain(default).chain(formats).find(is_free)
        else {
            return false;
        };
        match values.stand_ins.iter_mut().find(|(_, valid)| *valid == value) {
            Some((_, valid)) => *valid = other,
            None => values.stand_ins.push((value, other)),
        }
        true
    }
}

/// Whether one field is the other, or holds it.
fn is_within(one: &[Text], other: &[Text]) -> bool {
    !other.is_empty() && (one.starts_with(other) || other.starts_with(one))
}
