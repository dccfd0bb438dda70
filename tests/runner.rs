//! `Runner` starts copies of its own program as workers, so this test has a `main` of its own.

use std::sync::Mutex;

use klarner::{CancelToken, Runner};

fn a_plan_that_is_cancelled_resumes_and_its_limits_hold(runner: &Runner) {
    let folder = tempfile::tempdir().unwrap();
    let plan = folder.path().join("plan.toml");
    std::fs::write(&plan, "out = 'runs.csv'\nproblems = 'queens'\nn = [6, 26, 8]\nmode = 'count'\ntimeout = 1")
        .unwrap();
    let counts = |ledger: &klarner::Ledger| ledger.answers().iter().map(|it| it.count()).collect::<Vec<_>>();

    let token = CancelToken::default();
    let first = runner.run(&plan, &token, |_, _| token.cancel()).unwrap();
    assert_eq!(counts(&first).into_iter().flatten().collect::<Vec<_>>(), ["4"]);

    let heard = Mutex::new(Vec::new());
    let all =
        runner.run(&plan, &CancelToken::default(), |done, jobs| heard.lock().unwrap().push((done, jobs))).unwrap();
    assert_eq!(counts(&all), [Some("4".into()), Some("92".into()), None]);
    assert_eq!(heard.into_inner().unwrap(), [(1, 3), (2, 3), (3, 3)]);
    assert!(all.runs().iter().any(|run| run.get("reason").unwrap() == "timeout"));
}

fn main() {
    let runner = Runner::init().unwrap();
    // Test runners ask for a list of the tests first.
    if std::env::args().any(|word| word == "--list") {
        if std::env::args().all(|word| word != "--ignored") {
            println!("runner: test");
        }
        return;
    }
    a_plan_that_is_cancelled_resumes_and_its_limits_hold(&runner);
    println!("1 passed, 0 failed");
}
