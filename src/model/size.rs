//! About how large a model is, worked out without building it.

use serde::{Deserialize, Serialize};

use super::{Cnf, Extras, Model};
use crate::problem::{Cell, Puzzle, Shape};

/// A count in unary may take about this many clauses.
const MOST_UNARY_CLAUSES: f64 = (1 << 24) as f64;
/// A count in binary takes this many for each input.
const ADDER_CLAUSES: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Size {
    pub options: f64,
    /// The items of all options, or the literals of a formula.
    pub entries: f64,
    /// Pairs of options that share an item that has no multiplicity.
    pub clashes: f64,
    /// The clauses that count the options of the other items.
    pub counters: f64,
}

impl Size {
    pub(crate) fn of_puzzle(puzzle: &Puzzle, extras: Extras) -> Self {
        let (definition, left) = (puzzle.rules.definition(), puzzle.queens_left());
        let is_cube = definition.shape() == Shape::Cube;
        let side = if extras.only_what_is_left { puzzle.n.min(left) } else { puzzle.n };
        let options = match extras.only_what_is_left && is_cube {
            true => f64::from(left) * f64::from(side),
            false => definition.cell_count(side),
        };
        let entries = options * definition.lines_per_cell(side);
        // Queens are counted line by line, where a line holds one at most.
        let inputs = if definition.has_exact_lines() { options / f64::from(side.max(1)) } else { options };
        let counters = if puzzle.fills_lines() { 0.0 } else { options + Self::counter(inputs, puzzle.pieces()) };
        Self { options, entries, clashes: entries * f64::from(side) / 2.0, counters }
    }

    pub(crate) fn of_model(model: &Model) -> Self {
        let mut users = vec![0.0f64; model.items.len()];
        model.options.values().iter().for_each(|entry| users[entry.item as usize] += 1.0);
        let (options, entries) = (model.options.len() as f64, model.options.values().len() as f64);
        let mut size = Self { options, entries, ..Self::default() };
        for (item, users) in users.into_iter().enumerate() {
            match model.bounds_of(item).most {
                1 => size.clashes += users * users / 2.0,
                most => size.counters += Self::counter(users, most),
            }
        }
        size
    }

    fn unary_counter(inputs: f64, most: u32) -> f64 {
        2.0 * inputs * (inputs.min(f64::from(most)) + 2.0).log2().powi(2)
    }

    /// Whether so many `inputs` are counted up to `most` in binary.
    pub(super) fn is_counted_in_binary(inputs: f64, most: u32) -> bool {
        Self::unary_counter(inputs, most) > MOST_UNARY_CLAUSES.max(ADDER_CLAUSES * inputs)
    }

    /// About how many clauses count `users` up to `most`. Users that exclude each other are one input, so a count that
    /// looks long enough for binary may still be in unary.
    fn counter(users: f64, most: u32) -> f64 {
        Self::unary_counter(users, most).min(MOST_UNARY_CLAUSES.max(ADDER_CLAUSES * users))
    }

    pub(crate) fn of_formula(cnf: &Cnf) -> Self {
        Self { options: f64::from(cnf.variables), entries: cnf.clauses.values().len() as f64, ..Self::default() }
    }

    /// The bytes that the model itself takes.
    pub(crate) fn bytes(self) -> f64 {
        (20 + size_of::<Cell>()) as f64 * self.options + 20.0 * self.entries
    }
}
