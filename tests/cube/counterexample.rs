//! The counterexamples to the gcd(n, 210) conjecture, through the command line.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;
use predicates::str::contains;

use crate::support::Folder;

const BUILT_IN: &str = include_str!("../../data/counterexample.txt");
const RELEASED: &str = include_str!("../release/inputs/counterexample.txt");
const RELEASED_ORDER: u64 = 60_000_409;

fn first_entry<'a>(certificate: &'a str, name: &str) -> &'a str {
    certificate.lines().find(|line| line.starts_with(name)).unwrap()
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

fn order() -> usize {
    numbers(first_entry(BUILT_IN, "order"))[0]
}

#[test]
fn the_built_in_cube_is_a_counterexample_of_order_at_most_1860() {
    let report = Folder::new().json("verify counterexample", 0);
    assert_eq!((&report["valid"], &report["n"]), (&true.into(), &order().into()));
    assert!(order() <= 1860 && report["gcd"] != 1);
}

/// Checking them all takes too long for a test. `scripts/reproduce.sh` does that, and writes this record.
#[test]
fn the_record_has_a_cube_for_each_gcd_and_the_least_is_checked_again() {
    let results = format!("{}/results/counterexample", env!("CARGO_MANIFEST_DIR"));
    let record = fs::read_to_string(format!("{results}/cubes.csv")).unwrap();
    let rows = record.lines().skip(1).map(numbers).collect_vec();
    let gcds: BTreeSet<usize> = rows.iter().map(|row| row[0]).collect();
    assert_eq!(gcds, (2..=210).filter(|divisor| 210 % divisor == 0).collect());

    let least = rows.iter().min_by_key(|row| row[1]).unwrap();
    let report = Folder::new().json(&format!("verify counterexample '{results}/cube-{}.txt.xz'", least[1]), 0);
    assert_eq!((&report["gcd"], &report["n"]), (&least[0].into(), &order().into()));
}

#[test]
fn the_table_that_expand_writes_passes_the_verifier_of_boards_and_has_the_layers() {
    let folder = Folder::new();
    folder.write("cube.txt", BUILT_IN).run("counterexample expand cube.txt --layout square -o table.txt").success();
    folder.run("verify board latin3d table.txt").success().stdout(contains(order().to_string()));
    let column = folder
        .read("table.txt")
        .lines()
        .map(|row| row.split(' ').nth(7).unwrap().parse().unwrap())
        .collect::<Vec<usize>>();
    assert_eq!(
        numbers(&folder.output("counterexample layer cube.txt 7", 0)),
        column.iter().map(|layer| layer - 1).collect_vec()
    );

    let cells = folder.output("counterexample expand", 0);
    assert_eq!(
        (cells.lines().count(), cells.lines().nth(order() + 7)),
        (order().pow(2), Some(&*format!("2 8 {}", column[1])))
    );
    folder.refuses("counterexample expand cube.txt -o cube.txt", 2, "would replace the input");
    folder.refuses(&format!("counterexample layer cube.txt {}", order()), 2, "there is no layer");
}

#[test]
fn moving_or_removing_a_listed_queen_names_two_queens_or_the_empty_column() {
    let queens = BUILT_IN.lines().filter(|line| line.starts_with("queen")).map(numbers).collect_vec();
    let borders = |queen: &[usize]| queen.iter().map(|&place| place == 0).collect_vec();
    // One from each face, each edge and the core.
    for queen in queens.iter().unique_by(|queen| borders(queen)) {
        let (x, y, z) = (queen[0], queen[1], queen[2]);
        let with = |line: String| BUILT_IN.replace(&format!("queen {x} {y} {z}\n"), &line);
        let removed = if x.min(y) == 0 { format!("column ({x}, {y}): it is empty") } else { format!("({x}, {y}, ") };
        let moved = (z + 1) % order();
        for (copy, words) in
            [(with(String::new()), removed), (with(format!("queen {x} {y} {moved}\n")), format!("({x}, {y}, {moved})"))]
        {
            Folder::new().write("cube.txt", copy).refuses("verify counterexample cube.txt", 1, &words);
        }
    }
}

#[test]
fn a_damaged_certificate_exits_with_1_and_says_where() {
    let change = |name: &str, line: &str| BUILT_IN.replacen(first_entry(BUILT_IN, name), line, 1);
    let klarners = "bordered-cube version: 1\norder: 11\nfibre: 1\nbase: 11\noffset: 0\nplane: 2 4 0\ndefault: 0 0 0";
    for (copy, place) in [
        (change("order", "order: 4000000000"), "order: it must lie in"),
        (change("order", "order: 99999999999999999999999"), "is not a whole number"),
        (change("order", "order: 30000"), "it is empty"),
        (change("bordered", "bordered-cube version: 2"), "the format version is '2'"),
        (change("default", ""), "the 'default:' line is missing"),
        (change("plane", "plane: 1 1 0"), "they attack each other"),
        (change("queen", "queen 1 2"), "expected 'queen x y z'"),
        (change("queen", "king 1 2 3"), "unknown entry"),
        (format!("{BUILT_IN}{}\n", first_entry(BUILT_IN, "block")), "repeats an earlier entry"),
        (format!("{BUILT_IN}{}\n", first_entry(BUILT_IN, "queen")), "they share a column"),
        (klarners.into(), "so this is no counterexample"),
        (String::new(), "a certificate starts with"),
    ] {
        Folder::new().write("cube.txt", copy).refuses("verify counterexample cube.txt", 1, place);
    }
}

#[test]
fn a_windows_copy_with_extra_spaces_is_valid() {
    for certificate in [BUILT_IN, RELEASED] {
        let copy = format!("\u{feff}{}", certificate.replace(':', " :\t").replace('\n', " \r\n\r\n"));
        Folder::new().run_with_input("verify counterexample -", copy).success().stdout(contains("conjecture is false"));
    }
}

/// One search is the back end's and one the command's, so each is run whole.
#[test]
fn solve_and_find_make_the_same_cube_on_any_number_of_threads() {
    let folder = Folder::new();
    folder
        .run("counterexample find --order 2568 --threads 1 -o cube.txt")
        .success()
        .stdout(contains("gcd(n, 210) = 6"));
    assert!(folder.read("cube.txt").contains("# Made by: klarner counterexample find --order 2568 --seed 0\n"));
    folder.run("solve latin3d 2568 --threads 3 -o solved.txt").code(10).stdout(contains("borders"));
    assert!(folder.read("solved.txt") == folder.output("counterexample expand cube.txt", 0));
}

#[test]
fn an_order_out_of_reach_is_unknown() {
    let folder = Folder::new();
    assert_eq!(folder.json("solve latin3d 1000 --backend borders", 0)["status"], "unknown");
    folder.refuses("solve latin3d-toroidal 2228 --backend borders", 2, "it builds only latin3d");
    for (options, words) in [
        ("--order 2226", "unknown, as it is out of reach: try "),
        ("--order 60000000", "the order must lie in"),
        ("--order 2227", "gives Klarner's"),
        ("--order 2228 --fibre 12", "--fibre must be one of"),
        ("--order 1000 --fibre 13", "out of reach: it is no 13m + r"),
    ] {
        folder.refuses(&format!("counterexample find {options}"), 2, words);
    }
}

#[test]
fn the_released_certificate_is_still_valid_and_no_damaged_copy_is() {
    let folder = Folder::new();
    let report = folder.write("cube.txt", RELEASED).json("verify counterexample cube.txt", 0);
    assert_eq!((&report["n"], &report["harmless_pairs"]["plus_three"]), (&RELEASED_ORDER.into(), &72.into()));
    folder.refuses("counterexample expand cube.txt", 1, "too large to write out");

    let change = |name: &str, line: &str| RELEASED.replacen(first_entry(RELEASED, name), line, 1);
    for (copy, place) in [
        (change("prime", "prime: 6000001"), "prime: 6000001 is divisible by"),
        (change("prime", "prime: 99999999999999999999999"), "is not a whole number"),
        (change("shift", "shift: 0 9000000"), "they share L_"),
        (change("piece", ""), "piece 0 1: it is missing"),
        (change("piece", "piece 0 1: 0 5"), "takes them to the same values"),
        (change("layer", ""), "are not harmless"),
        (format!("{RELEASED}{}\n", first_entry(RELEASED, "layer")), "repeats an earlier entry"),
    ] {
        folder.write("cube.txt", copy).refuses("verify counterexample cube.txt", 1, place);
    }
}

#[test]
fn layer_prints_f_for_an_exception_the_hole_and_the_frame_of_the_released_certificate() {
    let folder = Folder::new();
    let f = |y: &str| folder.write("cube.txt", RELEASED).output(&format!("counterexample layer cube.txt {y}"), 0);
    let (y, listed) = first_entry(RELEASED, "layer")["layer ".len()..].split_once(": ").unwrap();
    assert_eq!([f(y), f("0")], [format!("{listed}\n"), "0\n".into()]);

    let one: u64 = f("1").trim().parse().unwrap();
    assert_eq!(first_entry(RELEASED, "piece 1 1:"), format!("piece 1 1: {} {}", one % 7, one % (RELEASED_ORDER / 7)));
    folder.refuses(&format!("counterexample layer cube.txt {RELEASED_ORDER}"), 2, "there is no layer");
}
