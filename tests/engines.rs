//! The engines and their turns through the public interface, against dlx-rs and published counts.

use std::ops::ControlFlow;

use crate::support::Folder;
use itertools::{Itertools, iproduct};
use klarner::{Cell, ErrorKind, Instance, Part, Problem, Settings, Solution, Status, Variant};
use predicates::str::contains;

const ENGINES: [&str; 3] = ["cover", "memo", "bitboard"];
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
fn the_engines_find_the_solutions_of_dlx_rs() {
    for (problem, largest) in FLAT {
        (1..=largest).for_each(|n| assert_engines_agree_with_dlx(&instance(problem, n)));
    }
}

#[test]
fn the_engines_honour_given_and_blocked_cells() {
    for (problem, n) in FLAT {
        let all = solutions(&instance(problem, n), &Settings::on("dlx"));
        let [first, last] = [&all[0], &all[all.len() - 1]].map(|solution| solution.cells().unwrap());
        for (given, blocked) in [(&first[1..2], &[][..]), (&[], &last[..3]), (&first[..1], &last[2..4]), (first, first)]
        {
            assert_engines_agree_with_dlx(&Instance::with_cells(problem, n, given, blocked).unwrap());
        }
    }
    let two_given = Instance::with_cells(Problem::Queens, 8, &[Cell::flat(4, 2), Cell::flat(5, 4)], &[]).unwrap();
    assert_eq!(ENGINES.map(|engine| count(&two_given, &Settings::on(engine))), [2, 2, 2]);
}

#[test]
fn parts_add_up_to_the_published_counts() {
    let published = [
        ("bitboard", Problem::Queens, 13, 73_712),
        ("bitboard", Problem::Toroidal, 17, 140_692),
        ("bitboard", Problem::Toroidal, 15, 0),
        ("bitboard", Problem::Slater, 14, 3178),
        ("bitboard", Problem::Shen, 10, 99_114),
        ("halves", Problem::Queens, 15, 2_279_184),
        ("halves", Problem::Reflecting, 14, 3178),
        ("halves", Problem::Shen, 12, 8_551_800),
        ("cover", Problem::Reflecting, 14, 3178),
        ("memo", Problem::Reflecting, 12, 496),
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

/// With over 256 lower bounds, the parts are those that dancing cells have always made.
#[test]
fn multi_keeps_the_parts_of_a_wide_matrix() {
    let (twice, once) = ((0..7).map(|item| format!("i{item}")), (0..260).map(|item| format!("p{item}")));
    let items = twice.clone().map(|item| format!("2|{item}")).chain(once.clone()).join(" ");
    let options =
        twice.clone().array_combinations().map(|[a, b]| format!("{a} {b}")).chain(twice).chain(once).join("\n");
    let file = Instance::from_text(&format!("{items}\n{options}\n")).unwrap();
    let counts = [None, Some(0), Some(1), Some(2)].map(|index| {
        let mut settings = Settings::on("multi");
        settings.part = index.map(|index| Part::new(index, 3).unwrap());
        count(&file, &settings)
    });
    assert_eq!(counts, [6912, 2306, 2303, 2303]);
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
        ("halves", instance(Problem::Queens, 32), "31 rows"),
        ("halves", instance(Problem::Toroidal, 13), "two colours"),
        ("halves", instance(Problem::Shen, 25), "n = 24"),
        ("halves", Instance::with_cells(Problem::Shen, 6, &[Cell::flat(1, 2)], &[]).unwrap(), "no given or blocked"),
        ("cover", Instance::from_text("p cnf 1 1\n1 0\n").unwrap(), "exact cover"),
    ];
    for (engine, instance, reason) in refused {
        let error = klarner::count(&instance, &Settings::on(engine)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn auto_counts_a_whole_board_on_the_quickest_engine_and_keeps_the_parts_that_it_has_always_had() {
    let folder = Folder::new();
    for (job, engine) in [
        ("queens 16", "halves"),
        ("queens 10", "bitboard"),
        ("reflecting 17", "bitboard"),
        ("semi-queens 13", "halves"),
        ("shen 12", "halves"),
        ("shen 12 --part 0/10", "bitboard"),
        ("superqueens 12", "bitboard"),
        ("empresses 6", "cover"),
        ("queens 16 --part 0/1000", "bitboard"),
        ("semi-queens 13 --part 0/10000", "cover"),
    ] {
        assert_eq!(folder.json(&format!("count {job}"), 0)["backend_used"], engine, "{job}");
    }
}

#[test]
fn a_queen_written_as_a_variant_walks_the_tree_of_the_built_in_one() {
    for (problem, edges) in [(Problem::Queens, "'plain', 'plain'"), (Problem::Toroidal, "'wrap', 'wrap'")] {
        let variant: Variant = format!("dimensions = 2\nmoves = ['queen']\nedges = [{edges}]").parse().unwrap();
        let [written, built_in] = [Instance::of_variant(&variant, 11).unwrap(), instance(problem, 11)]
            .map(|instance| klarner::count(&instance, &Settings::on("bitboard")).unwrap());
        assert_eq!((written.count(), written.nodes()), (built_in.count(), built_in.nodes()));
    }
}

#[test]
fn halves_leaves_threads_idle_rather_than_pass_its_memory() {
    let folder = Folder::new();
    assert_eq!(folder.output("count queens 15 --backend halves --threads 64 --memory 60M", 0), "2279184\n");
    folder.refuses("count queens 28 --backend halves --memory 60M", 1, "the memory limit is");
}

/// The ways to lay dominoes on a box, less the squares that are `missing`.
fn dominoes(rows: i32, columns: i32, missing: &[(i32, i32)]) -> String {
    let squares = iproduct!(0..rows, 0..columns).filter(|square| !missing.contains(square)).collect_vec();
    let name = |&(row, column): &(i32, i32)| format!("{row}.{column}");
    let pairs = iproduct!(&squares, [(0, 1), (1, 0)])
        .map(|(&(row, column), (down, right))| [(row, column), (row + down, column + right)]);
    let options = pairs.filter(|pair| squares.contains(&pair[1])).map(|pair| pair.iter().map(name).join(" "));
    format!("{}\n{}\n", squares.iter().map(name).join(" "), { options }.join("\n"))
}

#[test]
fn auto_lets_memo_count_where_it_pays_and_the_row_says_so() {
    let folder = Folder::new();
    folder.write("large.dlx", dominoes(14, 14, &[])).write("small.dlx", dominoes(4, 4, &[]));
    folder.output("sweep --files large.dlx small.dlx --mode count --threads 2 --repetitions 2 --out runs.csv", 0);
    let rows = folder.rows("runs.csv");
    let answers = rows.iter().map(|row| ["backend_used", "count", "nodes"].map(|column| row[column].as_str()));
    let answers = answers.unique().map(|[backend, count, _]| [backend, count]).sorted().collect_vec();
    assert_eq!(answers, [["cover", "36"], ["memo", "112202208776036178000000"]]);
    // Parts are those of `cover`, whatever else could count them.
    assert_eq!(folder.json("count small.dlx --part 0/2", 0)["split_id"], "cover-v1-prefix-v1");
}

#[test]
fn auto_lets_memo_go_first_where_most_moves_are_forced() {
    // A ring has two ways to be paired off, and after the first move each is forced.
    let names = (0..200).map(|place| format!("p{place}")).collect_vec();
    let options = names.iter().circular_tuple_windows().map(|(a, b)| format!("{a} {b}")).join("\n");
    let ring = Instance::from_text(&format!("{}\n{options}\n", names.join(" "))).unwrap();
    let outcome = klarner::count(&ring, &Settings::default()).unwrap();
    assert_eq!((outcome.count(), outcome.backend_used()), (Some("2"), "memo"));
}

#[test]
#[cfg(feature = "cadical")]
fn auto_lets_cadical_refute_what_cover_cannot_and_runs_repeat() {
    // Two squares of one colour are missing, which a search without memory finds out only at the very end.
    let instance = Instance::from_text(&dominoes(6, 30, &[(0, 0), (5, 29)])).unwrap();
    let solve = |threads| {
        let mut settings = Settings::default();
        settings.threads = threads;
        let outcome = klarner::solve(&instance, &settings).unwrap();
        assert_eq!((outcome.status(), outcome.backend_used()), (Status::Unsat, "cadical"));
        outcome.nodes().unwrap()
    };
    assert_eq!(solve(1), solve(3));
}

#[test]
#[cfg(feature = "cadical")]
fn cadical_is_refused_and_passed_over_in_a_process_that_has_one_of_its_variables() {
    let formula = Instance::from_text("p cnf 2 2\n1 2 0\n-1 0\n").unwrap();
    let by_auto = klarner::solve(&formula, &Settings::default()).unwrap();
    if std::env::var_os("CADICAL_RESTART").is_some() {
        let refusal = klarner::solve(&formula, &Settings::on("cadical")).unwrap_err();
        assert!(refusal.kind() == ErrorKind::Unsupported && refusal.to_string().contains("CADICAL_RESTART"));
        return assert_eq!(by_auto.backend_used(), "varisat");
    }
    assert_eq!(by_auto.backend_used(), "cadical");
    // No test can safely set a variable of its own process, so this one runs itself again.
    let mut again = assert_cmd::Command::new(std::env::current_exe().unwrap());
    again.arg("cadical_is_refused_and_passed_over").env("CADICAL_RESTART", "0");
    again.assert().success().stdout(contains("1 passed"));
}

#[test]
fn an_outside_solver_may_end_as_clasp_does_and_minisat_may_stand_behind_another_program() {
    let folder = Folder::new();
    for (script, code) in [
        ("echo s SATISFIABLE; echo v 1 0; exit 30", 10),
        ("echo s SATISFIABLE; echo v 1 0; exit 11", 10),
        ("echo s SATISFIABLE; echo v -1 0; exit 30", 1),
        ("echo s UNSATISFIABLE; exit 30", 1),
        ("echo s UNSATISFIABLE; exit 1", 1),
        ("exit 1", 1),
    ] {
        folder.run(&format!("solve queens 1 {}", folder.solver(script))).code(code);
    }
    let found = folder.json(&format!("solve queens 1 {}", folder.solver("echo s UNKNOWN; exit 1")), 0);
    assert_eq!([&found["status"], &found["reason"]], ["unknown", "done"]);

    folder.solver("#!/bin/sh\necho SATISFIABLE; printf 'SAT\\n1 0\\n' > \"$2\"; exit 10");
    std::fs::rename(folder.path("solver.sh"), folder.path("glucose")).unwrap();
    folder.run("solve queens 1 --solver 'mine=env A=1 nice -n 1 ./glucose'").code(10);
    folder.solver("[ $# = 3 ] && echo s SATISFIABLE && echo v 1 0");
    folder.run("solve queens 1 --solver 'mine=sh solver.sh --preset presets/minisat'").code(10);
}

#[test]
fn auto_goes_past_layers_only_to_find_one_cube_of_a_larger_order() {
    let folder = Folder::new();
    assert_eq!(folder.json("solve latin3d 26 --timeout 2", 0)["backend_used"], "cover");
    folder.refuses("solve latin3d 26 --backend layers", 1, "its limit is n = 24");
}

#[test]
fn vectors_are_chosen_by_flag_or_variable_and_recorded_and_change_no_result() {
    let folder = Folder::new();
    let halves = "queens 12 --backend halves";
    for job in [
        "latin3d 11",
        "reflecting 12",
        "shen 8",
        "superqueens 12",
        halves,
        "queens 9 --backend cover",
        "queens 8 --backend memo",
    ] {
        let [usual, portable] = ["", "--vectors portable"].map(|flag| folder.json(&format!("count {job} {flag}"), 0));
        assert!(usual["vectors"].is_string() && portable["vectors"] == "portable", "{usual} {portable}");
        ["count", "nodes", "details"].iter().for_each(|&field| assert_eq!(usual[field], portable[field], "{job}"));
    }
    let with_variable = |command: &str, value: &str| {
        assert_cmd::Command::from(folder.command(command)).env("KLARNER_VECTORS", value).assert()
    };
    with_variable("sweep queens --n 6 --mode count --out runs.csv", "portable").success();
    for _ in 0..2 {
        folder.output("sweep queens --n 6 --mode count --backend auto,dlx --vectors portable --out runs.csv", 0);
    }
    assert!(folder.column("runs.csv", "cpu")[0].ends_with(" (portable)"));
    assert_eq!(folder.column("runs.csv", "vectors"), ["", "portable", ""]);
    with_variable("count queens 6", "neon").code(2).stderr(contains("KLARNER_VECTORS")).stderr(contains("avx2"));
    folder.run("count queens 6 --backend dlx --vectors portable").stderr(contains("--vectors portable has no effect"));
}
