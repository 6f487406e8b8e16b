//! A step as `Pulumi.yaml`.

use super::{PROVIDER, Subject, program, quoted};
use crate::case::{Op, RESOURCE_NAME, Role};
use crate::value::Literal;

/// Words that YAML 1.1 reads as something other than a string.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

enum Node {
    Scalar(String),
    Sequence(Vec<Node>),
    Mapping(Vec<(String, Node)>),
}

/// What a program needs besides its resource, gathered while its values are written.
struct Extras {
    step: usize,
    /// A resource for each unknown, whose output is its input.
    resources: Vec<(String, Node)>,
    /// Keys that would otherwise call a built-in function.
    variables: Vec<(String, Node)>,
}

pub fn project(subject: &Subject, index: usize) -> String {
    let mut document =
        vec![("name".into(), Node::Scalar(PROVIDER.into())), ("runtime".into(), Node::Scalar("yaml".into()))];
    // Pulumi imports without a program.
    if let Some(step) = subject.configuring(index).filter(|&step| subject.case.steps[step].op != Op::Import) {
        let mut extras = Extras { step, resources: Vec::new(), variables: Vec::new() };
        let inputs = program::inputs(subject, step);
        let inputs = inputs.iter().map(|(name, value)| (key(name), extras.value(value))).collect();
        let taken = &subject.case.steps[step];
        let Extras { mut resources, mut variables, .. } = extras;
        match taken.op.role() {
            Role::Resource => {
                let mut entries = resource("resource:Resource", inputs);
                entries.extend(options(subject, step).map(|options| ("options".into(), options)));
                resources.insert(0, (RESOURCE_NAME.into(), Node::Mapping(entries)));
            }
            Role::ProviderConfig => {
                let entries = vec![
                    ("type".into(), Node::Scalar(format!("pulumi:providers:{PROVIDER}"))),
                    ("properties".into(), Node::Mapping(inputs)),
                ];
                resources.push(("explicit".into(), Node::Mapping(entries)));
            }
            Role::DataSource => {
                let function = Node::Scalar(format!("{PROVIDER}:index/getResource:getResource"));
                let call =
                    Node::Mapping(vec![("function".into(), function), ("arguments".into(), Node::Mapping(inputs))]);
                variables.push(("found".into(), Node::Mapping(vec![("fn::invoke".into(), call)])));
                document
                    .push(("outputs".into(), Node::Mapping(vec![("found".into(), Node::Scalar("${found}".into()))])));
            }
        }
        if !variables.is_empty() {
            document.push(("variables".into(), Node::Mapping(variables)));
        }
        document.push(("resources".into(), Node::Mapping(resources)));
    }
    subject.heading(index, "pulumi", arguments) + &Node::Mapping(document).lines().join("\n") + "\n"
}

fn options(subject: &Subject, step: usize) -> Option<Node> {
    let ignored: Vec<_> = program::ignored(subject, step).iter().map(|path| string(path)).collect();
    let timeouts = |minutes| {
        Node::Mapping(["create", "update"].map(|kind| (kind.into(), Node::Scalar(format!("{minutes}m")))).into())
    };
    let options = [
        (!ignored.is_empty()).then(|| ("ignoreChanges".into(), Node::Sequence(ignored))),
        subject.case.steps[step].timeout.map(|minutes| ("customTimeouts".into(), timeouts(minutes))),
    ];
    options.iter().any(Option::is_some).then(|| Node::Mapping(options.into_iter().flatten().collect()))
}

fn arguments(op: Op) -> &'static str {
    match op {
        Op::Up | Op::Destroy | Op::Lookup | Op::Configure => "up",
        Op::Refresh => "refresh",
        Op::Import => "import repro:index/resource:Resource auto id0",
    }
}

fn resource(member: &str, properties: Vec<(String, Node)>) -> Vec<(String, Node)> {
    vec![
        ("type".into(), Node::Scalar(format!("{PROVIDER}:index/{member}"))),
        ("properties".into(), Node::Mapping(properties)),
    ]
}

impl Extras {
    fn value(&mut self, literal: &Literal) -> Node {
        match literal {
            Literal::Null | Literal::TypedNull(_) | Literal::Unknown => Node::Scalar("null".into()),
            Literal::Bool(flag) => Node::Scalar(flag.to_string()),
            Literal::Number(number) => Node::Scalar(number.to_string()),
            Literal::String(text) => string(text),
            Literal::List(items) => Node::Sequence(items.iter().map(|item| self.value(item)).collect()),
            Literal::Map(entries) => Node::Mapping(match program::asset(entries) {
                Some(text) => vec![("fn::stringAsset".into(), self.value(text))],
                None => entries.iter().map(|(name, value)| (self.inner_key(name), self.value(value))).collect(),
            }),
            Literal::Secret(inner) => Node::Mapping(vec![("fn::secret".into(), self.value(inner))]),
            Literal::Later(inner) => {
                let entries = resource("later:Later", vec![("value".into(), self.value(inner))]);
                // Named after the step, so that it is new in each, and its output unknown in the preview.
                let name = format!("step{}Later{}", self.step, self.resources.len());
                self.resources.push((name.clone(), Node::Mapping(entries)));
                Node::Scalar(format!("${{{name}.value}}"))
            }
        }
    }

    /// Unlike a property's name, a key inside a value is an expression.
    fn inner_key(&mut self, name: &str) -> String {
        if !name.to_ascii_lowercase().starts_with("fn::") {
            return key(&name.replace('$', "$$"));
        }
        let variable = format!("key{}", self.variables.len());
        self.variables.push((variable.clone(), string(name)));
        format!("${{{variable}}}")
    }
}

fn string(text: &str) -> Node {
    Node::Scalar(quoted(&text.replace('$', "$$")))
}

fn key(name: &str) -> String {
    let plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.contains(&name.to_ascii_lowercase().as_str());
    if plain { name.into() } else { quoted(name) }
}

impl Node {
    fn lines(&self) -> Vec<String> {
        /// YAML finds the colon after a key only within this many characters.
        const LONGEST_KEY: usize = 1000;
        let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("  {line}"));
        let entry = |(key, value): &(String, Self)| {
            let mut lines =
                if key.len() > LONGEST_KEY { vec![format!("? {key}"), ":".into()] } else { vec![format!("{key}:")] };
            match value.inline() {
                Some(text) => *lines.last_mut().expect("there is a key") += &format!(" {text}"),
                None => lines.extend(indented(value.lines())),
            }
            lines
        };
        let item = |item: &Self| {
            let mut lines: Vec<_> = indented(item.lines()).collect();
            lines[0].replace_range(..1, "-");
            lines
        };
        match self {
            Self::Sequence(items) if !items.is_empty() => items.iter().flat_map(item).collect(),
            Self::Mapping(entries) if !entries.is_empty() => entries.iter().flat_map(entry).collect(),
            _ => self.inline().into_iter().map(Into::into).collect(),
        }
    }

    fn inline(&self) -> Option<&str> {
        match self {
            Self::Scalar(text) => Some(text),
            Self::Sequence(items) => items.is_empty().then_some("[]"),
            Self::Mapping(entries) => entries.is_empty().then_some("{}"),
        }
    }
}
