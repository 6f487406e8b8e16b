//! Bugs against cases run. Places are percentages, from the top left.

use std::iter;

use crate::results::Bug;
use crate::sorted::Sort;

pub struct Plot<'a> {
    /// An SVG path.
    pub line: String,
    pub new: Vec<Dot<'a>>,
    pub across: Vec<Tick>,
    pub up: Vec<Tick>,
    /// The number of cases that it took to see every bug.
    pub last_seen: u64,
}

pub struct Dot<'a> {
    pub x: f64,
    pub y: f64,
    pub bug: &'a Bug<'a>,
}

pub struct Tick {
    pub place: f64,
    pub label: String,
}

impl<'a> Plot<'a> {
    /// Cases are on a log scale, since most bugs come early.
    pub fn of(bugs: &'a [Bug<'a>], cases: u64) -> Self {
        let seen_after = |bug: &Bug| {
            bug.findings.iter().map(|finding| finding.reach.first_case).min().unwrap_or(0).saturating_add(1)
        };
        let mut bugs: Vec<_> = bugs.iter().filter(|bug| bug.is_real_bug()).collect();
        bugs.order_by_key(|bug| seen_after(bug));
        let last_seen = bugs.last().map_or(0, |bug| seen_after(bug));
        // A fast shard of a timed campaign reaches numbers beyond the total.
        let cases = cases.max(last_seen).max(2);
        let step = round_step(bugs.len());
        let top = bugs.len().div_ceil(step).max(1) * step;
        let x = |seen: u64| rounded(100.0 * (seen as f64).ln() / (cases as f64).ln());
        let y = |count: usize| rounded(100.0 - 100.0 * count as f64 / top as f64);

        let dots = bugs.into_iter().zip(1..).map(|(bug, count)| Dot { x: x(seen_after(bug)), y: y(count), bug });
        let dots: Vec<_> = dots.collect();
        let stairs: String = dots.iter().map(|dot| format!("H{}V{}", dot.x, dot.y)).collect();
        let powers = iter::successors(Some(1_u64), |power| power.checked_mul(10)).take_while(|&power| power <= cases);
        Self {
            line: format!("M0 100{stairs}H100"),
            new: dots.into_iter().filter(|dot| dot.bug.is_new()).collect(),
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
