//! Lemma 3.2 of Dai and Kelly: the weights of the cells and of every line, in exact 48ths.

/// The nine boxes of the board, by the third that holds the row and the third that holds the column.
const BOXES: [[i64; 3]; 3] = [[43, 34, 43], [41, 38, 41], [36, 48, 36]];
pub(super) const DENOMINATOR: i64 = 48;

/// The least and greatest load among the lines of each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Extremes {
    pub(super) rows: (i64, i64),
    pub(super) columns: (i64, i64),
    pub(super) heaviest_reflecting: i64,
    pub(super) heaviest_other: i64,
}

impl Extremes {
    /// A diagonal is named by its value v: it holds the cells with j + i = v or j − i = v. Those
    /// with v in 1..=n are the reflecting ones.
    pub(super) fn of(
        n: i64,
        row: impl Fn(i64) -> i64,
        column: impl Fn(i64) -> i64,
        diagonal: impl Fn(i64) -> i64,
    ) -> Self {
        let span = |(least, most): (i64, i64), load: i64| (least.min(load), most.max(load));
        let others = (1 - n..=0).chain(n + 1..=2 * n);
        Self {
            rows: (1..=n).map(row).fold((i64::MAX, 0), span),
            columns: (1..=n).map(column).fold((i64::MAX, 0), span),
            heaviest_reflecting: (1..=n).map(&diagonal).fold(0, i64::max),
            heaviest_other: others.map(&diagonal).fold(0, i64::max),
        }
    }
}

/// The first and last index of each third: below (n + 1)/3, in between, and above 2(n + 1)/3.
fn thirds(n: i64) -> [(i64, i64); 3] {
    let outer = n / 3;
    [(1, outer), (outer + 1, n - outer), (n - outer + 1, n)]
}

pub(super) fn cell_weight(n: i64, i: i64, j: i64) -> i64 {
    let third = |k: i64| usize::from(3 * k > n) + usize::from(3 * k > 2 * (n + 1));
    BOXES[third(i)][third(j)]
}

/// Weighs every line of the board, in time linear in n.
pub(super) fn weigh_lines(n: i64) -> Extremes {
    let thirds = thirds(n);
    let common = |(a, b): (i64, i64), (c, d): (i64, i64)| (b.min(d) - a.max(c) + 1).max(0);
    // Sums over the boxes, given how many cells of a line lie in a range of rows and of columns.
    let weigh = |cells: &dyn Fn((i64, i64), (i64, i64)) -> i64| -> i64 {
        itertools::iproduct!(0..3, 0..3).map(|(a, b)| BOXES[a][b] * cells(thirds[a], thirds[b])).sum()
    };
    Extremes::of(
        n,
        |i| weigh(&|rows, columns| common(rows, (i, i)) * common(columns, (1, n))),
        |j| weigh(&|rows, columns| common(rows, (1, n)) * common(columns, (j, j))),
        |v| weigh(&|rows, (left, right)| common(rows, (v - right, v - left)) + common(rows, (left - v, right - v))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weighing_by_boxes_agrees_with_adding_up_cells() {
        for n in 1..=25 {
            let total = |on_line: &dyn Fn(i64, i64) -> bool| {
                let cells = itertools::iproduct!(1..=n, 1..=n).filter(|&(i, j)| on_line(i, j));
                cells.map(|(i, j)| cell_weight(n, i, j)).sum()
            };
            let by_cells = Extremes::of(
                n,
                |row| total(&|i, _| i == row),
                |column| total(&|_, j| j == column),
                |v| total(&|i, j| j + i == v || j - i == v),
            );
            assert_eq!(weigh_lines(n), by_cells, "n = {n}");
        }
    }

    #[test]
    fn the_heaviest_diagonals_match_the_formulas_of_the_paper() {
        for n in (30..300).step_by(3) {
            let weights = weigh_lines(n);
            // 13n/16 and 59n/72 − 2/3, for n divisible by 3.
            assert_eq!(weights.heaviest_other, 39 * n);
            assert_eq!(weights.heaviest_reflecting, 118 * n / 3 - 32);
        }
    }
}
