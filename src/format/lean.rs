//! The certificates as data for the proofs in `proofs/`. Lean checks all of it again, so nothing here is trusted.

use std::fmt::LowerHex;

use itertools::{Itertools, iproduct};

use crate::base::error::{Error, Result};
use crate::verify::counterexample::bordered::{self, Cube};
use crate::verify::induction::{self, Patch, Term};

/// The shape of the induction that the Lean proof follows. It keeps every column within one byte.
const BOUND: i64 = 30;
const PATCHES: [i64; 5] = [8, 9, 10, 11, 12];

/// How many values of x share one number of listed queens. `Certificate.lean` has the same.
const SLAB: u64 = 16;

/// The text of `proofs/Klarner/Data/Slater.lean`, if the certificate is valid.
pub(crate) fn slater(certificate: &induction::Certificate) -> Result<String> {
    induction::check(certificate).map_err(Error::failed)?;
    if certificate.bound != BOUND || !certificate.patches.keys().eq(&PATCHES) {
        return Err(Error::failed(format!("the Lean proof needs the bound {BOUND} and the patches {PATCHES:?}")));
    }
    let patches = list(certificate.patches.iter().map(|(&r, queens)| patch(r, queens)));
    let boards = list((0..BOUND).map(|n| certificate.boards.get(&n).map_or("0".into(), |board| packed(2, board))));
    let open_boards = list(certificate.open_boards.values().map(|board| packed(2, board)));
    Ok(format!(
        "-- Written by `klarner lean slater`. Do not edit.\n\
         import Klarner.Slater.Patch\n\n\
         namespace Klarner.Slater\n\n\
         noncomputable def patches : List Patch := {patches}\n\n\
         /-- By size, from 0. A board has one byte for each row, the first row lowest. -/\n\
         noncomputable def boards : List Nat := {boards}\n\n\
         /-- By size, from {BOUND}. -/\n\
         noncomputable def openBoards : List Nat := {open_boards}\n\n\
         end Klarner.Slater\n"
    ))
}

/// The text of `proofs/Klarner/Data/CubeN.lean`, for the order N, if the certificate is valid.
pub(crate) fn counterexample(certificate: &bordered::Certificate) -> Result<String> {
    Cube::new(certificate).and_then(|cube| bordered::check(&cube)).map_err(Error::failed)?;
    require_torus(certificate)?;
    let &bordered::Certificate { order, fibre, base, offset, plane: [a, b, c], .. } = certificate;
    let (n, p) = (u64::from(order), u64::from(fibre));
    let (block_width, queen_width) = (hex_width(p.pow(3)), hex_width(SLAB * n * n));

    let blocks = list((0..base).map(|x0| {
        let row = (0..base).map(|y0| certificate.block(x0, y0).map(u64::from));
        packed(block_width, &row.map(|[a, b, c]| (a * p + b) * p + c).collect_vec())
    }));
    let mut slabs = vec![Vec::new(); n.div_ceil(SLAB) as usize];
    for [x, y, z] in certificate.queens.iter().sorted().map(|queen| queen.map(u64::from)) {
        slabs[(x / SLAB) as usize].push((x % SLAB * n + y) * n + z);
    }
    let slabs = list(slabs.iter().map(|slab| format!("({}, {})", slab.len(), packed(queen_width, slab))));
    Ok(format!(
        "-- Written by `klarner lean counterexample`. Do not edit.\n\
         import Klarner.Counterexample.Certificate\n\n\
         namespace Klarner\n\n\
         def cube{n}.blocks : List Nat := {blocks}\n\n\
         def cube{n}.slabs : List (Nat × Nat) := {slabs}\n\n\
         def cube{n} : Certificate :=\n  \
         {{ n := {n}, p := {p}, m := {base}, offset := {offset}, A := {a}, B := {b}, C := {c},\n    \
         blockBits := {}, queenBits := {}, blocks := cube{n}.blocks, slabs := cube{n}.slabs }}\n\n\
         end Klarner\n",
        4 * block_width,
        4 * queen_width
    ))
}

/// Listed queens can hide a faulty plane or block from the checker, but the Lean proof rests on each of them.
fn require_torus(certificate: &bordered::Certificate) -> Result<()> {
    let &bordered::Certificate { fibre: p, base: m, plane, .. } = certificate;
    let refuse =
        |part: &str, q| Err(Error::failed(format!("the Lean proof needs {part} to be a toroidal cube mod {q}")));
    if !is_toroidal(plane, m) {
        return refuse("the plane", m);
    }
    let mut places = iproduct!(0..m, 0..m).unique_by(|&(x0, y0)| certificate.block(x0, y0));
    match places.find(|&(x0, y0)| !is_toroidal(certificate.block(x0, y0), p)) {
        Some((x0, y0)) => refuse(&format!("block {x0} {y0}"), p),
        None => Ok(()),
    }
}

/// Whether each step that leaves a column changes a·x + b·y − z by a unit mod q.
fn is_toroidal([a, b, _]: [u32; 3], q: u32) -> bool {
    let [a, b, q] = [a, b, q].map(i64::from);
    iproduct!([a, b, a + b, a - b], -1..=1).all(|(rise, dz)| (1..q).any(|i| ((rise - dz) * i).rem_euclid(q) == 1))
}

fn patch(r: i64, Patch { margin, queens }: &Patch) -> String {
    // With n = 5m + r, each term is a form in m.
    let form = |Term { has_n, constant }| {
        if has_n { format!("⟨5, {}⟩", r + constant) } else { format!("⟨0, {constant}⟩") }
    };
    format!("⟨{r}, {margin}, [{}]⟩", queens.iter().map(|&(i, j)| format!("({}, {})", form(i), form(j))).join(", "))
}

/// Lean reads one long number far faster than a list of short ones.
fn packed(width: usize, entries: &[impl LowerHex]) -> String {
    if entries.is_empty() { "0".into() } else { format!("0x{:0width$x}", entries.iter().rev().format("")) }
}

/// The hexadecimal digits that a number below `bound` may need.
fn hex_width(bound: u64) -> usize {
    format!("{:x}", bound - 1).len()
}

fn list(mut items: impl Iterator<Item = String>) -> String {
    format!("[\n  {}]", items.join(",\n  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLATER: &str = include_str!("../../data/slater.txt");

    /// Klarner's cube of order 121, z = 2x + 4y, as a torus with these of its queens listed.
    fn klarner(columns: impl IntoIterator<Item = (u32, u32)>) -> bordered::Certificate {
        let blocks = iproduct!(0..11, 0..11).map(|(x0, y0)| ([x0, y0], [2, 4, (2 * x0 + 4 * y0) / 11])).collect();
        let queens = columns.into_iter().map(|(x, y)| [x, y, (2 * x + 4 * y) % 121]).collect();
        let default = [0; 3];
        bordered::Certificate { order: 121, fibre: 11, base: 11, offset: 0, plane: [2, 4, 0], blocks, default, queens }
    }

    #[test]
    fn boards_are_bytes_and_patches_are_forms_in_m() {
        let text = slater(&SLATER.parse().unwrap()).unwrap();
        assert!(text.contains("[\n  0,\n  0x01,\n  0,\n  0,\n  0x03010402,\n"), "sizes 0 to 4");
        assert!(text.contains("⟨8, 2, [(⟨0, 1⟩, ⟨5, 6⟩), "), "(1,n-2) in patch 8");
    }

    #[test]
    fn a_valid_induction_of_another_shape_is_refused() {
        let mut certificate: induction::Certificate = SLATER.parse().unwrap();
        let board = certificate.open_boards.remove(&30).unwrap();
        // From the bound 31, the step no longer reaches the five sizes that it makes from 30.
        for (&r, Patch { margin, queens }) in &certificate.patches {
            let n = 150 + r;
            let at = |term: Term| i64::from(term.has_n) * n + term.constant;
            let blocks = (1..).zip(&board).cartesian_product(&certificate.block);
            let blocks = blocks.map(|((row, column), (i, j))| (5 * row + i, 5 * column + j + margin - 2));
            let all = blocks.chain(queens.iter().map(|&(i, j)| (at(i), at(j))));
            certificate.open_boards.insert(n, all.sorted().map(|(_, j)| j).collect());
        }
        certificate.boards.insert(30, board);
        certificate.bound = 31;
        assert!(slater(&certificate).unwrap_err().to_string().contains("needs the bound 30"));
    }

    #[test]
    fn an_invalid_certificate_is_not_exported() {
        let damaged = SLATER.replacen("(n-5,1)", "(n-5,2)", 1);
        assert!(slater(&damaged.parse().unwrap()).unwrap_err().to_string().starts_with("patch 8"));

        let mut cube = klarner([]);
        cube.queens.push([0, 0, 2]);
        assert!(counterexample(&cube).unwrap_err().to_string().contains("(0, 0, 2)"));
    }

    #[test]
    fn blocks_and_queens_are_digits_with_the_first_lowest() {
        let text = counterexample(&klarner([(17, 1), (16, 0)])).unwrap();
        // Block (2, 4, c) is 0x11e + c. The queens (16, 0, 32) and (17, 1, 38) are 0x20 and 0x39d0.
        assert!(text.contains(":= [\n  0x12112112012012011f11f11f11e11e11e,\n"), "{text}");
        assert!(text.contains(":= [\n  (0, 0),\n  (2, 0x039d000020),\n  (0, 0),\n"), "{text}");
        assert!(text.contains("blockBits := 12, queenBits := 20, blocks := cube121.blocks"), "{text}");
    }

    #[test]
    fn a_valid_cube_whose_queens_hide_a_faulty_torus_is_refused() {
        let mut cube = klarner(iproduct!(0..121, 0..121));
        assert!(counterexample(&cube).is_ok());
        cube.blocks.insert([3, 5], [2, 3, 0]);
        assert!(
            counterexample(&cube).unwrap_err().to_string().contains("needs block 3 5 to be a toroidal cube mod 11")
        );
        cube.plane = [1, 4, 0];
        assert!(counterexample(&cube).unwrap_err().to_string().contains("needs the plane"));
    }
}
