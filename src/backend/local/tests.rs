//! Local search against the board verifier, and against a complete search.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Cell, Instance, Problem, Settings, Status};

const PROBLEMS: [Problem; 4] = [Problem::Queens, Problem::Reflecting, Problem::Slater, Problem::Shen];

/// `crate::solve` verifies each solution, with its given and blocked cells.
fn find(instance: &Instance, seed: u64) -> Option<Vec<Cell>> {
    let outcome = crate::solve(instance, &Settings { seed, threads: 1, ..Settings::on("local") }).unwrap();
    outcome.solution().map(|solution| solution.cells().unwrap().to_vec())
}

#[test]
fn it_solves_every_small_size_that_has_a_solution_and_says_unknown_for_the_rest() {
    for (problem, impossible) in PROBLEMS.into_iter().zip([&[2, 3][..], &[2, 3, 6], &[2, 3, 6], &[2]]) {
        for n in (1..=130).chain([20_000]) {
            let outcome = crate::solve(&Instance::new(problem, n).unwrap(), &Settings::on("local")).unwrap();
            let expected = if impossible.contains(&n) { Status::Unknown } else { Status::Sat };
            assert_eq!(outcome.status(), expected, "{problem} {n}");
        }
    }
}

#[test]
fn the_seed_decides_the_board() {
    let instance = Instance::new(Problem::Reflecting, 300).unwrap();
    assert_eq!(find(&instance, 1), find(&instance, 1));
    assert_ne!(find(&instance, 1), find(&instance, 2));
}

#[test]
fn it_completes_a_large_board_around_given_and_blocked_cells() {
    for problem in PROBLEMS {
        let plain = Instance::new(problem, 3000).unwrap();
        let (planted, other) = (find(&plain, 1).unwrap(), find(&plain, 2).unwrap());
        let blocked: Vec<Cell> = other.into_iter().filter(|cell| planted.binary_search(cell).is_err()).collect();
        for kept in [0, 1, 5, 9, 10] {
            let given: Vec<Cell> = planted.iter().copied().filter(|cell| cell.row() % 10 < kept).collect();
            let instance = Instance::with_cells(problem, 3000, &given, &blocked).unwrap();
            assert!(find(&instance, 2).is_some(), "{problem} with {kept} tenths given");
        }
    }
}

#[test]
fn it_finds_the_one_cell_that_is_left_in_a_row() {
    let blocked: Vec<Cell> = (1..=2000).filter(|&j| j != 1000).map(|j| Cell::flat(700, j)).collect();
    let board = find(&Instance::with_cells(Problem::Reflecting, 2000, &[], &blocked).unwrap(), 0).unwrap();
    assert_eq!(board[699], Cell::flat(700, 1000));
}

#[test]
fn it_gives_up_when_two_rows_have_the_same_one_cell_left() {
    let blocked: Vec<Cell> = (2..=200).flat_map(|j| [Cell::flat(1, j), Cell::flat(2, j)]).collect();
    assert_eq!(find(&Instance::with_cells(Problem::Queens, 200, &[], &blocked).unwrap(), 0), None);
}

#[test]
fn on_small_random_puzzles_it_finds_a_solution_whenever_there_is_one() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut solvable = 0;
    for seed in 0..120 {
        let (problem, n) = (PROBLEMS[seed as usize % 4], rng.random_range(4..=9));
        let cells = problem.definition().cells(n);
        let mut some_cells = |count| (0..count).map(|_| cells[rng.random_range(0..cells.len())]).collect::<Vec<_>>();
        let (given, blocked) = (some_cells(seed % 3), some_cells(n.into()));
        let instance = Instance::with_cells(problem, n, &given, &blocked).unwrap();
        let exists = crate::solve(&instance, &Settings::on("dlx")).unwrap().status() == Status::Sat;
        assert_eq!(find(&instance, seed).is_some(), exists, "{instance:?}");
        solvable += usize::from(exists);
    }
    assert!((30..100).contains(&solvable), "{solvable}");
}
