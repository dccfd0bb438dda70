//! Finds the certificate of the induction. Nothing here is trusted: `verify::induction` is the judge.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::patches::find_patch;
use crate::backend::local::{Rules, search};
use crate::verify::induction::{Certificate, Term};

/// Its sums and its differences are both {0, ±1, ±3}, one from each residue mod 5.
const BLOCK: [(i64, i64); 5] = [(-2, 1), (-1, -2), (0, 0), (1, 2), (2, -1)];
/// −1, 0, n + 1 and n + 2. Each leaves five values free in the next board: room for a patch, and
/// for the same four again.
const RESERVED: [(bool, i64); 4] = [(false, -1), (false, 0), (true, 1), (true, 2)];
/// Smaller open boards are too scarce for local search.
const BOUND: i64 = 30;
const LARGEST_PATCH: i64 = 16;
/// Walks for each board. At the bound, about one in twenty finds an open one.
const ATTEMPTS: usize = 1000;
/// Walks before a size below the bound is put forward as impossible. One is nearly always enough.
const SMALL_ATTEMPTS: usize = 10;

/// Searches for the patches and the base boards. What it does not find, it leaves out.
pub(crate) fn find_certificate(seed: u64) -> Certificate {
    let mut certificate = Certificate {
        reserved: RESERVED.map(|(has_n, constant)| Term { has_n, constant }).into(),
        block: BLOCK.into(),
        bound: BOUND,
        patches: BTreeMap::new(),
        impossible: Vec::new(),
        boards: BTreeMap::new(),
        open_boards: BTreeMap::new(),
    };
    let mut seeds = ChaCha8Rng::seed_from_u64(seed);
    for n in 1..BOUND {
        match find_board(n, &[], SMALL_ATTEMPTS, &mut seeds) {
            Some(board) => certificate.boards.extend([(n, board)]),
            None => certificate.impossible.push(n),
        }
    }
    for least in 2..7 {
        let mut sizes = (least..=LARGEST_PATCH).step_by(5);
        let Some((r, patch)) = sizes.find_map(|r| Some((r, find_patch(&certificate, r)?))) else {
            continue;
        };
        certificate.patches.insert(r, patch);
        // The sizes that this patch would have to build from a board below the bound.
        for n in (r..5 * BOUND + r).step_by(5).filter(|&n| n >= BOUND) {
            let reserved = RESERVED.map(|(has_n, constant)| constant + if has_n { n } else { 0 });
            let board = find_board(n, &reserved, ATTEMPTS, &mut seeds);
            certificate.open_boards.extend(board.map(|board| (n, board)));
        }
    }
    certificate
}

fn find_board(n: i64, reserved: &[i64], attempts: usize, seeds: &mut ChaCha8Rng) -> Option<Vec<i64>> {
    // Column j is Slater's number n + j, which raises every value by n.
    let reserved: Vec<usize> = reserved.iter().map(|value| (n + value) as usize).collect();
    let rules = Rules { reserved: &reserved, ..Rules::slater(n as usize) };
    let pairs = (0..attempts).find_map(|_| search(&rules, seeds.next_u64(), &mut 0))?;
    Some(pairs.into_iter().map(|(_, partner)| i64::from(partner) - n).collect())
}
