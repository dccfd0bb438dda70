//! The tables of optima.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::bfiles::{self, Term};
use super::family::{Family, Kind, sides_and_mark};
use super::table::{Column, Table, cell, seconds};
use super::{Block, Section};
use crate::known;
use crate::ledger::optima::Optimum;
use crate::question::{Direction, Evidence};

fn row(optimum: &Optimum) -> Vec<String> {
    let Optimum { question, direction, best, board, bound, is_impossible, grounds, cpu_s } = optimum;
    let known = known::optimum(question, *direction).map(|(_, known)| known);
    let mark = match best.zip(known).map(|(best, known)| direction.merit(best).cmp(&direction.merit(known))) {
        _ if optimum.check_against_known().is_err() => "differs",
        Some(Ordering::Less) if *direction == Direction::Most => "below",
        Some(Ordering::Less) => "above",
        Some(Ordering::Equal) => "matches",
        Some(Ordering::Greater) => "better",
        None => "",
    };
    vec![
        cell(question.n()),
        match question.puzzle() {
            Some(puzzle) => sides_and_mark(question, puzzle),
            None => question.to_string(),
        },
        cell(*best),
        cell(*bound),
        cell(known),
        mark.into(),
        cell(optimum.is_optimal().then_some("optimal").or(is_impossible.then_some("unsat"))),
        cell(*grounds),
        seconds(*cpu_s),
        board.clone(),
    ]
}

fn term(optimum: &Optimum) -> Option<Term> {
    let value = optimum.best.filter(|_| optimum.is_optimal() && optimum.check_against_known().is_ok());
    let is_claimed = optimum.grounds.is_some_and(|grounds| grounds.evidence == Evidence::Claimed);
    Some(Term { n: optimum.question.n()?, value: value.map(|best| best.to_string()), is_claimed })
}

fn section(((family, direction), optima): ((Family, Direction), Vec<&Optimum>)) -> Section {
    let mut columns = vec![Column::number("n"), Column::text("instance")];
    columns.extend(["best", "bound", "known"].map(Column::number));
    columns.extend(["mark", "status", "evidence"].map(Column::text));
    columns.extend([Column::number("CPU s"), Column::text("board")]);
    let sources = optima.iter().filter_map(|it| Some(known::optimum(&it.question, direction)?.0)).unique().join("; ");
    let (stem, heading, nearest) = match (direction, optima[0].question.puzzle()) {
        (Direction::Most, Some(puzzle)) => ("most", puzzle.rules.pieces("The most"), "least"),
        (Direction::Most, None) => ("most", "The dearest cover".into(), "least"),
        (Direction::Least, Some(puzzle)) => ("least", puzzle.rules.pieces("The fewest"), "greatest"),
        (Direction::Least, None) => ("least", "The cheapest cover".into(), "greatest"),
    };
    let notes = [
        Some(format!(
            "The best board has passed the verifier, and the bound is the {nearest} that a run has shown, on this evidence."
        )),
        (!sources.is_empty()).then(|| format!("Known is the best that we found published: {sources}.")),
    ];
    let (name, title) = (format!("{stem}-{}", family.stem()), format!("{heading}: {family}"));
    let table = Table::new(name, &title, columns, optima.iter().copied().map(row).collect());
    let faults = optima.iter().filter_map(|it| it.check_against_known().err());
    let alarms = faults.map(|fault| Block::Alarm(format!("Failure: {fault}.")));
    let sequence = known::optima(&optima[0].question, direction).and_then(|[oeis, _]| oeis?.span());
    let terms = optima.iter().copied().filter(|_| matches!(family.kind, Kind::Plain | Kind::Files)).filter_map(term);
    let b_file = bfiles::blocks(
        format!("b-{}", table.name),
        terms.sorted_by_key(|it| it.n).collect(),
        sequence.map(|it| *it.start()),
    );
    let table = Block::Table(table.with_notes(notes.into_iter().flatten()));
    Section { title, blocks: alarms.chain([table]).chain(b_file).collect() }
}

/// One section for each family.
pub(super) fn sections(optima: &[Optimum]) -> impl Iterator<Item = Section> {
    let mut families: BTreeMap<_, Vec<&Optimum>> = BTreeMap::new();
    optima.iter().for_each(|optimum| {
        families.entry((Family::of(&optimum.question), optimum.direction)).or_default().push(optimum)
    });
    families.into_iter().map(section)
}
