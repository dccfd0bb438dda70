//! On every back end, each switch takes effect or draws a note, and the row records what was in force.

use std::collections::BTreeMap;
use std::process::Stdio;

use itertools::Itertools;
use predicates::str::contains;

use super::eventually;
use crate::support::{Folder, Row};

const JOBS: [&str; 7] = [
    "reflecting --n 12",
    "reflecting --n 8",
    "toroidal --n 11",
    "latin3d --n 5",
    "latin3d --n 5 --queens 9",
    "queens --n 7 --mode count",
    "toroidal --n 11 --mode count --part 1/7",
];
const SWITCHES: [(&str, &str); 5] =
    [("amo", "product"), ("symmetry", "off"), ("implied", "off"), ("seed", "7"), ("threads", "2")];

/// A long job for each back end that takes threads.
const THREADED: [&str; 7] = [
    "count queens 24 --backend bitboard",
    "count queens 24 --backend cover",
    "count queens 24 --backend halves",
    "count latin3d 17 --backend layers",
    "count queens 24 --backend multi",
    "count queens 24 --backend packing",
    "solve latin3d 20 --backend tabu",
];

/// What shows that two searches were not the same.
fn trace(row: &Row) -> [&str; 5] {
    ["status", "solution", "nodes", "count", "details"].map(|column| row[column].as_str())
}

#[test]
fn a_switch_changes_the_search_or_draws_a_note() {
    let (folder, backends) = (Folder::new(), klarner::backends().join(","));
    let mut took_effect: BTreeMap<(String, &str), bool> = BTreeMap::new();
    for (number, job) in JOBS.iter().enumerate() {
        let sweep = |name: &str, option: &str| {
            let command = format!("sweep {job} --backend {backends} {option} --out {number}{name}.csv");
            folder.output(&command, 0);
            folder.run(&command).code(0).stderr(contains(" 0 new rows"));
            folder.rows(&format!("{number}{name}.csv"))
        };
        let usual = sweep("", "");
        for (switch, value) in SWITCHES {
            let rows = sweep(switch, &format!("--{switch} {value}"));
            for (row, usual) in rows.iter().zip_eq(&usual).filter(|(row, _)| row["reason"] != "unsupported") {
                let (backend, context) = (&row["backend_used"], format!("{job} --{switch} {value}: {row:?}"));
                let note = format!("--{switch} {value} has no effect on {backend}");
                // A switch that works on some back end of the sweep is noted in the row alone.
                if !row["message"].contains(&note) {
                    assert_eq!(row[switch], value, "{context}");
                    *took_effect.entry((backend.clone(), switch)).or_default() |= trace(row) != trace(usual);
                    continue;
                }
                assert_eq!(trace(row), trace(usual), "{context}");
                let in_force = match switch {
                    "amo" => "",
                    "symmetry" | "implied" if backend == "layers" => "on",
                    "threads" => "1",
                    _ => value,
                };
                assert_eq!(row[switch], in_force, "{context}");
            }
        }
    }
    // A cube as small as these has nothing to put in another order.
    folder.output("sweep latin3d --n 11 --backend layers --seed 0,7 --out layers.csv", 0);
    took_effect.insert(("layers".into(), "seed"), !folder.column("layers.csv", "nodes").iter().all_equal());
    // Threads never change a result. The next test sees them work.
    let (threaded, others): (Vec<_>, Vec<_>) = took_effect.iter().partition(|((_, switch), _)| *switch == "threads");
    assert_eq!(
        threaded.iter().map(|((backend, _), _)| backend).collect_vec(),
        THREADED.map(|job| job.rsplit(' ').next().unwrap())
    );
    assert!(others.len() >= 12 && others.iter().all(|(_, has)| **has), "{others:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_back_ends_that_take_threads_use_them() {
    for job in THREADED {
        let folder = Folder::new();
        let mut search = folder.command(&format!("{job} --threads 3")).stdout(Stdio::null()).spawn().unwrap();
        let has_worked = |thread: &std::fs::DirEntry| {
            let times = std::fs::read_to_string(thread.path().join("stat")).unwrap_or_default();
            times.split(' ').nth(13).is_some_and(|ticks| ticks.parse::<u64>().unwrap() >= 3)
        };
        let threads = || std::fs::read_dir(format!("/proc/{}/task", search.id())).unwrap().flatten();
        eventually("three threads have searched", || threads().filter(has_worked).count() >= 3);
        search.kill().unwrap();
        search.wait().unwrap();
    }
}

#[test]
fn a_switch_that_was_not_set_is_not_recorded_as_on_where_it_does_nothing() {
    let folder = Folder::new();
    folder.output("sweep toroidal --n 7 --mode count --backend cover,bitboard --out runs.csv", 0);
    assert_eq!(folder.column("runs.csv", "symmetry"), ["", "on"]);
    assert_eq!(folder.column("runs.csv", "implied"), ["on", ""]);
}

#[test]
fn the_same_search_is_one_entrant_and_compare_shows_what_was_in_force() {
    let folder = Folder::new();
    let scores = |sweep: &str, figure: &str| {
        let _ = std::fs::remove_file(folder.path("runs.csv"));
        folder.run(&format!("sweep {sweep} --out runs.csv")).code(0).stderr(contains("has no effect"));
        let found = folder.json("compare runs.csv", 0);
        assert!(found[0]["notes"].to_string().contains("has no effect"), "{found}");
        found[0]["scores"].as_array().unwrap().iter().map(|score| score[figure].to_string()).sorted().collect_vec()
    };
    assert_eq!(scores("queens --n 6 --mode count --amo pairwise,product", "encoding"), ["null"]);
    assert_eq!(scores("queens --n 6 --mode count --backend cover --symmetry on,off --implied on,off", "runs"), ["4"]);
    assert_eq!(scores("queens --n 6 --mode count --backend halves,packing --seed 0..2", "runs"), ["3", "3"]);
    folder.run("compare runs.csv").stdout(contains("--seed has no effect on halves, packing here.\n"));
    let options = scores("latin3d --n 5 --backend layers,cover --symmetry off", "options");
    assert_eq!(options, [r#""symmetry off""#, r#""symmetry on""#]);
}

#[test]
fn every_command_says_which_options_do_nothing() {
    let folder = Folder::new();
    let solver = folder.write("one.cnf", "p cnf 1 1\n1 0\n").solver("echo 's UNSATISFIABLE'; exit 20");
    for (command, option) in [
        ("solve latin3d 12 --implied off", "--implied off"),
        ("count latin3d 12 --symmetry off --timeout 600", "--symmetry off"),
        ("list queens 5 --amo product", "--amo product"),
        ("solve one.cnf --amo product", "--amo product"),
        ("count queens 3 --backend bitboard --seed 4", "--seed 4"),
        (&format!("solve queens 3 {solver} --backend cover"), "--solver"),
        ("solve queens 4 --base 0", "--base"),
        ("encode queens 4 --format dlx --amo product", "--amo product"),
        ("encode shen 4 --symmetry on", "--symmetry on"),
        ("estimate queens 6 --threads 2 --samples 2", "--threads"),
        ("probe --max 3 --symmetry off", "--symmetry off"),
        ("sweep queens --n 4 --name mine --dry-run", "--name"),
    ] {
        folder.run(command).stderr(contains(format!("note: {option} has no effect")));
    }
    assert!(folder.json("solve latin3d 12 --symmetry off", 20)["notes"].to_string().contains("always on"));
}
