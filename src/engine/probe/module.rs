//! The Go module that links the probe to one bridge.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::MODULE;
use crate::audit::pin::{BRIDGE_MODULE, SDK_FORK};
use crate::quirk::{BuildTag, Pins};

/// The first with generics, which the probe uses.
const OLDEST_GO: &str = "1.18";

/// A `go.mod`, as `go mod edit -json` prints it.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct GoModule {
    pub module: Module,
    go: Option<String>,
    require: Option<Vec<Module>>,
    replace: Option<Vec<Replace>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Replace {
    old: Module,
    new: Module,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Module {
    pub path: String,
    /// Absent when the path is a directory, or stands for every version.
    version: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Release(&'a str),
    /// An absolute path.
    Checkout(&'a str),
}

/// The probe's `go.mod`. Go ignores a dependency's `replace` directives, and the bridge does not
/// compile without Pulumi's fork of the SDK, so they are repeated here.
pub(super) fn go_mod(bridge: &GoModule, origin: Origin) -> String {
    let version = match origin {
        Origin::Release(release) => release,
        Origin::Checkout(_) => "v3.0.0",
    };
    let mut lines = vec![
        format!("module {MODULE}"),
        format!("go {}", bridge.go.as_deref().unwrap_or(OLDEST_GO)),
        format!("require {BRIDGE_MODULE} {version}"),
    ];
    if let Origin::Checkout(directory) = origin {
        lines.push(format!("replace {BRIDGE_MODULE} => {}", quoted(directory)));
    }
    lines.extend(bridge.replace.iter().flatten().filter_map(|replace| replace.repeated(origin)));
    lines.join("\n") + "\n"
}

impl GoModule {
    /// Its `replace` directives for another module, but for what that has settled.
    pub(super) fn replacements(&self, origin: Origin, other: &Self) -> Vec<String> {
        let is_settled =
            |path: &str| path == BRIDGE_MODULE || other.replace.iter().flatten().any(|own| own.old.path == path);
        self.replace
            .iter()
            .flatten()
            .filter(|replace| !is_settled(&replace.old.path))
            .filter_map(|replace| replace.repeated(origin))
            .collect()
    }

    /// A directive that keeps the bridge at this module's release, whatever another module requires.
    pub(super) fn hold_bridge(&self) -> Option<String> {
        let required = self.require.iter().flatten().find(|module| module.path == BRIDGE_MODULE)?;
        let is_replaced = self.replace.iter().flatten().any(|replace| replace.old.path == BRIDGE_MODULE);
        (!is_replaced).then(|| format!("replace {BRIDGE_MODULE} => {}", spelt(required)))
    }
}

impl Replace {
    fn repeated(&self, origin: Origin) -> Option<String> {
        let target = match origin {
            _ if self.new.version.is_some() => spelt(&self.new),
            Origin::Checkout(directory) => quoted(&Path::new(directory).join(&self.new.path).to_string_lossy()),
            // A release's archive leaves out nested modules; their published versions are used.
            Origin::Release(_) => return None,
        };
        Some(format!("replace {} => {target}", spelt(&self.old)))
    }
}

fn spelt(module: &Module) -> String {
    match &module.version {
        Some(version) => format!("{} {version}", quoted(&module.path)),
        None => quoted(&module.path),
    }
}

/// Every JSON string is also a Go string.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn pins(module: &GoModule, sources: &Path) -> Pins {
    let fork = module.replace.iter().flatten().find(|replace| replace.new.path == SDK_FORK);
    Pins {
        go: module.go.as_deref().unwrap_or(OLDEST_GO).into(),
        sdk_fork: fork.and_then(|replace| replace.new.version.clone()),
        tags: build_tags(sources),
    }
}

fn build_tags(bridge: &Path) -> Vec<BuildTag> {
    let mentions = |file, text| fs::read_to_string(bridge.join(file)).is_ok_and(|source| source.contains(text));
    let tags = [
        (BuildTag::HostInPkg, mentions("pkg/tfbridge/provider.go", "pulumi/pkg/v3/resource/provider\"")),
        (BuildTag::NoFramework, !bridge.join("pkg/pf/tfbridge").is_dir()),
        (
            BuildTag::PlanResourceChange,
            mentions("pkg/tfshim/sdk-v2/provider_options.go", "func WithPlanResourceChange("),
        ),
    ];
    tags.into_iter().filter_map(|(tag, applies)| applies.then_some(tag)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn bridge() -> GoModule {
        let replace = json!([
            {"Old": {"Path": "example.com/sdk"}, "New": {"Path": "example.com/fork", "Version": "v1.2.3"}},
            {"Old": {"Path": "example.com/muxer"}, "New": {"Path": "./x/muxer"}},
        ]);
        serde_json::from_value(json!({"Module": {"Path": BRIDGE_MODULE}, "Go": "1.20", "Replace": replace})).unwrap()
    }

    #[test]
    fn a_release_keeps_its_forks_and_drops_its_directories() {
        let expected = format!(
            "module bridgefuzz/probe\ngo 1.20\nrequire {BRIDGE_MODULE} v3.74.0\n\
             replace \"example.com/sdk\" => \"example.com/fork\" v1.2.3\n"
        );
        assert_eq!(go_mod(&bridge(), Origin::Release("v3.74.0")), expected);
    }

    #[test]
    fn a_checkouts_path_stays_text() {
        let written = go_mod(&bridge(), Origin::Checkout("/my \"bridge\"\nrequire x"));
        assert!(written.contains(&format!(r#"replace {BRIDGE_MODULE} => "/my \"bridge\"\nrequire x""#)));
        assert!(written.contains(r#"replace "example.com/muxer" => "/my \"bridge\"\nrequire x/./x/muxer""#));
        assert_eq!(written.lines().count(), 6);
    }

    #[test]
    fn tags_follow_the_bridges_sources() {
        let bridge = tempfile::tempdir().unwrap();
        assert_eq!(build_tags(bridge.path()), [BuildTag::NoFramework]);

        fs::create_dir_all(bridge.path().join("pkg/pf/tfbridge")).unwrap();
        fs::create_dir_all(bridge.path().join("pkg/tfbridge")).unwrap();
        let import = r#"import "github.com/pulumi/pulumi/pkg/v3/resource/provider""#;
        fs::write(bridge.path().join("pkg/tfbridge/provider.go"), import).unwrap();
        assert_eq!(build_tags(bridge.path()), [BuildTag::HostInPkg]);
    }
}
