//! An audit's table by resource, as words for any view, and as `resources.md`.

use super::issue::folded;
use super::markup::{code, text};
use crate::quirk::{Kind, Quirk};
use crate::results::{FieldName, Results, Row, Trial, harm_words};
use crate::sorted::SortedMap;

pub const FILE: &str = "resources.md";
pub const NO_ADVICE: &str = "Report it upstream, with the finding's description.";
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
    let conditions = (!row.conditions.is_empty()).then(|| format!(", only if {}", row.conditions.join(" and ")));
    let trial = row.trial.map(|Trial { ruling, reason, .. }| match reason {
        Some(reason) => format!(" ({ruling}: {reason})"),
        None => format!(" ({ruling})"),
    });
    format!("{what}{}{}", conditions.unwrap_or_default(), trial.unwrap_or_default())
}

/// Where the case that proves a row is, from the top of the folder.
pub fn proof_path(row: &Row) -> Option<String> {
    let is_plain = row.resource.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    row.trial?.case.as_ref().filter(|_| is_plain).map(|_| format!("proofs/{}/{}.json", row.resource, row.finding.id))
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
    row.finding.quirk().map_or(NO_ADVICE, |quirk| &quirk.advice)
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
        not check. A row names up to four of the fields that are exposed.";
    let rows = results.rows();
    let (asking, idle) = rows.split_at(rows.partition_point(Row::needs_action));
    let summary = format!(
        "Nothing to do: {} rows that are slight, by design, inherent, refuted or the provider's own doing",
        idle.len()
    );
    let idle = (!idle.is_empty()).then(|| folded(&summary, &tables(idle, "###").join("\n\n")));
    [intro.to_owned()].into_iter().chain(tables(asking, "##")).chain(idle).collect::<Vec<_>>().join("\n\n") + "\n"
}
