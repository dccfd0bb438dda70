//! Counting breadth-wise: a short stack of nodes for each depth, advanced a vector of nodes at a time.
//!
//! A depth-first search mispredicts a branch at most nodes. Here a pass plays one move from each
//! node of a batch, packs the children that survive onto the next level, and packs the parents
//! that have moves left back onto their own. No jump depends on a single node.

use super::game::Game;
use crate::backend::scheduler::Tally;
use crate::backend::simd::Cpu;
use crate::backend::simd::batches::{BATCH, Column, Passes};
use crate::backend::simd::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::base::watch;

/// The state of a pass over the top of one level.
pub(super) struct Pass<'a> {
    pub parents: &'a mut [Column],
    pub children: &'a mut [Column],
    /// Where the parents to advance are. Lanes past the last parent have no choices.
    pub cursor: usize,
    /// Where the next parent that still has choices goes. Never past the cursor.
    pub kept: usize,
    /// Where the next child goes.
    pub born: usize,
    /// Two spare vectors for each move left.
    pub scratch: &'a mut [[[u32; MAX_WIDTH]; 2]; 32],
}

#[repr(align(64))]
struct Scratch([[[u32; MAX_WIDTH]; 2]; 32]);

struct Level {
    columns: Vec<Column>,
    len: usize,
}

/// The nodes that wait to be counted, by their number of moves left.
pub(super) struct Levels {
    levels: Vec<Level>,
    node: Vec<u32>,
    scratch: Scratch,
}

impl Levels {
    pub fn new() -> Self {
        Self { levels: Vec::new(), node: Vec::new(), scratch: Scratch(Default::default()) }
    }

    /// Adds a position to be counted by the next drain. False if it has to be searched by other
    /// means. At most [`Levels::ROOM`] positions may be added between drains.
    pub fn push<G: Game>(&mut self, game: &G, position: &G::Position) -> bool {
        let moves_left = game.moves_left(position);
        if moves_left < 2 {
            return false;
        }
        let branch = game.branch(position);
        if branch.choices == 0 {
            return true;
        }
        self.node.clear();
        if !game.pack(position, branch, &mut self.node) {
            return false;
        }
        while self.levels.len() <= moves_left {
            let words = game.node_words(self.levels.len());
            let columns = vec![Column::EMPTY; words];
            self.levels.push(Level { columns, len: 0 });
        }
        let level = &mut self.levels[moves_left];
        assert!(level.len < Self::ROOM, "too many positions between drains");
        for (column, &word) in level.columns.iter_mut().zip(&self.node) {
            column.0[level.len] = word;
        }
        level.len += 1;
        true
    }

    pub const ROOM: usize = BATCH - 1;

    /// Counts below the waiting nodes, until none is left or the tally reaches `limit`, and forgets them.
    pub fn drain<G: Game>(&mut self, game: &G, cpu: Cpu, limit: Tally) -> Tally {
        let tally = cpu.run_on_lanes(Drain { levels: self, game, limit });
        self.levels.iter_mut().for_each(|level| level.len = 0);
        tally
    }

    #[inline(always)]
    fn drain_with<G: Game, V: Lanes>(&mut self, game: &G, limit: Tally) -> Tally {
        let mut tally = Tally::default();
        let Some(most_moves) = self.levels.len().checked_sub(1) else { return tally };
        let mut passes = Passes::new(BATCH, most_moves - 2);
        while let Some(depth) = passes.next(|depth| self.levels[most_moves - depth].len) {
            watch::checkpoint();
            tally += self.pass::<G, V>(game, most_moves - depth);
            if tally.reaches(limit) {
                break;
            }
        }
        tally
    }

    #[inline(always)]
    fn pass<G: Game, V: Lanes>(&mut self, game: &G, at: usize) -> Tally {
        let [children, parents] = &mut self.levels[at - 1..=at] else { unreachable!("the range has two levels") };
        let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
        parents.columns[0].write(end, V::splat(0));
        let mut pass = Pass {
            parents: &mut parents.columns,
            children: &mut children.columns,
            cursor: start,
            kept: start,
            born: children.len,
            scratch: &mut self.scratch.0,
        };
        while pass.cursor < end {
            game.advance::<V>(&mut pass);
            pass.cursor += V::WIDTH;
        }
        (parents.len, children.len) = (pass.kept, pass.born);
        // Each choice of a node with one move left is a solution.
        let mut solutions = if at == 2 { std::mem::take(&mut children.len) } else { 0 };
        if !game.has_one_last_choice() {
            solutions = children.columns[0].0[..solutions].iter().map(|choices| choices.count_ones() as usize).sum();
        }
        Tally { solutions: solutions as u128, nodes: (end - start + solutions) as u64 }
    }
}

struct Drain<'a, G> {
    levels: &'a mut Levels,
    game: &'a G,
    limit: Tally,
}

impl<G: Game> Kernel for Drain<'_, G> {
    type Output = Tally;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Tally {
        self.levels.drain_with::<G, V>(self.game, self.limit)
    }
}
