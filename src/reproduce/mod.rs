//! Reproducers: files with which a maintainer sees a finding without bridgefuzz.

mod go;
mod leak;
mod pulumi;
mod terraform;
#[cfg(test)]
mod tests;

use crate::case::{Case, Handover, Op, Step};
use crate::engine::Traces;
pub use crate::engine::go_test::File;
use crate::oracle::Divergence;
use crate::pulumi::written;
use crate::quirk::Pins;
use crate::schema::{Named, Naming};
use crate::value::{Literals, Path, quoted};

/// The provider's name, on both sides. The Go harness has the same one.
const PROVIDER: &str = "repro";

pub struct Subject<'a> {
    pub id: &'a str,
    pub case: &'a Case,
    pub traces: &'a Traces,
    pub divergence: &'a Divergence,
    /// The release of the bridge to pin, such as `v3.137.0`.
    pub release: &'a str,
    pub pins: &'a Pins,
    /// The older bridge that ran step 0, if one did.
    pub state_from: Option<&'a str>,
}

/// The diverging step's config and program are at the top, and those of the steps before it in `steps/N/`.
pub fn files(subject: &Subject) -> Vec<File> {
    let mut files = go::files(subject);
    for index in 0..=subject.divergence.step {
        let folder = if index == subject.divergence.step { String::new() } else { format!("steps/{index}/") };
        files.push(File { name: format!("{folder}main.tf"), text: terraform::config(subject, index) });
        files.push(File { name: format!("{folder}Pulumi.yaml"), text: pulumi::project(subject, index) });
    }
    files
}

impl Subject<'_> {
    /// The steps up to and including the one that diverges.
    fn steps(&self) -> &[Step] {
        &self.case.steps[..=self.divergence.step]
    }

    /// The step whose config stands during a step. A refresh has none of its own, and that of
    /// another release of the provider may not be valid.
    fn configuring(&self, index: usize) -> Option<usize> {
        let steps = self.steps();
        let last = steps[..=index].iter().rposition(|step| step.op != Op::Refresh)?;
        (steps[last].op.has_config() && steps[last].schema == steps[index].schema).then_some(last)
    }

    /// What an older bridge stored in a step that it took in place of the one under test.
    fn stored_after(&self, index: usize) -> Option<&Handover> {
        let handed_over = self.state_from.is_some() && index < self.divergence.step;
        self.traces.pulumi.steps[index].view.handover.as_deref().filter(|_| handed_over)
    }

    /// Calls `read` with a step's fields under the names that the bridge gave them.
    fn with_names<T>(&self, index: usize, read: impl FnOnce(Named) -> T) -> T {
        let schema = self.case.schema_of(&self.case.steps[index]);
        let given = &self.traces.pulumi.steps[index].view.naming;
        // A bridge that fails as it starts gives no names.
        let naming: &Naming = if given.fields.is_empty() { &crate::bridge::naming(schema) } else { given };
        read(Named { block: &schema.root, naming })
    }

    fn inputs(&self, index: usize) -> Literals {
        self.with_names(index, |root| written::inputs(root, &self.case.steps[index].config))
    }

    fn pulumi_path(&self, index: usize, path: &Path) -> Path {
        self.with_names(index, |root| written::path(root, path))
    }

    /// The comment on top of a step's file, for a CLI that takes each kind of step with these arguments.
    fn heading(&self, index: usize, cli: &str, arguments: fn(Op) -> &'static str) -> String {
        let last = self.divergence.step;
        let mut lines = vec![format!("{}: step {index}.", one_line(self.id))];
        if index == last {
            lines.push("Pulumi departs from Terraform in the last of these steps:".into());
            lines.extend(self.steps().iter().enumerate().map(|(position, step)| {
                let folder = if position == last { ".".into() } else { format!("steps/{position}") };
                format!("  {position}. {folder:<9} {cli} {}", arguments(step.op))
            }));
            lines.push("The provider is in repro_test.go. This serves it and takes the steps:".into());
            lines.push(format!("  go test -mod=mod -v -cli={cli}"));
        } else {
            lines.push(format!("  {cli} {}", arguments(self.case.steps[index].op)));
        }
        let writes = &self.case.steps[index].writes;
        if !writes.is_empty() {
            let json = serde_json::to_string(writes).expect("literals are JSON");
            lines.push(format!("In this step the provider sets {}", one_line(&json)));
        }
        let traits = self.case.steps[index].rare_traits();
        lines.extend((!traits.is_empty()).then(|| format!("Also in this step: {}.", traits.join(", "))));
        lines.iter().map(|line| format!("# {line}\n")).collect::<String>() + "\n"
    }
}

/// Text for a line comment in any of the languages: printable ASCII, so nothing can end the line.
fn one_line(text: &str) -> String {
    let printable = |letter: char| match letter {
        ' '..='~' => letter.to_string(),
        _ => letter.escape_default().to_string(),
    };
    text.chars().map(printable).collect()
}
