//! A step as `Pulumi.yaml`.

use super::{PROVIDER, Subject};
use crate::case::Op;
use crate::engine::yaml::{self, Part};
use crate::oracle::Evidence;
use crate::value::Segment;

pub fn project(subject: &Subject, index: usize) -> String {
    let program = subject.configuring(index).map(|configuring| {
        subject.with_names(configuring, |root| {
            // The CLI does not print a resource's outputs unless the program exports them.
            let shows_leak =
                index == subject.divergence.step && subject.divergence.evidence == Evidence::SecretInOutputs;
            let exported = match subject.divergence.path.segments() {
                [Segment::Key(name), ..] if shows_leak => root.by_terraform_name(name).map(|field| field.name),
                _ => None,
            };
            let step = &subject.case.steps[configuring];
            yaml::project(
                PROVIDER,
                &[Part { provider: PROVIDER, prefix: "", index: configuring, step, root, exported }],
            )
        })
    });
    subject.heading(index, "pulumi", arguments) + &program.unwrap_or_else(|| yaml::project(PROVIDER, &[]))
}

fn arguments(op: Op) -> &'static str {
    match op {
        Op::Up | Op::Destroy | Op::Lookup | Op::Configure => "up",
        Op::Refresh => "refresh",
        Op::Import => "import repro:index/resource:Resource auto id0",
    }
}
