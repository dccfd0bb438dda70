//! Vectors in memory, with bounds checked once for many accesses.
//!
//! Safety: a [`Queue`] holds `fields * stride` words. A [`Window`] is made only for a place that leaves 16 words in
//! each field, and it checks the field, so every access is inside the queue. Windows and appenders borrow the queue
//! exclusively, so its words do not move while they point there.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::slice;

use super::{CacheLine, Vector, WORDS};

impl CacheLine {
    #[inline(always)]
    pub(in crate::backend) fn flatten(lines: &[Self]) -> &[u32] {
        // A line is `repr(C)`, and exactly its 16 words.
        unsafe { slice::from_raw_parts(lines.as_ptr().cast(), lines.len() * WORDS) }
    }
}

/// Records of a few words, stored field by field, so that 16 of them are read or written at once.
pub(in crate::backend) struct Queue {
    words: Vec<u32>,
    fields: usize,
    /// The room for each field.
    stride: usize,
    pub len: usize,
}

/// 16 records of a queue. Those past its end are arbitrary.
pub(in crate::backend) struct Window<'a> {
    first: *mut u32,
    fields: usize,
    stride: usize,
    queue: PhantomData<&'a mut Queue>,
}

impl Queue {
    pub(in crate::backend) fn new(fields: usize) -> Self {
        // An odd number of cache lines keeps the fields in different cache sets.
        let stride = 33 * WORDS;
        Self { words: vec![0; fields * stride], fields, stride, len: 0 }
    }

    #[cold]
    fn grow_past(&mut self, at: usize) {
        let stride = ((at.saturating_mul(2) / WORDS) | 1) * WORDS;
        let mut words = vec![0; stride.checked_mul(self.fields).expect("the queue fits in memory")];
        for (new, old) in words.chunks_mut(stride).zip(self.words.chunks(self.stride)) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.stride) = (words, stride);
    }

    pub(in crate::backend) fn field(&self, field: usize) -> &[u32] {
        &self.words[field * self.stride..][..self.len]
    }

    /// A field, and then 16 arbitrary words.
    #[inline(always)]
    pub(in crate::backend) fn padded(&self, field: usize) -> &[u32] {
        &self.words[field * self.stride..][..self.len + WORDS]
    }

    /// Becomes `len` arbitrary records, and lends their fields.
    pub(in crate::backend) fn reset<const FIELDS: usize>(&mut self, len: usize) -> [&mut [u32]; FIELDS] {
        self.window(len);
        self.len = len;
        let mut fields = self.words.chunks_mut(self.stride);
        std::array::from_fn(|_| &mut fields.next().expect("it has so many fields")[..len])
    }

    /// The records from `at` on. The queue grows if they need the room.
    #[inline(always)]
    pub(in crate::backend) fn window(&mut self, at: usize) -> Window<'_> {
        if at > self.stride - WORDS {
            self.grow_past(at);
        }
        let first = self.words.as_mut_ptr().wrapping_add(at);
        Window { first, fields: self.fields, stride: self.stride, queue: PhantomData }
    }

    /// A way to append with up to `pushes` pushes, of which none can make the queue grow.
    #[inline(always)]
    pub(in crate::backend) fn appender<const FIELDS: usize>(&mut self, pushes: usize) -> Appender<'_, FIELDS> {
        assert_eq!(self.fields, FIELDS);
        self.window(self.len + pushes * WORDS);
        Appender { first: self.words.as_mut_ptr(), stride: self.stride, len: self.len, queue_len: &mut self.len }
    }
}

/// The end of a queue, held in registers. The length is written back when this is dropped.
pub(in crate::backend) struct Appender<'a, const FIELDS: usize> {
    first: *mut u32,
    stride: usize,
    pub len: usize,
    queue_len: &'a mut usize,
}

impl<const FIELDS: usize> Appender<'_, FIELDS> {
    /// The records from `at` on.
    #[inline(always)]
    pub(in crate::backend) fn window(&mut self, at: usize) -> Window<'_> {
        assert!(at <= self.stride - WORDS);
        Window { first: self.first.wrapping_add(at), fields: FIELDS, stride: self.stride, queue: PhantomData }
    }

    /// Appends the records named in `keep`.
    #[inline(always)]
    pub(in crate::backend) fn push<V: Vector>(&mut self, keep: u16, fields: [V; FIELDS]) {
        let mut end = self.window(self.len);
        for (field, values) in fields.iter().enumerate() {
            end.set_compressed(field, *values, keep);
        }
        self.len += keep.count_ones() as usize;
    }
}

impl<const FIELDS: usize> Drop for Appender<'_, FIELDS> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.queue_len = self.len;
    }
}

impl Window<'_> {
    /// Only the first `fields`. The compiler then sees that a loop up to there needs no checks.
    #[inline(always)]
    pub(in crate::backend) fn with_fields(self, fields: usize) -> Self {
        assert!(fields <= self.fields);
        Self { fields, ..self }
    }

    #[inline(always)]
    fn place(&self, field: usize) -> *mut [u32; WORDS] {
        assert!(field < self.fields);
        self.first.wrapping_add(field * self.stride).cast()
    }

    #[inline(always)]
    pub(in crate::backend) fn get<V: Vector>(&self, field: usize) -> V {
        V::from_words(unsafe { &*self.place(field) })
    }

    #[inline(always)]
    pub(in crate::backend) fn set<V: Vector>(&mut self, field: usize, values: V) {
        unsafe { *self.place(field) = values.words() }
    }

    /// Sets the first records to the values named in `keep`, and the others to anything.
    #[inline(always)]
    pub(in crate::backend) fn set_compressed<V: Vector>(&mut self, field: usize, values: V, keep: u16) {
        values.compress(keep, unsafe { &mut *self.place(field) });
    }
}
