//! The textbook queens counter: row by row, three bit masks, and half of the first row.

/// Counts the ways to place `n` queens, for `n` from 1 to 31.
pub fn count_queens(n: u32) -> u64 {
    let board = (1 << n) - 1;
    let starting_at = |column: u32| {
        let queen = 1 << column;
        completions(board, queen, queen << 1, queen >> 1)
    };
    let left_half: u64 = (0..n / 2).map(starting_at).sum();
    let middle = if n % 2 == 1 { starting_at(n / 2) } else { 0 };
    2 * left_half + middle
}

fn completions(board: u32, columns: u32, rising: u32, falling: u32) -> u64 {
    if columns == board {
        return 1;
    }
    let mut free = board & !(columns | rising | falling);
    let mut total = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        total += completions(board, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    total
}
