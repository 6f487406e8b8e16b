//! An audit's table by resource, as words for any view, and as `resources.md`.

use super::markup::{code, text};
use crate::quirk::{Kind, Quirk};
use crate::results::{FieldName, Results, Row, harm_words};
use crate::sorted::SortedMap;

pub const FILE: &str = "resources.md";
pub const HEADINGS: [&str; 4] = ["Field", "What happens", "Cause", "What to do"];

/// Terraform's names, with Pulumi's where they differ.
pub fn fields(row: &Row) -> String {
    let named =
        row.fields.iter().map(
            |FieldName { terraform, pulumi }| {
                if terraform == pulumi { terraform.clone() } else { format!("{terraform} ({pulumi})") }
            },
        );
    named.reduce(|all, one| all + ", " + &one).unwrap_or_else(|| "none in particular".into())
}

pub fn happening(row: &Row) -> String {
    let what = harm_words(row.finding.id.severity);
    if row.conditions.is_empty() { what.into() } else { format!("{what}, only if {}", row.conditions.join(" and ")) }
}

/// To follow the finding's ID, if its cause is no bug.
pub fn caveat(row: &Row) -> &'static str {
    match row.finding.bug().parse::<Quirk>().map(|quirk| &quirk.about().kind) {
        Ok(Kind::ByDesign(_)) => " (by design)",
        Ok(Kind::Inherent) => " (inherent)",
        _ => "",
    }
}

pub fn advice<'a>(row: &Row<'a>) -> &'a str {
    row.finding.quirk().map_or("Report it upstream, with the finding's description.", |quirk| &quirk.advice)
}

/// Each resource's rows, with the resource of the most pressing row first.
pub fn by_resource<'a, 'r>(rows: &'r [Row<'a>]) -> Vec<Vec<&'r Row<'a>>> {
    let (mut places, mut groups) = (SortedMap::new(), Vec::new());
    for row in rows {
        let place = *places.get_or_insert_with(row.resource, || groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}

/// A Markdown table for each resource, under headings of this level.
pub(super) fn tables(rows: &[Row], level: &str) -> Vec<String> {
    let line = |cells: [String; 4]| format!("| {} |", cells.join(" | "));
    let table = |rows: Vec<&Row>| {
        let token = rows[0].token.map(|token| format!(" {}", code(token))).unwrap_or_default();
        let cells = |row: &&Row| {
            line([
                text(&fields(row)),
                text(&happening(row)),
                format!("{}{}", row.finding.id, caveat(row)),
                text(advice(row)),
            ])
        };
        let lines =
            [line(HEADINGS.map(Into::into)), "|---|---|---|---|".into()].into_iter().chain(rows.iter().map(cells));
        format!("{level} {}{token}\n\n{}", text(rows[0].resource), lines.collect::<Vec<_>>().join("\n"))
    };
    by_resource(rows).into_iter().map(table).collect()
}

pub(super) fn markdown(results: &Results) -> String {
    let intro = "# Findings by resource\n\nEach cause is a finding of `report.md`, which also says what this audit could \
        not check. A row names up to four fields, from the cases that were run; others of the same shape are as exposed.";
    [intro.to_owned()].into_iter().chain(tables(&results.rows(), "##")).collect::<Vec<_>>().join("\n\n") + "\n"
}
