//! How many resources of real providers each known bug reaches. `bridgefuzz prevalence` measures it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Finding, Results};
use crate::campaign::Ruling;
use crate::case::Severity;
use crate::quirk::Quirk;
use crate::sorted::SortedMap;

static MEASURED: LazyLock<Prevalence> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../corpus/prevalence.json")).expect("the tests read corpus/prevalence.json")
});

#[derive(Default, Serialize, Deserialize)]
pub struct Prevalence {
    /// The number of resources that each provider has.
    pub providers: SortedMap<String, usize>,
    /// By the quirk's name.
    pub bugs: SortedMap<String, Spread>,
}

/// The resources on which a bug does its usual harm, or worse.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spread {
    pub harm: Severity,
    pub providers: SortedMap<String, Exposed>,
    /// One of those that need no assumption.
    pub example: Option<Example>,
}

/// Numbers of resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exposed {
    /// With no assumption about the provider or the program.
    pub certain: usize,
    /// The others, which need something that the provider's files do not say.
    pub conditional: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Example {
    pub resource: String,
    pub field: Option<String>,
}

impl Prevalence {
    /// What was measured on the largest providers.
    pub fn measured() -> &'static Self {
        &MEASURED
    }

    /// Takes the quirk's share of one provider's audit.
    pub fn add(&mut self, provider: &str, quirk: Quirk, audit: &Results) {
        self.providers.insert(provider.into(), audit.settings.resources.len());
        let spread = audit.spread(quirk.name(), quirk.about().harm, provider);
        let whole = self.bugs.get_or_insert_with(quirk.name().into(), || spread.clone());
        whole.providers.extend(spread.providers);
        whole.example = whole.example.take().into_iter().chain(spread.example).min_by_key(Example::obscurity);
    }
}

impl Results {
    /// How far a bug reaches in this audit, counting only its findings of this harm or worse.
    pub(super) fn spread(&self, bug: &str, harm: Severity, provider: &str) -> Spread {
        let counts = |finding: &Finding| finding.bug() == bug && finding.id.severity <= harm;
        let findings: Vec<_> = self.findings.iter().filter(|finding| counts(finding)).collect();
        let rows = findings
            .iter()
            .flat_map(|finding| self.rows_of(finding))
            .filter(|row| row.conditions.is_empty() && row.ruling() != Some(Ruling::Refuted));
        let examples = rows.map(|row| Example {
            resource: row.resource.into(),
            field: row.fields.iter().map(|field| field.terraform.clone()).max_by_key(|name| name.matches('.').count()),
        });
        let example = examples.min_by_key(Example::obscurity);
        Spread { harm, providers: [(provider.into(), Exposed::by(findings))].into(), example }
    }
}

impl Spread {
    pub fn total(&self) -> Exposed {
        self.providers.values().fold(Exposed::default(), |total, one| Exposed {
            certain: total.certain + one.certain,
            conditional: total.conditional + one.conditional,
        })
    }
}

impl Exposed {
    /// Each resource counts once. What the real engines refute exposes none.
    pub fn by<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut resources = SortedMap::<_, bool>::new();
        let held = findings.into_iter().filter(|finding| finding.confirmed != Some(false));
        for (index, is_certain) in held.flat_map(|finding| finding.exposures.resources()) {
            *resources.get_or_default(index) |= is_certain;
        }
        let certain = resources.values().filter(|&&is_certain| is_certain).count();
        Self { certain, conditional: resources.len() - certain }
    }
}

impl Example {
    /// The best-known resources tend to have the shortest names.
    fn obscurity(&self) -> (bool, usize) {
        (self.field.is_none(), self.resource.len() + self.field.as_ref().map_or(0, String::len) / 2)
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn every_released_quirk_has_been_measured_for_its_usual_harm() {
        let released = Quirk::VARIANTS.iter().filter(|quirk| quirk.lifetime().is_some());
        let expected: SortedMap<_, _> = released.map(|quirk| (quirk.name(), quirk.about().harm)).collect();
        let measured: SortedMap<_, _> =
            MEASURED.bugs.iter().map(|(name, spread)| (name.as_str(), spread.harm)).collect();
        assert_eq!(measured, expected, "write corpus/prevalence.json anew with `bridgefuzz prevalence`");
        assert!(MEASURED.bugs.values().all(|spread| spread.example.is_some() == (spread.total().certain > 0)));
    }
}
