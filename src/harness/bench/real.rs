//! The same stages on a real bridge. It does none of them alone, so each is the call that has the least besides.

use std::cell::RefCell;

use super::{Run, Stage, VALID, Workload, run};
use crate::engine::{BridgeChoice, Engines, Pair, Probe, Setup, TerraformChoice};
use crate::pulumi::{Provider, UpdateRequest};
use crate::value::Phase;

pub struct RealBridge {
    probe: RefCell<Probe>,
    engines: RefCell<Engines>,
}

impl RealBridge {
    /// A release, or the folder of a checkout.
    pub fn start(bridge: &str) -> Result<Self, String> {
        let bridge: BridgeChoice = bridge.parse()?;
        let setup = Setup::unmeasured(Pair { bridge: bridge.real(), terraform: TerraformChoice::Model })
            .map_err(|error| error.0)?;
        let started = setup.probe().and_then(|probe| Ok(Self { probe: probe.into(), engines: setup.start()?.into() }));
        started.map_err(|error| error.0)
    }

    pub fn prepare<'a>(&'a self, workload: &'a Workload, stage: Stage) -> Run<'a> {
        if matches!(stage, Stage::WholeCase) {
            return run(|| self.engines.borrow_mut().pulumi(&[&workload.case]).expect(VALID).remove(0).expect(VALID));
        }
        let (case, mut probe) = (&workload.case, self.probe.borrow_mut());
        probe.begin(&case.schemas[0], case.steps[1].script()).expect(VALID);
        let [old, new] = [0, 1].map(|step| probe.check(None, &workload.written(step)).expect(VALID).without_secrets());
        let mut resource = probe.create(&old, Phase::Apply).expect(VALID);
        resource.outputs = resource.outputs.without_secrets();
        let written = workload.written(1);
        run(move || {
            let change = UpdateRequest { resource: &resource, old_inputs: &old, new_inputs: &new, ignore_changes: &[] };
            let reply = match stage {
                Stage::InputsToTerraform => probe.create(&new, Phase::Preview).map(drop),
                Stage::StateToPulumi => probe.refresh(&resource, &old).map(drop),
                Stage::Defaults => probe.check(Some(&old), &written).map(drop),
                Stage::Diff => probe.diff(&change).map(drop),
                Stage::Plan | Stage::WholeCase => probe.update(&change, Phase::Preview).map(drop),
            };
            reply.expect(VALID)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quirk::Release;

    #[test]
    #[ignore = "needs Go"]
    fn every_stage_of_every_small_shape_runs_on_the_real_bridge() {
        let bridge = RealBridge::start(&Release::newest().to_string()).unwrap();
        for workload in Workload::all().filter(|workload| workload.size <= 10) {
            let trace = bridge.engines.borrow_mut().pulumi(&[&workload.case]).unwrap().remove(0).unwrap();
            assert!(trace.steps.iter().all(|step| step.error.is_none()) && trace.steps.len() == 4, "{}", workload.name);
            Stage::all().iter().for_each(|&stage| bridge.prepare(&workload, stage)());
        }
    }
}
