//! Stage 4: the last few dozen vacancies, where every further queen has misfits.
//!
//! What a misfit costs in switches ranges from 2 inner queens to over 20, and each inner queen makes the next dearer.
//! So this takes one route at a time, the cheapest of many, and pays for it at once.

use foldhash::HashMap;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::draft::{Draft, Side};
use super::face::Square;
use super::geometry::seen_along;
use super::routes::{Route, survey};
use super::switch::{Chains, LEAST_COST};
use super::transversal::{Step, evict, evictable};
use super::walk::Walk;
use crate::base::watch;

/// The last so many routes cost as much as all the others. Those get a share of [`ROUTES`] and of [`FORESIGHT`].
const FEW: usize = 10;
/// How many routes are compared, for each unit of effort.
const ROUTES: usize = 400;
/// How often the walk looks at each pair of vacancies before a route is sought, in case one has become free.
const SWEEPS: usize = 10;
/// How many inner queens it is worth to leave the vacancies easier by one unit of the walk's bias.
const FORESIGHT: f64 = 1.0;
/// The share by which the budget grows when no route fits it. More effort divides this.
const GROWTH: f64 = 0.2;
/// By this many inner queens for one route, the blocks are spent.
const MOST_COST: f64 = 200.0;
/// After this many nodes for each unit of effort, a dearer route is better than none.
const MOST_NODES: usize = 100_000;
/// The budget is then multiplied by this, and again after each further [`MOST_NODES`].
const HURRIED_GROWTH: f64 = 1.25;
/// The floor of a misfit that has been given up.
const HOPELESS: usize = 1000;

pub(super) struct Finish {
    border: usize,
    effort: usize,
    /// By axis and square: what a queen there is thought to cost at least. Costs drift, so this only prunes.
    floors: HashMap<(usize, Square), usize>,
    /// How many misfits have been looked at.
    pub nodes: usize,
}

impl Finish {
    pub fn new(border: usize, effort: usize) -> Self {
        Self { border, effort, floors: HashMap::default(), nodes: 0 }
    }

    /// Fills at least one layer on each axis, if it can.
    pub fn advance(&mut self, draft: &mut Draft, walk: &mut Walk, rng: &mut impl RngExt) -> bool {
        let count = walk.vacancies();
        walk.run(draft, 3 * SWEEPS * count * count, 0, rng);
        if walk.vacancies() < count {
            return true;
        }
        let mut vacant = walk.vacant().clone();
        vacant.iter_mut().for_each(|layers| layers.shuffle(rng));
        let routes = survey(draft, self.border, vacant, self.effort * ROUTES * FEW / count.max(FEW));
        let foresight = FORESIGHT * FEW as f64 / count.max(FEW) as f64;
        let burden = |route: &Route| foresight * route.iter().map(|&step| walk.bias().against(step)).sum::<f64>();
        let burdens = routes.iter().map(burden).collect_vec();
        let Some(route) = self.take_cheapest(draft, &routes, &burdens) else { return false };
        route.iter().for_each(|&step| walk.record(step));
        draft.commit();
        true
    }

    /// A route's burden is added to its cost.
    fn take_cheapest<'r>(&mut self, draft: &mut Draft, routes: &'r [Route], burdens: &[f64]) -> Option<&'r Route> {
        let least = burdens.iter().copied().reduce(f64::min)?;
        let (mut budget, mut hurry_at) = (0.0, self.nodes + self.effort * MOST_NODES);
        while budget < MOST_COST {
            for (route, burden) in routes.iter().zip(burdens) {
                watch::checkpoint();
                let left = budget - (burden - least);
                if left >= 0.0 && self.take(draft, route, left as usize) {
                    return Some(route);
                } else if self.nodes > hurry_at {
                    break;
                }
            }
            if self.nodes > hurry_at {
                (budget, hurry_at) = (budget * HURRIED_GROWTH, self.nodes + MOST_NODES);
            }
            budget += 1.0 + budget * GROWTH / self.effort as f64;
        }
        None
    }

    fn floor(&self, draft: &Draft, axis: usize, square: Square) -> usize {
        let side = Side { border: self.border, axis };
        let is_misfit = || draft.face(side).is_attacked(square) || !draft.torus.is_open(draft.point(side, square));
        self.floors.get(&(axis, square)).copied().unwrap_or_else(|| if is_misfit() { LEAST_COST } else { 0 })
    }

    /// Takes the route if that needs at most `budget` inner queens.
    fn take(&mut self, draft: &mut Draft, route: &Route, budget: usize) -> bool {
        let floors_of = |step: &Step| [0, 1, 2].map(|axis| self.floor(draft, axis, seen_along(axis, step.queen)));
        let floors = route.iter().map(floors_of).collect_vec();
        let Some(mut slack) = budget.checked_sub(floors.as_flattened().iter().sum()) else { return false };
        draft
            .attempt(|draft| route.iter().zip(floors).all(|(&step, floors)| self.step(draft, step, floors, &mut slack)))
    }

    /// Each face queen may cost its floor, and what is left of `slack`.
    fn step(&mut self, draft: &mut Draft, step: Step, floors: [usize; 3], slack: &mut usize) -> bool {
        let border = self.border;
        if let Some(owner) = step.evicted {
            // A switch for an earlier step may have moved it.
            if evictable(draft, border, 0, owner[0]) != Some(owner) {
                return false;
            }
            evict(draft, border, owner);
        }
        draft.cut(step.queen)
            && (0..3).sorted_by_key(|&axis| floors[axis]).all(|axis| {
                let (square, limit) = (seen_along(axis, step.queen), floors[axis] + *slack);
                let (mut chains, before) = (Chains::new(Side { border, axis }), draft.inner_queens());
                let is_placed = chains.place(draft, square, floors[axis]..=limit, true);
                let cost = draft.inner_queens() - before;
                let floor = match is_placed {
                    true => cost,
                    false if chains.has_given_up() => HOPELESS,
                    false => LEAST_COST.max(limit + 1),
                };
                self.floors.insert((axis, square), floor);
                self.nodes += chains.nodes;
                *slack = limit - cost;
                is_placed
            })
    }
}
