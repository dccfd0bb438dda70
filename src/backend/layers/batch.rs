//! The whole search for up to 512 anchors: pairs, triples, fourth layers, cubes.

use super::fourth::FourthLayer;
use super::geometry::{Board, Geometry};
use super::pairs::PairJoin;
use super::stack::{self, Cube};
use super::table::Table;
use super::triples::TripleJoin;
use super::vector::Vector;

/// What the search found from one anchor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Findings {
    pub pairs: u64,
    /// Ordered: below, anchor, above.
    pub triples: u64,
    pub reached: Vec<Cube>,
}

/// One thread's buffers. They are large, so they are kept from batch to batch.
pub(super) struct Workspace {
    geometry: Geometry,
    pairs: PairJoin,
    triples: TripleJoin,
    fourth: FourthLayer,
}

impl Workspace {
    pub(super) fn new(geometry: Geometry) -> Self {
        Self { geometry, pairs: PairJoin::new(), triples: TripleJoin::new(), fourth: FourthLayer::new(geometry) }
    }

    pub(super) fn search<V: Vector>(&mut self, table: &Table, anchors: &[Board]) -> Vec<Findings> {
        let Self { geometry, pairs, triples, fourth } = self;
        pairs.run::<V>(*geometry, table, anchors);
        let findings = |(&anchor, neighbours): (&Board, &Vec<Board>)| {
            triples.run::<V>(*geometry, anchor, neighbours);
            fourth.run::<V>(*geometry, anchor, &triples.sides);
            let mut reached = Vec::new();
            for &number in &fourth.passed {
                let [below, above] = triples.sides[number];
                stack::complete(*geometry, [below, anchor, above], &mut reached);
            }
            reached.sort_unstable();
            Findings { pairs: neighbours.len() as u64, triples: 2 * triples.sides.len() as u64, reached }
        };
        anchors.iter().zip(pairs.neighbours.iter()).map(findings).collect()
    }
}
