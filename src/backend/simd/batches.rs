//! What the searches share that advance their nodes a batch at a time, on one level for each depth.

use super::lanes::{Lanes, MAX_WIDTH};

/// The nodes of a [`Column`] in one pass. The busy levels together should fit the first-level cache.
pub(in crate::backend) const BATCH: usize = 128;
/// A level holds less than one batch when another is added to it.
const CAPACITY: usize = 2 * BATCH;

/// The same word of every node on a level, with room for a whole vector after the last.
#[derive(Clone)]
#[repr(align(64))]
pub(in crate::backend) struct Column(pub [u32; CAPACITY + MAX_WIDTH]);

impl Column {
    pub const EMPTY: Self = Self([0; _]);

    // The remainders change no position. They let the compiler drop the bounds checks.
    #[inline(always)]
    pub fn read<V: Lanes>(&self, at: usize) -> V {
        V::load(&self.0[at % CAPACITY..])
    }

    #[inline(always)]
    pub fn write<V: Lanes>(&mut self, at: usize, words: V) {
        words.store(&mut self.0[at % CAPACITY..]);
    }

    #[inline(always)]
    pub fn write_compressed<V: Lanes>(&mut self, at: usize, words: V, compression: V::Compression) {
        words.store_compressed(compression, &mut self.0[at % CAPACITY..]);
    }
}

/// A vector of nodes, word by word.
#[inline(always)]
pub(in crate::backend) fn read<V: Lanes, const WORDS: usize>(columns: &[Column; WORDS], at: usize) -> [V; WORDS] {
    let mut node = [V::splat(0); WORDS];
    for (word, words) in node.iter_mut().enumerate() {
        *words = columns[word].read(at);
    }
    node
}

/// Writes the nodes in the `kept` lanes from position `at` on, and returns their number.
#[inline(always)]
pub(in crate::backend) fn append<V: Lanes>(columns: &mut [Column], at: usize, node: &[V], kept: u32) -> usize {
    let order = V::compression(kept);
    // With `zip`, the compiler does not always unroll this loop, and the search takes twice as long.
    for (word, &words) in node.iter().enumerate() {
        columns[word].write_compressed(at, words, order);
    }
    kept.count_ones() as usize
}

/// The order of the passes. A level is advanced as soon as it has a whole batch, and only the shallowest level that
/// has nodes makes passes of less.
pub(in crate::backend) struct Passes {
    batch: usize,
    shallowest: usize,
    current: usize,
    deepest: usize,
}

impl Passes {
    /// At the start no level below `deepest` has nodes, and only the first may have a whole batch.
    pub fn new(batch: usize, deepest: usize) -> Self {
        Self { batch, shallowest: 0, current: 0, deepest }
    }

    /// The depth to advance next, where `nodes_at` says how many wait at each. It also asks for one level more.
    #[inline(always)]
    pub fn next(&mut self, nodes_at: impl Fn(usize) -> usize) -> Option<usize> {
        self.current += usize::from(nodes_at(self.current + 1) >= self.batch);
        while self.current > self.shallowest && nodes_at(self.current) < self.batch {
            self.current -= 1;
        }
        while nodes_at(self.current) == 0 {
            if self.shallowest == self.deepest {
                return None;
            }
            self.shallowest += 1;
            self.current = self.shallowest;
        }
        self.deepest = self.deepest.max(self.current + 1);
        Some(self.current)
    }
}
