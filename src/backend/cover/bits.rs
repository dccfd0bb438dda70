//! Bit sets, for small matrices: one `and` with a stored set removes all of an option's rivals.
//!
//! Each depth has its own copy of the options left and the sizes of the items, so there is nothing
//! to undo.

use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::cpu::Cpu;
use super::endgame::{self, Endgame};
use super::matrix::{Entry, Lists, Matrix};
use super::state::State;
use crate::backend::crew::{Halt, Stop, Tally};

/// The table of rivals grows with the square of this.
const MAX_OPTIONS: usize = 1 << 14;
/// Every node looks at every primary item.
const MAX_PRIMARY: usize = 1 << 11;

/// Sizes are handled in blocks of this many, which fill a vector.
const BLOCK: usize = 16;
/// Marks the size of a covered item. It is more than any number of options.
const COVERED: u16 = 1 << 15;

/// What all threads share.
pub(super) struct Tables<'a> {
    matrix: &'a Matrix,
    /// The length of a set of options.
    words: usize,
    /// For each option, the set of those that cannot be chosen with it, itself included.
    rivals: Vec<u64>,
    primary_items: Lists<u16>,
    /// For each primary item, the words of its set of options that are not 0, with their places.
    options: Lists<(usize, u64)>,
}

impl<'a> Tables<'a> {
    pub fn suit(primary: usize, options: usize) -> bool {
        primary <= MAX_PRIMARY && options <= MAX_OPTIONS
    }

    pub fn new(matrix: &'a Matrix) -> Self {
        let count = matrix.options.len();
        let words = count.div_ceil(64);
        let mut uses: Vec<(Entry, usize)> = (0..count)
            .flat_map(|option| matrix.options[option].iter().map(move |&entry| (entry, option)))
            .collect();
        uses.sort_unstable();

        let mut rivals = vec![0; count * words];
        let mut options = vec![Vec::new(); matrix.primary];
        let mut clashing = vec![0; words];
        for of_item in uses.chunk_by(|a, b| a.0.item == b.0.item) {
            let toggle = |set: &mut [u64], uses: &[(Entry, usize)]| {
                uses.iter().for_each(|(_, option)| set[option / 64] ^= 1 << (option % 64));
            };
            toggle(&mut clashing, of_item);
            let occupied: Vec<usize> = (0..words).filter(|&word| clashing[word] != 0).collect();
            for of_colour in of_item.chunk_by(|a, b| a.0 == b.0) {
                let friends = if of_colour[0].0.colour == 0 { &[] } else { of_colour };
                toggle(&mut clashing, friends);
                for (_, option) in of_colour {
                    occupied.iter().for_each(|&word| rivals[option * words + word] |= clashing[word]);
                }
                toggle(&mut clashing, friends);
            }
            if let Some(options) = options.get_mut(of_item[0].0.item as usize) {
                options.extend(occupied.iter().map(|&word| (word, clashing[word])));
            }
            toggle(&mut clashing, of_item);
        }
        let primary_items = (0..count).map(|option| matrix.primary_items(option).map(|item| item as u16));
        Self { matrix, words, rivals, primary_items: primary_items.collect(), options: options.into_iter().collect() }
    }
}

/// How much is left at one depth.
#[derive(Clone, Copy)]
struct Left {
    options: usize,
    items: usize,
}

#[derive(Clone)]
pub(super) struct Bits<'a> {
    tables: &'a Tables<'a>,
    cpu: Cpu,
    left: Vec<Left>,
    /// For each depth, the set of options left.
    live: Vec<u64>,
    /// For each depth, the number of options of each primary item, padded with `COVERED`.
    sizes: Vec<[u16; BLOCK]>,
    blocks: usize,
    /// Room for a set of options, and for its members.
    changed: Vec<u64>,
    members: Vec<u16>,
    endgame: Endgame,
}

impl<'a> Bits<'a> {
    pub fn new(tables: &'a Tables<'a>, cpu: Cpu) -> Self {
        let (matrix, words) = (tables.matrix, tables.words);
        let (depths, blocks) = (matrix.primary + 1, matrix.primary.div_ceil(BLOCK));
        let mut live = vec![0_u64; depths * words];
        for option in (0..matrix.options.len()).filter(|&option| !matrix.options[option].is_empty()) {
            live[option / 64] |= 1 << (option % 64);
        }
        let mut sizes = vec![[COVERED; BLOCK]; depths * blocks];
        for (size, &start) in sizes.as_flattened_mut().iter_mut().zip(&matrix.sizes()[..matrix.primary]) {
            *size = start as u16;
        }
        let options = live[..words].iter().map(|word| word.count_ones() as usize).sum();
        Self {
            tables,
            cpu,
            left: vec![Left { options, items: matrix.primary }],
            live,
            sizes,
            blocks,
            changed: vec![0; words],
            members: vec![0; matrix.options.len() + SLACK],
            endgame: Endgame::new(matrix),
        }
    }

    #[inline(always)]
    fn depth(&self) -> usize {
        self.left.len() - 1
    }

    #[inline(always)]
    fn live(&self) -> &[u64] {
        &self.live[self.depth() * self.tables.words..][..self.tables.words]
    }

    #[inline(always)]
    fn sizes(&self) -> &[[u16; BLOCK]] {
        &self.sizes[self.depth() * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    fn first_smallest(&self) -> Option<usize> {
        // For each place in a block: the least size there, and the first block that has it.
        let (mut least, mut first) = ([COVERED; BLOCK], [0; BLOCK]);
        for (block, number) in self.sizes().iter().zip(0_u16..) {
            for place in 0..BLOCK {
                first[place] = if block[place] < least[place] { number } else { first[place] };
                least[place] = least[place].min(block[place]);
            }
        }
        let mut best = u32::MAX;
        for place in 0..BLOCK {
            best = best.min(u32::from(least[place]) << 16 | u32::from(first[place]) << 4 | place as u32);
        }
        (best >> 16 < COVERED.into()).then_some(best as usize & 0xffff)
    }

    #[inline(always)]
    fn descend(&mut self, option: usize) {
        let (tables, depth) = (self.tables, self.depth());
        let (words, before) = (tables.words, self.left[depth]);
        let (live, next_live) = self.live[depth * words..][..2 * words].split_at_mut(words);
        let rivals = &tables.rivals[option * words..][..words];
        let mut options = 0;
        for (((next, changed), live), rivals) in next_live.iter_mut().zip(&mut self.changed).zip(&*live).zip(rivals) {
            (*next, *changed) = (live & !rivals, live & rivals);
            options += next.count_ones() as usize;
        }

        // Count the options that stay, or take off those that go, whichever are fewer.
        let recount = 2 * options < before.options;
        let (set, kept, step) = if recount { (&*next_live, COVERED, 1) } else { (&*self.changed, u16::MAX, u16::MAX) };
        let (sizes, next_sizes) = self.sizes[depth * self.blocks..][..2 * self.blocks].split_at_mut(self.blocks);
        for (next, block) in next_sizes.iter_mut().zip(&*sizes) {
            for place in 0..BLOCK {
                next[place] = block[place] & kept;
            }
        }
        let next_sizes = next_sizes.as_flattened_mut();
        for &member in members(set, &mut self.members) {
            for &item in &tables.primary_items[member.into()] {
                let size = &mut next_sizes[usize::from(item)];
                *size = size.wrapping_add(step);
            }
        }
        let covered = &tables.primary_items[option];
        covered.iter().for_each(|&item| next_sizes[usize::from(item)] = COVERED);
        self.left.push(Left { options, items: before.items - covered.len() });
    }
}

/// [`members`] writes this many at a time, wanted or not, since a test for each would mispredict.
const SLACK: usize = 4;

#[inline(always)]
fn members<'a>(set: &[u64], room: &'a mut [u16]) -> &'a [u16] {
    let mut len = 0;
    for (&word, base) in set.iter().zip((0..).step_by(64)) {
        let (mut rest, mut at) = (word, len);
        loop {
            for member in &mut room[at..at + SLACK] {
                *member = base + rest.trailing_zeros() as u16;
                rest &= rest.wrapping_sub(1);
            }
            at += SLACK;
            if rest == 0 {
                break;
            }
        }
        len += word.count_ones() as usize;
    }
    &room[..len]
}

impl State for Bits<'_> {
    fn best_item(&mut self, dice: Option<&mut ChaCha8Rng>) -> Option<usize> {
        let first = self.cpu.run(#[inline(always)] || self.first_smallest())?;
        let Some(dice) = dice else { return Some(first) };
        let sizes = self.sizes().as_flattened();
        let ties = || (first..sizes.len()).filter(|&item| sizes[item] == sizes[first]);
        ties().nth(dice.random_range(0..ties().count() as u32) as usize)
    }

    fn options_of(&self, item: usize, options: &mut Vec<u32>) {
        let wanted = options.len() + usize::from(self.sizes().as_flattened()[item]);
        let live = self.live();
        for &(word, of_item) in &self.tables.options[item] {
            if options.len() == wanted {
                break;
            }
            let mut rest = live[word] & of_item;
            while rest != 0 {
                options.push(word as u32 * 64 + rest.trailing_zeros());
                rest &= rest - 1;
            }
        }
    }

    fn choose(&mut self, option: u32) {
        self.cpu.run(#[inline(always)] || self.descend(option as usize));
    }

    fn undo(&mut self) {
        self.left.pop();
    }

    fn shortcut(&mut self, item: usize, enough: u128, stop: Stop) -> Option<Result<Tally, Halt>> {
        let (depth, words) = (self.depth(), self.tables.words);
        let left = self.left[depth];
        let sizes = self.sizes[depth * self.blocks..][..self.blocks].as_flattened();
        // A forced move is cheaper to make than the endgame is to set up.
        if left.options > endgame::MAX_OPTIONS || left.items > endgame::MAX_ITEMS || sizes[item] < 2 {
            return None;
        }
        Some(self.cpu.run(#[inline(always)] || {
            let options = members(&self.live[depth * words..][..words], &mut self.members);
            let items = (0..sizes.len()).filter(|&item| sizes[item] < COVERED);
            self.endgame.count(self.tables.matrix, options, items, enough, stop)
        }))
    }
}
