//! What `calibrate` saves and prints.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::case::NotCompared;
use crate::engine::Setup;
use crate::measure::calibration::{Agreement, Misnamed, Score, Side};
use crate::report::write_json;
use crate::schema::Sdk;
use crate::sorted::SortedMap;

#[derive(Serialize)]
pub struct CalibrationReport<'a> {
    format: u32,
    seed: u64,
    terraform_version: Option<String>,
    pulumi_version: Option<String>,
    scores: Vec<ScoreEntry>,
    mismatches: Vec<Saved>,
    not_compared: &'a SortedMap<NotCompared, u64>,
    named_fields: usize,
    misnamed: &'a [Misnamed],
}

#[derive(Serialize)]
struct ScoreEntry {
    side: Side,
    sdk: Sdk,
    #[serde(flatten)]
    score: Score,
}

#[derive(Serialize)]
struct Saved {
    side: Side,
    case: PathBuf,
}

impl<'a> CalibrationReport<'a> {
    /// Saves each mismatch in `out`.
    pub fn save(agreement: &'a Agreement, seed: u64, setup: &Setup, out: &Path) -> io::Result<Self> {
        let mismatches = agreement.mismatches.iter().map(|mismatch| {
            let case = out.join(format!("{}-{seed}-{}.json", mismatch.side, mismatch.number));
            write_json(&case, &mismatch.case).map(|()| Saved { side: mismatch.side, case })
        });
        Ok(Self {
            format: crate::results::FORMAT,
            seed,
            terraform_version: setup.terraform_version(),
            pulumi_version: setup.cli_version(),
            scores: agreement.scores.iter().map(|(&(side, sdk), &score)| ScoreEntry { side, sdk, score }).collect(),
            mismatches: mismatches.collect::<io::Result<_>>()?,
            not_compared: &agreement.not_compared,
            named_fields: agreement.named_fields,
            misnamed: &agreement.misnamed,
        })
    }

    pub fn text(&self) -> Result<String, fmt::Error> {
        let judge = self
            .terraform_version
            .iter()
            .chain(&self.pulumi_version)
            .map(|version| format!(", on {version}"))
            .collect::<String>();
        let mut text = format!(
            "Seed {}{judge}\n{:<10} {:<10} {:>8} {:>8} {:>9}\n",
            self.seed, "side", "sdk", "cases", "agreed", "share"
        );
        for ScoreEntry { side, sdk, score: Score { cases, agreed } } in &self.scores {
            writeln!(
                text,
                "{side:<10} {sdk:<10} {cases:>8} {agreed:>8} {:>8.3}%",
                100.0 * *agreed as f64 / *cases as f64
            )?;
        }
        self.mismatches.iter().try_for_each(|saved| writeln!(text, "mismatch: {}", saved.case.display()))?;
        self.not_compared
            .iter()
            .try_for_each(|(reason, count)| writeln!(text, "not compared, since {reason}: {count}"))?;
        if self.named_fields > 0 {
            writeln!(text, "Pulumi names compared for {} fields: {} differ", self.named_fields, self.misnamed.len())?;
        }
        self.misnamed
            .iter()
            .try_for_each(|field| writeln!(text, "misnamed: {} {}", field.resource.escape_debug(), field.path))?;
        Ok(text)
    }
}
