//! How the construction and the local search grow with n, and checking a proof against finding it.

mod support;

use klarner::{Instance, Problem, Status};
use support::{Bench, Target, klarner, peak_mib, settings};

/// The whole command: it builds the board, verifies it and writes it to a file.
fn construction(bench: &mut Bench) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let board = folder.path().join("pairs.txt").display().to_string();
    let sizes = ["1000000", "10000000"];
    let [small, large] = sizes.map(|n| {
        bench.time(&format!("construct slater {n}"), || {
            klarner(&["solve", "slater", n, "--backend", "construct", "-o", &board])
        })
    });
    bench.figure("construct: time at n = 10,000,000 / at 1,000,000", large / small, Target::AtMost(15.0));
    if bench.wants("construct memory") {
        let [small, large] = sizes.map(|n| peak_mib(&["slater", "--n", n, "--backend", "construct"]));
        bench.figure("construct: peak MiB at n = 10,000,000", large, Target::AtMost(1024.0));
        bench.figure("construct: peak memory at n = 10,000,000 / at 1,000,000", large / small, Target::AtMost(10.5));
    }
}

/// The search and its verification, with a new seed for each run.
fn local_search(bench: &mut Bench) {
    for problem in [Problem::Slater, Problem::Reflecting, Problem::Queens, Problem::Shen] {
        let [small, large] = [100_000, 1_000_000].map(|n| {
            let (instance, mut settings) = (Instance::new(problem, n).expect("a size in range"), settings("local", 1));
            bench.time(&format!("local {problem} {n}"), || {
                settings.seed += 1;
                assert_eq!(klarner::solve(&instance, &settings).expect("a search").status(), Status::Sat);
            })
        });
        bench.figure(
            &format!("local, {problem}: time at n = 1,000,000 / at 100,000"),
            large / small,
            Target::AtMost(20.0),
        );
    }
}

fn proof_checking(bench: &mut Bench, solver: &str, format: &str) {
    let name = format!("proof latin3d 10 {solver} {format}");
    if !bench.wants(&name) {
        return;
    }
    let folder = tempfile::tempdir().expect("a temporary folder");
    let [cnf, proof] = ["cube.cnf", "cube.lrat"].map(|file| folder.path().join(file).display().to_string());
    klarner(&["encode", "latin3d", "10", "-o", &cnf]);
    let solve = ["solve", "latin3d", "10", "--backend", solver, "--proof", &proof, "--proof-format", format];
    let solving = bench.time(&format!("{name} solve"), || klarner(&solve));
    let checking = bench.time(&format!("{name} check"), || klarner(&["verify", "proof", &cnf, &proof]));
    bench.figure(
        &format!("latin3d 10, {solver}, {format}: checking / solving"),
        checking / solving,
        Target::AtMost(1.0),
    );
}

fn main() {
    let mut bench = Bench::from_args();
    construction(&mut bench);
    local_search(&mut bench);
    for solver in ["varisat", "cadical"].into_iter().filter(|&solver| solver != "cadical" || cfg!(feature = "cadical"))
    {
        proof_checking(&mut bench, solver, "lrat");
        proof_checking(&mut bench, solver, "lrat-binary");
    }
    bench.finish();
}
