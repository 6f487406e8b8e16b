//! Which entries of a detailed diff are shown as the reason for a replacement. The plan says which fields force it, but
//! SDKv2's half goes by the schema's ForceNew flags, and the framework's passes over what lies inside a set.
//!
//! Upstream: `propertyPathTriggersReplacement` in bridge `pkg/tfbridge/property_path.go`.
//! Upstream: `promoteDetailedDiffForReplacePaths` in bridge `pkg/pf/tfbridge/provider_diff.go`.

use crate::bridge::Bridge;
use crate::case::{Change, ChangeKind};
use crate::proposal::forcing_fields;
use crate::provider::Plan;
use crate::pulumi::Verdict;
use crate::quirk::Quirk;
use crate::schema::{PlanModifier, Sdk, Type};
use crate::value::{Path, Value};

/// `changes` come marked by the schema's flags.
pub fn marked(bridge: &Bridge, changes: Vec<Change>, prior: &Value, plan: &Plan, verdict: Verdict) -> Vec<Change> {
    let root = bridge.root();
    let mark = |test: &dyn Fn(&Change) -> bool| {
        Vec::from_iter(changes.iter().map(|change| Change { replaces: test(change), ..change.clone() }))
    };
    if verdict != Verdict::Replace {
        return mark(&|_| false);
    }
    let forcing = forcing_fields(root.block, prior, plan).unwrap_or_default();
    let real = match bridge.schema().bridged_as() {
        Sdk::Sdkv2 => changes.clone(),
        Sdk::Framework => {
            let is_inside_set = |path: &Path| {
                let asks = |modifier: &PlanModifier| *modifier != PlanModifier::UseStateForUnknown;
                let field = root.block.fields_along(path).pop();
                field.is_some_and(|field| {
                    matches!(field.ty, Type::Set(_)) && !field.force_new && !field.plan_modifiers.iter().any(asks)
                })
            };
            let usable: Vec<_> =
                forcing.iter().filter(|path| !is_inside_set(path)).map(|path| root.pulumi_path(path)).collect();
            mark(&|change| usable.iter().any(|path| change.path.starts_with(path)))
        }
    };
    let forcing: Vec<_> = forcing.iter().map(|path| root.pulumi_path(path)).collect();
    let is_reason = |change: &Change| forcing.iter().any(|path| path.overlaps(&change.path));
    let misleads =
        !real.iter().any(|change| change.replaces) || real.iter().any(|change| change.replaces && !is_reason(change));
    if !misleads || forcing.is_empty() || bridge.switches.fires(Quirk::ReplacementShownElsewhere) {
        return real;
    }
    let mut correct = mark(&is_reason);
    let unlisted = forcing.into_iter().filter(|path| !changes.iter().any(|change| change.path.overlaps(path)));
    correct.extend(unlisted.map(|path| Change { path, kind: ChangeKind::Update, replaces: true }));
    correct
}
