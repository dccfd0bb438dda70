//! The random set S of Dai and Kelly's Lemma 3.1: each cell is kept with its weight as probability.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::weights::{DENOMINATOR, Extremes, cell_weight};
use crate::backend::local::{Rules, search};

pub(super) struct Sample {
    n: usize,
    /// One bit for each cell, row by row.
    kept: Vec<u64>,
    pub(super) size: i64,
    pub(super) loads: Extremes,
}

impl Sample {
    pub(super) fn draw(n: usize, rng: &mut ChaCha8Rng) -> Self {
        let mut kept = vec![0; (n * n).div_ceil(64)];
        let (mut rows, mut columns) = (vec![0; n + 1], vec![0; n + 1]);
        // The diagonal of value v is at n + v.
        let mut diagonals = vec![0; 3 * n + 1];
        for i in 1..=n {
            for j in 1..=n {
                let weight = cell_weight(n as i64, i as i64, j as i64);
                let keep = rng.random_range(0..DENOMINATOR as u32) < weight as u32;
                let cell = (i - 1) * n + j - 1;
                kept[cell / 64] |= u64::from(keep) << (cell % 64);
                rows[i] += i64::from(keep);
                columns[j] += i64::from(keep);
                diagonals[n + j + i] += i64::from(keep);
                diagonals[n + j - i] += i64::from(keep);
            }
        }
        let loads = Extremes::of(
            n as i64,
            |i| rows[i as usize],
            |j| columns[j as usize],
            |v| diagonals[(n as i64 + v) as usize],
        );
        let size = rows.iter().sum();
        Self { n, kept, size, loads }
    }

    pub(super) fn contains(&self, row: usize, column: usize) -> bool {
        let cell = (row - 1) * self.n + column - 1;
        self.kept[cell / 64] >> (cell % 64) & 1 == 1
    }

    /// The column of each row's queen on a reflecting board inside S, if local search finds one.
    pub(super) fn find_board(&self, seed: u64) -> Option<Vec<u32>> {
        let rules = Rules { allowed: &|row, partner| self.contains(row, partner - self.n), ..Rules::slater(self.n) };
        let pairs = search(&rules, seed, &mut 0)?;
        Some(pairs.iter().map(|&(_, partner)| partner - self.n as u32).collect())
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::weights::weigh_lines;
    use super::*;

    #[test]
    fn a_sample_has_loads_near_the_weights_and_a_board_inside() {
        let n = 600;
        let sample = Sample::draw(n, &mut ChaCha8Rng::seed_from_u64(0));
        assert!((sample.size - 300_000).abs() < 1000, "{}", sample.size);
        let expected = weigh_lines(n as i64).heaviest_reflecting / DENOMINATOR;
        assert!((expected..expected + 45).contains(&sample.loads.heaviest_reflecting));
        // The bottom middle box has weight 1.
        assert!(itertools::iproduct!(401..=600, 201..=400).all(|(i, j)| sample.contains(i, j)));

        let board = sample.find_board(0).unwrap();
        assert_eq!(board.len(), n);
        assert!((1..).zip(board).all(|(i, j)| sample.contains(i, j as usize)));
    }
}
