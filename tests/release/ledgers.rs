//! Ledgers and plans that the release wrote are resumed from, and still mean the same.

use itertools::Itertools;

use super::{copy_of, pins};
use crate::support::{Folder, Row};

#[test]
fn a_ledger_of_format_1_resumes_and_its_partitions_have_not_moved() {
    let folder = copy_of("format-1");
    let released = folder.read("runs.csv");
    folder.output("sweep --plan plan.toml", 0);
    assert_eq!(folder.read("runs.csv"), released);
    // A part that now had another count would conflict with its first repetition.
    folder.output("sweep --plan plan.toml --repetitions 2", 0);
    assert_eq!(folder.rows("runs.csv").len(), 2 * (released.lines().count() - 1));
}

/// Each finished run of a ledger with its answer, as a line of `finished.txt`.
fn finished(folder: &Folder, ledger: &str) -> Vec<String> {
    let line = |row: &Row| {
        let run = ["problem", "n", "mode", "backend", "part", "parts", "seed", "repetition", "status", "count"];
        format!("{:.8} {}", row["instance_sha256"], run.iter().map(|&column| &row[column]).format(","))
    };
    folder.rows(ledger).iter().filter(|row| row["reason"] == "done").map(line).sorted().collect()
}

/// What the release's own ledger held once it had finished the same work.
fn expected(folder: &Folder, ledger: &str) -> Vec<String> {
    let table = folder.read("finished.txt");
    pins(&table).into_iter().filter(|&(name, _)| name == ledger).map(|(_, run)| run.into()).collect()
}

/// Insists that the ledger still starts with each whole row of `released`, cell for cell.
fn assert_keeps_rows(folder: &Folder, ledger: &str, released: &str) {
    let whole_rows = &released.as_bytes()[..=released.rfind('\n').unwrap()];
    let released: Vec<Row> = csv::Reader::from_reader(whole_rows).deserialize().try_collect().unwrap();
    let rows = folder.rows(ledger);
    assert!(!released.is_empty() && rows.len() >= released.len());
    for (old, new) in released.iter().zip(rows) {
        assert!(old.iter().all(|(column, cell)| new[column] == *cell), "{old:?} became {new:?}");
    }
}

/// Resumes, and returns the totals. Every whole row must stay as it was, and a second resume must add nothing.
fn resume(folder: &Folder, sweep: &str, ledger: &str) -> String {
    let released = folder.read(ledger);
    let totals = folder.output(sweep, 0);
    let resumed = folder.read(ledger);
    assert_keeps_rows(folder, ledger, &released);
    assert_eq!(finished(folder, ledger), expected(folder, ledger));
    assert_eq!(folder.output(sweep, 0), totals);
    assert_eq!(folder.read(ledger), resumed);
    totals
}

fn has_total(totals: &str, instance: &str, total: &str) -> bool {
    let holds = |line: &str| line.split([' ', ',', ';']).any(|word| word == total);
    totals.lines().any(|line| line.strip_prefix(instance).is_some_and(holds))
}

/// One shard of two has run, and a crash has cut its last row short.
#[test]
fn a_half_finished_plan_resumes_with_no_row_lost_or_repeated() {
    let folder = copy_of("half-finished");
    folder.run("merge runs.csv --out early.csv").code(3);
    let totals = resume(&folder, "sweep --plan plan.toml", "runs.csv");
    for (instance, total) in [("queens 9:", "352"), ("toroidal 7:", "28"), ("latin3d 11:", "264"), ("queens 8:", "92")]
    {
        assert!(has_total(&totals, instance, total), "{instance} {totals}");
    }
    folder.output("merge runs.csv --out merged.csv", 0);
    assert_eq!(finished(&folder, "merged.csv"), expected(&folder, "runs.csv"));
    folder.output("report runs.csv --out report", 0);
    for row in folder.rows("runs.csv").iter().filter(|row| !row["solution"].is_empty()) {
        folder.output(&format!("verify board {} {}", row["problem"], row["solution"]), 0);
    }
}

/// One shard of two has run, on variant files, maxima, forced vectors and switches that did nothing.
#[test]
fn half_finished_ledgers_of_formats_2_to_4_resume() {
    let folder = copy_of("formats");
    let totals = [2, 3, 4].map(|it| resume(&folder, &format!("sweep --plan {it}.toml"), &format!("{it}.csv"))).concat();
    for (instance, total) in [
        ("primates 7 with 7 ", "124668"),
        ("queens 8:", "92"),
        ("queens 12 invariant", "80"),
        ("queens 7 with 5 queens:", "4618"),
        ("several [198b56cf]:", "61"),
        ("toroidal 6:", "4"),
        ("latin3d 5:", "13"),
        ("latin3d 11:", "264"),
        ("queens 10:", "724"),
    ] {
        assert!(has_total(&totals, instance, total), "{instance} {totals}");
    }
}

/// Parts 0/4 and 1/8 are done, on two threads.
#[test]
fn a_search_that_saves_itself_goes_on_from_released_parts() {
    let folder = copy_of("formats");
    let released = folder.read("1.csv");
    assert_eq!(folder.output("count queens 13 --threads 1 --ledger 1.csv", 0), "73712\n");
    assert_keeps_rows(&folder, "1.csv", &released);
    let share = |parts: String| 1.0 / parts.parse::<f64>().unwrap();
    assert_eq!(folder.column("1.csv", "parts").into_iter().map(share).sum::<f64>(), 1.0);
}

/// Parts 0 and 2 of 4 are done, and part 1 has timed out.
#[test]
fn the_slow_parts_of_a_released_ledger_can_be_halved() {
    let folder = copy_of("half-finished");
    let sweep = "sweep queens --n 13 --mode count --backend cover --split 8 --out halves.csv";
    let totals = resume(&folder, sweep, "halves.csv");
    assert!(has_total(&totals, "queens 13:", "73712"), "{totals}");
}

#[test]
fn a_new_shard_merges_with_a_released_one() {
    let folder = copy_of("half-finished");
    folder.output("sweep queens --n 13 --mode count --backend cover --part 1/4,3/4 --out new.csv", 0);
    let totals = folder.output("merge halves.csv new.csv --out all.csv", 0);
    assert!(has_total(&totals, "queens 13:", "73712"), "{totals}");
}

#[test]
fn a_new_ledger_has_every_released_column_in_its_place() {
    let folder = copy_of("half-finished");
    folder.output("sweep queens --n 4 --out new.csv", 0);
    let header = |ledger| folder.read(ledger).lines().next().unwrap().trim_end_matches(",format").to_owned();
    assert!(header("new.csv").starts_with(&header("runs.csv")), "{}", header("new.csv"));
    assert_ne!(folder.column("new.csv", "format"), [""]);
}
