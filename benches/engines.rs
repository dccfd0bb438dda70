//! `cover`, `bitboard` and `halves` beside dlx-rs, the textbook counter and each other, and on two threads beside one.

mod support;

use itertools::Itertools;
use klarner::{Instance, Part, Problem};
use support::covers::{cuboid, packing, polyominoes};
use support::{Bench, Target, settings, textbook};

/// Every way to tile a 6×10 box with the twelve pentominoes.
fn pentominoes() -> Instance {
    Instance::from_text(&packing(&polyominoes(5), &cuboid(6, 10, 1))).expect("a DLX file")
}

/// A matrix whose one cover takes `depth` forced moves.
fn chain(depth: usize) -> Instance {
    let items = || (0..depth).map(|item| format!("i{item}"));
    Instance::from_text(&format!("{}\n{}\n", items().join(" "), items().join("\n"))).expect("a DLX file")
}

/// An instance with its number of solutions, which every timed run must find.
struct Job {
    name: String,
    instance: Instance,
    solutions: u64,
}

impl Job {
    fn new(problem: Problem, n: u32, solutions: u64) -> Self {
        Self { name: format!("{problem} {n}"), instance: Instance::new(problem, n).expect("a size"), solutions }
    }

    fn time(&self, bench: &mut Bench, backend: &str, threads: usize) -> f64 {
        bench.time(&format!("{}, {backend}, threads {threads}", self.name), || {
            let outcome = klarner::count(&self.instance, &settings(backend, threads)).expect("a count");
            assert_eq!(outcome.count(), Some(&*self.solutions.to_string()));
        })
    }

    /// Reports how many times faster than dlx-rs the back end is.
    fn beside_dlx(&self, bench: &mut Bench, backend: &str, least: f64) -> f64 {
        let ratio = self.time(bench, "dlx", 1) / self.time(bench, backend, 1);
        bench.figure(&format!("{backend} over dlx-rs, {}", self.name), ratio, Target::AtLeast(least));
        ratio
    }
}

fn main() {
    let mut bench = Bench::from_args();

    let general = [
        Job::new(Problem::Queens, 14, 365_596),
        Job::new(Problem::Reflecting, 16, 82_038),
        Job::new(Problem::Latin3d, 12, 0),
        Job { name: "pentominoes 6×10".into(), instance: pentominoes(), solutions: 9356 },
    ];
    let product: f64 = general.iter().map(|job| job.beside_dlx(&mut bench, "cover", 1.0)).product();
    bench.figure("cover over dlx-rs, geometric mean (goal 10)", product.powf(0.25), Target::AtLeast(3.0));

    Job::new(Problem::Reflecting, 17, 289_566).beside_dlx(&mut bench, "bitboard", 50.0);
    Job::new(Problem::Shen, 12, 8_551_800).beside_dlx(&mut bench, "bitboard", 10.0);
    let queens = Job::new(Problem::Queens, 16, 14_772_512);
    let baseline = bench.time("queens 16, textbook", || assert_eq!(textbook::count_queens(16), queens.solutions));
    let ratio = baseline / queens.time(&mut bench, "bitboard", 1);
    bench.figure("bitboard over the textbook counter, queens 16", ratio, Target::AtLeast(6.0));

    let twenty = Instance::new(Problem::Queens, 20).expect("a size");
    let [halves, bitboard] = [("halves", 1), ("bitboard", 64)].map(|(backend, of)| {
        let mut settings = settings(backend, 1);
        settings.part = Part::new(0, of).ok();
        let name = format!("queens 20, {backend}, part 0/{of}");
        of as f64 * bench.time(&name, || klarner::count(&twenty, &settings).expect("a count"))
    });
    bench.figure("halves over bitboard, queens 20 (goal 20)", bitboard / halves, Target::AtLeast(10.0));
    let pairings = Job::new(Problem::Shen, 14, 764_804_085);
    let ratio = pairings.time(&mut bench, "bitboard", 1) / pairings.time(&mut bench, "halves", 1);
    bench.figure("halves over bitboard, shen 14", ratio, Target::None);

    for (backend, job) in [
        ("halves", Job::new(Problem::Queens, 19, 4_968_057_848)),
        ("cover", Job::new(Problem::Queens, 16, 14_772_512)),
        ("cover", Job::new(Problem::Reflecting, 18, 1_139_874)),
        ("bitboard", Job::new(Problem::Queens, 18, 666_090_624)),
        ("bitboard", Job::new(Problem::Reflecting, 20, 33_800_010)),
    ] {
        // A second core is easily disturbed, so this is the median of several rounds.
        let mut ratios = [(); 5].map(|()| job.time(&mut bench, backend, 1) / job.time(&mut bench, backend, 2));
        ratios.sort_by(f64::total_cmp);
        bench.figure(&format!("{backend}, two threads over one, {}", job.name), ratios[2], Target::AtLeast(1.8));
    }

    let [short, long] = [25_000, 100_000].map(|depth| {
        Job { name: format!("depth {depth}"), instance: chain(depth), solutions: 1 }.time(&mut bench, "cover", 1)
    });
    bench.figure("cover, time at depth 100,000 over depth 25,000", long / short, Target::AtMost(6.0));

    bench.finish();
}
