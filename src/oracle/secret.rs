//! The `secret` oracle: a secret or sensitive value shows in plain outputs or in a message.

use std::mem;

use fnv::FnvHashSet;

use super::{Evidence, Pairing, Severity};
use crate::case::{Case, Class, Op, Outcome, RESOURCE_ID};
use crate::schema::{Block, ID, NamedField, Place, Schema, Type};
use crate::sorted::SortedSet;
use crate::value::{Literal, Literals, Path, Properties, Property, Text, Value};

/// Shorter texts turn up in messages by chance.
const MIN_LENGTH_IN_MESSAGE: usize = 4;

/// The secret texts of a case, as its steps go by.
#[derive(Default)]
pub struct Watch {
    /// Each with its top-level field.
    secrets: SortedSet<(Text, Text)>,
    /// Those that the step before took out of the config.
    unconfigured: SortedSet<(Text, Text)>,
    /// Texts that were out in the open before anything made them secret.
    public: FnvHashSet<Text>,
    /// After the step before.
    outputs: Option<Properties>,
    terraform_state: Option<Value>,
}

impl Watch {
    /// `None` if nothing in the case is secret.
    pub fn over(case: &Case) -> Option<Self> {
        let declares = |schema: &Schema| schema.root.any(&|field| field.sensitive || field.write_only);
        let marks = |literal: &Literal| literal.any(&mut |inner| matches!(inner, Literal::Secret(_)));
        let is_secret =
            case.schemas.iter().any(declares) || case.steps.iter().any(|step| step.config.values().any(marks));
        is_secret.then(Self::default)
    }

    pub fn compare(&mut self, pairing: &mut Pairing) {
        let (root, step) = (pairing.root, pairing.step);
        // A secret stays one for as long as the config or the resource holds it.
        if step.op.has_config() && step.op != Op::Import {
            let earlier = mem::take(&mut self.secrets);
            for (name, literal) in &step.config {
                self.note_field(root.block, name, name, literal, false);
            }
            self.unconfigured = earlier.into_iter().filter(|secret| !self.secrets.contains(secret)).collect();
            self.secrets.extend(self.held_of(&self.unconfigured));
        } else {
            let unconfigured = mem::take(&mut self.unconfigured);
            self.secrets.retain(|secret| !unconfigured.contains(secret));
            self.secrets.extend(self.held_of(&unconfigured));
        }
        self.note_writes(&step.writes);
        self.secrets.retain(|(_, text)| !self.public.contains(text));

        let view = &pairing.pulumi.view;
        let old_outputs = mem::replace(&mut self.outputs, view.state.clone());
        let old_state = mem::replace(&mut self.terraform_state, pairing.terraform.view.state.clone());
        let mut messages = view.messages.iter().chain(&pairing.pulumi.error);
        let quotable = || self.secrets.iter().map(|(_, text)| text).filter(|text| text.len() >= MIN_LENGTH_IN_MESSAGE);
        if messages.any(|message| quotable().any(|text| message.contains(text.as_str()))) {
            pairing.report(Severity::Leak, Class::Secret, Path::default(), Evidence::SecretInMessage);
        }
        if self.secrets.is_empty() && !root.block.any(&|field| field.sensitive) {
            return;
        }
        // A step that fails leaves the outputs under the names of the release that wrote them, and they have been judged.
        let state = view
            .state
            .iter()
            .filter(|&state| pairing.pulumi.outcome == Outcome::Ok || Some(state) != old_outputs.as_ref());
        for outputs in state.chain(view.preview.as_ref().map(|preview| &preview.outputs)) {
            for field in root.fields() {
                let output = outputs.get(field.name);
                let is_own = |text: &Text| self.secrets.contains(&(field.field.name.clone(), text.clone()));
                // What the bridge makes up in place of a null is no secret, nor in the next step if it stays.
                let is_null = |state: &Value| state.get(&field.field.name).is_null();
                let stays = || old_outputs.as_ref().is_some_and(|old| old.get(field.name) == output);
                // Where Terraform has no state to tell by, an ID is made up if nothing gave it to the provider.
                let has_no_source = || {
                    let is_new = |text: &Text| !self.public.contains(text) && text != RESOURCE_ID && !is_own(text);
                    field.field.name == ID && matches!(output, Property::String(text) if is_new(text))
                };
                let is_made_up = || {
                    self.terraform_state.as_ref().map_or_else(has_no_source, is_null)
                        || (old_state.as_ref().is_some_and(is_null) && stays())
                };
                if output
                    .shows(&|shown| matches!(shown, Property::String(text) | Property::Asset(text) if is_own(text)))
                    || (exposes(field, output) && !is_made_up())
                {
                    pairing.report(
                        Severity::Leak,
                        Class::Secret,
                        Path::key(&field.field.name),
                        Evidence::SecretInOutputs,
                    );
                }
            }
        }
    }

    fn held_of(&self, secrets: &SortedSet<(Text, Text)>) -> Vec<(Text, Text)> {
        let Some(outputs) = self.outputs.as_ref().filter(|_| !secrets.is_empty()) else { return Vec::new() };
        let held: FnvHashSet<_> = Property::Object(outputs.clone()).texts().into_iter().collect();
        secrets.iter().filter(|(_, text)| held.contains(text)).cloned().collect()
    }

    fn note_field(&mut self, block: &Block, top: &Text, name: &str, literal: &Literal, secret: bool) {
        let field = block.find(name);
        let secret = secret || field.is_some_and(|field| field.sensitive || field.write_only);
        self.note(field.map_or(&Type::Dynamic, |field| &field.ty), top, literal, secret);
    }

    fn note(&mut self, ty: &Type, top: &Text, literal: &Literal, secret: bool) {
        let element = ty.element().unwrap_or(ty);
        match (literal, ty) {
            (Literal::String(text), _) if secret && !text.is_empty() => {
                self.secrets.insert((top.clone(), text.clone()));
            }
            (Literal::String(text), _) => {
                self.public.insert(text.clone());
            }
            (Literal::Secret(inner), _) => self.note(ty, top, inner, true),
            (Literal::Later(inner), _) => self.note(ty, top, inner, secret),
            (Literal::List(items), _) => items.iter().for_each(|item| self.note(element, top, item, secret)),
            (Literal::Map(entries), Type::Object(block)) => {
                entries.iter().for_each(|(name, inner)| self.note_field(block, top, name, inner, secret));
            }
            (Literal::Map(entries), _) => entries.values().for_each(|inner| self.note(element, top, inner, secret)),
            _ => {}
        }
    }

    /// Pulumi cannot know that a text is secret if the provider came up with it first.
    fn note_writes(&mut self, writes: &Literals) {
        for (name, literal) in writes {
            literal.any(&mut |inner| {
                if let Literal::String(text) = inner
                    && !self.secrets.contains(&(name.clone(), text.clone()))
                {
                    self.public.insert(text.clone());
                }
                false
            });
        }
    }
}

/// Whether a sensitive field, this one or one inside it, has a value that no secret mark covers.
fn exposes(field: NamedField, output: &Property) -> bool {
    fn inside(place: Place, output: &Property) -> bool {
        let held = if matches!(output, Property::Unflattened(_)) { place } else { place.held() };
        match (output, held.object(), held.element()) {
            (Property::Object(entries), Some(named), _) => {
                named.fields().any(|field| exposes(field, entries.get(field.name)))
            }
            (Property::Object(entries), _, Some(element)) => entries.iter().any(|(_, inner)| inside(element, inner)),
            (_, _, Some(element)) => output.items().iter().any(|item| inside(element, item)),
            _ => false,
        }
    }
    let shown = !output.is_zero() && !matches!(output, Property::Unknown | Property::Secret(_));
    shown && (field.field.sensitive || inside(field.place, output))
}
