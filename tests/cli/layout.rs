//! The source, held to what `docs/architecture.md` says of it.

use std::fs;
use std::path::Path;

use crate::common::running::contents;

const MODELS: [&str; 5] = ["bridge/", "proposal/", "provider/", "pulumi/", "terraform/"];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The folders of the first table under "Layout", from the top.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| In `src/`")).take_while(|line| line.starts_with('|'));
    let names = rows.skip(2).flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    names.map(|name| name.trim_end_matches('/').to_owned()).collect()
}

/// The folders that a file's code names. Its tests may use any.
fn imports(source: &str) -> impl Iterator<Item = &str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.split("crate::").skip(1).flat_map(|rest| {
        let paths =
            rest.strip_prefix('{').map_or(vec![rest], |group| group.split(';').next().unwrap().split(',').collect());
        paths.into_iter().map(|path| path.trim().split(|letter: char| !letter.is_alphanumeric()).next().unwrap())
    })
}

#[test]
fn a_folder_imports_only_those_above_it() {
    assert_eq!(Vec::from_iter(imports("use crate::{a, b::c};\nlet x = crate::d::e();")), ["a", "b", "d"]);
    let (layers, mut wrong) = (layers(), Vec::new());
    let level = |name: &str| layers.iter().position(|layer| layer == name);
    for (path, source) in contents(&root().join("src")) {
        let Some((folder, rest)) = path.split_once('/').filter(|_| path.ends_with(".rs")) else { continue };
        let own = level(folder).unwrap_or_else(|| panic!("the table lacks {folder}/"));
        let is_forbidden = |other: &&str| level(other) > Some(own) || (folder, *other) == ("bridge", "terraform");
        wrong.extend(
            imports(&source)
                .filter(is_forbidden)
                .filter(|_| !rest.contains("tests"))
                .map(|other| format!("{path}: {other}")),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn each_file_of_a_model_says_what_it_imitates() {
    let mut sources = contents(&root().join("src"));
    sources.retain(|path, _| MODELS.iter().any(|folder| path.starts_with(folder)));
    assert!(sources.len() > 50);
    sources.retain(|_, source| {
        !source.lines().take_while(|line| line.starts_with("//!")).any(|line| line.starts_with("//! Upstream: "))
    });
    assert_eq!(Vec::from_iter(sources.keys()), Vec::<&String>::new());
}
