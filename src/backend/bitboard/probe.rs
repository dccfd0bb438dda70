//! Random descents that look for one solution. A search in order can spend hours below one bad early move.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::game::{Cell, Game};
use super::levels::Levels;
use super::search::Forest;
use crate::backend::scheduler::Tally;
use crate::base::watch;

/// A descent hands over to the lanes with this many moves left.
const LAST_MOVES: usize = 10;
const ONE_SOLUTION: Tally = Tally { solutions: 1, nodes: u64::MAX };
const FEWEST_PROBES: u64 = 64;
/// Probing ends once it has visited this share of the tree, so it adds little to a search that finds nothing.
const SHARE_OF_TREE: f64 = 1e-3;

impl<G: Game> Forest<G> {
    /// A solution from any part, if luck has it. Adds the nodes that it took to `nodes`.
    pub fn probe(&self, seed: u64, nodes: &mut u64) -> Option<Vec<Cell>> {
        let (mut dice, mut levels) = (ChaCha8Rng::seed_from_u64(seed), Levels::new());
        let (mut probes, mut estimates) = (0, 0.0);
        while probes < FEWEST_PROBES || (*nodes as f64) < SHARE_OF_TREE * estimates / probes as f64 {
            watch::checkpoint();
            let mut position = self.seeds.choose(&mut dice)?.position;
            // Knuth's estimate: a node stands for as many as the product of the choices above it.
            let mut spread = self.seeds.len() as f64;
            while spread > 0.0 && self.game.moves_left(&position) > LAST_MOVES {
                let mut branch = self.game.branch(&position);
                let choices = branch.choices.count_ones();
                spread *= f64::from(choices);
                estimates += spread;
                *nodes += 1;
                if let Some(choice) =
                    std::iter::from_fn(|| branch.pop()).nth(dice.random_range(0..choices.max(1)) as usize)
                {
                    position = self.game.play(&position, branch.line, choice);
                }
            }
            let before = *nodes;
            if spread > 0.0
                && let Some(solution) = self.complete(&mut levels, position, nodes)
            {
                return Some(self.game.cells(&solution));
            }
            estimates += spread * (*nodes - before) as f64;
            probes += 1;
        }
        None
    }

    /// The first solution below a position.
    fn complete(&self, levels: &mut Levels, position: G::Position, nodes: &mut u64) -> Option<G::Position> {
        let test = self.count_below(levels, std::iter::once(position), ONE_SOLUTION);
        *nodes += test.nodes;
        match (test.solutions, self.game.moves_left(&position)) {
            (0, _) => None,
            (_, 0) => Some(position),
            _ => self.children(position).find_map(|child| self.complete(levels, child, nodes)),
        }
    }
}
