//! Where in the bridge to look for a divergence.

use serde::{Deserialize, Serialize};

use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{Action, CallKind, Case, Frame, Op, Outcome};
use crate::engine::Traces;
use crate::oracle::{Divergence, Evidence, View};
use crate::quirk::Location;
use crate::schema::Sdk;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub location: Location,
    pub basis: Basis,
}

/// How a location is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The bug is a known one.
    Catalog,
    /// It is the innermost of the bridge's functions on a panic's stack.
    Stack,
    /// It is only the bridge's handler of the request in which the sides part.
    Request,
}

#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
enum Request {
    Check,
    Diff,
    Create,
    Read,
    Update,
    Delete,
    Invoke,
    Configure,
}

impl Site {
    pub fn of(case: &Case, traces: &Traces, divergence: &Divergence) -> Self {
        let stack = &traces.pulumi.steps[divergence.step].view.stack;
        match stack.iter().find_map(in_bridge) {
            Some(location) => Self { location, basis: Basis::Stack },
            None => {
                let sdk = case.schema_of(&case.steps[divergence.step]).bridged_as();
                Self { location: Request::behind(case, traces, divergence).handler(sdk), basis: Basis::Request }
            }
        }
    }
}

/// Go names a call `MODULE/PACKAGE.(*Type).Method.func1`.
fn in_bridge(frame: &Frame) -> Option<Location> {
    let (package, function) = frame.function.strip_prefix(BRIDGE_MODULE)?.strip_prefix('/')?.split_once('.')?;
    let function = function.replace("[...]", "").replace(['(', '*', ')'], "");
    let is_closure = |part: &str| part.strip_prefix("func").is_some_and(|number| number.parse::<u32>().is_ok());
    let named = function.split('-').next()?.split('.').take_while(|part| !is_closure(part));
    Some(Location { file: format!("{package}/{}", frame.file), function: named.collect::<Vec<_>>().join(".") })
}

impl Request {
    fn behind(case: &Case, traces: &Traces, divergence: &Divergence) -> Self {
        let (step, taken) = (divergence.step, &traces.pulumi.steps[divergence.step]);
        match case.steps[step].op {
            Op::Up => {}
            Op::Refresh | Op::Import => return Self::Read,
            Op::Destroy => return Self::Delete,
            Op::Lookup => return Self::Invoke,
            Op::Configure => return Self::Configure,
        }
        let creates = step == 0 || matches!(taken.action, Some(Action::Create | Action::Replace));
        let [planning, applying] = if creates { [Self::Create; 2] } else { [Self::Diff, Self::Update] };
        let has_planned = taken.calls.get(CallKind::Plan).is_some();
        match divergence.evidence {
            Evidence::Outcome { terraform: Outcome::Rejected, pulumi: Outcome::Ok } => Self::Check,
            Evidence::Outcome { .. } | Evidence::SecretInMessage => match taken.outcome {
                Outcome::Ok | Outcome::Error => applying,
                _ if has_planned => planning,
                _ => Self::Check,
            },
            Evidence::LateFailure { .. } => planning,
            Evidence::SharedName { .. } => Self::Check,
            Evidence::Action { .. } | Evidence::LoneCall { .. } => Self::Diff,
            Evidence::ChangeOmitted { .. }
            | Evidence::ChangeInvented
            | Evidence::ChangeMiscalled { .. }
            | Evidence::ReplacementMisplaced
            | Evidence::ReplacementUnexplained => Self::Diff,
            Evidence::Call { kind: CallKind::Delete, .. } => Self::Delete,
            Evidence::Call { view: View::Prior, .. } => Self::Diff,
            Evidence::Call { kind: CallKind::Plan, .. } => planning,
            _ => applying,
        }
    }

    fn handler(self, sdk: Sdk) -> Location {
        match sdk {
            Sdk::Sdkv2 => Location { file: "pkg/tfbridge/provider.go".into(), function: format!("Provider.{self}") },
            Sdk::Framework => Location {
                file: format!("pkg/pf/tfbridge/provider_{}.go", self.to_string().to_lowercase()),
                function: format!("provider.{self}WithContext"),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::engine::{BridgeSource, bridge_sources};
    use crate::quirk::{Quirk, Release};
    use crate::sorted::SortedSet;

    #[test]
    fn a_frame_in_the_bridge_gives_its_file_and_named_function() {
        let function = |name: &str| {
            let frame = Frame { function: name.replace("MODULE", BRIDGE_MODULE), file: "a.go".into(), line: 1 };
            in_bridge(&frame).map(|Location { file, function }| format!("{file} {function}"))
        };
        for (name, expected) in [
            ("MODULE/pkg/tfbridge.(*Provider).Diff.func1.2", Some("pkg/tfbridge/a.go Provider.Diff")),
            ("MODULE/pkg/tfshim/sdk-v2.v2Schema.SetHash", Some("pkg/tfshim/sdk-v2/a.go v2Schema.SetHash")),
            ("MODULE/pkg/convert.walk[...]-range1", Some("pkg/convert/a.go walk")),
            ("MODULE/pkg/convert.functional", Some("pkg/convert/a.go functional")),
            ("github.com/hashicorp/go-cty/cty.ListVal", None),
        ] {
            assert_eq!(function(name).as_deref(), expected);
        }
    }

    /// Whether Go source has `func name(` or `func (receiver *Type) name(`.
    fn declares(source: &str, function: &str) -> bool {
        source.lines().filter_map(|line| line.strip_prefix("func ")).any(|line| {
            let (receiver, rest) = line.strip_prefix('(').and_then(|rest| rest.split_once(") ")).unwrap_or(("", line));
            let ty = receiver.split('[').next().unwrap().rsplit([' ', '*']).next().unwrap();
            format!("{ty}.{}", rest.split(['(', '[']).next().unwrap()).trim_start_matches('.') == function
        })
    }

    #[test]
    fn only_a_declaration_counts_as_one() {
        let source = "func (p *Provider) Diff(a int) {\n\twalk(a)\nfunc pair[T any](\n";
        let names = ["Provider.Diff", "pair", "Diff", "walk", "Provider.Di"];
        assert_eq!(names.map(|name| declares(source, name)), [true, true, false, false, false]);
    }

    /// The functions of the bridge that the models' headers name.
    fn imitated(path: &std::path::Path) -> Vec<Location> {
        if path.is_dir() {
            return path.read_dir().unwrap().flat_map(|entry| imitated(&entry.unwrap().path())).collect();
        }
        let named = |line: &str| {
            let (function, file) =
                line.strip_prefix("//! Upstream: `")?.strip_suffix("`.")?.split_once("` in bridge `")?;
            Some(Location { file: file.into(), function: function.into() })
        };
        std::fs::read_to_string(path).unwrap().lines().filter_map(named).collect()
    }

    /// It downloads the releases' sources, and builds nothing.
    #[test]
    #[ignore = "needs Go"]
    fn every_location_is_a_function_of_its_release() {
        let known = Quirk::VARIANTS.iter().map(|quirk| (quirk.studied_in(), quirk.about().location.clone()));
        let handlers =
            Request::VARIANTS.iter().flat_map(|one| [Sdk::Sdkv2, Sdk::Framework].map(|sdk| one.handler(sdk)));
        let in_headers = imitated(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        assert!(in_headers.len() > 20);
        let of_today = handlers.chain(in_headers).map(|location| (Release::newest(), location));
        let locations: Vec<_> = known.chain(of_today).collect();
        for release in &SortedSet::from_iter(locations.iter().map(|(release, _)| *release)) {
            let sources = bridge_sources(&BridgeSource::Release(release.to_string())).unwrap();
            for (_, Location { file, function }) in locations.iter().filter(|(its, _)| its == release) {
                let source = std::fs::read_to_string(sources.join(file)).unwrap_or_default();
                assert!(declares(&source, function), "{release} has no {function} in {file}");
            }
        }
    }
}
