//! Bugs: findings grouped by their cause, most urgent first. People read these, and not findings.

use std::cmp::Reverse;

use super::rank::{discounted, known_urgency, urgency};
use super::{Basis, Exposed, Finding, Prevalence, Results, Site, Spread, title};
use crate::campaign::Standing;
use crate::case::Severity;
use crate::cause::worst_known;
use crate::quirk::{Kind, Quirk};
use crate::sorted::{Sort, SortedMap, SortedSet};

/// A harm that fewer than one in so many of a bug's cases show is rare, and does not rank the bug.
const RARE: u64 = 10;

pub struct Bug<'a> {
    /// A quirk's name, or `unexplained-HASH`.
    pub id: &'a str,
    pub quirk: Option<Quirk>,
    pub title: String,
    pub status: Status,
    /// The one that shows it best, and then the others, worst first.
    pub findings: Vec<&'a Finding>,
    /// What it is ranked by.
    pub harm: Severity,
    /// In an audit the provider's own resources, and otherwise those of the measured providers.
    pub spread: Option<Spread>,
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[strum(to_string = "new")]
    New(Novelty),
    /// Also what the other bridge of a comparison shows too.
    Known,
    Accepted,
    /// The models show it, and the real engines do not.
    Refuted,
    Fixed,
}

/// Why something is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    Regression,
    OldState,
    Upgrade,
    Unexplained,
    /// A known bug that this release is not known to have.
    Returned,
    /// A known cause does worse harm than is known for it.
    Worse,
}

impl Results {
    pub fn bugs(&self) -> Vec<Bug<'_>> {
        self.ranked(&self.findings)
    }

    /// Those that only the bridge of `--against` shows, in some cases or in all.
    pub fn fixed_bugs(&self) -> Vec<Bug<'_>> {
        self.ranked(&self.fixed)
    }

    fn ranked<'a>(&'a self, findings: &'a [Finding]) -> Vec<Bug<'a>> {
        let mut groups = SortedMap::<_, Vec<_>>::new();
        findings.iter().for_each(|finding| groups.get_or_default(finding.bug()).push(finding));
        let mut bugs: Vec<_> = groups.into_iter().map(|(id, findings)| Bug::of(id, findings, self)).collect();
        bugs.order_by_cached_key(|bug| {
            let is_new = bug.is_new();
            let urgency = match bug.quirk {
                // A new bug's reach is mostly unknown, so its harm and then its share of the cases decide.
                _ if is_new => discounted(urgency(bug.harm, Exposed::default()), bug.lead().untyped),
                Some(quirk) if self.settings.audit.is_none() => known_urgency(quirk),
                _ => discounted(urgency(bug.harm, bug.exposed()), bug.lead().untyped),
            };
            let status = (!is_new).then_some(bug.status);
            let hits = if bug.quirk.is_none() || is_new { bug.lead().reach.hits } else { 0 };
            (!is_new, bug.kind_order(), status, Reverse(urgency), bug.harm, Reverse(hits), bug.id)
        });
        let mut titles = SortedSet::new();
        for bug in &mut bugs {
            if !titles.insert(bug.title.clone()) {
                bug.title += &format!(" ({})", bug.id);
            }
        }
        bugs
    }
}

impl<'a> Bug<'a> {
    fn of(id: &'a str, mut findings: Vec<&'a Finding>, results: &'a Results) -> Self {
        findings.order_by_key(|finding| finding.id.severity);
        let quirk = id.parse::<Quirk>().ok();
        let status = findings.iter().map(|finding| Status::of(finding)).min().expect("a bug has a finding");
        let deciding: Vec<_> = findings.iter().copied().filter(|finding| Status::of(finding) == status).collect();
        let is_audit = results.settings.audit.is_some() && status != Status::Fixed;

        let harm = match (status, quirk) {
            (Status::Known | Status::Accepted, _) if is_audit => most_urgent_in_audit(&findings),
            (Status::New(_), _) | (_, None) => worst_common(&deciding),
            (_, Some(quirk)) => quirk.about().harm,
        };
        let commonest = || deciding.iter().copied().max_by_key(|finding| finding.reach.hits);
        let lead = deciding.iter().copied().find(|finding| finding.id.severity == harm).or_else(commonest);
        findings.order_by_key(|finding| lead.is_none_or(|lead| !std::ptr::eq(*finding, lead)));

        let spread = match is_audit {
            true => Some(results.spread(id, harm, &results.providers().join(", "))),
            false => Prevalence::measured().bugs.get(id).cloned(),
        };
        let title = quirk.map_or_else(|| title::unexplained(findings[0]), |quirk| quirk.about().title.clone());
        Self { id, quirk, title, status, findings, harm, spread }
    }

    pub fn lead(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn is_new(&self) -> bool {
        matches!(self.status, Status::New(_))
    }

    pub fn kind(&self) -> &'static Kind {
        self.quirk.map_or(&Kind::Bug, |quirk| &quirk.about().kind)
    }

    /// Whether it counts in a number of bugs.
    pub fn is_real_bug(&self) -> bool {
        *self.kind() == Kind::Bug && self.status != Status::Refuted
    }

    pub fn exposed(&self) -> Exposed {
        self.spread.as_ref().map(Spread::total).unwrap_or_default()
    }

    pub fn site(&self) -> Option<Site> {
        let known = self.quirk.map(|quirk| Site { location: quirk.about().location.clone(), basis: Basis::Catalog });
        let seen = || self.findings.iter().filter_map(|finding| finding.site.clone());
        known.or_else(|| seen().find(|site| site.basis == Basis::Stack)).or_else(|| seen().next())
    }

    fn kind_order(&self) -> u8 {
        match self.kind() {
            Kind::Bug => 0,
            Kind::ByDesign(_) => 1,
            Kind::Inherent => 2,
        }
    }
}

impl Status {
    pub fn of(finding: &Finding) -> Self {
        let is_worse = |quirk| finding.id.severity < worst_known(quirk);
        match finding.standing {
            Standing::Fixed => Self::Fixed,
            _ if finding.confirmed == Some(false) => Self::Refuted,
            _ if finding.accepted.is_some() => Self::Accepted,
            _ if !finding.new => Self::Known,
            Standing::Regression => Self::New(Novelty::Regression),
            Standing::OldState => Self::New(Novelty::OldState),
            Standing::Upgrade => Self::New(Novelty::Upgrade),
            Standing::Usual => Self::New(match finding.id.name().parse() {
                Ok(quirk) if is_worse(quirk) => Novelty::Worse,
                Ok(_) => Novelty::Returned,
                Err(_) => Novelty::Unexplained,
            }),
        }
    }
}

/// The findings are worst first.
fn worst_common(findings: &[&Finding]) -> Severity {
    let most = findings.iter().map(|finding| finding.reach.hits).max().unwrap_or(0);
    let common = findings.iter().find(|finding| finding.reach.hits.saturating_mul(RARE) >= most);
    common.expect("the commonest is common").id.severity
}

/// An audit has counted who suffers each harm.
fn most_urgent_in_audit(findings: &[&Finding]) -> Severity {
    let exposed = |harm| Exposed::by(findings.iter().copied().filter(|finding| finding.id.severity <= harm));
    let harms = findings.iter().map(|finding| finding.id.severity);
    harms.min_by_key(|&harm| Reverse(urgency(harm, exposed(harm)))).expect("a bug has a finding")
}
