//! Findings against cases run. Places are percentages, from the top left.

use std::iter;

use crate::results::{Finding, Results};

pub struct Plot<'a> {
    /// An SVG path.
    pub line: String,
    pub new: Vec<Dot<'a>>,
    pub across: Vec<Tick>,
    pub up: Vec<Tick>,
    /// The number of cases that it took to see every finding.
    pub last_seen: u64,
}

pub struct Dot<'a> {
    pub x: f64,
    pub y: f64,
    pub finding: &'a Finding,
}

pub struct Tick {
    pub place: f64,
    pub label: String,
}

impl<'a> Plot<'a> {
    /// Cases are on a log scale, since most findings come early.
    pub fn of(results: &'a Results) -> Self {
        let seen_after = |finding: &Finding| finding.reach.first_case.saturating_add(1);
        let mut findings: Vec<_> = results.findings.iter().collect();
        findings.sort_by_key(|finding| seen_after(finding));
        let last_seen = findings.last().map_or(0, |finding| seen_after(finding));
        // A fast shard of a timed campaign reaches numbers beyond the total.
        let cases = results.course.counts.cases.max(last_seen).max(2);
        let step = round_step(findings.len());
        let top = findings.len().div_ceil(step).max(1) * step;
        let x = |seen: u64| rounded(100.0 * (seen as f64).ln() / (cases as f64).ln());
        let y = |count: usize| rounded(100.0 - 100.0 * count as f64 / top as f64);

        let dots = findings.into_iter().zip(1..).map(|(finding, count)| Dot {
            x: x(seen_after(finding)),
            y: y(count),
            finding,
        });
        let dots: Vec<_> = dots.collect();
        let stairs: String = dots.iter().map(|dot| format!("H{}V{}", dot.x, dot.y)).collect();
        let powers = iter::successors(Some(1_u64), |power| power.checked_mul(10)).take_while(|&power| power <= cases);
        Self {
            line: format!("M0 100{stairs}H100"),
            new: dots.into_iter().filter(|dot| dot.finding.new).collect(),
            across: powers.map(|power| Tick { place: x(power), label: abbreviated(power) }).collect(),
            up: (0..=top).step_by(step).map(|count| Tick { place: y(count), label: count.to_string() }).collect(),
            last_seen,
        }
    }
}

/// 1, 2 or 5 times a power of ten, of which five reach the count.
fn round_step(count: usize) -> usize {
    let mut steps = (0..).flat_map(|exponent| [1, 2, 5].map(|digit| digit * 10_usize.pow(exponent)));
    steps.find(|step| step * 5 >= count).expect("the steps have no end")
}

fn abbreviated(power: u64) -> String {
    match power {
        ..1_000 => power.to_string(),
        1_000..1_000_000 => format!("{}k", power / 1_000),
        _ => format!("{}M", power / 1_000_000),
    }
}

fn rounded(percentage: f64) -> f64 {
    (percentage * 10.0).round() / 10.0
}
