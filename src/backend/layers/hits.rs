//! Finding the few set bits among the results of a join, without branches that depend on them.

use crate::backend::simd::vector::{Appender, LANES, Queue, Vector, WORDS, first_words};

/// One word for each of up to `N` tests, which is 0 if the test found nothing. `N` is a multiple of 16.
///
/// A kernel that writes to a place known in advance runs much faster than one that appends only its successes.
pub(super) struct Marks<const N: usize> {
    pub words: [u32; N],
    numbers: [u32; N],
}

impl<const N: usize> Marks<N> {
    pub(super) fn new() -> Self {
        Self { words: [0; N], numbers: [0; N] }
    }

    /// The numbers of those of the first `count` tests that found something.
    #[inline(always)]
    pub(super) fn marked<V: Vector>(&mut self, count: usize) -> &[u32] {
        let mut len = 0;
        for at in (0..count).step_by(WORDS) {
            let keep = V::load(&self.words[at..]).nonzero() & first_words(count - at);
            V::ramp().plus(V::splat(at as u32)).store_compressed(keep, &mut self.numbers[len..]);
            len += keep.count_ones() as usize;
        }
        &self.numbers[..len]
    }
}

/// Items, each with the lanes that it fits. A record is a word of those lanes that is not 0, and the place of its first
/// bit, counted through the lanes of all items.
pub(super) struct Hits(Queue);

impl Hits {
    /// Items are numbers below this.
    pub(super) const ITEMS: usize = u32::MAX as usize / LANES;

    pub(super) fn new() -> Self {
        Self(Queue::new(2))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len
    }

    /// A way to add up to `items` items.
    #[inline(always)]
    pub(super) fn recorder(&mut self, items: usize) -> Recorder<'_> {
        Recorder(self.0.appender(items))
    }

    /// Visits each item with each of its lanes, and forgets them all.
    #[inline(always)]
    pub(super) fn drain<V: Vector>(&mut self, mut visit: impl FnMut(usize, usize)) {
        // Each word gives up its lowest bit, which is added to its place, and queues up again if it has more.
        let (queue, mut at) = (&mut self.0, 0);
        while at < queue.len {
            let end = queue.len;
            let mut queue = queue.appender((end - at).div_ceil(WORDS));
            for at in (at..end).step_by(WORDS) {
                let mut records = queue.window(at);
                let ((bits, others), places) = (records.get::<V>(0).pop_lowest(), records.get::<V>(1));
                let present = V::ramp().plus(V::splat(at.wrapping_sub(end) as u32)).meets(V::splat(1 << 31));
                records.set(1, V::select(present, places.plus(bits), places));
                queue.push(others.nonzero() & V::mask_bits(present), [others, places]);
            }
            at = end;
        }
        for &place in queue.field(1) {
            visit(place as usize / LANES, place as usize % LANES);
        }
        queue.len = 0;
    }
}

pub(super) struct Recorder<'a>(Appender<'a, 2>);

impl Recorder<'_> {
    #[inline(always)]
    pub(super) fn push<V: Vector>(&mut self, item: usize, lanes: V) {
        self.0.push(lanes.nonzero(), [lanes, V::ramp().shift_up(5).or(V::splat((item * LANES) as u32))]);
    }
}
