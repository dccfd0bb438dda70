//! Variants and imposed symmetries, against published counts, the built-in problems and brute force.

use std::collections::{BTreeSet, HashSet};

use itertools::{Itertools, iproduct};
use klarner::{Instance, Part, Problem, Search, Settings, Solution, Status, Variant};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{count, solutions, terms};

#[test]
fn shipped_variants_and_symmetric_boards_have_their_published_counts() {
    let settings = Settings::default();
    for (name, id, largest) in [
        ("superqueens", "A051223", 13),
        ("semi-queens", "A099152", 10),
        ("empresses", "A137774", 9),
        ("nightriders", "A185085", 5),
    ] {
        for (&n, &term) in terms(id).range(1..=largest) {
            assert_eq!(
                count(&Instance::of_variant(&Variant::named(name).unwrap(), n).unwrap(), &settings),
                term,
                "{name} {n}"
            );
        }
    }
    for (map, id, largest) in [("half-turn", "A032522", 16), ("y,-x", "A033148", 25)] {
        for (&n, &term) in terms(id).range(1..=largest) {
            let instance = Instance::new(Problem::Queens, n).unwrap().invariant_under(map).unwrap();
            assert_eq!(count(&instance, &settings), term, "{instance}");
        }
    }
}

#[test]
fn each_built_in_board_and_cube_written_as_a_variant_has_the_same_solutions_and_orbits() {
    let mut orbits = Settings::default();
    orbits.orbits = true;
    for (problem, edges, sizes) in [
        (Problem::Queens, &["plain", "plain"][..], &[1, 2, 3, 4, 5, 6, 7, 8, 9][..]),
        (Problem::Toroidal, &["wrap", "wrap"], &[1, 2, 3, 4, 5, 6, 7, 11]),
        (Problem::Reflecting, &["mirror-low", "plain"], &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
        (Problem::Latin3d, &["plain"; 3], &[1, 2, 3, 4, 5, 7]),
        (Problem::Latin3dToroidal, &["wrap"; 3], &[1, 2, 3, 4, 5]),
    ] {
        let variant: Variant =
            format!("dimensions = {}\nmoves = ['queen']\nedges = {edges:?}", edges.len()).parse().unwrap();
        for (&n, settings) in iproduct!(sizes, [&Settings::default(), &orbits]) {
            let [ours, written] = [Instance::new(problem, n), Instance::of_variant(&variant, n)].map(Result::unwrap);
            assert_eq!(solutions(&written, settings), solutions(&ours, settings), "{ours}");
        }
        if edges.len() == 3 {
            // The small cubes have no solutions. These of order 11 share their first two queens.
            let [ours, written] = [Instance::new(problem, 11), Instance::of_variant(&variant, 11)].map(|cube| {
                solutions(&cube.unwrap().with_given([[1, 1, 1], [1, 2, 3]]).unwrap(), &Settings::on("cover"))
            });
            assert!(ours == written && !ours.is_empty());
        }
    }
}

type Point = Vec<i64>;

#[derive(Clone, Debug)]
struct Case {
    n: i64,
    edges: Vec<&'static str>,
    rides: Vec<Point>,
    leaps: Vec<Point>,
    /// For each map and axis, the factors and then the offset.
    maps: Vec<Vec<Point>>,
    queens: Option<u32>,
}

impl Case {
    /// Counted from 0.
    fn cells(&self) -> Vec<Point> {
        vec![0..self.n; self.edges.len()].into_iter().multi_cartesian_product().collect()
    }

    /// Whether a move that gets to `reached` on an endless axis is then on an image of `place`.
    fn is_image(&self, edge: &str, reached: i64, place: i64) -> bool {
        let (low, high) = (-2 - place, 2 * self.n - place);
        match edge {
            "wrap" => (reached - place) % self.n == 0,
            "mirror-low" => reached == place || reached == low,
            "mirror-high" => reached == place || reached == high,
            "mirror" => [place, low].iter().any(|image| (reached - image) % (2 * self.n + 2) == 0),
            _ => reached == place,
        }
    }

    fn attacks(&self, from: &Point, to: &Point) -> bool {
        let longest = 2 * self.n * (self.n + 1);
        let moves = iproduct!(&self.rides, -longest..=longest).chain(iproduct!(&self.leaps, [-1, 1]));
        moves.into_iter().any(|(step, times)| {
            (0..from.len()).all(|axis| self.is_image(self.edges[axis], from[axis] + times * step[axis], to[axis]))
        })
    }

    fn image(&self, map: &[Point], cell: &Point) -> Point {
        let image = |row: &Point| row.iter().zip(cell.iter().chain(&[1])).map(|(a, b)| a * b).sum::<i64>();
        map.iter().map(|row| image(row).rem_euclid(self.n)).collect()
    }

    fn brute_force(&self) -> BTreeSet<Vec<Point>> {
        let cells = self.cells();
        let clashes: HashSet<_> =
            iproduct!(&cells, &cells).filter(|(a, b)| self.attacks(a, b) || self.attacks(b, a)).collect();
        let mut sets: Vec<Vec<&Point>> = vec![Vec::new()];
        for _ in 0..self.queens.unwrap_or((self.n as u32).pow(self.edges.len() as u32 - 1)) {
            let fits = |(set, cell): &(&Vec<&Point>, &Point)| {
                set.iter().all(|old| old < cell && !clashes.contains(&(old, cell)))
            };
            sets = iproduct!(&sets, &cells).filter(fits).map(|(set, cell)| [&set[..], &[cell]].concat()).collect();
        }
        let is_fixed =
            |set: &Vec<&Point>| iproduct!(&self.maps, set).all(|(map, cell)| set.contains(&&self.image(map, cell)));
        sets.into_iter().filter(is_fixed).map(|set| set.into_iter().cloned().collect()).collect()
    }

    fn instance(&self) -> klarner::Result<Instance> {
        let Self { n, edges, rides, leaps, maps, queens } = self;
        let text = format!("dimensions = {}\nrides = {rides:?}\nleaps = {leaps:?}\nedges = {edges:?}", edges.len());
        let mut instance = Instance::of_variant(&text.parse()?, *n as u32)?;
        for map in maps {
            let names = || ["x", "y", "z", "w"].into_iter().take(edges.len()).chain([""]);
            let image =
                |row: &Point| row.iter().zip(names()).map(|(factor, name)| format!("{factor:+}{name}")).join("");
            instance = instance.invariant_under(&map.iter().map(image).join(","))?;
        }
        queens.map_or(Ok(instance.clone()), |queens| instance.with_queens(queens))
    }
}

fn case() -> impl Strategy<Value = Case> {
    use prop::collection::vec;

    let sizes = prop_oneof![6 => (Just(2usize), 1..=5i64), 2 => (Just(3), 2..=3i64), 1 => (Just(4), Just(2i64))];
    sizes.prop_flat_map(|(dimensions, n)| {
        let step = || vec(-3..=3i64, dimensions).prop_filter("a step", |step| step.iter().any(|&change| change != 0));
        let edge = prop::sample::select(&["plain", "plain", "wrap", "mirror-low", "mirror-high", "mirror"][..]);
        let map = vec(vec(prop_oneof![Just(0), Just(1), -1..=2i64], dimensions + 1), dimensions);
        let steps = (vec(step(), 0..3), vec(step(), 1..3), vec(prop::bool::weighted(0.6), dimensions));
        (vec(edge, dimensions), steps, vec(map, 0..3), prop::option::weighted(0.4, 0..5u32)).prop_map(
            move |(edges, (mut rides, leaps, rooks), maps, queens)| {
                let rooks = rooks.iter().positions(|&is_rook| is_rook);
                rides.extend(rooks.map(|axis| (0..dimensions).map(|other| i64::from(other == axis)).collect()));
                // Without a rook's move, the cube of order 3 has too many solutions to list.
                let queens = queens.or((dimensions == 3 && n == 3 && rides.len() < 3).then_some(3));
                Case { n, edges, rides, leaps, maps, queens }
            },
        )
    })
}

fn points(solution: &Solution) -> Vec<Point> {
    let from_0 = |cell: &[u32]| cell.iter().map(|&place| i64::from(place) - 1).collect();
    solution.cells().unwrap().iter().map(|cell| from_0(cell.coordinates())).collect()
}

fn listed(instance: &Instance, settings: &Settings) -> Vec<Solution> {
    let mut all = Vec::new();
    let keep = |solution| {
        all.push(solution);
        std::ops::ControlFlow::Continue(())
    };
    klarner::list(instance, settings, keep).unwrap();
    all
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    fn random_variants_and_maps_match_brute_force(mut case in case()) {
        let is_bijection = |case: &Case, map: &[Point]| case.cells().iter().map(|cell| case.image(map, cell)).all_unique();
        prop_assert_eq!(case.instance().is_ok(), case.maps.iter().all(|map| is_bijection(&case, map)));
        case.maps = case.maps.iter().filter(|map| is_bijection(&case, map)).cloned().collect();
        let (instance, expected) = (case.instance().unwrap(), case.brute_force());
        for backend in ["auto", "varisat"].into_iter().filter(|&backend| backend == "auto" || expected.len() < 300) {
            let mut settings = Settings::on(backend);
            settings.threads = 1;
            let found = listed(&instance, &settings).iter().map(points).sorted().collect_vec();
            prop_assert!(found.iter().eq(&expected), "{backend} finds {} of {}", found.len(), expected.len());
            prop_assert_eq!(klarner::solve(&instance, &settings).unwrap().status() == Status::Sat, !expected.is_empty());
        }
        let mut settings = Settings::default();
        let in_parts = (0..3).map(|index| {
            settings.part = Some(Part::new(index, 3).unwrap());
            count(&instance, &settings)
        });
        prop_assert_eq!(in_parts.sum::<u128>(), expected.len() as u128);

        // The verifier, on its own: it accepts a pair exactly if neither piece attacks the other.
        let pair = Case { queens: Some(2), maps: Vec::new(), ..case.clone() };
        let (instance, peaceful) = (pair.instance().unwrap(), pair.brute_force());
        for cells in case.cells().into_iter().combinations(2) {
            let from_1 = cells.iter().map(|cell| klarner::Cell::new(&cell.iter().map(|&place| place as u32 + 1).collect_vec()).unwrap()).collect();
            prop_assert_eq!(klarner::verify(&instance, &Solution::Cells(from_1)).is_ok(), peaceful.contains(&cells));
        }
    }
}

#[test]
fn the_group_of_a_variant_follows_from_its_moves_and_edges() {
    let mut orbits = Settings::default();
    orbits.orbits = true;
    // One piece has an orbit for each kind of cell.
    for (rules, n, kinds) in [
        ("dimensions = 2\nmoves = ['queen']", 4, 3),
        ("dimensions = 2\nrides = [[1, 1]]", 4, 6),
        ("dimensions = 2\nleaps = [[1, 2]]", 4, 8),
        ("dimensions = 2\nmoves = ['king']\nedges = ['plain', 'wrap']", 5, 3),
        ("dimensions = 2\nmoves = ['king']\nedges = ['mirror-low', 'mirror-high']", 4, 10),
        ("dimensions = 4\nmoves = ['knight']", 3, 5),
    ] {
        let one = Instance::of_variant(&rules.parse().unwrap(), n).unwrap().with_queens(1).unwrap();
        assert_eq!(count(&one, &orbits), kinds, "{rules}");
    }
}

#[test]
fn a_stopped_search_never_gives_an_answer_or_a_whole_list() {
    use std::time::{Duration, Instant};

    let cube = Instance::new(Problem::Latin3d, 18).unwrap();
    let hard = |backend: &str| match backend {
        "bitboard" => Instance::new(Problem::Toroidal, 30).unwrap(),
        _ => cube.clone(),
    };
    for backend in ["auto", "layers", "bitboard", "cover", "memo", "varisat", "cadical"] {
        if !klarner::backends().contains(&backend.into()) {
            assert!(backend == "cadical" && !cfg!(feature = "cadical"));
            continue;
        }
        let mut settings = Settings::on(backend);
        settings.symmetry = Some(false);
        let search = || Search::new(&settings).deadline(Instant::now() + Duration::from_millis(400));
        for outcome in [search().solve(&hard(backend)), search().count(&hard(backend))].map(Result::unwrap) {
            assert_eq!(
                (outcome.status(), outcome.count(), outcome.evidence()),
                (Status::Unknown, None, None),
                "{backend}"
            );
        }
    }
    let token = klarner::CancelToken::default();
    let search = Search::new(&Settings::default()).cancelled_by(&token);
    let board = Instance::new(Problem::Queens, 24).unwrap();
    let last = search.solutions(&board).inspect(|_| token.cancel()).last().unwrap();
    assert_eq!(last.unwrap_err().kind(), klarner::ErrorKind::Stopped);
    let refusal = Search::new(&Settings::on("dlx")).cancelled_by(&token).solve(&board).unwrap_err();
    assert!(refusal.to_string().contains("cannot be stopped"), "{refusal}");
}
