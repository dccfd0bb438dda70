//! What a DIMACS file says besides its clauses, and the formats that only look like it.

use klarner::Instance;
use predicates::prelude::*;
use predicates::str::contains;

use super::covers::count_as;
use crate::support::Folder;

/// Seven models: two on variable 1, and four on variables 1 and 2.
const FORMULA: &str = "p cnf 3 1\n1 2 3 0\n";

#[test]
fn a_projection_is_honoured_wherever_and_however_it_is_written() {
    let folder = Folder::new();
    for (before, after, models) in [
        ("c ind 1\n", "", 2),
        ("c IND 1 0\nc ind 2\n", "", 4),
        ("c\tp  show 1 0 2 0\n", "", 4),
        ("c p show 1 0 the first 2\n", "", 2),
        ("c ind 1 0 the first\n", "", 2),
        ("c ind 0\n", "", 1),
        ("", "%\n0\nc p show 1 0\n", 2),
        ("", "%\n0\nthe end\nc ind 1 2", 4),
        ("c ind set of size 0\n", "", 7),
        ("c vp 2 1 0\nc projected variables: 2\n", "c p show 1 2 0\n", 4),
        ("c project 3: sudoku\nc support 24/7\n", "", 7),
        ("c MUST MULTIPLY BY 2**0\n", "", 7),
        ("c index 1 0\nc w is the width\n", "", 7),
    ] {
        let counted = folder.run_with_input("count -", format!("{before}{FORMULA}{after}"));
        counted.stdout(format!("{models}\n")).stderr(contains("note").not());
    }
    folder.run_with_input("count -", "p cnf 3 1\n1 2 3 0 c p show 1 0\n").stdout("2\n");
    folder
        .run_with_input("count -", "p cnf 3 1 2\nc p show 1 2 0\n1 2 3 0\n")
        .stdout("4\n")
        .stderr(contains("note").not());
}

#[test]
fn what_may_be_meant_to_change_a_count_is_refused() {
    let folder = Folder::new();
    let lists = ["c show 1 0", "c vp 1 0", "c ind 3 variables", "c p show: 1 0", "c p ind 2", "c sampling set: 1, 2"];
    let texts = lists.iter().chain(&["c t pmc", "c MUST MULTIPLY BY 2**3"]).map(|line| format!("{line}\n{FORMULA}"));
    for text in texts.chain(["p cnf 3 1 2\n1 2 3 0\n".into()]) {
        folder.write("file", &text).refuses("count file", 1, "--read-as dimacs");
        assert!(Instance::from_text(&text).unwrap_err().to_string().starts_with("line 1"), "{text}");
        assert_eq!(count_as(&text, "dimacs"), 7, "{text}");
    }
    for (after, words) in [("c p show 1\nc 2 0", "line 4: 'c 2 0' may list"), ("c p show", "lists nothing")] {
        folder.write("file", format!("{FORMULA}{after}\n")).refuses("count file", 1, words);
    }
    folder.write("no.cnf", "c t pmc\np cnf 1 2\n1 0\n-1 0\n").write("no.lrat", "3 0 1 2 0\n");
    folder.run("verify proof no.cnf no.lrat").code(0);
    for (after, words) in [
        ("c ind 1,2 0", "'1,2' is not a variable"),
        ("c p show -1 0", "'-1' is not a variable"),
        ("c ind 4", "not among the 3"),
        ("%\n0\n-1 0", "line 5: '-1 0' follows the '%'"),
    ] {
        folder.write("file", format!("{FORMULA}{after}\n")).refuses("count file", 1, words);
    }
}

#[test]
fn weights_are_refused_by_name_in_a_count_and_do_no_harm_to_a_search() {
    let folder = Folder::new();
    for line in ["c p weight -1 1/3 0", "c t pwmc", "w 1 0.25", "c weights .5 .5 1 1 1 1", "c w -2 0.5"] {
        folder.write("file", format!("{FORMULA}{line}\n"));
        for command in ["count file", "count file --part 0/2 --timeout 600"] {
            folder.refuses(command, 2, "weighted count");
        }
        folder.run("solve file").code(10).stderr(contains("line 3: the file has weights"));
    }
    folder.output("sweep --files file --mode count --out runs.csv", 0);
    assert_eq!(folder.column("runs.csv", "reason"), ["unsupported"]);
}

#[test]
fn another_format_is_refused_by_its_name() {
    let folder = Folder::new();
    for (text, name) in [
        ("c cubes\np inccnf\n1 -3 0\na 1 0\n", "iCNF"),
        ("p wcnf 2 2 9\n9 1 2 0\n3 -1 0\n", "WCNF"),
        ("c new style\nh 1 2 0\n3 -1 0\n", "WCNF"),
        ("p pcnf 2 1 1\nvp 1 0\n1 2 0\n", "'p pcnf'"),
        ("p knf 3 1\nk 2 1 2 3 0\n", "cardinality"),
        ("p cnf+ 3 1\n1 2 3 <= 1\n", "cardinality"),
        ("p cnf 2 1\nx1 -2 0\n", "XOR"),
        ("p cnf 2 1\ne 1 0\na 2 0\n1 2 0\n", "QDIMACS"),
        ("p edge 3 1\ne 1 2\n", "graph"),
        ("p xc 2 1\n1 3 0\n2 0\n", "'p xc'"),
        ("< one two >\n[ three ]\none three:a;\n", "angle brackets"),
        ("< one two > [ three ]\none three\ntwo\n", "angle brackets"),
        ("* #variable= 2 #constraint= 1\n+1 x1 +1 x2 >= 1;\n", "OPB"),
        ("aag 1 1 0 1 0\n2\n3\n", "AIGER"),
        ("(set-logic QF_UF)\n(check-sat)\n", "SMT-LIB"),
        ("s SATISFIABLE\nv 1 0\n", "output of a SAT solver"),
        ("letting n = 4\nletting blocks = [[1, 1]]\n", "--blocked"),
        ("n = 4\nnumdiags = 1\ndiags = [[2, 0]]\n", "excluded diagonals"),
    ] {
        for file in ["file", "file.cnf"].into_iter().take(if text.starts_with("n =") { 1 } else { 2 }) {
            folder.write(file, text).refuses(&format!("solve {file}"), 1, name);
        }
    }
}

#[test]
fn without_comments_an_encoding_is_the_same_but_for_them() {
    let folder = Folder::new();
    for (format, comment) in [("dimacs", 'c'), ("dlx", '|')] {
        let encode = |flag| folder.output(&format!("encode latin3d 4 --format {format} {flag}"), 0);
        let whole = encode("");
        assert!(whole.starts_with(comment));
        assert!(whole.lines().filter(|line| !line.starts_with(comment)).eq(encode("--no-comments").lines()));
    }
    folder.run("encode queens 8 --no-comments").stderr("");
    folder.run("encode queens 8 --no-comments --amo sequential").stderr(contains("'c p show'"));
}
