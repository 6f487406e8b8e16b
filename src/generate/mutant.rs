//! Cases that are like a given one, for a search that has found the given one worth staying near.

use arbitrary::Unstructured;
use enumset::enum_set;

use super::dice::Dice;
use super::story::Story;
use super::{Aim, BYTES_PER_CASE, Feature, FeatureSet, Generated, Settings, features_of, field, on_new_schema, role};
use crate::case::{Case, Role};
use crate::schema::{Field, ID, Schema};
use crate::sorted::Sort;

/// These decide what a case is about, so a mutant has them only if its parent does.
const INHERITED_ONLY: FeatureSet = enum_set!(Feature::Lookup | Feature::Configure | Feature::StoredState);
/// A line of mutants must not grow without end.
const MOST_FIELDS: usize = 12;
const MOST_STEPS_KEPT: usize = 4;

#[derive(Clone, Copy)]
enum Mutation {
    /// Another schema and other steps, with the same features.
    Redraw,
    /// Other values and steps for the same schema.
    Retell,
    /// Likewise, with more fields.
    Graft,
    /// The same first steps, and others after them.
    Continue,
}

/// `None` if the mutant is malformed, or is not what the settings allow.
pub fn mutant(parent: &Case, random: &mut fastrand::Rng, settings: &Settings) -> Option<Generated> {
    let mut bytes = [0; BYTES_PER_CASE];
    random.fill(&mut bytes);
    let (mut bytes, features) = (Unstructured::new(&bytes), features_of(parent));
    let dice = &mut Dice::new(&mut bytes, settings);
    dice.forgo(INHERITED_ONLY);
    dice.favour(features & settings.features);

    let (schema, sdk) = (&parent.schemas[0], parent.schemas[0].sdk);
    let role = role::choose(dice, sdk, settings);
    let tell = |dice: &mut Dice, schema| match role {
        Role::Resource => Story::new(schema).tell(dice, &Aim::Field(Vec::new())),
        _ => role::without_resource(dice, schema, role),
    };
    let is_plain = features.is_disjoint(enum_set!(Feature::InvalidConfig | Feature::NewerProgram));
    let mutation = dice.pick(&[Mutation::Redraw, Mutation::Retell, Mutation::Graft, Mutation::Continue]);
    // A stack's entry can be spelt only for the fields that were drawn for it.
    let made = match if features.contains(Feature::StoredState) { Mutation::Redraw } else { mutation } {
        Mutation::Continue if role == Role::Resource && is_plain => {
            let kept = 1 + dice.below(parent.steps.len().min(MOST_STEPS_KEPT));
            Story::after(parent, kept).go_on(dice)
        }
        Mutation::Graft if parent.field_count() < MOST_FIELDS => {
            let grafted = grafted(schema, field::schema(dice, sdk));
            tell(dice, grafted)
        }
        Mutation::Retell | Mutation::Continue => tell(dice, schema.clone()),
        Mutation::Redraw | Mutation::Graft => on_new_schema(dice, sdk, settings),
    };
    // What a parent's provider or config will refuse is not known here.
    (made.case.check().is_ok() && settings.allow(&made.case)).then_some(Generated { meant_valid: false, ..made })
}

/// With the first two of the other schema's fields that stand by themselves.
fn grafted(schema: &Schema, other: Schema) -> Schema {
    let is_related = |field: &Field| {
        let rules = &field.rules;
        !(rules.conflicts_with.is_empty() && rules.exactly_one_of.is_empty() && rules.required_with.is_empty())
    };
    let fits = |field: &Field| {
        field.name != ID
            && field.bridged.name.is_none()
            && schema.root.find(&field.name).is_none()
            && !field.any(&is_related)
    };
    let mut grafted = schema.clone();
    grafted.root.fields.extend(other.root.fields.into_iter().filter(fits).take(2));
    grafted.root.fields.order_by(|a, b| a.name.cmp(&b.name));
    grafted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::read_cases;
    use crate::generate::nth;

    #[test]
    fn mutants_are_new_and_mostly_keep_their_parents_features() {
        let (settings, mut random) = (Settings::default(), fastrand::Rng::with_seed(1));
        let (mut made, mut had, mut kept) = (0, 0, 0);
        for parent in (0..300).map(|number| nth(1, number, &settings).case) {
            let Some(Generated { case, .. }) = mutant(&parent, &mut random, &settings) else { continue };
            made += usize::from(case != parent);
            had += features_of(&parent).len();
            kept += (features_of(&parent) & features_of(&case)).len();
        }
        assert!(made > 250 && kept * 3 > had * 2, "{made} {kept} {had}");
    }

    #[test]
    fn any_stored_case_can_be_a_parent_and_mutants_keep_to_the_settings() {
        let settings = Settings { features: !enum_set!(Feature::Unknown), ..Settings::default() };
        let mut random = fastrand::Rng::with_seed(2);
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/cases")).unwrap();
        for text in files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()) {
            for parent in read_cases(&text).map(Result::unwrap) {
                let mut mutants = (0..4).filter_map(|_| mutant(&parent, &mut random, &settings));
                assert!(mutants.all(|made| !features_of(&made.case).contains(Feature::Unknown)));
            }
        }
    }
}
