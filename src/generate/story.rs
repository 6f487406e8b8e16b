//! The steps of a case: a first config, then edits, refreshes and releases, and a repeat.

use super::answer::{self, Answer};
use super::around::Around;
use super::dice::Dice;
use super::validity::is_written;
use super::{Aim, Feature, Generated, awkward, edit, features_of, fresh, ignore, marker, release, repair, spoil};
use crate::case::{Case, Fail, Op, StackEntry, Step};
use crate::schema::{Field, PlanEffect, Schema, Sdk};
use crate::value::{Literals, Path, Text};

/// Between the first step and the final repeat.
const MIDDLE_STEPS: [usize; 16] = [0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4];

pub struct Story {
    schemas: Vec<Schema>,
    steps: Vec<Step>,
    /// Valid for the latest schema. It keeps its secrets, but unknowns last for one step.
    config: Literals,
    ignored: Vec<Path>,
    /// The top-level fields that were edited or drifted since the last `up`.
    changed: Vec<Text>,
    /// The next release, if it is a real one and not to be made up.
    given_release: Option<Schema>,
    meant_valid: bool,
}

impl Story {
    pub fn new(schema: Schema) -> Self {
        Self {
            schemas: vec![schema],
            steps: Vec::with_capacity(6),
            config: Literals::new(),
            ignored: Vec::new(),
            changed: Vec::new(),
            given_release: None,
            meant_valid: true,
        }
    }

    /// On one real release, or on two in turn.
    pub fn about(releases: &[Schema]) -> Self {
        Self { given_release: releases.get(1).cloned(), ..Self::new(releases[0].clone()) }
    }

    /// As it stands after the first steps of a case.
    pub fn after(case: &Case, steps: usize) -> Self {
        let steps = case.steps[..steps].to_vec();
        let schemas = case.schemas[..=steps.iter().map(|step| step.schema).max().unwrap_or_default()].to_vec();
        let story = Self { schemas, steps, ..Self::new(case.schemas[0].clone()) };
        let last = story.last_configured();
        Self { config: marker::known(&last.config), ignored: last.ignore_changes.clone(), ..story }
    }

    /// One or two more steps, perhaps on the next release, and the repeat.
    pub fn go_on(mut self, dice: &mut Dice) -> Generated {
        repair::config(dice, &self.schemas[self.latest()], &mut self.config);
        let releases = self.latest() == 0 && dice.uses(Feature::SecondRelease);
        if releases {
            self.release(dice);
        }
        for index in 0..=dice.below(2) {
            self.carry_on(dice, releases && index == 0);
        }
        if self.last_configured().schema != self.latest() {
            self.up(dice);
        }
        self.end(dice)
    }

    pub fn tell(mut self, dice: &mut Dice, aim: &Aim) -> Generated {
        dice.next_part();
        let newer_program = dice.uses(Feature::NewerProgram);
        let releases = self.given_release.is_some() || !newer_program && dice.uses(Feature::SecondRelease);
        if releases && (dice.has(Feature::VersionUp) || dice.has(Feature::VersionDown)) {
            self.schemas[0].version = dice.below(2) as u32 + u32::from(dice.has(Feature::VersionDown));
        }
        self.begin(dice, aim);
        dice.next_part();
        let count =
            dice.pick(&MIDDLE_STEPS).max((releases || self.schema().root.any(&Field::is_treated_specially)).into());
        let release_at = releases.then(|| dice.below(count));
        for index in 0..count {
            dice.next_part();
            if release_at == Some(index) {
                self.release(dice);
            }
            self.carry_on(dice, release_at == Some(index));
        }
        dice.next_part();
        let stale = self.last_configured().schema != self.latest();
        if stale || !self.changed.is_empty() && dice.uses(Feature::IgnoreChanges) {
            self.up(dice);
        }
        if newer_program {
            self.use_older_provider(dice);
        } else if dice.uses(Feature::InvalidConfig) {
            self.spoil(dice);
        }
        self.end(dice)
    }

    fn latest(&self) -> usize {
        self.schemas.len() - 1
    }

    fn schema(&self) -> &Schema {
        &self.schemas[self.latest()]
    }

    fn last_configured(&self) -> &Step {
        self.steps.iter().rfind(|step| step.op.has_config()).expect("the first step has a config")
    }

    fn step(&self, op: Op, config: Literals, writes: Literals) -> Step {
        let ignore_changes = if op == Op::Up { self.ignored.clone() } else { Vec::new() };
        Step { schema: self.latest(), writes, ignore_changes, ..Step::new(op, config) }
    }

    /// Adds a step, which may fail or find older state.
    fn take(&mut self, dice: &mut Dice, mut step: Step) {
        let follows_release = self.steps.last().is_some_and(|last| last.schema != step.schema);
        step.without_raw_state = !self.steps.is_empty()
            && (dice.uses_rare(Feature::WithoutRawState)
                || (follows_release && dice.uses_rare(Feature::WithoutRawState)));
        if step.stored.is_none() && !step.automatic && dice.uses_rare(Feature::Fail) {
            step.fail = Some(dice.pick(&[Fail::Late, Fail::Late, Fail::Early]));
            self.meant_valid = false;
        }
        self.push(step);
    }

    /// The provider knows an asset only by a path, which no case can write.
    fn push(&mut self, mut step: Step) {
        step.writes.retain(|name, _| !self.schema().root.find(name).is_some_and(|field| field.any(&Field::is_asset)));
        self.steps.push(step);
    }

    fn begin(&mut self, dice: &mut Dice, aim: &Aim) {
        let schema = &self.schemas[0];
        let around = Around::root(schema.sdk);
        self.config = fresh::object(dice, &schema.root, around);
        match aim {
            Aim::Everything => self.config = fresh::full_object(dice, &schema.root, around),
            Aim::Field(chain) => fresh::reach(dice, &schema.root, &mut self.config, chain, around),
        }
        dice.next_part();
        let imports = dice.uses(Feature::Import);
        if dice.has(Feature::Secret) && (!imports || dice.has(Feature::SecretOnImport)) {
            (0..=dice.below(2)).for_each(|_| marker::toggle_secret(dice, schema, &mut self.config));
        }
        repair::config(dice, schema, &mut self.config);
        if !imports {
            return self.up(dice);
        }
        let mut answer = Answer::new(dice, schema, &self.config);
        answer.write_all();
        answer.distort(dice, |_| true);
        self.take(dice, self.step(Op::Import, self.config.clone(), answer.into_writes()));
    }

    fn carry_on(&mut self, dice: &mut Dice, just_released: bool) {
        if dice.uses_rare(Feature::Destroy) {
            return self.take(dice, self.step(Op::Destroy, Literals::new(), Literals::new()));
        }
        if dice.uses(Feature::Refresh) || dice.has(Feature::Refresh) && dice.uses(Feature::VanishingBlock) {
            self.refresh(dice);
            // As `pulumi up --refresh`. What a refresh does to the inputs shows only in the next edit.
            if !dice.percent(45) {
                return;
            }
        }
        // What a release or a drift does to an unchanged program is worth seeing by itself.
        let edits = !just_released && self.changed.is_empty() || dice.percent(50);
        if edits {
            let mut config = self.config.clone();
            edit::config(dice, self.schema(), &mut config);
            if dice.uses(Feature::Secret) && dice.percent(50) {
                marker::toggle_secret(dice, self.schema(), &mut config);
            }
            repair::config(dice, self.schema(), &mut config);
            if dice.has(Feature::IgnoreChanges) {
                self.changed.extend(self.differences(&config));
            }
            self.config = config;
        }
        self.up(dice);
    }

    /// The top-level fields in which another config differs from the current one.
    fn differences(&self, other: &Literals) -> Vec<Text> {
        let names = self.schema().root.fields.iter().map(|field| &field.name);
        names.filter(|name| self.config.get(*name) != other.get(*name)).cloned().collect()
    }

    fn up(&mut self, dice: &mut Dice) {
        let creates = self.steps.is_empty();
        if dice.uses(Feature::IgnoreChanges) && (!creates || dice.percent(30)) {
            let path = ignore::path(dice, self.schema(), &self.config, &self.changed);
            self.ignored.extend(path.filter(|path| !self.ignored.contains(path)));
        } else if !self.ignored.is_empty() && dice.percent(30) {
            self.ignored.remove(0);
        }
        self.changed.clear();
        let mut step = self.step(Op::Up, self.config.clone(), Literals::new());
        let schema = self.schema();
        if dice.uses(Feature::Unknown) {
            (0..=dice.below(2)).for_each(|_| self.add_unknown(dice, &mut step.config));
        }
        if dice.uses(Feature::Writes) {
            step.writes = answer::after_up(dice, schema, &self.config, &self.ignored, creates);
        }
        // Terraform may take another timeout for a change. In Pulumi it is no input, so the program keeps to one.
        let kept = self.steps.iter().find(|step| step.op == Op::Up).map(|step| step.timeout);
        step.timeout =
            schema.timeouts.then(|| kept.unwrap_or_else(|| dice.pick(&[None, Some(5), Some(5), Some(90)]))).flatten();
        step.stored =
            (creates && dice.has(Feature::StoredState)).then(|| StackEntry::mirroring(schema, &step.config).into());
        if creates && schema.sdk == Sdk::Framework && awkward::botch_create(dice, schema, &mut step) {
            self.meant_valid = false;
        }
        self.take(dice, step);
    }

    /// Seldom in a field that stays as it was, since that mostly ends the comparison, and always alike.
    fn add_unknown(&self, dice: &mut Dice, config: &mut Literals) {
        let mut marked = config.clone();
        marker::add_unknown(dice, self.schema(), &mut marked);
        let marks_an_edit = || {
            let edited = self.differences(&self.last_configured().config);
            self.differences(&marked).iter().any(|name| edited.contains(name))
        };
        if self.steps.is_empty() || marks_an_edit() || dice.percent(35) {
            *config = marked;
        }
    }

    fn refresh(&mut self, dice: &mut Dice) {
        let is_set_block =
            |field: &&Field| field.ty.nested().is_some() && is_written(field, self.config.get(&field.name));
        let vanishes = dice.uses(Feature::VanishingBlock);
        let vanished = vanishes.then(|| dice.rotated(&self.schema().root.fields).find(is_set_block)).flatten();
        if let Some(field) = vanished {
            let (name, nothing) = (field.name.clone(), answer::gone(field));
            self.changed.push(name.clone());
            self.push(self.step(Op::Refresh, Literals::new(), [(name, nothing)].into()));
            if !dice.percent(80) {
                return;
            }
        }
        let reads = dice.uses(Feature::Drift) || !self.changed.is_empty() && dice.percent(70);
        let writes = if reads { self.read(dice) } else { Literals::new() };
        let automatic = dice.uses_rare(Feature::AutomaticRefresh);
        self.take(dice, Step { automatic, ..self.step(Op::Refresh, Literals::new(), writes) });
    }

    /// What a refresh finds: perhaps an edit of the config, and otherwise the end of earlier drift.
    fn read(&mut self, dice: &mut Dice) -> Literals {
        let mut remote = self.config.clone();
        if dice.percent(70) {
            edit::config(dice, self.schema(), &mut remote);
            repair::config(dice, self.schema(), &mut remote);
            self.changed.extend(self.differences(&remote));
        }
        let mut answer = Answer::new(dice, self.schema(), &remote);
        answer.write(self.changed.iter().cloned());
        answer.distort(dice, |_| true);
        answer.respell(dice);
        answer.into_writes()
    }

    fn release(&mut self, dice: &mut Dice) {
        let keeps_defaults = dice.has(Feature::ChangedDefault) && dice.aims(50);
        if keeps_defaults {
            let latest = self.latest();
            edit::pin_defaults(dice, &self.schemas[latest], &mut self.config);
        }
        let next = match self.given_release.take() {
            Some(schema) => release::Release { schema, config: self.config.clone(), reads_old_state: true },
            None => release::next(dice, self.schema(), &self.config),
        };
        self.meant_valid &= next.reads_old_state;
        self.config = next.config;
        // Only what is added now gets the new defaults.
        if keeps_defaults {
            edit::shift_set(dice, &next.schema, &mut self.config);
        }
        repair::config(dice, &next.schema, &mut self.config);
        self.schemas.push(next.schema);
        self.ignored.clear();
    }

    fn use_older_provider(&mut self, dice: &mut Dice) {
        if let Some(older) = release::older(dice, self.schema(), &self.config) {
            self.schemas.push(older);
            self.ignored.clear();
            self.refused(self.config.clone());
        }
    }

    /// Comes last, since a trace ends where a config is refused.
    fn spoil(&mut self, dice: &mut Dice) {
        self.steps.pop_if(|last| last.op == Op::Up);
        let config = spoil::spoiled(dice, self.schema(), &self.config);
        self.refused(config);
    }

    fn refused(&mut self, config: Literals) {
        self.steps.push(self.step(Op::Up, config, Literals::new()));
        self.meant_valid = false;
    }

    fn end(mut self, dice: &Dice) -> Generated {
        let last = self.last_configured();
        let repeat = Step {
            timeout: last.timeout.filter(|_| self.schema().timeouts),
            ..self.step(Op::Up, last.config.clone(), Literals::new())
        };
        let may_refuse = |field: &Field| {
            field
                .behaviours
                .on_plan
                .as_ref()
                .is_some_and(|rule| matches!(rule.effect, PlanEffect::Reject | PlanEffect::Clear))
        };
        self.meant_valid &= !self.schemas[0].root.any(&may_refuse);
        self.steps.push(repeat);
        let case = Case::new(self.schemas, self.steps);
        let panics = dice.has(Feature::SdkPanic) && features_of(&case).contains(Feature::SdkPanic);
        // Relations that overlap may leave no valid config at all.
        let breaches = dice.has(Feature::OverlappingRelations) && features_of(&case).contains(Feature::InvalidConfig);
        Generated { case, meant_valid: self.meant_valid && !panics && !breaches }
    }
}
