//! The certificates of release 0.1: n² queens in a cube whose order n = 7q is far too large to write out.
//!
//! The certificate defines a function f on Z_n, and the queens stand on (x, y, (2x + f(y)) mod n), counted from 0.
//! A *layer* is the plane of one y. Two layers can attack each other only if they share a *line*: a value of
//! L_k(y) = (f(y) + k·y) mod n, for some k in −3..3.
//!
//! f(y) is F for a listed layer. Otherwise it is (g + f0) mod n, where u = y − y0 fixes g. If q divides u, g is 4u mod 7
//! and 0 mod q. If not, it is B mod 7 and S·u mod q, by the piece with A = u mod 7 and C = χ(u).
//!
//! There are two checks, which share only the definition of f.

mod classes;
mod cube;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;

pub(crate) use self::classes::{SharedLines, check};
pub(crate) use self::cube::Cube;
pub(crate) use self::walk::{Walked, walk};
use super::{Fault, fault};

/// What a certificate says, before any of it is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Certificate {
    /// q, where n = 7q.
    pub(crate) prime: u64,
    /// M. The *class* of u is χ(u) = u^((q − 1)/M) mod q.
    pub(crate) classes: u64,
    /// (y0, f0). The pieces give f(y) − f0 from u = y − y0.
    pub(crate) shift: (u64, u64),
    /// By u mod 7 and χ(u).
    pub(crate) pieces: BTreeMap<(u64, u64), Piece>,
    /// The exceptions: f(y), by y.
    pub(crate) layers: BTreeMap<u64, u64>,
}

/// On this piece f − f0 is `residue` mod 7, and `slope`·u mod q.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) residue: u64,
    pub(crate) slope: u64,
}
