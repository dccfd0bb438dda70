//! An exact cover problem, renumbered for the search.

use std::ops::Index;

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    starts: Vec<usize>,
    values: Vec<T>,
}

impl<T> Lists<T> {
    pub fn new() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.starts.push(self.values.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The positions of one list among [`Lists::values`].
    #[inline(always)]
    pub fn span(&self, list: usize) -> std::ops::Range<usize> {
        self.starts[list]..self.starts[list + 1]
    }

    /// All the lists, end to end.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::new();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: usize) -> &[T] {
        &self.values[self.span(list)]
    }
}

/// An item of an option. Options may share a secondary item if they give it the same colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    pub item: u32,
    /// 0 for none.
    pub colour: u32,
}

impl Entry {
    /// Whether two options with these entries for one item exclude each other.
    pub fn clashes_with(self, other: Self) -> bool {
        self.colour == 0 || self.colour != other.colour
    }
}

/// Options keep their numbers. Primary items come first, in the order that breaks ties.
pub(super) struct Matrix {
    pub primary: usize,
    pub items: usize,
    pub options: Lists<Entry>,
}

impl Matrix {
    /// No option may name an item twice, or colour a primary item.
    ///
    /// An option with no primary item can never be chosen, so it is left empty.
    pub fn new(primary: usize, items: usize, options: impl Iterator<Item = impl Iterator<Item = Entry> + Clone>) -> Self {
        let is_primary = |entry: Entry| (entry.item as usize) < primary;
        let options = options.map(|entries| {
            let usable = entries.clone().any(is_primary);
            entries.filter(move |_| usable)
        });
        let mut matrix = Self { primary, items, options: options.collect() };
        let ranks = matrix.ranks();
        for entry in matrix.options.values.iter_mut().filter(|entry| is_primary(**entry)) {
            entry.item = ranks[entry.item as usize];
        }
        matrix
    }

    /// How many options each item has.
    pub fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.items];
        for entry in self.options.values() {
            sizes[entry.item as usize] += 1;
        }
        sizes
    }

    /// The primary items of an option.
    pub fn primary_items(&self, option: usize) -> impl Iterator<Item = usize> {
        let items = self.options[option].iter().map(|entry| entry.item as usize);
        items.filter(|&item| item < self.primary)
    }

    /// Ranks the primary items by how many rivals their options have on average, most first.
    ///
    /// Of two items with equally few options, that one leaves the smaller problem.
    fn ranks(&self) -> Vec<u32> {
        let sizes = self.sizes();
        let mut rivals = vec![0_u64; self.primary];
        for option in 0..self.options.len() {
            let entries = self.options[option].iter();
            let total: u64 = entries.map(|entry| u64::from(sizes[entry.item as usize])).sum();
            for item in self.primary_items(option) {
                rivals[item] = rivals[item].saturating_add(total);
            }
        }
        let mean = |item: usize| rivals[item] as f64 / f64::from(sizes[item].max(1));
        let mut order: Vec<usize> = (0..self.primary).collect();
        order.sort_by(|&a, &b| mean(b).total_cmp(&mean(a)));
        let mut ranks = vec![0; self.primary];
        for (item, rank) in order.into_iter().zip(0..) {
            ranks[item] = rank;
        }
        ranks
    }
}
