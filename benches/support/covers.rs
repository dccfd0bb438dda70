//! Families of exact covers, as DLX text. The names of items are short enough for Knuth's programs.

use std::collections::{BTreeSet, HashSet};

use itertools::{Itertools, iproduct};
use rand::seq::{SliceRandom, index};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Items from `primary` on are secondary, and a colour of 0 is none.
fn coloured(primary: usize, options: Vec<Vec<(usize, u8)>>) -> String {
    let items = options.iter().flatten().map(|&(item, _)| item + 1).max().unwrap_or(0);
    let secondary = if items > primary { format!(" | {}", (primary..items).join(" ")) } else { String::new() };
    let word = |&(item, colour): &(usize, u8)| {
        if colour == 0 { item.to_string() } else { format!("{item}:{}", colour as char) }
    };
    let lines = options.iter().map(|option| option.iter().map(word).join(" ")).join("\n");
    format!("{}{secondary}\n{lines}\n", (0..primary).join(" "))
}

fn numbered(primary: usize, options: impl IntoIterator<Item = Vec<usize>>) -> String {
    coloured(primary, options.into_iter().map(|option| option.into_iter().map(|item| (item, 0)).collect()).collect())
}

/// Every item that occurs is primary.
fn plain<T: Ord + Clone>(options: Vec<Vec<T>>) -> String {
    let items = options.iter().flatten().cloned().sorted().dedup().collect_vec();
    let number = |item: &T| items.binary_search(item).expect("it occurs");
    numbered(items.len(), options.iter().map(|option| option.iter().map(number).collect()))
}

/// Langford's pairs, beside `forced` items that have one option each.
pub fn langford(n: usize, forced: usize) -> String {
    let pairs = (1..=n).flat_map(|gap| (0..2 * n - gap - 1).map(move |at| vec![2 * n + gap - 1, at, at + gap + 1]));
    plain(pairs.chain((0..forced).map(|item| vec![3 * n + item])).collect())
}

/// The Steiner triple systems on n points whose triples through the last point are given.
pub fn triple_systems(n: usize) -> String {
    let triples = (0..n - 1).combinations(3).map(|triple| triple.into_iter().combinations(2).collect_vec());
    plain(triples.filter(|pairs| pairs.iter().all(|pair| pair[0] / 2 != pair[1] / 2)).collect())
}

/// The 1-factorisations of the complete graph on n points that hold one given factor.
pub fn factorisations(n: usize) -> String {
    let edges = (0..n).combinations(2).filter(|edge| edge[0] / 2 != edge[1] / 2);
    plain(edges.combinations(n / 2).filter(|edges| edges.iter().flatten().all_unique()).collect())
}

pub type Cell = [i32; 3];
pub const DOMINO: &[Cell] = &[[0, 0, 0], [0, 1, 0]];
pub const Y: &[Cell] = &[[0, 0, 0], [0, 1, 0], [0, 2, 0], [0, 3, 0], [1, 1, 0]];

pub fn cuboid(a: i32, b: i32, c: i32) -> Vec<Cell> {
    iproduct!(0..a, 0..b, 0..c).map(Cell::from).collect()
}

/// The turns and mirror images of a piece, each with its first cell at the origin.
fn turns(piece: &[Cell]) -> BTreeSet<Vec<Cell>> {
    let turn = |(axes, signs): (Vec<usize>, Cell)| {
        let cells = piece.iter().map(|cell| [0, 1, 2].map(|at| signs[at] * cell[axes[at]])).sorted().collect_vec();
        cells.iter().map(|cell| [0, 1, 2].map(|at| cell[at] - cells[0][at])).collect()
    };
    iproduct!((0..3).permutations(3), iproduct!([1, -1], [1, -1], [1, -1]).map(Cell::from)).map(turn).collect()
}

pub fn polyominoes(size: usize) -> Vec<Vec<Cell>> {
    let grown = |piece: &Vec<Cell>| {
        let near =
            iproduct!(piece, [(0, 1), (1, 0), (0, -1), (-1, 0)]).map(|(&[x, y, z], (dx, dy))| [x + dx, y + dy, z]);
        let larger = near.filter(|cell| !piece.contains(cell)).map(|cell| turns(&[piece, &[cell][..]].concat()));
        larger.filter_map(|turns| turns.into_iter().find(|turn| turn.iter().all(|cell| cell[2] == 0))).collect_vec()
    };
    (1..size).fold(vec![vec![[0; 3]]], |pieces, _| pieces.iter().flat_map(grown).unique().collect())
}

fn placements(piece: &[Cell], region: &[Cell]) -> Vec<Vec<usize>> {
    let place = |(turn, at): (Vec<Cell>, &Cell)| {
        turn.iter().map(|cell| region.binary_search(&[0, 1, 2].map(|axis| cell[axis] + at[axis])).ok()).collect()
    };
    iproduct!(turns(piece), region).filter_map(place).collect()
}

/// Any number of copies of one piece. The region must be in order.
pub fn tiling(piece: &[Cell], region: &[Cell]) -> String {
    numbered(region.len(), placements(piece, region))
}

/// Each of the pieces once.
pub fn packing(pieces: &[Vec<Cell>], region: &[Cell]) -> String {
    let named = |(piece, name): (&Vec<Cell>, usize)| {
        placements(piece, region).into_iter().map(move |cells| [vec![name], cells].concat())
    };
    numbered(region.len() + pieces.len(), pieces.iter().zip(region.len()..).flat_map(named))
}

/// Squares of made-up words, whose early letters are the common ones.
pub fn word_squares(side: usize, words: usize, letters: u8, seed: u64) -> String {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let mut letter = || b'a' + dice.random_range(0..letters).min(dice.random_range(0..letters));
    let words = std::iter::repeat_with(|| (0..side).map(|_| letter()).collect_vec()).unique().take(words).collect_vec();
    let option = |(word, line): (&Vec<u8>, usize)| {
        let cell = |at: usize| 2 * side + if line < side { line * side + at } else { at * side + line - side };
        [(line, 0)].into_iter().chain((0..side).map(|at| (cell(at), word[at]))).collect()
    };
    coloured(2 * side, iproduct!(&words, 0..2 * side).map(option).collect())
}

/// Random options of one size, with one planted cover.
pub fn dense(items: usize, size: usize, options: usize, seed: u64) -> String {
    let mut dice = ChaCha8Rng::seed_from_u64(seed);
    let planted = index::sample(&mut dice, items, items).into_vec().chunks(size).map(<[usize]>::to_vec).collect_vec();
    let random = std::iter::repeat_with(|| index::sample(&mut dice, items, size).into_vec());
    numbered(items, planted.into_iter().chain(random).take(options))
}

/// The ways to fill the holes of a Latin square. With a `band`, its boxes count too.
fn completion(square: &[Vec<usize>], holes: usize, band: Option<usize>, dice: &mut ChaCha8Rng) -> String {
    let n = square.len();
    let items = |(row, column, symbol): (usize, usize, usize)| {
        let boxes = band.map(|band| (3, row / band * band + column / band, symbol));
        [(0, row, column), (1, row, symbol), (2, column, symbol)].into_iter().chain(boxes).collect_vec()
    };
    let clues = index::sample(dice, n * n, n * n - holes)
        .into_iter()
        .map(|at| items((at / n, at % n, square[at / n][at % n])))
        .collect_vec();
    let used: HashSet<_> = clues.iter().flatten().collect();
    let open = iproduct!(0..n, 0..n, 0..n).map(items).filter(|items| !items.iter().any(|item| used.contains(item)));
    plain(open.chain(clues.iter().cloned()).collect())
}

pub fn sudoku(band: usize, clues: usize, seed: u64) -> String {
    let (n, mut dice) = (band * band, ChaCha8Rng::seed_from_u64(seed));
    let square = (0..n).map(|row| (0..n).map(|column| (band * (row % band) + row / band + column) % n).collect());
    completion(&square.collect_vec(), n * n - clues, Some(band), &mut dice)
}

/// A Latin square that is drawn row by row, each row by a random matching, with holes.
pub fn latin_holes(n: usize, holes: usize, seed: u64) -> String {
    fn seat(symbol: usize, free: &[Vec<usize>], row: &mut [Option<usize>], tried: &mut HashSet<usize>) -> bool {
        free[symbol].iter().any(|&column| {
            let fits = tried.insert(column) && row[column].is_none_or(|other| seat(other, free, row, tried));
            row[column] = if fits { Some(symbol) } else { row[column] };
            fits
        })
    }
    let (mut dice, mut free, mut square) = (ChaCha8Rng::seed_from_u64(seed), vec![(0..n).collect_vec(); n], Vec::new());
    for _ in 0..n {
        let mut row = vec![None; n];
        free.iter_mut().for_each(|columns| columns.shuffle(&mut dice));
        assert!((0..n).all(|symbol| seat(symbol, &free, &mut row, &mut HashSet::new())), "a Latin rectangle can grow");
        free.iter_mut().enumerate().for_each(|(symbol, columns)| columns.retain(|&column| row[column] != Some(symbol)));
        square.push(row.into_iter().flatten().collect());
    }
    completion(&square, holes, None, &mut dice)
}

/// n queens on a board with so many free cells.
pub fn blocked_queens(n: usize, free: usize, seed: u64) -> String {
    let cells = index::sample(&mut ChaCha8Rng::seed_from_u64(seed), n * n, free).into_iter().map(|at| (at / n, at % n));
    numbered(2 * n, cells.map(|(row, column)| vec![row, n + column, 2 * n + row + column, 5 * n - 2 + row - column]))
}
