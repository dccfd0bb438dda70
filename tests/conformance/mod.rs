//! One suite for every problem, back end and encoding. A new problem or back end joins it by being registered.

mod encodings;
mod random;
mod rooks;
mod variants;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::support::{count, solutions, terms};
use itertools::{Itertools, iproduct};
use klarner::{Amo, Cell, ErrorKind, Evidence, Instance, Part, Problem, Settings, Status};

const SAT_SOLVERS: [&str; 2] = ["varisat", "cadical"];
const INCOMPLETE: [&str; 4] = ["construct", "borders", "local", "tabu"];
/// They take only goals and costs, which have suites of their own.
const OTHER_GOALS: [&str; 3] = ["dominate", "armies", "cheapest"];
/// It neither solves nor lists.
const ONLY_COUNTS: &str = "halves";

/// Each small n with its published count.
fn published(problem: Problem) -> Vec<(u32, u128)> {
    let (sequence, largest) = match problem {
        Problem::Queens => ("A000170", 7),
        Problem::Toroidal => ("A051906", 7),
        Problem::Reflecting | Problem::Slater => ("A007631", 8),
        Problem::Shen => ("A002968", 6),
        // Allison, Yee and McGaughey (1988). A toroidal cube is a plain one too.
        Problem::Latin3d | Problem::Latin3dToroidal => return (1..=6).map(|n| (n, u128::from(n == 1))).collect(),
        _ => panic!("{problem} needs its published counts here"),
    };
    terms(sequence).range(1..=largest).map(|(&n, &count)| (n, count)).collect()
}

fn every_setting() -> Vec<Settings> {
    let mut all = Vec::new();
    for backend in klarner::backends() {
        let amos = if SAT_SOLVERS.contains(&backend.as_str()) { Amo::ALL } else { &[Amo::Pairwise] };
        for (&amo, symmetry, implied) in iproduct!(amos, [true, false], [true, false]) {
            let mut settings = Settings::on(&backend);
            (settings.amo, settings.symmetry, settings.implied) = (amo, Some(symmetry), Some(implied));
            settings.threads = if symmetry == implied { 1 } else { 2 };
            all.push(settings);
        }
    }
    all
}

/// What an instance asks of a back end.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Plain(Problem),
    /// With given or blocked cells.
    Narrowed(Problem),
    Cover,
    ColouredCover,
    Multiplicities,
    Formula,
}

/// Whether the manual says that the back end takes small instances of this kind. One that is not named takes them all.
fn must_take(backend: &str, kind: Kind) -> bool {
    use Problem::*;

    match (backend, kind) {
        ("construct", Kind::Plain(problem)) => problem != Shen,
        ("layers", Kind::Plain(Latin3d | Latin3dToroidal)) => true,
        ("local", Kind::Plain(problem) | Kind::Narrowed(problem)) => {
            [Queens, Reflecting, Slater, Shen].contains(&problem)
        }
        ("bitboard", Kind::Plain(problem) | Kind::Narrowed(problem)) => ![Latin3d, Latin3dToroidal].contains(&problem),
        ("halves", Kind::Plain(Shen)) => true,
        ("halves", Kind::Plain(problem) | Kind::Narrowed(problem)) => [Queens, Reflecting, Slater].contains(&problem),
        ("packing" | "tabu", Kind::Plain(problem) | Kind::Narrowed(problem)) => ![Slater, Shen].contains(&problem),
        _ if OTHER_GOALS.contains(&backend) => false,
        ("construct" | "borders" | "layers" | "local" | "halves" | "bitboard" | "packing" | "tabu", _)
        | ("dlx", Kind::ColouredCover)
        | ("dlx" | "cover" | "memo", Kind::Multiplicities)
        | ("dlx" | "cover" | "memo" | "multi", Kind::Formula) => false,
        _ => true,
    }
}

/// `None` where a back end that `may_refuse` says that the job is not for it.
fn supported<T>(result: klarner::Result<T>, may_refuse: bool) -> Option<T> {
    match result {
        Err(error) if error.kind() == ErrorKind::Unsupported && may_refuse => None,
        result => Some(result.unwrap()),
    }
}

fn counted(instance: &Instance, kind: Kind, settings: &Settings) -> Option<u128> {
    let may_refuse = !must_take(&settings.backend, kind) || INCOMPLETE.contains(&settings.backend.as_str());
    supported(klarner::count(instance, settings), may_refuse).map(|outcome| outcome.count().unwrap().parse().unwrap())
}

fn check_solve(instance: &Instance, kind: Kind, settings: &Settings, has_solution: bool) {
    let may_refuse = !must_take(&settings.backend, kind) || settings.backend == ONLY_COUNTS;
    let Some(outcome) = supported(klarner::solve(instance, settings), may_refuse) else {
        return;
    };
    let context = format!("{instance} with {settings:?}");
    match outcome.status() {
        Status::Sat => {
            assert!(has_solution && outcome.evidence() == Some(Evidence::Witness), "{context}");
            klarner::verify(instance, outcome.solution().unwrap()).unwrap();
        }
        Status::Unsat => assert!(!has_solution && outcome.evidence() == Some(Evidence::Exhaustive), "{context}"),
        Status::Unknown => assert!(INCOMPLETE.contains(&settings.backend.as_str()), "{context}"),
    }
}

#[test]
fn every_back_end_gives_the_published_answers_under_every_setting() {
    for (&problem, settings) in iproduct!(Problem::ALL, every_setting()) {
        for (n, expected) in published(problem) {
            let (instance, kind) = (Instance::new(problem, n).unwrap(), Kind::Plain(problem));
            check_solve(&instance, kind, &settings, expected > 0);
            let Some(found) = counted(&instance, kind, &settings) else { continue };
            assert_eq!(found, expected, "{instance} with {settings:?}");
            // The smaller sizes have empty lists too, and refuting a larger one again would show no more.
            if (expected > 0 || n <= 4) && settings.backend != ONLY_COUNTS {
                let listed = solutions(&instance, &settings);
                assert!(listed.len() as u128 == expected && listed.iter().all_unique(), "{instance} with {settings:?}");
            }
        }
    }
}

#[test]
fn the_parts_of_a_count_add_up_on_every_back_end_that_splits() {
    let instances = [(Problem::Queens, 8), (Problem::Toroidal, 7), (Problem::Shen, 5), (Problem::Latin3d, 1)];
    for (backend, (problem, n)) in iproduct!(klarner::backends(), instances) {
        let instance = Instance::new(problem, n).unwrap();
        let mut settings = Settings::on(&backend);
        settings.threads = 1;
        let Some(whole) = counted(&instance, Kind::Plain(problem), &settings) else { continue };
        let mut part = |index, of| {
            settings.part = Some(Part::new(index, of).unwrap());
            count(&instance, &settings)
        };
        for of in [1, 2, 3, 7, 40] {
            assert_eq!((0..of).map(|index| part(index, of)).sum::<u128>(), whole, "{instance} on {backend} in {of}");
        }
        for index in 0..3 {
            assert_eq!(part(index, 3), part(index, 6) + part(index + 3, 6), "{instance} on {backend}");
        }
        assert_eq!(part((1 << 39) - 1, 1 << 39), 0, "a part past the last subproblem is empty");
    }
}

/// The general back ends are slow on a whole cube, so they get just the cells of the cubes that start as the first does.
#[test]
fn the_parts_of_a_cube_hold_each_of_its_solutions_once_on_every_back_end_that_splits() {
    let mut took_part = BTreeSet::new();
    for problem in [Problem::Latin3d, Problem::Latin3dToroidal] {
        let whole = Instance::new(problem, 11).unwrap();
        let cubes = solutions(&whole, &Settings::default());
        assert_eq!(cubes.len(), 264);
        let given = [cubes[0][0], cubes[0][1]];
        let completions = cubes.iter().filter(|cube| cube.starts_with(&given)).cloned().collect_vec();
        let shut = iproduct!(1..=11, 1..=11, 1..=11).map(|(i, j, k)| Cell::solid(i, j, k));
        let shut = shut.filter(|cell| !completions.iter().flatten().contains(cell)).collect_vec();
        let narrowed = Instance::with_cells(problem, 11, &given, &shut).unwrap();
        assert!(completions.len() > 1);
        for backend in klarner::backends() {
            let is_fast = ["layers", "cover"].contains(&backend.as_str());
            let (instance, expected) = if is_fast { (&whole, &cubes) } else { (&narrowed, &completions) };
            let kind = if is_fast { Kind::Plain(problem) } else { Kind::Narrowed(problem) };
            let (mut settings, mut listed) = (Settings::on(&backend), Vec::new());
            for (index, of) in [(0, 2), (1, 4), (3, 4)] {
                settings.part = Part::new(index, of).ok();
                let Some(count) = counted(instance, kind, &settings) else { break };
                let part = solutions(instance, &settings);
                assert_eq!(part.len() as u128, count, "{instance} on {backend}");
                listed.extend(part);
                took_part.insert(backend.clone());
            }
            listed.sort();
            assert!(!took_part.contains(&backend) || listed == *expected, "{instance} on {backend}");
        }
    }
    assert!(["layers", "cover", "dlx", "varisat"].iter().all(|&backend| took_part.contains(backend)));
}

#[test]
fn orbits_of_queens_match_a002562_on_every_back_end_that_lists() {
    let listers = klarner::backends().into_iter().filter(|backend| backend != ONLY_COUNTS);
    for (backend, (&n, &expected)) in iproduct!(listers, terms("A002562").range(1..=8)) {
        let mut settings = Settings::on(&backend);
        settings.orbits = true;
        let found = counted(&Instance::new(Problem::Queens, n).unwrap(), Kind::Plain(Problem::Queens), &settings);
        assert!(found.is_none_or(|found| found == expected), "queens {n} on {backend}: {found:?}");
    }
}

#[test]
fn orbits_of_the_other_problems_follow_from_their_groups() {
    let mut settings = Settings::on("dlx");
    settings.orbits = true;
    let orbits = |problem, n| count(&Instance::new(problem, n).unwrap(), &settings);
    // No reflecting board is its own mirror image, and the linear boards of order 7 have slopes ±2 and ±3 = ∓1/2.
    assert_eq!([orbits(Problem::Reflecting, 8), orbits(Problem::Slater, 8)], [5, 5]);
    assert_eq!([orbits(Problem::Toroidal, 7), orbits(Problem::Shen, 4)], [1, 8]);
}

#[test]
fn reflecting_boards_and_slater_pairings_are_the_same_under_klarners_map() {
    for n in 1..=11 {
        let all = |problem| solutions(&Instance::new(problem, n).unwrap(), &Settings::on("dlx"));
        let pairing =
            |board: Vec<Cell>| board.iter().map(|cell| Cell::flat(cell.row(), n + cell.column())).collect_vec();
        assert_eq!(all(Problem::Reflecting).into_iter().map(pairing).collect_vec(), all(Problem::Slater));
    }
}

#[test]
fn every_construction_passes_the_verifier() {
    let construct =
        |problem, n| klarner::solve(&Instance::new(problem, n).unwrap(), &Settings::on("construct")).unwrap().status();
    let sat_if = |exists: bool| if exists { Status::Sat } else { Status::Unknown };
    for n in 1..=130 {
        assert_eq!(construct(Problem::Queens, n), sat_if(n != 2 && n != 3));
        assert_eq!(construct(Problem::Toroidal, n), sat_if(n % 2 != 0 && n % 3 != 0));
        for cube in [Problem::Latin3d, Problem::Latin3dToroidal] {
            assert_eq!(construct(cube, n), sat_if([2, 3, 5, 7].iter().all(|prime| n % prime != 0)));
        }
    }
}

/// A long listing changes from one solver to one for each subproblem, after 64 solutions.
#[test]
fn a_sat_solver_lists_each_of_many_solutions_once_and_stops_when_told() {
    let queens = Instance::new(Problem::Queens, 9).unwrap();
    // Ten free choices of two, except that the first and the last must agree on a colour.
    let options = (0..10).map(|item| match item {
        0 | 9 => format!("p{item} s:a\np{item} s:b"),
        _ => format!("p{item}\np{item} t{item}"),
    });
    let items = format!(
        "{} | s {}",
        (0..10).map(|item| format!("p{item}")).join(" "),
        (1..9).map(|item| format!("t{item}")).join(" ")
    );
    let coloured = Instance::from_text(&format!("{items}\n{}\n", options.format("\n"))).unwrap();
    let backends = klarner::backends().into_iter().filter(|backend| SAT_SOLVERS.contains(&backend.as_str()));
    for (backend, (instance, total)) in iproduct!(backends, [(&queens, 352), (&coloured, 512)]) {
        assert_eq!(count(instance, &Settings::on(&backend)), total as u128);
        for limit in [63, 64, 65, 200, usize::MAX] {
            let mut listed = Vec::new();
            klarner::list(instance, &Settings::on(&backend), |solution| {
                listed.push(solution);
                if listed.len() == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
            .unwrap();
            assert!(listed.len() == total.min(limit) && listed.iter().all_unique(), "{instance} on {backend}, {limit}");
        }
    }
}
