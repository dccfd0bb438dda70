//! Boards that nearly repeat under a shift. A *strand* is what a cell becomes under one short step, taken again and
//! again and wrapped at the edges.
//!
//! As an imposed symmetry, the shift would let one attack rule out two whole strands. But no attack wraps, so strands
//! that meet only on long lines have few. Here each costs one queen, and the cells that cause them are dropped afterwards.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::graph::Graph;
use crate::base::watch;

/// The table of clashes grows with the square of this.
const MOST_STRANDS: usize = 2048;
/// The longest move of a step along one axis.
const REACH: usize = 3;
/// The shortest so many steps are tried, and the best so many are kept.
const STEPS_TRIED: usize = 16;
const STEPS_KEPT: usize = 2;
/// A search makes this many moves for each strand, or up to four times as many.
const MOVES_EACH: usize = 50;

pub(super) struct Strands {
    members: Vec<Vec<u32>>,
    /// The weight of each, less the attacks within it.
    worths: Vec<i32>,
    /// For each pair, the weight that their attacks on each other would cost.
    clashes: Vec<Vec<i32>>,
}

/// The strands of the best steps, each with a first board.
pub(super) fn best(graph: &Graph, dice: &mut ChaCha8Rng) -> Vec<(Strands, Vec<u32>)> {
    let steps =
        (0..=REACH).combinations_with_replacement(graph.dimensions).sorted_by_key(|it| it.iter().sum::<usize>());
    let is_skew = |step: &Vec<usize>| step.contains(&1) && step.iter().any(|&length| length > 1);
    let usable = steps.filter(is_skew).take(STEPS_TRIED).filter_map(|step| Strands::new(graph, &step));
    let searched = usable.map(|strands| {
        let (board, _) = strands.search(graph, dice);
        (strands, board)
    });
    searched.k_smallest_by_key(STEPS_KEPT, |(_, board)| Reverse(graph.weight_of(board))).collect()
}

impl Strands {
    /// `step` must have a 1. `None` if the strands are too many, or attack themselves much, as in a cube whose side is a
    /// multiple of 2 or 3.
    pub fn new(graph: &Graph, step: &[usize]) -> Option<Self> {
        let (side, pivot) = (graph.side, step.iter().position(|&length| length == 1)?);
        let count = side.checked_pow(step.len() as u32 - 1).filter(|&count| count <= MOST_STRANDS)?;
        // A strand is named by where it is when its coordinate on the pivot is 0.
        let name = |&cell: &usize| {
            let at = |axis: usize| cell / side.pow(axis as u32) % side;
            let others = (0..step.len()).filter(|&axis| axis != pivot);
            others.fold(0, |name, axis| name * side + (at(axis) + step[axis] * (side - at(pivot))) % side)
        };
        let names: Vec<usize> = graph.cells.iter().map(|cells| cells.iter().map(name).min().unwrap_or(0)).collect();

        let (mut members, mut clashes) = (vec![Vec::new(); count], vec![vec![0; count]; count]);
        for (vertex, &own) in (0..).zip(&names) {
            watch::checkpoint();
            members[own].push(vertex);
            for &rival in &graph.rivals[vertex as usize] {
                clashes[own][names[rival as usize]] += graph.weight(vertex).min(graph.weight(rival)) as i32;
            }
        }
        // An attack within a strand was met from both ends.
        let worth = |own: usize| graph.weight_of(&members[own]) as i32 - std::mem::take(&mut clashes[own][own]) / 2;
        let worths = (0..count).map(worth).collect_vec();
        let is_sound = 4 * worths.iter().sum::<i32>() > 3 * graph.cells.values().len() as i32;
        is_sound.then_some(Self { members, worths, clashes })
    }

    /// Which strands are worth the most together, as far as a tabu search of so many `moves` finds.
    fn choose(&self, moves: u32, dice: &mut ChaCha8Rng) -> Vec<bool> {
        let count = self.worths.len();
        // What each is worth beside the chosen ones, and what putting it in or out would gain.
        let (mut worths, mut gains) = (self.worths.clone(), vec![0; count]);
        let (mut chosen, mut barred_until, mut total) = (vec![false; count], vec![0; count], 0);
        let (mut best, mut best_total) = (chosen.clone(), 0);
        for step in 0..moves {
            watch::checkpoint();
            for (gain, ((&worth, &is_in), &until)) in
                gains.iter_mut().zip(worths.iter().zip(&chosen).zip(&barred_until))
            {
                let change = if is_in { -worth } else { worth };
                *gain = if until <= step { change } else { i32::MIN };
            }
            let Some(gain) = gains.iter().copied().max().filter(|&gain| gain > i32::MIN) else { continue };
            let from = dice.random_range(0..count);
            let strand = (from..count).chain(0..from).find(|&strand| gains[strand] == gain).expect("the greatest");
            chosen[strand] ^= true;
            for (worth, &clash) in worths.iter_mut().zip(&self.clashes[strand]) {
                *worth += if chosen[strand] { -clash } else { clash };
            }
            barred_until[strand] = step + dice.random_range(if chosen[strand] { 1..4 } else { 5..20 });
            total += gain;
            if total > best_total {
                best.clone_from(&chosen);
                best_total = total;
            }
        }
        best
    }

    /// A board of good strands, less the vertices that attack others, and about how many nanoseconds that took.
    pub fn search(&self, graph: &Graph, dice: &mut ChaCha8Rng) -> (Vec<u32>, u64) {
        let moves = (MOVES_EACH * self.members.len()) << dice.random_range(0..3);
        let chosen = self.members.iter().zip(self.choose(moves as u32, dice)).filter(|&(_, is_in)| is_in);
        let mut vertices = chosen.flat_map(|(members, _)| members).copied().collect_vec();
        vertices.shuffle(dice);
        (graph.greedy(vertices.into_iter()), (moves * (30 + self.members.len())) as u64)
    }
}
