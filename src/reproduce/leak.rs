//! What leaked. A divergence does not say, so the oracle is shown one suspect at a time.

use super::Subject;
use crate::case::PulumiStep;
use crate::oracle::{Evidence, compare};
use crate::sorted::SortedSet;
use crate::value::{Literal, Path, Property, Segment, Text};

/// Paths are Pulumi's.
pub enum Leak {
    InMessage(Text),
    /// A secret text shows in this top-level output.
    InOutput(Path, Text),
    /// A sensitive field has a value that no secret mark covers.
    Sensitive(Path),
}

pub fn of(subject: &Subject) -> Leak {
    let output = subject.pulumi_path(subject.divergence.step, &subject.divergence.path);
    let found = match subject.divergence.evidence {
        Evidence::SecretInMessage => in_message(subject),
        _ => in_output(subject, &output),
    };
    found.unwrap_or(Leak::Sensitive(output))
}

fn in_message(subject: &Subject) -> Option<Leak> {
    let traced = &subject.traces.pulumi.steps[subject.divergence.step];
    let is_quoted = |text: &str| traced.view.messages.iter().chain(&traced.error).any(|message| message.contains(text));
    // Shortest first, since a text that only holds a secret would pass for one.
    let mut suspects = SortedSet::new();
    for literal in subject.steps().iter().flat_map(|step| step.config.values()) {
        literal.any(&mut |inner| {
            if let Literal::String(text) = inner {
                suspects.insert((text.len(), text.clone()));
            }
            false
        });
    }
    let leaks =
        |text: &Text| still_fires(subject, |step| (step.error, step.view.messages) = (None, vec![text.to_string()]));
    suspects.into_iter().map(|(_, text)| text).find(|text| is_quoted(text) && leaks(text)).map(Leak::InMessage)
}

fn in_output(subject: &Subject, output: &Path) -> Option<Leak> {
    let view = &subject.traces.pulumi.steps[subject.divergence.step].view;
    let mut shown = Vec::new();
    for outputs in view.state.iter().chain(view.preview.as_ref().map(|preview| &preview.outputs)) {
        note_shown(&Property::Object(outputs.clone()), &mut Path::default(), &mut shown);
    }
    shown.retain(|(path, _)| path.starts_with(output));
    let leaks = |path: &Path, value: Property| {
        let alone = path.segments().iter().rev().fold(value, |inner, segment| match segment {
            Segment::Key(key) => Property::Object([(key.clone(), inner)].into_iter().collect()),
            Segment::Index(_) => Property::Array([inner].into_iter().collect()),
        });
        still_fires(subject, |step| (step.view.state, step.view.preview) = (alone.as_object().cloned(), None))
    };
    // Where even a value that is no secret leaks, the field is sensitive.
    let sensitive = shown.iter().find(|(path, _)| leaks(path, Property::Bool(true)));
    sensitive.map(|(path, _)| Leak::Sensitive(path.clone())).or_else(|| {
        shown.iter().find_map(|(path, value)| match value {
            Property::String(text) if leaks(path, value.clone()) => Some(Leak::InOutput(output.clone(), text.clone())),
            _ => None,
        })
    })
}

/// Each value that tells a reader something, parents first.
fn note_shown(value: &Property, path: &mut Path, shown: &mut Vec<(Path, Property)>) {
    if value.is_zero() || matches!(value, Property::Unknown | Property::Secret(_)) {
        return;
    }
    shown.push((path.clone(), value.clone()));
    for (index, item) in value.items().iter().enumerate() {
        path.within(index, |path| note_shown(item, path, shown));
    }
    for (key, entry) in value.as_object().into_iter().flat_map(|entries| entries.iter()) {
        path.within(key, |path| note_shown(entry, path, shown));
    }
}

fn still_fires(subject: &Subject, edit: impl FnOnce(&mut PulumiStep)) -> bool {
    let mut pulumi = subject.traces.pulumi.clone();
    edit(&mut pulumi.steps[subject.divergence.step]);
    let found = compare(subject.case, &subject.traces.terraform, &pulumi).divergences;
    found.iter().any(|other| other.is_like(subject.divergence))
}
