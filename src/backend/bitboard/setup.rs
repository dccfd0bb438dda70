//! From a problem and its fixed cells to a search.

use super::board::{Board, Edge};
use super::game::{Cell, Game};
use super::search::{Search, Seed, best_drain};
use super::shen::{MAX_PAIRS, Shen};
use super::symmetry::{Motion, seeds};
use crate::backend::crew::{Share, Stop};

/// Everything about a search but the kind of problem.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub n: usize,
    pub given: &'a [Cell],
    pub blocked: &'a [Cell],
    pub symmetry: bool,
    pub share: Share,
    pub threads: usize,
    pub stop: Stop<'a>,
}

// The depths below decide which subproblems a part has. Changing them needs a new split name.
// They give subproblems of some ten thousand nodes or more, and up to about 10^8 of them.
impl<'a> Setup<'a> {
    pub fn board(&self, edge: Edge) -> Search<'a, Board> {
        let board = Board { side: self.n, edge };
        let start = board.start(self.given, self.blocked);
        let moves = start.map_or(0, |start| board.moves_left(&start));
        let seeds = match start {
            Some(start) if self.symmetry => seeds(&board, &start),
            _ => unmoved(start, self.n),
        };
        let depth = match edge {
            Edge::Ends => moves.saturating_sub(8) / 2,
            Edge::Wraps | Edge::Reflects => moves.saturating_sub(8) / 3,
        };
        self.search(board, seeds, moves, depth.clamp(2, 6))
    }

    pub fn shen(&self) -> Search<'a, Shen> {
        let shen = Shen::new(self.n, self.blocked);
        let start = shen.start(self.given);
        let moves = start.map_or(0, |start| shen.moves_left(&start));
        let depth = moves.saturating_sub(6) / 2;
        self.search(shen, unmoved(start, 2 * MAX_PAIRS), moves, depth.clamp(2, 5))
    }

    fn search<G: Game>(&self, game: G, seeds: Vec<Seed<G::Position>>, moves: usize, depth: usize) -> Search<'a, G> {
        Search { game, seeds, moves, depth, share: self.share, threads: self.threads, drain: best_drain(), stop: self.stop }
    }
}

/// The start as the only seed, for cells whose coordinates are below `bound`.
fn unmoved<P>(start: Option<P>, bound: usize) -> Vec<Seed<P>> {
    let seed = |position| Seed { position, images: vec![Motion::identity(bound)] };
    start.map(seed).into_iter().collect()
}
