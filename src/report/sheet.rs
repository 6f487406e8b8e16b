//! One bug in full, for a terminal. A campaign stores its sheets, so that `show` can print one later.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::about::{self, Fact};
use super::files::{ISSUE_FILE, folder_of};
use super::page::{Page, style_of};
use super::{commands, facts};
use crate::case::{Frame, Severity};
use crate::results::{Bug, Finding, FindingId, RelativePath, Results};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a bug")]
pub struct Sheet {
    id: String,
    title: String,
    harm: Severity,
    facts: Vec<Fact>,
    /// The one that shows the bug best comes first.
    findings: Vec<FindingSheet>,
}

#[derive(Serialize, Deserialize)]
struct FindingSheet {
    id: FindingId,
    folder: RelativePath,
    status: String,
    headline: String,
    /// Its case, and what each side did with it.
    outline: Vec<String>,
    stack: Vec<Frame>,
    replay_flags: Vec<String>,
}

impl Sheet {
    pub(super) fn of(bug: &Bug, results: &Results) -> Self {
        let findings = bug.findings.iter().map(|finding| FindingSheet::of(finding, results)).collect();
        Self { id: bug.id.into(), title: bug.title.clone(), harm: bug.harm, facts: about::bug(bug, results), findings }
    }

    /// The bug's ID, and its findings'.
    pub fn ids(&self) -> impl Iterator<Item = String> {
        [self.id.clone()].into_iter().chain(self.findings.iter().map(|finding| finding.id.to_string()))
    }

    /// The position of the finding to show for a bug's or a finding's ID, if it is one of this sheet's.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.findings.iter().position(|finding| id == self.id || finding.id.to_string() == id).or_else(|| {
            // A finding without a cause has a name of its own.
            self.findings.iter().position(|finding| finding.id.name() == id)
        })
    }

    /// `folder` is the campaign's.
    pub fn issue_file(&self, finding: usize, folder: &Path) -> PathBuf {
        folder.join(self.findings[finding].folder.as_str()).join(ISSUE_FILE)
    }

    /// With one finding's case, and a line or two on each of the others.
    pub fn text(&self, shown: usize, folder: &Path) -> String {
        self.text_of(&|position| position == shown, folder)
    }

    pub(super) fn whole_text(&self, folder: &Path) -> String {
        self.text_of(&|_| true, folder)
    }

    fn text_of(&self, is_shown: &dyn Fn(usize) -> bool, folder: &Path) -> String {
        let mut page = Page::default();
        page.styled(0, &self.title, &style_of(self.harm));
        page.line(1, &format!("ID: {}", self.id));
        page.lines(1, self.facts.iter().map(ToString::to_string));
        let (shown, others): (Vec<_>, Vec<_>) = (0..self.findings.len()).partition(|&position| is_shown(position));
        for position in shown {
            let finding = &self.findings[position];
            page.gap();
            finding.add_summary(&mut page, 1);
            page.lines(2, &finding.outline);
            page.stack(2, &finding.stack);
            let replay = commands::replay(&folder.join(finding.folder.as_str()), &finding.replay_flags);
            page.line(2, &format!("Replay: {replay}"));
            page.line(2, &format!("Issue text: {}", self.issue_file(position, folder).display()));
        }
        if !others.is_empty() {
            page.gap();
            page.line(1, "Its other findings:");
        }
        others.into_iter().for_each(|position| self.findings[position].add_summary(&mut page, 2));
        page.0
    }
}

impl FindingSheet {
    fn of(finding: &Finding, results: &Results) -> Self {
        Self {
            id: finding.id.clone(),
            folder: folder_of(finding).try_into().expect("it is made of plain names"),
            status: facts::status(finding, results),
            headline: finding.headline.to_string(),
            outline: facts::circumstances(finding, results)
                .into_iter()
                .chain(finding.outline.to_string().lines().map(Into::into))
                .collect(),
            stack: finding.stack(),
            replay_flags: commands::replay_flags(finding, results),
        }
    }

    fn add_summary(&self, page: &mut Page, indent: usize) {
        page.line(indent, &format!("{}: {}", self.id, self.status));
        page.line(indent + 1, &self.headline);
    }
}
