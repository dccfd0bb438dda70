//! Files of given and blocked cells, where a cell that is lost or misread changes the answer and nothing else.

use itertools::Itertools;

use crate::support::Folder;

/// The cells that `--given` or `--blocked` finds in `text` for queens 6, with the notes; or else the error.
pub fn cells(flag: &str, text: &str) -> Result<(String, String), String> {
    let folder = Folder::new();
    let ran = folder.write("file", text).run(&format!("sweep queens --n 6 --{flag} file --out runs.csv"));
    let said = String::from_utf8_lossy(&ran.get_output().stderr).into_owned();
    if ran.get_output().status.code() != Some(0) {
        ran.code(1);
        return Err(said);
    }
    let column = flag.split(' ').next_back().unwrap().trim_start_matches('-');
    Ok((folder.column("runs.csv", column).remove(0), said.lines().filter(|line| line.starts_with("note: ")).join("\n")))
}

/// Each text holds the cells (1, 2) and (3, 6), and draws a note with these words, or none if they are empty.
fn read_alike(flag: &str, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let (found, notes) = cells(flag, text).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(found, "(1 2) (3 6)", "{text}");
        assert!(notes.contains(words) && notes.is_empty() == words.is_empty(), "{text}\n{notes}");
    }
}

fn refused(flag: &str, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let error = cells(flag, text).expect_err(text);
        assert!(error.contains(words), "{text}\n{error}");
    }
}

#[test]
fn a_line_of_words_that_may_hold_a_cell_is_refused() {
    let titles =
        ["Placed: 5 1", "queens 5 1", "first (5,1)", "row 5, then column 1", "at r5c1", "n=6 5 1", "start: e1"];
    for (flag, title) in ["given", "blocked"].into_iter().cartesian_product(titles) {
        refused(flag, &[(&format!("{title}\n3 6\n"), "line 1"), (&format!("My cells\n{title}\n3 6\n"), "line 2")]);
    }
    refused("layout permutation --given", &[("Columns: 2\n.\n6\n", "line 1")]);
    refused("given", &[("one two\n", "none follows"), ("Y N\nN N\n", "none follows")]);
    let folder = Folder::new();
    folder.write("board", "Also: 1 1\n1 2\n2 4\n3 1\n4 3\n").refuses("verify board queens board", 1, "line 1");
}

#[test]
fn a_title_that_holds_no_cell_is_passed_over_with_a_note() {
    for title in ["My 6 queens, run 2", "Saved 2024-03-01 10:30", "6 x 6 board", "Puzzle 3 of 4", "n = 6, seed=2", "2:"]
    {
        read_alike("given", &[(&format!("{title}\n1 2\n3 6\n"), "is taken as a title")]);
    }
}

#[test]
fn a_file_with_no_cells_must_say_so() {
    for flag in ["given", "blocked"] {
        refused(flag, &["", "\n \n", "# to do\n", "row,column\n", ",\n"].map(|text| (text, "write []")));
        for text in ["[]", "# none\n[ ]\n", "n = 6\ncells = []\n", &drawn(".", ".", |_, row| row.concat())] {
            assert_eq!(cells(flag, text).unwrap(), (String::new(), String::new()), "{text}");
        }
    }
}

#[test]
fn a_header_sets_the_order() {
    read_alike(
        "given",
        &[
            ("row_index,col_index\n1,2\n3,6\n", ""),
            ("Given queens\n1 2\n3 6\n", ""),
            ("# one for each row, with its column\n1 2\n3 6\n", ""),
            ("# col,row\n2,1\n6,3\n", ""),
            ("col,row\n2,1,\n6,3\n", ""),
            ("id,column,row\n(2, 1)\n(6, 3)\n", ""),
            ("Columns Rows\n2 1\n6 3\n", ""),
            ("id,row,col,note\n1,1,2,\"a, b (c)\"\n2,3,6,\n", "whatever it has under 'id', 'note'"),
        ],
    );
    refused("given", &[("row,col,row,col\n1,2,3,6\n", "twice"), ("col,row\n2,1\n6,3,1\n", "line 3")]);
}

#[test]
fn a_header_that_leaves_the_order_or_the_lines_open_is_refused_until_a_flag_settles_it() {
    let orders = [
        "y,x",
        "X Y",
        "column y",
        "Spalte Zeile",
        "# x y",
        "file;rank",
        "a,b",
        "col_no,row_no",
        "Queens as (column, row)",
        "# column first\n",
    ];
    for (flag, header) in ["given", "blocked"].into_iter().cartesian_product(orders) {
        let text = format!("{header}\n1,2\n3,6\n");
        refused(flag, &[(&text, "does not say which number is the row")]);
        assert_eq!(cells(&format!("layout cells --{flag}"), &text).unwrap().0, "(1 2) (3 6)");
    }
    let used = "row,col,used\n1,2,1\n3,6,0\n";
    refused(
        "given",
        &[
            (used, "--layout cells"),
            ("row,col,used\n1,2,0\n3,6\n", "--layout cells"),
            ("row,col,\n1,2,1\n3,6,0\n", "line 2"),
            (",row,col\n0,1,2\n1,3\n", "line 3"),
        ],
    );
    read_alike("layout cells --given", &[(used, "whatever it has under 'used'")]);
}

/// The board of side 6 with `queen` on (1, 2) and (3, 6), and each row as `dress` leaves it.
fn drawn(queen: &str, empty: &str, dress: impl Fn(usize, Vec<&str>) -> String) -> String {
    let mark = |cell| if [(1, 2), (3, 6)].contains(&cell) { queen } else { empty };
    (1..=6).map(|row| dress(row, (1..=6).map(|column| mark((row, column))).collect()) + "\n").collect()
}

#[test]
fn of_two_kinds_of_mark_only_one_is_a_queen() {
    let plain = |queen, empty| drawn(queen, empty, |_, row| row.join(" "));
    for flag in ["given", "blocked"] {
        let texts = [plain("X", "."), plain("#", "."), plain("o", "-"), plain("x", "0"), plain("1", ".")];
        read_alike(flag, &texts.each_ref().map(|text| (text.as_str(), "")));
        for (queen, empty) in [("X", "O"), ("*", "x"), ("1", "X"), ("♛", "♕"), ("Q", "1")] {
            refused(flag, &[(&plain(queen, empty), "the marks are")]);
        }
    }
    for text in [plain("Q", "X"), plain("♛", "*"), plain("Q", "#"), plain("q", ".").replace(". q", "x q")] {
        read_alike("given", &[(&text, "is read as a queen")]);
        refused("blocked", &[(&text, "keep one for the blocked cells")]);
    }
    refused("given", &[(&plain("X", "X"), "may mean empty")]);
    // No queen attacks (2, 4).
    let free = drawn("Q", ".", |number, row| if number == 2 { "...x..".into() } else { row.concat() });
    refused("given", &[(&free, "the 'X' on (2, 4) may be an empty cell or a blocked one")]);
}

#[test]
fn numbers_and_letters_along_a_grid_are_its_labels() {
    let labelled = drawn("Q", ".", |number, row| format!("{number} | {} | {number}", row.join(" ")));
    let from_below = labelled.lines().rev().join("\n");
    let sheet = |queen, empty| drawn(queen, empty, |number, row| format!("{},{}", number - 1, row.join(",")));
    read_alike(
        "given",
        &[
            (&labelled, ""),
            (&format!("    1 2 3 4 5 6\n{labelled}"), ""),
            (&format!("{from_below}\n    a b c d e f\n"), "the rows are taken by their numbers"),
            (&format!("012345\n{}", drawn("Q", ".", |_, row| row.concat())).replace("012345", "0 1 2 3 4 5"), ""),
            (&format!(",0,1,2,3,4,5\n{}", sheet("1", "0")), ""),
            (&format!(",A,B,C,D,E,F\n{}", sheet("Q", "")), ""),
            (&format!("7:\n{}", drawn("Q", ".", |_, row| row.concat())), "'7:' is taken as a title"),
        ],
    );
    refused(
        "given",
        &[(&labelled.replace("3 |", "4 |"), "line 1"), (&format!("f e d c b a\n{labelled}"), "backwards")],
    );
}

#[test]
fn a_board_in_fen_is_read_from_the_top() {
    for text in ["1Q4/6/5Q/6/6/6", "Puzzle\n1q4/6/5Q/6/6/6 w - - 0 1\n", "[FEN \"1Q4/6/5Q/6/6/6 b - - 0 1\"]"] {
        read_alike("given", &[(text, "read as FEN")]);
    }
    refused(
        "given",
        &[
            ("1Q4/6/5K/6/6/6", "'K', which is not a queen"),
            ("1Q4/6/5Q1/6/6/6", "'5Q1' is not that wide"),
            ("1Q2/4/4/4", "side 4, but n is 6"),
            ("1Q4/6/6/6/6/6\n3 6\n", "line 1"),
        ],
    );
    let fen = (0..11).map(|row| 2 * row % 11).map(|gap| format!("{gap}Q{}", 10 - gap)).join("/");
    Folder::new().run_with_input("verify board toroidal -", fen).code(0);
}

#[test]
fn a_parameter_file_gives_the_list_that_its_flag_asks_for() {
    read_alike(
        "blocked",
        &[
            ("letting n = 6\nletting blocks = [[1,2],\n[3,6],\n]", ""),
            ("language Essence 1.3\n$ 2 of them\nletting blocks be {(1, 2), (3, 6)}\nletting n be 6\n", ""),
            ("% two\nn = 6;\nblocked = [| 1, 2\n | 3, 6 |];\n", ""),
            ("numblocks = 2\ninit = []\nblocks = [[1, 2], [3, 6]]\n", ""),
            ("n = 6\nseed = 7\nblocks = [[1, 2], [3, 6]]\n", "line 2: 'seed' is not read here"),
        ],
    );
    read_alike("base 0 --given", &[("letting n =  6\nletting init =  [[0, 1], [2, 5]]\n", "")]);
    refused("base 0 --blocked", &[("letting blocks = [[1, 2]]\n", "'blocks' counts from 1")]);
    read_alike("base 0 --blocked", &[("blocks = [[0, 1], [2, 5]]\n", "")]);
    read_alike("given", &[("queens = [(1, 2), (3, 6)]\n", "")]);
    refused(
        "blocked",
        &[
            ("letting n = 6\nletting blocks = [[1,2],\n[3,6],\n", "a bracket is still open"),
            ("letting n = 7\nletting blocks = [[1,2]]\n", "line 1: the file is for n = 7"),
            ("letting n = 6\n3 6\nletting blocks = [[1,2]]\n", "line 1"),
            ("blocks = [[1,2]]\nblocks = [[3,6]]\n", "several lists"),
            ("n = 6\nnumdiags = 1\ndiags = [[4, 1]]\n", "excluded diagonals"),
            ("init = [[1, 2]]\n", "belongs with --given"),
            ("n = 6\ninit = [[0, 0]]\nblocks = [[1, 2], [3, 6]]\n", "line 2: 'init' would be left out"),
            ("# x, y\nblocks = [[1, 2]]\n", "line 1: '# x, y' does not say"),
            ("{\"solution\": [[1, 2]], \"blocked\": [[3, 6]]}", "line 1"),
            ("toroidal = true\nblocks = [[1, 2]]\n", "line 1: 'toroidal' may be a condition"),
            ("numblocks = 1\nblocks = [[1, 2], [3, 6]]\n", "line 1: 'numblocks'"),
        ],
    );
    refused("given", &[("init = [[1, 2]]\n", "--base 0"), ("blocks = [[1, 2]]\n", "belongs with --blocked")]);
    Folder::new().run_with_input("verify board queens -", "q = [2, 4, 1, 3];\n----------\n").code(0);
}
