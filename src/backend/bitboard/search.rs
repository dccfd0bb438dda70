//! Counting and listing the solutions of a game, over threads and parts.

use std::ops::ControlFlow;

use super::game::{Cell, Game};
use super::lanes::Portable;
use super::levels::{Drain, Levels};
use super::split::{Subproblem, Subproblems};
use super::symmetry::Motion;
use crate::backend::crew::{Crew, Halt, Outlet, Share, Stop, Tally, check};

/// Subproblems that are counted together, so that the lanes stay full.
const BUNDLE: usize = 16;
const _: () = assert!(BUNDLE <= Levels::ROOM);

/// Solutions that a thread may find ahead of the reader.
const BACKLOG: usize = 1024;

/// When listing, a position with at least this many moves left is first tested in the lanes. Below
/// that, the test costs more than the search that it may save.
const WORTH_A_TEST: usize = 12;

/// A position whose completions each stand for one solution under each of `images`.
pub(super) struct Seed<P> {
    pub position: P,
    pub images: Vec<Motion>,
}

/// A game with its seeds, ready to be searched.
pub(super) struct Search<'a, G: Game> {
    pub game: G,
    pub seeds: Vec<Seed<G::Position>>,
    /// The moves left before the seeds were placed.
    pub moves: usize,
    /// How many choices lead to a subproblem.
    pub depth: usize,
    pub share: Share,
    pub threads: usize,
    pub drain: Drain<G>,
    pub stop: Stop<'a>,
}

/// The fastest lanes that this CPU has.
pub(super) fn best_drain<G: Game>() -> Drain<G> {
    #[cfg(target_arch = "x86_64")]
    if let Some(drain) = super::avx2::drain() {
        return drain;
    }
    portable_drain()
}

pub(super) fn portable_drain<G: Game>() -> Drain<G> {
    Levels::drain::<G, Portable>
}

impl<G: Game> Search<'_, G> {
    fn subproblems(&self) -> Subproblems<'_, G> {
        Subproblems::new(&self.game, &self.seeds, self.moves, self.depth, self.share)
    }

    /// Adds the solutions of this share to `total`.
    pub fn count(&self, total: &mut Tally) -> Result<(), Halt> {
        let mut subproblems = self.subproblems();
        let bundles = std::iter::from_fn(|| {
            let bundle: Vec<_> = subproblems.by_ref().take(BUNDLE).collect();
            (!bundle.is_empty()).then_some(Ok(bundle))
        });
        let weight = |subproblem: &Subproblem<_>| self.seeds[subproblem.seed].images.len() as u128;
        let count_bundle = |levels: &mut Levels, bundle: Vec<_>, total: &mut Tally| {
            bundle.chunk_by(|a, b| weight(a) == weight(b)).try_for_each(|alike| {
                let mut tally = Tally::default();
                let positions = alike.iter().map(|subproblem| subproblem.position);
                let end = self.count_below(levels, positions, u128::MAX, self.stop, &mut tally);
                tally.solutions *= weight(&alike[0]);
                *total += tally;
                end
            })
        };
        Crew::new(self.threads, &Levels::new, self.stop).sum(bundles, count_bundle, total)
    }

    /// Counts the completions of these positions, or at least `enough` of them.
    fn count_below(
        &self,
        levels: &mut Levels,
        positions: impl Iterator<Item = G::Position>,
        enough: u128,
        stop: Stop,
        tally: &mut Tally,
    ) -> Result<(), Halt> {
        let mut too_wide = Vec::new();
        for position in positions {
            tally.nodes += 1;
            if self.game.moves_left(&position) == 0 {
                tally.solutions += 1;
            } else if !levels.push(&self.game, &position) {
                too_wide.push(position);
            }
        }
        let end = (self.drain)(levels, &self.game, enough, stop);
        *tally += levels.take();
        end?;
        for position in too_wide {
            for child in self.children(position) {
                if tally.solutions < enough {
                    check(stop)?;
                    self.count_below(levels, std::iter::once(child), enough, stop, tally)?;
                }
            }
        }
        Ok(())
    }

    fn children(&self, position: G::Position) -> impl Iterator<Item = G::Position> {
        let mut branch = self.game.branch(&position);
        std::iter::from_fn(move || Some(self.game.play(&position, branch.line, branch.pop()?)))
    }

    /// Shows `visit` each solution of this share, with its cells in order, and adds them to `total`.
    pub fn list(&self, total: &mut Tally, mut visit: impl FnMut(&[Cell]) -> ControlFlow<()>) -> Result<(), Halt> {
        let list_one = |levels: &mut Levels, subproblem: Subproblem<_>, mut outlet: Outlet<_>| {
            let mut nodes = 0;
            let mut found = |nodes: &mut u64, cells| (outlet.send)((std::mem::take(nodes), cells));
            self.list_below(levels, subproblem.position, outlet.stop, &mut nodes, &mut |nodes, solution| {
                found(nodes, Some((self.game.cells(solution), subproblem.seed)))
            })?;
            found(&mut nodes, None)
        };
        let mut image = Vec::new();
        let read = |(nodes, found): (u64, Option<(Vec<Cell>, usize)>)| {
            total.nodes += nodes;
            let Some((cells, seed)) = found else { return ControlFlow::Continue(()) };
            self.seeds[seed].images.iter().try_for_each(|motion| {
                image.clear();
                image.extend(cells.iter().map(|&cell| motion.apply(cell)));
                image.sort_unstable();
                total.solutions += 1;
                visit(&image)
            })
        };
        Crew::new(self.threads, &Levels::new, self.stop).in_order(self.subproblems().map(Ok), BACKLOG, list_one, read)
    }

    fn list_below(
        &self,
        levels: &mut Levels,
        position: G::Position,
        stop: Stop,
        nodes: &mut u64,
        found: &mut impl FnMut(&mut u64, &G::Position) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        *nodes += 1;
        let moves_left = self.game.moves_left(&position);
        if moves_left == 0 {
            return found(nodes, &position);
        }
        if moves_left >= WORTH_A_TEST {
            check(stop)?;
            let mut test = Tally::default();
            self.count_below(levels, std::iter::once(position), 1, stop, &mut test)?;
            if test.solutions == 0 {
                *nodes += test.nodes - 1;
                return Ok(());
            }
        }
        self.children(position).try_for_each(|child| self.list_below(levels, child, stop, nodes, found))
    }
}
