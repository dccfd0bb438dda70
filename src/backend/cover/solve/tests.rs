//! Each learner alone, with restarts forced early, against brute force and against the walk of the whole tree.

use std::ops::ControlFlow::Continue;

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::backend::cover::costs::BitSetPolicy;
use crate::backend::cover::tests::{brute_force, nested, random_model, small_models, sorted};
use crate::backend::scheduler::on_threads;
use crate::model::Model;
use crate::question::Stats;

/// The answers of both learners, undoing in both ways, in turns of a few nodes.
fn answers(model: &Model, seed: u64) -> Vec<CoverVerdict> {
    let Some(reduced) = Reduced::new(&Matrix::new(model)) else { return vec![CoverVerdict::NoCover] };
    let matrix = &reduced.matrix;
    let answer = |(most_copied, has_beliefs)| {
        let trail = Trail::new(matrix, most_copied);
        let mut learner: Box<dyn Searcher> = match has_beliefs {
            true => Box::new(Learner::new(trail, Beliefs::new(matrix), seed, 1)),
            false => Box::new(Learner::new(trail, Weights::new(matrix.primary, Cpu::best()), seed, 1)),
        };
        match (1..).find_map(|turn| learner.run(500 * turn)).unwrap() {
            CoverVerdict::Cover(cover) => CoverVerdict::Cover(reduced.complete(&cover)),
            CoverVerdict::NoCover => CoverVerdict::NoCover,
        }
    };
    iproduct!([0, usize::MAX], [false, true]).map(answer).collect()
}

#[test]
fn each_learner_finds_a_cover_exactly_if_brute_force_does() {
    for (model, seed) in small_models().zip(0..) {
        let expected = sorted(brute_force(&model, &[]));
        for answer in answers(&model, seed) {
            match answer {
                CoverVerdict::Cover(cover) => assert!(expected.contains(&sorted(vec![cover])[0])),
                CoverVerdict::NoCover => assert!(expected.is_empty()),
            }
        }
    }
}

#[test]
fn each_learner_agrees_with_the_walk_where_covers_are_rare() {
    let (mut dice, mut solvable) = (ChaCha8Rng::seed_from_u64(9), 0);
    for seed in 0..60 {
        let model = random_model(&mut dice, 28, 90 + seed as usize, [3, 5]);
        let (matrix, mut covers) = (Matrix::new(&model), Vec::new());
        nested(&matrix, BitSetPolicy::USUAL, 0, 1).list(|cover| {
            covers.push(cover);
            Continue(())
        });
        let covers = sorted(covers);
        for answer in answers(&model, seed) {
            match answer {
                CoverVerdict::Cover(cover) => assert!(covers.contains(&sorted(vec![cover])[0])),
                CoverVerdict::NoCover => assert!(covers.is_empty()),
            }
        }
        solvable += usize::from(!covers.is_empty());
    }
    assert!((10..50).contains(&solvable), "{solvable} of 60 is too one-sided a test");
}

#[test]
fn a_long_race_has_one_result_whatever_the_threads_the_vectors_and_the_pauses() {
    let mut dice = ChaCha8Rng::seed_from_u64(10);
    for options in [430, 470, 520] {
        let matrix = Matrix::new(&random_model(&mut dice, 68, options, [4, 7]));
        let result = |(cpu, (threads, pause)): (Cpu, (usize, u64))| {
            let tree = Tree {
                root: NestedState::new(&matrix, cpu, BitSetPolicy::USUAL),
                ..nested(&matrix, BitSetPolicy::USUAL, 0, 1)
            };
            on_threads(threads, || {
                let mut race = Race::new(&tree, 3);
                let answer = (1..).find_map(|turn| race.run(turn * pause)).unwrap();
                assert!(race.reduced.is_some(), "the first descent settled it");
                (answer, race.nodes)
            })
        };
        let results = Cpu::all()
            .collect_vec()
            .into_iter()
            .cycle()
            .zip([(1, 1 << 40), (3, 1 << 40), (2, 1000)])
            .map(result)
            .collect_vec();
        assert!(results.iter().all_equal(), "{results:?}");
        let tally = nested(&matrix, BitSetPolicy::USUAL, 0, 1).count(&mut Stats::default(), &|_| Continue(()));
        assert_eq!(results[0].0 == CoverVerdict::NoCover, tally.unwrap().solutions == 0);
    }
}
