//! From Pulumi's properties back to a Terraform config or state, in disguise.

use super::disguise::Disguise;
use crate::generate::is_needed;
use crate::schema::{ID, Named, NamedField, Place, Presence, Sdk, Type};
use crate::value::{Literal, Literals, Path, Properties, Property, Segment, Text, is_bridge_key};

const DEFAULTS_KEY: &str = "__defaults";
/// For any input that the schema lacks.
const STRAY: &str = "no_such_argument";

pub struct Translator {
    pub sdk: Sdk,
    pub disguise: Disguise,
    /// The defaults that Check has added, by the names on the way to their fields.
    pub defaults: Vec<(Vec<Text>, Literal)>,
    names: Vec<Text>,
    keeps: Keeps,
}

#[derive(Clone, Copy, PartialEq)]
enum Keeps {
    /// Whatever the program gives, valid or not.
    Program,
    /// Of stored inputs, which a refresh may have added to, what a program could give.
    Settable,
    Outputs,
}

impl Translator {
    pub fn new(sdk: Sdk) -> Self {
        Self { sdk, disguise: Disguise::default(), defaults: Vec::new(), names: Vec::new(), keeps: Keeps::Program }
    }

    /// What was unknown in `previewed` is so in the config.
    pub fn program(&mut self, root: Named, inputs: &Properties, previewed: &Properties) -> Literals {
        self.keeps = if inputs.find(DEFAULTS_KEY).is_some() { Keeps::Settable } else { Keeps::Program };
        self.object(root, inputs, previewed)
    }

    pub fn stored_inputs(&mut self, root: Named, inputs: &Properties) -> Literals {
        self.keeps = Keeps::Settable;
        self.object(root, inputs, inputs)
    }

    pub fn outputs(&mut self, root: Named, outputs: &Properties) -> Literals {
        self.keeps = Keeps::Outputs;
        let mut state = self.object(root, outputs, outputs);
        state.remove(ID);
        state
    }

    pub fn path(&mut self, root: Named, path: &Path) -> Option<Path> {
        let path = root.terraform_path(path)?;
        let segment = |(position, segment): (usize, &Segment)| {
            let holder: Path = path.segments()[..position].iter().cloned().collect();
            match segment {
                Segment::Key(key) if matches!(root.block.type_at(&holder), Some(Type::Map(_))) => {
                    Segment::Key(self.disguise.key(key))
                }
                other => other.clone(),
            }
        };
        Some(path.segments().iter().enumerate().map(segment).collect())
    }

    fn object(&mut self, named: Named, entries: &Properties, previewed: &Properties) -> Literals {
        let mut object = Literals::new();
        for (name, value) in entries.iter().filter(|(name, value)| !is_bridge_key(name) && !value.is_null()) {
            let Some(field) = named.by_pulumi_name(name) else {
                object.extend((self.keeps == Keeps::Program).then(|| (STRAY.into(), Literal::Bool(true))));
                continue;
            };
            if self.keeps == Keeps::Settable && !field.field.presence.is_settable() {
                continue;
            }
            self.names.push(field.field.name.clone());
            let literal = self.value(field.place, value, previewed.get(name));
            let is_default = entries.get(DEFAULTS_KEY).items().contains(&Property::String(name.clone()));
            if is_default && self.may_have_default(field) {
                self.defaults.push((self.names.clone(), literal.bare().clone()));
            } else {
                object.insert(field.field.name.clone(), literal);
            }
            self.names.pop();
        }
        object
    }

    /// Otherwise it is an auto-name or the like, which Terraform is given in its config.
    fn may_have_default(&self, NamedField { field, .. }: NamedField) -> bool {
        self.sdk == Sdk::Sdkv2 && field.presence == Presence::Optional && field.ty.is_scalar()
    }

    fn value(&mut self, place: Place, value: &Property, previewed: &Property) -> Literal {
        match (value, previewed.bare()) {
            (Property::Secret(inner), _) => {
                // An export has its secrets encrypted.
                let inner = if inner.is_null() { self.made_up(place.ty) } else { self.value(place, inner, previewed) };
                if self.keeps == Keeps::Outputs { inner } else { Literal::Secret(Box::new(inner)) }
            }
            (Property::Unknown, _) => Literal::Later(Box::new(self.made_up(place.ty))),
            (known, Property::Unknown) => Literal::Later(Box::new(self.value(place, known, known))),
            (Property::Array(_), _) if !place.held().ty.is_sequence() => self.plain(place, value, previewed.bare()),
            (item, previewed) if place.flattened => Literal::List(vec![self.plain(place.held(), item, previewed)]),
            (_, previewed) => self.plain(place, value, previewed),
        }
    }

    fn plain(&mut self, place: Place, value: &Property, previewed: &Property) -> Literal {
        let element = place.element().unwrap_or(place);
        match (value, place.object()) {
            (Property::Bool(flag), _) => Literal::Bool(*flag),
            (Property::Number(number), _) => Literal::Number(self.disguise.number(number)),
            (Property::String(text) | Property::Asset(text), _) => Literal::String(self.disguise.text(text)),
            (Property::Object(entries), Some(named)) => {
                Literal::Map(self.object(named, entries, previewed.as_object().unwrap_or(entries)))
            }
            (Property::Object(entries), None) => {
                let entries = entries.iter().filter(|(key, _)| !is_bridge_key(key));
                let entry =
                    |(key, entry): (&Text, _)| (self.disguise.key(key), self.value(element, entry, previewed.get(key)));
                Literal::Map(entries.map(entry).collect())
            }
            (Property::Array(items), _) => {
                let item = |(index, item)| self.value(element, item, previewed.items().get(index).unwrap_or(item));
                Literal::List(items.iter().enumerate().map(item).collect())
            }
            _ => Literal::Null,
        }
    }

    fn made_up(&mut self, ty: &Type) -> Literal {
        match ty {
            Type::String | Type::Dynamic => Literal::String(self.disguise.fresh()),
            Type::Bool => Literal::Bool(true),
            Type::Int | Type::Float => Literal::Number(1.into()),
            Type::List(element) | Type::Set(element) => Literal::List(vec![self.made_up(element)]),
            Type::Map(element) => Literal::Map([("key".into(), self.made_up(element))].into()),
            Type::Object(block) => {
                let (sdk, fields) = (self.sdk, block.fields.iter());
                let needed = fields.filter(|field| is_needed(field, sdk));
                Literal::Map(needed.map(|field| (field.name.clone(), self.made_up(&field.ty))).collect())
            }
        }
    }
}
