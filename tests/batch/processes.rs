//! Outside solvers that misbehave, limits on a process tree, and drivers that are killed.

use std::process::{Child, Command, Stdio};

use super::eventually;
use crate::support::{Folder, Row};

/// Ignores SIGTERM, and has one child in its process group and one that has left it.
const STUBBORN: &str = "trap '' TERM INT\nsleep 600 & a=$!\nperl -e 'setpgrp; sleep 600' & b=$!\necho $PPID $$ $a $b > draft; mv draft pids\nwait";

const GIVES_UP: &str = "echo s UNKNOWN";

fn is_running(pid: &str) -> bool {
    let signalled =
        Command::new("sh").args(["-c", "kill -0 $0", pid]).stderr(Stdio::null()).status().unwrap().success();
    // A zombie has ended, though a container's first process may never collect it.
    signalled && !std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
}

fn nothing_is_left(folder: &Folder) {
    let pids = folder.read("pids");
    assert_eq!(pids.split_whitespace().count(), 4);
    eventually("the worker and the solver are gone", || !pids.split_whitespace().any(is_running));
}

fn signal(child: &Child, name: &str) {
    assert!(
        Command::new("sh").args(["-c", "kill -s $0 $1", name, &child.id().to_string()]).status().unwrap().success()
    );
}

/// The one row of a sweep of 1 queen on a stand-in solver.
fn row_of(solver: &str, options: &str, code: i32) -> Row {
    let folder = Folder::new();
    folder.run(&format!("sweep queens --n 1 {} --out runs.csv {options}", folder.solver(solver))).code(code);
    folder.rows("runs.csv").remove(0)
}

#[test]
fn a_solver_that_floods_both_streams_still_gives_its_answer() {
    let flood = "yes 'c chatter' | head -c 1000000";
    let row = row_of(&format!("echo 's SATISFIABLE'; echo 'v 1 0'; {flood}; {flood} >&2; sleep 600 & exit 10"), "", 0);
    assert_eq!([&row["status"], &row["evidence"]], ["sat", "witness"]);
}

#[test]
fn an_outside_unsat_is_only_claimed() {
    let folder = Folder::new();
    let solver = folder.solver("echo 's UNSATISFIABLE'; exit 20");
    assert_eq!(folder.json(&format!("solve queens 3 {solver}"), 20)["evidence"], "claimed");
}

#[test]
fn a_broken_solver_never_gives_unsat() {
    for (solver, reason) in [
        ("exit 0", "error"),
        ("echo 'c UNSATISFIABLE'", "error"),
        ("echo 's INDETERMINATE'; exit 15", "done"),
        ("echo INDETERMINATE", "done"),
        ("echo UNSATISFIABLE; exit 15", "error"),
        ("echo 'c UNKNOWN'", "done"),
        ("exit 20", "error"),
        ("kill -SEGV $$", "error"),
        ("echo 's UNSATISFIABLE'; kill -KILL $$", "error"),
        ("echo 's SATISFIABLE'; echo 'v 1 0'; exit 20", "error"),
        ("echo 's UNSATISFIABLE'; exit 10", "error"),
        ("echo 's SATISFIABLE'; echo 's UNSATISFIABLE'; exit 20", "error"),
        ("echo 's SATISFIABLE'; echo 'v -1 0'; exit 10", "error"),
        ("echo 's SATISFIABLE'; echo 'v 1 7 0'; exit 10", "error"),
        ("kill -KILL $PPID", "error"),
    ] {
        let row = row_of(solver, "", i32::from(reason == "error"));
        assert_eq!([&row["status"], &row["reason"], &row["evidence"]], ["unknown", reason, ""], "{solver}");
    }
}

#[test]
fn a_solver_may_answer_as_minisat_does() {
    let folder = Folder::new();
    let solver = folder.solver("echo UNSATISFIABLE; exit 20");
    assert_eq!(folder.json(&format!("solve queens 3 {solver}"), 20)["evidence"], "claimed");

    folder.solver("#!/bin/sh\necho SATISFIABLE; [ -z \"$2\" ] || printf 'SAT\\n1 0\\n' > \"$2\"; exit 10");
    std::fs::copy(folder.path("solver.sh"), folder.path("minisat")).unwrap();
    for command in ["sh solver.sh {cnf} {model}", "./minisat"] {
        assert_eq!(folder.json(&format!("solve queens 1 --solver 'fake={command}'"), 10)["evidence"], "witness");
    }
    folder.refuses(&format!("solve queens 1 {solver}"), 1, "printed no whole model");
    folder.refuses(&format!("solve queens 1 {}", folder.solver("echo s SATISFIABLE; echo v -1 0")), 1, "false model");
}

#[test]
fn a_part_that_a_solver_gave_up_on_can_be_split_again() {
    let folder = Folder::new();
    let solver = folder.solver("if [ -e once ]; then echo s UNSATISFIABLE; else touch once; echo s UNKNOWN; fi");
    let sweep = |parts| folder.run(&format!("sweep slater --n 6 {solver} --split {parts} --out runs.csv"));
    sweep(2);
    assert_eq!(folder.column("runs.csv", "status"), ["unknown", "unsat"]);
    sweep(4).success().stdout(predicates::str::contains("slater 6: unsat"));
    assert_eq!(folder.column("runs.csv", "part"), ["0", "1", "0", "2"]);
}

#[test]
fn a_solver_is_run_without_a_shell() {
    let folder = Folder::new();
    folder.write("solver.sh", "printf '%s\\n' \"$@\" > arguments; echo s UNKNOWN");
    folder.output(
        "solve queens 1 --seed 7 --solver 'fake=sh solver.sh \"a b\" $(touch ran); --seed={seed} {cnf} last'",
        0,
    );
    let arguments = folder.read("arguments");
    assert!(
        arguments.starts_with("a b\n$(touch\nran);\n--seed=7\n") && arguments.ends_with(".cnf\nlast\n"),
        "{arguments}"
    );
    folder.refuses("sweep queens --n 1 --solver x=no-such-solver --out runs.csv", 1, "no-such-solver");
}

#[test]
fn a_timeout_leaves_no_process_behind() {
    let folder = Folder::new();
    folder.output(&format!("sweep queens --n 4 {} --timeout 2 --out runs.csv", folder.solver(STUBBORN)), 0);
    assert_eq!(folder.column("runs.csv", "reason"), ["timeout"]);
    nothing_is_left(&folder);
}

#[test]
fn no_worker_outlives_a_driver_that_is_interrupted_terminated_or_killed() {
    for (name, code) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let folder = Folder::new();
        let sweep = format!("sweep queens --n 4..5 {} --out runs.csv", folder.solver(STUBBORN));
        let mut driver = folder.command(&sweep).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the solver runs", || folder.path("pids").exists());
        folder.refuses(&sweep, 1, "another klarner is writing");
        folder.refuses("merge runs.csv --out runs.csv", 1, "another klarner is writing");
        signal(&driver, name);
        assert_eq!(driver.wait().unwrap().code(), code);
        nothing_is_left(&folder);
        assert_eq!(folder.column("runs.csv", "reason"), code.iter().map(|_| "interrupted").collect::<Vec<_>>());

        folder.solver(GIVES_UP);
        folder.output(&sweep, 0);
        assert_eq!(folder.column("runs.csv", "reason").iter().filter(|reason| *reason == "done").count(), 2);
    }
}

/// A process that holds about this many MB for some seconds.
fn hog(megabytes: u32, seconds: u32) -> String {
    format!("perl -e '$x = \"a\"; $x x= {megabytes}e6; sleep {seconds}'")
}

#[test]
fn each_row_has_its_own_peak_memory() {
    let folder = Folder::new();
    let solver = folder.solver(&format!("if [ ! -e once ]; then touch once; {}; fi; {GIVES_UP}", hog(100, 0)));
    folder.output(&format!("sweep queens --n 4..5 {solver} --out runs.csv"), 0);
    let peaks: Vec<f64> = folder.column("runs.csv", "peak_mib").iter().map(|peak| peak.parse().unwrap()).collect();
    assert!(peaks[0] > 90.0 && peaks[1] < 40.0, "{peaks:?}");
}

#[test]
fn the_memory_limit_covers_the_whole_tree() {
    let row = row_of(&format!("{0} & {0} & {0} & wait", hog(50, 600)), "--memory 140M", 0);
    assert_eq!([&row["status"], &row["reason"]], ["unknown", "memout"]);
}

#[test]
fn the_cpu_time_of_a_solver_counts_even_when_it_is_killed() {
    let folder = Folder::new();
    let solver = folder.solver("perl -e '1 while (times)[0] < 0.3; open F, \">busy\"; close F; sleep 600'");
    let mut driver = folder
        .command(&format!("sweep queens --n 4 {solver} --out runs.csv"))
        .stderr(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the solver has used its time", || folder.path("busy").exists());
    signal(&driver, "TERM");
    driver.wait().unwrap();
    assert!(folder.column("runs.csv", "cpu_s")[0].parse::<f64>().unwrap() >= 0.29);
}
