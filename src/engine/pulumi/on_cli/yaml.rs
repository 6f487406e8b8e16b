//! Steps as `Pulumi.yaml`.

use crate::case::{Op, RESOURCE_NAME, Role, Step};
use crate::engine::write_property_path;
use crate::pulumi::written;
use crate::schema::Named;
use crate::value::{Literal, Text, quoted};

/// Words that YAML 1.1 reads as something other than a string.
const KEYWORDS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// TypeScript sends a null in a map, and YAML drops it. The provider's plugin reads this as null.
const NULL_ENTRY: &str = "(a null, which YAML would leave out)";

enum Node {
    Scalar(String),
    Sequence(Vec<Node>),
    Mapping(Vec<(String, Node)>),
}

/// One case's share of a program.
pub struct Part<'a> {
    pub provider: &'a str,
    /// Keeps its names in the program apart from those of other cases.
    pub prefix: &'a str,
    pub index: usize,
    pub step: &'a Step,
    pub root: Named<'a>,
    /// An output of the resource that is to be an output of the stack.
    pub exported: Option<&'a Text>,
}

#[derive(Default)]
struct Sections {
    variables: Vec<(String, Node)>,
    resources: Vec<(String, Node)>,
    outputs: Vec<(String, Node)>,
}

struct Writer<'a> {
    part: &'a Part<'a>,
    sections: &'a mut Sections,
}

pub fn project(name: &str, parts: &[Part]) -> String {
    let mut sections = Sections::default();
    // Pulumi imports without a program, and destroys what a program lacks.
    for part in parts.iter().filter(|part| part.step.op.has_config() && part.step.op != Op::Import) {
        Writer { part, sections: &mut sections }.write();
    }
    let Sections { variables, resources, outputs } = sections;
    let head = [("name", name), ("runtime", "yaml")].map(|(key, value)| (key.into(), Node::Scalar(value.into())));
    let body = [("variables", variables), ("resources", resources), ("outputs", outputs)];
    let body = body.into_iter().filter(|(_, entries)| !entries.is_empty());
    let document = head.into_iter().chain(body.map(|(key, entries)| (key.into(), Node::Mapping(entries))));
    Node::Mapping(document.collect()).lines().join("\n") + "\n"
}

/// The output of the stack that has what a lookup found.
pub fn found_name(prefix: &str) -> String {
    format!("{prefix}found")
}

fn resource(token: String, properties: Vec<(String, Node)>) -> Vec<(String, Node)> {
    vec![("type".into(), Node::Scalar(token)), ("properties".into(), Node::Mapping(properties))]
}

impl Writer<'_> {
    fn write(&mut self) {
        let Part { provider, prefix, step, root, exported, .. } = *self.part;
        let inputs =
            if step.op == Op::Configure { written::settings(root, step) } else { written::inputs(root, &step.config) };
        let position = self.sections.resources.len();
        let inputs = inputs.iter().map(|(name, value)| (key(name), self.value(value))).collect();
        match step.op.role() {
            Role::Resource => {
                let (name, mut entries) = (
                    format!("{prefix}{RESOURCE_NAME}"),
                    resource(format!("{provider}:index/resource:Resource"), inputs),
                );
                entries.extend((!prefix.is_empty()).then(|| ("name".into(), Node::Scalar(RESOURCE_NAME.into()))));
                entries.extend(self.options().map(|options| ("options".into(), options)));
                let export = |output: &Text| {
                    ("exported".into(), Node::Scalar(quoted(&format!("${{{name}[{}]}}", quoted(output)))))
                };
                self.sections.outputs.extend(exported.map(export));
                self.sections.resources.insert(position, (name, Node::Mapping(entries)));
            }
            Role::ProviderConfig => {
                let name = format!("{prefix}explicit");
                // The engine learns that configuring failed only when a resource needs the provider.
                let mut user = resource(format!("{provider}:index/later:Later"), Vec::new());
                user.push(("options".into(), Node::Mapping(vec![("provider".into(), reference(&name))])));
                let explicit = resource(format!("pulumi:providers:{provider}"), inputs);
                self.sections.resources.push((name, Node::Mapping(explicit)));
                self.sections.resources.push((format!("{prefix}user"), Node::Mapping(user)));
            }
            Role::DataSource => {
                let (name, function) = (found_name(prefix), format!("{provider}:index/getResource:getResource"));
                let call =
                    vec![("function".into(), Node::Scalar(function)), ("arguments".into(), Node::Mapping(inputs))];
                self.sections.outputs.push((name.clone(), reference(&name)));
                self.sections.variables.push((name, Node::Mapping(vec![("fn::invoke".into(), Node::Mapping(call))])));
            }
        }
    }

    fn options(&self) -> Option<Node> {
        let Part { step, root, .. } = *self.part;
        let ignored = step.ignore_changes.iter().map(|path| string(&write_property_path(&written::path(root, path))));
        let timeouts = |minutes| {
            Node::Mapping(["create", "update"].map(|kind| (kind.into(), Node::Scalar(format!("{minutes}m")))).into())
        };
        let options = [
            (ignored.len() > 0).then(|| ("ignoreChanges".into(), Node::Sequence(ignored.collect()))),
            step.timeout.map(|minutes| ("customTimeouts".into(), timeouts(minutes))),
        ];
        options.iter().any(Option::is_some).then(|| Node::Mapping(options.into_iter().flatten().collect()))
    }

    fn value(&mut self, literal: &Literal) -> Node {
        match literal {
            Literal::Null | Literal::TypedNull(_) | Literal::Unknown => Node::Scalar("null".into()),
            Literal::Bool(flag) => Node::Scalar(flag.to_string()),
            Literal::Number(number) => Node::Scalar(number.to_string()),
            Literal::String(text) => string(text),
            Literal::List(items) => Node::Sequence(items.iter().map(|item| self.value(item)).collect()),
            Literal::Map(entries) => Node::Mapping(match written::asset(entries) {
                Some(text) => vec![("fn::stringAsset".into(), self.value(text))],
                None => entries.iter().map(|(name, value)| (self.inner_key(name), self.entry(value))).collect(),
            }),
            Literal::Secret(inner) => Node::Mapping(vec![("fn::secret".into(), self.value(inner))]),
            Literal::Later(inner) => {
                let Part { provider, prefix, index, .. } = *self.part;
                let entries =
                    resource(format!("{provider}:index/later:Later"), vec![("value".into(), self.value(inner))]);
                // Named after the step, so that it is new in each, and its output unknown in the preview.
                let name = format!("{prefix}step{index}Later{}", self.sections.resources.len());
                self.sections.resources.push((name.clone(), Node::Mapping(entries)));
                reference(&format!("{name}.value"))
            }
        }
    }

    fn entry(&mut self, literal: &Literal) -> Node {
        if *literal == Literal::Null { string(NULL_ENTRY) } else { self.value(literal) }
    }

    /// Unlike a property's name, a key inside a value is an expression.
    fn inner_key(&mut self, name: &str) -> String {
        if !name.to_ascii_lowercase().starts_with("fn::") {
            return key(&name.replace('$', "$$"));
        }
        let variable = format!("key{}", self.sections.variables.len());
        self.sections.variables.push((variable.clone(), string(name)));
        format!("${{{variable}}}")
    }
}

fn reference(name: &str) -> Node {
    Node::Scalar(format!("${{{name}}}"))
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
