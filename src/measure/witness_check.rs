//! Which known quirks a bridge still has, judged by their witnesses.

use serde::Serialize;

use crate::case::Case;
use crate::cause::{analyse, witnesses};
use crate::engine::{EngineError, Engines};
use crate::oracle::{self, Divergence, Severity};
use crate::quirk::{Quirk, QuirkSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// The witness's divergence shows.
    Live,
    /// The bridge cannot run the witness, or diverges in another way first, or Terraform does something else.
    Unclear,
    /// The bridge gets as far, and shows nothing as bad there.
    Fixed,
}

pub struct Checked {
    pub quirk: Quirk,
    pub severity: Severity,
    pub status: Status,
}

pub fn check(quirks: QuirkSet, engines: &mut Engines) -> Result<Vec<Checked>, EngineError> {
    let all: Vec<_> = quirks.iter().flat_map(|quirk| witnesses(quirk).map(move |witness| (quirk, witness))).collect();
    let cases: Vec<_> = all.iter().map(|(_, witness)| witness.case()).collect();
    let checked = all.iter().zip(&cases).zip(engines.run(&cases)?).map(|(((quirk, witness), case), traces)| {
        // A witness testifies against OpenTofu, and HashiCorp Terraform does otherwise with a few.
        let traces = traces.ok().filter(|traces| traces.terraform.silent() == crate::terraform::run(case).silent());
        let comparison = traces.map(|traces| oracle::compare(case, &traces.terraform, &traces.pulumi));
        let expected = divergences_of(*quirk, witness.severity, case)?;
        let status = match comparison {
            Some(seen) if seen.divergences.iter().any(|seen| expected.iter().any(|one| seen.is_like(one))) => {
                Status::Live
            }
            Some(seen) if !expected.is_empty() && expected.iter().all(|one| seen.is_clear_of(one)) => Status::Fixed,
            _ => Status::Unclear,
        };
        Ok(Checked { quirk: *quirk, severity: witness.severity, status })
    });
    checked.collect()
}

/// What the witness testifies to.
fn divergences_of(quirk: Quirk, severity: Severity, case: &Case) -> Result<Vec<Divergence>, EngineError> {
    let on = quirk.witnessed_among();
    let traces = Engines::models(on).run(std::slice::from_ref(case))?.remove(0).expect("the models run every case");
    let explained = analyse(case, &traces, on).divergences.into_iter();
    let own = explained.filter(|one| one.causes.contains(quirk) && one.divergence.severity == severity);
    Ok(own.map(|explained| explained.divergence).collect())
}
