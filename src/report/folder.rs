//! The folder that a campaign writes its results to.
//!
//! New files are written aside in full and then renamed into place, so a full disk or a kill leaves
//! no half of one. A manifest of hashes says which files are bridgefuzz's own to replace or remove.

use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use serde::{Deserialize, Serialize};

use super::files::{File, SUMMARY_FILE, pretty};
use crate::engine::note;
use crate::results::{FindingId, RelativePath};
use crate::sorted::SortedMap;

const MANIFEST: &str = ".bridgefuzz-files.json";
const STAGING: &str = ".bridgefuzz-staging";

pub struct Folder(PathBuf);

/// The hashes that each file of bridgefuzz's may have.
#[derive(Default, Serialize, Deserialize)]
struct Manifest(SortedMap<RelativePath, Vec<String>>);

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

    /// Replaces the earlier report. The files appear in the order given.
    pub fn write(&self, files: &[File]) -> io::Result<()> {
        // Two runs with one folder take turns, where the system can lock a folder.
        let _turn = fs::File::open(&self.0).and_then(|folder| folder.lock().map(|()| folder));
        let staging = self.0.join(STAGING);
        fs::remove_dir_all(&staging).ok();
        fs::create_dir(&staging)?;
        let written = self.write_through(&staging, files);
        fs::remove_dir_all(&staging).and(written)
    }

    /// Removes the report in a folder, if it has one, and the folder too unless something else is in it.
    pub fn remove(path: &Path) -> io::Result<()> {
        if path.join(MANIFEST).is_file() {
            Self(path.into()).write(&[])?;
            fs::remove_file(path.join(MANIFEST))?;
            fs::remove_dir(path).ok();
        }
        Ok(())
    }

    fn write_through(&self, staging: &Path, files: &[File]) -> io::Result<()> {
        let earlier = self.manifest();
        let new = Manifest(files.iter().map(|(path, text)| (path.clone(), vec![hash(text.as_bytes())])).collect());
        let mut both = Manifest(earlier.0.clone());
        new.0.iter().for_each(|(path, hashes)| both.0.get_or_default(path.clone()).extend_from_slice(hashes));

        // All that needs room on the disk comes before anything is replaced.
        let staged = |name: &dyn ToString| staging.join(name.to_string());
        fs::write(staged(&"both"), pretty(&both))?;
        fs::write(staged(&"new"), pretty(&new))?;
        for (index, (_, text)) in files.iter().enumerate() {
            fs::write(staged(&index), text)?;
        }
        for (path, _) in files {
            fs::create_dir_all(self.place(path).parent().expect("it is inside the folder"))?;
        }

        fs::rename(staged(&"both"), self.0.join(MANIFEST))?;
        for (index, (path, _)) in files.iter().enumerate() {
            if self.place(path).symlink_metadata().is_ok() && !self.holds(path, &both) {
                self.move_aside(path)?;
            }
            fs::rename(staged(&index), self.place(path))?;
        }
        for stale in earlier.0.keys().filter(|path| !new.0.contains_key(path) && self.holds(path, &earlier)) {
            fs::remove_file(self.place(stale))?;
            let folders = Path::new(stale.as_str()).ancestors().skip(1).take_while(|folder| *folder != Path::new(""));
            // One with anything else in it stays.
            folders.for_each(|folder| drop(fs::remove_dir(self.0.join(folder))));
        }
        fs::rename(staged(&"new"), self.0.join(MANIFEST))
    }

    fn place(&self, path: &RelativePath) -> PathBuf {
        self.0.join(path.as_str())
    }

    fn hash_of(&self, path: &RelativePath) -> Option<String> {
        let is_file = self.place(path).symlink_metadata().ok()?.is_file();
        is_file.then(|| fs::read(self.place(path)).ok()).flatten().map(|bytes| hash(&bytes))
    }

    /// Whether the file is as bridgefuzz wrote it.
    fn holds(&self, path: &RelativePath, manifest: &Manifest) -> bool {
        manifest.0.get(path).is_some_and(|hashes| self.hash_of(path).is_some_and(|hash| hashes.contains(&hash)))
    }

    fn move_aside(&self, path: &RelativePath) -> io::Result<()> {
        let names = (1..).map(|number| self.0.join(format!("{}.kept-{number}", path.as_str())));
        let free = names.into_iter().find(|name| name.symlink_metadata().is_err()).expect("some name is free");
        fs::rename(self.place(path), &free)?;
        note(&format!("warning: {} was not as bridgefuzz wrote it, and is now {}", path.as_str(), free.display()));
        Ok(())
    }

    fn manifest(&self) -> Manifest {
        self.read(MANIFEST).or_else(|| self.manifest_from_summary()).unwrap_or_default()
    }

    /// A folder without a manifest has only a summary, and two cases for each finding.
    fn manifest_from_summary(&self) -> Option<Manifest> {
        #[derive(Deserialize)]
        struct Summary {
            findings: Vec<Listed>,
            #[serde(rename = "mean_fields")]
            _marks_it_as_ours: f64,
        }
        #[derive(Deserialize)]
        struct Listed {
            id: FindingId,
        }

        let Summary { findings, .. } = self.read(SUMMARY_FILE)?;
        let cases = findings
            .iter()
            .flat_map(|Listed { id }| ["case", "original"].map(|name| format!("findings/{id}/{name}.json")));
        let paths = cases.chain(iter::once(SUMMARY_FILE.into())).filter_map(|path| RelativePath::try_from(path).ok());
        Some(Manifest(paths.filter_map(|path| self.hash_of(&path).map(|hash| (path, vec![hash]))).collect()))
    }

    fn read<T: serde::de::DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.0.join(name)).ok()?).ok()
    }
}

fn hash(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// Replaces the file whole or not at all.
pub fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let directory = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    // Opened as any new file is, so that it gets the usual permissions.
    let mut file = tempfile::Builder::new().make_in(directory, |path| fs::File::create_new(path))?;
    file.write_all(pretty(value).as_bytes())?;
    file.persist(path)?;
    Ok(())
}
