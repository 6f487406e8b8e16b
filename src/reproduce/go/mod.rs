//! The Go test: `repro_test.go`, with the harness and the module that it needs.

mod assertion;
mod framework;
mod harness;
mod module;
mod provider;
mod sdkv2;
mod syntax;
mod values;

use super::{File, Subject, one_line};
use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Handover, Op, RESOURCE_ID};
use crate::engine::MODULE;
use crate::engine::go_test::TEST_FILE;
use crate::pulumi::{secret_names, written};
use crate::schema::{Packaging, Schema, Sdk};
use crate::sorted::SortedSet;
use crate::value::{Properties, Property, Text};
use syntax::{Expr, code, flag, list, record, string};

const SDKV2: &str = "github.com/hashicorp/terraform-plugin-sdk/v2";
const FRAMEWORK: &str = "github.com/hashicorp/terraform-plugin-framework";

pub fn files(subject: &Subject) -> Vec<File> {
    let needs_it = |schema: &Schema| {
        schema.sdk == Sdk::Framework || schema.flags.typed || schema.flags.packaging != Packaging::Linked
    };
    let with_framework = subject.steps().iter().any(|step| needs_it(subject.case.schema_of(step)));
    let mut files = vec![
        File { name: TEST_FILE.into(), text: test(subject) },
        File { name: "go.mod".into(), text: module::go_mod(subject.release, subject.pins) },
    ];
    files.extend(harness::files(subject.pins, with_framework));
    files
}

fn test(subject: &Subject) -> String {
    let used: SortedSet<_> = subject.steps().iter().map(|step| step.schema).collect();
    let variable = |schema: usize| if used.len() == 1 { "release".into() } else { format!("release{schema}") };
    let declared = |&schema: &usize| {
        provider::declaration(&subject.case.schemas[schema], subject.case.steps[0].op.role(), subject.pins)
    };
    let providers: Vec<_> = used.iter().map(|schema| (variable(*schema), declared(schema))).collect();

    let mut body = String::new();
    let mut qualifiers = SortedSet::new();
    for (name, provider) in &providers {
        provider.note_qualifiers(&mut qualifiers);
        body += &format!("\t{name} := {}\n", provider.broken(1));
    }
    body += "\n\tlast := play(t,\n";
    for (index, taken) in subject.steps().iter().enumerate() {
        let stored = subject.stored_after(index);
        if let Some(older) = subject.state_from.filter(|_| stored.is_some()) {
            body += &format!("\t\t// The bridge at {} took this step, and stored this.\n", one_line(older));
        }
        let step = step(subject, index, &variable(taken.schema), stored);
        step.note_qualifiers(&mut qualifiers);
        body += &format!("\t\t{},\n", step.fitted(2, 0));
    }
    let (observation, behaviour) = assertion::of(subject);
    body += &format!("\t)\n\n\texpect(t, {}, {})\n", observation.flat(), behaviour.broken(1));

    let imports = qualifiers.iter().filter_map(|name| import(name)).chain(["\"testing\"".into()]);
    let (imports, name) = (syntax::imports(imports), test_name(subject.id));
    format!(
        "package repro\n\n{imports}\n\
         // {name} asserts what Terraform does.\n//\n\
         // It reproduces {id} on the bridge at {release}:\n//\n//\tgo test -mod=mod\n\
         func {name}(t *testing.T) {{\n{body}}}\n",
        id = one_line(subject.id),
        release = one_line(subject.release),
    )
}

fn step(subject: &Subject, index: usize, provider: &str, stored: Option<&Handover>) -> Expr {
    let step = &subject.case.steps[index];
    let schema = subject.case.schema_of(step);
    let op = match step.op {
        Op::Up => "up",
        Op::Refresh => "refresh",
        Op::Import => "importing",
        Op::Destroy => "destroy",
        Op::Lookup => "lookup",
        Op::Configure => "configure",
    };
    // Two inputs with one name would not compile.
    let has_inputs =
        step.op.has_config() && step.op != Op::Import && !subject.traces.pulumi.steps[index].view.naming.has_namesakes;
    let inputs = has_inputs.then(|| values::object(&subject.inputs(index)));
    let is_encoded = |name: &&Text| {
        subject.with_names(index, |root| root.by_pulumi_name(name).is_some_and(|field| !field.is_text()))
    };
    let given = if step.json_encoded { subject.inputs(index) } else { Default::default() };
    let adopted = step.stored.as_ref().map(|stored| Handover {
        id: RESOURCE_ID.into(),
        inputs: Properties::verbatim(&stored.inputs),
        outputs: Properties::verbatim(&stored.outputs),
    });
    let ignored = step.ignore_changes.iter().map(|path| list("", values::segments(&subject.pulumi_path(index, path))));
    let secret_names = if step.op == Op::Up { subject.with_names(index, secret_names) } else { Vec::new() };
    let secret_names = list("[]string", secret_names.iter().map(|name| string(name)));
    record(
        "step",
        [
            ("op", Some(code(op))),
            ("provider", Some(code(provider))),
            ("inputs", inputs),
            ("ignoreChanges", list("[]keyPath", ignored).unless_empty()),
            ("writes", values::writes(schema.sdk, &schema.root, &step.writes).unless_empty()),
            ("fail", step.fail.map(|when| code(format!("provider.{when:?}")))),
            ("timeoutMinutes", step.timeout.map(code)),
            ("withoutRawState", flag(step.without_raw_state)),
            ("terraformOnly", flag(step.automatic)),
            ("secretNames", secret_names.unless_empty()),
            ("untyped", flag(step.json_encoded || subject.with_names(index, |root| written::is_untyped(root, step)))),
            ("asJSON", list("[]string", given.keys().filter(is_encoded).map(|name| string(name))).unless_empty()),
            ("stored", stored.or(adopted.as_ref()).map(entry)),
        ],
    )
}

fn entry(stored: &Handover) -> Expr {
    let object = |all: &Properties| Some(values::literal(&written::literal(&Property::Object(all.clone()))));
    let id = Some(string(&stored.id));
    record("&entry", [("id", id), ("inputs", object(&stored.inputs)), ("outputs", object(&stored.outputs))])
}

fn test_name(id: &str) -> String {
    let words = id.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    // `TestMain` means something else to Go.
    if matches!(name.as_str(), "" | "Main") { format!("Test{name}Finding") } else { format!("Test{name}") }
}

/// The import for the name of a package in a schema's code.
fn import(name: &str) -> Option<String> {
    let path = match name {
        "rschema" => return Some(format!("rschema \"{FRAMEWORK}/resource/schema\"")),
        "provider" => format!("{MODULE}/provider"),
        "tfbridge" => format!("{BRIDGE_MODULE}/pkg/tfbridge"),
        "schema" | "validation" => format!("{SDKV2}/helper/{name}"),
        "attr" | "path" | "types" => format!("{FRAMEWORK}/{name}"),
        "validator" => format!("{FRAMEWORK}/schema/validator"),
        _ if name.ends_with("validator") => format!("{FRAMEWORK}-validators/{name}"),
        _ if name.ends_with("planmodifier") || name.ends_with("default") => {
            format!("{FRAMEWORK}/resource/schema/{name}")
        }
        _ => return None,
    };
    Some(format!("\"{path}\""))
}
