//! Board files, as people really write them.

use itertools::Itertools;
use klarner::Problem;
use predicates::prelude::*;
use predicates::str::contains;

use crate::support::Folder;

#[test]
fn one_board_is_valid_however_it_is_written() {
    let utf16: Vec<u8> = "\u{feff}1\t2\r\n2\t4\r\n3\t1\r\n4\t3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "1 2\n2 4\n3 1\n4 3",
        "\u{feff}row;column\r\n1;2\r\n2;4\r\n;\r\n3;1\r\n4;3\r\n",
        "My 4 queens\n\nr,c\n\"1\",\"2\"\n2.0,4.0\n3,1,,\n4, 3 # the last\n",
        ",column,row\n0,2,1\n1,4,2\n2,1,3\n3,3,4\n",
        "row,column,remark\n1,2,checked\n2,4,\n3,1,7\n4,3,the last\n",
        "```text\n1 2\n2 4\n3 1\n4 3\n```\n",
        "(1, 2)\n(2, 4)\n(3, 1)\n(4, 3)\n",
        "[[1,2],[2,4],\n [3,\n1],[4,3]]",
        "| row | col |\n|---|---|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 1 |\n| 4 | 3 |\n",
        "1.0000e+00 2.0000e+00\n2E+00 4.000000\n3 1\n4 3\n",
        "2 4 1 3",
        "[2, 4, 1, 3]\n",
        "2\n4\n1\n3\n",
        "1 3 0 2",
        "0 1\n1 3\n2 0\n3 2\n",
        ".Q..\n...Q\nQ...\n..Q.\n",
        "n = 4\n+---------+\n| . Q . . |\n| . . . Q |\n| Q . . . |\n| . . Q . |\n+---------+\n",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,\n",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n",
    ];
    let folder = Folder::new();
    folder.write("given.txt", "1 2");
    for text in texts.iter().map(|text| text.as_bytes()).chain([&utf16[..]]) {
        let verified = folder.run_with_input("verify board queens - --given given.txt", text);
        verified
            .append_context("file", String::from_utf8_lossy(text).into_owned())
            .code(0)
            .stdout(contains("queens 4"));
    }
}

#[test]
fn whatever_solve_prints_or_saves_can_be_verified() {
    let folder = Folder::new();
    for (problem, n) in Problem::ALL.iter().cartesian_product([1, 11]) {
        folder.output(&format!("solve {problem} {n} -o saved.txt"), 10);
        let printed = ["", "--json"].map(|flag| folder.output(&format!("solve {problem} {n} {flag}"), 10));
        for text in printed.into_iter().chain([folder.read("saved.txt")]) {
            folder
                .run_with_input(&format!("verify board {problem} -"), text)
                .code(0)
                .stdout(contains(format!("{problem} {n}\n")));
        }
    }
}

#[test]
fn an_open_order_of_the_axes_is_taken_only_if_the_verdict_is_the_same_either_way() {
    let folder = Folder::new();
    folder.write("board", "x,y\n1,2\n2,4\n3,1\n4,3\n").write("given", "1 2");
    folder.run("verify board queens board").code(0).stderr(contains("any other order gets the same verdict"));
    folder.refuses("verify board queens board --given given", 1, "--layout cells");
    folder.run("verify board queens board --given given --layout cells").code(0);
    // These queens meet on a bounce, and their mirror images in the diagonal do not.
    folder.write("two", "x y\n1 1\n2 4\n").refuses("verify board reflecting two --queens 2", 1, "--layout cells");
}

#[test]
fn a_board_with_another_number_of_pieces_draws_a_hint() {
    let folder = Folder::new();
    folder.write("nine", [1, 3, 5].iter().cartesian_product([1, 3, 6]).map(|(i, j)| format!("{i} {j}\n")).join(""));
    folder.refuses(
        "verify board kings nine",
        1,
        "9, and a solution has only 6; pass --queens 9 for that number, or --partial",
    );
    for flag in ["--queens 9", "--partial"] {
        folder.run(&format!("verify board kings nine {flag}")).code(0);
    }
    folder.run("verify board queens nine").code(1).stderr(contains("--queens").not());
}

#[test]
fn a_printed_board_reads_back_whatever_its_headline_says() {
    let folder = Folder::new();
    folder.write("given", "2 9\n");
    for (command, code, check) in [
        ("solve slater 5 --given given", 10, "slater"),
        ("solve latin3d 4 --queens 7", 10, "latin3d"),
        ("solve queens 4 --queens 0", 10, "queens"),
        ("maximize latin3d 4", 0, "latin3d"),
        ("list queens 6 --limit 1", 0, "queens"),
    ] {
        folder.run_with_input(&format!("verify board {check} - --partial"), folder.output(command, code)).code(0);
    }
    for flag in ["", "--json"] {
        folder.write("all", folder.output(&format!("list queens 6 {flag}"), 0));
        folder.refuses("count queens 6 --given all", 1, "a second board");
        assert_eq!(folder.output("count queens 6 --blocked all", 0), "0\n");
    }
}

#[test]
fn klarners_square_counts_from_zero_and_proves_it() {
    let square = |spoil: u32| {
        (0..11).map(|i| (0..11).map(|j| (3 * i + 5 * j + spoil * u32::from(i + j == 20)) % 11).join(",")).join("\n")
    };
    let folder = Folder::new();
    folder.run_with_input("verify board latin3d -", square(0)).code(0).stderr(contains("counting from 0"));
    folder.write("spoilt.csv", square(1)).refuses("verify board latin3d spoilt.csv", 1, "--base 0");
    folder.refuses("verify board latin3d spoilt.csv --base 0", 1, "(11, 9, 5) and (11, 11, 5) share a line");
}

#[test]
fn a_failed_check_names_the_two_queens_and_their_line() {
    let folder = Folder::new();
    for (problem, text, words) in [
        ("queens", "1 2\n2 4\n3 3\n4 1", "(2, 4) and (3, 3) share the diagonal row + column = 6"),
        ("queens", "1 2\n2 4\n3 1", "3 of the 4"),
        ("toroidal", "2 4 1 3", "(mod 4)"),
        ("reflecting", "1 3 5 2 4", "bounces above column"),
        ("slater", "1 3\n2 4", "(1, 3) and (2, 4) share the sum or difference 2"),
        ("shen", "1 2\n2 4", "share the number 2"),
    ] {
        folder.write("board", text).refuses(&format!("verify board {problem} board"), 1, words);
    }
}

#[test]
fn a_doubtful_file_is_never_guessed_at() {
    let folder = Folder::new();
    for (instance, text, words) in [
        ("queens 8", "0 3\n", "--base 0"),
        ("queens 8", "1 5 8\n", "--layout"),
        ("queens 8", "l 2\n5 4\n", "line 1: 'l'"),
        ("queens 8", "4 2 first\n5 4\n", "line 1: 'first'"),
        ("queens 8", "row,column\nNaN,2\n5,4\n", "line 2: 'NaN'"),
        ("queens 8", "#DIV/0!,2\n5,4\n", "line 1: '#DIV/0!'"),
        ("queens 8", "about 4,2\n5,4\n", "line 1: 'about'"),
        ("queens 8", "NA 2\n5 4\n", "line 1: 'NA'"),
        ("queens 8", "row 4 column 2\n", "line 1"),
        ("queens 12", "4 2\n1E+01 4\n", "line 2: '1E+01'"),
        ("queens 8", "4 2\n1.000 4\n", "line 2: '1.000'"),
        ("queens 8", "4 2\n5\n", "line 2"),
        ("queens 8", "4 2\n9 1\n", "line 2: (9, 1) is not a cell of queens 8"),
        ("queens 8", "[[4, 2], [5, 4", "bracket"),
        ("queens 8", "row,column,layer\n4,2,1\n5,4,1\n", "line 2"),
        ("queens 8", ".Q..\n....\n....\n....\n", "side 4, but n is 8"),
        ("latin3d 11", ",row,col\n1,4,2\n2,5,4\n", "which number is the row"),
        ("queens 8", "# zero-based\n4 2\n", "--base 0"),
        ("queens 8", "Counted from 0\n4 2\n", "--base 0"),
        ("queens 8 --base 0", "0,1\n3,2\n", "pandas"),
        ("queens 8", "n = 10\n4 2\n", "the file is for n = 10"),
        ("latin3d 3", "1 2 3\n2 3 1\n3 1 2\n", "--layout"),
    ] {
        folder.write("given", text).refuses(&format!("solve {instance} --given given"), 1, words);
    }
}

#[test]
fn two_given_queens_leave_two_completions_on_every_back_end_that_takes_them() {
    let folder = Folder::new();
    folder.write("cells", "4 2\n5 4\n").write("from-zero", "3 1\n4 3\n").write("rows", ". . . 2 4 . . .");
    for options in [
        "cells",
        "cells --backend dlx",
        "cells --backend cover",
        "cells --backend varisat",
        "from-zero --base 0",
        "rows",
    ] {
        assert_eq!(folder.output(&format!("count queens 8 --given {options}"), 0), "2\n", "{options}");
    }
    folder.refuses("solve queens 8 --given cells --backend construct", 2, "given or blocked");
}

#[test]
fn given_queens_that_attack_mean_unsat_and_are_named() {
    let folder = Folder::new();
    folder.write("given", "1 1\n3 3\n").write("corner", "1 1\n");
    for options in ["", "--certify", "--backend dlx --part 0/2"] {
        folder.run(&format!("solve queens 8 --given given {options}")).code(20).stderr(contains("(1, 1) and (3, 3)"));
    }
    folder.run("solve queens 8 --given corner --blocked corner").code(20).stderr(contains("both given and blocked"));
}

#[test]
fn the_verifier_holds_a_board_to_its_given_and_blocked_cells() {
    let folder = Folder::new();
    folder.write("board", "2 4 1 3").write("corner", "1 1").write("used", "2 4");
    folder.refuses("verify board queens board --given corner", 1, "(1, 1) is missing");
    folder.refuses("verify board queens board --blocked used", 1, "(2, 4) is blocked");
}

#[test]
fn given_and_blocked_cells_hold_in_the_cube() {
    let folder = Folder::new();
    folder.write("corner", "1 1 1\n");
    // Shifting the layers round maps the 264 cubes of order 11 to each other, so each height has an eleventh.
    assert_eq!(folder.output("count latin3d 11 --given corner", 0), "24\n");
    assert_eq!(folder.output("count latin3d-toroidal 11 --blocked corner", 0), "240\n");
}
