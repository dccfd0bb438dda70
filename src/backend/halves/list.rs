//! The placements of a quarter on a set of its rows, grouped by their sets of columns.
//!
//! The rows are cut into two runs. All ways to fill the second are listed once. A search over the first keeps those
//! that still fit as a bit set.

use std::iter::once;

use super::board::{Quarter, Set};
use super::slots::{EVERYTHING, FIXED_SLOTS, Runs, SLOTS, Slot, pair, slot_of_line, unpair};
use super::walked::Walked;
use crate::backend::simd::ones;
use crate::base::watch;

/// The second run is no longer than this, so that all its slots fit the table.
const MAX_RUN: usize = 4;
/// A run has a cell in at most so many rows, and starts with an empty one.
const MAX_PATH: usize = Set::BITS as usize + 1;

/// What to list.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub quarter: &'a Quarter,
    pub rows: Set,
    /// A set of columns is in the group that `places` has for it, once the columns of `flip` are flipped.
    pub places: &'a [u16],
    pub flip: Set,
    /// Later groups are left out.
    pub groups: usize,
    /// A batch ends once it has so many placements.
    pub limit: usize,
}

impl Listing<'_> {
    #[inline(always)]
    fn group(&self, columns: Set) -> u16 {
        self.places[usize::from(columns ^ self.flip)]
    }
}

/// Some of the placements.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    listing: Listing<'a>,
    runs: &'a Runs,
    pub walked: &'a Walked,
}

impl Batch<'_> {
    /// The group of the placement that has a pair of slots.
    #[inline(always)]
    pub fn group_of(&self) -> impl Fn(u32) -> usize + Copy {
        let (listing, columns) = (self.listing, &self.runs.columns[..]);
        move |pair| {
            let [first, second] = unpair(pair);
            listing.group(columns[first] | columns[second]).into()
        }
    }

    /// Those of each placement.
    pub fn lines(&self) -> Vec<u64> {
        self.walked.pairs()[..self.walked.placements.len].iter().map(|&pair| self.runs.lines_of(pair)).collect()
    }
}

#[derive(Clone, Copy)]
struct Cell {
    lines: u64,
    column: Set,
    slot: Slot,
    /// Among all the cells of its run.
    number: usize,
}

/// Shows `visit` each cell that can follow pieces on `lines` and `columns`, with its row. Goes on where it says so.
fn search(rows: &[Vec<Cell>], row: usize, lines: u64, columns: Set, visit: &mut impl FnMut(usize, Cell) -> bool) {
    for &cell in rows.get(row).into_iter().flatten() {
        if cell.lines & lines == 0 && cell.column & columns == 0 && visit(row, cell) {
            search(rows, row + 1, lines | cell.lines, columns | cell.column, visit);
        }
    }
}

fn second_run(rows: usize) -> usize {
    MAX_RUN.min(rows / 2)
}

/// By how many placements a batch can pass its limit, in a quarter with so many rows in use and columns.
pub(super) fn overshoot(rows: usize, columns: usize) -> f64 {
    (rows - second_run(rows)..rows).map(|placed| (columns - placed) as f64).product()
}

/// Lists placements, and keeps its room from one list to the next.
#[derive(Default)]
pub(super) struct Lister {
    runs: Runs,
    /// The pair of slots and the group of each placement.
    unsorted: Vec<(u32, u16)>,
    walked: Walked,
}

impl Lister {
    /// Shows `visit` all the placements, in batches.
    pub fn list(&mut self, listing: Listing, visit: &mut dyn FnMut(Batch)) {
        self.runs.keep(FIXED_SLOTS);
        let rows: Vec<usize> = ones(listing.rows).collect();
        let (first_rows, second_rows) = rows.split_at(rows.len() - second_run(rows.len()));
        let [first_rows, second_rows] = [first_rows, second_rows].map(|rows| self.cells(listing.quarter, rows));
        let seconds = self.all_runs(&second_rows);
        let (shared_slots, words) = (self.runs.len(), seconds.len().div_ceil(64));
        let spared = self.spared(&first_rows, &seconds);
        let second_columns: Vec<Set> = seconds.iter().map(|&slot| self.runs.columns[usize::from(slot)]).collect();

        // By row: the seconds that fit before it, and its cell. Only a run that has a placement gets a slot.
        let mut fitting = vec![u64::MAX; (first_rows.len() + 1) * words];
        let (mut path, mut made) = ([EVERYTHING; MAX_PATH], vec![EVERYTHING]);
        search(&first_rows, 0, 0, 0, &mut |row, cell| {
            let (before, after) = fitting[row * words..][..2 * words].split_at_mut(words);
            let mut any = 0;
            for ((after, before), spared) in after.iter_mut().zip(before).zip(&spared[cell.number * words..]) {
                *after = *before & spared;
                any |= *after;
            }
            path[row] = cell.slot;
            made.truncate(row + 1);
            if any == 0 || row + 1 < first_rows.len() {
                return any != 0;
            }
            watch::checkpoint();
            for &cell in &path[made.len() - 1..=row] {
                made.push(self.runs.join(made[made.len() - 1], cell));
            }
            let first = made[row + 1];
            let columns = self.runs.columns[usize::from(first)];
            for (word, &bits) in after.iter().enumerate() {
                // A known length spares each push its test for room.
                let mut rest = bits;
                self.unsorted.extend((0..bits.count_ones()).map(|_| {
                    let at = 64 * word + rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                    (pair(first, seconds[at]), listing.group(columns | second_columns[at]))
                }));
            }
            if self.unsorted.len() >= listing.limit || self.runs.len() + MAX_PATH > SLOTS {
                self.deliver(listing, visit);
                self.runs.keep(shared_slots);
                made.truncate(1);
            }
            false
        });
        self.deliver(listing, visit);
    }

    /// The cells of these rows, after a row with one empty cell, so that even no rows can be filled.
    fn cells(&mut self, quarter: &Quarter, rows: &[usize]) -> Vec<Vec<Cell>> {
        let mut number = 0;
        let mut cell = |&(column, lines): &(Set, u64)| {
            let mut through = ones(lines).map(slot_of_line);
            let first = through.next().unwrap_or(EVERYTHING);
            let others = through.fold(EVERYTHING, |others, line| self.runs.join(others, line));
            number += 1;
            Cell { lines, column, slot: self.runs.add(pair(first, others), column), number }
        };
        let empty = Cell { lines: 0, column: 0, slot: EVERYTHING, number: 0 };
        once(vec![empty]).chain(rows.iter().map(|&row| quarter.rows[row].iter().map(&mut cell).collect())).collect()
    }

    /// A slot for each way to fill the rows.
    fn all_runs(&mut self, rows: &[Vec<Cell>]) -> Vec<Slot> {
        let (mut path, mut all) = ([EVERYTHING; MAX_PATH], Vec::new());
        search(rows, 0, 0, 0, &mut |row, cell| {
            path[row + 1] = self.runs.join(path[row], cell.slot);
            all.extend((row + 1 == rows.len()).then_some(path[row + 1]));
            true
        });
        all
    }

    /// For each cell in turn, a bit for each of `seconds` that it does not attack.
    fn spared(&self, rows: &[Vec<Cell>], seconds: &[Slot]) -> Vec<u64> {
        let (cells, words) = (rows.iter().flatten(), seconds.len().div_ceil(64));
        let mut spared = vec![0; cells.clone().count() * words];
        for (word, seconds) in seconds.chunks(64).enumerate() {
            let (mut on_line, mut in_column) = ([0_u64; u64::BITS as usize], [0_u64; Set::BITS as usize]);
            for (bit, &slot) in seconds.iter().enumerate() {
                ones(self.runs.lines[usize::from(slot)]).for_each(|line| on_line[line] |= 1 << bit);
                ones(self.runs.columns[usize::from(slot)]).for_each(|column| in_column[column] |= 1 << bit);
            }
            for cell in cells.clone() {
                let attacked = ones(cell.lines).map(|line| on_line[line]);
                let attacked = attacked.chain(ones(cell.column).map(|column| in_column[column]));
                spared[cell.number * words + word] =
                    attacked.fold(u64::MAX >> (64 - seconds.len()), |spared, attacked| spared & !attacked);
            }
        }
        spared
    }

    /// Sorts the placements by their groups, and shows them to `visit`.
    fn deliver(&mut self, listing: Listing, visit: &mut dyn FnMut(Batch)) {
        let Self { runs, unsorted, walked } = self;
        // Those that are left out go last.
        let group = |group: u16| usize::from(group).min(listing.groups);
        let mut next = vec![0; listing.groups + 1];
        unsorted.iter().for_each(|placement| next[group(placement.1)] += 1);
        let mut end = 0;
        next.iter_mut().for_each(|next| end += std::mem::replace(next, end));
        walked.bounds.clone_from(&next);
        let [lines, pairs] = walked.placements.reset(end);
        for (pair, its_group) in unsorted.drain(..) {
            let next = &mut next[group(its_group)];
            pairs[*next] = pair;
            *next += 1;
        }
        let len = walked.bounds[listing.groups];
        lines.iter_mut().zip(&pairs[..len]).for_each(|(lines, &pair)| *lines = runs.lines_of(pair) as u32);
        walked.placements.len = len;
        let [lines, sources, targets] = walked.recipes.reset(runs.len() - FIXED_SLOTS);
        for (at, slot) in (FIXED_SLOTS..runs.len()).enumerate() {
            (lines[at], sources[at], targets[at]) = (runs.lines[slot] as u32, runs.sources[slot], slot as u32);
        }
        if len > 0 {
            visit(Batch { listing, runs, walked });
        }
    }
}
