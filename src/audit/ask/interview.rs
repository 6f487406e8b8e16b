//! Learns what a dump leaves out, by having the provider validate and plan.

use std::sync::Mutex;

use super::complaint::{Complaint, Demand};
use super::{Mender, Respondent};
use crate::audit::config::{Names, Sample, all_objects, complete, each_leaf, is_given, set};
use crate::audit::{Audit, Facts, Resource, walk};
use crate::case::RESOURCE_ID;
use crate::generate::is_needed;
use crate::schema::{Field, ID, PlanModifier, Presence, Rules, Schema, Sdk, Type};
use crate::sorted::SortedMap;
use crate::value::{Literal, Literals, Number, Path, Property, Text};

/// Each question carries the whole resource, and there is one for each field.
const MOST_FIELDS: u32 = 2_000;
/// A provider that panics has to be started again, which takes the largest a second.
const MOST_UNPLANNED_FIELDS: usize = 3;

impl Audit {
    /// Each respondent works on a thread of its own. `done` is called after each resource.
    pub fn interview(&mut self, respondents: Vec<impl Respondent>, done: &(dyn Fn() + Sync)) -> Result<(), String> {
        let waiting = Mutex::new(self.resources.iter_mut().filter(|resource| resource.fields.count() <= MOST_FIELDS));
        let next = || waiting.lock().expect("taking one does not panic").next();
        std::thread::scope(|scope| {
            let work = |mut respondent| {
                scope.spawn(move || {
                    std::iter::from_fn(next)
                        .try_for_each(|resource| resource.interview(&mut respondent).map(|()| done()))
                })
            };
            let workers: Vec<_> = respondents.into_iter().map(work).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a panic ends the program"))
        })?;
        self.guesses.is_asked = true;
        self.replan();
        Ok(())
    }
}

impl Resource {
    fn interview(&mut self, respondent: &mut impl Respondent) -> Result<(), String> {
        let mender = Mender::new(&self.name, &self.schema, respondent);
        let mut interview = Interview { mender, learnt: self.schema.clone(), facts: self.facts };
        let relations = interview.relations()?;
        let integers = self.facts.integers || interview.integers()?;
        let plans = interview.plans()?;
        let is_planned = plans == Planned::Everything;
        self.needs_client = plans == Planned::Nothing;
        let mut learnt = interview.learnt;
        learnt.resolve();
        if learnt.check(&mut Path::default()).is_ok() {
            let replacements = self.facts.replacements || is_planned;
            self.facts = Facts { integers, replacements, defaults: is_planned, plan_modifiers: is_planned };
            (self.schema, self.relations) = (learnt, relations);
        }
        Ok(())
    }
}

struct Interview<'a> {
    mender: Mender<'a>,
    learnt: Schema,
    /// As they were before.
    facts: Facts,
}

/// How much of a resource the provider planned when asked.
#[derive(PartialEq, Eq)]
enum Planned {
    Everything,
    Part,
    Nothing,
}

/// The top-level fields that a question is about, beside those that are required.
type Scope<'a> = &'a dyn Fn(&Text) -> bool;

impl Interview<'_> {
    fn config(&self, sample: Sample, wanted: &dyn Fn(&[Text], &Field) -> bool) -> Literals {
        let Schema { root, sdk, .. } = self.mender.schema;
        let is_wanted = |names: &[Text], field: &Field| {
            is_needed(field, *sdk) || (names != [ID] && field.presence.is_settable() && wanted(names, field))
        };
        sample.object(root, &is_wanted)
    }

    fn names_of(&self, test: impl Fn(&[Text], &Field) -> bool) -> Vec<Names> {
        let (root, mut found) = (&self.mender.schema.root, Vec::new());
        let is_settable = |names: &[Text]| {
            (1..=names.len())
                .all(|depth| root.field_at(&names[..depth]).is_some_and(|field| field.presence.is_settable()))
        };
        walk(root, &mut Vec::new(), &mut |names, field| {
            found.extend((test(names, field) && is_settable(names)).then(|| names.to_vec()))
        });
        found
    }

    fn complaints(&mut self, config: &Literals) -> Result<Vec<Complaint>, String> {
        Ok(self.mender.validate(config)?.map(|answer| answer.complaints).unwrap_or_default())
    }

    /// Among the top-level fields: those that exclude each other show when all are set, and those that need each other
    /// when one is.
    fn relations(&mut self) -> Result<SortedMap<Text, Rules>, String> {
        let mut complaints = self.complaints(&self.config(Sample::First, &|names, _| names.len() == 1))?;
        for alone in self.names_of(|names, field| names.len() == 1 && field.presence.is_optional()) {
            let own = self.complaints(&self.config(Sample::First, &|names, _| names == alone))?.into_iter();
            complaints.extend(own.filter(|complaint| complaint.names == alone && complaint.demand() == Demand::All));
        }
        let mut relations = SortedMap::<Text, Rules>::new();
        for complaint in complaints {
            let [name] = &complaint.names[..] else { continue };
            let named = complaint
                .fields(&self.mender.schema.root)
                .into_iter()
                .filter(|names| names.len() == 1 && names[0] != *name);
            let mut others: Vec<_> = named.map(|names| Path::key(&names[0])).collect();
            match complaint.demand() {
                Demand::NotBoth => relations.get_or_default(name.clone()).conflicts_with.append(&mut others),
                Demand::All => relations.get_or_default(name.clone()).required_with = others,
                Demand::OnlyOne => {
                    relations.get_or_default(name.clone()).exactly_one_of = [vec![Path::key(name)], others].concat()
                }
                _ => {}
            }
        }
        Ok(relations)
    }

    /// Gives each number a fraction in turn. Says whether all were answered for.
    fn integers(&mut self) -> Result<bool, String> {
        let (root, mut is_whole) = (&self.mender.schema.root, true);
        for wanted in self.names_of(|_, field| *field.ty.leaf() == Type::Float) {
            let mut config = self.config(Sample::First, &|names, _| wanted.starts_with(names));
            // SDKv2 looks at no value in a field whose relations are broken.
            let is_of_value =
                |complaint: &Complaint| matches!(complaint.demand(), Demand::OtherValue | Demand::WholeNumber);
            let is_mended = self.mender.mend_all_but(&mut config, std::slice::from_ref(&wanted), &is_of_value)?.is_ok();
            all_objects(root, &mut config, &mut |around, block, object| {
                if let Some([name]) = wanted.strip_prefix(around)
                    && let Some((field, value)) = block.find(name).zip(object.get_mut(name))
                {
                    each_leaf(&field.ty, value, &mut |leaf| *leaf = Literal::Number(Number::from_f64(1.5)));
                }
            });
            let is_int = self.complaints(&config)?.iter().any(|complaint| complaint.demand() == Demand::WholeNumber);
            self.learn(&wanted, |field| *field.ty.leaf_mut() = if is_int { Type::Int } else { Type::Float });
            is_whole &= is_int || is_mended;
        }
        Ok(is_whole)
    }

    fn learn(&mut self, names: &[Text], change: impl FnOnce(&mut Field)) {
        self.learnt.root.field_mut(names).filter(|field| !field.implicit).map(change);
    }

    /// All fields at once if the provider's plan code lets them be, and otherwise each by itself, with valid values.
    fn plans(&mut self) -> Result<Planned, String> {
        if self.plans_of(&|_| true, false)? {
            return Ok(Planned::Everything);
        } else if !self.plans_of(&|_| false, true)? {
            return Ok(Planned::Nothing);
        }
        let mut unplanned = 0;
        for alone in self.names_of(|names, _| names.len() == 1) {
            unplanned +=
                usize::from(unplanned < MOST_UNPLANNED_FIELDS && !self.plans_of(&|name| *name == alone[0], true)?);
        }
        Ok(if unplanned == 0 { Planned::Everything } else { Planned::Part })
    }

    fn plans_of(&mut self, scope: Scope, mends: bool) -> Result<bool, String> {
        let deepest = self.names_of(|names, _| scope(&names[0])).iter().map(Vec::len).max().unwrap_or(1);
        for depth in 0..deepest {
            let is_on_the_way = |names: &[Text], field: &Field| {
                scope(&names[0]) && names.len() <= depth && field.ty.innermost_block().is_some()
            };
            let config = self.mended(Sample::First, &is_on_the_way, mends)?;
            let Some(answer) = self.mender.plan(&config, None)? else { return Ok(false) };
            self.read_create(&config, answer.planned);
        }
        Ok((self.facts.replacements || self.replacements(scope, mends)?)
            && (self.learnt.sdk == Sdk::Sdkv2 || self.kept_state(scope, mends)?))
    }

    /// Only the values are mended, since no plan looks at relations.
    fn mended(
        &mut self,
        sample: Sample,
        wanted: &dyn Fn(&[Text], &Field) -> bool,
        mends: bool,
    ) -> Result<Literals, String> {
        let mut config = self.config(sample, wanted);
        if mends {
            // What cannot be mended may be nothing to the plan.
            let _ =
                self.mender.mend_all_but(&mut config, &[], &|complaint| complaint.demand() != Demand::OtherValue)?;
        }
        Ok(config)
    }

    /// What a create plans for a field that the config leaves out is its default, or shows that a block is computed.
    fn read_create(&mut self, config: &Literals, planned: Literal) {
        let (Literal::Map(mut planned), Schema { root, sdk, .. }) = (planned, self.mender.schema) else { return };
        let mut given = Vec::new();
        all_objects(root, &mut config.clone(), &mut |around, _, object| {
            given.extend(object.keys().map(|name| [around, std::slice::from_ref(name)].concat()))
        });
        all_objects(root, &mut planned, &mut |around, block, object| {
            let is_in_set = (1..=around.len())
                .any(|depth| root.field_at(&around[..depth]).is_some_and(|field| matches!(field.ty, Type::Set(_))));
            for field in block.declared().filter(|_| around.is_empty() || given.iter().any(|names| names == around)) {
                let names = [around, std::slice::from_ref(&field.name)].concat();
                let Some(value) =
                    object.get(&field.name).filter(|value| is_given(Some(value)) && !given.contains(&names))
                else {
                    continue;
                };
                let may_default =
                    field.presence == if *sdk == Sdk::Sdkv2 { Presence::Optional } else { Presence::OptionalComputed };
                // SDKv2 plans a zero for all that a set's element lacks.
                let is_filler = *sdk == Sdk::Sdkv2 && is_in_set && Property::verbatim(value).is_zero();
                match value {
                    Literal::Unknown if may_default && field.is_block() && *sdk == Sdk::Sdkv2 => {
                        self.learn(&names, |field| field.presence = Presence::OptionalComputed)
                    }
                    Literal::Unknown => {}
                    _ if may_default && field.ty.is_scalar() && !is_filler => {
                        self.learn(&names, |field| field.default = Some(value.clone()))
                    }
                    _ => {}
                }
            }
        });
    }

    /// The fields at which an update asks for a replacement.
    fn replaced(&mut self, before: &Literals, after: &Literals) -> Result<Option<Vec<Names>>, String> {
        let [prior, proposed] = [before, after].map(|config| self.as_state(config));
        Ok(self.mender.plan(after, Some([&prior, &proposed]))?.map(|answer| answer.replace))
    }

    fn as_state(&self, config: &Literals) -> Literals {
        let mut state = config.clone();
        state.extend(self.mender.schema.root.find(ID).map(|_| (ID.into(), RESOURCE_ID.into())));
        state
    }

    /// Changes every value, and the size of every collection of objects.
    fn replacements(&mut self, scope: Scope, mends: bool) -> Result<bool, String> {
        let root = &self.mender.schema.root;
        let in_scope = |names: &[Text], _: &Field| scope(&names[0]);
        let (before, mut after) =
            (self.mended(Sample::First, &in_scope, mends)?, self.mended(Sample::Second, &in_scope, mends)?);
        let mut wanted =
            self.names_of(|names, field| scope(&names[0]) && field.ty.is_sequence() && field.ty.nested().is_some());
        all_objects(root, &mut after, &mut |around, block, object| {
            for (name, value) in object.iter_mut() {
                let position =
                    wanted.iter().position(|names| names.strip_prefix(around) == Some(std::slice::from_ref(name)));
                if let (Some(position), Literal::List(items), Some(inner)) =
                    (position, value, block.find(name).and_then(|field| field.ty.nested()))
                {
                    wanted.swap_remove(position);
                    items.push(Literal::Map(Sample::First.object(inner, &|_, field| field.is_required())));
                }
            }
        });
        let Some(replaced) = self.replaced(&before, &after)? else { return Ok(false) };
        let can_force = |names: &Names| {
            root.field_at(names).is_some_and(|field| field.presence.is_settable() && !field.write_only)
                && *names != [ID]
        };
        for names in replaced.iter().filter(|names| can_force(names)) {
            let is_set = root.field_at(names).is_some_and(|field| matches!(field.ty, Type::Set(_)));
            let mut forcing = Vec::new();
            // A plan does not say which field inside a set it was.
            for inner in self.names_of(|inner, field| {
                is_set
                    && inner.len() > names.len()
                    && inner.starts_with(names)
                    && field.ty.leaf().is_scalar()
                    && !field.write_only
            }) {
                let before = self.config(Sample::First, &|names, _| inner.starts_with(names));
                let mut after = before.clone();
                all_objects(root, &mut after, &mut |around, block, object| {
                    if let Some([name]) = inner.strip_prefix(around) {
                        object.extend(block.find(name).map(|field| (name.clone(), Sample::Second.of(field))));
                    }
                });
                let Some(replaced) = self.replaced(&before, &after)? else { return Ok(false) };
                forcing.extend(replaced.contains(names).then_some(inner));
            }
            forcing.extend(forcing.is_empty().then(|| names.clone()));
            forcing.iter().for_each(|names| self.learn(names, |field| field.force_new = true));
        }
        Ok(true)
    }

    /// The framework makes each computed field unknown in an update, unless it uses its state.
    fn kept_state(&mut self, scope: Scope, mends: bool) -> Result<bool, String> {
        let Schema { root, sdk, .. } = self.mender.schema;
        let is_configured = |names: &[Text], field: &Field| scope(&names[0]) && !field.is_computed();
        let (before, after) =
            (self.mended(Sample::First, &is_configured, mends)?, self.mended(Sample::Second, &is_configured, mends)?);
        let mut computed = Vec::new();
        let [prior, proposed] = [&before, &after].map(|config| {
            let mut state = self.as_state(config);
            all_objects(root, &mut state.clone(), &mut |around, block, _| {
                for field in block.declared().filter(|field| field.is_computed() && field.name != ID) {
                    let names = [around, std::slice::from_ref(&field.name)].concat();
                    set(root, &mut state, &names);
                    computed.push(names);
                }
            });
            complete(root, &mut state, *sdk);
            state
        });
        let Some(answer) = self.mender.plan(&after, Some([&prior, &proposed]))? else { return Ok(false) };
        let Literal::Map(mut planned) = answer.planned else { return Ok(false) };
        all_objects(root, &mut planned, &mut |around, _, object| {
            for (name, _) in
                object.iter().filter(|(_, value)| before != after && !matches!(value, Literal::Unknown | Literal::Null))
            {
                let names = [around, std::slice::from_ref(name)].concat();
                self.learn(&names, |field| {
                    if computed.contains(&names)
                        && field.default.is_none()
                        && !field.plan_modifiers.contains(&PlanModifier::UseStateForUnknown)
                    {
                        field.plan_modifiers.push(PlanModifier::UseStateForUnknown);
                    }
                });
            }
        });
        Ok(true)
    }
}
