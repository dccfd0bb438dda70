//! Exact covers as tables of 0 and 1.

use itertools::Itertools;
use klarner::{Instance, Settings};
use predicates::str::contains;

use super::covers::{count_as, refused};
use crate::support::{Folder, count};

#[test]
fn a_matrix_of_0_and_1_is_a_cover() {
    let folder = Folder::new();
    for text in [
        "1,0,1\n0,1,0\n1,1,0\n",
        "1 0 1\n0\t1\t0\n1 1 0",
        "101\n010\n110\n",
        "Three sets;;\n;;\n\"left\";\"middle\";\"right\"\n1.0;0.0;1.0\nFALSE;TRUE;FALSE\n1;1;0;\n",
        "1E+00,0,1\n0E+00,1,0\n1E+00,1,0\n",
        "1.000e+00 0.000e+00 1.000e+00\n0.000e+00 1.000e+00 0.000e+00\n1.000e+00 1.000e+00 0.000e+00\n",
        "A B C\n1 0 1\n0 1 0\n1 1 0\n",
        ",0,1,2\n0,1,0,1\n1,0,1,0\n2,1,1,0\n",
        "\t0\t1\t2\n0\t1\t0\t1\n1\t0\t1\t0\n2\t1\t1\t0\n",
        "set,A,B,C\nS1,1,0,1\nS2,0,1,0\nS3,1,1,0\n",
        "id,\"a, b\",c,d\n1,1,0,1\n2,0,1,0\n3,1,1,0\n",
        "[[1, 0, 1],\n [0, 1, 0],\n [1, 1, 0]]\n",
        "[[1,0,1],[0,1,0],[1,1,0]]",
        "// three sets\n[[1,0,1],[0,1,0],[1,1,0]]",
        "[[true, false, true], [false,\n true, false],\n [true, true, false]]",
        "[1, 0, 1]\n[0, 1, 0]\n[1, 1, 0]\n",
        "[[1. 0.\n  1.]\n [0. 1.\n  0.]\n [1. 1.\n  0.]]\n",
        "array([[1, 0, 1],\n       [0, 1, 0],\n       [1, 1, 0]],\n      dtype=int8)\n",
        "m = ((1, 0, 1), (0, 1, 0), (1, 1, 0))\n",
        "[[\"a\", \"b\", \"c\"], [1, 0, 1], [0, 1, 0], [1, 1, 0]]",
        &serde_json::to_string_pretty(&[[1, 0, 1], [0, 1, 0], [1, 1, 0]]).unwrap(),
    ] {
        let listed = folder.run_with_input("list - --json", text).append_context("file", text.to_owned());
        listed.stdout("[1,2]\n").stderr(contains("3 options as its rows and 3 items"));
    }
    folder.run_with_input("list - --json", "0,0\n1,1\n1,1\n").stdout("[2]\n[3]\n");
}

#[test]
fn a_row_ends_at_its_bracket_wherever_the_lines_are_wrapped() {
    let rows = [[1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1], [1, 0, 0, 0, 0, 1]];
    let line = format!("{rows:?}");
    for width in 1..=30 {
        let text = line.split(' ').chunks(width).into_iter().map(|mut words| words.join(" ")).join("\n");
        assert_eq!(count(&Instance::from_text(&text).unwrap(), &Settings::default()), 2, "{text}");
    }
}

#[test]
fn a_bad_matrix_is_an_error_that_gives_its_line() {
    refused(&[
        ("1,0,l\n0,1,0\n1,1,0\n", "line 1: 'l' is not 0 or 1"),
        ("1,0,1\n0,2,0\n1,1,0\n", "line 2: '2'"),
        ("2E+00,0,1\n3E+00,1,0\n", "line 1: '2E+00'"),
        ("1,0,done\n0,1,done\n", "line 1: 'done'"),
        (",0,1\n0,1,0\n0,0,1\n", "line 1: ''"),
        ("T,F,T\n0,1,0\n", "line 1: 'T'"),
        ("TRUE;FALSE;TRUE\n0,1,0\n1,1,0\n", "line "),
        ("1,0,1\n0,,0\n1,1,0\n", "line 2: ''"),
        ("1,0,1\n0,1,0\n1,1\n", "line 3: the matrix has 3 columns"),
        ("[[1, 0, 1],\n [0, 1, 0],\n", "a bracket is still open"),
        ("[[1 0 ... 0 1]\n [0 1 ... 1 0]]", "line 1: '...'"),
        ("[[0, 1, 2], [0, 1, 1]]", "'2' is not 0 or 1"),
        ("[[[1, 0]],\n [[0, 1]]]", "line 2: a second matrix"),
        ("[1 0; 0 1]", "one flat list"),
    ]);
}

#[test]
fn a_first_row_that_may_be_something_else_is_refused_until_that_is_stated() {
    let (pandas, flat) = ("0,1\n1,0\n0,1\n", "1,0,0,1\n");
    refused(&[(pandas, "--read-as matrix-with-header"), (flat, "--read-as matrix")]);
    assert_eq!([count_as(pandas, "matrix"), count_as(pandas, "matrix-with-header")], [2, 1]);
    assert_eq!([flat, "1 0\n0 1\n1 0\n", "1\n0\n1\n"].map(|text| count_as(text, "matrix")), [0, 2, 2]);
    let folder = Folder::new();
    folder.write("m.dlx", pandas);
    assert_eq!(
        count(&Instance::from_file_as(folder.path("m.dlx"), "matrix".parse().unwrap()).unwrap(), &Settings::default()),
        2
    );
}
