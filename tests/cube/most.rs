//! The most queens: `maximize`, `--queens K` against brute force, and what ledgers and reports make of them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use itertools::{Itertools, iproduct};
use klarner::{Instance, Part, Problem, Settings, Status, Variant};
use predicates::str::contains;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use crate::support::{Folder, terms};

fn figures(folder: &Folder, arguments: &str, code: i32) -> serde_json::Value {
    let found = folder.json(&format!("maximize {arguments}"), code);
    assert_eq!(found["best"], found["solution"].as_array().unwrap().len());
    json!([found["best"], found["bound"], found["optimal"]])
}

#[test]
fn the_maxima_of_small_cubes_and_their_numbers_of_placements_are_the_published_ones() {
    let (folder, placements) = (Folder::new(), terms("A375103"));
    for (&n, &most) in terms("A068940").range(..=7) {
        assert_eq!(figures(&folder, &format!("latin3d {n}"), 0), json!([most, most, true]));
        let count = folder.output(&format!("count latin3d {n} --queens {most}"), 0);
        assert_eq!(count.trim(), placements[&n].to_string());
    }
    // A part that uses symmetry loses solutions, so it has another partition than a count.
    assert_eq!(folder.json("solve latin3d 7 --queens 32 --part 0/1", 10)["split_id"], "packing-v1-mirrored");
    assert_eq!(folder.json("count latin3d 4 --queens 7 --part 0/1", 0)["split_id"], "packing-v1");
    for (&n, &most) in terms("A068941").range(..=4) {
        assert_eq!(figures(&folder, &format!("queens4d {n}"), 0), json!([most, most, true]));
    }
}

#[test]
fn patterns_and_local_search_reach_the_best_known_boards() {
    let folder = Folder::new();
    for (n, queens) in [(9, 67), (12, 133), (14, 172)] {
        let found = folder.json(&format!("solve latin3d {n} --queens {queens}"), 10);
        assert_eq!(found["backend_used"], "tabu");
    }
    assert_eq!(figures(&folder, "queens 20000", 0), json!([20000, 20000, true]));
}

#[test]
fn strands_beat_the_published_board_of_order_25() {
    let folder = Folder::new();
    folder.run("solve latin3d 25 --queens 555 --backend tabu -o best.txt").code(10);
    folder.run("verify board latin3d best.txt --partial").code(0).stdout(contains("555 queens"));
}

/// Every placement on `cells`, where `period` is the side of a torus.
fn placements(cells: &[Vec<i32>], period: Option<i32>) -> Vec<Vec<&Vec<i32>>> {
    let attack = |a: &[i32], b: &[i32]| {
        let gaps = a.iter().zip(b).map(|(a, b)| (a - b).abs()).filter(|&gap| gap != 0);
        gaps.map(|gap| period.map_or(gap, |period| gap.min(period - gap))).all_equal()
    };
    cells.iter().fold(vec![Vec::new()], |mut sets, cell| {
        let free = sets.iter().filter(|set| !set.iter().any(|other: &&Vec<i32>| attack(cell, other)));
        sets.extend(free.map(|set| [set, &[cell][..]].concat()).collect_vec());
        sets
    })
}

#[test]
fn random_numbers_of_queens_match_brute_force_on_every_back_end_that_takes_them() {
    let (folder, mut dice) = (Folder::new(), rand_chacha::ChaCha8Rng::seed_from_u64(16));
    let solvers = klarner::backends().into_iter().filter(|name| ["varisat", "cadical"].contains(&name.as_str()));
    let complete = solvers.chain(["auto", "packing", "multi"].map(String::from)).collect_vec();
    for (round, (problem, n, axes)) in iproduct!(0..8, [("queens", 5, 2), ("toroidal", 6, 2), ("latin3d", 3, 3)]) {
        let cells = vec![1..=n; axes].into_iter().multi_cartesian_product();
        let (blocked, open): (Vec<_>, Vec<_>) = cells.partition(|_| round > 1 && dice.random_ratio(1, 6));
        let given = open.sample(&mut dice, round / 6).collect_vec();
        let is_fixed =
            |set: &Vec<&Vec<i32>>| set.iter().all(|cell| set.contains(&&cell.iter().map(|at| n + 1 - at).collect()));
        let mut sets = placements(&open, (problem == "toroidal").then_some(n));
        sets.retain(|set| given.iter().all(|cell| set.contains(cell)));
        // In a cube that map would leave only the empty board and the centre.
        let has_map = round % 2 == 1 && axes == 2;
        sets.retain(|set| !has_map || is_fixed(set));
        folder.write("given", format!("{given:?}")).write("blocked", format!("{blocked:?}"));
        let map = if has_map { "--invariant half-turn" } else { "" };
        let instance = format!("{problem} {n} --given given --blocked blocked --layout cells {map}");

        let Some(most) = sets.iter().map(Vec::len).max() else {
            folder.refuses(&format!("maximize {instance}"), 1, "no placement");
            continue;
        };
        let queens = dice.random_range(0..=most + 1);
        let expected = sets.iter().filter(|set| set.len() == queens).count();
        let count = format!("count {instance} --queens {queens}");
        assert_eq!(folder.output(&count, 0).trim(), expected.to_string(), "{count}");
        let places = |cell: &Vec<i32>| cell.iter().map(|&at| at as u32).collect_vec();
        let board = Instance::new(problem.parse().unwrap(), n as u32).unwrap().with_queens(queens as u32).unwrap();
        let board = board.with_given(given.iter().copied().map(places)).unwrap();
        let board = board.with_blocked(blocked.iter().map(places)).unwrap();
        let board = if has_map { board.invariant_under("half-turn").unwrap() } else { board };
        for backend in &complete {
            let count = |part: Option<Part>| {
                let mut settings = Settings::on(backend);
                settings.part = part;
                crate::support::count(&board, &settings) as usize
            };
            let in_parts = count(Part::new(0, 2).ok()) + count(Part::new(1, 2).ok());
            assert_eq!([count(None), in_parts], [expected; 2], "{instance} {queens} on {backend}");
            let status = klarner::solve(&board, &Settings::on(backend)).unwrap().status();
            assert_eq!(status, if expected > 0 { Status::Sat } else { Status::Unsat });
            assert_eq!(figures(&folder, &format!("{instance} --backend {backend}"), 0), json!([most, most, true]));
        }
    }
}

#[test]
fn a_board_too_large_for_a_graph_takes_fewer_queens_at_once_and_refuses_too_many() {
    let board = |problem, n| Instance::new(problem, n).unwrap();
    let rows = |rows: [u32; 2]| iproduct!(rows, 1..=400).map(|(row, column)| [row, column]);
    let narrowed = board(Problem::Queens, 400).with_given([[9, 9]]).unwrap().with_blocked(rows([3, 250])).unwrap();
    for (instance, queens, status, backend) in [
        (board(Problem::Queens, 3000), 2999, Status::Sat, "construct"),
        (board(Problem::Reflecting, 3000), 17, Status::Sat, "construct"),
        (board(Problem::Latin3d, 41), 1680, Status::Sat, "construct"),
        (narrowed.clone(), 398, Status::Sat, "local"),
        (board(Problem::Toroidal, 30_000), 20_000, Status::Sat, "tabu"),
        (board(Problem::Latin3d, 60), 1800, Status::Sat, "tabu"),
        (Instance::of_variant(&Variant::named("kings").unwrap(), 190).unwrap(), 95 * 95, Status::Sat, "tabu"),
        (narrowed, 399, Status::Unsat, "packing"),
    ] {
        let instance = instance.with_queens(queens).unwrap();
        let outcome = klarner::solve(&instance, &Settings::default()).unwrap();
        assert_eq!((outcome.status(), outcome.backend_used()), (status, backend), "{instance}");
    }
    assert_eq!(
        crate::support::count(&board(Problem::Latin3d, 500).with_queens(250_001).unwrap(), &Settings::default()),
        0
    );
}

#[test]
fn a_proof_can_back_the_bound() {
    let found = Folder::new().json("maximize latin3d 4 --certify", 0);
    assert_eq!(json!([found["best"], found["optimal"], found["evidence"]]), json!([7, true, "lrat"]));
}

#[test]
fn ctrl_c_keeps_the_best_board_and_the_bound() {
    let folder = Folder::new();
    let mut command = folder.command("maximize latin3d 15 --threads 1 -o best.txt --json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().contains("best 199, bound 225")));
    assert_eq!(folder.read("best.txt").lines().count(), 199);
    assert!(std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        json!([output.status.code(), found["best"], found["bound"], found["optimal"]]),
        json!([130, 199, 225, false])
    );
    folder.run("verify board latin3d best.txt --partial").code(0).stdout(contains("199 queens"));
    folder.refuses("verify board latin3d best.txt", 1, "199 of the 225");
    folder.run("draw latin3d best.txt -o best.svg").code(0);
}

#[test]
fn a_partial_board_is_checked_for_all_but_its_number() {
    let folder = Folder::new();
    folder.write("peace", "1 1 1\n2 3 1\n4 2 2\n").write("war", "1 1 1\n2 3 1\n4 4 4\n").write("cell", "2 3 1\n");
    folder.run("verify board latin3d peace --partial --given cell").stdout(contains("3 queens on latin3d 4"));
    folder.refuses("verify board latin3d war --partial", 1, "(1, 1, 1) and (4, 4, 4) share");
    folder.refuses("verify board latin3d peace --partial --blocked cell", 1, "is blocked");
    folder.refuses("verify board latin3d peace --partial --invariant y,z,x", 1, "which is empty");
    folder.refuses("verify board latin3d peace --partial --n 3 --layout cells", 1, "not a cell");
}

#[test]
fn what_cannot_be_maximized_is_refused() {
    let folder = Folder::new();
    folder.write("cover.dlx", "a\na\n").write("war", "1 1\n2 2\n");
    folder.refuses("maximize slater 5", 2, "needs a board");
    folder.refuses("maximize cover.dlx", 2, "needs a board");
    folder.refuses("maximize queens 5 --backend cover", 2, "cover cannot");
    folder.refuses("maximize queens 5 --given war", 1, "attack each other");
    folder.refuses("maximize latin3d 3000", 1, "cannot maximize latin3d 3000");
    folder.refuses("sweep queens --n 5 --mode maximize --split 2 --out runs.csv", 2, "no parts");
    folder.refuses("sweep queens --n 5 --mode maximize --queens 2 --out runs.csv", 2, "no --queens");
    folder.run("solve latin3d 1000 --queens 1000000001").code(20);
}

#[test]
fn a_sweep_records_maxima_that_say_nothing_of_full_boards() {
    let folder = Folder::new();
    let sweep = "sweep latin3d --n 3..5 --mode maximize --out runs.csv";
    folder.run(sweep).code(0).stdout(contains("latin3d 5: 13 queens, optimal"));
    folder.run(sweep).code(0).stderr(contains("0 new rows"));
    folder.run("sweep latin3d --n 7 --mode maximize --backend tabu --timeout 3 --out runs.csv").code(0);
    assert_eq!(folder.column("runs.csv", "best"), ["4", "7", "13", "32"]);
    assert_eq!(folder.column("runs.csv", "bound"), ["4", "7", "13", "49"]);
    assert_eq!(folder.column("runs.csv", "reason"), ["done", "done", "done", "timeout"]);
    let board = &folder.column("runs.csv", "solution")[3];
    folder.run(&format!("verify board latin3d {board} --partial")).stdout(contains("32 queens"));

    // A refutation in parts lowers the bound.
    folder.run("sweep latin3d --n 7 --queens 33 --split 2 --out runs.csv").code(0);
    folder.run("merge runs.csv --out all.csv").code(0).stdout(contains("latin3d 7: 32 queens, optimal"));
    folder.run("report runs.csv --out report").code(0);
    let table = folder.rows("report/tables/most-latin3d.csv");
    let cells = ["n", "best", "bound", "known", "mark", "status"].map(|name| table[3][name].as_str());
    assert_eq!(cells, ["7", "32", "32", "32", "matches", "optimal"]);
    assert!(!folder.path("report/tables/existence-latin3d.csv").exists());

    folder.write("low.csv", crate::support::without_checks(&folder.read("runs.csv")).replace(",13,13,", ",12,12,"));
    folder.run("report low.csv --out low").code(1).stderr(contains("at most 12 queens, but OEIS A068940 has 13"));
    folder.refuses("merge low.csv runs.csv --out both.csv", 1, "conflicting answers for latin3d 5");
}
