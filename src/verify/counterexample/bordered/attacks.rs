//! The queen's moves, from the definition.
//!
//! A move is a multiple of (dx, dy, dz), with each of the three in −1..1. Up to sign there are 13 directions. No two
//! queens share (0, 0, 1), since a column has one queen. Seen from above, each of the other 12 runs along a row, a
//! column or a diagonal of the table, and climbs by −1, 0 or 1 at each step.

use itertools::Itertools;

use super::Cube;
use crate::verify::counterexample::{Fault, fault};

/// Passes only if no queen attacks another.
pub(crate) fn check(cube: &Cube) -> Result<(), Fault> {
    let n = cube.n as isize;
    let is_inside = |x: isize, y: isize| 0 <= x && x < n && 0 <= y && y < n;
    let rim = (0..n).flat_map(|place| [(0, place), (place, 0), (place, n - 1)]).sorted().dedup().collect_vec();
    for (dx, dy) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
        for &(x0, y0) in rim.iter().filter(|(x, y)| !is_inside(x - dx, y - dy)) {
            let (mut heights, mut x, mut y) = (Vec::with_capacity(cube.n), x0, y0);
            while is_inside(x, y) {
                heights.push(cube.height(x as usize, y as usize) as isize);
                (x, y) = (x + dx, y + dy);
            }
            for dz in -1..=1 {
                if let Some(steps) = attack(n, &heights, dz) {
                    let [first, second] = steps.map(|t| (x0 + t * dx, y0 + t * dy, heights[t as usize]));
                    let problem = format!("they attack each other in the direction ({dx}, {dy}, {dz})");
                    return fault(format!("queens {first:?} and {second:?}"), problem);
                }
            }
        }
    }
    Ok(())
}

/// Two steps t at which z − t·dz is the same. The limit on the order keeps t within 15 bits.
fn attack(n: isize, heights: &[isize], dz: isize) -> Option<[isize; 2]> {
    let mut step_on_line = vec![-1i16; 3 * n as usize];
    for (t, z) in (0..).zip(heights) {
        let earlier = &mut step_on_line[(n + z - t * dz) as usize];
        if *earlier >= 0 {
            return Some([*earlier as isize, t]);
        }
        *earlier = t as i16;
    }
    None
}
