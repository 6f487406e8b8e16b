//! Cases for a real provider's resource: values, edits and steps for a part of its schema.

use arbitrary::Unstructured;

use super::dice::Dice;
use super::measure::of_schema;
use super::story::Story;
use super::validity::is_needed;
use super::{BYTES_PER_CASE, Feature, FeatureSet, Generated, Settings, features_of, fill};
use crate::schema::{Block, Field, Rules, Schema, Sdk, Type};
use crate::value::Text;

/// Required fields come on top.
const FIELD_BUDGET: usize = 40;

/// All that can be varied without inventing a fact about the provider.
const VALUES_AND_STEPS: FeatureSet = {
    use Feature::*;
    FeatureSet::of(&[
        ExplicitNull,
        NullElement,
        DuplicateElement,
        Fraction,
        LargeNumber,
        NonNfc,
        OddKey,
        TypedNull,
        Unknown,
        Secret,
        InvalidConfig,
        Writes,
        Refresh,
        Drift,
        Import,
        IgnoreChanges,
    ])
};

/// The case with this number in a campaign on one resource. The schema has the SDK and the
/// features that it has, whatever the settings say.
pub fn nth_for(seed: u64, index: u64, settings: &Settings, resource: &Schema) -> Generated {
    let mut bytes = [0; 4 * BYTES_PER_CASE];
    fill(&mut bytes, seed, index);
    let mut bytes = Unstructured::new(&bytes);
    let drawn = Settings { features: settings.features & VALUES_AND_STEPS, ..*settings };
    loop {
        let last_try = bytes.is_empty();
        let mut dice = Dice::new(&mut bytes, &drawn);
        let (schema, chain) = part(&mut dice, resource);
        let permitted = settings.features | of_schema(&schema);
        let mut generated = Story::without_drift(schema).tell(&mut dice, &chain);
        let found = features_of(&generated.case);
        // A set may need more distinct blocks than its fields can spell.
        generated.meant_valid &= !found.contains(Feature::InvalidConfig);
        if last_try || found.is_subset(permitted) {
            return generated;
        }
    }
}

/// A part of the schema, and a chain of nested fields in it that the first config should set.
fn part(dice: &mut Dice, resource: &Schema) -> (Schema, Vec<Text>) {
    let count = resource.field_count();
    let mut chain = Vec::new();
    // Nearly all of a giant's fields are deep, so half the cases aim at none in particular.
    if dice.percent(50) {
        find_chain(&resource.root, &mut dice.below(count), &mut chain);
        chain.reverse();
    }
    if count <= FIELD_BUDGET {
        return (resource.clone(), chain);
    }
    let mut cutter = Cutter { dice, sdk: resource.sdk, kept: 0 };
    let root = cutter.block(&resource.root, &chain, FIELD_BUDGET);
    (Schema { root, ..*resource }, chain)
}

/// Collects the names on the way to a field, innermost first.
fn find_chain(block: &Block, to_skip: &mut usize, chain: &mut Vec<Text>) -> bool {
    let found = block.declared().find(|field| {
        let Some(fewer) = to_skip.checked_sub(1) else { return true };
        *to_skip = fewer;
        field.ty.innermost_block().is_some_and(|nested| find_chain(nested, to_skip, chain))
    });
    chain.extend(found.map(|field| field.name.clone()));
    found.is_some()
}

struct Cutter<'d, 'a, 'data> {
    dice: &'d mut Dice<'a, 'data>,
    sdk: Sdk,
    kept: usize,
}

impl Cutter<'_, '_, '_> {
    /// Each block along the chain gets an equal share of the budget.
    fn block(&mut self, block: &Block, chain: &[Text], budget: usize) -> Block {
        let share = budget / chain.len().max(1);
        let (mut fields, mut others) = (Vec::new(), Vec::new());
        for field in &block.fields {
            if chain.first() == Some(&field.name) {
                fields.push(self.field(field, &chain[1..], budget - share));
            } else {
                others.push(field);
            }
        }
        let limit = self.kept + share.saturating_sub(fields.len());
        while !others.is_empty() {
            let field = others.swap_remove(self.dice.below(others.len()));
            let room = limit.saturating_sub(self.kept);
            if room > 0 || field.implicit || is_needed(field, self.sdk) {
                let nested_budget = self.dice.below(room / 2 + 1);
                fields.push(self.field(field, &[], nested_budget));
            }
        }
        // An empty block would be a shape that the provider does not have.
        if fields.is_empty() {
            let simplest = block.fields.iter().min_by_key(|field| field.ty.innermost_block().is_some());
            fields.extend(simplest.map(|field| self.field(field, &[], 0)));
        }
        fields.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Block { fields }
    }

    /// Relations are left behind, since their other members may be.
    fn field(&mut self, field: &Field, chain: &[Text], budget: usize) -> Field {
        self.kept += usize::from(!field.implicit);
        Field {
            name: field.name.clone(),
            ty: self.ty(&field.ty, chain, budget),
            default: field.default.clone().filter(|_| field.ty.innermost_block().is_none()),
            rules: Rules { non_empty: field.rules.non_empty, ..Rules::default() },
            plan_modifiers: field.plan_modifiers.clone(),
            bridged: field.bridged.clone(),
            ..*field
        }
    }

    fn ty(&mut self, ty: &Type, chain: &[Text], budget: usize) -> Type {
        match ty {
            Type::List(element) => Type::List(self.ty(element, chain, budget).into()),
            Type::Set(element) => Type::Set(self.ty(element, chain, budget).into()),
            Type::Map(element) => Type::Map(self.ty(element, chain, budget).into()),
            Type::Object(block) => Type::Object(self.block(block, chain, budget)),
            leaf => leaf.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::tests::assert_sound;
    use crate::schema::Presence;
    use crate::value::Literal;

    /// Two blocks at each level, so that almost no random walk gets to the bottom.
    fn giant(levels: usize) -> Vec<Field> {
        let mut fields = vec![Field::new("arn", Type::String, Presence::Computed)];
        if levels == 0 {
            fields.push(Field::new("deepest", Type::Float, Presence::Optional));
            return fields;
        }
        fields.push(Field::new("label", Type::String, Presence::Required));
        for (name, collection) in [("and", Type::List as fn(_) -> _), ("or", Type::Set)] {
            let nested = Type::Object(Block { fields: giant(levels - 1) });
            fields.push(Field::new(name, collection(nested.into()), Presence::Optional));
        }
        fields
    }

    fn cases(sdk: Sdk, settings: Settings) -> Vec<Generated> {
        let resource = Schema::new(sdk, giant(11));
        (0..200).map(|index| nth_for(1, index, &settings, &resource)).inspect(assert_sound).collect()
    }

    #[test]
    fn a_giant_is_cut_to_size_and_reached_to_the_bottom() {
        let cases = cases(Sdk::Sdkv2, Settings::default());
        let mut is_deepest = |value: &Literal| matches!(value, Literal::Map(object) if object.contains_key("deepest"));
        let reaching =
            cases.iter().filter(|it| it.case.steps[0].config.values().any(|value| value.any(&mut is_deepest)));
        assert!(reaching.count() > 10);
        assert!(cases.iter().all(|it| it.case.field_count() < 2 * FIELD_BUDGET));
        assert!(cases.iter().filter(|it| it.meant_valid).count() > 180);
        assert_ne!(cases[0].case.schemas, cases[1].case.schemas);
    }

    #[test]
    fn no_fact_about_the_provider_is_invented() {
        let of_giant = FeatureSet::of(&[Feature::Computed]);
        for (features, ceiling) in [(FeatureSet::ALL, VALUES_AND_STEPS | of_giant), (FeatureSet::EMPTY, of_giant)] {
            for Generated { case, .. } in cases(Sdk::Framework, Settings { features, ..Settings::default() }) {
                assert_eq!(features_of(&case) - ceiling, FeatureSet::EMPTY);
            }
        }
    }
}
