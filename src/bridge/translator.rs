//! The translator as the Pulumi engine calls it.
//!
//! Upstream: none (dispatches each call to the SDKv2 or framework half).

use std::rc::Rc;
use std::sync::Arc;

use super::framework::Source;
use super::outputs::Origin;
use super::release::Release;
use super::{Bridge, Bridged, Kept, declared, framework, names, naming, reading, sdkv2, stateless, type_check};
use crate::case::Script;
use crate::case::{CallKind, Fail};
use crate::provider::{Memory, ProviderModel};
use crate::pulumi::{Counterfactual, Diff, Provider, Reading, Record, Reply, Resource, UpdateRequest, Verdict};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Naming, Schema, Sdk};
use crate::value::{Memo, Phase, Properties, Value};

pub struct Translator<'case> {
    switches: &'case Switches,
    provider_memory: Rc<Memory>,
    releases: Memo<(*const Schema, Namesakes), Rc<Release>>,
    pub(super) step: Option<Bridge<'case>>,
}

#[derive(PartialEq)]
enum Namesakes {
    Kept,
    Renamed,
}

impl<'case> Translator<'case> {
    pub fn new(switches: &'case Switches) -> Self {
        Self::with_memory(switches, Rc::default())
    }

    pub fn with_memory(switches: &'case Switches, provider_memory: Rc<Memory>) -> Self {
        Self { switches, provider_memory, releases: Memo::default(), step: None }
    }

    fn bridge(&mut self) -> &mut Bridge<'case> {
        self.step.as_mut().expect("the engine begins a step before it calls the provider")
    }
}

impl<'case> Provider<'case> for Translator<'case> {
    type Private = Kept<'case>;

    fn begin(&mut self, schema: &'case Schema, script: Script<'case>) -> Reply<Arc<Naming>> {
        let mut release = self.releases.recall((schema, Namesakes::Kept), |_| Rc::new(Release::new(naming(schema))));
        if release.naming.has_namesakes && !self.switches.fires(Quirk::FieldsShareName) {
            let renamed = |_: &_| Rc::new(Release::new(names::without_namesakes(&release.naming)));
            release = self.releases.recall((schema, Namesakes::Renamed), renamed);
        }
        let provider = ProviderModel::with_memory(schema, script, self.provider_memory.clone());
        let naming = release.naming.clone();
        let switches = self.switches;
        self.step = Some(Bridge::new(switches, provider, release));
        Ok(naming)
    }

    fn check(&mut self, old_inputs: Option<&Properties>, new_inputs: &Properties) -> Reply<Properties> {
        let bridge = self.bridge();
        bridge.checked = Some(new_inputs.clone());
        bridge.type_warning = bridge.type_warning.take().or_else(|| type_check::warning(bridge, new_inputs));
        bridge.check(old_inputs, new_inputs)
    }

    fn diff(&mut self, change: &UpdateRequest<Self::Private>) -> Reply<Diff> {
        let bridge = self.bridge();
        let planned = bridge.plan_change(change)?;
        let (verdict, changes) = match bridge.schema().bridged_as() {
            Sdk::Sdkv2 => sdkv2::judge(bridge, change, &planned)?,
            Sdk::Framework => framework::judge(bridge, change, &planned)?,
        };
        // No Update follows, so this is the only place to notice that the plan has changed since the preview.
        if verdict == Verdict::Same {
            bridge.keep_to_preview(&planned.prior, &planned.plan.state)?;
        }
        Ok(Diff {
            verdict,
            changes,
            deletes_first: verdict == Verdict::Replace && bridge.deletes_first(change.new_inputs),
        })
    }

    fn create(&mut self, inputs: &Properties, phase: Phase) -> Reply<Bridged<'case>> {
        let bridge = self.bridge();
        let planned = match bridge.schema().bridged_as() {
            Sdk::Sdkv2 => {
                sdkv2::plan_creation(bridge, inputs).map_err(|failure| sdkv2::unless_refused(bridge, failure))?
            }
            Sdk::Framework => bridge.config(inputs).and_then(|config| framework::plan(bridge, Value::Null, config))?,
        };
        bridge.carry_out(planned, inputs, phase)
    }

    fn update(&mut self, change: &UpdateRequest<Self::Private>, phase: Phase) -> Reply<Bridged<'case>> {
        let bridge = self.bridge();
        let planned = bridge.plan_change(change)?;
        Ok(Resource { id: change.resource.id.clone(), ..bridge.carry_out(planned, change.new_inputs, phase)? })
    }

    fn delete(&mut self, resource: &Bridged<'case>, _inputs: &Properties) -> Reply<()> {
        let bridge = self.bridge();
        let prior = match bridge.schema().bridged_as() {
            Sdk::Sdkv2 => bridge.prior(resource)?,
            Sdk::Framework => framework::state_to_delete(bridge, resource)?,
        };
        Ok(bridge.provider.delete(&prior)?)
    }

    fn refresh(&mut self, resource: &Bridged<'case>, inputs: &Properties) -> Reply<Option<Reading<Self::Private>>> {
        let bridge = self.bridge();
        let prior = bridge.prior(resource)?;
        if bridge.schema().bridged_as() == Sdk::Sdkv2 {
            sdkv2::survey_stored_inputs(bridge, inputs)?;
        }
        let Some(read) = bridge.read(&prior, inputs, Source::Refresh)? else { return Ok(None) };
        Ok(Some(reading::refreshed(bridge, inputs, &resource.private.stored, &prior, read)))
    }

    fn import(&mut self, id: &str) -> Reply<Option<Reading<Self::Private>>> {
        let bridge = self.bridge();
        let resource = bridge.read(&bridge.provider.import(id), &Properties::default(), Source::Import)?;
        Ok(resource.map(|resource| reading::imported(bridge, resource)))
    }

    fn invoke(&mut self, arguments: &Properties) -> Reply<Properties> {
        stateless::invoke(self.bridge(), arguments)
    }

    fn check_config(&mut self, _old: Option<&Properties>, new: &Properties) -> Reply<Properties> {
        stateless::check_config(self.bridge(), new)
    }

    /// Only an override that no case has makes a setting replace the provider.
    fn diff_config(&mut self, _old: &Properties, new: &Properties) -> Reply<Verdict> {
        stateless::unfolded(self.bridge(), new).map(|_| Verdict::Undecided)
    }

    fn configure(&mut self, settings: &Properties) -> Reply<()> {
        stateless::configure(self.bridge(), settings)
    }

    fn adopt(&mut self, outputs: &Properties) -> Bridged<'case> {
        Kept::adopt(self.bridge(), outputs)
    }

    fn forget_raw_state(private: &mut Kept) {
        private.has_delta = false;
    }

    fn finish(&mut self) -> Record {
        let bridge = self.bridge();
        Record {
            misdeclared: declared::misdeclared(bridge),
            messages: bridge.type_warning.take().into_iter().collect(),
            calls: std::mem::take(&mut bridge.provider.calls),
            ..Record::default()
        }
    }
}

impl<'case> Counterfactual<'case, Self> for Translator<'case> {
    fn foresee(translator: &mut Self, inputs: &Properties) {
        translator.bridge().foreseen = Some(inputs.without_secrets());
    }

    fn restate(translator: &mut Self, resource: &Bridged<'case>) -> Reply<Option<Bridged<'case>>> {
        let (bridge, stored) = (translator.bridge(), &resource.private.stored);
        let made = |kind| bridge.provider.calls.get(kind).is_some();
        let answers = bridge.provider.script.fail == Some(Fail::Late) || bridge.schema().sdk == Sdk::Sdkv2;
        if bridge.provider.script.fail.is_some() && answers && (made(CallKind::Create) || made(CallKind::Update)) {
            // The state is the provider's latest word.
            return Ok(None);
        }
        let prior = match &bridge.last_change {
            Some((_, planned)) if bridge.provider.script.fail.is_none() => planned.prior.clone(),
            _ => {
                // No real bridge makes this call.
                let calls = bridge.provider.calls.clone();
                let prior = bridge.prior(resource);
                bridge.provider.calls = calls;
                prior?
            }
        };
        let is_outdated = !std::ptr::eq(stored.schema, bridge.schema()) || stored.state != prior;
        let restates = is_outdated && !bridge.switches.fires(Quirk::NoOpKeepsOldState);
        restates.then(|| bridge.resource(bridge.provider.stored(prior), &resource.outputs, Origin::State)).transpose()
    }

    fn excuses_inputs(translator: &mut Self) -> bool {
        translator.bridge().has_no_valid_inputs.get()
    }
}
