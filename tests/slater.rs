//! Slater's problem for every n, through the command line.

use crate::support::Folder;
use klarner::{Instance, Problem, Settings, Status};
use predicates::str::contains;

const CERTIFICATE: &str = include_str!("../data/slater.txt");

#[test]
fn prove_writes_the_committed_certificate() {
    let folder = Folder::new();
    folder.run("slater prove -o certificate.txt").success();
    assert!(folder.read("certificate.txt") == CERTIFICATE, "run `klarner slater prove` again");
}

#[test]
fn another_seed_gives_another_proof_of_the_same_theorem() {
    let other = Folder::new().output("slater prove --seed 1", 0);
    assert!(other != CERTIFICATE);
    Folder::new()
        .run_with_input("verify induction -", other)
        .success()
        .stdout(contains("for every n except 2, 3, 6\n"));
}

#[test]
fn a_damaged_certificate_exits_with_1_and_says_where() {
    for (old, new, place) in [
        ("(n-5,1)", "(n-5,2)", "patch 8: column 1 has no queen"),
        ("board 4: 2 4 1 3\n", "", "board 4: missing"),
        ("bound: 30", "bound: thirty", "line 8: "),
    ] {
        Folder::new()
            .run_with_input("verify induction -", CERTIFICATE.replacen(old, new, 1))
            .code(1)
            .stdout("")
            .stderr(contains(place));
    }
    Folder::new().run("verify induction -").code(1).stderr(contains("a certificate starts with"));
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
    Folder::new().run("solve slater 6").code(20);
    Folder::new().run("solve shen 2").code(20);
    Folder::new().run("solve slater 6 --backend local").code(0).stdout(contains("unknown"));
}

#[test]
fn lemmas_reports_exact_weights_thresholds_and_a_matching() {
    let report = Folder::new().output("slater lemmas 30", 0);
    for figure in ["287/12", "195/8", "from n = 364471", "from n = 1031953", "rainbow matching: 30 edges"] {
        assert!(report.contains(figure), "{figure} is not in:\n{report}");
    }
}

#[test]
fn the_matching_of_lemmas_is_a_reflecting_board() {
    let report = Folder::new().json("slater lemmas 300", 0);
    let edges = report["sample"]["matching"].as_array().unwrap();
    let board: String = edges.iter().map(|edge| format!("{} {}\n", edge["row"], edge["column"])).collect();
    Folder::new().run_with_input("verify board reflecting - --n 300", board).success();
}

#[test]
fn lemmas_draws_no_sample_of_a_huge_board_and_refuses_no_board() {
    Folder::new().run("slater lemmas 400000").success().stdout(contains("drawn only for n up to 20000"));
    Folder::new().run("slater lemmas 0").code(2);
}
