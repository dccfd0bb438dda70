//! The tables of the most queens.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::family::Family;
use super::table::{Column, Table, cell, seconds};
use super::{Block, Section};
use crate::known;
use crate::ledger::maxima::Maximum;

fn row(maximum: &Maximum) -> Vec<String> {
    let Maximum { question, best, board, bound, grounds, cpu_s } = maximum;
    let known = known::most_queens(question).map(|(_, known)| known);
    let mark = match best.zip(known).map(|(best, known)| best.cmp(&known)) {
        _ if maximum.check_against_known().is_err() => "differs",
        Some(Ordering::Less) => "below",
        Some(Ordering::Equal) => "matches",
        Some(Ordering::Greater) => "better",
        None => "",
    };
    vec![
        cell(question.n()),
        cell(question.mark().filter(|_| question.puzzle().is_some_and(|puzzle| puzzle.has_cells()))),
        cell(*best),
        cell(*bound),
        cell(known),
        mark.into(),
        cell(maximum.is_optimal().then_some("optimal")),
        cell(*grounds),
        seconds(*cpu_s),
        board.clone(),
    ]
}

fn section((family, maxima): (Family, Vec<&Maximum>)) -> Section {
    let mut columns = vec![Column::number("n"), Column::text("instance")];
    columns.extend(["best", "bound", "known"].map(Column::number));
    columns.extend(["mark", "status", "evidence"].map(Column::text));
    columns.extend([Column::number("CPU s"), Column::text("board")]);
    let sources = maxima.iter().filter_map(|it| Some(known::most_queens(&it.question)?.0)).unique().join("; ");
    let notes = [
        Some("The best board has passed the verifier, and the bound is the least that a run has shown, on this evidence.".to_owned()),
        (!sources.is_empty()).then(|| format!("Known is the best that we found published: {sources}.")),
    ];
    let (name, title) = (format!("most-{}", family.stem()), format!("The most queens: {family}"));
    let table = Table::new(name, &title, columns, maxima.iter().copied().map(row).collect());
    let faults = maxima.iter().filter_map(|it| it.check_against_known().err());
    let alarms = faults.map(|fault| Block::Alarm(format!("Failure: {fault}.")));
    Section { title, blocks: alarms.chain([Block::Table(table.with_notes(notes.into_iter().flatten()))]).collect() }
}

/// One section for each family.
pub(super) fn sections(maxima: &[Maximum]) -> impl Iterator<Item = Section> {
    let mut families: BTreeMap<Family, Vec<&Maximum>> = BTreeMap::new();
    maxima.iter().for_each(|maximum| families.entry(Family::of(&maximum.question)).or_default().push(maximum));
    families.into_iter().map(section)
}
