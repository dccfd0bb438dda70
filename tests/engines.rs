//! `cover` and `bitboard` through the public interface, against dlx-rs and published counts.

use std::ops::ControlFlow;

use itertools::{Itertools, iproduct};
use klarner::{Cell, ErrorKind, Instance, Part, Problem, Settings, Solution, Status};

const ENGINES: [&str; 2] = ["cover", "bitboard"];
const FLAT: [(Problem, u32); 5] =
    [(Problem::Queens, 8), (Problem::Toroidal, 7), (Problem::Reflecting, 9), (Problem::Slater, 9), (Problem::Shen, 6)];

fn instance(problem: Problem, n: u32) -> Instance {
    Instance::new(problem, n).unwrap()
}

fn count(instance: &Instance, settings: &Settings) -> u64 {
    klarner::count(instance, settings).unwrap().count().unwrap().parse().unwrap()
}

fn solutions(instance: &Instance, settings: &Settings) -> Vec<Solution> {
    let mut found = Vec::new();
    let keep = |solution| {
        found.push(solution);
        ControlFlow::Continue(())
    };
    klarner::list(instance, settings, keep).unwrap();
    found.sort();
    found
}

fn assert_engines_agree_with_dlx(instance: &Instance) {
    let expected = solutions(instance, &Settings::on("dlx"));
    for (engine, symmetry) in iproduct!(ENGINES, [false, true]) {
        let mut settings = Settings::on(engine);
        settings.symmetry = Some(symmetry);
        assert_eq!(solutions(instance, &settings), expected, "{instance} on {engine}");
        assert_eq!(count(instance, &settings), expected.len() as u64, "{instance} on {engine}");
        let status = if expected.is_empty() { Status::Unsat } else { Status::Sat };
        assert_eq!(klarner::solve(instance, &settings).unwrap().status(), status, "{instance} on {engine}");
    }
}

#[test]
fn both_engines_find_the_solutions_of_dlx_rs() {
    for (problem, largest) in FLAT {
        (1..=largest).for_each(|n| assert_engines_agree_with_dlx(&instance(problem, n)));
    }
}

#[test]
fn both_engines_honour_given_and_blocked_cells() {
    for (problem, n) in FLAT {
        let all = solutions(&instance(problem, n), &Settings::on("dlx"));
        let [first, last] = [&all[0], &all[all.len() - 1]].map(|solution| solution.cells().unwrap());
        for (given, blocked) in [(&first[1..2], &[][..]), (&[], &last[..3]), (&first[..1], &last[2..4]), (first, first)]
        {
            assert_engines_agree_with_dlx(&Instance::with_cells(problem, n, given, blocked).unwrap());
        }
    }
    let two_given = Instance::with_cells(Problem::Queens, 8, &[Cell::flat(4, 2), Cell::flat(5, 4)], &[]).unwrap();
    assert_eq!(ENGINES.map(|engine| count(&two_given, &Settings::on(engine))), [2, 2]);
}

#[test]
fn parts_add_up_to_the_published_counts() {
    let published = [
        ("bitboard", Problem::Queens, 13, 73_712),
        ("bitboard", Problem::Toroidal, 17, 140_692),
        ("bitboard", Problem::Toroidal, 15, 0),
        ("bitboard", Problem::Slater, 14, 3178),
        ("bitboard", Problem::Shen, 10, 99_114),
        ("cover", Problem::Reflecting, 14, 3178),
        ("cover", Problem::Latin3d, 11, 264),
    ];
    for (engine, problem, n, expected) in published {
        let part = |index| {
            let mut settings = Settings::on(engine);
            settings.part = Some(Part::new(index, 3).unwrap());
            count(&instance(problem, n), &settings)
        };
        assert_eq!((0..3).map(part).sum::<u64>(), expected, "{problem} {n} on {engine}");
    }
}

#[test]
fn cover_lets_options_share_an_item_in_one_colour() {
    let file = Instance::from_text("a b | x\na x:red\na x:blue\nb x:red\nb x\nb\n").unwrap();
    let expected = [[0, 2], [0, 4], [1, 4]].map(|options| Solution::Options(options.to_vec()));
    assert_eq!(solutions(&file, &Settings::on("cover")), expected);
}

#[test]
fn restarts_solve_a_large_board_and_the_seed_picks_the_solution() {
    let solve = |(seed, threads)| {
        let mut settings = Settings::on("cover");
        (settings.seed, settings.threads) = (seed, threads);
        klarner::solve(&instance(Problem::Reflecting, 70), &settings).unwrap().solution().unwrap().clone()
    };
    assert!([(1, 1), (1, 2), (1, 5)].map(solve).iter().all_equal());
    assert!([(1, 1), (2, 1), (3, 1)].map(solve).iter().all_unique());
}

#[test]
fn what_an_engine_cannot_do_is_refused_by_name() {
    let refused = [
        ("bitboard", instance(Problem::Queens, 32), "n = 31"),
        ("bitboard", instance(Problem::Shen, 33), "n = 32"),
        ("bitboard", instance(Problem::Latin3d, 5), "knows only"),
        ("bitboard", Instance::from_text("a\na\n").unwrap(), "built-in problems"),
        ("cover", Instance::from_text("p cnf 1 1\n1 0\n").unwrap(), "exact cover"),
    ];
    for (engine, instance, reason) in refused {
        let error = klarner::count(&instance, &Settings::on(engine)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(reason), "{error}");
    }
}
