//! Links a real provider's Go code into the probe.

use std::fmt;
use std::fs;
use std::path::{self, Path, PathBuf};

use serde::Deserialize;

use super::go::Go;
use super::module::{GoModule, Origin, quoted};
use super::{MODULE, write_file};
use crate::engine::EngineError;
use crate::sorted::Sort;

/// Go lets a package import another's `internal` if its path lies under the same one.
const LINK: &str = "bridgefuzzlink";
/// No provider is made in these.
const UNSEARCHED: [&str; 9] =
    ["acceptance", "acctest", "examples", "sdk", "testdata", "tests", "tools", "vendor", "website"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ProviderModule {
    Release {
        path: String,
        version: String,
    },
    /// The folder that has its `go.mod`.
    Checkout(PathBuf),
}

/// What a function that makes a provider returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Made {
    Bridged,
    Sdkv2,
    Framework,
}

#[derive(Debug, PartialEq, Eq)]
struct Maker {
    made: Made,
    package: String,
    function: String,
}

impl fmt::Display for ProviderModule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release { path, version } => write!(f, "{path}@{version}"),
            Self::Checkout(folder) => folder.display().fmt(f),
        }
    }
}

/// Adds the provider to the probe's module, whose `go.mod` has been written.
pub(super) fn link(go: &Go, provider: &ProviderModule, work: &Path) -> Result<(), EngineError> {
    let refuse = |cause: &dyn fmt::Display| EngineError(format!("cannot link the provider {provider}: {cause}"));
    let folder = match provider {
        ProviderModule::Release { .. } => go.download(&provider.to_string()).map_err(|error| refuse(&error))?,
        ProviderModule::Checkout(folder) => path::absolute(folder).map_err(|error| refuse(&error))?,
    };
    let own: GoModule = go.query(&["mod", "edit", "-json", &folder.join("go.mod").to_string_lossy()])?;
    let (probe, text): (GoModule, _) = (go.query(&["mod", "edit", "-json"])?, folder.to_string_lossy());
    let (path, link) = (own.module.path.clone(), format!("{}/{LINK}", own.module.path));
    let (origin, version) = match provider {
        ProviderModule::Release { version, .. } => (Origin::Release(version), version.clone()),
        ProviderModule::Checkout(_) => (Origin::Checkout(&text), any_version(&path)),
    };
    let mut lines = vec![fs::read_to_string(work.join("go.mod")).map_err(|error| refuse(&error))?];
    lines.push(format!("require {} {version}", quoted(&path)));
    lines.push(format!("require {0} v0.0.0\nreplace {0} => ./{LINK}", quoted(&link)));
    lines.extend(
        matches!(origin, Origin::Checkout(_)).then(|| format!("replace {} => {}", quoted(&path), quoted(&text))),
    );
    lines.extend(probe.hold_bridge());
    lines.extend(own.replacements(origin, &probe));
    let write = |name: &str, text: &str| write_file(work, name.as_ref(), text.as_bytes());
    write("go.mod", &(lines.join("\n") + "\n"))?;
    let sums = [work, &folder].map(|folder| fs::read_to_string(folder.join("go.sum")).unwrap_or_default());
    write("go.sum", &sums.concat())?;
    write(&format!("{LINK}/go.mod"), &format!("module {}\ngo 1.18\n", quoted(&link)))?;

    let mut makers = makers_under(&folder, &path);
    // A Pulumi provider imports the Terraform provider that it bridges.
    if let Some(bridged) = makers.iter().find(|maker| maker.made == Made::Bridged) {
        let imports = go.query::<Package>(&["list", "-mod=mod", "-json=Imports", &bridged.package])?.imports;
        for import in imports.iter().filter(|import| is_third_party(import)) {
            let folder = go.query::<Package>(&["list", "-mod=mod", "-json=Dir", import])?.dir;
            makers.extend(makers_in(&folder, import).into_iter().filter(|maker| maker.made != Made::Bridged));
        }
    }
    makers.order_by_key(|maker| {
        (maker.made, !["Provider", "New"].contains(&maker.function.as_str()), maker.package.len())
    });
    makers.dedup_by_key(|maker| maker.made);
    if makers.iter().all(|maker| maker.made == Made::Bridged) {
        return Err(refuse(&"no exported function in it returns a *schema.Provider or a provider.Provider"));
    }
    let imports =
        makers.iter().enumerate().map(|(index, maker)| format!("import p{index} {}\n", quoted(&maker.package)));
    let functions = makers.iter().enumerate().map(|(index, maker)| format!("p{index}.{}, ", maker.function));
    write(
        &format!("{LINK}/link.go"),
        &format!(
            "package {LINK}\n{}var Makers = []any{{{}}}\n",
            String::from_iter(imports),
            String::from_iter(functions)
        ),
    )?;
    write(
        "link.go",
        &format!(
            "package main\nimport \"{MODULE}/linked\"\nimport own {}\nfunc init() {{ for _, maker := range own.Makers {{ linked.Add(maker) }} }}\n",
            quoted(&link)
        ),
    )
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Package {
    dir: PathBuf,
    imports: Vec<String>,
}

/// Neither Go's own, nor one of the libraries that all bridged providers use.
fn is_third_party(import: &str) -> bool {
    let libraries = [
        "github.com/pulumi/pulumi/",
        "github.com/pulumi/pulumi-terraform-bridge/",
        "github.com/hashicorp/terraform-plugin-",
    ];
    import.split('/').next().is_some_and(|host| host.contains('.'))
        && !libraries.iter().any(|library| import.starts_with(library))
}

/// Go wants one that suits the major version in the path, even of a module that is replaced.
fn any_version(path: &str) -> String {
    let major = path.rsplit_once("/v").and_then(|(_, major)| major.parse::<u32>().ok());
    format!("v{}.0.0", major.unwrap_or(0))
}

fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut named: Vec<_> =
        all.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path()))).collect();
    named.order();
    named
}

fn makers_under(folder: &Path, package: &str) -> Vec<Maker> {
    let is_searched = |name: &str, path: &Path| {
        path.is_dir()
            && !path.is_symlink()
            && !name.starts_with(['.', '_'])
            && !UNSEARCHED.contains(&name)
            && !path.join("go.mod").exists()
    };
    let inner = entries(folder).into_iter().filter(|(name, path)| is_searched(name, path));
    makers_in(folder, package)
        .into_iter()
        .chain(inner.flat_map(|(name, path)| makers_under(&path, &format!("{package}/{name}"))))
        .collect()
}

fn makers_in(folder: &Path, package: &str) -> Vec<Maker> {
    let files = entries(folder).into_iter().filter(|(name, _)| name.ends_with(".go") && !name.ends_with("_test.go"));
    let sources = files.filter_map(|(_, path)| fs::read_to_string(path).ok());
    let importable = sources.filter(|source| !source.lines().any(|line| line.trim_end() == "package main"));
    importable.flat_map(|source| Vec::from_iter(source.lines().filter_map(|line| maker(line, package)))).collect()
}

/// gofmt puts such a function's whole signature on one line.
fn maker(line: &str, package: &str) -> Option<Maker> {
    let (function, rest) = line.strip_prefix("func ")?.split_once('(')?;
    let (_, result) = rest.split_once(')')?;
    let first = result.trim_start_matches(['(', ' ']).trim_start_matches("func() ").split([',', ' ']).next()?;
    let made = match first.split_once('.')? {
        ("*schema", "Provider") => Made::Sdkv2,
        ("tfbridge", "ProviderInfo") | ("info", "Provider") => Made::Bridged,
        (package, "Provider") if package.ends_with("provider") => Made::Framework,
        _ => return None,
    };
    let is_exported = function.starts_with(|first: char| first.is_ascii_uppercase())
        && function.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_exported.then(|| Maker { made, package: package.into(), function: function.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_maker_is_an_exported_function_that_returns_a_provider() {
        for (line, made) in [
            ("func Provider() *schema.Provider {", Some(Made::Sdkv2)),
            ("func New(version string) func() *schema.Provider {", Some(Made::Sdkv2)),
            ("func New(ctx context.Context) (*schema.Provider, error) {", Some(Made::Sdkv2)),
            ("func New() provider.Provider {\r", Some(Made::Framework)),
            ("func Provider() tfbridge.ProviderInfo {", Some(Made::Bridged)),
            ("func provider() *schema.Provider {", None),
            ("func (p *p) Provider() *schema.Provider {", None),
            ("func Configure(p *schema.Provider) error {", None),
        ] {
            assert_eq!(maker(line, "p").map(|maker| maker.made), made, "{line}");
        }
    }
}
