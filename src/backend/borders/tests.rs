//! The parts agree with the cubes that they stand for. tests/cube/counterexample.rs runs a whole search.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::draft::Draft;
use super::fibre::Fibre;
use super::geometry::{DIAGONALS, Point};
use super::torus::Torus;
use super::transversal::is_vacant;
use super::{FIBRES, Search, Shape, plane, tight};

fn shape(fibre: usize, base: usize, borders: usize) -> Shape {
    Shape { fibre, base, borders }
}

#[test]
fn a_block_may_be_any_of_the_cubes_that_the_searches_count() {
    assert_eq!([11, 13, 17].map(|p| Fibre::new(p).choices.len()), [264, 624, 2040]);
    let (largest, _) = FIBRES[FIBRES.len() - 1];
    assert_eq!(Fibre::new(largest).choices.len(), largest * (largest - 5) * (largest - 7));
}

#[test]
fn a_diagonal_leaves_its_block_just_the_choices_that_put_no_queen_on_it() {
    let (shape, fibre, mut rng) = (shape(11, 13, 3), Fibre::new(11), ChaCha8Rng::seed_from_u64(0));
    let (torus, core, n) = (Torus::new(shape, &fibre, [2, 4, 5]), shape.core(), shape.order());
    let mut counts = BTreeSet::new();
    for (diagonal, _) in iproduct!(0..DIAGONALS.len(), 0..100) {
        let point: Point = [0; 3].map(|_| rng.random_range(0..n));
        let at = |t: isize| [0, 1, 2].map(|axis| point[axis].wrapping_add_signed(t * DIAGONALS[diagonal][axis]));
        let line = (-(n as isize)..n as isize).map(at).filter(|cell| cell.iter().all(|place| core.contains(place)));
        let cells = line.map(|cell| cell.map(|place| place - core.start));
        let cells = cells.filter(|[x, y, z]| (2 * x + 4 * y + 5) % 13 == z % 13).collect_vec();

        let (block, demand) = torus.no_queen_along(point, diagonal);
        assert!(cells.iter().all(|[x, y, _]| x % 13 * 13 + y % 13 == block));
        let avoids =
            |[a, b, c]: &&[usize; 3]| cells.iter().all(|[x, y, z]| (a * (x / 13) + b * (y / 13) + c) % 11 != z / 13);
        let count = fibre.choices.iter().filter(avoids).count();
        assert_eq!((fibre.count(&[demand]).into(), torus.is_full(point, diagonal)), (count, count == 0));
        counts.insert(count);
    }
    assert_eq!(counts.len(), 12, "a diagonal has from 0 to p cells of its block");
}

#[test]
fn going_back_restores_the_draft() {
    let (fibre, mut rng) = (Fibre::new(11), ChaCha8Rng::seed_from_u64(0));
    let torus = Torus::new(shape(11, 13, 1), &fibre, [2, 4, 5]);
    let mut draft = Draft::new(&torus);
    let mut scatter = |draft: &mut Draft| {
        let queens = (0..200).map(|at| [rng.random_range(1..144), rng.random_range(1..144), at % 2 * at % 143]);
        queens.filter(|&queen| draft.add(queen)).count()
    };
    assert!(scatter(&mut draft) > 10);
    let (mark, before) = (draft.mark(), draft.certificate());
    assert!(scatter(&mut draft) > 0 && draft.strain_since(mark) > 0.0);
    draft.go_back(mark);
    assert_eq!(draft.certificate(), before);
}

#[test]
fn the_tight_places_leave_each_border_vacancies_that_can_fall_into_triples() {
    let fibre = Fibre::new(13);
    for borders in 1..=3 {
        let shape = shape(13, [121, 121, 169][borders - 1], borders);
        let is_filled = |seed: u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let torus = plane::choose(shape, &fibre, 1, &mut rng);
            let mut draft = Draft::new(&torus);
            if !tight::fill(&mut draft, &mut rng) {
                return false;
            }
            for border in 0..borders {
                let vacant =
                    iproduct!(0..3, shape.core()).filter(|&(axis, layer)| is_vacant(&draft, border, axis, layer));
                assert!(vacant.clone().counts_by(|(axis, _)| axis).values().all_equal());
                assert_eq!(vacant.map(|(axis, layer)| torus.term(axis, layer)).sum::<usize>() % shape.base, 0);
            }
            let borders_at =
                |queen: &&[u32; 3]| queen.iter().filter_map(|&place| shape.border_at(place as usize)).count();
            assert_eq!(
                draft.certificate().queens.iter().filter(|queen| borders_at(queen) == 2).count(),
                3 * borders * borders
            );
            true
        };
        assert!((0..5).any(is_filled), "{shape:?}");
    }
}

#[test]
fn an_order_gets_the_shape_with_the_most_room_or_none() {
    for (order, expected) in [(1860, (13, 143, 1)), (2058, (17, 121, 1)), (4065, (17, 239, 2)), (8192, (19, 431, 3))] {
        assert_eq!(Shape::of(order).map(|it| (it.fibre, it.base, it.borders)), Some(expected));
    }
    assert!((0..1600).chain([1861, 32_769, usize::MAX]).all(|order| Shape::of(order).is_none()));
    assert!(
        (151..=300).filter(|&m| crate::problem::has_klarner_cube(m)).all(|m| Shape::of(17 * m as usize + 1).is_some())
    );
    assert!((0..=32_768).all(|order| Shape::of(order).is_none_or(|shape| shape.order() == order)));
    assert_eq!([13, 12].map(|fibre| Shape::with_fibre(1470, fibre)), [Some(shape(13, 113, 1)), None]);
}

#[test]
fn a_hopeless_search_ends_after_its_tries() {
    let found = Search { tries: 2, ..Search::new(shape(11, 41, 1), 0) }.run(&|_, _| {});
    assert_eq!((found.certificate, found.tries), (None, 2));
}
