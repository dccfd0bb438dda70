//! Switches, which find a place for a *misfit*: a face queen that would be attacked.
//!
//! A switch turns the columns of two or three queens of a face. It is paid for in an inner layer, which has queens on
//! their new squares and turns them back to the old ones. So it changes one face alone, at the cost of an inner queen
//! for each face queen. It may leave a misfit of its own, for the next switch of a chain.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::draft::{Draft, Side};
use super::face::Square;
use super::geometry::{in_layer, others};
use crate::base::watch;

/// Of the cheapest switch, in inner queens.
pub(super) const LEAST_COST: usize = 2;
/// A switch that leaves two misfits is tried only with this much to spare, since it hardly ever needs less.
const COST_OF_TWO: usize = 8;
/// A misfit is given up after this many have been looked at for it. Another is then cheaper.
const MOST_NODES: usize = 2000;

/// The misfit, and then one or two queens of its face. Each goes to the column of the next.
#[derive(Clone, Copy)]
struct Cycle {
    squares: [Square; 3],
    length: usize,
}

impl Cycle {
    fn old_squares(&self) -> &[Square] {
        &self.squares[..self.length]
    }

    fn new_squares(self) -> impl Iterator<Item = Square> {
        (0..self.length).map(move |at| [self.squares[at][0], self.squares[(at + 1) % self.length][1]])
    }
}

/// A depth-first search for one misfit.
pub(super) struct Chains {
    side: Side,
    pub nodes: usize,
}

impl Chains {
    pub fn new(side: Side) -> Self {
        Self { side, nodes: 0 }
    }

    pub fn has_given_up(&self) -> bool {
        self.nodes >= MOST_NODES
    }

    /// Fills the vacant row and column of `square`, with about as few inner queens as `costs` allows.
    ///
    /// Chains branch so little that many die out. So the first switch may leave two misfits, if `may_split`.
    pub fn place(&mut self, draft: &mut Draft, square: Square, costs: RangeInclusive<usize>, may_split: bool) -> bool {
        let (least, most) = costs.into_inner();
        let next = |&budget: &usize| (budget < most).then(|| most.min(LEAST_COST.max(budget + 1 + budget / 3)));
        draft.add(draft.point(self.side, square))
            || std::iter::successors(Some(least), next).any(|budget| self.mend(draft, square, budget, may_split))
    }

    /// Switches the misfit away, or else the one queen that attacks it.
    fn mend(&mut self, draft: &mut Draft, misfit: Square, budget: usize, may_split: bool) -> bool {
        if budget < LEAST_COST || self.has_given_up() {
            return false;
        }
        let side = self.side;
        let attacker = draft.face(side).sole_attacker(misfit).filter(|&square| can_move(draft, square));
        (can_move(draft, misfit) && self.switch(draft, misfit, budget, may_split))
            || attacker.is_some_and(|attacker| {
                draft.attempt(|draft| {
                    draft.remove(side, attacker);
                    draft.add(draft.point(side, misfit)) && self.switch(draft, attacker, budget, may_split)
                })
            })
    }

    fn switch(&mut self, draft: &mut Draft, misfit: Square, budget: usize, may_split: bool) -> bool {
        watch::checkpoint();
        self.nodes += 1;
        let (side, face) = (self.side, draft.face(self.side));
        let most_misfits = |cycle: Cycle| match budget - cycle.length {
            COST_OF_TWO.. if may_split => 2,
            spare => usize::from(spare >= LEAST_COST),
        };
        let mut promising = Vec::new();
        for_each_cycle(draft, side, misfit, |cycle| {
            let misfits = cycle.new_squares().filter(|&square| face.is_attacked(square)).count();
            let is_affordable = cycle.length <= budget && misfits <= most_misfits(cycle);
            if is_affordable && cycle.old_squares()[1..].iter().all(|&square| can_move(draft, square)) {
                promising.push((misfits, cycle));
            }
        });
        promising.sort_by_key(|&(misfits, cycle)| (misfits, cycle.length));
        promising.into_iter().any(|(_, cycle)| {
            !self.has_given_up() && draft.attempt(|draft| self.turn(draft, cycle, most_misfits(cycle), budget))
        })
    }

    /// Makes one switch, and places the misfits that it leaves.
    fn turn(&mut self, draft: &mut Draft, cycle: Cycle, most_misfits: usize, budget: usize) -> bool {
        let (side, most_inner) = (self.side, draft.inner_queens() + budget);
        cycle.old_squares()[1..].iter().for_each(|&square| draft.remove(side, square));
        let misfits = cycle.new_squares().filter(|&square| !draft.add(draft.point(side, square))).collect_vec();
        if misfits.len() > most_misfits || !pay_in_best_layer(draft, side.axis, cycle) {
            return false;
        }
        let spare = |draft: &Draft| most_inner - draft.inner_queens();
        match misfits[..] {
            [] => true,
            [misfit] => self.mend(draft, misfit, spare(draft), false),
            _ => (0..misfits.len()).rev().all(|at| {
                let most = spare(draft) - at * LEAST_COST;
                self.place(draft, misfits[at], most.min(2 * LEAST_COST)..=most, false)
            }),
        }
    }
}

/// A switch leaves an inner queen on each old square. That rules out an edge, and a main diagonal, which is full.
fn can_move(draft: &Draft, [row, column]: Square) -> bool {
    let core = draft.torus.shape.core();
    core.contains(&row) && core.contains(&column) && row != column && row + column + 1 != core.start + core.end
}

/// The cycles whose new squares can all hold queens of one inner layer. There are about p of two and p² of three.
fn for_each_cycle(draft: &Draft, side: Side, misfit: Square, mut visit: impl FnMut(Cycle)) {
    let (torus, face, [rows, columns]) = (draft.torus, draft.face(side), others(side.axis));
    let m = torus.shape.base;
    let (own_row, own_column) = (torus.term(rows, misfit[0]), torus.term(columns, misfit[1]));
    // By the term of a column: a queen there that can take the misfit's column, and the layer's term if it does.
    let mut closing = vec![(m, misfit); m];
    for layer in 0..m {
        for row in torus.cancelling(rows, layer + own_column) {
            if let Some(column) = face.column_in(row) {
                closing[torus.term(columns, column)] = (layer, [row, column]);
            }
        }
        for column in torus.cancelling(columns, layer + own_row) {
            let Some(row) = face.row_in(column) else { continue };
            let (second, next_column) = ([row, column], torus.negative(layer + torus.term(rows, row)));
            let (its_layer, third) = closing[next_column];
            if next_column == own_column {
                visit(Cycle { squares: [misfit, second, second], length: 2 });
            } else if its_layer == layer && third != second {
                visit(Cycle { squares: [misfit, second, third], length: 3 });
            }
        }
    }
}

/// Turns the cycle back, in the one of its p layers where that strains the blocks least.
fn pay_in_best_layer(draft: &mut Draft, axis: usize, cycle: Cycle) -> bool {
    let (torus, start) = (draft.torus, draft.mark());
    let pay = |draft: &mut Draft, layer: usize, limit: f64| {
        let mut inner = cycle.old_squares().iter().map(|&square| in_layer(axis, layer, square));
        inner.clone().all(|queen| torus.is_open(queen))
            && cycle.new_squares().all(|square| draft.cut(in_layer(axis, layer, square)))
            && inner.all(|queen| draft.shelter(queen) && draft.list(queen) && draft.strain_since(start) < limit)
    };
    let (mut best, mut least) = (None, f64::INFINITY);
    for layer in torus.layers_over(axis, [cycle.squares[0][0], cycle.squares[1][1]]) {
        if pay(draft, layer, least) {
            (best, least) = (Some(layer), draft.strain_since(start));
        }
        draft.go_back(start);
    }
    best.is_some_and(|layer| pay(draft, layer, f64::INFINITY))
}
