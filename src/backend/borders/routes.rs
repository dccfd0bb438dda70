//! The ways to fill one more layer on each axis, once the walk has stalled.

use super::draft::{Draft, Side};
use super::face::Square;
use super::geometry::{Point, in_layer, others};
use super::transversal::{Step, evictable};
use crate::base::watch;

/// With one or two vacancies left, shorter routes are too few to choose from.
const MOST_EVICTIONS: usize = 3;
/// How many pairs of vacancies may be looked at for each route that is wanted, with one length and number of misfits.
const PAIRS_PER_ROUTE: usize = 100;
/// The routes spread over at least this many choices of each step, so that one dear misfit cannot spoil them all.
const SPREAD: usize = 30;

/// Steps that each evict a queen, and then one that evicts none. Each fills a layer that the one before has vacated.
pub(super) type Route = Vec<Step>;

/// Up to `wanted` routes, by how many of their face queens are attacked within their faces.
pub(super) fn survey(draft: &Draft, border: usize, vacant: [Vec<usize>; 3], wanted: usize) -> Vec<Route> {
    let mut survey = Survey { draft, border, vacant, steps: Vec::new(), routes: Vec::new(), wanted, pairs_left: 0 };
    for misfits in 0..=3 * (MOST_EVICTIONS + 1) {
        for evictions in 0..=MOST_EVICTIONS {
            watch::checkpoint();
            survey.pairs_left = PAIRS_PER_ROUTE * wanted;
            survey.extend(misfits, evictions);
        }
    }
    survey.routes
}

struct Survey<'a> {
    draft: &'a Draft<'a>,
    border: usize,
    /// After the steps. A layer that the last one has vacated stands last.
    vacant: [Vec<usize>; 3],
    steps: Route,
    routes: Vec<Route>,
    wanted: usize,
    pairs_left: usize,
}

impl Survey<'_> {
    fn is_attacked(&self, axis: usize, square: Square) -> usize {
        self.draft.face(Side { border: self.border, axis }).is_attacked(square).into()
    }

    /// Goes on with just so many more misfits and evictions.
    fn extend(&mut self, misfits: usize, evictions: usize) {
        if misfits > 3 * (evictions + 1) {
            return;
        }
        let (count, evicted) = (self.vacant[0].len(), self.steps.last().and_then(|step| step.evicted));
        // The first row or column that goes with every other. A route of one step needs only one axis.
        let first_new = |survey: &Self, axis: usize| match evicted {
            Some(queen) => count - usize::from(survey.vacant[axis][count - 1] == queen[axis]),
            None => 0,
        };
        for axis in 0..if evicted.is_none() && evictions == 0 { 1 } else { 3 } {
            let [new_row, new_column] = others(axis).map(|axis| first_new(self, axis));
            for row in 0..count {
                // A last step with a new column is seen from the next axis, where that is its row.
                let first_column = if row >= new_row {
                    0
                } else if evictions > 0 {
                    new_column
                } else {
                    count
                };
                for column in first_column..count {
                    if self.pairs_left == 0 || self.routes.len() >= self.wanted {
                        return;
                    }
                    self.pairs_left -= 1;
                    self.try_pair(axis, [row, column], misfits, evictions);
                }
            }
        }
    }

    /// `places` are those of the row and the column among the vacancies.
    fn try_pair(&mut self, axis: usize, places: [usize; 2], misfits: usize, evictions: usize) {
        let [rows, columns] = others(axis);
        let square @ [row, column] = [self.vacant[rows][places[0]], self.vacant[columns][places[1]]];
        let own = self.is_attacked(axis, square);
        if own > misfits || own + 2 + 3 * evictions < misfits {
            return;
        }
        for layer in self.draft.torus.layers_over(axis, square) {
            let all = own + self.is_attacked(rows, [column, layer]) + self.is_attacked(columns, [layer, row]);
            let queen = in_layer(axis, layer, square);
            if evictions == 0 {
                if all == misfits && self.vacant[axis].contains(&layer) {
                    self.routes.push([&self.steps[..], &[Step { queen, evicted: None }]].concat());
                }
            } else if all <= misfits
                && let Some(owner) = evictable(self.draft, self.border, axis, layer)
                && self.steps.iter().all(|step| step.evicted != Some(owner))
            {
                self.exchange(axis, places, owner);
                self.steps.push(Step { queen, evicted: Some(owner) });
                let wanted = self.wanted;
                self.wanted = wanted.min(self.routes.len() + wanted.div_ceil(SPREAD));
                self.extend(misfits - all, evictions - 1);
                self.wanted = wanted;
                self.steps.pop();
                self.restore(axis, places, queen);
            }
        }
    }

    fn exchange(&mut self, axis: usize, places: [usize; 2], owner: Point) {
        for (axis, place) in others(axis).into_iter().zip(places) {
            self.vacant[axis].swap_remove(place);
            self.vacant[axis].push(owner[axis]);
        }
    }

    fn restore(&mut self, axis: usize, places: [usize; 2], queen: Point) {
        for (axis, place) in others(axis).into_iter().zip(places) {
            let last = self.vacant[axis].len() - 1;
            self.vacant[axis][last] = queen[axis];
            self.vacant[axis].swap(place, last);
        }
    }
}
