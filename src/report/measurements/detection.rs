//! What `detect` prints.

use indicatif::HumanCount;
use serde::Serialize;

use crate::measure::detection::Find;
use crate::quirk::Quirk;
use crate::sorted::{Sort, SortedMap};

#[derive(Serialize)]
pub struct Row {
    name: &'static str,
    seeds: u64,
    /// The seeds that found it within the limit.
    found: usize,
    /// `None` if half the seeds or more missed it.
    pub median_cases: Option<u64>,
    median_fields: Option<usize>,
    max_fields: Option<usize>,
}

/// The slowest to find first. Of an even number, the median is the higher of the middle two.
pub fn rows(finds: &SortedMap<Quirk, Vec<Find>>, seeds: u64) -> Vec<Row> {
    fn sorted<T: Ord>(finds: &[Find], measure: fn(&Find) -> T) -> Vec<T> {
        let mut measures: Vec<_> = finds.iter().map(measure).collect();
        measures.order();
        measures
    }
    let row = |(quirk, finds): (&Quirk, &Vec<Find>)| {
        let (cases, fields) = (sorted(finds, |find| find.cases), sorted(finds, |find| find.fields));
        Row {
            name: quirk.name(),
            seeds,
            found: finds.len(),
            median_cases: cases.get((seeds / 2) as usize).copied(),
            median_fields: fields.get(fields.len() / 2).copied(),
            max_fields: fields.last().copied(),
        }
    };
    let mut rows: Vec<_> = finds.iter().map(row).collect();
    rows.order_by_key(|row| std::cmp::Reverse(row.median_cases.unwrap_or(u64::MAX)));
    rows
}

pub fn text(rows: &[Row], limit: u64) -> String {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let line = |cells: [&str; 5]| {
        let [name, cases, fields, most, seeds] = cells;
        format!("{name:<width$} {cases:>13} {fields:>14} {most:>12} {seeds:>9}\n")
    };
    let lines = rows.iter().map(|row| {
        let cases = row.median_cases.map_or(format!("> {}", HumanCount(limit)), |cases| HumanCount(cases).to_string());
        let [fields, most] =
            [row.median_fields, row.max_fields].map(|count| count.map_or("-".into(), |n| n.to_string()));
        line([row.name, &cases, &fields, &most, &format!("{}/{}", row.found, row.seeds)])
    });
    line(["quirk", "median cases", "median fields", "most fields", "seeds"]) + &lines.collect::<String>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_that_misses_counts_as_the_slowest() {
        let finds =
            SortedMap::from([(Quirk::OldDefaultKept, [30, 10, 20].map(|cases| Find { cases, fields: 1 }).into())]);
        let median = |seeds| rows(&finds, seeds)[0].median_cases;
        assert_eq!([median(3), median(4), median(5), median(6)], [Some(20), Some(30), Some(30), None]);
    }
}
