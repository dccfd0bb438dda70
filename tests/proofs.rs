//! Writing and checking refutations, through the command line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use itertools::{Itertools, iproduct};
use predicates::str::contains;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const SOLVERS: &[&str] = if cfg!(feature = "cadical") { &["varisat", "cadical"] } else { &["varisat"] };

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `f.cnf` and its refutation `p.lrat`.
    fn with_proof(instance: &str, solver: &str, format: &str) -> Self {
        let folder = Self::new();
        folder.run(&format!("encode {instance} -o f.cnf")).success();
        folder.run(&format!("solve {instance} --backend {solver} --proof p.lrat --proof-format {format}")).code(20);
        folder
    }

    fn run(&self, arguments: &str) -> Assert {
        cargo_bin_cmd!("klarner").current_dir(&self.0).args(arguments.split(' ')).assert()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Checks `proof` against `f.cnf`.
    fn check(&self, proof: impl AsRef<[u8]>) -> Assert {
        fs::write(self.0.path().join("other.lrat"), proof).unwrap();
        self.run("verify proof f.cnf other.lrat")
    }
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
        let folder = Folder::with_proof(instance, solver, format);
        let case = format!("{instance}, {solver}, {format}");
        folder.run("verify proof f.cnf p.lrat").append_context("case", case).success().stdout(contains("unsatisfiable"));
    }
}

#[test]
fn a_solvers_proof_fails_when_it_is_cut_short() {
    for (solver, format) in iproduct!(SOLVERS, ["lrat", "lrat-binary"]) {
        let folder = Folder::with_proof("latin3d 6", solver, format);
        let proof = folder.read("p.lrat");
        for length in [0, proof.len() / 3, proof.len() / 2, proof.len() - 2] {
            let place = if format == "lrat" || length == 0 { "other.lrat: line " } else { "other.lrat: step " };
            folder.check(&proof[..length]).code(1).stdout("").stderr(contains(place));
        }
    }
}

#[test]
fn a_wrong_hint_fails_on_its_own_line() {
    for solver in SOLVERS {
        let folder = Folder::with_proof("latin3d 6", solver, "lrat");
        let proof = String::from_utf8(folder.read("p.lrat")).unwrap();
        let lemmas = proof.lines().positions(|line| !line.contains('d')).collect_vec();
        for &index in lemmas.iter().step_by(lemmas.len() / 8) {
            let mut lines = proof.lines().map(str::to_owned).collect_vec();
            let mut words = lines[index].split_whitespace().collect_vec();
            // The last hint is the conflict. Clause 1 is a line of six cells, and here it is never that.
            let last_hint = words.len() - 2;
            words[last_hint] = if words[last_hint] == "1" { "2" } else { "1" };
            lines[index] = words.join(" ");
            folder.check(lines.join("\n")).code(1).stderr(contains(format!("line {}: clause", index + 1)));
        }
    }
}

#[test]
fn a_proof_refutes_no_satisfiable_formula() {
    let folder = Folder::with_proof("reflecting 6", "varisat", "lrat");
    folder.run("encode queens 6 -o queens.cnf").success();
    folder.run("verify proof queens.cnf p.lrat").code(1);
}

#[test]
fn a_proof_saved_as_utf_16_passes_and_drat_or_gzip_is_named() {
    let folder = Folder::with_proof("reflecting 6", "varisat", "lrat");
    let text = format!("\u{feff}{}", String::from_utf8(folder.read("p.lrat")).unwrap().replace('\n', "\r\n"));
    folder.check(text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec()).success();
    folder.check([0x1f, 0x8b, 8, 0]).code(1).stderr(contains("compressed"));
    for solver in SOLVERS {
        Folder::with_proof("latin3d 6", solver, "drat").run("verify proof f.cnf p.lrat").code(1).stderr(contains("DRAT"));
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
    let mut ledger = csv::Reader::from_reader(include_str!("../results/refutations/ledger.csv").as_bytes());
    let rows: Vec<BTreeMap<String, String>> = ledger.deserialize().try_collect().unwrap();
    let folder = Folder::new();
    let mut refuted = BTreeSet::new();
    for row in rows.iter().filter(|row| row["evidence"] == "lrat").unique_by(|row| &row["cnf_sha256"]) {
        let instance = format!("{} {}", row["problem"], row["n"]);
        folder.run(&format!("encode {instance} --implied {} -o f.cnf", row["implied"])).success();
        assert_eq!(format!("{:02x}", Sha256::digest(folder.read("f.cnf")).iter().format("")), row["cnf_sha256"], "{instance}");
        folder.run(&format!("verify encoding {instance} f.cnf")).success();
        refuted.insert(instance);
    }
    let cubes = (2..=10).chain([12]).map(|n| format!("latin3d {n}"));
    for instance in cubes.chain([2, 3, 6].map(|n| format!("reflecting {n}"))) {
        assert!(refuted.contains(&instance), "{instance}");
    }
}
