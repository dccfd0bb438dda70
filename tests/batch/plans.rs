//! Plans in TOML.

use crate::support::Folder;

const PLAN: &str = r#"
out = "runs.csv"
timeout = 600
backends = ["dlx", "varisat"]

[[sweep]]
problems = ["queens"]
n = "4..5"
encodings = ["pairwise", "product"]

[[sweep]]
problems = "shen"
n = 3
mode = "count"
backends = "cover"
seeds = [1, 2]
repetitions = 2
symmetry = false
"#;

#[test]
fn a_dry_run_lists_the_jobs_and_writes_nothing() {
    let folder = Folder::new();
    let jobs = folder.write("study/plan.toml", PLAN).output("sweep --plan study/plan.toml --dry-run", 0);
    let jobs: Vec<&str> = jobs.lines().collect();
    assert_eq!(jobs.len(), 10);
    assert_eq!(
        jobs[..3],
        ["solve queens 4 on dlx", "solve queens 4 on varisat", "solve queens 4 on varisat, amo product"]
    );
    assert_eq!(jobs[9], "count shen 3 on cover, symmetry off, seed 2, repetition 1");
    assert!(!folder.path("study/runs.csv").exists());
}

#[test]
fn a_plan_writes_beside_itself_and_the_command_line_wins() {
    let folder = Folder::new();
    folder.write("study/plan.toml", format!("\u{feff}{}", PLAN.replace('\n', "\r\n")));
    folder.output("sweep --plan study/plan.toml --timeout 900 --jobs 2", 0);
    assert_eq!(folder.column("study/runs.csv", "timeout_s"), ["900"; 10]);
    assert_eq!(folder.output("sweep --plan study/plan.toml --dry-run", 0).matches("settled").count(), 10);
}

#[test]
fn a_plan_can_name_outside_solvers() {
    let folder = Folder::new();
    folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder.write("plan.toml", "problems = 'queens'\nn = 3\nout = 'runs.csv'\n[solvers]\nmine = 'sh solver.sh'\n");
    folder.output("sweep --plan plan.toml", 0);
    assert_eq!(folder.column("runs.csv", "backend"), ["mine"]);
}

#[test]
fn a_bad_plan_says_what_is_wrong() {
    let folder = Folder::new();
    for (plan, words) in [
        ("timout = 5", "did you mean 'timeout'?"),
        ("problems = 'queens'\nn = 4..8", "line 2"),
        ("problems = 'queens'\nn = '8..4'", "backwards"),
        ("problems = 'quens'\nn = 4", "did you mean 'queens'?"),
        ("format = 2", "format 1"),
        ("[[sweep]]\nout = 'a.csv'", "block 1: out belongs at the top"),
        ("problems = 'queens'\nn = '1..2000'\nsplit = 2000", "limit of 2000000"),
    ] {
        folder.write("plan.toml", plan).refuses("sweep --plan plan.toml --dry-run", 1, words);
    }
}
