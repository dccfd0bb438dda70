//! The infinite boards: how the quadrant's generator scales, and value tables against a plain search.

mod support;

use klarner::exile::{Board, greedy_queens, value_table};
use support::{Bench, Target};
use sysinfo::{ProcessesToUpdate, System};

const SIDE: usize = 2000;

fn resident_mib() -> f64 {
    let (mut system, pid) = (System::new().expect("a system"), sysinfo::get_current_pid().expect("a process id"));
    system.refresh_processes(ProcessesToUpdate::Some(&[pid]), false);
    system.process(pid).expect("this process").memory() as f64 / f64::from(1 << 20)
}

/// Tries the rows from the first free one to the first free diagonal, with a byte for each line, as Knuth does.
fn knuth_row(last: usize) -> i64 {
    let (mut rows, mut sums, mut gaps) = (vec![false; 2 * last + 9], vec![false; 3 * last + 9], vec![false; last + 9]);
    let (mut first_row, mut first_gap, mut uppers, mut row) = (0, 1, 0, 0);
    for column in 0..=last {
        let mut lower = first_row..(column + 1).saturating_sub(first_gap);
        if let Some(found) = lower.find(|&row| !(rows[row] || sums[column + row] || gaps[column - row])) {
            (row, gaps[column - found]) = (found, true);
        } else {
            (row, uppers) = (column + uppers, uppers + 1);
        }
        (rows[row], sums[column + row]) = (true, true);
        first_row += rows[first_row..].iter().take_while(|&&taken| taken).count();
        first_gap += gaps[first_gap..].iter().take_while(|&&taken| taken).count();
    }
    row as i64
}

fn quadrant(bench: &mut Bench) {
    let mut mib = f64::NAN;
    let billion = bench.time("quadrant/1e9", || {
        let mut queens = greedy_queens(Board::Quadrant);
        let last = queens.nth(999_999_999);
        // The generator never gives memory back, so it is now at its largest.
        mib = resident_mib();
        last
    });
    let last = 99_999_999;
    let (mut ours, mut knuths) = (None, None);
    let tenth = bench.time("quadrant/1e8", || ours = greedy_queens(Board::Quadrant).nth(last).map(|queen| queen.y));
    let baseline = bench.time("quadrant/1e8 byte arrays", || knuths = Some(knuth_row(last)));
    assert!(ours.zip(knuths).is_none_or(|(ours, knuths)| ours == knuths));
    bench.figure("quadrant, 10⁹ columns: MiB", mib, Target::AtMost(1024.0));
    bench.figure("quadrant: time for 10⁹ columns over time for 10⁸", billion / tenth, Target::AtMost(12.0));
    bench.figure("quadrant, 10⁸ columns: speed over Knuth's method on byte arrays", baseline / tenth, Target::None);
}

/// The cells that a square table needs, as (row, column) in the table, in the order of their numbers.
fn cells_in_order(board: Board) -> Vec<(usize, usize)> {
    if board == Board::Quadrant {
        let antidiagonal = |sum: usize| (0..SIDE.min(sum + 1)).map(move |column| (sum - column, column));
        return (0..2 * SIDE - 1).flat_map(antidiagonal).collect();
    }
    let mut cells = vec![(SIDE / 2, (SIDE - 1) / 2)];
    let headings = [(0, 1), (-1, 0), (0, -1), (1, 0)].into_iter().cycle();
    let steps = headings.enumerate().flat_map(|(run, heading)| std::iter::repeat_n(heading, run / 2 + 1));
    for (down, right) in steps.take(SIDE * SIDE - 1) {
        let (row, column) = cells[cells.len() - 1];
        cells.push((row.strict_add_signed(down), column.strict_add_signed(right)));
    }
    cells
}

/// Marks the value of every earlier cell on the four lines, then counts up to the first that is not marked.
///
/// Each line's values lie side by side, which spares the baseline the cache misses of a walk through the table.
fn plain_table(board: Board) -> Vec<Vec<u32>> {
    let mut table = vec![vec![0; SIDE]; 2 * SIDE];
    let mut lines = [(); 4].map(|()| vec![Vec::<u32>::new(); 3 * SIDE]);
    let mut marked_by = vec![0; 8 * SIDE];
    for (turn, (row, column)) in (1u32..).zip(cells_in_order(board)) {
        let indices = [row, column, row + column, row + SIDE - column];
        for (family, index) in lines.iter().zip(indices) {
            family[index].iter().for_each(|&value| marked_by[value as usize] = turn);
        }
        let value = marked_by.iter().take_while(|&&mark| mark == turn).count() as u32;
        lines.iter_mut().zip(indices).for_each(|(family, index)| family[index].push(value));
        table[row][column] = value;
    }
    table.truncate(SIDE);
    table
}

fn tables(bench: &mut Bench) {
    for &board in Board::ALL {
        let (mut ours, mut plain) = (None, None);
        let fast = bench.time(&format!("values/{board}"), || ours = value_table(board, SIDE).ok());
        let slow = bench.time(&format!("values/{board} plain"), || plain = Some(plain_table(board)));
        assert!(fast.is_nan() || slow.is_nan() || ours == plain, "the tables of the {board} differ");
        let what = format!("{board}, 2,000 × 2,000 values: speed over the plain search");
        bench.figure(&what, slow / fast, Target::AtLeast(20.0));
    }
}

fn main() {
    let mut bench = Bench::from_args();
    quadrant(&mut bench);
    tables(&mut bench);
    bench.finish();
}
