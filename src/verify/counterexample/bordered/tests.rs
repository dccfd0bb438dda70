//! The check agrees with a test of every pair of queens, and no damaged certificate passes.

use itertools::{Itertools, iproduct};

use super::{Certificate, Cube, check};

fn verdict(certificate: &Certificate) -> Result<(), String> {
    Cube::new(certificate).and_then(|cube| check(&cube)).map_err(|fault| fault.to_string())
}

fn linear(n: u32, plane: [u32; 3]) -> Certificate {
    Certificate { order: n, fibre: 1, base: n, offset: 0, plane, blocks: [].into(), default: [0; 3], queens: vec![] }
}

fn attack(first: &[usize], second: &[usize]) -> bool {
    first.iter().zip(second).map(|(a, b)| a.abs_diff(*b)).filter(|&step| step != 0).all_equal()
}

#[test]
fn linear_cubes_pass_just_when_no_pair_of_queens_attacks() {
    let (mut passed, mut directions) = (0, std::collections::BTreeSet::new());
    for n in [1, 2, 7, 11, 13] {
        for (a, b) in iproduct!(0..n, 0..n) {
            let cube = Cube::new(&linear(n, [a, b, n - 1])).unwrap();
            let queens = iproduct!(0..cube.n, 0..cube.n).map(|(x, y)| [x, y, cube.height(x, y)]).collect_vec();
            let is_peaceful = !queens.iter().array_combinations().any(|[first, second]| attack(first, second));
            assert_eq!(check(&cube).is_ok(), is_peaceful, "{a}x + {b}y mod {n}");
            passed += usize::from(is_peaceful);
            directions.extend(check(&cube).err().map(|fault| fault.problem));
        }
    }
    assert_eq!((passed, directions.len()), (1 + 24 + 48, 12));
}

#[test]
fn the_table_holds_what_the_certificate_says() {
    let border = (0..34).flat_map(|place| [[0, place, 0], [place, 0, 0]]).unique();
    let (blocks, queens) = ([([2, 1], [1, 1, 1])].into(), border.chain([[33, 33, 7]]).collect());
    let certificate =
        Certificate { order: 34, fibre: 3, base: 11, offset: 1, plane: [2, 4, 5], blocks, default: [1, 2, 0], queens };
    let cube = Cube::new(&certificate).unwrap();
    for (x, y) in iproduct!(0..33, 0..33).filter(|&column| column != (32, 32)) {
        let (u, v) = (x / 11, y / 11);
        let w = if (x % 11, y % 11) == (2, 1) { u + v + 1 } else { u + 2 * v };
        assert_eq!(cube.height(x + 1, y + 1), 1 + (2 * x + 4 * y + 5) % 11 + 11 * (w % 3));
    }
    assert_eq!((cube.height(33, 33), cube.height(0, 33)), (7, 0));
}

#[test]
fn an_absurd_header_is_refused() {
    let good = linear(11, [2, 4, 0]);
    assert_eq!(verdict(&good), Ok(()));
    for (certificate, place) in [
        (Certificate { order: 0, ..good.clone() }, "order: "),
        (Certificate { order: u32::MAX, ..good.clone() }, "order: "),
        (Certificate { order: 30_000, ..good.clone() }, "column (11, 0): it is empty"),
        (Certificate { fibre: 0, ..good.clone() }, "fibre and base: "),
        (Certificate { base: 0, ..good.clone() }, "fibre and base: "),
        (Certificate { fibre: u32::MAX, base: u32::MAX, offset: u32::MAX, ..good.clone() }, "offset, fibre and base: "),
        (Certificate { offset: 1, ..good.clone() }, "offset, fibre and base: "),
        (Certificate { plane: [2, 4, 11], ..good.clone() }, "plane: "),
        (Certificate { default: [0, 1, 0], ..good.clone() }, "default: "),
        (Certificate { blocks: [([0, 11], [0; 3])].into(), ..good.clone() }, "block 0 11: "),
        (Certificate { blocks: [([0, 1], [0, 0, 1])].into(), ..good.clone() }, "block 0 1: "),
        (Certificate { queens: vec![[0, 0, 11]], ..good.clone() }, "queen 0 0 11: "),
        (Certificate { queens: vec![[0, 0, 0], [0, 0, 5]], ..good.clone() }, "queens (0, 0, 0) and (0, 0, 5): "),
    ] {
        let message = verdict(&certificate).unwrap_err();
        assert!(message.starts_with(place), "{message}");
    }
}
