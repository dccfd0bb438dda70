//! Orders 20 to 24, where a whole anchor takes minutes or more. A table of a few cells tries the same code, and
//! `bitboard`, which shares none of it, says what it must find.

use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};

use super::batch::{Findings, Workspace};
use super::geometry::{Board, Cells, Geometry, MAX_N};
use super::table::Table;
use crate::backend::simd::Cpu;
use crate::backend::simd::vector::{Kernel, Vector};
use crate::{Cell, Instance, Problem, Settings};

/// The search around one anchor, for neighbours that lie within `cells`.
struct Within<'a> {
    geometry: Geometry,
    anchor: &'a [Cell],
    cells: &'a [Cell],
}

fn packed(layer: &[Cell]) -> Board {
    Board::from_columns(layer.iter().map(|queen| queen.column() as usize - 1))
}

impl Kernel for Within<'_> {
    type Output = Findings;

    fn run<V: Vector>(self) -> Findings {
        let mut cells = Cells::default();
        self.cells.iter().for_each(|cell| cells[cell.row() as usize - 1] |= 1 << (cell.column() - 1));
        let table = Table::build::<V>(self.geometry, &cells, false);
        Workspace::new(self.geometry).search::<V>(&table, &[packed(self.anchor)]).remove(0)
    }
}

/// Whether a queen of `layer` attacks `cell` from `distance` layers away.
fn attacks(layer: &[Cell], distance: u32, cell: Cell) -> bool {
    let is_near = |a: u32, b: u32| [0, distance].contains(&a.abs_diff(b));
    layer.iter().any(|queen| is_near(queen.row(), cell.row()) && is_near(queen.column(), cell.column()))
}

/// The first layers that fit on top of `stack`, within the cells that `is_open` allows.
fn on_top(n: u32, stack: &[&[Cell]], is_open: impl Fn(Cell) -> bool, most: usize) -> Vec<Vec<Cell>> {
    let is_attacked = |cell| (1..).zip(stack.iter().rev()).any(|(distance, layer)| attacks(layer, distance, cell));
    let cells = iproduct!(1..=n, 1..=n).map(|(row, column)| Cell::flat(row, column));
    let blocked = cells.filter(|&cell| !is_open(cell) || is_attacked(cell)).collect_vec();
    let (instance, mut boards) = (Instance::with_cells(Problem::Queens, n, &[], &blocked).unwrap(), Vec::new());
    let keep = |board: crate::Solution| {
        let board = board.cells().unwrap();
        let has_both_diagonals = board.iter().any(|queen| queen.row() == queen.column())
            && board.iter().any(|queen| queen.row() + queen.column() == n + 1);
        boards.extend(has_both_diagonals.then(|| board.to_vec()));
        if boards.len() == most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    crate::list(&instance, &Settings::on("bitboard"), keep).unwrap();
    boards
}

#[test]
fn every_instruction_set_finds_the_stacks_within_a_few_cells_at_orders_20_to_24() {
    let mut quadruples_seen = 0;
    for n in 20..=MAX_N as u32 {
        let anchor = on_top(n, &[], |cell| cell.row() > 1 || cell.column() == 1, 1).remove(0);
        let below = on_top(n, &[&anchor], |_| true, 1).remove(0);
        let cells = [below.clone(), on_top(n, &[&below, &anchor], |_| true, 3).concat()].concat();

        let pairs = on_top(n, &[&anchor], |cell| cells.contains(&cell), usize::MAX);
        let fit = |(below, above): &(&Vec<Cell>, &Vec<Cell>)| !above.iter().any(|&cell| attacks(below, 2, cell));
        let triples = iproduct!(&pairs, &pairs).filter(fit).collect_vec();
        let fourths = |&(below, above): &(&Vec<Cell>, &Vec<Cell>)| {
            on_top(n, &[below, &anchor, above], |_| true, usize::MAX).len()
        };
        let expected = [pairs.len(), triples.len(), triples.iter().map(fourths).sum()].map(|count| count as u64);
        quadruples_seen += expected[2];
        for cpu in Cpu::all() {
            let geometry = Geometry { n: n as usize, wraps: false };
            let found = cpu.run_on_vectors(Within { geometry, anchor: &anchor, cells: &cells });
            assert_eq!([found.pairs, found.triples, found.quadruples], expected, "n = {n}, {cpu:?}");
        }
    }
    assert!(quadruples_seen > 0);
}

#[test]
fn three_layers_of_a_known_cube_of_order_23_lead_back_to_it() {
    let layer = |height: u32| {
        let cells = iproduct!(0..23, 0..23).filter(|(row, column)| (3 * row + 5 * column + 1) % 23 == height);
        cells.map(|(row, column)| Cell::flat(row + 1, column + 1)).collect_vec()
    };
    let cube = (0..23).map(|height| packed(&layer(height))).collect_vec();
    for (wraps, cpu) in iproduct!([false, true], Cpu::all().collect_vec()) {
        let (geometry, cells) = (Geometry { n: 23, wraps }, [layer(0), layer(2)].concat());
        assert!(cpu.run_on_vectors(Within { geometry, anchor: &layer(1), cells: &cells }).reached.contains(&cube));
    }
}
