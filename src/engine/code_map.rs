//! The statements of a real bridge that a case can reach, and which of them differ from another bridge's.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::EngineError;
use crate::audit::pin::BRIDGE_MODULE;
use crate::sorted::{Sort, SortedMap, SortedSet};

/// The packages that translate, diff and store a provider's values, and the folder of those that help the framework's.
const RUN_TIME_PACKAGES: [&str; 5] =
    ["pkg/tfbridge/", "pkg/convert/", "pkg/valueshim/", "pkg/tfshim/sdk-v2/", "pkg/pf/tfbridge/"];
const FRAMEWORK_INTERNALS: &str = "pkg/pf/internal/";
/// What a provider's users never run: the generators of its schema, SDKs and documents, and the bridge's own tests.
const BUILD_TIME_FOLDERS: [&str; 6] = ["tfgen", "tf2pulumi", "tests", "testdata", "testprovider", "tools"];

/// The positions in a [`CodeMap`] of the blocks that a case reached.
pub type Reached = Vec<u32>;

/// A run of statements that are reached together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeBlock {
    /// From the top of the bridge's repository.
    pub file: String,
    /// A method is written `Type.Method`.
    pub function: String,
    pub first_line: u32,
    pub last_line: u32,
    pub statements: u32,
    /// It has a line that the other bridge lacks, or lacks one that the other has.
    #[serde(default)]
    pub changed: bool,
}

pub struct CodeMap {
    /// In the probe's order, and `None` where a block is neither run-time code nor changed.
    pub blocks: Vec<Option<CodeBlock>>,
    /// Against another bridge, the files that differ in no statement that the probe counts.
    pub changed_elsewhere: Option<Vec<String>>,
}

impl CodeBlock {
    pub fn is_run_time(&self) -> bool {
        let is_directly_in = |folder: &&str| self.file.strip_prefix(folder).is_some_and(|name| !name.contains('/'));
        RUN_TIME_PACKAGES.iter().any(is_directly_in) || self.file.starts_with(FRAMEWORK_INTERNALS)
    }
}

impl CodeMap {
    /// `sources` are the folders of the probe's bridge and of the one that it is held against.
    pub(super) fn new(blocks: Vec<CodeBlock>, sources: Option<[&Path; 2]>) -> Result<Self, EngineError> {
        let changes = sources
            .map(changed_lines)
            .transpose()
            .map_err(|error| EngineError(format!("cannot compare the two bridges' sources: {error}")))?;
        let counted = |block: CodeBlock| {
            let file = block.file.strip_prefix(BRIDGE_MODULE)?.strip_prefix('/')?.to_owned();
            let lines = changes.as_ref().and_then(|changes| changes.get(&file));
            let changed = lines.into_iter().flatten().any(|line| (block.first_line..=block.last_line).contains(line));
            let block = CodeBlock { file, function: block.function.replace('*', ""), changed, ..block };
            (block.statements > 0 && (block.changed || block.is_run_time())).then_some(block)
        };
        let blocks: Vec<_> = blocks.into_iter().map(counted).collect();
        let seen: SortedSet<_> =
            blocks.iter().flatten().filter(|block| block.changed).map(|block| &block.file).collect();
        let changed_elsewhere = changes
            .map(|changes| changes.into_iter().map(|(file, _)| file).filter(|file| !seen.contains(&file)).collect());
        Ok(Self { blocks, changed_elsewhere })
    }
}

/// For `go.mod` and each Go file that a provider may run, the first bridge's lines that differ from the second's.
fn changed_lines([ours, theirs]: [&Path; 2]) -> std::io::Result<SortedMap<String, Vec<u32>>> {
    let mut files = vec!["go.mod".to_owned()];
    for top in [ours, theirs] {
        find_go_files(top, "", &mut files)?;
    }
    files.order();
    files.dedup();
    let mut changes = SortedMap::new();
    for file in files {
        let read =
            |top: &Path| if top.join(&file).exists() { fs::read_to_string(top.join(&file)) } else { Ok(String::new()) };
        let lines = lines_that_differ(&read(ours)?, &read(theirs)?);
        if !lines.is_empty() {
            changes.insert(file, lines);
        }
    }
    Ok(changes)
}

fn find_go_files(top: &Path, folder: &str, found: &mut Vec<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(top.join(folder))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type()?.is_dir() {
            found.extend((name.ends_with(".go") && !name.ends_with("_test.go")).then(|| format!("{folder}{name}")));
        // A folder with a `go.mod` is another module, which a release leaves out.
        } else if !(name.starts_with('.')
            || BUILD_TIME_FOLDERS.contains(&name.as_str())
            || entry.path().join("go.mod").exists())
        {
            find_go_files(top, &format!("{folder}{name}/"), found)?;
        }
    }
    Ok(())
}

/// Comments and layout are passed over. Where lines are gone, the line that follows them stands for them.
fn lines_that_differ(ours: &str, theirs: &str) -> Vec<u32> {
    let code = |text: &str| -> (Vec<Vec<String>>, Vec<u32>) {
        let lines =
            text.lines().zip(1..).filter(|(line, _)| !(line.trim().is_empty() || line.trim().starts_with("//")));
        lines.map(|(line, number)| (line.split_whitespace().map(String::from).collect(), number)).unzip()
    };
    let ((ours, numbers), (theirs, _)) = (code(ours), code(theirs));
    let positions = capture_diff_slices(Algorithm::Myers, &theirs, &ours).into_iter().flat_map(|edit| match edit {
        DiffOp::Equal { .. } => 0..0,
        DiffOp::Delete { new_index, .. } => new_index..new_index + 1,
        DiffOp::Insert { .. } | DiffOp::Replace { .. } => edit.new_range(),
    });
    positions.map(|position| numbers.get(position).copied().unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_as_a_change() {
        let theirs = "func f() {\n\ta()\n\tb()\n\tc()\n}\n";
        assert_eq!(lines_that_differ("// Why.\r\nfunc  f() {\r\n\r\n  a()\r\n  b()\r\n  c()\r\n}", theirs), [0_u32; 0]);
        assert_eq!(lines_that_differ("// Why.\nfunc f() {\n\ta()\n\tx()\n\tc()\n}\n", theirs), [4]);
        assert_eq!(lines_that_differ("func f() {\n\ta()\n\tc()\n}\n", theirs), [3]);
    }

    #[test]
    fn a_change_is_either_in_a_block_or_listed() {
        let [ours, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let files = ["pkg/x/muxer/a.go", "pkg/tfbridge/b.go", "pkg/tfbridge/b_test.go", "pkg/tfgen/c.go", "go.mod"];
        for (top, last) in [(&ours, "new"), (&theirs, "old")] {
            for file in files.map(|file| top.path().join(file)) {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, format!("same\n{last}\n")).unwrap();
            }
        }
        let block = |(file, line): (&str, u32)| CodeBlock {
            file: format!("{BRIDGE_MODULE}/{file}"),
            function: "*T.f".into(),
            first_line: line,
            last_line: line,
            statements: 1,
            changed: false,
        };
        let blocks = [(files[0], 1), (files[0], 2), (files[1], 1), (files[3], 2)].map(block);
        let map = CodeMap::new(blocks.into(), Some([ours.path(), theirs.path()])).unwrap();
        let changed = Vec::from_iter(map.blocks.iter().map(|block| block.as_ref().map(|block| block.changed)));
        assert_eq!(changed, [None, Some(true), Some(false), None]);
        assert_eq!(map.blocks[1].as_ref().unwrap().function, "T.f");
        assert_eq!(map.changed_elsewhere.unwrap(), ["go.mod", "pkg/tfbridge/b.go"]);
    }
}
