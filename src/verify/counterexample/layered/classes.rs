//! The check by classes, which takes each piece whole.
//!
//! Lemma: if no two layers share L_k for k in −2..2, and any two that share L_3 or L_−3 are harmless, no queen
//! attacks another. The *frame* is the layers that the pieces define, and the *hole* is the other seven.
//!
//! Proof. Two queens of one layer differ by d in x and by 2d mod n in z, and 1, 2 and 3 are units. If the move
//! t·(dx, 1, dz) joins two queens, their layers y and y + t share L_k for k = 2dx − dz. Put s = n − t. For k = 3 the
//! move is t·(1, 1, −1), which needs x < s and z ≥ t; but z ≤ 2x + f(y) < 2s + f(y) ≤ t. For k = −3 it is
//! t·(−1, 1, 1), which needs x ≥ t and z < s; but z = f(y) − 2(n − x) ≥ f(y) − 2s ≥ s.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::Serialize;

use super::{Certificate, Cube, Fault, fault};

/// How many pairs of layers share a line. Each pair is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct SharedLines {
    pub(crate) plus_three: usize,
    pub(crate) minus_three: usize,
}

/// Passes only if the cube meets the conditions of the lemma.
pub(crate) fn check(cube: &Cube) -> Result<SharedLines, Fault> {
    for k in -2..=2 {
        check_direction(cube, k)?;
    }
    Ok(SharedLines { plus_three: check_direction(cube, 3)?, minus_three: check_direction(cube, -3)? })
}

/// Whether the move that L_k stands for leaves the cube from every queen of layer `low`, or ends on no queen.
pub(super) fn harmless(n: u64, k: i64, (low, f_of_low): (u64, u64), high: u64) -> bool {
    let s = n - (high - low);
    match k {
        3 => f_of_low + 3 * s <= n,
        -3 => f_of_low >= 3 * s,
        _ => false,
    }
}

/// Returns how many pairs share L_k. Once L_k permutes the frame, each pair holds an exception or a layer of the hole.
fn check_direction(cube: &Cube, k: i64) -> Result<usize, Fault> {
    let Certificate { shift: (y0, _), layers: exceptions, .. } = cube.certificate;
    let frame = Frame::new(cube, k)?;
    let hole = (0..7).map(|j| y0 % cube.q + j * cube.q);
    let mut layers_on: BTreeMap<u64, BTreeSet<u64>> = BTreeMap::new();
    for y in exceptions.keys().copied().chain(hole) {
        layers_on.entry(line(cube.f(y), k, y, cube.n)).or_default().insert(y);
    }

    let mut pairs = 0;
    for (value, mut layers) in layers_on {
        layers.extend(frame.layer_on(value).filter(|y| !exceptions.contains_key(y)));
        for [&low, &high] in layers.iter().array_combinations() {
            if !harmless(cube.n, k, (low, cube.f(low)), high) {
                let problem = format!("they share L_{k} = {value}, and are not harmless");
                return fault(format!("layers {low} and {high}"), problem);
            }
            pairs += 1;
        }
    }
    Ok(pairs)
}

/// (f + k·y) mod `modulus`.
fn line(f: u64, k: i64, y: u64, modulus: u64) -> u64 {
    (f as i64 + k * y as i64).rem_euclid(modulus as i64) as u64
}

/// L_k on the frame, before the exceptions.
struct Frame<'a> {
    cube: &'a Cube<'a>,
    k: i64,
    /// The piece that L_k takes onto each residue mod 7 and class.
    piece_onto: BTreeMap<(u64, u64), (u64, u64)>,
}

impl<'a> Frame<'a> {
    /// Up to the shift, L_k is B + kA mod 7 and (S + k)·u mod q on the piece (A, C). So it takes that piece
    /// one-to-one onto (B + kA, C·χ(S + k)). If those 7M images differ, it permutes the frame.
    fn new(cube: &'a Cube<'a>, k: i64) -> Result<Self, Fault> {
        let mut piece_onto = BTreeMap::new();
        for (&(a, c), piece) in &cube.certificate.pieces {
            let slope = line(piece.slope, k, 1, cube.q);
            if slope == 0 {
                return fault(format!("piece {a} {c}"), format!("L_{k} is constant on it"));
            }
            let image = (line(piece.residue, k, a, 7), c * cube.class(slope) % cube.q);
            if let Some((other_a, other_c)) = piece_onto.insert(image, (a, c)) {
                let part = format!("piece {other_a} {other_c} and piece {a} {c}");
                return fault(part, format!("L_{k} takes them to the same values"));
            }
        }
        Ok(Self { cube, k, piece_onto })
    }

    /// The one layer of the frame with this value of L_k, unless the value is one of the seven that it leaves out.
    fn layer_on(&self, value: u64) -> Option<u64> {
        let Self { cube, k, piece_onto } = self;
        let (&Cube { q, n, .. }, (y0, f0)) = (*cube, cube.certificate.shift);
        let unshifted = (value + n - line(f0, *k, y0, n)) % n;
        if unshifted.is_multiple_of(q) {
            return None;
        }
        let (a, c) = piece_onto[&(unshifted % 7, cube.class(unshifted))];
        let slope = line(cube.certificate.pieces[&(a, c)].slope, *k, 1, q);
        let u = cube.join(a, unshifted % q * cube.power(slope, q - 2) % q);
        Some((u + y0) % n)
    }
}
