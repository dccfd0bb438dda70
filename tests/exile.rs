//! `klarner exile`, run as a user runs it.

use crate::support::Folder;
use predicates::str::contains;

fn exile(words: &str) -> assert_cmd::assert::Assert {
    Folder::new().run(&format!("exile {words}"))
}

fn printed(words: &str) -> String {
    Folder::new().output(&format!("exile {words}"), 0)
}

/// The lines of a published b-file.
fn published(id: &str) -> Vec<String> {
    let terms: Vec<_> = crate::support::terms(id).iter().map(|(index, term)| format!("{index} {term}")).collect();
    assert!(terms.len() >= 50, "{id}");
    terms
}

fn assert_reproduces(id: &str, command: &str) {
    let terms = published(id);
    let found = printed(&format!("{command} --count {}", terms.len()));
    assert_eq!(found.lines().collect::<Vec<_>>(), terms, "{command}");
}

#[test]
fn every_published_sequence_is_reproduced_in_full() {
    for id in "A080843 A140100 A140101 A140102 A140103 A273059 A274528 A274641 A275895 A275897".split(' ') {
        assert_reproduces(id, &format!("sequence {id}"));
    }
    assert_reproduces("A273059", "queens spiral");
    assert_reproduces("A273059", "queens spiral --method greedy");
    assert_reproduces("A275895", "queens quadrant");
    assert_reproduces("A274641", "grundy spiral");
    assert_reproduces("A274528", "grundy quadrant");
}

#[test]
fn nth_prints_the_line_with_that_index() {
    for queens in ["spiral", "spiral --method greedy", "quadrant"] {
        let all = printed(&format!("queens {queens} --count 1001"));
        for (index, line) in all.lines().enumerate().filter(|(index, _)| [0, 1, 64, 1000].contains(index)) {
            assert_eq!(printed(&format!("queens {queens} --nth {index}")).trim_end(), line);
        }
    }
    assert_eq!(printed("queens quadrant --nth 999,999"), "999999 1618033\n");
    assert_eq!(printed("queens quadrant --nth 9999999"), "9999999 16180339\n");
}

#[test]
fn the_last_index_of_the_spiral_has_a_cell_number_past_64_bits() {
    let csv = printed("queens spiral --nth 10^18 --format csv");
    let fields: Vec<i128> = csv.lines().nth(1).unwrap().split(',').map(|field| field.parse().unwrap()).collect();
    // It is the fourth queen of its row of the table: (−X, −Y), on cell (2Y − 1)² + M − 1 + 6Y.
    let (x, y) = (-fields[1], -fields[2]);
    assert_eq!(fields[3], (2 * y - 1).pow(2) + (y - x) - 1 + 6 * y);
    assert!(fields[3] > u64::MAX.into() && (y as f64 / x as f64 - 1.839_286_755_214_161).abs() < 1e-14);
}

#[test]
fn csv_gives_coordinates_and_cell_numbers() {
    assert_eq!(printed("queens spiral --count 3 --format csv"), "index,x,y,cell\n0,0,0,0\n1,2,-1,9\n2,1,2,13\n");
    assert_eq!(printed("queens quadrant --count 2 --format csv"), "index,column,row,cell\n0,0,0,0\n1,1,2,7\n");
}

#[test]
fn compare_prints_the_published_table() {
    let report = printed("compare --count 1000 --rows 50");
    assert!(report.contains("agrees with the greedy rule on the first 1000 queens"));
    for (place, id) in (1..).zip(["A140100", "A140101", "A140102", "A140103"]) {
        let terms = published(id);
        for k in 1..=50 {
            let row: Vec<_> = report.lines().nth(k).unwrap().split_whitespace().collect();
            assert!(terms.contains(&format!("{k} {}", row[place])), "{id}, row {k}");
        }
    }
}

#[test]
fn the_summary_stays_within_hos_bounds() {
    let summary = printed("queens quadrant --count 1e6 --summary");
    let value = |line: &str| line.split_once("= ")?.1.split(' ').next()?.parse::<f64>().ok();
    let extremes: Vec<_> = summary.lines().filter_map(value).collect();
    assert_eq!(extremes.len(), 4);
    for (extreme, bound) in extremes.into_iter().zip([-0.814, 1.236, -2.889, 4.056]) {
        assert!((0.3..1.0).contains(&(extreme / bound)), "{extreme} against {bound}");
    }
}

#[test]
fn grundy_prints_a_grid_the_winning_moves_and_the_missing_values() {
    assert_eq!(printed("grundy quadrant --grid 3"), "0 2 1\n1 3 4\n2 0 5\n");
    assert_eq!(printed("grundy spiral --cell 1,0"), "(1, 0), cell 1, has value 1\nwinning move to (0, 0), cell 0\n");
    exile("grundy spiral --cell -2,1")
        .success()
        .stdout("(-2, 1), cell 17, has value 0: it holds a queen, and no move wins\n");
    exile("grundy spiral --cell -1e18,0").success().stdout(contains("above 0\nwinning move to (0, 0), cell 0"));
    assert_eq!(
        printed("grundy quadrant --count 6 --missing --within 0"),
        "line,index,cells,least_missing\nrow,0,3,3\ncolumn,0,3,3\ndiagonal,0,2,1\n"
    );
}

#[test]
fn periods_and_starts_are_proved() {
    let list: Vec<serde_json::Value> = serde_json::from_str(&printed("periods --columns 33 --json")).unwrap();
    let periods: Vec<_> = list.iter().map(|record| record["period"].as_u64().unwrap()).collect();
    assert_eq!(periods, [&[1, 4][..], &[16; 7], &[64], &[256; 9], &[512; 14]].concat());
    for (column, start) in [(9, 139), (19, 1710), (32, 6536)] {
        assert_eq!((&list[column]["column"], &list[column]["start"]), (&column.into(), &start.into()));
    }
}

#[test]
fn a_column_that_is_not_proved_in_time_is_unknown() {
    let text = exile("periods --columns 2000 --timeout 0.05").code(3).stderr(contains("of 2000 columns"));
    text.stdout(contains("  1999    unknown    unknown"));
    let json = exile("periods --columns 2000 --timeout 0.05 --json").code(3);
    let list: Vec<serde_json::Value> = serde_json::from_slice(&json.get_output().stdout).unwrap();
    assert!(list[1999]["period"].is_null() && list[1999]["status"] == "unknown");
}

#[test]
fn a_size_past_a_limit_is_refused_with_the_limit() {
    for (words, limit) in [
        ("queens spiral --nth 1000000000000000001", "1000000000000000000"),
        ("queens spiral --count 1e40", "1000000000000000000"),
        ("queens spiral --method greedy --nth 2e9", "1000000000"),
        ("queens quadrant --count 1e11 --summary", "10000000000"),
        ("compare --count 2e9", "1000000000"),
        ("grundy spiral --count 1e9", "200000000"),
        ("grundy quadrant --grid 10001", "10000"),
        ("grundy quadrant --cell 1e11,0", "10000000000"),
        ("grundy spiral --cell 0,-1e19", "1000000000000000000"),
        ("periods --columns 2001", "2000"),
        ("sequence A274528 --count 1e9", "200000000"),
    ] {
        exile(words).code(1).stdout("").stderr(contains(format!("limit of {limit} ")));
    }
}

#[test]
fn a_request_that_makes_no_sense_is_wrong_usage() {
    for (words, message) in [
        ("queens spirl --count 3", "did you mean 'spiral'"),
        ("queens spiral", "--count"),
        ("queens spiral --count 3 --nth 3", "cannot be used with"),
        ("queens spiral --count 3 --summary", "quadrant only"),
        ("queens quadrant --count 3 --method formula", "only the spiral"),
        ("grundy quadrant --cell -1,2", "not on the quadrant"),
        ("queens spiral --count -3", "expected a whole number"),
        ("periods --columns 0", "at least 1"),
    ] {
        exile(words).code(2).stdout("").stderr(contains(message));
    }
}
