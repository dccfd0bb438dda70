//! The system's limits and signals, other people's habits, and the rough edges of the command line.

use std::process::Stdio;

use predicates::prelude::*;
use predicates::str::contains;

use super::eventually;
use crate::support::Folder;

#[test]
fn a_limit_on_cpu_time_interrupts_a_run_and_memory_is_not_blamed() {
    let folder = Folder::new();
    for (number, limit) in ["ulimit -S -t 1", "ulimit -t 1"].into_iter().enumerate() {
        let sweep = format!("sweep queens --n 24 --mode count --out {number}.csv");
        folder.run_under(&format!("ulimit -c 0; {limit}"), &sweep).code(1).stderr(contains("limit on CPU time"));
        assert_eq!(folder.column(&format!("{number}.csv"), "reason"), ["interrupted"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn pages_that_a_solvers_processes_share_count_once() {
    let folder = Folder::new();
    let solver = folder.solver("table=$(head -c 20000000 /dev/zero | tr '\\0' x)\nfor _ in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 1; :) & done; wait; echo 's UNSATISFIABLE'");
    folder.output(&format!("solve queens 3 {solver} --memory 200M"), 20);
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_z_suspends_the_worker_too() {
    let folder = Folder::new();
    let mut driver = folder.command("count queens 24 --threads 1 --timeout 600").stderr(Stdio::null()).spawn().unwrap();
    let pid = driver.id();
    let worker = || std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap().trim().to_owned();
    let threads = || std::fs::read_dir(format!("/proc/{}/task", worker())).map_or(0, Iterator::count);
    eventually("the worker searches", || !worker().is_empty() && threads() > 3);
    let is_stopped = || std::fs::read_to_string(format!("/proc/{}/stat", worker())).unwrap().contains(") T ");
    let signal = |name| {
        assert!(
            std::process::Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success()
        )
    };
    signal("TSTP");
    eventually("the worker is suspended", is_stopped);
    eventually("the worker goes on", || {
        signal("CONT");
        !is_stopped()
    });
    signal("TERM");
    assert_eq!(driver.wait().unwrap().code(), Some(143));
}

#[test]
fn a_plan_draws_no_note_on_what_works_somewhere_in_it() {
    let folder = Folder::new();
    folder.solver("echo 's UNSATISFIABLE'; exit 20");
    let plan = "out = 'runs.csv'\ntimeout = 01:30:00\nsolvers = { mine = 'sh solver.sh' }\nproblems = 'queens'\nn = 3\n\
        [[sweep]]\nbackends = ['mine', 'cover']\nencodings = ['pairwise', 'product']\nseeds = '1..2'\n[[sweep]]\nbackends = 'dlx'";
    folder.write("plan.toml", plan).run("sweep --plan plan.toml").code(0).stderr(contains("note").not());
    assert_eq!(folder.column("runs.csv", "timeout_s")[0], "5400");
    folder.run("solve queens 8 --ledger other.csv").code(10).stderr("");
}

#[test]
fn headlines_and_refusals_name_the_real_thing() {
    let folder = Folder::new();
    folder.write("rows.txt", "1 1\n1 2\n1 3\n1 4\n").write("mine.dlx", "a b\na\nb\n").write("one.txt", "2 1\n");
    folder.run("count kings 4 --queens 4").stderr(contains("kings 4 with 4 kings: sat"));
    folder.run("count mine.dlx").stderr(contains("mine.dlx: sat"));
    folder.run("count queens 4 --given one.txt").stderr(contains("queens 4, given (2, 1): sat"));
    folder.run("count queens 4 --blocked rows.txt").stdout("0\n").stderr(contains("--queens K"));
    folder.run("solve queens 300 --queens 301").code(20).stderr(contains("300 lines"));
    folder.refuses("count mine.dlx --orbits", 2, "a file does not state its symmetries");
    folder.write("mine.cnf", "p cnf 1 0\n").refuses("draw mine.cnf one.txt -o a.svg", 2, "no board to draw");
    folder.refuses("count queens 4 --out a.csv", 2, "--ledger");
    folder.refuses("count queens 4 --timeout 30:00", 2, "00:30:00");
    folder
        .run("estimate queens 6 --samples 8")
        .code(0)
        .stdout(contains("search: exactly").and(contains("solutions: exactly 4")));
    folder.run("estimate reflecting 40 --seconds 1").code(3).stdout(contains("more than"));
}

#[test]
fn the_totals_of_files_come_in_order_of_n_and_compare_scores_those_with_runs_in_common() {
    let folder = Folder::new();
    (1..=5).for_each(|n| _ = folder.write(&format!("f-{n}.dlx"), "a\n".repeat(n + 1)));
    let totals = folder.output("sweep --files f-{n}.dlx --n 1..4 --mode count --backend cover,dlx --out runs.csv", 0);
    assert_eq!(totals.lines().map(|line| &line[..3]).collect::<Vec<_>>(), ["f 1", "f 2", "f 3", "f 4"]);
    folder.output("sweep --files f-{n}.dlx --n 5 --mode count --out runs.csv", 0);
    let found = folder.json("compare runs.csv", 0);
    assert_eq!(found[0]["scores"].as_array().unwrap().len(), 2);
    assert!(found[0]["notes"].to_string().contains("in common: auto"), "{found}");
}
