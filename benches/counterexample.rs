//! The counterexamples: what it costs to check one and to find one. Each job runs once, on one thread.

mod support;

use std::path::Path;
use std::process::{Command, Stdio};

use support::{Bench, Target};

/// The CPU seconds and peak MiB of one `klarner` command.
fn cost(folder: &Path, arguments: &str) -> [f64; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_klarner"));
    let (code, seconds, peak_mib) =
        support::usage(command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null()));
    assert_eq!(code, Some(0), "klarner {arguments}");
    [seconds, peak_mib]
}

fn main() {
    let (mut bench, folder) = (Bench::from_args(), tempfile::tempdir().expect("a temporary folder"));
    let [small, large] = [1860, 6405].map(|n| {
        if !bench.wants(&format!("order {n}")) {
            return [f64::NAN; 2];
        }
        let [find, find_mib] = cost(folder.path(), &format!("counterexample find --threads 1 --order {n} -o cube.txt"));
        let [check, check_mib] = cost(folder.path(), "verify counterexample cube.txt");
        bench.figure(&format!("find {n}: CPU s"), find, Target::AtMost(120.0));
        bench.figure(&format!("find {n}: time / its check's"), find / check, Target::None);
        bench.figure(&format!("find {n}: peak MiB"), find_mib, Target::None);
        [check, check_mib]
    });
    bench.figure("check 1860: CPU s", small[0], Target::AtMost(2.0));
    bench.figure("check 1860: peak MiB", small[1], Target::AtMost(100.0));
    for (at, what) in ["time", "memory"].into_iter().enumerate() {
        let growth = large[at] / small[at] / (6405.0f64 / 1860.0).powi(2);
        bench.figure(&format!("check 6405: {what} for each queen / that of 1860"), growth, Target::AtMost(1.0));
    }
    bench.finish();
}
