//! `report.md`: a campaign's bugs, most urgent first, for a step summary or a repository.

use super::issue::{evidence, fact_list, folded};
use super::markup::{block, code, sentence, text};
use super::sections::{Section, sections};
use super::verdict::Verdict;
use super::{about, commands, coverage, facts, resources, todo};
use crate::results::{Bug, Finding, Results, Row, Status};

/// A step summary holds 1 MiB.
const ROWS_SHOWN: usize = 200;

pub fn markdown(results: &Results) -> String {
    let (verdict, bugs, fixed) = (Verdict::of(results), results.bugs(), results.fixed_bugs());
    let mut parts = vec![format!("# {}", text(&verdict.words)), format!("{}.", text(&facts::title(results)))];
    parts.extend(facts::warnings(results).iter().map(|warning| format!("> **Warning:** {}", text(warning))));
    parts.push(list([facts::extent(results)].into_iter().chain(verdict.notes).map(|line| (line, Vec::new()))));

    parts.extend(results.course.coverage.iter().flat_map(coverage::unreached_changes));

    parts.extend(audit_tasks(&bugs, results));

    // Held against another bridge, what is not new is only listed.
    let is_detailed = |bug: &Bug| bug.is_new() || !results.settings.engines.has_baseline();
    let sections = sections(&bugs, &fixed, results);
    let (new, old) = sections.split_at(usize::from(bugs.first().is_some_and(Bug::is_new)));
    for group in [new, old] {
        parts.extend(group.iter().flat_map(|section| overview(section, &is_detailed, results)));
        let detailed: Vec<_> = group.iter().flat_map(|section| &section.bugs).filter(|bug| is_detailed(bug)).collect();
        parts.extend(detailed.first().filter(|bug| !bug.is_new()).map(|_| "## Each in detail".into()));
        parts.extend(detailed.into_iter().flat_map(|bug| details(bug, results)));
    }

    let coverage = facts::coverage(results).into_iter().map(|line| (line, Vec::new()));
    parts.extend(["## What was covered".into(), list(coverage.chain(facts::resources(results)))]);
    let mut rows = results.rows();
    rows.retain(Row::needs_action);
    if !rows.is_empty() {
        let (shown, all) = (&rows[..rows.len().min(ROWS_SHOWN)], facts::counted(rows.len(), "row", "rows"));
        parts.push(format!(
            "## By resource\n\nThe first {} of the {all} to act on in `{}`.",
            shown.len(),
            resources::FILE
        ));
        parts.extend(resources::tables(shown, "###"));
    }
    parts.join("\n\n") + "\n"
}

/// What an audit asks its reader to do.
fn audit_tasks(bugs: &[Bug], results: &Results) -> Vec<String> {
    let breaks = results.breaks().iter().take(ROWS_SHOWN).map(|one| (todo::break_words(one), Vec::new()));
    let breaks =
        (breaks.len() > 0).then(|| format!("## Programs must change ({})\n\n{}", results.breaks().len(), list(breaks)));
    let tasks = todo::tasks(bugs, &results.rows());
    let row = |task: &todo::Task| {
        format!("\n| {} | {} | {} | {} |", text(&task.bug.title), text(&task.reach()), text(task.advice()), task.bug.id)
    };
    let head = format!(
        "## What to fix ({})\n\n| Bug | Harm and resources | What to do | ID |\n|---|---|---|---|",
        tasks.len()
    );
    breaks.into_iter().chain((!tasks.is_empty()).then(|| head + &String::from_iter(tasks.iter().map(row)))).collect()
}

fn list(items: impl Iterator<Item = (String, Vec<String>)>) -> String {
    let item = |(line, details): (String, Vec<String>)| {
        details.iter().fold(format!("- {}", text(&line)), |item, detail| format!("{item}\n  - {}", text(detail)))
    };
    items.map(item).collect::<Vec<_>>().join("\n")
}

fn overview(section: &Section, is_detailed: &dyn Fn(&Bug) -> bool, results: &Results) -> [String; 3] {
    let row = |(bug, rank): (&&Bug, usize)| {
        let id = if is_detailed(bug) { format!("[{0}](#{0})", bug.id) } else { bug.id.into() };
        format!("| {rank} | {} | {} | {id} |", text(&bug.title), text(&about::rank_reason(bug, results)))
    };
    let head = ["| | What happens | Why it stands here | ID |".to_owned(), "|---|---|---|---|".to_owned()];
    [
        format!("## {} ({})", text(&section.heading), section.bugs.len()),
        format!("{}.", section.meaning),
        head.into_iter().chain(section.bugs.iter().zip(1..).map(row)).collect::<Vec<_>>().join("\n"),
    ]
}

fn details(bug: &Bug, results: &Results) -> Vec<String> {
    let summary = |finding: &Finding| {
        let (id, status) = (code(&finding.id.to_string()), text(&facts::status(finding, results)));
        format!("{} ({id}: {status})", sentence(&finding.headline))
    };
    let lead = bug.lead();
    let mut parts = vec![format!("### {}", bug.id), format!("**{}**", text(&bug.title)), fact_list(bug, results)];
    parts.push(summary(lead));
    parts.extend(facts::circumstances(lead, results).iter().map(|line| text(line)));
    parts.extend(evidence(lead, results));
    let replay = block("sh", &commands::replay_anywhere(lead, results));
    parts.push(if matches!(bug.status, Status::New(_)) { replay } else { folded("Replay it", &replay) });
    let others = bug.findings[1..].iter().map(|finding| format!("- {}", summary(finding)));
    parts.extend(others.reduce(|all, one| all + "\n" + &one).map(|list| folded("Its other findings", &list)));
    parts
}
