//! The folder that a campaign writes its results to.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Report;
use super::summary::Summary;
use crate::campaign::FindingId;

const SUMMARY: &str = "summary.json";
const FINDINGS: &str = "findings";
const CASE: &str = "case.json";
const ORIGINAL: &str = "original.json";

pub struct Folder(PathBuf);

/// A finding's shrunk case, from the top of the folder.
pub(super) fn case_path(id: FindingId) -> String {
    format!("{FINDINGS}/{id}/{CASE}")
}

impl Folder {
    /// Made before the campaign, so that a bad path costs no waiting.
    pub fn create(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        tempfile::tempfile_in(path)?;
        Ok(Self(path.into()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn write(&self, report: &Report) -> io::Result<()> {
        let mut stale = self.earlier_findings();
        for finding in &report.results.findings {
            let id = finding.id.to_string();
            let directory = self.0.join(FINDINGS).join(&id);
            write_json(&directory.join(CASE), &finding.minimal.case)?;
            write_json(&directory.join(ORIGINAL), &finding.original)?;
            stale.retain(|other| *other != id);
        }
        write_json(&self.0.join(SUMMARY), &Summary::of(report))?;
        // Only what an earlier campaign wrote goes; a folder with anything else in it stays.
        for directory in stale.iter().map(|id| self.0.join(FINDINGS).join(id)) {
            let _ = [CASE, ORIGINAL].map(|file| fs::remove_file(directory.join(file)));
            let _ = fs::remove_dir(directory);
        }
        Ok(())
    }

    fn earlier_findings(&self) -> Vec<String> {
        #[derive(Deserialize)]
        struct Earlier {
            findings: Vec<EarlierFinding>,
        }
        #[derive(Deserialize)]
        struct EarlierFinding {
            id: String,
        }
        let earlier =
            fs::read(self.0.join(SUMMARY)).ok().and_then(|bytes| serde_json::from_slice::<Earlier>(&bytes).ok());
        let ids = earlier.into_iter().flat_map(|earlier| earlier.findings).map(|finding| finding.id);
        ids.filter(|id| matches!(Path::new(id).components().collect::<Vec<_>>()[..], [Component::Normal(_)])).collect()
    }
}

/// Replaces the file whole or not at all.
pub fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let directory = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    // Opened as any new file is, so that it gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    writeln!(file, "{}", serde_json::to_string_pretty(value)?)?;
    file.persist(path)?;
    Ok(())
}
