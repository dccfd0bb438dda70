//! Which runs a report is made from, and on which machines.

use itertools::Itertools;

use super::family::Family;
use super::ledgers::{self, Ledgers};
use super::table::{Column, Table, ranges, seconds};
use super::{Block, Section};
use crate::base::number::counted;
use crate::ledger::{Row, total_cpu_s};

fn sizes(rows: &[&Row]) -> String {
    match ranges(rows.iter().filter_map(|row| row.question().n()).sorted_unstable().dedup()) {
        pieces if pieces.len() > 12 => format!("{}, ..., {}", pieces[..2].join(", "), pieces[pieces.len() - 1]),
        pieces => pieces.join(", "),
    }
}

fn summary(rows: &[&Row], is_comparison: bool) -> String {
    let backends = rows.iter().map(|row| row.backend()).unique().sorted_unstable().join(", ");
    let encodings = rows.iter().filter_map(|row| row.request.method.amo).unique().sorted_unstable().collect_vec();
    let seeds = rows.iter().map(|row| row.request.method.seed).unique().count();
    let limits = rows.iter().filter_map(|row| row.request.limits.timeout_s).minmax().into_option();
    let subject = if is_comparison { "times" } else { "answers" };
    let sentences = [
        Some(format!("This report has the {subject} of {} on {backends}.", counted(rows.len(), "run"))),
        (encodings.len() > 1).then(|| format!("The at-most-one encodings are {}.", encodings.iter().join(", "))),
        (seeds > 1).then(|| format!("The runs have {seeds} seeds.")),
        limits.filter(|_| is_comparison).map(|(least, most)| match least == most {
            true => format!("The time limit is {least} s."),
            false => format!("The time limits are from {least} to {most} s."),
        }),
    ];
    sentences.into_iter().flatten().join(" ")
}

fn jobs(rows: &[&Row]) -> Table {
    let by_question = rows.iter().copied().into_group_map_by(|row| (row.question(), row.request.mode));
    let by_job = by_question.into_iter().into_group_map_by(|((question, mode), _)| (Family::of(question), *mode));
    let line = |((family, mode), groups): ((Family, _), Vec<(_, Vec<&Row>)>)| {
        let rows = groups.into_iter().flat_map(|(_, rows)| rows).collect_vec();
        vec![family.to_string(), format!("{mode}"), sizes(&rows), rows.len().to_string()]
    };
    let mut columns = Vec::from(["problem", "mode", "n"].map(Column::text));
    columns.push(Column::number("runs"));
    Table::new("runs", "What was run", columns, by_job.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(line).collect())
}

fn builds(ledgers: &Ledgers) -> Table {
    let columns = vec![Column::text("build"), Column::text("machine"), Column::number("runs"), Column::number("CPU s")];
    let rows = ledgers.runs.iter().map(|(setup, rows)| {
        let cpu_s = total_cpu_s(rows);
        vec![setup.build.clone(), setup.cpu.clone(), rows.len().to_string(), seconds(cpu_s)]
    });
    let table = Table::new("builds", "Where the runs were made", columns, rows.collect());
    table.with_notes(ledgers::solver_note(ledgers.runs.values().flatten()))
}

/// The first section and the last. A comparison needs its machine at once, and a table of answers can wait for it.
pub(super) fn sections(ledgers: &Ledgers, alarms: Vec<Block>, is_comparison: bool) -> (Section, Option<Section>) {
    let rows = ledgers.runs.values().flatten().collect_vec();
    let mut blocks = alarms;
    blocks.push(Block::Note(summary(&rows, is_comparison)));
    let builds = Block::Table(builds(ledgers));
    let last = if is_comparison {
        blocks.extend([Block::Table(jobs(&rows)), builds]);
        None
    } else {
        Some(Section { title: "Builds and machines".into(), blocks: vec![builds] })
    };
    (Section { title: "About these runs".into(), blocks }, last)
}
