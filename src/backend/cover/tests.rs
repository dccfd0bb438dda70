//! Every representation and every kind of lanes, on random matrices, against a search that is too plain to be wrong.

use std::ops::ControlFlow;

use itertools::Itertools;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::cells::Cells;
use super::*;
use crate::backend::scheduler::{Tally, on_threads};
use crate::backend::simd::Cpu;
use crate::model::{Entry, Model};

pub fn model(primary: usize, secondary: usize, options: impl IntoIterator<Item = Vec<Entry>>) -> Model {
    let items = vec!["".into(); primary + secondary];
    Model { items, primary, options: options.into_iter().collect(), ..Model::default() }
}

/// Each option has some primary items and up to two secondary ones, two in three of them coloured.
pub fn random_model(dice: &mut ChaCha8Rng, primary: usize, options: usize, sizes: [usize; 2]) -> Model {
    let secondary = primary - primary % 4;
    let option = |_| {
        let size = dice.random_range(sizes[0]..=sizes[1]).min(primary);
        let mut entries = sample(dice, primary, size).iter().map(|item| Entry::plain(item as u32)).collect_vec();
        let size = dice.random_range(0..=2).min(secondary);
        for item in sample(dice, secondary, size) {
            entries.push(Entry { item: (primary + item) as u32, colour: dice.random_range(0..3) });
        }
        entries
    };
    model(primary, secondary, (0..options).map(option))
}

pub fn small_models() -> impl Iterator<Item = Model> {
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    (0..120).map(move |round| random_model(&mut dice, 1 + round % 12, round / 3, [1, 3]))
}

/// Covers the first open item in every way.
pub fn brute_force(model: &Model, chosen: &[u32]) -> Vec<Vec<u32>> {
    let used = chosen.iter().flat_map(|&option| &model.options[option as usize]).collect_vec();
    let Some(open) = (0..model.primary as u32).find(|&item| used.iter().all(|entry| entry.item != item)) else {
        return vec![chosen.to_vec()];
    };
    let agrees = |a: &Entry| used.iter().all(|b| a.item != b.item || (a.colour != 0 && a.colour == b.colour));
    let fits = |option: &[Entry]| option.contains(&Entry::plain(open)) && option.iter().all(agrees);
    let options = model.options.iter().positions(fits);
    options.flat_map(|option| brute_force(model, &[chosen, &[option as u32]].concat())).collect()
}

pub fn sorted(mut covers: Vec<Vec<u32>>) -> Vec<Vec<u32>> {
    covers.iter_mut().for_each(|cover| cover.sort_unstable());
    covers.sort_unstable();
    covers
}

fn search<S>(root: S, matrix: &Matrix, index: u64, of: u64) -> Tree<S> {
    Tree { root, max_depth: matrix.primary, part: Part { index, of } }
}

/// From cells alone, through cells or bit sets that convert at every chance, to bit sets that never do.
pub(super) const POLICIES: [BitSetPolicy; 6] = [
    BitSetPolicy { most_options: 0, reluctance: 1.0 },
    BitSetPolicy { most_options: 12, reluctance: 0.0 },
    BitSetPolicy { most_options: 600, reluctance: 0.01 },
    BitSetPolicy { reluctance: 0.0, ..BitSetPolicy::USUAL },
    BitSetPolicy::USUAL,
    BitSetPolicy { reluctance: f64::INFINITY, ..BitSetPolicy::USUAL },
];

pub(super) fn nested(matrix: &Matrix, policy: BitSetPolicy, index: u64, of: u64) -> Tree<NestedState<'_>> {
    search(NestedState::new(matrix, Cpu::best(), policy), matrix, index, of)
}

fn solve(tree: &Tree<NestedState>, seed: u64) -> (CoverVerdict, u64) {
    let mut race = Race::new(tree, seed);
    (race.finish(), race.nodes)
}

fn cells(matrix: &Matrix) -> Tree<Cells<'_>> {
    search(Cells::new(matrix, Cpu::best()), matrix, 0, 1)
}

fn count(search: &Tree<impl state::State>) -> Tally {
    search.count(&mut Stats::default(), &|_| Continue(())).unwrap()
}

fn list(search: &Tree<impl state::State>) -> Vec<Vec<u32>> {
    let mut covers = Vec::new();
    search.list(|cover| {
        covers.push(cover);
        ControlFlow::Continue(())
    });
    covers
}

#[test]
fn counts_lists_and_solutions_match_brute_force() {
    let mut solvable = 0;
    for model in small_models() {
        let (expected, matrix) = (sorted(brute_force(&model, &[])), Matrix::new(&model));
        let cells = cells(&matrix);
        assert_eq!(sorted(list(&cells)), expected);
        assert_eq!(count(&cells).solutions, expected.len() as u128);
        for policy in POLICIES {
            let tree = nested(&matrix, policy, 0, 1);
            assert_eq!((list(&tree), count(&tree)), (list(&cells), count(&cells)), "{policy:?}");
            match solve(&tree, 7).0 {
                CoverVerdict::Cover(cover) => assert!(expected.contains(&sorted(vec![cover])[0])),
                CoverVerdict::NoCover => assert!(expected.is_empty()),
            }
        }
        solvable += usize::from(!expected.is_empty());
    }
    assert!((30..110).contains(&solvable), "{solvable} of 120 is too one-sided a test");
}

#[test]
fn every_kind_of_lanes_walks_the_tree_of_dancing_cells() {
    let mut dice = ChaCha8Rng::seed_from_u64(2);
    // Sets of one vector and of several, with items in one pair of vectors, in several, and too many for an endgame.
    // The last has too many blocks for a table of compatible options.
    let shapes = [(20, 130, [2, 4]), (40, 700, [5, 9]), (64, 1024, [7, 12]), (90, 1500, [9, 12]), (40, 4200, [12, 18])];
    for (primary, options, sizes) in shapes {
        let matrix = Matrix::new(&random_model(&mut dice, primary, options, sizes));
        // Any part of a large tree takes the same ways through the code as the whole.
        let parts = 1 + (split::Subproblems::new(cells(&matrix).walk(), Part::WHOLE).estimate / 2e4) as u64;
        let expected = count(&search(Cells::new(&matrix, Cpu::best()), &matrix, 0, parts));
        assert!(expected.nodes > 1000, "{expected:?}");
        for (cpu, &policy) in itertools::iproduct!(Cpu::all(), &POLICIES[2..5]) {
            let tree = search(NestedState::new(&matrix, cpu, policy), &matrix, 0, parts);
            assert_eq!(count(&tree), expected, "{cpu:?} {policy:?}");
        }
    }
}

#[test]
fn the_endgame_sizes_an_item_that_has_every_option() {
    for (cpu, options) in itertools::iproduct!(Cpu::all(), [992, 993, small::MAX_OPTIONS]) {
        let keys = keys::Keys::new(&Matrix::new(&model(1, 0, vec![vec![Entry::plain(0)]; options])));
        let (all, meter) = ((0..options as u32).collect_vec(), &mut meter::Meter::default());
        let tally = endgame::Endgame::new(cpu).count(&keys, &[0], &all, Tally::NO_LIMIT, meter);
        assert_eq!(tally.solutions, options as u128, "{cpu:?}");
    }
}

#[test]
fn forced_items_are_packed_away_and_change_no_subproblem() {
    let core = random_model(&mut ChaCha8Rng::seed_from_u64(7), 14, 70, [1, 3]);
    let shift = |entry: &Entry| Entry { item: entry.item + 3000, ..*entry };
    let options = core.options.iter().map(|option| option.iter().map(shift).collect());
    let matrix = Matrix::new(&model(3014, 12, options.chain((0..3000).map(|item| vec![Entry::plain(item)]))));
    for index in 0..3 {
        let expected = count(&search(Cells::new(&matrix, Cpu::best()), &matrix, index, 3));
        assert!(expected.solutions > 10);
        assert_eq!(count(&nested(&matrix, BitSetPolicy::USUAL, index, 3)), expected);
    }
}

#[test]
fn a_listener_hears_the_same_ticks_on_any_threads_and_can_end_a_count() {
    let matrix = Matrix::new(&random_model(&mut ChaCha8Rng::seed_from_u64(8), 70, 500, [4, 7]));
    let heard = |(policy, threads), most: u64| {
        let ticks = std::sync::Mutex::new(0);
        let listener = |work: Work| {
            let mut ticks = ticks.lock().unwrap();
            *ticks += work.ticks;
            if *ticks < most { Continue(()) } else { ControlFlow::Break(()) }
        };
        let tally = on_threads(threads, || nested(&matrix, policy, 0, 1).count(&mut Stats::default(), &listener));
        (tally, ticks.into_inner().unwrap())
    };
    let (tally, ticks) = heard((POLICIES[3], 1), u64::MAX);
    assert_eq!(heard((POLICIES[4], 3), u64::MAX), (tally, ticks));
    assert!(tally.is_some() && heard((POLICIES[4], 3), ticks / 2).0.is_none());
}

#[test]
fn a_part_is_its_two_halves() {
    let matrix = Matrix::new(&random_model(&mut ChaCha8Rng::seed_from_u64(3), 14, 70, [1, 3]));
    let part = |index, of| nested(&matrix, POLICIES[1], index, of);
    assert!(count(&part(0, 1)).solutions > 100);
    for (index, of) in [(0, 1), (1, 3), (5, 40), (3, 1 << 30), (1 << 29, 1 << 30)] {
        let (whole, halves) = (part(index, of), [part(index, 2 * of), part(index + of, 2 * of)]);
        assert_eq!(sorted(list(&whole)), sorted(halves.iter().flat_map(list).collect()));
        assert_eq!(count(&whole).solutions, list(&whole).len() as u128);
        assert_eq!(solve(&whole, 0).0 != CoverVerdict::NoCover, count(&whole).solutions > 0);
    }
}

#[test]
fn threads_change_no_order_solution_or_node_count() {
    let mut dice = ChaCha8Rng::seed_from_u64(4);
    for model in [random_model(&mut dice, 14, 80, [1, 3]), random_model(&mut dice, 48, 420, [4, 7])] {
        let matrix = Matrix::new(&model);
        let search = nested(&matrix, BitSetPolicy { most_options: 60, reluctance: 0.01 }, 0, 1);
        let everything = || (count(&search), list(&search), solve(&search, 1), solve(&search, 2));
        assert_eq!(on_threads(1, everything), on_threads(4, everything));
    }
}

#[test]
fn a_depth_of_100_000_is_safe() {
    // Each item is covered alone, but for at most one pair of neighbours.
    let depth = 100_000;
    let alone = (0..depth).map(|item| vec![Entry::plain(item)]);
    let paired = (0..depth - 1).map(|item| vec![Entry::plain(item), Entry::plain(item + 1), Entry::plain(depth)]);
    let options = alone.chain(paired).chain([vec![Entry::plain(depth)]]);
    let matrix = Matrix::new(&model(depth as usize + 1, 0, options));
    let (answer, _) = solve(&nested(&matrix, BitSetPolicy::USUAL, 0, 1), 0);
    assert!(matches!(answer, CoverVerdict::Cover(cover) if cover.len() >= depth as usize - 1));

    let matrix = Matrix::new(&model(depth as usize, 0, (0..depth).map(|item| vec![Entry::plain(item)])));
    assert_eq!(count(&nested(&matrix, BitSetPolicy::USUAL, 0, 1)).solutions, 1);
    assert_eq!(list(&cells(&matrix))[0].len(), depth as usize);
}

#[test]
fn an_item_with_100_000_options_is_covered_once_for_all_of_them() {
    let matrix = Matrix::new(&model(1, 0, vec![vec![Entry::plain(0)]; 100_000]));
    assert_eq!(count(&cells(&matrix)).solutions, 100_000);
}

#[test]
fn a_matrix_without_primary_items_has_the_empty_cover() {
    let matrix = Matrix::new(&model(0, 2, []));
    for tree in POLICIES.map(|policy| nested(&matrix, policy, 0, 1)) {
        assert_eq!(list(&tree), [[0; 0]]);
        assert_eq!(solve(&tree, 0).0, CoverVerdict::Cover(Vec::new()));
    }
}

#[test]
fn a_walk_that_is_resumed_at_every_node_misses_none() {
    let matrix = Matrix::new(&random_model(&mut ChaCha8Rng::seed_from_u64(5), 12, 45, [1, 3]));
    let (mut steady, mut resumed) = (cells(&matrix).walk(), cells(&matrix).walk());
    let advance = |walk: &mut walk::Walk<Cells>| {
        if let Some(item) = state::State::best_item(&mut walk.state, None) {
            walk.fork(item, None);
        }
        walk.step().then(|| walk.path().to_vec())
    };
    let paths = std::iter::from_fn(|| advance(&mut steady)).collect_vec();
    assert!(paths.len() > 100);
    for (index, path) in paths.iter().enumerate() {
        resumed.resume(path, 0);
        assert_eq!(advance(&mut resumed).as_ref(), paths.get(index + 1));
    }
}

#[test]
fn a_cover_hidden_in_a_large_tree_is_found_by_the_whole_and_by_its_part() {
    let mut dice = ChaCha8Rng::seed_from_u64(6);
    for seed in 0..3 {
        let mut model = random_model(&mut dice, 60, 700, [5, 8]);
        for items in sample(&mut dice, 60, 60).into_vec().chunks(6) {
            model.options.push(items.iter().map(|&item| Entry::plain(item as u32)));
        }
        let matrix = Matrix::new(&model);
        for (index, of) in [(0, 1), (0, 2), (1, 2)] {
            let search = nested(&matrix, BitSetPolicy::USUAL, index, of);
            assert_eq!(solve(&search, seed).0 != CoverVerdict::NoCover, of == 1 || count(&search).solutions > 0);
        }
    }
}
