//! Builds the probe against a bridge, and keeps the result in a cache that runs can share.

use std::env::{self, consts::EXE_SUFFIX};
use std::fmt;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, Hash, Hasher};
use std::io;
use std::path::{self, Path, PathBuf};

use std::sync::{Arc, OnceLock};

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::go::Go;
use super::link::{ProviderModule, link};
use super::module::{GoModule, Origin, go_mod, pins};
use crate::audit::pin::BRIDGE_MODULE;
use crate::engine::{EngineError, interrupt, note};
use crate::quirk::Pins;

/// The name of every Go module that bridgefuzz writes, which is that of `probe/go.mod`.
pub(crate) const MODULE: &str = "bridgefuzz/probe";
const PINS_FILE: &str = "pins.json";

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/probe");

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BridgeSource {
    /// A tag such as `v3.137.0`, or a Go pseudo-version.
    Release(String),
    Checkout(PathBuf),
}

/// What a probe has besides the bridge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extra<'a> {
    None,
    /// Of the bridge's statements that it reaches.
    Counters,
    Provider(&'a ProviderModule),
}

#[derive(Clone, Debug)]
pub(crate) struct ProbeBinary {
    pub(super) path: PathBuf,
    source: BridgeSource,
    /// Built when a case first needs it.
    dynamic_bridge: Arc<OnceLock<Result<Option<PathBuf>, String>>>,
}

impl ProbeBinary {
    #[cfg(all(test, unix))]
    pub(super) fn stand_in(program: &str) -> Self {
        Self { path: program.into(), source: BridgeSource::Checkout(PathBuf::new()), dynamic_bridge: Arc::default() }
    }

    /// A file in the cache that says something of this probe.
    pub(crate) fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(format!(".{suffix}"));
        name.into()
    }

    /// The binary of the same bridge's `terraform-provider` plugin. `None` if that cannot attach to a running provider.
    pub(crate) fn dynamic_bridge(&self) -> Result<Option<PathBuf>, EngineError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Module {
            dir: PathBuf,
        }
        let path = self.beside(&format!("dynamic{EXE_SUFFIX}"));
        let build = |go: &Go, work: &Path| {
            let package = format!("{BRIDGE_MODULE}/dynamic");
            let Module { dir } = go.query(&["list", "-mod=mod", "-m", "-json", BRIDGE_MODULE])?;
            if !dir.join("dynamic/internal/shim/run/reattach.go").is_file() {
                return Ok(None);
            }
            go.run(&["build", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w", "-o", "dynamic", &package])?;
            fs::rename(work.join("dynamic"), &path).map_err(|error| unwritable(work, &error))?;
            Ok(Some(path.clone()))
        };
        let built = self.dynamic_bridge.get_or_init(|| match self.source {
            BridgeSource::Release(_) if path.is_file() => Ok(Some(path.clone())),
            _ => in_module(&self.source, format!("Building the dynamic bridge of {}", self.source), build)
                .map_err(|error| error.0),
        });
        built.clone().map_err(EngineError)
    }

    pub(crate) fn pins(&self) -> Option<Pins> {
        serde_json::from_slice(&fs::read(self.beside(PINS_FILE)).ok()?).ok()
    }
}

impl BridgeSource {
    /// Go also takes queries such as `v3.137` and `latest`, whose meaning would change under the cache.
    pub(crate) fn is_release(text: &str) -> bool {
        let (numbers, suffix) = text.split_once('-').unwrap_or((text, ""));
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let exact = numbers.strip_prefix("v3.").and_then(|rest| rest.split_once('.'));
        exact.is_some_and(|(minor, patch)| is_number(minor) && is_number(patch))
            && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
    }
}

impl fmt::Display for BridgeSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(release) => f.write_str(release),
            Self::Checkout(directory) => directory.display().fmt(f),
        }
    }
}

/// The probe for a bridge. A release is built once; a checkout every time, as it may have changed.
pub(crate) fn build(source: &BridgeSource, extra: Extra) -> Result<ProbeBinary, EngineError> {
    let checkout;
    let origin = match source {
        BridgeSource::Release(release) => Origin::Release(release),
        BridgeSource::Checkout(directory) => {
            checkout = checkout_path(directory)?;
            Origin::Checkout(&checkout)
        }
    };
    let cache = cache_directory()?;
    let name = match extra {
        Extra::None => name_in_cache(origin),
        Extra::Counters => name_in_cache(origin) + "-counting",
        Extra::Provider(module) => {
            format!("{}-linked-{:016x}", name_in_cache(origin), fnv::FnvBuildHasher::default().hash_one(module))
        }
    };
    let binary = ProbeBinary {
        path: cache.join(format!("{name}{EXE_SUFFIX}")),
        source: source.clone(),
        dynamic_bridge: Arc::default(),
    };
    let may_change =
        matches!(origin, Origin::Checkout(_)) || matches!(extra, Extra::Provider(ProviderModule::Checkout(_)));
    let cached = || !may_change && binary.path.is_file();
    if cached() {
        return Ok(binary);
    }

    let unusable = |error| {
        EngineError(format!("cannot write to {}: {error}; set BRIDGEFUZZ_CACHE to another directory", cache.display()))
    };
    fs::create_dir_all(&cache).map_err(unusable)?;
    let _lock = lock(&cache.join(format!("{name}.lock")), source).map_err(unusable)?;
    if !cached() {
        // Built beside its destination, so that the rename is atomic.
        let work = tempfile::tempdir_in(&cache).map_err(unusable)?;
        let (built, pins) = compile(source, extra, work.path())?;
        fs::write(binary.beside(PINS_FILE), serde_json::to_vec(&pins).expect("pins are JSON")).map_err(unusable)?;
        fs::rename(built, &binary.path).map_err(unusable)?;
    }
    Ok(binary)
}

/// Removes from the cache what was built for a checkout that is about to go.
pub(crate) fn forget(directory: &Path) {
    let (Ok(checkout), Ok(cache)) = (checkout_path(directory), cache_directory()) else { return };
    let name = name_in_cache(Origin::Checkout(&checkout));
    let files = fs::read_dir(cache).into_iter().flatten().flatten();
    files
        .filter(|file| file.file_name().to_string_lossy().starts_with(&name))
        .for_each(|file| drop(fs::remove_file(file.path())));
}

fn checkout_path(directory: &Path) -> Result<String, EngineError> {
    let refuse = |cause: &str| EngineError(format!("cannot build the bridge in {}: {cause}", directory.display()));
    if !directory.join("go.mod").is_file() {
        return Err(refuse("there is no go.mod there"));
    }
    let absolute = path::absolute(directory).map_err(|error| refuse(&error.to_string()))?;
    absolute.into_os_string().into_string().map_err(|_| refuse("Go needs a path that is valid Unicode"))
}

fn cache_directory() -> Result<PathBuf, EngineError> {
    let chosen = env::var_os("BRIDGEFUZZ_CACHE").filter(|directory| !directory.is_empty()).map(PathBuf::from);
    let directory = chosen.or_else(|| Some(dirs::cache_dir()?.join("bridgefuzz")));
    directory
        .and_then(|directory| path::absolute(directory).ok())
        .ok_or_else(|| EngineError("there is no cache directory to build the probe in; set BRIDGEFUZZ_CACHE".into()))
}

/// The Go files of the probe, in every folder.
pub(crate) fn probe_sources() -> impl Iterator<Item = &'static include_dir::File<'static>> {
    let files = SOURCES.files().chain(SOURCES.dirs().flat_map(Dir::files));
    files.filter(|file| file.path().extension().is_some_and(|extension| extension == "go"))
}

fn name_in_cache(origin: Origin) -> String {
    let label = if let Origin::Release(release) = origin { release } else { "checkout" };
    format!("probe-{label}-{:016x}", fingerprint(origin))
}

fn fingerprint(origin: Origin) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    let (Origin::Release(bridge) | Origin::Checkout(bridge)) = origin;
    bridge.hash(&mut hasher);
    probe_sources().for_each(|file| file.contents().hash(&mut hasher));
    hasher.finish()
}

/// Held until the file is dropped, or the process dies.
fn lock(path: &Path, source: &BridgeSource) -> io::Result<File> {
    let file = File::create(path)?;
    let mut announced = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if interrupt::requested() => return Err(io::ErrorKind::Interrupted.into()),
            Err(TryLockError::WouldBlock) => {
                if !std::mem::replace(&mut announced, true) {
                    note(&format!("Waiting for another run to build the probe for {source}"));
                }
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
        }
    }
}

fn compile(source: &BridgeSource, extra: Extra, work: &Path) -> Result<(PathBuf, Pins), EngineError> {
    let what = match extra {
        Extra::None => "probe".into(),
        Extra::Counters => "probe with coverage counters".into(),
        Extra::Provider(module) => format!("probe with {module}"),
    };
    let go = Go::start(work, format!("Building the {what} for {source}; a first build takes a few minutes"));
    let pins = write_module(&go, source, work)?;
    probe_sources().try_for_each(|file| write_file(work, file.path(), file.contents()))?;
    if let Extra::Provider(module) = extra {
        link(&go, module, work)?;
    }
    let (tags, output) = (Vec::from_iter(pins.tags.iter().map(<&str>::from)).join(","), format!("probe{EXE_SUFFIX}"));
    let mut arguments = vec!["build", "-mod=mod", "-buildvcs=false", "-ldflags=-s -w", "-tags", &tags, "-o", &output];
    // Go reads and clears only atomic counters, and only if the main package has some.
    let counted = format!("-coverpkg={MODULE},{BRIDGE_MODULE}/...");
    if extra == Extra::Counters {
        arguments.extend(["-cover", "-covermode=atomic", &counted]);
    }
    let built = go.run(&[arguments, vec!["."]].concat());
    built.map_err(|EngineError(cause)| {
        // Before 1.21, go.mod named no toolchain that Go could fetch.
        let hint = format!("\nIf your Go is too new for this bridge, set GOTOOLCHAIN=go{}", pins.go);
        EngineError(if pins.go.matches('.').count() == 2 { cause + &hint } else { cause })
    })?;
    Ok((work.join(output), pins))
}

/// Does a task in an empty Go module that depends on the bridge, and removes the module.
pub(crate) fn in_module<T>(
    source: &BridgeSource,
    task: String,
    work: impl FnOnce(&Go, &Path) -> Result<T, EngineError>,
) -> Result<T, EngineError> {
    let cache = cache_directory()?;
    let directory = fs::create_dir_all(&cache).and_then(|()| tempfile::tempdir_in(&cache));
    let directory = directory.map_err(|error| unwritable(&cache, &error))?;
    let go = Go::start(directory.path(), task);
    write_module(&go, source, directory.path())?;
    work(&go, directory.path())
}

/// Writes `go.mod` and `go.sum`.
fn write_module(go: &Go, source: &BridgeSource, work: &Path) -> Result<Pins, EngineError> {
    let write = |name: &str, text: &[u8]| write_file(work, name.as_ref(), text);
    // Until it has a module of its own, Go would look for one around the cache.
    write("go.mod", format!("module {MODULE}\n").as_bytes())?;

    let checkout;
    let (origin, bridge) = match source {
        BridgeSource::Release(release) => (Origin::Release(release), download(go, release)?),
        BridgeSource::Checkout(directory) => {
            checkout = checkout_path(directory)?;
            (Origin::Checkout(&checkout), PathBuf::from(&checkout))
        }
    };
    let module: GoModule = go.query(&["mod", "edit", "-json", &bridge.join("go.mod").to_string_lossy()])?;
    if module.module.path != BRIDGE_MODULE {
        return Err(EngineError(format!("{source} holds the module {}, not {BRIDGE_MODULE}", module.module.path)));
    }

    write("go.mod", go_mod(&module, origin).as_bytes())?;
    // The bridge's checksums spare Go a lookup for each dependency.
    write("go.sum", &fs::read(bridge.join("go.sum")).unwrap_or_default())?;
    Ok(pins(&module, &bridge))
}

pub(crate) fn write_file(work: &Path, name: &Path, text: &[u8]) -> Result<(), EngineError> {
    let folder = work.join(name.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(folder).and_then(|()| fs::write(work.join(name), text)).map_err(|error| unwritable(work, &error))
}

fn unwritable(directory: &Path, error: &io::Error) -> EngineError {
    EngineError(format!("cannot write Go sources to {}: {error}", directory.display()))
}

/// The folder of a bridge's sources. Those of a release are downloaded and not built.
pub(crate) fn bridge_sources(source: &BridgeSource) -> Result<PathBuf, EngineError> {
    match source {
        BridgeSource::Release(release) => {
            in_module(source, format!("Fetching the source of {release}"), |go, _| download(go, release))
        }
        BridgeSource::Checkout(directory) => Ok(directory.clone()),
    }
}

/// Where Go has put a release's sources.
fn download(go: &Go, release: &str) -> Result<PathBuf, EngineError> {
    go.download(&format!("{BRIDGE_MODULE}@{release}"))
        .map_err(|error| EngineError(format!("cannot download {release} of the bridge: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_versions_are_releases() {
        for release in ["v3.137.0", "v3.137.1-0.20260101120000-0123456789ab"] {
            assert!(BridgeSource::is_release(release), "{release}");
        }
        for other in ["", "latest", "3.137.0", "v3.137", "v2.1.0", "v3.1.0-../../x", "v3.1.0 x"] {
            assert!(!BridgeSource::is_release(other), "{other}");
        }
    }

    #[test]
    fn a_directory_without_a_module_is_no_checkout() {
        let empty = tempfile::tempdir().unwrap();
        let error = build(&BridgeSource::Checkout(empty.path().into()), Extra::None).unwrap_err();
        assert!(error.0.contains("no go.mod"), "{error}");
    }
}
