//! Seeded damage to good files: each reader gives an error with a line number, or else what the file plainly says.

use std::ops::ControlFlow;

use itertools::Itertools;
use klarner::{Instance, Settings, Solution};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::{given, plain};
use crate::support::{Folder, count};

const SPLINTERS: [&str; 27] = [
    "",
    "1",
    "2 ",
    "a",
    "at ",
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
            let start = place.index(letters.len().max(1));
            letters.splice(start..(start + length).min(letters.len()), splinter.chars());
        }
        letters.truncate(cut.map_or(usize::MAX, |cut| cut.index(letters.len().max(1))));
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

/// The instance, unless it is refused by its line.
fn accepted(text: &str) -> Option<Instance> {
    Instance::from_text(text).inspect_err(|error| assert!(error.to_string().starts_with("line "), "{error}")).ok()
}

fn one_thread(backend: &str) -> Settings {
    let mut settings = Settings::on(backend);
    settings.threads = 1;
    settings
}

/// The numbers of a text, in order.
fn numbers(text: &str) -> Vec<u64> {
    let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    runs.map(|digits| digits.parse().unwrap_or(u64::MAX)).collect()
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_damaged_formula(text in damaged("c x\nc p show 1 2 0\np cnf 3 2\n1 -2 0\n2 3 0\n%\n0\n")) {
        if let Some(instance) = accepted(&text).filter(|instance| instance.to_string().contains("DIMACS")) {
            let expected = plain::models(&text).map(|models| models as u128);
            prop_assert_eq!(Some(count(&instance, &one_thread("varisat"))), expected);
        }
    }

    #[test]
    fn a_damaged_cover(text in damaged("| x\na b | x y\ny\na x:1\nb x:1 y\na b\nb x:2\n")) {
        if let Some(instance) = accepted(&text) {
            let mut found = Vec::new();
            klarner::list(&instance, &one_thread("cover"), |solution| {
                found.push(solution);
                ControlFlow::Continue(())
            })?;
            found.sort();
            prop_assert_eq!(Some(found), plain::covers(&text).map(|all| all.into_iter().map(Solution::Options).collect()));
        }
    }

    /// A matrix that is read has lost no 1, and made up none.
    #[test]
    fn a_damaged_matrix(text in damaged("1,0,1\n0,1,0\n1,1,0\n0,0,1\n")) {
        if let Some(instance) = accepted(&text).filter(|_| !text.contains('|')) {
            let mut written = Vec::new();
            klarner::write_dlx(&instance, &Settings::default(), &mut written)?;
            let entries = String::from_utf8(written)?.lines().skip(1).flat_map(str::split_whitespace).count();
            prop_assert_eq!(entries, text.split([',', '\n']).filter(|cell| !cell.contains(char::is_alphabetic)).flat_map(numbers).filter(|&number| number == 1).count());
        }
    }
}

proptest! {
    #![proptest_config(config(250))]

    /// No two numbers in a row are lost from a list of cells, and nothing is made up.
    #[test]
    fn a_damaged_list_of_cells(text in prop_oneof![damaged("1 2\n3 6\n5 1\n"), damaged("n = 6\nblocks = [[1,2],\n[3,6]]\n")]) {
        match given::cells("blocked", &text) {
            Err(error) => prop_assert!(error.contains("line ") || error.contains("side"), "{error}"),
            Ok((cells, _)) => {
                let lines = text.lines().map(|line| line.split('%').next().filter(|_| text.contains('=')).unwrap_or(line));
                let lines = lines.map(|line| numbers(&line.rsplit('=').next().unwrap().replace(".0", "")));
                let expected = lines.filter(|numbers| numbers.len() > 1).flatten().tuples::<(_, _)>().sorted().dedup();
                prop_assert_eq!(numbers(&cells).into_iter().tuples::<(_, _)>().collect_vec(), expected.collect_vec());
            }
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
        match complaint(&format!("verify board {problem} file"), &text) {
            Some(error) => prop_assert!(["line ", "not a solution", "past the limit"].iter().any(|words| error.contains(words)), "{error}"),
            // Damage that leaves a solution has left every queen, or a board of one cell.
            None => prop_assert!(numbers(&text).len() <= 3 || (1..=4).all(|number| numbers(&text).contains(&number)), "{text}"),
        }
    }

    #[test]
    fn a_damaged_ledger(text in damaged(LEDGER)) {
        let folder = Folder::new();
        let merged = folder.write("file", &text).run("merge file --out out.csv").get_output().clone();
        let [printed, said] = [merged.stdout, merged.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match merged.status.code() {
            Some(1) => prop_assert!(said.contains("line ") || said.contains("column"), "{said}"),
            Some(3) if said.contains("there are no rows") => prop_assert_eq!(printed, ""),
            // One part of two has not finished, and no damage of this kind can finish it.
            Some(3) => prop_assert!(!printed.contains("unsat") && printed.contains("no total"), "{printed}"),
            code => prop_assert!(code == Some(0) && !printed.contains("count "), "{printed} {said}"),
        }
    }

    #[test]
    fn a_damaged_plan(text in damaged("timeout = 5\n[[sweep]]\nproblems = [\"queens\"]\nn = \"4..6\"\nsplit = 2\n")) {
        let folder = Folder::new();
        let planned = folder.write("file", &text).run("sweep --plan file --dry-run").get_output().clone();
        let [printed, said] = [planned.stdout, planned.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if planned.status.success() {
            let plan: toml::Table = text.parse()?;
            let (block, sizes) = (&plan["sweep"][0], printed.lines().map(|job| numbers(job)[0]).dedup().collect_vec());
            let ends = numbers(&block["n"].to_string());
            prop_assert_eq!([sizes.iter().min(), sizes.iter().max()], [ends.iter().min(), ends.iter().max()]);
            let parts = block.get("split").map_or(1, |parts| numbers(&parts.to_string())[0]);
            prop_assert_eq!(printed.lines().count(), sizes.len() * parts as usize);
        } else {
            prop_assert!(said.starts_with("error: file: "), "{said}");
        }
    }
}
