//! Limits hold from the first byte that is read, and a row says which limit it met.

use std::process::Stdio;

use itertools::Itertools;
use predicates::str::contains;

use super::eventually;
use crate::support::Folder;

#[test]
fn a_timeout_ends_the_wait_for_a_pipe_that_never_closes() {
    let folder = Folder::new();
    for (command, code) in [
        ("solve -", 0),
        ("count queens 8 --given -", 3),
        ("list -", 3),
        ("estimate -", 1),
        ("sweep --files - --out runs.csv", 1),
    ] {
        let mut run = folder.command(&format!("{command} --timeout 0.1"));
        let mut run = run.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the timeout has ended it", || run.try_wait().unwrap().is_some());
        assert_eq!(run.wait().unwrap().code(), Some(code), "{command}");
    }
}

#[test]
fn a_file_that_is_too_large_to_read_is_a_memout() {
    let folder = Folder::new();
    folder.write("big.cnf", format!("p cnf 3 9000000\n{}", "1 -2 3 0\n".repeat(9_000_000)));
    // The cap leaves room for the limit, and none for the parsed file.
    let limited = |command: &str| folder.run_under("ulimit -d 250000", &format!("{command} --memory 50M"));
    limited("solve big.cnf").code(0).stdout(contains("memout"));
    limited("sweep big.cnf --out runs.csv").code(0);
    assert_eq!(folder.column("runs.csv", "reason"), ["memout"]);
}

#[test]
fn a_worker_shows_the_solutions_of_a_file_as_this_process_does() {
    let folder = Folder::new();
    folder.write("a.dlx", b"a b | x\nx\na x:\xe9\nb\na b\n").write("a.cnf", "c p show 1 2 0\np cnf 3 1\n1 2 3 0\n");
    for (command, file) in ["solve", "list", "list --json"].into_iter().cartesian_product(["a.dlx", "a.cnf"]) {
        let input = std::fs::read(folder.path(file)).unwrap();
        let [here, there] = ["", "--timeout 600"]
            .map(|limit| folder.run_with_input(&format!("{command} - {limit}"), &input[..]).get_output().clone());
        assert!(here == there && !here.stdout.is_empty(), "{here:?} {there:?}");
    }
    let [here, there] = ["", "--timeout 600"].map(|limit| folder.json(&format!("solve a.dlx {limit}"), 10));
    assert_eq!([&here["solution"], &here["notes"]], [&there["solution"], &there["notes"]]);
    assert_eq!(here["notes"].as_array().unwrap().len(), 1);
}

#[test]
fn an_estimate_keeps_to_its_timeout_before_its_first_sample() {
    Folder::new().run("estimate queens 600 --timeout 0.1 --samples 2").code(3).stdout(contains("more than"));
}

#[test]
fn a_memout_records_the_limit_in_force_and_is_repeated_with_more() {
    let folder = Folder::new();
    let sweep = "sweep queens --n 700 --backend varisat --out runs.csv";
    for (mib, rows) in [(1000, 1), (1000, 1), (900, 1), (1100, 2)] {
        folder.run_under(&format!("ulimit -v {}", mib * 1024), sweep).code(0);
        assert_eq!(folder.column("runs.csv", "memory_mib"), ["1000", "1100"][..rows]);
    }
}

#[test]
fn a_run_that_was_suspended_or_killed_says_so_and_is_repeated() {
    for (mishap, reason, words) in [
        ("kill -STOP $PPID; sleep 1.1; kill -CONT $PPID", "interrupted", "suspended"),
        ("kill -STOP $PPID", "interrupted", "suspended"),
        ("kill -KILL $PPID", "error", "SIGKILL"),
    ] {
        let folder = Folder::new();
        let script = format!("test -e once || {{ touch once; {mishap}; sleep 600; }}; echo 's UNSATISFIABLE'; exit 20");
        let sweep = format!("sweep queens --n 3 {} --timeout 1 --out runs.csv", folder.solver(&script));
        folder.run(&sweep).code(1).stderr(contains(words));
        folder.output(&sweep, 0);
        assert_eq!(folder.column("runs.csv", "reason"), [reason, "done"]);
    }
}

#[test]
fn the_cost_of_a_completion_follows_its_open_cells() {
    let folder = Folder::new();
    for (instance, open) in
        [("queens 10000", 1), ("toroidal 10001", 3), ("slater 9000", 2), ("shen 3000", 0), ("latin3d 121", 40)]
    {
        folder.output(&format!("solve {instance} -o all.txt"), 10);
        folder.write("given.txt", folder.read("all.txt").lines().skip(open).join("\n"));
        for backend in ["auto", "varisat", "dlx"] {
            let count = format!("count {instance} --given given.txt --backend {backend} --memory 200M");
            assert_eq!(folder.output(&count, 0), "1\n", "{count}");
        }
    }
}
