//! Records of a few words, stored field by field, so that 16 of them are read or appended at once.

use super::{Vector, WORDS};

pub(in super::super) struct Queue {
    words: Vec<u32>,
    fields: usize,
    /// The room for each field.
    stride: usize,
    pub len: usize,
}

impl Queue {
    pub(in super::super) fn new(fields: usize) -> Self {
        // An odd number of cache lines keeps the fields in different cache sets.
        let stride = 33 * WORDS;
        Self { words: vec![0; fields * stride], fields, stride, len: 0 }
    }

    /// Makes room to read or write `records` past the end.
    #[inline(always)]
    pub(in super::super) fn reserve(&mut self, records: usize) {
        while self.len + records > self.stride {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let stride = 2 * self.stride + WORDS;
        let mut words = vec![0; self.fields * stride];
        for (new, old) in words.chunks_mut(stride).zip(self.words.chunks(self.stride)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.stride) = (words, stride);
    }

    pub(in super::super) fn field(&self, field: usize) -> &[u32] {
        &self.words[field * self.stride..][..self.len]
    }

    /// One field of the 16 records from `at` on. Those past the end are arbitrary.
    #[inline(always)]
    pub(in super::super) fn get<V: Vector>(&self, field: usize, at: usize) -> V {
        let start = field * self.stride + at;
        V::load_from(&self.words[start..start + WORDS])
    }

    #[inline(always)]
    pub(in super::super) fn set<V: Vector>(&mut self, field: usize, at: usize, values: V) {
        let start = field * self.stride + at;
        values.store_to(&mut self.words[start..start + WORDS]);
    }

    /// Appends the records named in `keep`.
    #[inline(always)]
    pub(in super::super) fn push<V: Vector, const FIELDS: usize>(&mut self, keep: u16, fields: [V; FIELDS]) {
        self.reserve(2 * WORDS);
        let (len, stride, words) = (self.len, self.stride, &mut self.words[..]);
        for (field, values) in fields.iter().enumerate() {
            values.compress(keep).store_to(&mut words[field * stride + len..field * stride + len + WORDS]);
        }
        self.len = len + keep.count_ones() as usize;
    }
}
