//! What `speed` prints.

use serde::Serialize;

use crate::measure::speed::Timing;

#[derive(Serialize)]
pub struct Speeds {
    seed: u64,
    cases: u64,
    pairs: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    bridge: String,
    terraform: String,
    cases_per_second: f64,
    /// How many times as fast the models are.
    ratio: f64,
}

impl Speeds {
    /// The models' timing comes first.
    pub fn new(seed: u64, cases: u64, timings: &[Timing]) -> Self {
        let rate = |timing: &Timing| timing.cases as f64 / timing.elapsed.as_secs_f64();
        let rows = timings.iter().map(|timing| Row {
            bridge: timing.pair.bridge.to_string(),
            terraform: timing.pair.terraform.to_string(),
            cases_per_second: rate(timing),
            ratio: rate(&timings[0]) / rate(timing),
        });
        Self { seed, cases, pairs: rows.collect() }
    }

    pub fn text(&self) -> String {
        let width = |cell: fn(&Row) -> &str| self.pairs.iter().map(|row| cell(row).len()).max().unwrap_or(0).max(9);
        let (first, second) = (width(|row| &row.bridge), width(|row| &row.terraform));
        let line = |[bridge, terraform, rate, ratio]: [&str; 4]| {
            format!("{bridge:<first$}  {terraform:<second$}  {rate:>14}  {ratio:>14}\n")
        };
        let rows = self.pairs.iter().map(|row| {
            line([&row.bridge, &row.terraform, &format!("{:.1}", row.cases_per_second), &format!("{:.0}x", row.ratio)])
        });
        format!("The first {} cases of seed {}, on one job\n\n", self.cases, self.seed)
            + &line(["bridge", "terraform", "cases a second", "models' lead"])
            + &rows.collect::<String>()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::{Pair, TerraformChoice};
    use crate::measure::speed::pairs;

    #[test]
    fn each_pair_is_set_against_the_models() {
        let chosen = Pair { bridge: "v3.120.0".parse().unwrap(), terraform: TerraformChoice::Model };
        let measured = pairs(&chosen).into_iter().zip([(9000, 1), (300, 10), (300, 5), (300, 15)]);
        let timing = |(pair, (cases, seconds))| Timing { pair, cases, elapsed: Duration::from_secs(seconds) };
        let text = Speeds::new(7, 300, &measured.map(timing).collect::<Vec<_>>()).text();
        let rows: Vec<_> = text.lines().skip(3).map(|row| Vec::from_iter(row.split_whitespace()).join(" ")).collect();
        let expected = [
            "model@v3.120.0 model 9000.0 1x",
            "v3.120.0 model 30.0 300x",
            "model@v3.120.0 tofu 60.0 150x",
            "v3.120.0 tofu 20.0 450x",
        ];
        assert_eq!(rows, expected);
    }
}
