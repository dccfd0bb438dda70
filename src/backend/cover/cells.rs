//! Dancing cells, for matrices too large for bit sets. Time and memory follow the entries touched.
//!
//! Each item keeps its options in an array, with those that are left at the front. An option is
//! removed by a swap, and comes back when the front part grows again (Solnon and Knuth).

use rand_chacha::ChaCha8Rng;

use super::cpu::Cpu;
use super::matrix::Matrix;
use super::minima::Minima;
use super::state::State;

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

#[derive(Clone)]
pub(super) struct Cells<'a> {
    matrix: &'a Matrix,
    cpu: Cpu,
    items: Vec<Item>,
    cells: Vec<Cell>,
    /// Where each entry of the matrix is in `cells`.
    places: Vec<u32>,
    /// The number of options of each uncovered primary item.
    sizes: Minima,
    removed: Vec<u32>,
    /// Each chosen option, with the length of `removed` before it.
    chosen: Vec<(u32, usize)>,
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
        for option in 0..matrix.options.len() {
            for entry in matrix.options.span(option) {
                let item = &mut items[entries[entry].item as usize];
                cells[item.end as usize] = Cell { option: option as u32, entry: entry as u32 };
                places.push(item.end);
                item.end += 1;
            }
        }
        let mut sizes = Minima::new(matrix.primary);
        for (index, item) in items[..matrix.primary].iter().enumerate() {
            sizes.set(index, item.end - item.start);
        }
        Self { matrix, cpu, items, cells, places, sizes, removed: Vec::new(), chosen: Vec::new() }
    }

    #[inline(always)]
    fn remove(&mut self, option: u32) {
        let span = self.matrix.options.span(option as usize);
        for (entry, index) in self.matrix.options[option as usize].iter().zip(span) {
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
}

impl State for Cells<'_> {
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize> {
        self.cpu.run(#[inline(always)] || self.sizes.least(dice))
    }

    fn options_of(&self, item: usize, options: &mut Vec<u32>) {
        let (Item { start, end, .. }, first) = (self.items[item], options.len());
        options.extend(self.cells[start as usize..end as usize].iter().map(|cell| cell.option));
        options[first..].sort_unstable();
    }

    fn choose(&mut self, option: u32) {
        let options = &self.matrix.options;
        self.chosen.push((option, self.removed.len()));
        for &entry in &options[option as usize] {
            let item = &mut self.items[entry.item as usize];
            item.uses += 1;
            // The first use of a colour has removed the other colours already.
            if item.uses > 1 {
                continue;
            }
            // Backwards, so that a removal swaps in a cell that has been seen.
            for place in (item.start..item.end).rev() {
                let cell = self.cells[place as usize];
                if entry.colour == 0 || entry.clashes_with(options.values()[cell.entry as usize]) {
                    self.remove(cell.option);
                }
            }
        }
        for item in self.matrix.primary_items(option as usize) {
            self.sizes.set(item, u32::MAX);
        }
    }

    fn undo(&mut self) {
        let (option, removed_before) = self.chosen.pop().expect("a choice to undo");
        for entry in &self.matrix.options[option as usize] {
            self.items[entry.item as usize].uses -= 1;
        }
        // The chosen option is among these, so its own items get their sizes back too.
        for option in self.removed.drain(removed_before..) {
            for entry in &self.matrix.options[option as usize] {
                let item = &mut self.items[entry.item as usize];
                item.end += 1;
                if (entry.item as usize) < self.matrix.primary {
                    self.sizes.set(entry.item as usize, item.end - item.start);
                }
            }
        }
    }
}
