//! The `layers` back end against the textbook queens counter, against dlx-rs, and against itself on one thread.

mod support;

use klarner::{Instance, Problem};
use support::{Bench, Target, peak_mib, settings, textbook};

fn count(n: u32, backend: &str, threads: usize) {
    let outcome = klarner::count(&Instance::new(Problem::Latin3d, n).unwrap(), &settings(backend, threads)).unwrap();
    assert_eq!(outcome.count(), Some("0"));
}

fn main() {
    let mut bench = Bench::from_args();

    let queens = bench.time("order 16, textbook queens", || assert_eq!(textbook::count_queens(16), 14_772_512));
    let one_thread = bench.time("order 16, layers", || count(16, "layers", 1));
    let two_threads = bench.time("order 16, layers on two threads", || count(16, "layers", 2));
    bench.figure("latin3d 16 on layers, in textbook counts of 16 queens", one_thread / queens, Target::AtMost(3.0));
    bench.figure("latin3d 16 on layers, speed-up from a second thread", one_thread / two_threads, Target::AtLeast(1.7));

    let dlx = bench.time("order 12, dlx", || {
        // Solving lets dlx-rs break the symmetry, as layers does.
        let outcome = klarner::solve(&Instance::new(Problem::Latin3d, 12).unwrap(), &settings("dlx", 1)).unwrap();
        assert_eq!(outcome.status(), klarner::Status::Unsat);
    });
    let layers = bench.time("order 12, layers", || count(12, "layers", 1));
    bench.figure("latin3d 12, speed of layers over dlx-rs", dlx / layers, Target::AtLeast(1000.0));

    if bench.wants("order 18, memory") {
        // This part is large enough to list all boards, as every larger one does.
        let arguments = "latin3d --n 18 --mode count --backend layers --threads 2 --part 0/1001";
        let peak = peak_mib(&arguments.split(' ').collect::<Vec<_>>());
        bench.figure("a part of latin3d 18 on two threads, peak MiB", peak, Target::AtMost(8192.0));
    }
    bench.finish();
}
