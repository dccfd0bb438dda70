//! Rough sizes, from growth rates fitted to small n. They choose where boards are kept, and never affect an answer.

use super::blocks::shared_rows;
use super::geometry::{Board, Geometry};
use crate::backend::simd::vector::LANES;
use crate::base::memory::MIB;
use crate::question::Limits;

/// Without a memory limit, the table of all boards is kept only up to this size.
const DEFAULT_BUDGET: f64 = 8192.0 * MIB;
/// A board's tail, and its share of its group.
const BOARD_BYTES: f64 = 8.2;
const ANCHOR_SHARE: f64 = 0.016;
/// The share of the boards that fit next to an anchor.
const NEIGHBOUR_SHARE: f64 = 4e-5;
/// The share of the boards that one of an anchor's queens spares.
const SPARED_SHARE: f64 = 0.6;

fn boards(geometry: Geometry) -> f64 {
    let at_order_18 = if geometry.wraps { 4e5 } else { 4.4e8 };
    let growth = |n: usize| n as f64 / if geometry.wraps { 6.5 } else { 2.56 };
    at_order_18 * (19..=geometry.n).map(growth).product::<f64>() / (geometry.n + 1..=18).map(growth).product::<f64>()
}

/// The anchors of a large block that are searched at once.
fn batch(geometry: Geometry) -> f64 {
    let choices = |row: usize| (geometry.n as f64 - 1.0 - 1.8 * row as f64).max(1.0);
    let blocks: f64 = (1..shared_rows(geometry)).map(choices).product();
    (4.0 * ANCHOR_SHARE * boards(geometry) / blocks).min(LANES as f64)
}

/// Each thread has its tables, and lists of neighbours that grow by doubling to the longest that they have held.
fn workspaces(geometry: Geometry, threads: usize) -> f64 {
    let lists = if geometry.wraps { LANES as f64 } else { batch(geometry) };
    threads as f64 * (2.0 * MIB + lists * 5.0 * NEIGHBOUR_SHARE * boards(geometry) * size_of::<Board>() as f64)
}

fn with_whole_table(geometry: Geometry, threads: usize) -> f64 {
    BOARD_BYTES * boards(geometry) / 2.0 + workspaces(geometry, threads)
}

/// Whether there is room for the table of all boards. If not, each block lists the boards that it needs.
pub(super) fn whole_table_fits(geometry: Geometry, limits: &Limits) -> bool {
    let most = if limits.memory.is_some() { f64::INFINITY } else { DEFAULT_BUDGET };
    with_whole_table(geometry, limits.thread_count()) <= most.min(limits.memory_share() as f64)
}

pub(super) fn bytes(geometry: Geometry, limits: &Limits) -> f64 {
    let threads = limits.thread_count();
    if whole_table_fits(geometry, limits) {
        return with_whole_table(geometry, threads);
    }
    let share = SPARED_SHARE.powi(shared_rows(geometry) as i32 - 1).max(NEIGHBOUR_SHARE);
    BOARD_BYTES * boards(geometry) * share + workspaces(geometry, threads)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_share_a_machine_share_its_room_for_the_table() {
        let (geometry, alone) = (Geometry { n: 16, wraps: false }, Limits { threads: Some(1), ..Limits::default() });
        assert!(whole_table_fits(geometry, &alone));
        assert!(!whole_table_fits(geometry, &Limits { neighbours: 1 << 24, ..alone }));
    }
}
