//! Each descent alone and both together, with caches that are too small and hashes that collide.

use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::descent::Descent;
use super::*;
use crate::backend::cover::tests::{brute_force, model, random_model, small_models, sorted};
use crate::backend::cover::{Matrix, Trail, Weights};
use crate::backend::scheduler::on_threads;
use crate::backend::simd::Cpu;
use crate::model::Entry;

/// Roomy; roomy, with two hash values; and so small that it forgets all the time.
fn caches() -> [Cache; 3] {
    let mut colliding = Cache::new(1 << 30);
    colliding.hash_bits = 1;
    [Cache::new(1 << 30), colliding, Cache::new(4000)]
}

fn count(model: &Model, cache: Cache) -> (BigUint, u64) {
    let mut counter = Counter::new(model, &[Vec::new()], cache, MAX_COPIED_SIZES, Cpu::best());
    (counter.run(f64::INFINITY).unwrap(), counter.nodes())
}

fn assert_every_way_counts(model: &Model) -> usize {
    let (expected, matrix) = (brute_force(model, &[]).len(), Matrix::unranked(model));
    for (learns, most_copied) in iproduct!([false, true], [0, usize::MAX]) {
        for mut cache in caches() {
            let weights = learns.then(|| Weights::new(matrix.primary, Cpu::best()));
            let mut descent = Descent::new(Trail::new(&matrix, most_copied), weights, matrix.items > matrix.primary);
            let count = (1..).find_map(|turn| descent.run(&mut cache, 300 * turn, None)).unwrap();
            assert_eq!(count.into_big(), expected.into());
        }
    }
    caches().into_iter().for_each(|cache| assert_eq!(count(model, cache).0, expected.into()));
    expected
}

/// The squares are numbered at random, so that only a good order of its own makes this quick.
fn dominoes(rows: usize, columns: usize) -> Model {
    let mut numbers = (0..(rows * columns) as u32).collect_vec();
    numbers.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    let pairs = iproduct!(0..rows, 0..columns, [(0, 1), (1, 0)])
        .filter(|(row, column, (down, right))| row + down < rows && column + right < columns);
    let square = |row: usize, column: usize| Entry::plain(numbers[row * columns + column]);
    model(
        rows * columns,
        0,
        pairs.map(|(row, column, (down, right))| vec![square(row, column), square(row + down, column + right)]),
    )
}

#[test]
fn counts_match_brute_force() {
    small_models().for_each(|model| _ = assert_every_way_counts(&model));
    let mut dice = ChaCha8Rng::seed_from_u64(2);
    let total: usize = (0..6).map(|_| assert_every_way_counts(&random_model(&mut dice, 13, 70, [1, 3]))).sum();
    assert!(total > 1000, "{total}");
    assert_eq!(assert_every_way_counts(&model(0, 2, [])), 1);
}

#[test]
fn parts_count_and_list_their_own_covers() {
    let mut dice = ChaCha8Rng::seed_from_u64(3);
    for model in small_models().step_by(3).chain([random_model(&mut dice, 13, 70, [1, 3])]) {
        // The options of one item exclude each other, and may be forced, dominated or neither.
        let firsts = model.options.iter().positions(|option| option.contains(&Entry::plain(0)));
        let prefixes = firsts.step_by(2).map(|option| vec![option as u32]).collect_vec();
        let expected = sorted(prefixes.iter().flat_map(|prefix| brute_force(&model, prefix)).collect());
        let counter = |cache| Counter::new(&model, &prefixes, cache, MAX_COPIED_SIZES, Cpu::best());
        for (one, other) in caches().into_iter().zip(caches()) {
            assert_eq!(counter(one).run(f64::INFINITY), Some(expected.len().into()));
            let mut covers = Vec::new();
            counter(other).list(|cover| {
                covers.push(cover);
                ControlFlow::Continue(())
            });
            assert_eq!(sorted(covers), expected);
        }
    }
}

#[test]
fn keys_of_several_words_tell_colours_apart() {
    // A path of 200 items in three colours, where the secondary item between two neighbours keeps them different.
    let option = |(item, colour): (u32, u32)| {
        let shared = iproduct!([item, item + 1], [colour]).map(|(edge, colour)| Entry::plain(200 + 3 * edge + colour));
        [Entry::plain(item)].into_iter().chain(shared).collect()
    };
    let proper = model(200, 603, iproduct!(0..200, 0..3).map(option));
    assert_eq!(count(&proper, Cache::new(1 << 30)).0, BigUint::from(3_u8) << 199);
    // A row of 200 tiles with 0 or 1 on each side, where neighbours agree and no tile has 1 on both: Fibonacci's F(203).
    let tile = |(item, sides): (u32, [u32; 2])| {
        let side = |at: usize| Entry { item: 200 + item + at as u32, colour: 1 + sides[at] };
        vec![Entry::plain(item), side(0), side(1)]
    };
    let row = model(200, 201, iproduct!(0..200, [[0, 0], [0, 1], [1, 0]]).map(tile));
    assert_eq!(count(&row, Cache::new(1 << 30)).0, fibonacci(203));
}

fn fibonacci(index: usize) -> BigUint {
    (0..index).fold((BigUint::ZERO, BigUint::from(1_u8)), |(a, b), _| (b.clone(), a + b)).0
}

#[test]
fn domino_tilings_are_counted_exactly_and_in_few_nodes() {
    let (square, nodes) = count(&dominoes(12, 12), Cache::new(1 << 30));
    // Kasteleyn's formula gives it (OEIS A004003).
    assert_eq!(square.to_string(), "53060477521960000");
    assert!(nodes < 100_000, "{nodes}");
    for cache in [Cache::new(1 << 30), Cache::new(1 << 16)] {
        let (strip, nodes) = count(&dominoes(2, 5000), cache);
        assert_eq!(strip, fibonacci(5001));
        assert!(nodes < 100_000, "{nodes}");
    }
}

#[test]
fn a_count_slows_by_degrees_as_its_cache_shrinks() {
    let model = dominoes(12, 12);
    let (expected, roomy) = count(&model, Cache::new(1 << 30));
    for (kib, most_slowdown) in [(512, 2), (256, 3), (128, 8)] {
        let (found, nodes) = count(&model, Cache::new(kib << 10));
        assert!(found == expected && nodes < most_slowdown * roomy, "{nodes} nodes for {roomy} in {kib} KiB");
    }
}

#[test]
fn the_watch_hears_of_a_cache_that_pays_and_of_one_that_is_too_small() {
    let heard = |model: &Model, bytes: usize, is_partner: bool| {
        let watch = std::sync::Arc::new(crate::base::watch::Watch::default());
        on_threads(1, || {
            watch.attach();
            let counter = Counter::new(model, &[Vec::new()], Cache::new(bytes), MAX_COPIED_SIZES, Cpu::best());
            if is_partner { counter.into_partner() } else { counter }.run(f64::INFINITY)
        });
        (watch.outruns_parts(), watch.is_short_of_cache())
    };
    let puzzle = crate::problem::Puzzle::new(crate::Problem::Queens.into(), 10).unwrap();
    let (queens, tiles) = (crate::model::build(&puzzle, Default::default()).0, dominoes(10, 10));
    for is_partner in [false, true] {
        assert_eq!(heard(&tiles, 1 << 30, is_partner), (true, false));
        assert_eq!(heard(&tiles, 1 << 16, is_partner), (true, true));
        assert_eq!(heard(&queens, 1 << 30, is_partner), (false, false));
        assert_eq!(heard(&queens, 1 << 16, is_partner), (false, !is_partner));
    }
}

#[test]
fn the_turns_do_not_depend_on_how_the_credit_arrives() {
    let model = dominoes(10, 12);
    let mut counter = Counter::new(&model, &[Vec::new()], Cache::new(1 << 30), MAX_COPIED_SIZES, Cpu::best());
    let in_drops = (1..).find_map(|drop| counter.run(f64::from(drop) * 1000.0)).unwrap();
    assert_eq!((in_drops, counter.nodes()), count(&model, Cache::new(1 << 30)));
}

#[test]
fn an_item_with_100_000_options_is_emptied_once_for_all_of_them() {
    let model = model(1, 0, vec![vec![Entry::plain(0)]; 100_000]);
    assert_eq!(count(&model, Cache::new(1 << 20)).0, 100_000_u32.into());
}
