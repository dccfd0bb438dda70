//! A random walk over partial pairings that never break a rule.
//!
//! A single number looks for a partner with which its sum and difference are both unused, 64
//! candidates at a time. If that partner is single too, there is one more pair. If not, the number
//! takes it anyway, and the one left behind searches next, as in cuckoo hashing. Of several windows
//! the emptiest wins, which steers pairs away from the crowded middle values.
//!
//! Singles are visited in increasing order, and windows stay near anchors that move seldom, so a
//! million pairs miss the cache little more often than a hundred thousand.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::bits::Values;
use super::pairing::{Pairing, Rules};
use crate::backend::simd::ones;
use crate::base::watch;

/// Windows that a step looks through.
const PROBES: usize = 4;
/// Other singles that a step tries directly. They matter at the end, when windows hold none.
const DIRECT_TRIES: usize = 16;
/// How many windows from its anchor a probe may land.
const ANCHOR_REACH: usize = 32;
const STEPS_PER_ANCHOR: usize = 64;

/// The pairs of a solution in increasing order, or `None` if the walk gave up. It adds its own to `steps`.
pub(crate) fn search(rules: &Rules, seed: u64, steps: &mut u64) -> Option<Vec<(u32, u32)>> {
    let pairing = Pairing::given(rules).filter(|pairing| pairing.missing_pairs >= rules.spare)?;
    let (first, middle, end) = (rules.first, rules.first + rules.pairs, rules.end());
    let windows = match rules.two_sided {
        true => [windows(&pairing, middle, end), windows(&pairing, first, middle)],
        false => [windows(&pairing, first, end), Vec::new()],
    };
    let mut walk = Walk {
        rules,
        windows: &windows,
        fixed_values: pairing.values.clone(),
        pairing,
        waiting: (first as u32..end as u32).collect(),
        anchors: [0; PROBES],
        cursor: 0,
        rng: ChaCha8Rng::seed_from_u64(seed),
    };
    *steps = walk.run()? as u64;
    let mut pairs = Vec::with_capacity(rules.pairs);
    pairs.extend((first..end).filter_map(|x| {
        let y = walk.pairing.partner(x).filter(|&y| x < y)?;
        Some((x as u32, y as u32))
    }));
    Some(pairs)
}

/// Those of the 64 numbers from `start` whose bit is set.
#[derive(Clone, Copy)]
struct Window {
    start: usize,
    members: u64,
}

impl Window {
    fn keep(self, mask: u64) -> Self {
        let members = self.members & mask;
        Self { members, ..self }
    }

    fn numbers(self) -> impl Iterator<Item = usize> {
        ones(self.members).map(move |bit| self.start + bit)
    }
}

/// The numbers of `from..to` that are not given.
fn windows(pairing: &Pairing, from: usize, to: usize) -> Vec<Window> {
    let window = |start: usize| Window {
        start,
        members: pairing.singles.window(start) & u64::MAX >> (start + 64).saturating_sub(to),
    };
    let all = (from..to).step_by(64).map(window);
    all.filter(|window| window.members != 0).collect()
}

struct Walk<'a> {
    rules: &'a Rules<'a>,
    /// The possible partners of the numbers on each side.
    windows: &'a [Vec<Window>; 2],
    /// The values of the given pairs, and the reserved ones.
    fixed_values: Values,
    pairing: Pairing,
    /// The singles of the next round, among numbers that have found a partner since.
    waiting: Vec<u32>,
    anchors: [usize; PROBES],
    /// Where the direct tries have got to.
    cursor: usize,
    rng: ChaCha8Rng,
}

impl Walk<'_> {
    /// Returns its steps.
    fn run(&mut self) -> Option<usize> {
        let size = self.pairing.missing_pairs;
        // A kick looks at every pair, so it comes once in about as many steps.
        let kick_after = size.max(20);
        let patience = (20_000 + 2_000 * size).min(2_000_000) + 10 * size;
        let (mut steps, mut last_gain, mut last_record) = (0, 0, 0);
        let mut fewest_missing = size;
        let mut round = Vec::new();
        while self.pairing.missing_pairs > self.rules.spare {
            watch::checkpoint();
            self.start_round(&mut round);
            let (lower, upper) = round.split_at(round.len() / 2);
            let others = match self.rules.two_sided {
                true => [upper, lower],
                false => [&round[..], &[]],
            };
            for x in round.iter().map(|&x| x as usize) {
                watch::checkpoint();
                if !self.pairing.singles.contains(x) {
                    continue;
                }
                if steps - last_record > patience {
                    return None;
                }
                if steps % STEPS_PER_ANCHOR == 0 {
                    self.anchors = [(); PROBES].map(|()| self.rng.next_u32() as usize);
                    self.cursor = self.below(lower.len());
                }
                steps += 1;
                if steps - last_gain > kick_after {
                    match self.kick(x) {
                        Some(()) => {}
                        None if self.rules.spare > 0 => self.waiting.push(x as u32),
                        None => return None,
                    }
                    last_gain = steps;
                } else if self.step(x, others[self.side(x)]) {
                    last_gain = steps;
                }
                if self.pairing.missing_pairs < fewest_missing {
                    (fewest_missing, last_record) = (self.pairing.missing_pairs, steps);
                    if fewest_missing == self.rules.spare {
                        break;
                    }
                }
            }
        }
        Some(steps)
    }

    /// Leaves exactly the singles in `round`, in increasing order.
    fn start_round(&mut self, round: &mut Vec<u32>) {
        std::mem::swap(round, &mut self.waiting);
        self.waiting.clear();
        round.retain(|&x| self.pairing.singles.contains(x as usize));
        round.sort_unstable();
        round.dedup();
    }

    /// Looks for a partner for `x`, and says whether that made one more pair.
    fn step(&mut self, x: usize, others: &[u32]) -> bool {
        let windows = &self.windows[self.side(x)];
        let mut emptiest = windows[0].keep(0);
        for probe in 0..PROBES.min(windows.len()) {
            let anchor = scale(self.anchors[probe], windows.len());
            let index = anchor + self.below(ANCHOR_REACH.min(windows.len()));
            let window = windows[index.checked_sub(windows.len()).unwrap_or(index)];
            let fitting = window.keep(self.pairing.values.admitted(x, window.start));
            if let Some(y) = self.pick(x, fitting.keep(self.pairing.singles.window(window.start))) {
                self.pairing.join(x, y);
                return true;
            }
            if fitting.members.count_ones() > emptiest.members.count_ones() {
                emptiest = fitting;
            }
        }
        for _ in 0..DIRECT_TRIES.min(others.len()) {
            self.cursor += 1;
            if self.cursor >= others.len() {
                self.cursor = 0;
            }
            let y = others[self.cursor] as usize;
            let fits = self.pairing.singles.contains(y) & self.pairing.values.admits(x, y);
            if fits && self.rules.allows(x, y) {
                self.pairing.join(x, y);
                return true;
            }
        }
        match self.pick(x, emptiest) {
            Some(y) => self.take(x, y),
            None => self.waiting.push(x as u32),
        }
        false
    }

    /// Leaves a dead end: gives `x` any partner that it may have, and splits the pairs in the way.
    /// `None` means that it may have none.
    fn kick(&mut self, x: usize) -> Option<()> {
        let all = self.windows;
        let windows = &all[self.side(x)];
        let (before, after) = windows.split_at(self.below(windows.len()));
        let y = after
            .iter()
            .chain(before)
            .find_map(|window| self.pick(x, window.keep(self.fixed_values.admitted(x, window.start))))?;
        let wanted = [x + y, x.abs_diff(y)];
        for a in all[0].iter().flat_map(|window| window.numbers()) {
            if let Some(b) = self.pairing.partner(a)
                && (wanted.contains(&(a + b)) || wanted.contains(&a.abs_diff(b)))
            {
                self.pairing.split(a, b);
                self.waiting.extend([a as u32, b as u32]);
            }
        }
        self.take(x, y);
        Some(())
    }

    /// Pairs `x` with `y`, which leaves any partner that it has.
    fn take(&mut self, x: usize, y: usize) {
        if let Some(left_behind) = self.pairing.partner(y) {
            self.pairing.split(y, left_behind);
            self.waiting.push(left_behind as u32);
        }
        self.pairing.join(x, y);
    }

    /// A random one of `candidates` that the rules allow as the partner of `x`.
    fn pick(&mut self, x: usize, mut candidates: Window) -> Option<usize> {
        while candidates.members != 0 {
            let mut rest = candidates.members;
            for _ in 0..self.below(rest.count_ones() as usize) {
                rest &= rest - 1;
            }
            let bit = rest.trailing_zeros() as usize;
            if self.rules.allows(x, candidates.start + bit) {
                return Some(candidates.start + bit);
            }
            candidates.members ^= 1 << bit;
        }
        None
    }

    fn side(&self, x: usize) -> usize {
        usize::from(self.rules.two_sided && x >= self.rules.first + self.rules.pairs)
    }

    fn below(&mut self, limit: usize) -> usize {
        scale(self.rng.next_u32() as usize, limit)
    }
}

/// Maps 32 random bits into `0..limit`, without a division.
fn scale(random: usize, limit: usize) -> usize {
    ((random as u64 * limit as u64) >> 32) as usize
}
