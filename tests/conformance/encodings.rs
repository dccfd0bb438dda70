//! Encodings against known solutions: one that forbids too much would pass every unsat case.

use itertools::{Itertools, iproduct};
use klarner::{Amo, Cell, Instance, Problem, Settings, Solution};

use crate::support::{Folder, count, solutions};

fn cubes_of_order_11() -> Vec<Vec<Cell>> {
    let cubes = solutions(&Instance::new(Problem::Latin3d, 11).unwrap(), &Settings::default());
    assert_eq!(cubes.len(), 264);
    cubes
}

#[test]
fn every_slice_of_a_cube_is_a_queens_board() {
    let queens = Instance::new(Problem::Queens, 11).unwrap();
    for (cube, axis, level) in iproduct!(cubes_of_order_11(), 0..3, 1..=11) {
        let slice = cube.iter().map(Cell::coordinates).filter(|cell| cell[axis] == level);
        let board = slice.map(|cell| Cell::flat(cell[(axis + 1) % 3], cell[(axis + 2) % 3])).collect();
        klarner::verify(&queens, &Solution::Cells(board)).unwrap();
    }
}

/// Those of `cubes` that satisfy the exported CNF. Each is one bit of a variable's value, and an auxiliary variable
/// is true only where a clause forces it.
fn cubes_allowed(problem: Problem, settings: &Settings, cubes: &[Vec<Cell>]) -> Vec<Vec<Cell>> {
    let mut file = Vec::new();
    klarner::write_dimacs(&Instance::new(problem, 11).unwrap(), settings, &mut file).unwrap();
    let cell_line = |line: &str| {
        let (_, i, j, k) =
            line.strip_prefix("c cell ")?.split(' ').map(|word| word.parse().unwrap()).collect_tuple()?;
        Some(Cell::solid(i, j, k))
    };
    let cells = str::from_utf8(&file).unwrap().lines().filter_map(cell_line).collect_vec();
    let cnf = varisat::dimacs::DimacsParser::parse(&file[..]).unwrap();
    let failing = |clause: &[varisat::Lit], values: &[u128]| {
        clause.iter().fold(u128::MAX, |all, lit| {
            all & if lit.is_positive() { !values[lit.index()] } else { values[lit.index()] }
        })
    };
    let mut allowed = Vec::new();
    for batch in cubes.chunks(128) {
        let holders =
            |cell: &Cell| batch.iter().positions(|cube| cube.binary_search(cell).is_ok()).map(|bit| 1 << bit).sum();
        let mut values: Vec<u128> = cells.iter().map(holders).pad_using(cnf.var_count(), |_| 0).collect();
        for clause in cnf.iter() {
            if let Some(auxiliary) = clause.iter().find(|lit| lit.is_positive() && lit.index() >= cells.len()) {
                values[auxiliary.index()] |= failing(clause, &values);
            }
        }
        let refused = cnf.iter().fold(0, |any, clause| any | failing(clause, &values));
        allowed.extend((0..batch.len()).filter(|bit| refused >> bit & 1 == 0).map(|bit| batch[bit].clone()));
    }
    allowed
}

#[test]
fn every_encoding_allows_all_cubes_of_order_11() {
    let cubes = cubes_of_order_11();
    for (problem, &amo, implied) in iproduct!([Problem::Latin3d, Problem::Latin3dToroidal], Amo::ALL, [true, false]) {
        let mut settings = Settings::default();
        (settings.amo, settings.implied) = (amo, Some(implied));
        assert_eq!(cubes_allowed(problem, &settings, &cubes).len(), 264, "{problem} with {settings:?}");
    }
}

/// The least of the 48 images of a cube of order 11, which names its orbit.
fn least_image(cube: &[Cell]) -> Vec<Cell> {
    let image = |(axes, mirrors): (Vec<usize>, u32)| {
        let moved = cube.iter().map(|cell| {
            let [i, j, k] = [0, 1, 2].map(|at| (cell.coordinates()[axes[at]], mirrors >> at & 1 == 1));
            let [i, j, k] = [i, j, k].map(|(value, mirrored)| if mirrored { 12 - value } else { value });
            Cell::solid(i, j, k)
        });
        moved.sorted().collect_vec()
    };
    iproduct!((0..3).permutations(3), 0..8).map(image).min().unwrap()
}

#[test]
fn symmetry_breaking_keeps_a_cube_from_each_of_the_six_orbits_of_order_11() {
    let cubes = cubes_of_order_11();
    let orbits = |cubes: &[Vec<Cell>]| cubes.iter().map(|cube| least_image(cube)).sorted().dedup().collect_vec();
    let all = orbits(&cubes);
    assert_eq!(all.len(), 6);
    for &amo in Amo::ALL {
        let mut settings = Settings::default();
        (settings.amo, settings.symmetry) = (amo, Some(true));
        let kept = cubes_allowed(Problem::Latin3d, &settings, &cubes);
        assert!(kept.len() < cubes.len() && orbits(&kept) == all, "{amo} keeps {} cubes", kept.len());
        assert!(!cubes_allowed(Problem::Latin3dToroidal, &settings, &cubes).is_empty(), "{amo}");
    }
}

#[test]
fn the_exported_matrix_of_order_11_has_all_264_cubes() {
    for (problem, implied) in iproduct!([Problem::Latin3d, Problem::Latin3dToroidal], [true, false]) {
        let (mut settings, mut file) = (Settings::default(), Vec::new());
        settings.implied = Some(implied);
        klarner::write_dlx(&Instance::new(problem, 11).unwrap(), &settings, &mut file).unwrap();
        assert_eq!(count(&Instance::from_text(str::from_utf8(&file).unwrap()).unwrap(), &Settings::default()), 264);
    }
}

#[test]
fn six_queens_have_four_solutions_when_exported_and_read_back() {
    for (&amo, has_show_line) in
        iproduct!(Amo::ALL, [true, false]).filter(|&(&amo, shown)| shown || amo == Amo::Pairwise)
    {
        let (mut settings, mut file) = (Settings::on("varisat"), Vec::new());
        settings.amo = amo;
        klarner::write_dimacs(&Instance::new(Problem::Queens, 6).unwrap(), &settings, &mut file).unwrap();
        let text =
            str::from_utf8(&file).unwrap().lines().filter(|line| has_show_line || !line.starts_with('c')).join("\n");
        assert_eq!(count(&Instance::from_text(&text).unwrap(), &settings), 4, "{amo}");
    }
}

#[test]
fn the_examples_in_encodings_are_what_encode_writes() {
    let folder = Folder::new();
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/encodings/examples")).unwrap();
    let mut covered = Vec::new();
    for path in examples.map(|entry| entry.unwrap().path()) {
        let (problem, n) = path.file_stem().unwrap().to_str().unwrap().rsplit_once('-').unwrap();
        let format = path.extension().unwrap().to_str().unwrap();
        let fresh = folder.output(&format!("encode {problem} {n} --format {format}"), 0);
        assert!(fresh == std::fs::read_to_string(&path).unwrap(), "{} is out of date", path.display());
        covered.push(problem.parse::<Problem>().unwrap());
    }
    covered.sort();
    assert_eq!(covered, Problem::ALL.iter().flat_map(|&problem| [problem; 2]).collect_vec());
}
