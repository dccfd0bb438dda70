//! Counting without wide vectors: one node at a time, with its open rows side by side in 16-bit lanes.
//!
//! The open rows and columns are numbered anew, and a table holds each queen's attacks. So a move needs none of the
//! shifts, packing or gathering that plain processors lack. It walks the same tree as `levels`.

use std::array::from_fn;

use super::board::{FlatGame, MAX_SIDE, Position};
use super::game::Game;
use crate::backend::scheduler::Tally;
use crate::backend::simd::ones;
use crate::base::watch;

/// The top bit of a lane is left to mark a row that has its queen.
pub(super) const MAX_MOVES: usize = LANES - 1;
const LANES: usize = 16;
const CLOSED: i16 = -1;
/// So many nodes are advanced together, and no jump depends on any one of them.
const BATCH: usize = 32;

/// The free cells of each open row, in the order that breaks ties.
type Rows = [i16; LANES];

#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
struct Node {
    rows: Rows,
    open_columns: u16,
    /// The untried cells of the row to branch on.
    choices: u16,
    row: u16,
}

/// What a queen leaves free in each row. It attacks some cell of every other open row, and [`CLOSED`] marks its own.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Spared(Rows);

/// Counts below a position with from 2 to [`MAX_MOVES`] moves left.
pub(super) fn count(game: &FlatGame, position: &Position) -> Tally {
    let branch = game.branch(position);
    if branch.choices == 0 {
        return Tally::default();
    }
    let mut rows: Vec<usize> = ones(position.open_rows).collect();
    rows.sort_by_key(|&row| game.tie_break(row));
    let columns = rows.iter().fold(0, |columns, &row| columns | position.cells[row]);
    let mut bits = [0_i16; MAX_SIDE];
    ones(columns).enumerate().for_each(|(number, column)| bits[column] = 1 << number);
    let renumber = |cells: u32| ones(cells & columns).fold(0, |cells, column| cells | bits[column]);

    let mut spared = [[Spared::default(); LANES]; LANES];
    for (&row, spared) in rows.iter().zip(&mut spared) {
        for column in ones(position.cells[row]) {
            let left = |&other: &usize| if other == row { CLOSED } else { !renumber(game.attacks(row, column, other)) };
            spared[bits[column].ilog2() as usize].0 = from_fn(|lane| rows.get(lane).map_or(CLOSED, left));
        }
    }
    let root = Node {
        rows: from_fn(|lane| rows.get(lane).map_or(CLOSED, |&row| renumber(position.cells[row]))),
        open_columns: renumber(columns) as u16,
        choices: renumber(branch.choices as u32) as u16,
        row: rows.iter().position(|&row| row == branch.line as usize).expect("an open row") as u16,
    };
    search(&spared, root)
}

fn search(spared: &[[Spared; LANES]; LANES], root: Node) -> Tally {
    let (mut stack, mut len) = (vec![root], 1_usize);
    let (mut children, mut nodes, mut solutions) = ([Node::default(); BATCH], 0, 0);
    while len > 0 {
        watch::checkpoint();
        let (start, count) = (len.saturating_sub(BATCH), len.min(BATCH));
        if stack.len() < start + 2 * BATCH {
            stack.resize(2 * (start + BATCH), root);
        }
        let top: &mut [Node; 2 * BATCH] = stack[start..].first_chunk_mut().expect("just grown");
        // The remainders change no position. They let the compiler drop the bounds checks.
        let mut kept = 0;
        for (at, child) in children[..count].iter_mut().enumerate() {
            let parent = top[at];
            let later = parent.choices & parent.choices.wrapping_sub(1);
            let spared = &spared[usize::from(parent.row) % LANES][parent.choices.trailing_zeros() as usize % LANES];
            play(&parent.rows, &spared.0, &mut child.rows);
            child.open_columns = parent.open_columns ^ parent.choices ^ later;
            top[kept % BATCH] = Node { choices: later, ..parent };
            kept += usize::from(later != 0);
        }
        for child in &children[..count] {
            let (row, reached) = survey(&child.rows);
            let choices = child.rows[usize::from(row)] as u16;
            let is_alive = (choices != 0) & (reached == child.open_columns);
            // A live node with one move left has exactly one choice.
            let is_last = child.open_columns & child.open_columns.wrapping_sub(1) == 0;
            top[kept % (2 * BATCH)] = Node { choices, row, ..*child };
            kept += usize::from(is_alive & !is_last);
            solutions += u64::from(is_alive & is_last);
        }
        (len, nodes) = (start + kept, nodes + count as u64);
    }
    Tally { solutions: solutions.into(), nodes: nodes + solutions }
}

#[inline(always)]
fn play(rows: &Rows, spared: &Rows, next: &mut Rows) {
    for lane in 0..LANES {
        next[lane] = rows[lane] & spared[lane] | rows[lane] >> 15 | ((spared[lane] == CLOSED) as i16).wrapping_neg();
    }
}

/// The first row with the fewest cells, and the columns that the open rows reach.
#[inline(always)]
fn survey(rows: &Rows) -> (u16, u16) {
    let (mut best, mut reached) = (i16::MAX, 0);
    for (lane, &cells) in rows.iter().enumerate() {
        best = best.min((cells.count_ones() as i16) << 4 | lane as i16);
        reached |= cells & !(cells >> 15);
    }
    (best as u16 % LANES as u16, reached as u16)
}
