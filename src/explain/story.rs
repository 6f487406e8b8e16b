//! Each resource's history as a case.

use super::history::{Event, History, Recording, Stored};
use super::resource_names::resource_for;
use super::translate::Translator;
use crate::audit::Resource;
use crate::bridge::naming;
use crate::case::{Case, Op, Step};
use crate::generate::gone;
use crate::schema::{Field, Named, Naming, Schema, Sdk, fit};
use crate::sorted::SortedMap;
use crate::value::{Literal, Literals, Path, Properties, RAW_STATE_KEY, Segment};

pub struct Story {
    /// Such as `aws:s3/bucket:Bucket "logs"`. It is for the user's own terminal, and goes into no file.
    pub resource: String,
    pub case: Case,
    /// Its first step only brings about the state that the user had.
    pub starts_from_state: bool,
}

#[derive(Default)]
pub struct Stories {
    pub told: Vec<Story>,
    /// How many things were left out, for each reason.
    pub left_out: SortedMap<String, usize>,
}

/// One release of a resource, with its Pulumi names.
struct Release<'a>(&'a Schema, Naming);

struct Teller<'a> {
    translator: Translator,
    /// The one that wrote the state, and then any newer.
    releases: Vec<Release<'a>>,
    steps: Vec<Step>,
    /// As the latest step left it.
    state: Literals,
    misfits: usize,
}

impl Stories {
    pub fn of(recording: &Recording, resources: &[Resource]) -> Self {
        let mut stories = Self::default();
        for history in recording.histories.iter().filter(|history| !history.events.is_empty()) {
            let Some(resource) = resource_for(history.token(), resources) else {
                stories.leave_out(format!("resources of type {}, which the schema lacks", history.token()), 1);
                continue;
            };
            let (case, misfits) = tell(history, resource);
            stories.leave_out(format!("outputs of {} that do not fit its schema", history.token()), misfits);
            match case.check() {
                Ok(()) => stories.told.push(Story {
                    resource: format!("{} {:?}", history.token(), history.name()),
                    case,
                    starts_from_state: history.prior.is_some(),
                }),
                Err(problem) => {
                    stories.leave_out(format!("resources of type {} that make no case ({problem})", history.token()), 1)
                }
            }
        }
        stories.leave_out("calls of data sources".into(), recording.lookups);
        stories
    }

    fn leave_out(&mut self, what: String, count: usize) {
        if count > 0 {
            *self.left_out.get_or_default(what) += count;
        }
    }
}

/// Also tells how many outputs had to be left out.
fn tell(history: &History, resource: &Resource) -> (Case, usize) {
    let wholes = resource.older.iter().filter(|_| history.prior.is_some()).chain([&resource.schema]);
    let mut teller = Teller {
        translator: Translator::new(resource.schema.sdk),
        releases: wholes.map(|schema| Release(schema, naming(schema))).collect(),
        steps: Vec::new(),
        state: Literals::new(),
        misfits: 0,
    };
    history.prior.iter().for_each(|prior| teller.restore(Op::Up, 0, prior));
    history.events.iter().for_each(|event| teller.add(event, history.prior.as_ref()));
    if let Some((prior, next)) = history.prior.as_ref().zip(teller.steps.get_mut(1)) {
        next.without_raw_state = prior.outputs.find(RAW_STATE_KEY).is_none();
    }
    let current = teller.releases.last().expect("there is a release").root();
    let forcing = history.forcing.iter().filter_map(|path| current.terraform_path(path));
    let forcing: Vec<_> = forcing
        .map(|path| Vec::from_iter(current.block.fields_along(&path).iter().map(|field| field.name.clone())))
        .collect();

    let Teller { translator, releases, steps, misfits, .. } = teller;
    let mut schemas = resource.parts_for(releases.len(), &steps, translator.defaults.iter().map(|(names, _)| names));
    for schema in &mut schemas {
        for (names, default) in &translator.defaults {
            schema.adjust(names, |field| field.default = Some(default.clone()));
        }
        forcing.iter().for_each(|names| schema.adjust(names, |field| field.force_new = true));
    }
    (Case::new(schemas, steps), misfits)
}

impl Release<'_> {
    fn root(&self) -> Named<'_> {
        Named { block: &self.0.root, naming: &self.1 }
    }
}

impl Teller<'_> {
    fn restore(&mut self, op: Op, schema: usize, stored: &Stored) {
        let config = self.translator.stored_inputs(self.releases[schema].root(), &stored.inputs);
        self.push(Step { schema, ..Step::new(op, config) }, Some(&stored.outputs));
    }

    fn add(&mut self, event: &Event, prior: Option<&Stored>) {
        let schema = self.releases.len() - 1;
        let step = |op| Step { schema, ..Step::new(op, Literals::new()) };
        match event {
            Event::Import(read) => self.restore(Op::Import, schema, read),
            Event::Refresh(outputs) => self.push(step(Op::Refresh), outputs.as_ref()),
            Event::Destroy => self.push(step(Op::Destroy), None),
            Event::Up(up) => {
                let root = self.releases[schema].root();
                // Only for the defaults that it shows.
                self.translator.stored_inputs(root, &up.checked);
                let config = match prior.filter(|prior| prior.inputs == up.inputs) {
                    Some(_) => self.steps[0]
                        .config
                        .iter()
                        .filter(|(name, _)| root.block.find(name).is_some())
                        .map(|(name, value)| (name.clone(), value.clone()))
                        .collect(),
                    None => self.translator.program(root, &up.inputs, &up.previewed),
                };
                let ignore_changes = up.ignored.iter().filter_map(|path| self.translator.path(root, path)).collect();
                self.push(Step { config, ignore_changes, ..step(Op::Up) }, up.outputs.as_ref());
            }
        }
    }

    /// The provider writes what it would not have returned anyway.
    fn push(&mut self, mut step: Step, outputs: Option<&Properties>) {
        let release = &self.releases[step.schema];
        if let Some(state) = outputs.map(|outputs| self.translator.outputs(release.root(), outputs)) {
            let expected = if step.op == Op::Refresh { &self.state } else { &step.config };
            let is_ignored =
                |field: &Field| step.ignore_changes.iter().any(|path| path.segments()[0] == Segment::from(&field.name));
            // Terraform holds the framework to its plan.
            let may_write = |field: &&Field| {
                !field.write_only
                    && (release.0.sdk == Sdk::Sdkv2
                        || step.op != Op::Up
                        || (field.any(&Field::is_computed) && !is_ignored(field)))
            };
            for field in release.0.root.declared().filter(may_write) {
                let is_echo = state.get(&field.name) == expected.get(&field.name).filter(|_| step.op != Op::Import);
                let is_made_up = step.op != Op::Refresh
                    && expected.get(&field.name).is_some_and(|value| matches!(value, Literal::Secret(_)));
                let value = state.get(&field.name).cloned().unwrap_or_else(|| gone(field));
                match fit(&field.ty, &value, &mut Path::default()) {
                    _ if is_echo || is_made_up => {}
                    Ok(()) => drop(step.writes.insert(field.name.clone(), value)),
                    Err(_) => self.misfits += 1,
                }
            }
            self.state = state;
        }
        self.steps.push(step);
    }
}
