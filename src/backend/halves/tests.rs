//! What the public interface cannot reach: every kind of vector, small batches, and the fixed list of tiles.

use itertools::{Itertools, iproduct};

use super::*;
use crate::backend::scheduler::on_threads;
use crate::problem::{Puzzle, Rules};

fn board_of(name: &str, n: u32, uses_symmetry: bool) -> Board {
    let puzzle = Puzzle::new(Rules::named(name).unwrap(), n).unwrap();
    Board::of(&Grid::of(&puzzle, Grid::MAX_SIDE).unwrap(), uses_symmetry).unwrap()
}

fn tally(board: &Board, cpu: Cpu, batch_limit: usize, part: Part) -> Tally {
    count(
        &Job { board, split: &Split::of(board), cpu, batch_limit, sparse_from: sliced::sparse_from(cpu) },
        part,
        usize::MAX,
    )
}

#[test]
fn every_kind_of_vector_join_and_batch_gives_the_published_count() {
    for (name, n, expected) in [("queens", 12, 14_200), ("queens", 13, 73_712), ("semi-queens", 11, 596_483)] {
        let board = board_of(name, n, true);
        let split = Split::of(&board);
        for (batch_limit, sparse_from) in iproduct!([100, usize::MAX], [0.0, f64::INFINITY]) {
            let on = |cpu| count(&Job { board: &board, split: &split, cpu, batch_limit, sparse_from }, Part::WHOLE, 1);
            let tallies = Cpu::all().map(on).dedup().collect_vec();
            assert!(
                matches!(tallies[..], [Tally { solutions, .. }] if solutions == expected),
                "{name} {n}: {tallies:?}"
            );
        }
    }
}

/// Smaller boards have too few placements for a tree with any children.
#[test]
fn both_joins_agree_on_deep_trees() {
    let board = board_of("semi-queens", 16, true);
    let split = Split::of(&board);
    let tile = (0..split.tiles).map(|number| split.tile(number)).find(|tile| tile.class.pieces[0] == [6, 6]).unwrap();
    let tile = split::Tile { leads: &tile.leads[tile.leads.len() - 1..], seconds: &tile.seconds[..2], ..tile };
    let [sparse, dense] = [0.0, f64::INFINITY].map(|sparse_from| {
        let job = Job { board: &board, split: &split, cpu: Cpu::best(), batch_limit: usize::MAX, sparse_from };
        job.count(&mut Counter::default(), &tile, &|_| {})
    });
    assert!(sparse.solutions == dense.solutions && dense.solutions > 0, "{sparse:?} {dense:?}");
    assert!(sparse.nodes < dense.nodes, "the finer tree passes over more");
}

/// The given queens leave lines that cross only one quarter of their colour, and lists that are long enough for trees.
#[test]
fn a_tree_may_have_lines_that_the_walked_list_lacks() {
    let given = [(5, 16), (9, 7), (4, 3), (8, 5), (24, 10), (19, 1), (16, 8)].map(|(i, j)| crate::Cell::flat(i, j));
    let instance = crate::Instance::with_cells(Problem::Queens, 25, &given, &[]).unwrap();
    let [own, expected] =
        ["halves", "bitboard"].map(|name| crate::count(&instance, &crate::Settings::on(name)).unwrap());
    assert_eq!(own.count(), expected.count());
}

/// A quarter of 26 queens is a board of 13, and its solutions have more runs than there are slots.
#[test]
fn a_list_ends_a_batch_when_its_slots_run_out() {
    let (board, mut batches) = (board_of("queens", 26, true), Vec::new());
    let (quarter, all) = (&board.quarters[0][0], board.whole(0));
    let listing = list::Listing { quarter, rows: all, places: &[0], flip: all, groups: 1, limit: usize::MAX };
    list::Lister::default().list(listing, &mut |batch| batches.push(batch.lines().len()));
    assert!(batches.len() > 1 && batches.iter().sum::<usize>() == 73_712, "{batches:?}");
}

#[test]
fn threads_change_no_count_of_nodes() {
    let board = board_of("queens", 13, false);
    let everything = || tally(&board, Cpu::best(), usize::MAX, Part::WHOLE);
    assert_eq!(on_threads(1, everything), on_threads(3, everything));
}

/// With no line but rows and columns every pair fits, so each lane counts as far as it ever can.
#[test]
fn a_lane_does_not_overflow_in_a_long_group() {
    let rooks = Rules::Variant("dimensions = 2\nmoves = ['rook']".parse().unwrap());
    let board = Board::of(&Grid::of(&Puzzle::new(rooks, 14).unwrap(), Grid::MAX_SIDE).unwrap(), true).unwrap();
    assert_eq!(board.sizes, [7; 4]);
    assert_eq!(tally(&board, Cpu::best(), usize::MAX, Part::WHOLE).solutions, (1..=14).product());
}

#[test]
fn the_largest_boards_fit_the_table_and_queens_28_fits_8_gib() {
    assert_eq!(board_of("queens", 31, true).sizes, [16, 15, 16, 15]);
    assert!(bytes(tile::memory(&board_of("queens", 28, true)), 1) < 8192.0 * memory::MIB);
}

/// Finished parts rely on these. If they must change, so must the `split_id`.
#[test]
fn the_subproblems_of_halves_v1_stay_as_they_are() {
    let tiles = iproduct!([true, false], [17, 20, 22, 23, 24, 28]);
    let tiles = tiles.map(|(uses_symmetry, n)| Split::of(&board_of("queens", n, uses_symmetry)).tiles).collect_vec();
    assert_eq!(tiles, [23, 35, 250, 801, 5562, 5_018_672, 37, 70, 820, 1574, 21_447, 20_062_396]);
    let boards = [
        ("queens", 13, true),
        ("queens", 14, true),
        ("queens", 12, false),
        ("slater", 13, true),
        ("semi-queens", 12, true),
    ];
    let counts = boards.map(|(name, n, uses_symmetry)| {
        let board = board_of(name, n, uses_symmetry);
        [0, 1, 2].map(|index| tally(&board, Cpu::best(), usize::MAX, Part { index, of: 3 }).solutions)
    });
    let pinned = [
        [2760, 44_184, 26_768],
        [16_488, 282_756, 66_352],
        [10_837, 2159, 1204],
        [384, 722, 80],
        [1_331_021, 1_825_686, 1_541_948],
    ];
    assert_eq!(counts, pinned);
}

#[test]
fn every_kind_of_lanes_gives_the_published_numbers_of_shens_pairings() {
    for (cpu, (pairs, expected)) in
        iproduct!(Cpu::all().collect_vec(), (0..).zip([1, 1, 0, 1, 8, 22, 51, 342, 2609, 16_896, 99_114]))
    {
        assert_eq!(count_pairings(pairs, cpu, Part::WHOLE, 2).solutions, expected, "{pairs} on {cpu:?}");
    }
}

/// Values pass 32 only from n = 17 on. This also pins the subproblems.
#[test]
fn a_subproblem_of_shens_pairing_has_the_count_of_bitboard_with_all_other_pairs_blocked() {
    for (pairs, number) in
        [(9, 0b1011_0010_u32), (13, 0b0110_1001_1100), (17, 0b1111_1000_0111_1110), (17, 0b0011_1111_0110_1110)]
    {
        let is_unmixed = |odd: u32| (2 * number + number.count_ones() % 2) >> (odd / 2) & 1 == 1;
        let breaks = |own: u32, other: u32| own % 2 == 1 && is_unmixed(own) != (other % 2 == 1);
        let blocked = (1..=2 * pairs).array_combinations().filter(|&[a, b]| breaks(a, b) || breaks(b, a));
        let blocked = blocked.map(|[a, b]| crate::Cell::flat(a, b)).collect_vec();
        let instance = crate::Instance::with_cells(Problem::Shen, pairs, &[], &blocked).unwrap();
        let expected = crate::count(&instance, &crate::Settings::on("bitboard")).unwrap();
        let part = Part { index: number.into(), of: shen::subproblems(pairs) };
        let own = count_pairings(pairs, Cpu::best(), part, 1).solutions;
        assert!(own > 0 && expected.count() == Some(&*own.to_string()), "{pairs}: {own}, {:?}", expected.count());
    }
}
