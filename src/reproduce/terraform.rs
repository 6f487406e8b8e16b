//! A step as `main.tf`.

use super::{PROVIDER, Subject};
use crate::case::Op;
use crate::engine::hcl::{self, LATER_ADDRESS};
use crate::terraform::with_supplied_values;

pub fn config(subject: &Subject, index: usize) -> String {
    // The provider is attached rather than installed, so its host is never contacted.
    let mut blocks = format!(
        "terraform {{\nrequired_providers {{\n{PROVIDER} = {{ source = \"example.invalid/local/{PROVIDER}\" }}\n}}\n}}\n"
    );
    if let Some(configuring) = subject.configuring(index) {
        let case = with_supplied_values(subject.case);
        let step = &case.steps[configuring];
        let resource = hcl::of_step(PROVIDER, &format!("{PROVIDER}_resource"), &case.schema_of(step).root, step);
        if resource.contains(LATER_ADDRESS) {
            blocks += &format!(
                "# Replaced in each step, so that [VALUE][{LATER_ADDRESS}.output] is unknown until the apply.\n\
                 resource \"terraform_data\" \"later\" {{\ninput = 0\ntriggers_replace = {configuring}\n}}\n"
            );
        }
        blocks += &resource;
    }
    subject.heading(index, "tofu", arguments) + &indented(&blocks)
}

fn arguments(op: Op) -> &'static str {
    match op {
        Op::Up | Op::Import | Op::Destroy | Op::Lookup | Op::Configure => "apply -refresh=false",
        Op::Refresh => "apply -refresh-only",
    }
}

/// An expression is always on one line, so only blocks open or close at the end of one.
fn indented(blocks: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for line in blocks.lines() {
        if depth == 0 && text.ends_with("}\n") {
            text.push('\n');
        }
        depth -= usize::from(line == "}");
        text += &format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
    }
    text
}
