//! Counting once the options and primary items that are left make a small matrix.
//!
//! Nodes are expanded in batches, level by level, and a dead one is overwritten rather than skipped. No jump depends
//! on a single node, so the CPU works on several at once.

use super::keys::Keys;
use super::meter::Meter;
use super::nibbles::NODES;
use super::small::{MAX_ITEMS, MAX_OPTIONS, Pick, Set, Small};
use super::state::Left;
use crate::backend::scheduler::Tally;
use crate::backend::simd::Cpu;
use crate::backend::simd::batches::Passes;
use crate::backend::simd::lanes::{Kernel, Lanes};

const BATCH: usize = NODES;
/// A level holds less than one batch when another is added to it.
const CAPACITY: usize = 2 * BATCH;

/// The nodes at one depth. An option leaves its node's set once it has been tried: its siblings exclude it anyway.
#[derive(Clone)]
struct Level {
    options: [Set; CAPACITY],
    items: [u64; CAPACITY],
    picks: [Pick; CAPACITY],
    len: usize,
}

/// The matrix that the options come from, and the number that each has there.
#[derive(Clone, Copy)]
struct Source<'a> {
    keys: &'a Keys,
    options: &'a [u32],
}

#[derive(Clone)]
pub(super) struct Endgame {
    small: Box<Small>,
    levels: Vec<Level>,
    cpu: Cpu,
}

impl Endgame {
    pub fn new(cpu: Cpu) -> Self {
        Self { small: Small::new(), levels: Vec::new(), cpu }
    }

    pub fn suits(left: Left) -> bool {
        left.items <= MAX_ITEMS && left.options <= MAX_OPTIONS
    }

    /// Counts the covers of `items` by `options`. The count is complete unless it reaches `limit` or the meter is over.
    pub fn count(&mut self, keys: &Keys, items: &[u32], options: &[u32], limit: Tally, meter: &mut Meter) -> Tally {
        debug_assert!(Self::suits(Left { items: items.len(), options: options.len() }));
        debug_assert!(self.levels.iter().all(|level| level.len == 0), "the last count left nodes behind");
        if self.levels.len() < items.len() + 2 {
            let level = Level { options: [Set::default(); _], items: [0; _], picks: [Pick(0); _], len: 0 };
            self.levels.resize(items.len() + 2, level);
        }
        meter.add(0, 200 + 12 * options.len() as u64);
        let tally = self.cpu.run_on_lanes(Count { endgame: self, keys, items, options, limit, meter });
        if tally.reaches(limit) || meter.is_over {
            self.levels.iter_mut().for_each(|level| level.len = 0);
        }
        tally
    }

    #[inline(always)]
    fn drain<V: Lanes>(&mut self, source: Source, limit: Tally, meter: &mut Meter) -> Tally {
        let (mut tally, mut passes) = (Tally::default(), Passes::new(BATCH, 0));
        while let Some(depth) = passes.next(|depth| self.levels[depth].len) {
            let pass = self.pass::<V>(source, depth);
            tally += pass;
            meter.add(pass.nodes, self.small.node_ticks() * pass.nodes);
            if tally.reaches(limit) || meter.is_over {
                break;
            }
        }
        tally
    }

    /// Tries one option from each node in the last batch of a level.
    ///
    /// It takes several short loops, since the CPU overlaps their turns better than those of one long loop.
    #[inline(always)]
    fn pass<V: Lanes>(&mut self, source: Source, at: usize) -> Tally {
        let [parents, children] = &mut self.levels[at..=at + 1] else { unreachable!("the range has two levels") };
        let (vectors, small) = (self.small.vectors::<V>(), &mut *self.small);
        let (start, count) = (parents.len.saturating_sub(BATCH), parents.len.min(BATCH));

        // The remainders change no position. They let the compiler drop the bounds checks.
        let mut tried = [0; BATCH];
        for (option, parent) in tried[..count].iter_mut().zip(start..) {
            *option = small.first_option::<V>(&parents.options[parent % CAPACITY], parents.picks[parent % CAPACITY]);
        }
        for &option in &tried[..count] {
            small.look_at::<V>(option, || &source.keys.of[source.options[option] as usize]);
        }

        let mut kept = start;
        for (index, option) in tried[..count].iter().map(|option| option % MAX_OPTIONS).enumerate() {
            let (parent, child) = ((start + index) % CAPACITY, (children.len + index) % CAPACITY);
            let (items, pick) = (parents.items[parent], parents.picks[parent]);
            for vector in 0..vectors {
                let options: V = parents.options[parent].read(vector);
                children.options[child].write(vector, options.without(small.rivals[option].read(vector)));
                parents.options[kept % CAPACITY].write(vector, options);
            }
            children.items[child] = items & !small.items_of[option];
            let rest = Pick(pick.0 - Pick::ONE_OPTION);
            parents.options[kept % CAPACITY].flip(option);
            (parents.items[kept % CAPACITY], parents.picks[kept % CAPACITY]) = (items, rest);
            kept += usize::from(rest.has_options());
        }
        parents.len = kept;

        let newborn = (children.len..children.len + count).map(|child| child % CAPACITY);
        let options = children.options[children.len..].first_chunk().expect("room for a batch");
        let items = children.items[children.len..].first_chunk().expect("room for a batch");
        small.pick_all::<V>(options, items, &mut children.picks[children.len..][..count]);

        let (mut alive, mut solutions) = (children.len, 0_u64);
        for child in newborn {
            let pick = children.picks[child];
            for vector in 0..vectors {
                let options: V = children.options[child].read(vector);
                children.options[alive % CAPACITY].write(vector, options);
            }
            (children.items[alive % CAPACITY], children.picks[alive % CAPACITY]) = (children.items[child], pick);
            alive += usize::from(pick.has_options());
            solutions += u64::from(pick.0 == Pick::SOLVED);
        }
        children.len = alive;
        Tally { solutions: solutions.into(), nodes: count as u64 }
    }
}

struct Count<'a, 'm> {
    endgame: &'a mut Endgame,
    keys: &'a Keys,
    items: &'a [u32],
    options: &'a [u32],
    limit: Tally,
    meter: &'a mut Meter<'m>,
}

impl Kernel for Count<'_, '_> {
    type Output = Tally;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Tally {
        let (small, root) = (&mut self.endgame.small, &mut self.endgame.levels[0]);
        (root.options[0], root.items[0]) = small.renumber::<V>(self.keys, self.items, self.options);
        root.picks[0] = small.pick::<V>(&root.options[0], small.words_in_use::<V>(&root.options[..1]), root.items[0]);
        root.len = root.picks[0].has_options().into();
        let tally = self.endgame.drain::<V>(Source { keys: self.keys, options: self.options }, self.limit, self.meter);
        self.endgame.small.forget(self.keys, self.items, self.options);
        tally
    }
}
