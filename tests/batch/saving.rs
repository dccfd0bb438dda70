//! `solve` and `count` with `--ledger`, and what a long command says while it runs.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use itertools::Itertools;
use predicates::str::contains;

use super::eventually;
use crate::support::Folder;

/// Each part of a ledger as (I, K).
fn parts(folder: &Folder) -> Vec<(u64, u64)> {
    let number = |cell: &String, whole| cell.parse().unwrap_or(whole);
    folder.rows("runs.csv").iter().map(|row| (number(&row["part"], 0), number(&row["parts"], 1))).collect()
}

#[test]
fn a_count_that_is_killed_again_and_again_repeats_no_finished_part() {
    let folder = Folder::new();
    // The pause makes any machine split it.
    let solver = folder.solver("test -e once || { touch once; sleep 600; }; exec \"$KLARNER\" solve --json \"$1\" | sed -E 's/.*\"solution\":\\[([^]]*)\\].*/s SATISFIABLE\\nv \\1 0/; s/^\\{.*/s UNSATISFIABLE/; s/,/ /g'");
    let count = format!("count queens 6 {solver} --ledger runs.csv");
    let start = || {
        folder
            .command(&count)
            .env("KLARNER", env!("CARGO_BIN_EXE_klarner"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let rows = || std::fs::read_to_string(folder.path("runs.csv")).unwrap_or_default().lines().count();
    let mut run = start();
    eventually("the whole search is under way", || rows() == 1);
    for _ in 0..3 {
        let before = rows();
        eventually("a part is saved", || rows() > before || run.try_wait().unwrap().is_some());
        let _ = run.kill();
        run.wait().unwrap();
        run = start();
    }
    assert_eq!(run.wait_with_output().unwrap().stdout, b"4\n");
    let parts = parts(&folder);
    assert!(parts.len() > 2 && parts.iter().map(|&(_, of)| 1.0 / of as f64).sum::<f64>() == 1.0, "{parts:?}");
    assert!(parts.iter().array_combinations().all(|[(i, k), (j, l)]| i % k.min(l) != j % k.min(l)), "{parts:?}");
}

#[test]
fn it_takes_up_the_parts_of_a_sweep_whatever_their_threads() {
    let folder = Folder::new();
    folder.output("sweep queens --n 10 --mode count --part 0/12,5/12,1/4 --out runs.csv", 0);
    let found = folder.json("count queens 10 --ledger runs.csv --threads 2", 0);
    assert_eq!([&found["count"], &found["evidence"]], ["724", "exhaustive"]);
    let rows = parts(&folder).len();
    assert_eq!(folder.output("count queens 10 --ledger runs.csv", 0), "724\n");
    assert_eq!(parts(&folder).len(), rows);
    assert_eq!(folder.output("count queens 10 --orbits --ledger runs.csv", 0), "92\n");
}

#[test]
fn a_solution_is_read_back_and_verified_or_else_found_again() {
    let folder = Folder::new();
    let solve = || folder.output("solve reflecting 20 --ledger runs.csv", 10);
    let first = solve();
    assert_eq!((solve(), parts(&folder).len()), (first.clone(), 1));
    folder.write(&folder.column("runs.csv", "solution")[0], "1 1\n2 2\n");
    assert_eq!((solve(), parts(&folder).len()), (first, 2));

    folder.write("a.dlx", "a b\na\nb\n").output("solve a.dlx --ledger runs.csv -o cover.txt", 10);
    assert_eq!(folder.read("cover.txt"), "a\nb\n");
    folder
        .run("solve slater 6 --certify --ledger runs.csv")
        .code(20)
        .stdout(contains("lrat"))
        .stderr(contains("cannot be split"));
    folder.refuses("solve queens 8 --ledger new.csv --out new.csv", 2, "two files");
}

/// Its parts would never end.
#[test]
fn a_count_that_gains_from_its_cache_is_not_given_up_for_parts() {
    let folder = Folder::new();
    let cells = || (0..17).cartesian_product(0..18);
    let right = cells().filter(|&(_, j)| j < 17).map(|(i, j)| format!("c{i}_{j} c{i}_{}\n", j + 1));
    let down = cells().filter(|&(i, _)| i < 16).map(|(i, j)| format!("c{i}_{j} c{}_{j}\n", i + 1));
    folder.write("tiles.dlx", cells().map(|(i, j)| format!("c{i}_{j} ")).join("") + "\n" + &right.chain(down).join(""));
    let mut run =
        folder.command("count tiles.dlx --threads 1 --ledger runs.csv").stdout(Stdio::null()).spawn().unwrap();
    eventually("the count ends", || run.try_wait().unwrap().is_some());
    assert_eq!(folder.column("runs.csv", "backend_used").last().unwrap(), "memo");
}

#[test]
fn a_slow_solve_takes_turns_with_its_parts_and_they_may_answer() {
    let folder = Folder::new();
    folder.write("corner.txt", "1 1\n");
    // The solver follows the seed, so it might restart. On the whole problem it never ends.
    folder.solver("test -e once || { touch once; sleep 600; }; echo 's UNSATISFIABLE'");
    let solve = "solve queens 7 --blocked corner.txt --solver 'fake=sh solver.sh {seed}' --ledger runs.csv";
    folder.run(solve).code(20).stdout(contains("unsat (fake, claimed)"));
    assert!(parts(&folder).len() > 1 && parts(&folder).iter().map(|&(_, of)| 1.0 / of as f64).sum::<f64>() == 1.0);
}

#[test]
fn a_timeout_is_for_all_parts_together_and_gives_no_count() {
    let folder = Folder::new();
    folder
        .run("count queens 24 --ledger runs.csv --timeout 0.5")
        .code(3)
        .stdout("unknown\n")
        .stderr(contains("goes on from there"));
}

#[test]
fn a_log_gets_a_timed_line_with_the_share_done() {
    let folder = Folder::new();
    let commands = ["count queens 21 --threads 1", "sweep queens --n 21 --mode count --split 2 --out runs.csv"];
    let runs =
        commands.map(|command| folder.command(command).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    for mut run in runs {
        let line = BufReader::new(run.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap)
            .take(4)
            .find(|line| line.contains(" left"));
        run.kill().unwrap();
        run.wait().unwrap();
        let line = line.unwrap();
        assert!(
            line.starts_with("[00:0") && line.contains("count queens 21") && line.contains("% done, about "),
            "{line}"
        );
    }
}
