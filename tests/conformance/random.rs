//! Every back end against brute force, on seeded random instances.

use itertools::Itertools;
use klarner::{Amo, Cell, Instance, Part, Problem, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{INCOMPLETE, Kind, OTHER_GOALS, check_solve, counted};
use crate::support::{count, solutions};

/// Holds every back end, whole and in parts, to the count that brute force gave.
fn agrees_with_brute_force(instance: &Instance, kind: Kind, expected: u128, amo: Amo) {
    for backend in klarner::backends().into_iter().filter(|backend| !OTHER_GOALS.contains(&backend.as_str())) {
        let mut settings = Settings::on(&backend);
        (settings.amo, settings.threads) = (amo, 1);
        check_solve(instance, kind, &settings, expected > 0);
        // Given queens that clash are settled with no search, whatever the back end could do.
        let Some(found) = counted(instance, kind, &settings).filter(|_| !INCOMPLETE.contains(&backend.as_str())) else {
            continue;
        };
        let in_parts = (0..3).map(|index| {
            settings.part = Some(Part::new(index, 3).unwrap());
            count(instance, &settings)
        });
        assert_eq!((found, in_parts.sum()), (expected, expected), "{backend}");
    }
}

/// For each option and item: 0 for absent, 1 for present, and 2 or 3 for a colour on a secondary item.
fn cover_text(bounds: &[(usize, usize)], options: &[Vec<u8>]) -> String {
    let primary = bounds.len();
    let name = |item| bounds.get(item).map_or(format!("i{item}"), |(least, most)| format!("{least}:{most}|i{item}"));
    let names = |items: std::ops::Range<usize>| items.map(name).join(" ");
    let entry = |(item, &mark): (usize, &u8)| match mark {
        0 => None,
        2.. if item >= primary => Some(format!("i{item}:{mark}")),
        _ => Some(format!("i{item}")),
    };
    let lines = options.iter().map(|option| option.iter().enumerate().filter_map(entry).join(" "));
    format!("| a random cover\n{} | {}\n{}\n", names(0..primary), names(primary..7), lines.format("\n"))
}

fn brute_force_covers(bounds: &[(usize, usize)], options: &[Vec<u8>]) -> u128 {
    let primary = bounds.len();
    let is_cover = |chosen: &Vec<&Vec<u8>>| {
        (0..7).all(|item| {
            let marks = chosen.iter().map(|option| option[item]).filter(|&mark| mark > 0).collect_vec();
            match bounds.get(item) {
                Some(&(least, most)) => (least..=most).contains(&marks.len()),
                None => marks.len() < 2 || marks[0] > 1 && marks.iter().all_equal(),
            }
        })
    };
    options.iter().filter(|option| option[..primary].iter().any(|&mark| mark > 0)).powerset().filter(is_cover).count()
        as u128
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(210), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_covers_match_brute_force(
        primary in 1..5usize,
        options in prop::collection::vec(prop::collection::vec(prop_oneof![7 => Just(0u8), 3 => 1..4u8], 7), 0..12),
        coloured: bool,
        amo in prop::sample::select(Amo::ALL),
    ) {
        let options = options.iter().map(|option| option.iter().map(|&mark| if coloured { mark } else { mark.min(1) }).collect()).collect_vec();
        let bounds = vec![(1, 1); primary];
        let instance = Instance::from_text(&cover_text(&bounds, &options)).unwrap();
        let kind = if coloured { Kind::ColouredCover } else { Kind::Cover };
        agrees_with_brute_force(&instance, kind, brute_force_covers(&bounds, &options), amo);
    }

    #[test]
    fn random_multiplicities_match_brute_force(
        bounds in prop::collection::vec((0..3usize, 0..3usize).prop_map(|(least, slack)| (least, (least + slack).max(1))), 1..5),
        options in prop::collection::vec(prop::collection::vec(prop_oneof![7 => Just(0u8), 3 => 1..4u8], 7), 0..12),
        amo in prop::sample::select(Amo::ALL),
    ) {
        let instance = Instance::from_text(&cover_text(&bounds, &options)).unwrap();
        agrees_with_brute_force(&instance, Kind::Multiplicities, brute_force_covers(&bounds, &options), amo);
    }

    #[test]
    fn random_formulas_match_brute_force(
        clauses in prop::collection::vec(prop::collection::vec(prop_oneof![1..=6i32, -6..0i32], 1..4), 0..14),
        shown in 0..128u32,
    ) {
        let holds = |model: &u32| clauses.iter().all(|clause| clause.iter().any(|&literal| (model >> (literal.abs() - 1) & 1 == 1) == (literal > 0)));
        let expected = (0..128u32).filter(holds).map(|model| model & shown).unique().count();
        let show = (1..=7).filter(|variable| shown >> (variable - 1) & 1 == 1).join(" ");
        let lines = clauses.iter().map(|clause| format!("{} 0\n", clause.iter().format(" "))).join("");
        let instance = Instance::from_text(&format!("c p show {show} 0\np cnf 7 {}\n{lines}", clauses.len())).unwrap();
        agrees_with_brute_force(&instance, Kind::Formula, expected as u128, Amo::Pairwise);
    }

    #[test]
    fn given_and_blocked_cells_filter_the_plain_solutions(
        (problem, n) in prop::sample::select(vec![(Problem::Queens, 7), (Problem::Toroidal, 7), (Problem::Reflecting, 8), (Problem::Slater, 8), (Problem::Shen, 5)]),
        given in prop::collection::vec(any::<prop::sample::Index>(), 0..3),
        blocked in prop::collection::vec(any::<prop::sample::Index>(), 0..4),
    ) {
        let all = solutions(&Instance::new(problem, n).unwrap(), &Settings::on("dlx"));
        let [given, blocked] = [given, blocked].map(|picks| picks.iter().map(|pick| *pick.get(&all.concat())).collect_vec());
        let fits = |cells: &&Vec<Cell>| given.iter().all(|cell| cells.contains(cell)) && !blocked.iter().any(|cell| cells.contains(cell));
        let instance = Instance::with_cells(problem, n, &given, &blocked).unwrap();
        let expected = all.iter().filter(fits).count() as u128;
        agrees_with_brute_force(&instance, Kind::Narrowed(problem), expected, Amo::Pairwise);
    }
}
