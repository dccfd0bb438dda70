//! The engine against the plain search, anchor by anchor. `tests/cube` has the checks that need only the public API.

#[path = "../../../tests/cube/plain.rs"]
mod plain;

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, index};
use rand_chacha::ChaCha8Rng;

use self::plain::{Plain, Stacks};
use super::batch::{Findings, Workspace};
use super::blocks;
use super::geometry::{Board, Geometry};
use super::stack::Cube;
use super::table::Table;
use crate::backend::simd::Cpu;
use crate::backend::simd::vector::{Kernel, LANES, Vector};

/// Searches batches of anchors, in the table of all boards or in tables of their own.
#[derive(Clone, Copy)]
struct Batches<'a> {
    geometry: Geometry,
    batches: &'a [Vec<Board>],
    whole_table: bool,
}

impl Kernel for Batches<'_> {
    type Output = Vec<Vec<Findings>>;

    fn run<V: Vector>(self) -> Self::Output {
        let whole = self.whole_table.then(|| Table::whole::<V>(self.geometry));
        let mut workspace = Workspace::new(self.geometry);
        let search = |anchors: &Vec<Board>| match &whole {
            Some(table) => workspace.search::<V>(table, anchors),
            None => workspace.search::<V>(&Table::beside::<V>(self.geometry, anchors), anchors),
        };
        self.batches.iter().map(search).collect()
    }
}

fn flat(n: usize) -> Geometry {
    Geometry { n, wraps: false }
}

fn plain(Geometry { n, wraps }: Geometry) -> Plain {
    Plain { n, wraps }
}

fn columns(geometry: Geometry, board: Board) -> Vec<usize> {
    (0..geometry.n).map(|row| board.column(row)).collect()
}

fn all_anchors(geometry: Geometry) -> Vec<Board> {
    blocks::blocks(geometry, |_| true).into_iter().flat_map(|block| blocks::anchors(geometry, block)).collect()
}

/// Panics unless the plain search finds the same stacks around `anchor`.
fn recount(geometry: Geometry, anchor: Board, found: &Findings) -> Stacks {
    let stacks = Stacks { pairs: found.pairs, triples: found.triples, quadruples: found.quadruples };
    let anchor = columns(geometry, anchor);
    assert_eq!(stacks, plain(geometry).stacks_around(&anchor), "{geometry:?}, anchor {anchor:?}");
    stacks
}

/// Searches the first batch of some random blocks as a real run does, and recounts some random anchors of each.
fn recount_sample(n: usize, batch_count: usize, anchors_per_batch: usize) {
    let (geometry, mut random) = (flat(n), ChaCha8Rng::seed_from_u64(n as u64));
    let blocks = blocks::blocks(geometry, |_| true);
    let batch = || blocks.choose(&mut random).map(|&block| blocks::anchors(geometry, block));
    let mut batches =
        std::iter::from_fn(batch).filter(|all| all.len() >= anchors_per_batch).take(batch_count).collect_vec();
    batches.iter_mut().for_each(|anchors| anchors.truncate(LANES));
    let findings = Cpu::best().run_on_vectors(Batches { geometry, batches: &batches, whole_table: true });
    for (anchors, findings) in batches.iter().zip_eq(&findings) {
        for at in index::sample(&mut random, anchors.len(), anchors_per_batch) {
            let Stacks { pairs, triples, quadruples } = recount(geometry, anchors[at], &findings[at]);
            let anchor = columns(geometry, anchors[at]).into_iter().map(|column| column + 1).join(" ");
            println!("recounted,{n},{anchor},{pairs},{triples},{quadruples}");
        }
    }
}

/// The cube z = ax + by + c, and its layer with a queen in the first corner.
fn linear_cube(n: usize, [a, b, c]: [usize; 3]) -> (Cube, Board) {
    let mut cube = vec![Board::default(); n];
    for (row, column) in iproduct!(0..n, 0..n) {
        let layer = &mut cube[(a * row + b * column + c) % n];
        *layer = layer.with(row, column);
    }
    let corner_layer = cube[c];
    (cube, corner_layer)
}

#[test]
fn the_blocks_hold_the_anchors_of_the_definition_in_order() {
    for (n, wraps) in iproduct!(2..=13, [false, true]) {
        let (geometry, mut expected) = (Geometry { n, wraps }, Vec::new());
        plain(geometry).visit_corner_boards(&mut |board| expected.push(Board::from_columns(board.iter().copied())));
        assert_eq!(all_anchors(geometry), expected, "{geometry:?}");
    }
}

#[test]
fn every_instruction_set_and_table_finds_the_stacks_of_the_plain_search() {
    for (n, wraps) in iproduct!([5, 11, 12, 13], [false, true]) {
        let geometry = Geometry { n, wraps };
        let batches = all_anchors(geometry).chunks(LANES).map(<[Board]>::to_vec).collect_vec();
        let runs = iproduct!(Cpu::all().collect_vec(), [false, true]).map(|(instructions, whole_table)| {
            instructions.run_on_vectors(Batches { geometry, batches: &batches, whole_table })
        });
        let runs = runs.collect_vec();
        assert!(runs.iter().all_equal(), "{geometry:?}");
        for (&anchor, found) in batches.concat().iter().zip_eq(&runs[0].concat()) {
            recount(geometry, anchor, found);
        }
    }
}

/// Only from here on does an anchor have enough neighbours for rounds with common queens, and for quadruples by chance.
#[test]
fn every_instruction_set_finds_the_stacks_of_a_crowded_anchor_of_order_17() {
    let geometry = flat(17);
    let anchor = Board::from_columns([0, 5, 15, 12, 10, 4, 7, 3, 16, 2, 13, 9, 14, 8, 11, 1, 6]);
    for instructions in Cpu::all().collect_vec() {
        let found = instructions.run_on_vectors(Batches { geometry, batches: &[vec![anchor]], whole_table: false });
        let stacks = recount(geometry, anchor, &found[0][0]);
        assert!(geometry.is_anchor(anchor) && stacks.pairs > 4 * LANES as u64 && stacks.quadruples > 0, "{stacks:?}");
    }
}

/// The figures are those of the plain search, which takes too long to repeat here.
#[test]
fn an_anchor_whose_triples_come_in_several_lots_loses_none() {
    let anchor = Board::from_columns([0, 4, 9, 14, 8, 3, 7, 12, 17, 11, 16, 5, 2, 10, 1, 6, 15, 13]);
    let batches = Batches { geometry: flat(18), batches: &[vec![anchor]], whole_table: false };
    let found = &Cpu::best().run_on_vectors(batches)[0][0];
    assert_eq!([found.pairs, found.triples, found.quadruples], [43_502, 152_322, 117]);
}

#[test]
fn the_anchor_of_a_known_cube_of_order_19_leads_back_to_it() {
    let geometry = flat(19);
    let cubes = [[3, 5, 1], [5, 3, 1], [3, 5, 17], [5, 3, 17]].map(|coefficients| linear_cube(19, coefficients));
    let (cubes, anchors): (Vec<_>, Vec<_>) = cubes.into_iter().filter(|&(_, layer)| geometry.is_anchor(layer)).unzip();
    // The same anchor lies next to the bottom of one cube and next to the top of the other.
    assert!(anchors.len() == 2 && anchors[0] == anchors[1]);
    let found = Cpu::best().run_on_vectors(Batches { geometry, batches: &[vec![anchors[0]]], whole_table: false });
    assert!(cubes.iter().all(|cube| found[0][0].reached.contains(cube)));
}

#[test]
fn a_plain_recount_confirms_sampled_anchors_of_order_15() {
    recount_sample(15, 4, 16);
}

#[test]
#[ignore = "takes minutes; scripts/check_cube.sh runs it"]
fn a_plain_recount_confirms_sampled_anchors_of_orders_16_to_18() {
    recount_sample(16, 16, 16);
    recount_sample(17, 16, 4);
    recount_sample(18, 12, 2);
}
