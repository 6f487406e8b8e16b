//! The `inputs` oracle: a refresh or an import stored inputs that it should not have.

use super::{Evidence, Pairing, Severity, class, difference, shaped};
use crate::case::{Class, Op, PulumiStep, TerraformStep};
use crate::provider::sdkv2::equivalent;
use crate::value::{Path, Properties};

/// `earlier` is the step before, if it ran on the same release of the provider.
pub fn compare(pairing: &mut Pairing, earlier: Option<(&TerraformStep, &PulumiStep)>) {
    // An import only warns of it, and a refresh does not look. A later step that fails is a divergence of its own.
    if pairing.pulumi.view.inputs_rejected {
        pairing.report(Severity::Advisory, Class::Other, Path::default(), Evidence::InputsRejected);
    }
    let Some((terraform_before, pulumi_before)) = earlier.filter(|_| pairing.step.op == Op::Refresh) else { return };
    let states = terraform_before.view.state.as_ref().zip(pairing.terraform.view.state.as_ref());
    let inputs = pulumi_before.view.inputs.as_ref().zip(pairing.pulumi.view.inputs.as_ref());
    // Drift is whatever Terraform finds changed, beyond a null for a zero.
    let Some((old, new)) = inputs.filter(|_| states.is_some_and(|(before, after)| equivalent(before, after))) else {
        return;
    };

    let (before, after) = (shaped::from_pulumi(pairing.root, Some(old)), shaped::from_pulumi(pairing.root, Some(new)));
    for (path, before, after) in difference::between(&before, &after) {
        let class = class::of(pairing.root, &path, before, after);
        pairing.report(
            Severity::Value,
            class,
            path,
            Evidence::InputsChanged { before: before.clone(), after: after.clone() },
        );
    }
    let plain = |inputs: &Properties| inputs.without_secrets().without(&|_, value| value.is_null());
    if before == after && plain(old) != plain(new) {
        pairing.report(Severity::Advisory, Class::Set, Path::default(), Evidence::InputsReordered);
    }
}
