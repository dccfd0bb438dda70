//! The parts of the finder, on a small plane. tests/cube runs the whole of it.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::plane::{CLASSES, DIRECTIONS, Plane, Point, STEEPEST};
use super::sieve::{Footprint, sieve};
use super::trade::{MOVE, SPLIT};
use super::vacancies::{Vacancies, sites};

fn random_points(plane: &Plane, seed: u64) -> impl Iterator<Item = Point> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || plane.point(rng.random_range(0..plane.n), rng.random_range(0..plane.n)))
}

#[test]
fn a_move_keeps_every_direction_and_a_split_all_but_the_steepest() {
    let plane = Plane::at_least(100_000);
    for (target, lengths) in random_points(&plane, 1).tuples().take(20) {
        for (shape, loses) in [(MOVE, None), (SPLIT, Some(STEEPEST))] {
            let trade = shape.trade(&plane, target, [lengths.y, lengths.f]);
            let out = [&trade.taken[..], &[target]].concat();
            for direction in 0..DIRECTIONS.len() {
                let lines = |points: &[Point]| {
                    let both = iproduct!([1, -1], points).map(|(sign, &point)| plane.times(sign, point));
                    both.map(|point| plane.line(direction, point)).sorted().collect_vec()
                };
                assert_eq!(lines(&out) != lines(&trade.given), loses == Some(direction));
            }
        }
    }
}

#[test]
fn multipliers_keep_each_line_in_its_orbit_and_lead_to_the_partner() {
    let plane = Plane::at_least(10_000);
    assert_eq!(plane.multipliers().count() as i64, (plane.q - 1) / CLASSES as i64);
    for (member, by, sign) in iproduct!(random_points(&plane, 2).take(10), plane.multipliers().collect_vec(), [1, -1]) {
        let image = plane.times(sign * by, member);
        assert!((0..DIRECTIONS.len()).all(|d| plane.line_orbit(d, image) == plane.line_orbit(d, member)));
        assert_eq!(plane.partner(plane.sum(image, plane.point(5, -15)), member), Some(image));
    }
}

#[test]
fn the_sieve_and_the_footprints_pass_exactly_the_points_that_fit() {
    let plane = Plane::at_least(3_000);
    let add = |left, point| Vacancies::with(&left, &[point]).unwrap_or(left);
    let vacancies = random_points(&plane, 3).take(40).fold(Vacancies::new(&plane), add);
    let taken = Footprint::of(&plane, &vacancies.members).unwrap();
    for (y, f) in sites().filter(|&site| vacancies.room(site) > 0).step_by(6) {
        let point = |slope: i64| plane.point(plane.join(y, 1), plane.join(f, slope));
        let all = iproduct!(0..plane.q, 0..CLASSES).map(|(slope, class)| (slope, plane.of_class(class)));
        let fits = |&(slope, factor): &(i64, i64)| {
            let points = [plane.times(factor, point(slope))];
            let fits = vacancies.with(&points).is_some();
            assert_eq!(fits, Footprint::of(&plane, &points).is_some_and(|footprint| footprint.misses(&taken)));
            fits
        };
        let expected = all.filter(fits).collect_vec();
        assert!(!expected.is_empty());
        assert_eq!(sieve(&vacancies, |slope| vec![point(slope)], 0..plane.q).collect_vec(), expected);
    }
}
