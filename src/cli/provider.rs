//! A real provider's files, read into an audit.

use std::fs;
use std::path::{Path, PathBuf};

use super::Error;
use super::arguments::Provider;
use super::input::{file_name, read_text};
use crate::audit::pin::{Pin, read_pin};
use crate::audit::{Audit, Files, assemble};
use crate::engine::{BridgeChoice, note};
use crate::schema::{Problem, Sdk, read_dump_with, read_mapping, read_metadata};
use crate::sorted::Sort;

const METADATA: &str = "bridge-metadata.json";

/// `None` if no provider is given.
pub fn audit(provider: &Provider, sdk: Option<Sdk>) -> Result<Option<Audit>, Error> {
    let Some(main_file) = provider.schema.as_ref().or(provider.mapping.as_ref()) else { return Ok(None) };
    let metadata_file = match (&provider.metadata, &provider.provider_repo) {
        (None, Some(repo)) => find_metadata(repo)?,
        (given, _) => given.clone(),
    };
    let files =
        Files { metadata: read(&metadata_file, read_metadata)?, mapping: read(&provider.mapping, read_mapping)? };
    let dump = read(&provider.schema, |text| read_dump_with(text, &|name| files.sdk(name)))?;
    let older = read(&provider.upgrade_from, |text| read_dump_with(text, &|_| None))?;

    let wanted = |name: &str, its_sdk: Option<Sdk>| {
        provider.resource.as_ref().is_none_or(|glob| glob.matches(name)) && sdk.zip(its_sdk).is_none_or(|(a, b)| a == b)
    };
    let audit = assemble(dump, older, &files, &wanted).map_err(|left_out| {
        let reasons = left_out.iter().map(|left| format!("\n  {}: {}", left.name.escape_debug(), left.reason));
        let file = file_name(main_file);
        Error::Input(format!("{file}: no resource is both asked for and in scope{}", reasons.collect::<String>()))
    })?;

    let named = |has: &dyn Fn(&str) -> bool| audit.resources.iter().any(|resource| has(&resource.name));
    let strangers = [
        (&metadata_file, files.metadata.as_ref().map(|metadata| named(&|name| metadata.token(name).is_some()))),
        (&provider.mapping, files.mapping.as_ref().map(|mapping| named(&|name| mapping.has(name)))),
        (&provider.upgrade_from, Some(audit.resources.iter().any(|resource| resource.older.is_some()))),
    ];
    for file in strangers.iter().filter(|(_, matches)| *matches == Some(false)).filter_map(|(file, _)| file.as_ref()) {
        note(&format!("warning: {} names none of the resources in scope", file_name(file)));
    }
    Ok(Some(audit))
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
fn find_metadata(repo: &Path) -> Result<Option<PathBuf>, Error> {
    let module = module_of(repo)?;
    let commands = fs::read_dir(module.join("cmd")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found: Vec<_> =
        commands.chain([module]).map(|folder| folder.join(METADATA)).filter(|file| file.is_file()).collect();
    found.order();
    match &found[..] {
        [] => note(&format!("warning: {} has no {METADATA}", repo.display())),
        [one, other, ..] => {
            return Err(Error::Input(format!(
                "there are {} and {}: choose with --metadata",
                one.display(),
                other.display()
            )));
        }
        [_] => {}
    }
    Ok(found.pop())
}

/// The real bridge that the provider's checkout is built with.
pub fn pinned_bridge(repo: &Path) -> Result<BridgeChoice, Error> {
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
