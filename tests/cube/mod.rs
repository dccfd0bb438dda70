//! The `layers` back end, through the public API. The checks of single anchors are among its unit tests.

mod counterexample;
mod most;
mod plain;

use std::ops::ControlFlow;

use crate::support::Folder;
use itertools::{Itertools, iproduct};
use klarner::{Cell, Instance, Outcome, Part, Problem, Settings, Solution, Status};
use plain::Plain;

const CUBES: [Problem; 2] = [Problem::Latin3d, Problem::Latin3dToroidal];

fn layers() -> Settings {
    Settings::on("layers")
}

fn count(problem: Problem, n: u32, settings: &Settings) -> Outcome {
    klarner::count(&Instance::new(problem, n).unwrap(), settings).unwrap()
}

/// Solutions, anchors, pairs, triples, reached cubes and quadruples.
fn figures(problem: Problem, n: u32, settings: &Settings) -> Vec<u128> {
    let outcome = count(problem, n, settings);
    let details = ["anchors", "pairs", "triples", "reached", "quadruples"].map(|name| outcome.detail(name).unwrap());
    [outcome.count().unwrap().parse().unwrap()].into_iter().chain(details).collect()
}

fn assert_plain_search_agrees(problem: Problem, n: u32) {
    let expected = Plain { n: n as usize, wraps: problem == Problem::Latin3dToroidal }.count_cubes();
    assert_eq!(count(problem, n, &layers()).count(), Some(&*expected.to_string()), "{problem} {n}");
}

#[test]
fn the_plain_search_counts_the_same_cubes_up_to_13() {
    iproduct!(CUBES, 1..=13).for_each(|(problem, n)| assert_plain_search_agrees(problem, n));
}

#[test]
fn the_plain_search_counts_the_same_cubes_at_14() {
    CUBES.into_iter().for_each(|problem| assert_plain_search_agrees(problem, 14));
}

/// The stack counts come from a prototype that shared no code with this engine.
#[test]
fn the_stack_counts_match_those_of_an_earlier_program() {
    for (problem, n, expected) in [
        (Problem::Latin3d, 11, [264, 36, 12, 20, 108]),
        (Problem::Latin3d, 12, [0, 225, 27, 0, 0]),
        (Problem::Latin3d, 13, [624, 1169, 1654, 96, 264]),
        (Problem::Latin3d, 14, [0, 4995, 27_907, 32, 0]),
        (Problem::Latin3dToroidal, 11, [264, 4, 12, 20, 108]),
        (Problem::Latin3dToroidal, 13, [624, 174, 180, 56, 264]),
    ] {
        assert_eq!(figures(problem, n, &layers())[..5], expected, "{problem} {n}");
    }
}

#[test]
fn there_is_no_cube_of_order_15() {
    assert_eq!(count(Problem::Latin3d, 15, &layers()).count(), Some("0"));
}

#[test]
#[ignore = "takes minutes; scripts/check_cube.sh runs it"]
fn the_recorded_parts_of_order_18_hold_every_anchor_of_the_plain_search() {
    let ledger = include_str!("../../results/cube/order-18.csv");
    let parts = Folder::new().write("parts.csv", ledger).column("parts.csv", "details");
    let anchors = |details: &String| -> u64 {
        details.split(' ').find_map(|figure| figure.strip_prefix("anchors=")).unwrap().parse().unwrap()
    };
    let mut expected = 0;
    Plain { n: 18, wraps: false }.visit_corner_boards(&mut |_| expected += 1);
    assert_eq!(parts.iter().map(anchors).sum::<u64>(), expected);
}

#[test]
fn the_cubes_of_orders_11_and_13_are_exactly_the_linear_ones() {
    for (problem, n) in iproduct!(CUBES, [11, 13]) {
        let instance = Instance::new(problem, n).unwrap();
        let linear = |(a, b, c): (u32, u32, u32)| {
            iproduct!(1..=n, 1..=n).map(|(x, y)| Cell::solid(x, y, 1 + (a * x + b * y + c) % n)).collect_vec()
        };
        let solves = |cells: &Vec<Cell>| klarner::verify(&instance, &Solution::Cells(cells.clone())).is_ok();
        let expected = iproduct!(0..n, 0..n, 0..n).map(linear).filter(solves).sorted().collect_vec();
        assert_eq!(expected.len() as u32, n * (n - 5) * (n - 7));
        assert_eq!(crate::support::solutions(&instance, &layers()), expected, "{problem} {n}");
    }
}

#[test]
fn orbits_are_counted_under_the_48_symmetries() {
    let mut settings = layers();
    settings.orbits = true;
    assert_eq!(count(Problem::Latin3d, 11, &settings).count(), Some("6"));
    assert_eq!(count(Problem::Latin3d, 13, &settings).count(), Some("14"));
}

#[test]
fn parts_add_up_and_halve() {
    let part = |problem, index, of| {
        let mut settings = layers();
        settings.part = Some(Part::new(index, of).unwrap());
        figures(problem, 13, &settings)
    };
    let sum = |a: Vec<u128>, b: Vec<u128>| a.iter().zip(b).map(|(a, b)| a + b).collect_vec();
    for problem in CUBES {
        // Few large parts, which list all boards, and more parts than blocks, which list only those that they need.
        for of in [3, 100] {
            let total = (0..of).map(|index| part(problem, index, of)).reduce(sum).unwrap();
            assert_eq!(total, figures(problem, 13, &layers()), "{problem} in {of} parts");
        }
        assert_eq!(part(problem, 2, 7), sum(part(problem, 2, 14), part(problem, 9, 14)));
    }
}

#[test]
fn the_one_cube_of_order_1_is_in_one_part() {
    let counts = (0..3).map(|index| {
        let mut settings = layers();
        settings.part = Some(Part::new(index, 3).unwrap());
        crate::support::count(&Instance::new(Problem::Latin3d, 1).unwrap(), &settings)
    });
    assert_eq!(counts.collect_vec(), [1, 0, 0]);
}

#[test]
fn the_order_of_a_list_does_not_depend_on_the_threads() {
    let list = |threads| {
        let (mut settings, mut all) = (layers(), Vec::new());
        settings.threads = threads;
        let keep = |solution: Solution| {
            all.push(solution);
            ControlFlow::Continue(())
        };
        klarner::list(&Instance::new(Problem::Latin3d, 13).unwrap(), &settings, keep).unwrap();
        all
    };
    assert_eq!(list(1), list(3));
}

#[test]
fn solving_stops_at_the_first_cube_and_then_reports_no_stack_counts() {
    let solve = |n| klarner::solve(&Instance::new(Problem::Latin3d, n).unwrap(), &layers()).unwrap();
    assert_eq!((solve(13).status(), solve(13).detail("anchors")), (Status::Sat, None));
    assert_eq!((solve(12).status(), solve(12).detail("anchors")), (Status::Unsat, Some(225)));
}

#[test]
fn what_it_cannot_do_is_refused_at_once() {
    let folder = Folder::new();
    folder.write("corner", "1 1 1\n");
    folder.refuses("count latin3d 24", 1, "TiB");
    folder.refuses("estimate latin3d 24", 1, "TiB");
    folder.refuses("count latin3d-toroidal 25", 1, "its limit is n = 24");
    folder.refuses("count latin3d 10000", 1, "its limit is n = 24");
    folder.refuses("count latin3d 18 --memory 100M", 1, "the memory limit is");
    folder.refuses("count latin3d 11 --backend layers --given corner", 2, "given or blocked");
}
