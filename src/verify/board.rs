//! Checks a board, a cube or a pairing against the definition of its problem.

use std::fmt;

use itertools::Itertools;

use super::variant;
use crate::problem::{Cell, Map, Problem, Puzzle, Rules};

/// Why some cells are not a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Outside { cell: Cell, problem: String, n: u32 },
    Attack { first: Cell, second: Cell, line: String },
    WrongNumber { found: usize, needed: u64 },
    GivenMissing(Cell),
    Blocked(Cell),
    NotInvariant { cell: Cell, image: Cell, map: String },
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Outside { cell, problem, n } => write!(f, "{cell} is not a cell of {problem} {n}"),
            Self::Attack { first, second, line } => write!(f, "{first} and {second} share {line}"),
            Self::WrongNumber { found, needed } if *found as u64 > *needed => {
                write!(f, "it places {found}, and a solution has only {needed}")
            }
            Self::WrongNumber { found, needed } => write!(f, "it places {found} of the {needed} that a solution needs"),
            Self::GivenMissing(cell) => write!(f, "the given queen on {cell} is missing"),
            Self::Blocked(cell) => write!(f, "{cell} is blocked, but holds a queen"),
            Self::NotInvariant { cell, image, map } => {
                write!(f, "{map} takes the queen on {cell} to {image}, which is empty")
            }
        }
    }
}

/// Accepts exactly the solutions of `puzzle`.
pub(crate) fn check(puzzle: &Puzzle, cells: &[Cell]) -> Result<(), Fault> {
    check_placement(puzzle, cells)?;
    let full_board = || u64::from(puzzle.n).pow(dimensions(&puzzle.rules) as u32 - 1);
    match puzzle.queens.map_or_else(full_board, u64::from) {
        needed if cells.len() as u64 == needed => Ok(()),
        needed => Err(Fault::WrongNumber { found: cells.len(), needed }),
    }
}

/// Accepts any number of queens that meet every other demand of `puzzle`.
pub(crate) fn check_placement(puzzle: &Puzzle, cells: &[Cell]) -> Result<(), Fault> {
    let Puzzle { rules, n, given, blocked, invariant, queens: _ } = puzzle;
    check_partial(rules, *n, cells)?;
    if given.is_empty() && blocked.is_empty() && invariant.is_empty() {
        return Ok(());
    }
    let sorted = cells.iter().copied().sorted_unstable().collect_vec();
    let holds_queen = |cell: &&Cell| sorted.binary_search(cell).is_ok();
    if let Some(&cell) = given.iter().find(|cell| !holds_queen(cell)) {
        return Err(Fault::GivenMissing(cell));
    }
    for (map, &cell) in invariant.iter().cartesian_product(cells) {
        let image = image(map, *n, cell);
        if !holds_queen(&&image) {
            return Err(Fault::NotInvariant { cell, image, map: map.to_string() });
        }
    }
    blocked.iter().find(holds_queen).map_or(Ok(()), |&cell| Err(Fault::Blocked(cell)))
}

/// A map counts from 0, and reduces mod n.
fn image(Map(images): &Map, n: u32, cell: Cell) -> Cell {
    Cell::at(images.iter().map(|image| {
        let terms = cell
            .coordinates()
            .iter()
            .copied()
            .zip(&image.factors)
            .map(|(place, factor)| (i64::from(place) - 1) * factor);
        1 + terms.fold(image.offset, |sum, term| sum + term).rem_euclid(n.into()) as u32
    }))
}

pub(super) fn dimensions(rules: &Rules) -> usize {
    match rules {
        Rules::Variant(variant) => variant.movement().edges.len(),
        Rules::BuiltIn(Problem::Latin3d | Problem::Latin3dToroidal) => 3,
        Rules::BuiltIn(_) => 2,
    }
}

/// Accepts any number of cells that belong to the problem.
pub(crate) fn check_cells(rules: &Rules, n: u32, cells: &[Cell]) -> Result<(), Fault> {
    let (side, dimensions) = (i64::from(n), dimensions(rules));
    let inside = |coordinate: i64| (1..=side).contains(&coordinate);
    let belongs = |cell: &Cell| match (rules.built_in(), cell.signed()) {
        (Some(Problem::Slater), [i, a, layer]) => inside(i) && inside(a - side) && layer == 0,
        (Some(Problem::Shen), [b, c, layer]) => 1 <= b && b < c && c <= 2 * side && layer == 0,
        (_, [row, column, layer]) if dimensions == 2 => inside(row) && inside(column) && layer == 0,
        _ => cell.coordinates().len() == dimensions && cell.coordinates().iter().all(|&place| inside(place.into())),
    };
    let outside = |&cell| Err(Fault::Outside { cell, problem: rules.to_string(), n });
    cells.iter().find(|cell| !belongs(cell)).map_or(Ok(()), outside)
}

/// Accepts any number of queens that belong to the problem and leave each other in peace.
pub(crate) fn check_partial(rules: &Rules, n: u32, cells: &[Cell]) -> Result<(), Fault> {
    check_cells(rules, n, cells)?;
    match rules {
        Rules::BuiltIn(problem) => check_lines(*problem, n.into(), cells),
        Rules::Variant(variant) => {
            let twice = cells.iter().duplicates().next().map(|&cell| (cell, cell, "one cell".into()));
            let by = |(from, to, step): (_, _, &[i32])| (from, to, format!("the move ({})", step.iter().format(", ")));
            let clash = twice.or_else(|| variant::attack(variant.movement(), n, cells).map(by));
            clash.map_or(Ok(()), |(first, second, line)| Err(Fault::Attack { first, second, line }))
        }
    }
}

fn check_lines(problem: Problem, n: i64, cells: &[Cell]) -> Result<(), Fault> {
    let flat = Distinct { cells, lowest: -n, highest: 4 * n };
    let rows_and_columns = || {
        flat.require(|[i, _, _]| [i], |i| format!("row {i}"))?;
        flat.require(|[_, j, _]| [j], |j| format!("column {j}"))
    };
    match problem {
        Problem::Queens => {
            rows_and_columns()?;
            flat.require(|[i, j, _]| [i + j], |sum| format!("the diagonal row + column = {sum}"))?;
            flat.require(|[i, j, _]| [j - i], |gap| format!("the diagonal column - row = {gap}"))
        }
        Problem::Toroidal => {
            rows_and_columns()?;
            flat.require(|[i, j, _]| [(i + j) % n], |sum| format!("the diagonal row + column = {sum} (mod {n})"))?;
            flat.require(|[i, j, _]| [(j - i + n) % n], |gap| format!("the diagonal column - row = {gap} (mod {n})"))
        }
        Problem::Reflecting => {
            rows_and_columns()?;
            let describe = |value| match value {
                ..=0 => format!("the diagonal column - row = {value}"),
                _ if value > n => format!("the diagonal row + column = {value}"),
                _ => format!("the diagonal that bounces above column {value}"),
            };
            flat.require(|[i, j, _]| [j + i, j - i], describe)
        }
        Problem::Slater | Problem::Shen => {
            flat.require(|[b, c, _]| [b, c], |number| format!("the number {number}"))?;
            flat.require(|[b, c, _]| [c + b, c - b], |value| format!("the sum or difference {value}"))
        }
        Problem::Latin3d => check_cube(n, cells, |offset| offset + n),
        Problem::Latin3dToroidal => check_cube(n, cells, |offset| offset.rem_euclid(n)),
    }
}

/// Seen along any move, no queen hides another. `place` maps an offset in 1 − n ..= 2n to a number in 0 ..= 3n.
fn check_cube(n: i64, cells: &[Cell], place: impl Fn(i64) -> i64) -> Result<(), Fault> {
    let width = 3 * n + 1;
    let solid = Distinct { cells, lowest: 0, highest: width * width };
    for code in 0..27 {
        let step = [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1];
        // Of two opposite moves, take the one whose first changed coordinate goes up.
        let Some(axis) = step.iter().position(|&change| change != 0).filter(|&axis| step[axis] == 1) else { continue };
        let shadow = |cell: [i64; 3]| {
            let offset = |other: usize| place(cell[other % 3] - step[other % 3] * cell[axis]);
            [offset(axis + 1) * width + offset(axis + 2)]
        };
        solid.require(shadow, |_| format!("a line in the direction ({}, {}, {})", step[0], step[1], step[2]))?;
    }
    Ok(())
}

/// Looks for two cells with a value in common. All values lie in `lowest..=highest`.
struct Distinct<'a> {
    cells: &'a [Cell],
    lowest: i64,
    highest: i64,
}

impl Distinct<'_> {
    fn require<const K: usize>(
        &self,
        values: impl Fn([i64; 3]) -> [i64; K],
        describe: impl Fn(i64) -> String,
    ) -> Result<(), Fault> {
        let mut seen = vec![0u64; (self.highest - self.lowest) as usize / 64 + 1];
        for &second in self.cells {
            for value in values(second.signed()) {
                let place = (value - self.lowest) as usize;
                let (word, bit) = (&mut seen[place / 64], 1 << (place % 64));
                if *word & bit != 0 {
                    let first = self.cells.iter().find(|cell| values(cell.signed()).contains(&value));
                    return Err(Fault::Attack { first: *first.unwrap_or(&second), second, line: describe(value) });
                }
                *word |= bit;
            }
        }
        Ok(())
    }
}
