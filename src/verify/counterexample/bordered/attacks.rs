//! The queen's moves, from the definition.
//!
//! A move is a multiple of (dx, dy, dz), with each of the three in −1..1. Up to sign there are 13 directions. No two
//! queens share (0, 0, 1), since a column has one queen. Seen from above, each of the other 12 runs along a row, a
//! column or a diagonal of the table, and climbs by −1, 0 or 1 at each step.

use itertools::iproduct;

use super::Cube;
use crate::verify::counterexample::{Fault, fault};

/// Passes only if no queen attacks another.
pub(crate) fn check(cube: &Cube) -> Result<(), Fault> {
    let n = cube.n as isize;
    let is_inside = |&(x, y): &(isize, isize)| (0..n).contains(&x) && (0..n).contains(&y);
    let queen = |(x, y): (isize, isize)| [x, y, cube.height(x as usize, y as usize) as isize];
    let mut queens = Vec::new();
    for (dx, dy) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
        let starts = iproduct!(0..n, 0..n).filter(|(x, y)| !is_inside(&(x - dx, y - dy)));
        for (x, y) in starts {
            queens.clear();
            queens.extend((0..n).map(|t| (x + t * dx, y + t * dy)).take_while(is_inside).map(queen));
            for dz in -1..=1 {
                if let Some([[x1, y1, z1], [x2, y2, z2]]) = attack(n, &queens, dz) {
                    let part = format!("queens ({x1}, {y1}, {z1}) and ({x2}, {y2}, {z2})");
                    return fault(part, format!("they attack each other in the direction ({dx}, {dy}, {dz})"));
                }
            }
        }
    }
    Ok(())
}

/// Two of these queens, one for each step t, that have the same z − t·dz.
fn attack(n: isize, queens: &[[isize; 3]], dz: isize) -> Option<[[isize; 3]; 2]> {
    let line = |t: usize| (n + queens[t][2] - t as isize * dz) as usize;
    let mut is_taken = vec![false; 3 * n as usize];
    let second = (0..queens.len()).find(|&t| std::mem::replace(&mut is_taken[line(t)], true))?;
    let first = (0..second).find(|&t| line(t) == line(second)).expect("an earlier queen took the line");
    Some([queens[first], queens[second]])
}
