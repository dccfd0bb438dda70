//! What the driver adds to a run, and how resuming and merging grow with a ledger.

mod support;

use std::fs;
use std::path::Path;

use support::{Bench, Target, klarner};

const RUNS: u32 = 200;

fn overhead(bench: &mut Bench, folder: &Path) {
    let (ledger, runs) = (folder.join("overhead.csv"), RUNS.to_string());
    let start = bench.time("driver: start klarner", || klarner(&["--version"]));
    let sweep = bench.time("driver: a sweep of trivial runs", || {
        let _ = fs::remove_file(&ledger);
        klarner(&[
            "sweep",
            "queens",
            "--n",
            "3",
            "--backend",
            "dlx",
            "--repetitions",
            &runs,
            "--out",
            &ledger.to_string_lossy(),
        ])
    });
    let each = sweep / f64::from(RUNS);
    bench.figure("driver: ms for each run", 1000.0 * each, Target::AtMost(10.0));
    bench.figure("driver: a run over a bare start of the program", each / start, Target::None);
}

/// The seconds to resume and to merge a finished ledger of this many parts.
fn ledger_costs(bench: &mut Bench, folder: &Path, rows: u32) -> [f64; 2] {
    let [cover, ledger, merged] =
        ["none.dlx", &format!("{rows}.csv"), "merged.csv"].map(|name| folder.join(name).display().to_string());
    fs::write(&cover, "a b\na\n").unwrap();
    let sweep = |parts: [&str; 2]| {
        klarner(&[&["sweep", "--files", &cover, "--mode", "count", "--out", &ledger], &parts[..]].concat())
    };
    // One real row stands for all, since every part of this instance is empty.
    sweep(["--part", &format!("0/{rows}")]);
    let real = fs::read_to_string(&ledger).unwrap();
    let (header, row) = real.split_once('\n').unwrap();
    // A copy would fail the row's check, so the copies are of format 4, and a merge gives them theirs.
    let row = format!("{},,4\n", row.rsplitn(3, ',').last().unwrap());
    let part = |index: u32| row.replacen(&format!(",0,{rows},"), &format!(",{index},{rows},"), 1);
    fs::write(&ledger, format!("{header}\n{}", (0..rows).map(part).collect::<String>())).unwrap();
    klarner(&["merge", &ledger, "--out", &ledger]);

    let resume = bench.time(&format!("ledger: resume {rows} rows"), || sweep(["--split", &rows.to_string()]));
    let merge = bench.time(&format!("ledger: merge {rows} rows"), || {
        let _ = fs::remove_file(&merged);
        klarner(&["merge", &ledger, "--out", &merged])
    });
    [resume, merge]
}

fn main() {
    let (mut bench, folder) = (Bench::from_args(), tempfile::tempdir().unwrap());
    overhead(&mut bench, folder.path());
    let [small, large] = [10_000, 100_000].map(|rows| ledger_costs(&mut bench, folder.path(), rows));
    for (job, name) in ["resume", "merge"].into_iter().enumerate() {
        bench.figure(&format!("{name}: seconds for 100,000 rows"), large[job], Target::AtMost(2.0));
        bench.figure(&format!("{name}: 100,000 rows over 10,000"), large[job] / small[job], Target::None);
    }
    bench.finish();
}
