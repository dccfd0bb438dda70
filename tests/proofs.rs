//! Writing and checking refutations, through the command line.

use std::collections::BTreeSet;
use std::fs;

use crate::support::Folder;
use assert_cmd::assert::Assert;
use itertools::{Itertools, iproduct};
use predicates::str::contains;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

const SOLVERS: &[&str] = if cfg!(feature = "cadical") { &["varisat", "cadical"] } else { &["varisat"] };

/// A folder with `f.cnf` and its refutation `p.lrat`.
fn with_proof(instance: &str, solver: &str, format: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("encode {instance} -o f.cnf")).success();
    folder.run(&format!("solve {instance} --backend {solver} --proof p.lrat --proof-format {format}")).code(20);
    folder
}

fn check(folder: &Folder, proof: impl AsRef<[u8]>) -> Assert {
    folder.write("other.lrat", proof).run("verify proof f.cnf other.lrat")
}

#[test]
fn each_solver_refutes_the_cnf_that_encode_writes_with_the_same_options() {
    let instances = [
        "reflecting 2",
        "slater 6",
        "latin3d-toroidal 2",
        "latin3d 7",
        "latin3d 7 --implied on --symmetry on",
        "latin3d 6 --amo sequential",
        "toroidal 8 --amo commander",
        "reflecting 6 --amo product",
    ];
    for (instance, solver, format) in iproduct!(instances, SOLVERS, ["lrat", "lrat-binary"]) {
        let folder = with_proof(instance, solver, format);
        let case = format!("{instance}, {solver}, {format}");
        folder
            .run("verify proof f.cnf p.lrat")
            .append_context("case", case)
            .success()
            .stdout(contains("unsatisfiable"));
    }
}

/// Units, repeats, tautologies and empty clauses make a solver derive things before it has read the whole formula.
#[test]
fn each_solver_certifies_untidy_formulas() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let folder = Folder::new();
    for number in 1..=120 {
        let variables = rng.random_range(1..=5);
        let mut clause = || {
            let length = if rng.random_ratio(1, 100) { 0 } else { rng.random_range(1..=4) };
            let literals = (0..length).map(|_| rng.random_range(1..=variables) * [1, -1][rng.random_range(0..2)]);
            literals.chain([0]).join(" ")
        };
        folder.write(
            &format!("{number}.cnf"),
            format!("p cnf {variables} 16\n{}\n", (0..16).map(|_| clause()).join("\n")),
        );
    }
    folder
        .run(&format!("sweep --files {{n}}.cnf --n 1..120 --backend {} --certify --out runs.csv", SOLVERS.join(",")))
        .success();
    let evidence = folder.column("runs.csv", "evidence").into_iter().counts();
    assert_eq!(evidence["lrat"] + evidence["witness"], 120 * SOLVERS.len());
    assert!(evidence["lrat"] > evidence["witness"], "{evidence:?}");
}

#[test]
fn a_proof_covers_given_queens_and_blocked_cells() {
    for (cells, solver) in iproduct!(["--given", "--blocked"], SOLVERS) {
        let folder = Folder::new();
        folder.write("cells.txt", "1 2\n1 3\n");
        folder.run(&format!("encode queens 4 {cells} cells.txt -o f.cnf")).success();
        folder.run(&format!("solve queens 4 {cells} cells.txt --backend {solver} --proof p.lrat")).code(20);
        folder.run("verify proof f.cnf p.lrat").success();
    }
}

#[test]
fn a_solvers_proof_fails_when_it_is_cut_short() {
    for (solver, format) in iproduct!(SOLVERS, ["lrat", "lrat-binary"]) {
        let folder = with_proof("latin3d 6", solver, format);
        let proof = fs::read(folder.path("p.lrat")).unwrap();
        for length in [0, proof.len() / 3, proof.len() / 2, proof.len() - 2] {
            let place = if format == "lrat" || length == 0 { "other.lrat: line " } else { "other.lrat: step " };
            check(&folder, &proof[..length]).code(1).stdout("").stderr(contains(place));
        }
    }
}

#[test]
fn a_proof_that_cannot_be_written_whole_is_a_failure_and_leaves_no_file() {
    let folder = Folder::new();
    for (solver, format) in iproduct!(SOLVERS, ["lrat", "lrat-binary", "drat"]) {
        let solve = format!("solve latin3d 8 --backend {solver} --proof cut --proof-format {format}");
        folder.run_under("ulimit -f 1", &solve).append_context("case", solve).code(1).stderr(contains("too large"));
    }
    folder.refuses("solve latin3d 4 --proof p.lrat.xz", 2, "no compressed files");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
}

/// Strict checkers, such as lrat-trim, refuse an id that goes back.
#[test]
fn a_deletion_is_headed_by_the_latest_id() {
    let folder = Folder::new();
    folder.write("corner.txt", "1 1\n");
    for (instance, solver) in iproduct!(["queens 6 --given corner.txt", "latin3d 6"], SOLVERS) {
        folder.run(&format!("solve {instance} --backend {solver} --proof p.lrat")).code(20);
        let formula = folder.output(&format!("encode {instance} --no-comments"), 0);
        let (mut latest, proof) = (formula.lines().count() - 1, folder.read("p.lrat"));
        for (id, rest) in proof.lines().map(|line| line.split_once(' ').unwrap()) {
            let id: usize = id.parse().unwrap();
            assert!(if rest.starts_with('d') { id == latest } else { id > latest }, "{instance}, {solver}: {id}");
            latest = id;
        }
    }
}

#[test]
fn certify_checks_the_encoding_where_it_can_and_every_table_marks_where_it_could_not() {
    const MARK: &str = "encoding not checked";
    let folder = Folder::new();
    folder.write("corner.txt", "1 1 1\n");
    for (number, options) in ["--implied on", "--symmetry on", "--amo product", "--given corner.txt"].iter().enumerate()
    {
        let is_marked = number > 0;
        let notes = folder.json(&format!("solve latin3d 5 --certify {options}"), 20)["notes"].to_string();
        assert_eq!(notes.contains("its encoding is not"), is_marked, "{options}");
        folder.run(&format!("sweep latin3d --n 5 --certify {options} --out {number}.csv")).success();
        assert_eq!(folder.output(&format!("merge {number}.csv --out m{number}.csv"), 0).contains(MARK), is_marked);
        folder.run(&format!("report {number}.csv --out report --no-timings")).success();
        assert_eq!(folder.read("report/report.md").contains(MARK), is_marked, "{options}");
    }
    assert!(!folder.output("merge 1.csv 0.csv 2.csv --out all.csv", 0).contains(MARK));
    assert!(folder.output("probe --min 5 --max 5 --certify --symmetry on", 0).contains(MARK));
}

#[cfg(feature = "cadical")]
#[test]
fn cadical_follows_its_seed_from_the_start_and_never_the_environment() {
    let folder = Folder::new();
    let board = |shell: &str, seed: u32| {
        let solve = format!("solve queens 12 --backend cadical --seed {seed}");
        folder.run_under(shell, &solve).code(10).get_output().stdout.clone()
    };
    assert!((0..5).map(|seed| board(":", seed)).all_unique());
    assert_eq!(board(":", 1), board(":", 1));
    assert_eq!(board("export CADICAL_PHASE=0 CADICAL_REVERSE=1 CADICAL_LUCKY=0", 0), board(":", 0));
    folder.run("solve latin3d 7 --backend cadical --seed 1 --certify").code(20);
}

#[test]
fn a_wrong_hint_fails_on_its_own_line() {
    for solver in SOLVERS {
        let folder = with_proof("latin3d 6", solver, "lrat");
        let proof = folder.read("p.lrat");
        let lemmas = proof.lines().positions(|line| !line.contains('d')).collect_vec();
        for &index in lemmas.iter().step_by(lemmas.len() / 8) {
            let mut lines = proof.lines().map(str::to_owned).collect_vec();
            let mut words = lines[index].split_whitespace().collect_vec();
            // The last hint is the conflict. Clause 1 is a line of six cells, and here it is never that.
            let last_hint = words.len() - 2;
            words[last_hint] = if words[last_hint] == "1" { "2" } else { "1" };
            lines[index] = words.join(" ");
            check(&folder, lines.join("\n")).code(1).stderr(contains(format!("line {}: clause", index + 1)));
        }
    }
}

#[test]
fn a_proof_refutes_no_satisfiable_formula() {
    let folder = with_proof("reflecting 6", "varisat", "lrat");
    folder.run("encode queens 6 -o queens.cnf").success();
    folder.run("verify proof queens.cnf p.lrat").code(1);
}

#[test]
fn a_proof_saved_as_utf_16_passes_and_drat_or_gzip_is_named() {
    let folder = with_proof("reflecting 6", "varisat", "lrat");
    let text = format!("\u{feff}{}", folder.read("p.lrat").replace('\n', "\r\n"));
    check(&folder, text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec()).success();
    check(&folder, [0x1f, 0x8b, 8, 0]).code(1).stderr(contains("compressed"));
    for solver in SOLVERS {
        with_proof("latin3d 6", solver, "drat").run("verify proof f.cnf p.lrat").code(1).stderr(contains("DRAT"));
    }
}

#[test]
fn verify_encoding_accepts_only_clauses_that_the_named_problem_implies() {
    let folder = Folder::new();
    folder.run("encode reflecting 6 -o f.cnf").success();
    folder.run("verify encoding reflecting 6 f.cnf").success().stdout(contains("12 lines that must hold a queen"));
    folder.run("verify encoding queens 6 f.cnf").code(1).stderr(contains("do not attack each other"));
    folder.run("verify encoding reflecting 7 f.cnf").code(1).stderr(contains("has 49 cells"));
}

#[test]
fn the_recorded_refutations_are_of_todays_encodings_and_those_pass_verify_encoding() {
    let folder = Folder::new();
    let rows = folder.write("ledger.csv", include_str!("../results/refutations/ledger.csv")).rows("ledger.csv");
    let mut refuted = BTreeSet::new();
    for row in rows.iter().filter(|row| row["evidence"] == "lrat").unique_by(|row| &row["cnf_sha256"]) {
        let instance = format!("{} {}", row["problem"], row["n"]);
        folder.run(&format!("encode {instance} --implied {} -o f.cnf", row["implied"])).success();
        assert_eq!(
            format!("{:02x}", Sha256::digest(folder.read("f.cnf")).iter().format("")),
            row["cnf_sha256"],
            "{instance}"
        );
        folder.run(&format!("verify encoding {instance} f.cnf")).success();
        refuted.insert(instance);
    }
    let cubes = (2..=10).chain([12]).map(|n| format!("latin3d {n}"));
    for instance in cubes.chain([2, 3, 6].map(|n| format!("reflecting {n}"))) {
        assert!(refuted.contains(&instance), "{instance}");
    }
}
