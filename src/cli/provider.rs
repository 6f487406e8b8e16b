//! A real provider's files, read into an audit.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::arguments::Provider;
use super::input::{file_name, read_text};
use super::progress::Bar;
use crate::audit::pin::{Pin, read_pin};
use crate::audit::{Audit, Files, assemble};
use crate::campaign::{Limit, Progress};
use crate::engine::{Asker, BridgeChoice, EngineError, Lineup, ProviderChoice, ProviderModule, note};
use crate::quirk::Profile;
use crate::schema::{Problem, Sdk, Told, read_dump_with, read_mapping, read_metadata, read_package};
use crate::sorted::Sort;

const METADATA: &str = "bridge-metadata.json";
const PACKAGE: &str = "schema.json";

/// How to get at a provider's code, and which of its resources to take.
pub struct Inquiry<'a> {
    /// The one that a module is linked with.
    pub bridge: BridgeChoice,
    pub jobs: usize,
    pub wanted: &'a dyn Fn(&str, Option<Sdk>) -> bool,
}

impl Provider {
    pub fn module(&self) -> Option<&ProviderModule> {
        if let Some(ProviderChoice::Module(module)) = &self.provider { Some(module) } else { None }
    }

    /// Unless another bridge is chosen, it is the one that the provider's checkout is built with.
    pub fn pinned_in_place_of(&self, lineup: &Lineup) -> Result<Option<BridgeChoice>, Error> {
        let is_default = lineup.pair.bridge == BridgeChoice::model(Profile::default());
        self.provider_repo.as_deref().filter(|_| is_default).map(pinned_bridge).transpose()
    }
}

/// `None` if no provider is given.
pub fn audit(provider: &Provider, sdk: Option<Sdk>) -> Result<Option<Audit>, Error> {
    let inquiry = Inquiry {
        bridge: BridgeChoice::model(Profile::default()),
        jobs: 1,
        wanted: &|_, its_sdk| has_sdk(sdk, its_sdk),
    };
    Ok(inquire(provider, &inquiry)?.map(|(audit, _)| audit))
}

pub fn has_sdk(wanted: Option<Sdk>, its_sdk: Option<Sdk>) -> bool {
    wanted.zip(its_sdk).is_none_or(|(a, b)| a == b)
}

/// Likewise, with what answers for the provider's code if that is given.
pub fn inquire(provider: &Provider, inquiry: &Inquiry) -> Result<Option<(Audit, Option<Asker>)>, Error> {
    let main_file = provider.schema.as_ref().or(provider.mapping.as_ref());
    if main_file.is_none() && provider.provider.is_none() {
        return Ok(None);
    }
    let in_repo =
        |name| provider.provider_repo.as_deref().map(|repo| find(repo, name)).transpose().map(Option::flatten);
    let metadata_file = provider.metadata.clone().map_or_else(|| in_repo(METADATA), |given| Ok(Some(given)))?;
    let mut files = Files {
        metadata: read(&metadata_file, read_metadata)?,
        mapping: read(&provider.mapping, read_mapping)?,
        package: read(&in_repo(PACKAGE)?, read_package)?,
        computes_ids: provider.provider_repo.as_deref().map(computes_ids).transpose()?.unwrap_or_default(),
    };
    let mut dump = read(&provider.schema, |text| read_dump_with(text, &|name| files.told(name)))?;
    let older =
        read(&provider.upgrade_from, |text| read_dump_with(text, &|name| Told { sdk: None, ..files.told(name) }))?;
    let (mut asker, own_dump) =
        provider.provider.as_ref().map(|code| Asker::start(code, &inquiry.bridge)).transpose()?.unzip();
    let unreadable =
        |problem| EngineError(format!("the provider's own account of its resources cannot be read: {problem}"));
    if let Some(asker) = asker.as_mut().filter(|_| files.mapping.is_none()) {
        files.mapping = asker.mapping()?.as_deref().map(read_mapping).transpose().map_err(unreadable)?;
    }
    if let Some(text) = own_dump.filter(|_| dump.is_none()) {
        dump = Some(read_dump_with(&text, &|name| files.told(name)).map_err(unreadable)?);
    }

    let wanted = |name: &str, its_sdk| {
        provider.resource.as_ref().is_none_or(|glob| glob.matches(name)) && (inquiry.wanted)(name, its_sdk)
    };
    let mut audit = assemble(dump, older, &files, &wanted).map_err(|left_out| {
        let reasons = left_out.iter().map(|left| format!("\n  {}: {}", left.name.escape_debug(), left.reason));
        let file = main_file.map_or_else(|| "--provider".into(), |file| file_name(file));
        Error::Input(format!("{file}: no resource is both asked for and in scope{}", reasons.collect::<String>()))
    })?;
    if let Some(asker) = &asker {
        let (askers, bar) = ((0..inquiry.jobs.min(audit.resources.len())).map(|_| asker.another()), Bar::new());
        bar.begin("asking the provider", Some(Limit::Cases(audit.resources.len() as u64)));
        audit.interview(askers.collect::<Result<_, _>>()?, &|| bar.advance(1)).map_err(EngineError)?;
    }

    let named = |has: &dyn Fn(&str) -> bool| audit.resources.iter().any(|resource| has(&resource.name));
    let strangers = [
        (&metadata_file, files.metadata.as_ref().map(|metadata| named(&|name| metadata.token(name).is_some()))),
        (&provider.mapping, files.mapping.as_ref().map(|mapping| named(&|name| mapping.has(name)))),
        (&provider.upgrade_from, Some(audit.resources.iter().any(|resource| resource.older.is_some()))),
    ];
    for file in strangers.iter().filter(|(_, matches)| *matches == Some(false)).filter_map(|(file, _)| file.as_ref()) {
        note(&format!("warning: {} names none of the resources in scope", file_name(file)));
    }
    Ok(Some((audit, asker)))
}

fn read<T>(file: &Option<PathBuf>, parse: impl Fn(&str) -> Result<T, Problem>) -> Result<Option<T>, Error> {
    let parsed = |file: &Path| {
        parse(&read_text(file)?).map_err(|problem| Error::Input(format!("{}: {problem}", file_name(file))))
    };
    file.as_deref().map(parsed).transpose()
}

/// The folder of the provider's Go module.
fn module_of(repo: &Path) -> Result<PathBuf, Error> {
    let module = [repo.join("provider"), repo.into()].into_iter().find(|folder| folder.join("go.mod").is_file());
    module.ok_or_else(|| Error::Input(format!("{}: there is no provider/go.mod or go.mod in it", repo.display())))
}

/// It lies beside the provider's `main`, or in the module's own folder.
fn find(repo: &Path, name: &str) -> Result<Option<PathBuf>, Error> {
    let module = module_of(repo)?;
    let commands = fs::read_dir(module.join("cmd")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> =
        commands.chain([module]).map(|folder| folder.join(name)).filter(|file| file.is_file()).collect();
    found.order();
    match &found[..] {
        [] => note(&format!("warning: {} has no {name}", repo.display())),
        [one, other, ..] => {
            let way_out = if name == METADATA { "choose with --metadata" } else { "remove one" };
            return Err(Error::Input(format!("there are {} and {}: {way_out}", one.display(), other.display())));
        }
        [_] => {}
    }
    Ok(found.pop())
}

/// Whether the code that describes the provider to the bridge mentions the option.
fn computes_ids(repo: &Path) -> Result<bool, Error> {
    let files = fs::read_dir(module_of(repo)?).into_iter().flatten().flatten().map(|entry| entry.path());
    let sources = files.filter(|file| file.extension().is_some_and(|extension| extension == "go"));
    Ok(sources.filter_map(|file| read_text(&file).ok()).any(|source| source.contains("ComputeID")))
}

/// The real bridge that the provider's checkout is built with.
fn pinned_bridge(repo: &Path) -> Result<BridgeChoice, Error> {
    let module = module_of(repo)?;
    let go_mod = module.join("go.mod");
    let refuse = |cause: &str| Error::Input(format!("{}: {cause}", go_mod.display()));
    let named = match read_pin(&read_text(&go_mod)?).ok_or_else(|| refuse("it does not require the bridge"))? {
        Pin::Release(release) => release,
        Pin::Folder(folder) => module.join(folder).display().to_string(),
        Pin::Fork(fork) => {
            return Err(refuse(&format!("it replaces the bridge by {fork}: give --bridge a checkout of that")));
        }
    };
    let bridge = named.parse::<BridgeChoice>().ok().filter(BridgeChoice::is_real);
    bridge.ok_or_else(|| refuse(&format!("its bridge, {named}, is neither a release nor a checkout")))
}
