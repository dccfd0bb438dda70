//! The position of the least of many numbers, of which few change between queries.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

const FAN: usize = 32;

/// A wide tree of minima that is repaired only when it is asked, so a change costs almost nothing.
#[derive(Clone)]
pub(super) struct Minima {
    /// The numbers, then the minimum of each block of them, and so on up to a single block.
    tiers: Vec<Tier>,
}

#[derive(Clone)]
struct Tier {
    blocks: Vec<[u32; FAN]>,
    /// The blocks whose minimum in the tier above may be out of date.
    stale: Vec<usize>,
    is_stale: Vec<bool>,
}

impl Tier {
    #[inline(always)]
    fn slot(&mut self, index: usize) -> &mut u32 {
        let block = index / FAN;
        if !std::mem::replace(&mut self.is_stale[block], true) {
            self.stale.push(block);
        }
        &mut self.blocks[block][index % FAN]
    }
}

impl Minima {
    /// All the numbers start as `u32::MAX`.
    pub fn new(len: usize) -> Self {
        let widths =
            std::iter::successors(Some(len.div_ceil(FAN).max(1)), |&width| (width > 1).then(|| width.div_ceil(FAN)));
        let tier =
            |width| Tier { blocks: vec![[u32::MAX; FAN]; width], stale: Vec::new(), is_stale: vec![false; width] };
        Self { tiers: widths.map(tier).collect() }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, value: u32) {
        *self.tiers[0].slot(index) = value;
    }

    /// The first position of the least number, or a random one. None if that is `u32::MAX`.
    #[inline(always)]
    pub fn least(&mut self, mut dice: Option<&mut ChaCha8Rng>) -> Option<usize> {
        for tier in 1..self.tiers.len() {
            let [below, above] = &mut self.tiers[tier - 1..=tier] else { unreachable!("the range has two tiers") };
            while let Some(block) = below.stale.pop() {
                below.is_stale[block] = false;
                *above.slot(block) = minimum(&below.blocks[block]);
            }
        }
        let least = minimum(&self.tiers.last()?.blocks[0]);
        if least == u32::MAX {
            return None;
        }
        let mut index = 0;
        for tier in self.tiers.iter().rev() {
            let mut ties = 0_u32;
            for (place, &value) in tier.blocks[index].iter().enumerate() {
                ties |= u32::from(value == least) << place;
            }
            if let Some(dice) = &mut dice {
                for _ in 0..dice.random_range(0..ties.count_ones()) {
                    ties &= ties - 1;
                }
            }
            index = index * FAN + ties.trailing_zeros() as usize;
        }
        Some(index)
    }
}

#[inline(always)]
fn minimum(block: &[u32; FAN]) -> u32 {
    block.iter().fold(u32::MAX, |least, &value| least.min(value))
}
