//! Seeded damage to good files: each reader gives a result or an error with a line number, and never panics.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support::Folder;

const SPLINTERS: [&str; 22] = [
    "0",
    "-",
    "\n",
    " ",
    "|",
    ":",
    "%",
    "c",
    "p cnf",
    "99999999999999999999",
    "4294967295",
    "-2147483648",
    "(",
    "]",
    ",",
    ";",
    "\"",
    "\t",
    "Q",
    ".",
    "é",
    "\0",
];

/// `text` with some stretches replaced by splinters, and perhaps cut short.
fn damaged(text: &str) -> impl Strategy<Value = String> + use<> {
    let (text, edit) = (text.to_owned(), (any::<Index>(), 0..4usize, prop::sample::select(&SPLINTERS[..])));
    (prop::collection::vec(edit, 1..4), prop::option::weighted(0.2, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut letters: Vec<char> = text.chars().collect();
        for (place, length, splinter) in edits {
            let start = place.index(letters.len());
            letters.splice(start..(start + length).min(letters.len()), splinter.chars());
        }
        letters.truncate(cut.map_or(usize::MAX, |cut| cut.index(letters.len())));
        letters.into_iter().collect()
    })
}

/// The error of a command that reads `text`, if it gave one.
fn complaint(command: &str, text: &str) -> Option<String> {
    let output = Folder::new().write("file", text).run(command).get_output().clone();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(0..=3)) && !said.contains("panicked"), "{said}");
    said.lines().find(|line| line.starts_with("error: ")).map(str::to_owned)
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1979), failure_persistence: None, ..Config::default() }
}

const LEDGER: &str = "problem,n,mode,backend,part,parts,split_id,status,reason,count,wall_s\n\
                      mine,8,count,dlx,0,2,a,sat,done,46,0.5\nmine,8,count,dlx,1,2,a,unknown,timeout,,9\n";

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn a_damaged_formula_or_cover(text in prop_oneof![
        damaged("c x\nc p show 1 2 0\np cnf 3 2\n1 -2 0\n2 3 0\n%\n0\n"),
        damaged("| x\na b | x y\na x:1\nb x:1 y\na b\n"),
    ]) {
        if let Err(error) = klarner::Instance::from_text(&text) {
            prop_assert!(error.to_string().starts_with("line "), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_damaged_board(
        text in prop_oneof![damaged("row,col\n1,2\n2,4\n3,1\n4,3\n"), damaged("[[1,2,3],[2,4,1]]"), damaged(".Q.\n..Q\nQ..\n"), damaged("2 4 1 3")],
        problem in prop::sample::select(klarner::Problem::ALL),
    ) {
        if let Some(error) = complaint(&format!("verify board {problem} file"), &text) {
            prop_assert!(["line ", "not a solution", "past the limit"].iter().any(|words| error.contains(words)), "{error}");
        }
    }

    #[test]
    fn a_damaged_ledger(text in damaged(LEDGER)) {
        if let Some(error) = complaint("merge file --out out.csv", &text) {
            prop_assert!(error.contains("line "), "{error}");
        }
    }

    #[test]
    fn a_damaged_plan(text in damaged("timeout = 5\n[[sweep]]\nproblems = [\"queens\"]\nn = \"4..6\"\nsplit = 2\n")) {
        if let Some(error) = complaint("sweep --plan file --dry-run", &text) {
            prop_assert!(error.contains("file: "), "{error}");
        }
    }
}
