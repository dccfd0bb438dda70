//! A list of placements as a join walks it, and what is left of it without those on a line.

use crate::backend::simd::vector::{Queue, Vector, WORDS, first_words};

/// A filter knows only so many lines. The longest come first.
pub(super) const FILTERED_LINES: usize = u32::BITS as usize;

pub(super) struct Walked {
    /// Their lines, and their pairs of slots.
    pub placements: Queue,
    /// How to fill the slots: the lines of a run, the pair that it is made of, and its own slot.
    pub recipes: Queue,
    /// Where each group starts, and where the last ends.
    pub bounds: Vec<usize>,
    /// For each 16 placements of the last filter, how many were kept before them, and which of them were.
    ranks: Vec<(u32, u16)>,
}

impl Default for Walked {
    fn default() -> Self {
        Self { placements: Queue::new(2), recipes: Queue::new(3), bounds: Vec::new(), ranks: Vec::new() }
    }
}

impl Walked {
    /// The pair of slots of each placement, and then 16 arbitrary pairs.
    pub fn pairs(&self) -> &[u32] {
        self.placements.padded(1)
    }

    /// Becomes the groups of `whole` that have these `bounds`, without what lies on `line`.
    #[inline(always)]
    pub fn filter<V: Vector>(&mut self, whole: &Self, bounds: &[usize], line: usize) {
        let Self { placements, recipes, ranks, .. } = self;
        let len = bounds[bounds.len() - 1];
        copy_off_line::<V, 3>(&whole.recipes, whole.recipes.len, line, recipes, |_, _, _| {});
        self.bounds.clear();
        if bounds.len() == 2 {
            copy_off_line::<V, 2>(&whole.placements, len, line, placements, |_, _, _| {});
            return self.bounds.extend([0, placements.len]);
        }
        ranks.resize(ranks.len().max(len / WORDS + 1), (0, 0));
        let ranks = &mut ranks[..];
        copy_off_line::<V, 2>(&whole.placements, len, line, placements, |vector, before, kept| {
            ranks[vector] = (before as u32, kept);
        });
        self.bounds.extend(bounds.iter().map(|&bound| {
            let (before, kept) = ranks[bound / WORDS];
            (before + (kept & first_words(bound % WORDS)).count_ones()) as usize
        }));
    }
}

/// Copies those of the first `len` records whose first field lacks `line`. For each 16, and for the rest, `note` hears
/// their number, how many were kept before them, and which of them were.
#[inline(always)]
fn copy_off_line<V: Vector, const FIELDS: usize>(
    from: &Queue,
    len: usize,
    line: usize,
    to: &mut Queue,
    mut note: impl FnMut(usize, usize, u16),
) {
    to.len = 0;
    let (vectors, line) = (len / WORDS + 1, V::splat(1 << line));
    let fields: [_; FIELDS] = std::array::from_fn(|field| &from.padded(field).as_chunks::<WORDS>().0[..vectors]);
    let mut to = to.appender::<FIELDS>(vectors);
    for vector in 0..vectors {
        let mut records = [line; FIELDS];
        for (words, field) in records.iter_mut().zip(fields) {
            *words = V::from_words(&field[vector]);
        }
        let kept = !V::mask_bits(records[0].meets(line)) & first_words(len - vector * WORDS);
        note(vector, to.len, kept);
        to.push(kept, records);
    }
}
