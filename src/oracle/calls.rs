//! The `provider-input` oracle: the provider's own code was given something else.

use strum::VariantArray;

use super::path_set::PathSet;
use super::{Evidence, Pairing, Severity, class, difference};
use crate::case::{CallKind, Class, Outcome};
use crate::value::Path;

/// One of the raw values in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum View {
    Config,
    Plan,
    Prior,
}

pub fn compare(pairing: &mut Pairing) {
    let both_ok = pairing.terraform.outcome == Outcome::Ok && pairing.pulumi.outcome == Outcome::Ok;
    for &kind in CallKind::VARIANTS {
        let (terraform, pulumi) = match (pairing.terraform.calls.get(kind), pairing.pulumi.calls.get(kind)) {
            (Some(terraform), Some(pulumi)) => (terraform, pulumi),
            (terraform, pulumi) => {
                if kind == CallKind::Upgrade && both_ok && terraform.is_some() != pulumi.is_some() {
                    let evidence = Evidence::LoneUpgrade { under_pulumi: pulumi.is_some() };
                    pairing.report(Severity::Value, Class::Other, Path::default(), evidence);
                }
                continue;
            }
        };
        let in_config = difference::between(&terraform.config, &pulumi.config);
        // What a plan call is given as its plan is the config over again, merged with the state.
        let config_paths: PathSet = in_config.iter().map(|(path, ..)| path).collect();
        let echoes_config = |path: &Path| kind == CallKind::Plan && config_paths.covers(path);
        let views = [
            (View::Config, &in_config),
            (View::Plan, &difference::between(&terraform.plan, &pulumi.plan)),
            (View::Prior, &difference::between(&terraform.prior, &pulumi.prior)),
        ];
        for (view, differences) in views {
            for (path, terraform, pulumi) in differences {
                let raw_config_only = view == View::Config || (view == View::Plan && echoes_config(path));
                let severity = if raw_config_only { Severity::Advisory } else { Severity::Value };
                let class = class::of(pairing.root, path, terraform, pulumi);
                let evidence =
                    Evidence::Call { kind, view, terraform: (*terraform).clone(), pulumi: (*pulumi).clone() };
                pairing.report(severity, class, path.clone(), evidence);
            }
        }
    }
}
