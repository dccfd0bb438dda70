//! Stage 3: a random walk that fills all but a few dozen layers.
//!
//! A step prolongs a queen that lies in two vacant layers, and evicts the owner of its third, so that two other layers
//! become vacant. Now and then the third is vacant too. No step makes a misfit. It is Metropolis's walk, with an energy
//! that is made of the [`Bias`] and of the strain on the blocks.

use rand::RngExt;

use super::bias::Bias;
use super::draft::{Draft, Side};
use super::face::Square;
use super::geometry::{in_layer, others, with};
use super::transversal::{Step, evict, evictable, is_vacant};
use crate::base::watch;

/// The energy of a unit of strain. More spares the blocks, but makes the walk stall sooner.
const CARE: f64 = 7.0;
/// The same once no floor holds it. So few steps are then possible that they cannot undo much.
const LAST_CARE: f64 = 0.5;
/// The strain that a queen that evicts none may add at no energy. It is about what a well placed one adds.
const USUAL_STRAIN: f64 = 0.5;
/// The walk is held at this many vacancies on each axis, in turn. It mixes only while it has many.
pub(super) const FLOORS: [usize; 9] = [200, 165, 135, 110, 90, 75, 60, 0, 0];
/// How many pairs of vacancies it looks at on each floor, for each unit of effort.
pub(super) const PAIRS_PER_FLOOR: usize = 1_000_000;

pub(super) struct Walk<'a> {
    border: usize,
    bias: &'a Bias,
    /// By axis.
    vacant: [Vec<usize>; 3],
    /// By the x of a prolonged queen: the strain that it added, and so about what its eviction gives back.
    strains: Vec<f64>,
}

impl<'a> Walk<'a> {
    pub fn new(draft: &Draft, border: usize, bias: &'a Bias) -> Self {
        let shape = draft.torus.shape;
        let vacant =
            [0, 1, 2].map(|axis| shape.core().filter(|&layer| is_vacant(draft, border, axis, layer)).collect());
        Self { border, bias, vacant, strains: vec![USUAL_STRAIN; shape.order()] }
    }

    pub fn bias(&self) -> &Bias {
        self.bias
    }

    pub fn vacant(&self) -> &[Vec<usize>; 3] {
        &self.vacant
    }

    /// On each axis.
    pub fn vacancies(&self) -> usize {
        debug_assert!(self.vacant.iter().all(|layers| layers.len() == self.vacant[0].len()));
        self.vacant[0].len()
    }

    /// Looks at `pairs` pairs of vacancies, and leaves at least `floor` on each axis.
    pub fn run(&mut self, draft: &mut Draft, pairs: usize, floor: usize, rng: &mut impl RngExt) {
        let mut seen = 0;
        while seen < pairs && self.vacancies() > 0 {
            watch::checkpoint();
            let (axis, count) = (rng.random_range(0..3), self.vacancies());
            let (side, [rows, columns]) = (Side { border: self.border, axis }, others(axis));
            let (row, first) = (self.vacant[rows][rng.random_range(0..count)], rng.random_range(0..count));
            for at in (first..count).chain(0..first) {
                seen += 1;
                let square = [row, self.vacant[columns][at]];
                if !draft.face(side).is_attacked(square) && self.try_square(draft, axis, square, floor, rng) {
                    break;
                }
            }
        }
    }

    /// Tries the p queens over a square whose row and column are vacant.
    fn try_square(
        &mut self,
        draft: &mut Draft,
        axis: usize,
        square: Square,
        floor: usize,
        rng: &mut impl RngExt,
    ) -> bool {
        let (border, [row, column]) = (self.border, square);
        let mut layers = draft.torus.layers_over(axis, square);
        loop {
            let [first, second] = others(axis).map(|axis| draft.face(Side { border, axis }));
            let is_free = |&layer: &usize| !(first.is_attacked([column, layer]) | second.is_attacked([layer, row]));
            let Some(layer) = layers.find(is_free) else { return false };
            let step = Step { queen: in_layer(axis, layer, square), evicted: evictable(draft, border, axis, layer) };
            let mut luck = || -rng.random::<f64>().ln();
            let usual = match step.evicted {
                Some(owner) if self.bias.against(step) < luck() => self.strains[owner[0]],
                None if self.vacancies() > floor && is_vacant(draft, border, axis, layer) => USUAL_STRAIN,
                _ => continue,
            };
            if self.take(draft, step, usual + luck() / if floor > 0 { CARE } else { LAST_CARE }) {
                return true;
            }
        }
    }

    /// Takes the step if its queen strains the blocks by at most `allowance`.
    fn take(&mut self, draft: &mut Draft, step: Step, allowance: f64) -> bool {
        let (torus, start) = (draft.torus, draft.mark());
        let in_faces = [0, 1, 2].map(|axis| with(step.queen, axis, torus.shape.layer_of(self.border)));
        let is_sheltered = |draft: &mut Draft, queen| draft.shelter(queen) && draft.strain_since(start) <= allowance;
        let fits = in_faces.iter().all(|&queen| torus.is_open(queen))
            && draft.attempt(|draft| draft.cut(step.queen) && in_faces.iter().all(|&queen| is_sheltered(draft, queen)));
        if fits {
            self.strains[step.queen[0]] = draft.strain_since(start);
            step.evicted.into_iter().for_each(|owner| evict(draft, self.border, owner));
            let is_listed = in_faces.iter().all(|&queen| draft.list(queen));
            debug_assert!(is_listed);
            draft.commit();
            self.record(step);
        }
        fits
    }

    /// Keeps the vacancies up to date with a step that has been taken.
    pub fn record(&mut self, Step { queen, evicted }: Step) {
        for (axis, vacant) in self.vacant.iter_mut().enumerate() {
            vacant.extend(evicted.map(|owner| owner[axis]));
            let place = vacant.iter().rposition(|&layer| layer == queen[axis]).expect("it was vacant");
            vacant.swap_remove(place);
        }
    }
}
