//! Checks a variant by playing it: each piece takes each of its moves, one step at a time, and bounces where it must.

use std::collections::HashSet;

use crate::problem::{Cell, Edge, Movement};

/// A piece on its way. On a mirror's strip a coordinate is 0 or n + 1.
#[derive(Clone, PartialEq)]
struct Walker {
    place: Vec<i64>,
    step: Vec<i64>,
}

impl Walker {
    /// Takes one step. Returns whether it is still on the board or a strip.
    fn advance(&mut self, edges: &[Edge], n: i64) -> bool {
        for ((place, change), edge) in self.place.iter_mut().zip(&mut self.step).zip(edges) {
            let low_strip = matches!(edge, Edge::MirrorLow | Edge::Mirror);
            let high_strip = matches!(edge, Edge::MirrorHigh | Edge::Mirror);
            *place += *change;
            if *edge == Edge::Wrap {
                *place = (*place - 1).rem_euclid(n) + 1;
            }
            while low_strip && *place < 0 || high_strip && *place > n + 1 {
                *place = if *place < 0 { -*place } else { 2 * (n + 1) - *place };
                *change = -*change;
            }
            if *place < 1 && !low_strip || *place > n && !high_strip {
                return false;
            }
        }
        true
    }
}

/// A piece, one that it attacks, and the step by which it does. The cells must be distinct, and on the board.
pub(super) fn attack<'a>(movement: &'a Movement, n: u32, cells: &[Cell]) -> Option<(Cell, Cell, &'a [i32])> {
    let place_of = |cell: &Cell| cell.coordinates().iter().copied().map(i64::from).collect::<Vec<_>>();
    let pieces: HashSet<Vec<i64>> = cells.iter().map(place_of).collect();
    let moves = movement.rides.iter().map(|step| (step, true)).chain(movement.leaps.iter().map(|step| (step, false)));
    for (cell, (step, repeats), sign) in itertools::iproduct!(cells, moves, [1, -1]) {
        let start =
            Walker { place: place_of(cell), step: step.iter().map(|&change| sign * i64::from(change)).collect() };
        let mut walker = start.clone();
        while walker.advance(&movement.edges, n.into()) && walker != start {
            if walker.place != start.place && pieces.contains(&walker.place) {
                return Some((*cell, Cell::at(walker.place.iter().map(|&place| place as u32)), step));
            }
            if !repeats {
                break;
            }
        }
    }
    None
}
