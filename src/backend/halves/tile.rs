//! Counts the solutions of one subproblem.
//!
//! For a pair of row sets, the colour with fewer pieces fills a table over the two column sets. The counts of the
//! other colour are multiplied with it as they come, and are never stored.

use std::rc::Rc;

use super::board::{Board, column_side};
use super::join::{Joiner, Sink, Table};
use super::list::{self, Batch, Lister, Listing};
use super::sliced::{MAX_DEPTH, Slicer, Tree};
use super::slots::SLOTS;
use super::split::{self, Choice, Class, Split, Tile};
use crate::backend::scheduler::Tally;
use crate::backend::simd::Cpu;
use crate::backend::simd::vector::{CacheLine, Kernel, Vector, WORDS};

/// The placements in a batch. The lists of plain queens fit one batch, up to n = 26.
pub(super) fn batch_limit(board: &Board) -> usize {
    1 << (board.sizes[0] + board.sizes[1]).saturating_sub(4).clamp(12, 22)
}

/// A bound on the bytes of a [`Counter`].
pub(super) fn memory(board: &Board) -> f64 {
    let widest = board.sizes[2].max(board.sizes[3]);
    let sets = split::binomial(widest, widest / 2);
    let overshoot = (0..=widest).map(|rows| list::overshoot(rows, widest)).fold(0.0, f64::max);
    // Padding may add most of a lane to each group.
    let placements = batch_limit(board) as f64 + overshoot + 16.0 * sets;
    // Of a sorted list and an unsorted one, with room to grow.
    let (listers, slicing, filtered) = (2.0 * 40.0, 32.0, MAX_DEPTH as f64 * 16.0);
    let trees = 2.0 * (split::tile_shape(board)[0] + 1) as f64 * 11.0;
    // Each has a vector, a run in four listers, and a recipe in those and at each depth.
    let slots = SLOTS * (size_of::<CacheLine>() + 4 * 14 + (4 + MAX_DEPTH) * 12);
    let tables = 2.0 * (sets + WORDS as f64).powi(2) * size_of::<u32>() as f64;
    slots as f64 + placements * (listers + slicing + filtered + trees) + tables
}

/// A batch of each colour on the rows of side 0.
struct Lead {
    choice: Choice,
    /// The light colour first.
    trees: [Rc<Tree>; 2],
    /// The weights of the solutions, by whether they tie on sides 1, 2 and 3.
    weights: [u32; 8],
}

/// The room that one thread works in.
#[derive(Default)]
pub(super) struct Counter {
    listers: [Lister; 2],
    pair: PairCounter,
}

#[derive(Default)]
struct PairCounter {
    joiner: Joiner,
    counts: Table,
    weighted: Table,
}

pub(super) struct Job<'a> {
    pub board: &'a Board,
    pub split: &'a Split,
    pub cpu: Cpu,
    /// Neither of these changes a count, so tests can force any path.
    pub batch_limit: usize,
    pub sparse_from: f64,
}

impl Job<'_> {
    /// The placements of a colour on `choice` of a side of rows, with the columns that `lead` admits.
    fn listing(&self, class: &Class, colour: usize, side: usize, choice: Choice, lead: Choice) -> Listing<'_> {
        let columns = column_side(colour, side);
        Listing {
            quarter: &self.board.quarters[colour][side],
            rows: self.board.held_by(colour, side, choice.set),
            places: self.split.places(columns),
            flip: self.board.held_by(colour, columns, 0),
            groups: class.admitted(columns, lead),
            limit: self.batch_limit,
        }
    }

    /// The count is linear in each of the four lists, so it is the sum over all ways to pick a batch of each.
    ///
    /// It tells `progress` each further share of the tile that is done.
    pub fn count(&self, counter: &mut Counter, tile: &Tile, progress: &dyn Fn(f64)) -> Tally {
        let (class, light) = (tile.class, split::light(tile.class.pieces));
        let colours = [light, 1 - light];
        let slicers =
            colours.map(|colour| Slicer::new(&self.board.quarters[colour], class.pieces[colour], self.sparse_from));
        let [mut light_lister, mut heavy_lister] = <[Lister; 2]>::default();
        let (mut leads, mut solutions) = (Vec::new(), 0);
        for &choice in tile.leads {
            let tied = |ties: usize| std::array::from_fn(|side| (2 * ties) >> side & 1 == 1);
            let weights = std::array::from_fn(|ties| split::weight(self.board, choice, tied(ties)));
            let [light, heavy] = colours.map(|colour| self.listing(class, colour, 0, choice, choice));
            light_lister.list(light, &mut |batch| {
                let light = Rc::new(slicers[0].tree(batch));
                heavy_lister.list(heavy, &mut |batch| {
                    if leads.len() == tile.leads.len() {
                        solutions += self.count_leads(counter, tile, &std::mem::take(&mut leads), &|_| {});
                    }
                    leads.push(Lead { choice, trees: [Rc::clone(&light), Rc::new(slicers[1].tree(batch))], weights });
                });
            });
        }
        drop((light_lister, heavy_lister));
        solutions += self.count_leads(counter, tile, &leads, progress);
        Tally { solutions, nodes: std::mem::take(&mut counter.pair.joiner.steps) }
    }

    fn count_leads(&self, counter: &mut Counter, tile: &Tile, leads: &[Lead], progress: &dyn Fn(f64)) -> u128 {
        let Counter { listers: [light_lister, heavy_lister], pair: counter } = counter;
        let (class, light, mut solutions) = (tile.class, split::light(tile.class.pieces), 0);
        for &second in tile.seconds {
            progress((tile.seconds.len() as f64).recip());
            let Some(last) = leads.last().map(|lead| lead.choice).filter(|last| second.key <= last.key) else {
                continue;
            };
            light_lister.list(self.listing(class, light, 1, second, last), &mut |light_batch| {
                heavy_lister.list(self.listing(class, 1 - light, 1, second, last), &mut |heavy_batch| {
                    for lead in leads.iter().filter(|lead| second.key <= lead.choice.key) {
                        let walked = [light_batch, heavy_batch];
                        solutions += self.cpu.run_on_vectors(Pair { counter, class, lead, second, walked });
                    }
                });
            });
        }
        solutions
    }
}

/// A batch of each of the four quarters.
struct Pair<'a> {
    counter: &'a mut PairCounter,
    class: &'a Class,
    lead: &'a Lead,
    second: Choice,
    /// The light colour first.
    walked: [Batch<'a>; 2],
}

impl Pair<'_> {
    /// The weights of the solutions with `choice` on one side of the columns, along the other side.
    fn weights(&self, side: usize, choice: Choice, other_side: usize) -> Vec<CacheLine> {
        let tie = |side: usize, choice: Choice| usize::from(choice.key == self.lead.choice.key) << (side - 1);
        let weight = |&other: &Choice| {
            choice.images
                * other.images
                * self.lead.weights[tie(1, self.second) | tie(side, choice) | tie(other_side, other)]
        };
        let line = |others: &[Choice]| CacheLine(std::array::from_fn(|word| others.get(word).map_or(0, weight)));
        self.class.choices[other_side].chunks(WORDS).map(line).collect()
    }
}

impl Kernel for Pair<'_> {
    type Output = u128;

    fn run<V: Vector>(self) -> u128 {
        let sides = [0, 1].map(|rows| column_side(split::light(self.class.pieces), rows));
        let [sliced, walked] = sides.map(|side| self.class.admitted(side, self.lead.choice));
        let choices = &self.class.choices[sides[1]][..walked];
        // A row's weights depend only on whether it ties, and on its images.
        let kind = |choice: &Choice| usize::from(choice.key == self.lead.choice.key) + 2 * (choice.images as usize - 1);
        let weights: [_; 4] = std::array::from_fn(|wanted| {
            let choice = choices.iter().find(|choice| kind(choice) == wanted);
            choice.map(|&choice| self.weights(sides[1], choice, sides[0])).unwrap_or_default()
        });
        let PairCounter { joiner, counts, weighted } = self.counter;
        counts.reset(sliced, walked);
        joiner.join::<V>(&self.lead.trees[0], self.walked[0], walked, Sink::Add(counts));
        let mut solutions = 0;
        if walked > 0 && weighted.transpose::<V>(counts, |row| &weights[kind(&choices[row.min(walked - 1)])]) {
            joiner.join::<V>(&self.lead.trees[1], self.walked[1], sliced, Sink::Multiply(weighted, &mut solutions));
        }
        solutions
    }
}
