//! A certificate that is a short way to write a table: the height of the one queen in each column (x, y).
//!
//! [`Cube::new`] writes the table out, and [`check`] tests it against the queen's moves. Neither knows why it should
//! pass. All coordinates count from 0.

mod attacks;
mod cube;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(crate) use self::attacks::check;
pub(crate) use self::cube::{Cube, LARGEST_ORDER};

/// What a certificate says, before any of it is checked.
///
/// For x0, y0 below m and u, v below p, the queen of column (o + x0 + m·u, o + y0 + m·v) has the height
/// o + (A·x0 + B·y0 + C mod m) + m·(a·u + b·v + c mod p), unless a listed queen stands in that column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Certificate {
    /// n.
    pub(crate) order: u32,
    /// p.
    pub(crate) fibre: u32,
    /// m.
    pub(crate) base: u32,
    /// o.
    pub(crate) offset: u32,
    /// (A, B, C).
    pub(crate) plane: [u32; 3],
    /// (a, b, c), by (x0, y0).
    pub(crate) blocks: BTreeMap<[u32; 2], [u32; 3]>,
    /// (a, b, c), for every other (x0, y0).
    pub(crate) default: [u32; 3],
    /// (x, y, z), in any order.
    pub(crate) queens: Vec<[u32; 3]>,
}

impl Certificate {
    /// (a, b, c).
    pub(crate) fn block(&self, x0: u32, y0: u32) -> [u32; 3] {
        *self.blocks.get(&[x0, y0]).unwrap_or(&self.default)
    }
}
