//! The encoders against pairwise CNF, and the general back ends against dlx-rs.

mod support;

use klarner::{Amo, Instance, Problem, Settings};
use support::{Bench, Target, settings};

fn encoders(bench: &mut Bench, problem: Problem, n: u32) {
    let instance = Instance::new(problem, n).unwrap();
    let mut pairwise = f64::NAN;
    for &amo in Amo::ALL {
        let mut settings = Settings::default();
        settings.amo = amo;
        let job = format!("encode {instance}, {amo}");
        let seconds = bench.time(&job, || klarner::write_dimacs(&instance, &settings, &mut std::io::sink()).unwrap());
        if amo == Amo::Pairwise {
            pairwise = seconds;
        } else {
            bench.figure(&format!("{job}: speed over pairwise"), pairwise / seconds, Target::None);
        }
    }
    let job = format!("encode {instance}, DLX");
    let seconds =
        bench.time(&job, || klarner::write_dlx(&instance, &Settings::default(), &mut std::io::sink()).unwrap());
    bench.figure(&format!("{job}: speed over pairwise"), pairwise / seconds, Target::None);
}

fn back_ends(bench: &mut Bench, problem: Problem, n: u32) {
    let instance = Instance::new(problem, n).unwrap();
    let mut time = |backend: &str| {
        let settings = settings(backend, 1);
        bench.time(&format!("count {instance}, {backend}"), || klarner::count(&instance, &settings).unwrap())
    };
    let baseline = time("dlx");
    let general =
        klarner::backends().into_iter().filter(|name| ["varisat", "cadical", "cover"].contains(&name.as_str()));
    for (seconds, backend) in general.map(|backend| (time(&backend), backend)).collect::<Vec<_>>() {
        bench.figure(&format!("count {instance}, {backend}: speed over dlx-rs"), baseline / seconds, Target::None);
    }
}

fn main() {
    let mut bench = Bench::from_args();
    encoders(&mut bench, Problem::Latin3d, 13);
    encoders(&mut bench, Problem::Reflecting, 100);
    back_ends(&mut bench, Problem::Latin3d, 10);
    back_ends(&mut bench, Problem::Reflecting, 12);
    bench.finish();
}
