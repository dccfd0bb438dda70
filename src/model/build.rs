//! Turns a puzzle into a model: cells become options, and lines become items.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::quota::with_quotas;
use super::quotient::quotient;
use super::{Bounds, Entry, Model};
use crate::base::ragged::Ragged;
use crate::base::watch;
use crate::problem::{Cell, Goal, Line, Load, Puzzle, SymmetryBreak};

/// What goes into a model beyond the problem's definition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    /// Keeps at least one solution of each orbit, so it suits `solve` alone.
    pub break_symmetry: bool,
    pub implied: bool,
    /// Leaves out the given queens, which must not clash, with their lines and all that they attack.
    pub only_what_is_left: bool,
}

/// The lines that a problem's own do not cover: one for each given queen, and those that break symmetry.
fn extra_lines(given: &[Cell], breaking: &SymmetryBreak) -> BTreeMap<Cell, Vec<Line>> {
    let mut extra: BTreeMap<Cell, Vec<Line>> = BTreeMap::new();
    for (number, &cell) in (1..).zip(given) {
        extra.entry(cell).or_default().push(Line { load: Load::ExactlyOne, family: 'Q', number });
    }
    for (number, cells) in (1..).zip(&breaking.at_most_one) {
        for &cell in cells {
            extra.entry(cell).or_default().push(Line { load: Load::AtMostOne, family: 'S', number });
        }
    }
    extra
}

/// The model of `puzzle`, and the cells of each option.
pub(crate) fn build(puzzle: &Puzzle, extras: Extras) -> (Model, Ragged<Cell>) {
    let (model, cells) = without_quotas(puzzle, extras);
    with_quotas(model, cells, &puzzle.quotas)
}

fn without_quotas(puzzle: &Puzzle, extras: Extras) -> (Model, Ragged<Cell>) {
    if puzzle.goal != Goal::Independent {
        return super::goal::build(puzzle);
    }
    let (mut model, cells) = of_lines(puzzle, extras);
    if !puzzle.fills_lines() {
        model = counted(model, puzzle.pieces());
    }
    match &puzzle.invariant[..] {
        [] => (model, cells.into_iter().map(|cell| [cell]).collect()),
        maps => quotient(model, &cells, maps, &puzzle.region()),
    }
}

/// The model with a new first item, which every option holds and a solution uses `times` times.
fn counted(model: Model, times: u32) -> Model {
    let moved_up = |entry: &Entry| Entry::plain(entry.item + 1);
    let option =
        |entries: &[Entry]| [Entry::plain(0)].into_iter().chain(entries.iter().map(moved_up)).collect::<Vec<_>>();
    Model {
        options: model.options.iter().map(option).collect(),
        items: ["pieces".into()].into_iter().chain(model.items).collect(),
        primary: model.primary + 1,
        bounds: [vec![Bounds::exactly(times)], vec![Bounds::ONCE; model.primary]].concat(),
        ..Model::default()
    }
}

/// One option for each open cell, in increasing order.
fn of_lines(puzzle: &Puzzle, extras: Extras) -> (Model, Vec<Cell>) {
    let (definition, n, is_full) = (puzzle.definition(), puzzle.n, puzzle.fills_lines());
    let breaks = extras.break_symmetry && puzzle.may_break_symmetry();
    let mut breaking = if breaks { definition.break_symmetry(n) } else { SymmetryBreak::default() };
    breaking.empty.sort_unstable();
    let (placed, to_place) = puzzle.given.split_at(if extras.only_what_is_left { puzzle.given.len() } else { 0 });
    let extra = extra_lines(to_place, &breaking);
    let own_lines = definition.lines(n);
    let lines_through = |cell: Cell| {
        watch::checkpoint();
        let mut lines = own_lines(cell);
        for line in lines.iter_mut().filter(|line| !is_full || !extras.implied && line.load == Load::Implied) {
            line.load = Load::AtMostOne;
        }
        lines.extend(extra.get(&cell).into_iter().flatten());
        lines
    };
    let taken: HashSet<Line> = placed.iter().flat_map(|&queen| lines_through(queen)).collect();
    let is_attacked = |cell: Cell| !taken.is_empty() && lines_through(cell).iter().any(|line| taken.contains(line));
    let is_shut = |cell: &Cell| [&puzzle.blocked, &breaking.empty].iter().any(|shut| shut.binary_search(cell).is_ok());
    let is_open = |cell: &Cell| !is_shut(cell) && !is_attacked(*cell);

    // Shut cells are walked too: a line that must hold a queen stays an item when it has no cell left.
    let mut cells = if placed.is_empty() { definition.cells(n) } else { puzzle.cells_left() };
    let mut open_cells_on: HashMap<Line, u32> = HashMap::default();
    for cell in &cells {
        let open = u32::from(is_open(cell));
        lines_through(*cell).into_iter().for_each(|line| *open_cells_on.entry(line).or_default() += open);
    }
    cells.retain(is_open);
    let constrains = |(line, open): &(Line, u32)| (line.load != Load::AtMostOne || *open > 1) && !taken.contains(line);
    let lines: Vec<Line> =
        open_cells_on.into_iter().filter(constrains).map(|(line, _)| line).sorted_unstable().collect();
    let item_of: HashMap<Line, u32> = lines.iter().copied().zip(0..).collect();

    let option = |&cell: &Cell| {
        let mut items: Vec<_> = lines_through(cell).iter().filter_map(|line| item_of.get(line).copied()).collect();
        items.sort_unstable();
        items.into_iter().map(Entry::plain)
    };
    let model = Model {
        items: lines.iter().map(|line| format!("{}{}", line.family, line.number).into()).collect(),
        primary: lines.partition_point(|line| line.load != Load::AtMostOne),
        options: cells.iter().map(option).collect(),
        ..Model::default()
    };
    (model, cells)
}
