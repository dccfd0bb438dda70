//! Dancing cells, for matrices too large for bit sets. Time and memory follow the entries touched.
//!
//! Each item keeps its options in an array, with those that are left at the front. An option is
//! removed by a swap, and comes back when the front part grows again (Solnon and Knuth).

use rand_chacha::ChaCha8Rng;

use super::matrix::Matrix;
use super::state::{Left, State};
use crate::backend::minima::Minima;
use crate::backend::simd::Cpu;

/// The options that are left for an item are in `cells[start..end]`.
#[derive(Clone, Copy)]
struct Item {
    start: u32,
    end: u32,
    /// How many chosen options have this item. Only a colour lets that pass 1.
    uses: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    option: u32,
    entry: u32,
}

/// A chosen option. Its smallest primary item lost its options first: `removed[start..shared]`.
#[derive(Clone, Copy)]
struct Choice {
    option: u32,
    item: u32,
    start: usize,
    shared: usize,
    /// The primary items that were left before it.
    open: usize,
}

#[derive(Clone)]
pub(super) struct Cells<'a> {
    matrix: &'a Matrix,
    cpu: Cpu,
    items: Vec<Item>,
    cells: Vec<Cell>,
    /// The number of the first entry of each option.
    first_entries: Vec<u32>,
    /// Where each entry of the matrix is in `cells`.
    places: Vec<u32>,
    /// The number of options of each uncovered primary item.
    sizes: Minima,
    open: usize,
    removed: Vec<u32>,
    chosen: Vec<Choice>,
    /// The last choice undone, if the options of its item are still removed. Its siblings would only remove them
    /// again, which for an item of k options would take k² steps.
    undone: Option<Choice>,
}

impl<'a> Cells<'a> {
    /// The matrix must have fewer than 2^32 entries.
    pub fn new(matrix: &'a Matrix, cpu: Cpu) -> Self {
        let mut total = 0;
        let empty_item = |size: u32| {
            let start = total;
            total += size;
            Item { start, end: start, uses: 0 }
        };
        let mut items: Vec<_> = matrix.sizes().into_iter().map(empty_item).collect();
        let entries = matrix.options.values();
        let mut cells = vec![Cell::default(); entries.len()];
        let mut places = Vec::with_capacity(entries.len());
        let mut first_entries = Vec::with_capacity(matrix.options.len());
        for (entries, option) in matrix.options.iter().zip(0..) {
            first_entries.push(places.len() as u32);
            for entry in entries {
                let item = &mut items[entry.item as usize];
                cells[item.end as usize] = Cell { option, entry: places.len() as u32 };
                places.push(item.end);
                item.end += 1;
            }
        }
        let mut sizes = Minima::new(matrix.primary);
        for (index, item) in items[..matrix.primary].iter().enumerate() {
            sizes.set(index, item.end - item.start);
        }
        Self {
            open: matrix.primary,
            matrix,
            cpu,
            items,
            cells,
            first_entries,
            places,
            sizes,
            removed: Vec::new(),
            chosen: Vec::new(),
            undone: None,
        }
    }

    pub fn left(&self) -> Left {
        Left {
            items: self.open,
            options: self.matrix.options.len() - self.undone.map_or(self.removed.len(), |it| it.start),
        }
    }

    /// How many options an item has. It must follow `best_item`.
    pub fn size(&self, item: usize) -> usize {
        (self.items[item].end - self.items[item].start) as usize
    }

    /// The primary items and the options that are left, in increasing order.
    pub fn remainder(&mut self) -> (Vec<u32>, Vec<u32>) {
        self.finish_undo();
        let items: Vec<u32> = (0..)
            .zip(&self.items[..self.matrix.primary])
            .filter(|(_, it)| it.uses == 0)
            .map(|(item, _)| item)
            .collect();
        let cells =
            |&item: &u32| &self.cells[self.items[item as usize].start as usize..self.items[item as usize].end as usize];
        let mut options: Vec<u32> = items.iter().flat_map(cells).map(|cell| cell.option).collect();
        options.sort_unstable();
        options.dedup();
        (items, options)
    }

    #[inline(always)]
    fn remove(&mut self, option: u32) {
        let first = self.first_entries[option as usize] as usize;
        for (entry, index) in self.matrix.options[option as usize].iter().zip(first..) {
            let item = &mut self.items[entry.item as usize];
            item.end -= 1;
            let (place, last) = (self.places[index], self.cells[item.end as usize]);
            self.cells[place as usize] = last;
            self.places[last.entry as usize] = place;
            self.cells[item.end as usize] = Cell { option, entry: index as u32 };
            self.places[index] = item.end;
            if (entry.item as usize) < self.matrix.primary {
                self.sizes.set(entry.item as usize, item.end - item.start);
            }
        }
        self.removed.push(option);
    }

    /// Removes the options of an item, but for those that give it this colour.
    fn remove_rivals(&mut self, item: u32, colour: u32) {
        let Item { start, end, .. } = self.items[item as usize];
        // Backwards, so that a removal swaps in a cell that has been seen.
        for place in (start..end).rev() {
            let cell = self.cells[place as usize];
            if colour == 0 || colour != self.matrix.options.values()[cell.entry as usize].colour {
                self.remove(cell.option);
            }
        }
    }

    /// Brings back the options in `removed[from..]`.
    fn restore(&mut self, from: usize) {
        for option in self.removed.drain(from..) {
            for entry in &self.matrix.options[option as usize] {
                let item = &mut self.items[entry.item as usize];
                item.end += 1;
                if (entry.item as usize) < self.matrix.primary {
                    self.sizes.set(entry.item as usize, item.end - item.start);
                }
            }
        }
    }

    fn finish_undo(&mut self) {
        if let Some(undone) = self.undone.take() {
            self.restore(undone.start);
        }
    }
}

impl State for Cells<'_> {
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize> {
        self.finish_undo();
        self.cpu.compile(
            #[inline(always)]
            || self.sizes.least(dice),
        )
    }

    fn options_of(&self, item: usize, options: &mut Vec<u32>) {
        let (Item { start, end, .. }, first) = (self.items[item], options.len());
        options.extend(self.cells[start as usize..end as usize].iter().map(|cell| cell.option));
        options[first..].sort_unstable();
    }

    fn choose(&mut self, option: u32) {
        let matrix = self.matrix;
        let entries = &matrix.options[option as usize];
        let sibling = self.undone.take_if(|undone| entries.iter().any(|entry| entry.item == undone.item));
        let choice = sibling.map(|sibling| Choice { option, ..sibling }).unwrap_or_else(|| {
            self.finish_undo();
            let size = |&item: &usize| (self.items[item].end - self.items[item].start, item);
            let item = matrix.primary_items(option as usize).min_by_key(size).expect("a primary item") as u32;
            let start = self.removed.len();
            self.remove_rivals(item, 0);
            Choice { option, item, start, shared: self.removed.len(), open: self.open }
        });
        self.chosen.push(choice);
        for entry in entries {
            self.items[entry.item as usize].uses += 1;
            // The first use of a colour has removed the other colours already.
            if self.items[entry.item as usize].uses == 1 {
                self.remove_rivals(entry.item, entry.colour);
            }
        }
        for item in matrix.primary_items(option as usize) {
            self.sizes.set(item, u32::MAX);
            self.open -= 1;
        }
    }

    fn undo(&mut self) {
        self.finish_undo();
        let choice = self.chosen.pop().expect("a choice to undo");
        self.restore(choice.shared);
        self.open = choice.open;
        for entry in &self.matrix.options[choice.option as usize] {
            let item = &mut self.items[entry.item as usize];
            item.uses -= 1;
            if (entry.item as usize) < self.matrix.primary {
                self.sizes.set(entry.item as usize, item.end - item.start);
            }
        }
        self.undone = Some(choice);
    }
}
