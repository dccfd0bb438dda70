//! The committed certificate passes, no damaged copy of it does, and the lemma agrees with brute force.

use itertools::{Itertools, iproduct};

use super::classes::harmless;
use super::walk::{try_moves, walk_within};
use super::{Certificate, Cube, Fault, Piece, SharedLines, check};

const COMMITTED: &str = include_str!("../../../../tests/release/inputs/counterexample.txt");

fn committed() -> Certificate {
    COMMITTED.parse().unwrap()
}

fn checked(certificate: &Certificate) -> Result<SharedLines, Fault> {
    check(&Cube::new(certificate)?)
}

fn verdict(text: &str) -> Result<SharedLines, String> {
    checked(&text.parse().map_err(|error| format!("{error}"))?).map_err(|fault| fault.to_string())
}

fn entries() -> impl Iterator<Item = &'static str> {
    COMMITTED.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
}

/// The same lines are shared, by layers whose f is higher by `rise`.
fn raised(rise: u64) -> Certificate {
    let mut certificate = committed();
    let n = 7 * certificate.prime;
    certificate.layers.values_mut().chain([&mut certificate.shift.1]).for_each(|f| *f = (*f + rise) % n);
    certificate
}

/// The definition: some queen of the layer (y, f) is a queen's move from one of the other.
fn layers_attack(n: u64, (y, f): (u64, u64), (other_y, other_f): (u64, u64)) -> bool {
    iproduct!(0..n, 0..n).any(|(x, other_x)| {
        let (z, other_z) = ((2 * x + f) % n, (2 * other_x + other_f) % n);
        [x.abs_diff(other_x), y.abs_diff(other_y), z.abs_diff(other_z)].iter().filter(|&&step| step != 0).all_equal()
    })
}

#[test]
fn the_committed_certificate_refutes_the_conjecture() {
    assert_eq!(verdict(COMMITTED), Ok(SharedLines { plus_three: 72, minus_three: 0 }));
    assert!(7 * committed().prime < 100_000_000);
}

/// This tries a shift of y, and the other of the two harmless rules.
#[test]
fn its_mirror_image_is_a_counterexample_too() {
    let Certificate { prime: q, classes, pieces, layers, .. } = committed();
    let mirror = |((a, c), Piece { residue, slope })| (((7 - a) % 7, q - c), Piece { residue, slope: q - slope });
    let image = Certificate {
        prime: q,
        classes,
        shift: (7 * q - 1, 0),
        pieces: pieces.into_iter().map(mirror).collect(),
        layers: layers.into_iter().map(|(y, f)| (7 * q - 1 - y, f)).collect(),
    };
    assert_eq!(checked(&image), Ok(SharedLines { plus_three: 0, minus_three: 72 }));
}

#[test]
fn dropping_any_entry_fails_and_names_its_place() {
    for line in entries() {
        let message = verdict(&COMMITTED.replace(&format!("{line}\n"), "")).unwrap_err();
        let head = line.split(':').next().unwrap();
        let place = if head.starts_with("layer") { "they share L_" } else { head };
        assert!(message.contains(place), "{head}: {message}");
    }
}

#[test]
fn changing_any_number_fails() {
    for line in entries() {
        let words = line.replace(':', " :").split(' ').map(String::from).collect_vec();
        for (index, number) in words.iter().enumerate().filter_map(|(i, word)| Some((i, word.parse::<u64>().ok()?))) {
            let mut changed = words.clone();
            changed[index] = (number + 1).to_string();
            let text = COMMITTED.replace(&format!("{line}\n"), &format!("{}\n", changed.join(" ")));
            assert!(verdict(&text).is_err(), "{changed:?}");
        }
    }
}

#[test]
fn raising_every_f_fails_at_the_first_harmful_pair_and_then_makes_an_attack() {
    let n = 7 * committed().prime;
    let (mut passes, mut fails) = (0, n / 3);
    while passes + 1 < fails {
        let middle = passes.midpoint(fails);
        *(if checked(&raised(middle)).is_ok() { &mut passes } else { &mut fails }) = middle;
    }
    assert_eq!(checked(&raised(passes)), checked(&committed()));
    let Fault { part, problem } = checked(&raised(fails)).unwrap_err();
    assert!(problem.starts_with("they share L_3") && problem.ends_with("not harmless"), "{problem}");

    let attack = |rise: u64| {
        let certificate = raised(rise);
        let [low, high] = [0, 1].map(|i| numbers(&part)[i]).map(|y| (y, Cube::new(&certificate).unwrap().f(y)));
        try_moves(n, 3, low, high).is_err()
    };
    assert!(!attack(passes) && attack(fails + 1));
}

#[test]
fn an_absurd_header_is_refused() {
    for (prime, classes, place) in [
        (0, 1, "prime"),
        (7, 6, "prime"),
        (u64::MAX, 2, "prime"),
        (65_521 * 65_521, 2, "prime"),
        (29, 0, "classes"),
        (29, 5, "classes"),
        (4_294_967_291, 4_294_967_290, "classes"),
    ] {
        assert_eq!(checked(&Certificate { prime, classes, ..committed() }).unwrap_err().part, place);
    }
}

#[test]
fn a_piece_on_which_a_line_is_constant_fails() {
    let mut certificate = committed();
    certificate.pieces.get_mut(&(0, 1)).unwrap().slope = 2;
    assert_eq!(checked(&certificate).unwrap_err().to_string(), "piece 0 1: L_-2 is constant on it");
}

#[test]
fn layers_attack_only_along_a_shared_line_and_never_if_they_are_harmless() {
    let (mut harmless_pairs, mut attacking, mut peaceful_but_not_harmless) = (0, 0, 0);
    for n in [7, 11, 13, 17] {
        for ([y, high], f, high_f) in iproduct!((0..n).array_combinations(), 0..n, 0..n) {
            let is_shared = |k: &i64| (high_f as i64 - f as i64 + k * (high - y) as i64) % n as i64 == 0;
            let shared = (-3..=3).filter(is_shared).collect_vec();
            let attack = layers_attack(n, (y, f), (high, high_f));
            assert_eq!(attack, shared.iter().any(|&k| try_moves(n, k, (y, f), (high, high_f)).is_err()));
            match shared[..] {
                [k] if harmless(n, k, (y, f), high) => {
                    assert!(!attack, "n = {n}: ({y}, {f}) and ({high}, {high_f})");
                    harmless_pairs += 1;
                }
                [-3 | 3] if attack => attacking += 1,
                [-3 | 3] => peaceful_but_not_harmless += 1,
                _ => {}
            }
        }
    }
    assert!(harmless_pairs > 0 && attacking > 0 && peaceful_but_not_harmless > 0);
}

/// No cube this small is a solution, so each walk must end at a real attack, however little memory it has.
#[test]
fn the_walk_names_two_layers_that_attack() {
    for (slope, directions) in iproduct!(0..11, [1, 3, 7]) {
        let pieces = (0..7).map(|a| ((a, 1), Piece { residue: 3 * a % 7, slope })).collect();
        let certificate = Certificate { prime: 11, classes: 1, shift: (slope, 5), pieces, layers: [(9, 1)].into() };
        let cube = Cube::new(&certificate).unwrap();
        let named = numbers(&walk_within(&cube, 77 * directions, &|_| {}).unwrap_err().part);
        assert!(layers_attack(77, (named[0], cube.f(named[0])), (named[1], cube.f(named[1]))));
    }
}
