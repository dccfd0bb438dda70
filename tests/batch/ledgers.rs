//! Appending to a ledger, and resuming from it.

use std::process::Stdio;
use std::time::Duration;

use itertools::Itertools;
use predicates::str::contains;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::eventually;
use crate::support::Folder;

const SWEEP: &str = "sweep queens --n 4..6 --backend dlx --mode count --out runs.csv";

#[test]
fn a_row_holds_its_answer_its_costs_and_its_saved_solution() {
    let folder = Folder::new();
    folder.output("sweep slater --n 5..6 --out deep/runs.csv", 0);
    let rows = folder.rows("deep/runs.csv");
    assert_eq!(
        rows.iter().map(|row| [&row["status"], &row["evidence"]]).collect_vec(),
        [["sat", "witness"], ["unsat", "exhaustive"]]
    );
    for column in [
        "backend_used",
        "wall_s",
        "cpu_s",
        "peak_mib",
        "solve_s",
        "instance_sha256",
        "build",
        "cpu",
        "started",
        "format",
    ] {
        assert_ne!(rows[0][column], "", "{column}");
    }
    folder.output(&format!("verify board slater deep/{}", rows[0]["solution"]), 0);
}

#[test]
fn the_same_command_adds_nothing_and_another_option_is_another_run() {
    let folder = Folder::new();
    folder.output(SWEEP, 0);
    let first = folder.read("runs.csv");
    folder.output(&format!("{SWEEP} --timeout 600 --jobs 2"), 0);
    assert_eq!(folder.read("runs.csv"), first);
    folder.write("corner", "1 1");
    for (more, option) in
        (2..).zip(["--seed 1", "--symmetry off", "--threads 2", "--repetitions 2", "--blocked corner", "--orbits"])
    {
        folder.output(&format!("{SWEEP} {option}"), 0);
        assert_eq!(folder.rows("runs.csv").len(), 3 * more, "{option}");
    }
    assert!(folder.read("runs.csv").starts_with(&first));
}

#[test]
fn a_ledger_cut_at_any_byte_resumes_with_no_glued_or_doubled_row() {
    let folder = Folder::new();
    folder.output(SWEEP, 0);
    let whole = folder.read("runs.csv");
    let last_row = whole.trim_end().rfind('\n').unwrap();
    for cut in (0..whole.len()).step_by(37).chain(last_row - 2..last_row + 3).chain(whole.len() - 4..whole.len()) {
        folder.write("runs.csv", &whole[..cut]).output(SWEEP, 0);
        assert_eq!(folder.column("runs.csv", "count"), ["2", "10", "4"], "cut at {cut}");
    }
    folder.write("runs.csv", whole.trim_end()).output(SWEEP, 0);
    assert_eq!(folder.read("runs.csv"), whole, "a whole row that lacks its newline is kept");
}

#[test]
fn a_timeout_or_memout_is_repeated_only_under_a_higher_limit() {
    let folder = Folder::new();
    let slow = |options: &str| {
        folder.output(&format!("sweep latin3d --n 14 --backend dlx --out slow.csv {options}"), 0);
        folder.column("slow.csv", "timeout_s")
    };
    slow("--timeout 0.05");
    assert_eq!(slow("--timeout 0.05 --memory 9G"), ["0.05"]);
    assert_eq!(slow("--timeout 0.01"), ["0.05"]);
    assert_eq!(slow("--timeout 0.06"), ["0.05", "0.06"]);

    let large = |options: &str| {
        folder.output(&format!("sweep queens --n 20 --backend dlx --out large.csv {options}"), 0);
        folder.column("large.csv", "reason")
    };
    large("--memory 2M");
    assert_eq!(large("--memory 2M --timeout 600"), ["memout"]);
    assert_eq!(large("--memory 1G"), ["memout", "done"]);
}

#[test]
fn an_error_is_repeated_and_an_unsupported_pairing_is_not() {
    let folder = Folder::new();
    let sweep = format!("sweep queens --n 3 --backend fake,layers {} --out runs.csv", folder.solver("exit 7"));
    folder.run(&sweep).code(1).stderr(contains("layers cannot solve queens 3"));
    folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder.output(&sweep, 0);
    assert_eq!(folder.column("runs.csv", "reason"), ["error", "unsupported", "done"]);
}

#[test]
fn larger_n_are_skipped_after_a_timeout_only_on_request() {
    let folder = Folder::new();
    let sweep = format!("sweep queens --n 4..6 {} --timeout 0.05 --out runs.csv", folder.solver("sleep 600"));
    for _ in 0..2 {
        folder.output(&format!("{sweep} --skip-after-timeout"), 0);
        assert_eq!(folder.column("runs.csv", "reason"), ["timeout", "skipped", "skipped"]);
    }
    folder.output(&sweep, 0);
    assert_eq!(folder.column("runs.csv", "reason")[3..], ["timeout", "timeout"]);
}

#[test]
fn a_file_with_another_header_or_separator_is_left_alone() {
    let folder = Folder::new();
    folder.output(SWEEP, 0);
    let ledger = folder.read("runs.csv");
    for other in ["name,age\nqueen,8\n".into(), ledger.replace(',', ";"), ledger.replace('\n', "\r")] {
        folder.write("runs.csv", &other).refuses(SWEEP, 1, "another header or separator");
        assert_eq!(folder.read("runs.csv"), other);
    }
}

#[test]
fn rows_are_appended_under_the_ledgers_own_header() {
    let folder = Folder::new();
    folder.output("sweep queens --n 4 --backend dlx --mode count --out runs.csv", 0);
    let rearrange = |line: &str| {
        let mut cells = line.split(',').collect_vec();
        cells.swap(0, 10);
        format!("mine,{}\n", cells.join(","))
    };
    folder.write("runs.csv", folder.read("runs.csv").lines().map(rearrange).join("")).output(SWEEP, 0);
    assert_eq!(folder.column("runs.csv", "count"), ["2", "10", "4"]);
    assert_eq!(folder.column("runs.csv", "mine"), ["mine", "", ""]);
}

#[test]
fn a_ledger_that_is_replaced_during_a_sweep_loses_no_row() {
    for edit in
        ["cp old.csv new.csv; mv new.csv runs.csv", "cp old.csv runs.csv", "rm runs.csv", "echo thesis > runs.csv"]
    {
        let folder = Folder::new();
        let script = format!("case $1 in 2) cp runs.csv old.csv;; 4) {edit};; esac; echo 's UNSATISFIABLE'; exit 20");
        let sweep = folder
            .write("solver.sh", script)
            .run("sweep queens --n 3 --seed 1..6 --solver 'x=sh solver.sh {seed}' -o runs.csv");
        if edit.contains("thesis") {
            let said = String::from_utf8_lossy(&sweep.code(1).get_output().stderr).into_owned();
            let spare = said.split([' ', ':']).find(|word| word.contains("rescued")).unwrap();
            assert_eq!((folder.rows(spare).len(), folder.read("runs.csv")), (4, "thesis\n".into()));
        } else {
            sweep.code(0);
            assert_eq!(folder.column("runs.csv", "seed"), ["1", "2", "3", "4", "5", "6"], "{edit}");
        }
    }
}

#[test]
fn no_other_output_replaces_a_ledger() {
    let folder = Folder::new();
    folder.output(SWEEP, 0);
    let ledger = folder.read("runs.csv");
    for command in ["solve queens 6 --out", "solve queens 3 --proof", "encode queens 4 -o", "slater lemmas 30 -o"] {
        folder.refuses(&format!("{command} runs.csv"), 2, "would replace the ledger");
    }
    assert_eq!(folder.read("runs.csv"), ledger);
    folder.write("one.dlx", "a\na\n").refuses("solve one.dlx -o one.dlx", 2, "would replace the input");
}

#[test]
fn a_huge_file_is_refused_as_a_ledger_without_being_read() {
    let folder = Folder::new();
    folder.output(SWEEP, 0);
    for (name, words) in [("runs.csv", "past the limit"), ("other.csv", "another header")] {
        std::fs::File::options().append(true).create(true).open(folder.path(name)).unwrap().set_len(5 << 30).unwrap();
        folder
            .run_under("ulimit -v 1000000", &format!("sweep queens --n 4 --out {name}"))
            .code(1)
            .stderr(contains(words));
    }
}

#[test]
fn a_solver_whose_program_has_changed_runs_again() {
    let folder = Folder::new();
    let sweep = format!("sweep queens --n 3 {} --out runs.csv", folder.solver("echo 's UNSATISFIABLE'; exit 20"));
    folder.output(&sweep, 0);
    folder.solver("echo 'c mended'; echo 's UNSATISFIABLE'; exit 20");
    for new_rows in ["1 job, 1 new row, 1 done", "1 job, 0 new rows"] {
        folder.run(&sweep).code(0).stderr(contains(new_rows));
    }
    folder.output("merge runs.csv --out merged.csv", 0);
    assert_eq!(folder.rows("merged.csv").len(), 2);
}

#[test]
fn a_part_that_a_solver_gave_up_on_can_be_split_again() {
    let folder = Folder::new();
    let script = "test -e once && { echo 's UNSATISFIABLE'; exit 20; }; touch once; echo 's UNKNOWN'";
    let sweep = format!("sweep queens --n 3 {} --out runs.csv", folder.solver(script));
    folder.run(&format!("{sweep} --split 2")).code(0).stdout(contains("missing 0/2"));
    folder.run(&format!("{sweep} --split 4")).code(0).stdout(contains("queens 3: unsat"));
    assert_eq!(folder.column("runs.csv", "part")[2..], ["0", "2"]);
}

#[test]
fn a_full_disk_is_an_error_and_earlier_rows_stay_whole() {
    let folder = Folder::new();
    let sweep = "sweep queens --n 1..9 --backend dlx --mode count --out runs.csv";
    // A limit on file size fails a write in mid-row, just as a full disk does.
    folder.run_under("ulimit -f 2", sweep).code(1).stderr(contains("runs.csv"));
    assert!(folder.read("runs.csv").ends_with(",5\n") && (1..9).contains(&folder.rows("runs.csv").len()));
    folder.output(sweep, 0);
    assert_eq!(folder.column("runs.csv", "count"), ["1", "0", "0", "2", "10", "4", "40", "92", "352"]);
}

#[test]
fn a_users_text_never_becomes_a_formula() {
    let folder = Folder::new();
    folder.write("one.dlx", "a\na\n");
    let sweep = "sweep --files one.dlx --name '=SUM(1,\"2\")' --out runs.csv";
    folder.output(sweep, 0);
    folder.run(sweep).code(0).stdout(contains("=SUM(1,\"2\")"));
    assert_eq!(folder.column("runs.csv", "problem"), ["'=SUM(1,\"2\")"]);

    let sweep = "sweep --files one.dlx --name 'x;=1+1;' --out semicolons.csv";
    folder.output(sweep, 0);
    folder.run(sweep).code(0).stdout(contains("x;=1+1;")).stderr(contains("0 new rows"));
    assert!(folder.read("semicolons.csv").contains("\n\"x;'=1+1;\","));
}

#[test]
fn a_sweep_killed_at_20_random_moments_ends_as_an_undisturbed_one() {
    let folder = Folder::new();
    let sweep = |out: &str| {
        format!(
            "sweep queens,shen,reflecting --n 1..7 --backend dlx,varisat --mode count --split 8 --jobs 2 --out {out}"
        )
    };
    let answers = |out: &str| {
        let columns = ["problem", "n", "backend", "part", "status", "reason", "count"];
        folder.rows(out).iter().map(|row| columns.map(|column| row[column].clone())).sorted().collect_vec()
    };
    let totals = folder.output(&sweep("calm.csv"), 0);
    let (length, mut random) = (folder.read("calm.csv").len() as u64, ChaCha8Rng::seed_from_u64(20));
    let mut cut_short = 0;
    for moment in (0..20).map(|_| random.random_range(0..length * 3 / 4)).sorted().collect_vec() {
        let mut driver =
            folder.command(&sweep("rough.csv")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the ledger has grown", || {
            folder.path("rough.csv").metadata().is_ok_and(|file| file.len() >= moment)
        });
        std::thread::sleep(Duration::from_micros(random.random_range(0..3000)));
        driver.kill().unwrap();
        cut_short += u32::from(driver.wait().unwrap().code().is_none());
    }
    assert_eq!(cut_short, 20);
    assert_eq!(folder.output(&sweep("rough.csv"), 0).lines().count(), totals.lines().count());
    assert_eq!(answers("rough.csv"), answers("calm.csv"));
}
