//! The table that a certificate defines.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::Certificate;
use crate::verify::counterexample::{Fault, fault};

/// Its table takes 2 GiB.
pub(crate) const LARGEST_ORDER: u32 = 1 << 15;
/// This many rows are stored together, so that a column or a diagonal does not leap through memory at every step.
const BAND: usize = 32;

/// One queen in each of the n² columns, at a height below n. They may still attack each other.
pub(crate) struct Cube {
    pub(crate) n: usize,
    heights: Vec<u16>,
}

impl Cube {
    pub(crate) fn new(certificate: &Certificate) -> Result<Self, Fault> {
        check_header(certificate)?;
        check_blocks(certificate)?;
        check_listed_queens(certificate)?;

        let &Certificate { order: n, fibre: p, base: m, offset: o, plane, .. } = certificate;
        let mut heights = vec![0; n as usize * (n as usize).next_multiple_of(BAND)];
        let mut place = |[x, y, z]: [u32; 3]| heights[index(n as usize, x as usize, y as usize)] = z as u16;
        for (x0, y0) in iproduct!(0..m, 0..m) {
            let z0 = (plane[0] * x0 + plane[1] * y0 + plane[2]) % m;
            let [a, b, c] = certificate.block(x0, y0);
            for (u, v) in iproduct!(0..p, 0..p) {
                place([o + x0 + m * u, o + y0 + m * v, o + z0 + m * ((a * u + b * v + c) % p)]);
            }
        }
        certificate.queens.iter().copied().for_each(place);
        Ok(Self { n: n as usize, heights })
    }

    pub(crate) fn height(&self, x: usize, y: usize) -> usize {
        self.heights[index(self.n, x, y)].into()
    }
}

fn index(n: usize, x: usize, y: usize) -> usize {
    (x / BAND * n + y) * BAND + x % BAND
}

fn check_header(&Certificate { order: n, fibre: p, base: m, offset: o, plane, .. }: &Certificate) -> Result<(), Fault> {
    if !(1..=LARGEST_ORDER).contains(&n) {
        return fault("order", format!("it must lie in 1..{LARGEST_ORDER}"));
    }
    if p == 0 || m == 0 {
        return fault("fibre and base", "both must be at least 1");
    }
    if u64::from(o) + u64::from(p) * u64::from(m) > u64::from(n) {
        return fault("offset, fibre and base", format!("{o} + {p} x {m} is more than the order, {n}"));
    }
    if plane.iter().any(|&number| number >= m) {
        return fault("plane", format!("its numbers must be below the base, {m}"));
    }
    Ok(())
}

fn check_blocks(Certificate { fibre: p, base: m, blocks, default, .. }: &Certificate) -> Result<(), Fault> {
    let too_large = format!("its numbers must be below the fibre, {p}");
    if default.iter().any(|number| number >= p) {
        return fault("default", too_large);
    }
    for ([x0, y0], block) in blocks {
        if x0.max(y0) >= m {
            return fault(format!("block {x0} {y0}"), format!("its place must be below the base, {m}"));
        }
        if block.iter().any(|number| number >= p) {
            return fault(format!("block {x0} {y0}"), too_large);
        }
    }
    Ok(())
}

/// They lie in the cube, no two share a column, and one stands in each column that the blocks leave out.
fn check_listed_queens(Certificate { order: n, fibre, base, offset, queens, .. }: &Certificate) -> Result<(), Fault> {
    let mut listed = BTreeMap::new();
    for &[x, y, z] in queens {
        if x.max(y).max(z) >= *n {
            return fault(format!("queen {x} {y} {z}"), format!("its numbers must be below the order, {n}"));
        }
        if let Some(other) = listed.insert((x, y), z) {
            return fault(format!("queens ({x}, {y}, {other}) and ({x}, {y}, {z})"), "they share a column");
        }
    }
    let border = (0..*offset).chain(offset + fibre * base..*n);
    let mut columns = border.cartesian_product(0..*n).flat_map(|(x, y)| [(x, y), (y, x)]);
    match columns.find(|column| !listed.contains_key(column)) {
        Some((x, y)) => fault(format!("column ({x}, {y})"), "it is empty"),
        None => Ok(()),
    }
}
