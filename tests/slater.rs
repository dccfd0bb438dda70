//! Slater's problem for every n, through the command line.

use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use klarner::{Instance, Problem, Settings, Status};
use predicates::str::contains;
use serde_json::Value;

const CERTIFICATE: &str = include_str!("../results/slater/certificate.txt");

fn klarner(arguments: &str, input: &str) -> Assert {
    cargo_bin_cmd!("klarner").args(arguments.split(' ')).write_stdin(input).assert()
}

fn printed(run: Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[test]
fn prove_writes_the_committed_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("certificate.txt");
    cargo_bin_cmd!("klarner").args(["slater", "prove", "-o"]).arg(&path).assert().success();
    assert!(fs::read_to_string(path).unwrap() == CERTIFICATE, "run `klarner slater prove` again");
}

#[test]
fn another_seed_gives_another_proof_of_the_same_theorem() {
    let other = printed(klarner("slater prove --seed 1", "").success());
    assert!(other != CERTIFICATE);
    klarner("verify induction -", &other).success().stdout(contains("for every n except 2, 3, 6\n"));
}

#[test]
fn a_damaged_certificate_exits_with_1_and_says_where() {
    for (old, new, place) in [
        ("(n-5,1)", "(n-5,2)", "patch 8: column 1 has no queen"),
        ("board 4: 2 4 1 3\n", "", "board 4: missing"),
        ("bound: 30", "bound: thirty", "line 8: "),
    ] {
        klarner("verify induction -", &CERTIFICATE.replacen(old, new, 1)).code(1).stdout("").stderr(contains(place));
    }
    klarner("verify induction -", "").code(1).stderr(contains("a certificate starts with"));
}

#[test]
fn the_manual_shows_the_patches_of_the_certificate() {
    let patches = |text: &'static str| text.lines().filter(|line| line.starts_with("patch ")).collect::<Vec<_>>();
    assert_eq!(patches(include_str!("../docs/slater.md")), patches(CERTIFICATE));
}

/// `solve` verifies each board against its problem's own definition.
#[test]
fn construct_solves_every_size_that_has_a_solution() {
    for problem in [Problem::Reflecting, Problem::Slater] {
        for n in (1..=1000).chain([100_003]) {
            let outcome = klarner::solve(&Instance::new(problem, n).unwrap(), &Settings::on("construct")).unwrap();
            let expected = if [2, 3, 6].contains(&n) { Status::Unknown } else { Status::Sat };
            assert_eq!(outcome.status(), expected, "{problem} {n}");
        }
    }
}

#[test]
fn auto_goes_on_to_a_complete_search_where_there_is_no_board() {
    klarner("solve slater 6", "").code(20);
    klarner("solve shen 2", "").code(20);
    klarner("solve slater 6 --backend local", "").code(0).stdout(contains("unknown"));
}

#[test]
fn lemmas_reports_exact_weights_thresholds_and_a_matching() {
    let report = printed(klarner("slater lemmas 30", "").success());
    for figure in ["287/12", "195/8", "from n = 364471", "from n = 1031953", "rainbow matching: 30 edges"] {
        assert!(report.contains(figure), "{figure} is not in:\n{report}");
    }
}

#[test]
fn the_matching_of_lemmas_is_a_reflecting_board() {
    let report: Value = serde_json::from_str(&printed(klarner("slater lemmas 300 --json", "").success())).unwrap();
    let edges = report["sample"]["matching"].as_array().unwrap();
    let board: String = edges.iter().map(|edge| format!("{} {}\n", edge["row"], edge["column"])).collect();
    klarner("verify board reflecting - --n 300", &board).success();
}

#[test]
fn lemmas_draws_no_sample_of_a_huge_board_and_refuses_no_board() {
    klarner("slater lemmas 400000", "").success().stdout(contains("drawn only for n up to 20000"));
    klarner("slater lemmas 0", "").code(2);
}
