//! The choices for one block: the linear cubes of order p, and which of them meet each demand.

use itertools::{Itertools, iproduct};

use super::geometry::{DIAGONALS, Point, is_toroidal};

/// A line from the border meets the residues of its block at most this many steps of m outside the core.
pub(super) const MARGIN: usize = 2;

/// A bit for each choice, in pieces that the compiler turns into vector instructions.
type Bits = [u64; 4];

/// "This cell holds a queen", or "this real diagonal holds none".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Demand(u16);

impl Demand {
    const WAIVED: u16 = 1 << 15;

    /// The same diagonal, once its queen has been cut out. It is still taken, but asks nothing of the block.
    pub fn waived(self) -> Self {
        Self(self.0 | Self::WAIVED)
    }

    pub fn is_about_the_same_as(self, other: Self) -> bool {
        self.waived() == other.waived()
    }
}

pub(super) struct Fibre {
    /// (a, b, c), for the queens (u, v, a·u + b·v + c mod p).
    pub choices: Vec<[usize; 3]>,
    /// Of a block with its margins.
    side: usize,
    /// By [`Self::index`] and direction.
    diagonals: Vec<[Demand; 10]>,
    /// By [`Self::index`].
    cells: Vec<Demand>,
    /// The choices that meet each demand, in `width` pieces. Demand 0 asks nothing.
    meeting: Vec<Bits>,
    width: usize,
    is_impossible: Vec<bool>,
}

impl Fibre {
    pub fn new(p: usize) -> Self {
        let slopes = iproduct!(0..p, 0..p).filter(|&(a, b)| is_toroidal(p, [a, b]));
        let choices = iproduct!(slopes, 0..p).map(|((a, b), c)| [a, b, c]).collect_vec();
        let (side, width) = (p + 2 * MARGIN, choices.len().div_ceil(256));
        let mut fibre = Self {
            side,
            diagonals: vec![Default::default(); side.pow(3)],
            cells: vec![Default::default(); side.pow(3)],
            meeting: Vec::new(),
            width,
            is_impossible: Vec::new(),
            choices,
        };

        let mut holding = vec![vec![0; 4 * width]; side.pow(3)];
        let mut all = vec![0; 4 * width];
        for (number, &[a, b, c]) in fibre.choices.iter().enumerate() {
            all[number / 64] |= 1 << (number % 64);
            for (u, v) in iproduct!(0..p, 0..p) {
                let queen = [u, v, (a * u + b * v + c) % p].map(|place| place + MARGIN);
                holding[fibre.index(queen)][number / 64] |= 1 << (number % 64);
            }
        }
        fibre.push(&all);
        for point in iproduct!(0..side, 0..side, 0..side).map(Point::from) {
            let index = fibre.index(point);
            if point.iter().all(|place| (MARGIN..MARGIN + p).contains(place)) {
                fibre.cells[index] = fibre.push(&holding[index]);
            }
            // The points come in the order in which each diagonal passes them, so this is its first.
            for (diagonal, step) in DIAGONALS.into_iter().enumerate() {
                if fibre.diagonals[index][diagonal] == Demand::default() {
                    let (line, mut avoiding) = (fibre.ray(point, step), all.clone());
                    for &cell in &line {
                        avoiding.iter_mut().zip(&holding[cell]).for_each(|(word, held)| *word &= !held);
                    }
                    let demand = fibre.push(&avoiding);
                    line.into_iter().for_each(|cell| fibre.diagonals[cell][diagonal] = demand);
                }
            }
        }
        fibre
    }

    fn ray(&self, start: Point, step: [isize; 3]) -> Vec<usize> {
        let points = (0..).map(|t| [0, 1, 2].map(|axis| start[axis].wrapping_add_signed(t * step[axis])));
        points.take_while(|point| point.iter().all(|&place| place < self.side)).map(|point| self.index(point)).collect()
    }

    fn push(&mut self, choices: &[u64]) -> Demand {
        assert!(self.is_impossible.len() < Demand::WAIVED.into(), "the fibre is too large");
        self.meeting.extend(choices.as_chunks().0);
        self.is_impossible.push(choices.iter().all(|&word| word == 0));
        Demand(self.is_impossible.len() as u16 - 1)
    }

    /// Points of a block count from the start of its margin.
    fn index(&self, [u, v, w]: Point) -> usize {
        (u * self.side + v) * self.side + w
    }

    pub fn queen_on(&self, point: Point) -> Demand {
        self.cells[self.index(point)]
    }

    pub fn no_queen_along(&self, point: Point, diagonal: usize) -> Demand {
        self.diagonals[self.index(point)][diagonal]
    }

    /// Whether no choice meets it, as when a diagonal has all its p cells.
    pub fn is_impossible(&self, demand: Demand) -> bool {
        self.is_impossible[usize::from(demand.0)]
    }

    fn meeting_all(&self, demands: &[Demand], piece: usize) -> Bits {
        let [mut a, mut b, mut c, mut d] = self.meeting[piece];
        for demand in demands {
            if demand.0 < Demand::WAIVED {
                let bits = &self.meeting[usize::from(demand.0) * self.width + piece];
                [a, b, c, d] = [a & bits[0], b & bits[1], c & bits[2], d & bits[3]];
            }
        }
        [a, b, c, d]
    }

    /// How many choices meet all of `demands`.
    pub fn count(&self, demands: &[Demand]) -> u16 {
        let mut count = 0;
        for piece in 0..self.width {
            let [a, b, c, d] = self.meeting_all(demands, piece);
            count += a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones();
        }
        count as u16
    }

    /// The first of them.
    pub fn first(&self, demands: &[Demand]) -> Option<[usize; 3]> {
        let words = (0..self.width).flat_map(|piece| self.meeting_all(demands, piece));
        let (number, word) = words.enumerate().find(|&(_, word)| word != 0)?;
        Some(self.choices[64 * number + word.trailing_zeros() as usize])
    }
}
