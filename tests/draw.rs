//! `klarner draw` and `klarner exile draw`. The pictures are read back and held against their boards.

use std::fs::File;

use crate::support::Folder;
use itertools::{Itertools, iproduct};

const REFLECTING: &str = "1 2\n2 4\n3 1\n4 3\n";

fn cube_layer(row: usize, column: usize) -> usize {
    1 + (3 * row + 5 * column) % 11
}

fn folder_with_boards() -> Folder {
    let cube = iproduct!(1..=11, 1..=11).map(|(row, column)| format!("{row} {column} {}\n", cube_layer(row, column)));
    let folder = Folder::new();
    folder.write("cube", cube.collect::<String>()).write("board", REFLECTING).write("pairs", "1 6\n2 8\n3 5\n4 7\n");
    folder
}

fn svg(folder: &Folder, arguments: &str) -> String {
    folder.run(&format!("{arguments} -o picture.svg")).success().stdout("");
    folder.read("picture.svg")
}

/// The texts of an SVG picture, in the order in which they are drawn.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("</text>").filter_map(|before| Some(before.rsplit_once("<text")?.1.split_once('>')?.1.trim())).collect()
}

#[test]
fn a_png_has_its_queens_in_the_right_squares() {
    let folder = Folder::new();
    folder.write("board", "1 1\n2 3\n3 5\n4 2\n5 4\n").run("draw queens board -o board.png").success();
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(File::open(folder.path("board.png")).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    let pixels = bytes.as_chunks::<3>().0;
    // The light square in the top left corner gives the board's origin.
    let corner = pixels.iter().position(|&pixel| pixel == [0xFA, 0xF7, 0xF0]).unwrap();
    let is_dark = |&(row, column): &(usize, usize)| pixels[corner + (52 * row - 20) * width + 52 * column - 26][0] < 99;
    assert_eq!(iproduct!(1..=5, 1..=5).filter(is_dark).collect_vec(), [(1, 1), (2, 3), (3, 5), (4, 2), (5, 4)]);
}

#[test]
fn the_latin_square_shows_every_layer_number_in_order() {
    let picture = svg(&folder_with_boards(), "draw latin3d cube");
    let layers = iproduct!(1..=11, 1..=11).map(|(row, column)| cube_layer(row, column)).join(" ");
    assert!(texts(&picture).join(" ").contains(&layers));
}

#[test]
fn slices_and_perspective_show_every_queen() {
    let folder = folder_with_boards();
    let slices = svg(&folder, "draw latin3d-toroidal cube --view slices");
    assert_eq!(slices.split("\nlayer ").skip(1).map(|layer| layer.matches("<polygon").count()).collect_vec(), [11; 11]);
    // A ball is an edge, a face and a highlight.
    assert_eq!(svg(&folder, "draw latin3d cube --view perspective").matches("<circle").count(), 3 * 121);
}

#[test]
fn a_cube_in_a_gif_turns() {
    let folder = Folder::new();
    folder.write("cube", "1 1 1\n2 3 1\n").run("draw latin3d cube -o cube.gif").success();
    let mut decoder = gif::DecodeOptions::new().read_info(File::open(folder.path("cube.gif")).unwrap()).unwrap();
    let frames = std::iter::from_fn(|| Some(decoder.read_next_frame().unwrap()?.buffer.to_vec())).collect_vec();
    assert!(frames.len() >= 24 && frames.iter().all_unique());
}

#[test]
fn a_pairing_and_its_reflecting_board_give_the_same_pictures() {
    let folder = folder_with_boards();
    let [strip, arcs] = ["strip", "arcs"].map(|view| {
        let picture = svg(&folder, &format!("draw reflecting board --view {view} --title same"));
        assert_eq!(picture, svg(&folder, &format!("draw slater pairs --view {view} --title same")));
        picture
    });
    assert!(texts(&strip).contains(&"strip"));
    assert!(texts(&arcs).join(" ").contains("5 7 6 10 2 8 3 11"), "each pair's difference and sum");
}

#[test]
fn the_title_counts_a_partial_board_and_keeps_markup_as_text() {
    let folder = folder_with_boards();
    assert_eq!(texts(&svg(&folder, "draw queens board --n 6"))[0], "queens, n = 6: 4 of 6 queens");
    assert_eq!(texts(&svg(&folder, "draw queens board --title '<b>&</b>'"))[0], "&lt;b&gt;&amp;&lt;/b&gt;");
}

#[test]
fn the_same_command_writes_the_same_bytes() {
    let folder = folder_with_boards();
    for name in ["board.png", "board.gif", "board.svg"] {
        let [first, second] = [(); 2].map(|()| {
            folder.run(&format!("draw reflecting board -o {name}")).success();
            std::fs::read(folder.path(name)).unwrap()
        });
        assert_eq!(first, second, "{name}");
    }
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_old_picture() {
    let folder = folder_with_boards();
    folder.write("clash", "1 1\n2 2\n").write("old.svg", "old");
    folder.refuses("draw queens clash -o old.svg", 1, "(1, 1) and (2, 2) share");
    folder.refuses("draw queens absent -o old.svg", 1, "absent");
    folder.refuses("draw queens board -o board.jpg", 2, ".svg, .png, .pdf or .gif");
    folder.refuses("draw queens board --view slices -o old.svg", 2, "choose from board");
    folder.refuses("draw latin3d cube --view rotating -o old.svg", 2, "needs a .gif");
    folder.refuses("draw latin3d cube --n 401 -o old.svg", 1, "limit of 400");
    folder.refuses("exile draw spiral --side 65 -o old.svg", 1, "limit of 64");
    folder.refuses("exile draw spiral --view values --side 401 -o old.svg", 1, "limit of 400");
    assert_eq!(folder.read("old.svg"), "old");
}

#[test]
fn the_numbered_spiral_marks_its_queens() {
    let picture = svg(&Folder::new(), "exile draw spiral --side 11");
    let on_blue = picture.split("fill=\"#0072B2\"").skip(1).map(|after| texts(after)[0]);
    assert_eq!(on_blue.collect_vec(), ["0", "9", "13", "17", "21", "82", "92", "102", "112"]);
}

#[test]
fn a_small_heat_map_shows_the_values_of_the_grid() {
    let folder = Folder::new();
    for board in ["spiral", "quadrant"] {
        let grid = folder.output(&format!("exile grundy {board} --grid 9"), 0).split_whitespace().join(" ");
        assert!(texts(&svg(&folder, &format!("exile draw {board} --view values --side 9"))).join(" ").contains(&grid));
    }
}

#[test]
fn the_picture_of_the_queens_has_a_dot_for_each_one_in_its_square() {
    let folder = Folder::new();
    for (board, shown) in [("spiral", -50..=50), ("quadrant", 0..=100)] {
        let queens = folder.output(&format!("exile queens {board} --count 500 --format csv"), 0);
        let is_shown = |line: &&str| line.split(',').skip(1).take(2).all(|at| shown.contains(&at.parse().unwrap()));
        let picture = svg(&folder, &format!("exile draw {board} --view queens --side 101"));
        assert_eq!(picture.matches("<circle").count(), queens.lines().skip(1).filter(is_shown).count());
    }
}
