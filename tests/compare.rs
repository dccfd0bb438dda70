//! `klarner compare`, on ledgers whose scores can be worked out by hand.

use crate::support::{Folder, whole_ledger};
use serde_json::{Value, json};

/// A ledger of solve runs. Each is `N BACKEND ENDING`, and then any `column=value`. The ending is a time in seconds
/// for a sat answer, or the reason that there is none. The limit is 10 s unless it is set.
fn ledger(runs: &[&str]) -> Folder {
    let header = "problem,n,mode,backend,part,parts,split_id,status,reason,count,wall_s,cpu_s,timeout_s,amo,symmetry,implied,\
                  solve_s,repetition,solver,solver_version,build,cpu";
    let line = |run: &&str| {
        let words: Vec<&str> = run.split(' ').collect();
        let mut row = crate::support::Row::new();
        let mut set = |name: &str, value: &str| row.insert(name.into(), value.into());
        let (status, reason, seconds) =
            if words[2].parse::<f64>().is_ok() { ("sat", "done", words[2]) } else { ("unknown", words[2], "10.1") };
        let usual = format!(
            "problem=queens n={} mode=solve backend={} status={status} reason={reason} wall_s={seconds} \
             cpu_s={seconds} timeout_s=10 build=one cpu=here",
            words[0], words[1]
        );
        for (name, value) in usual.split(' ').chain(words[3..].iter().copied()).filter_map(|word| word.split_once('='))
        {
            set(name, value);
        }
        header.split(',').map(|name| row.remove(name).unwrap_or_default()).collect::<Vec<_>>().join(",") + "\n"
    };
    let folder = Folder::new();
    folder.write("runs.csv", whole_ledger(&format!("{header}\n{}", runs.iter().map(line).collect::<String>())));
    folder
}

fn compare(folder: &Folder, options: &str) -> Value {
    folder.json(&format!("compare runs.csv {options}"), 0)
}

/// One figure of each entrant in the first comparison, the best first.
fn figures(comparisons: &Value, name: &str) -> Value {
    comparisons[0]["scores"].as_array().unwrap().iter().map(|score| score[name].clone()).collect()
}

#[test]
fn an_unsolved_run_costs_twice_the_limit_and_the_virtual_best_takes_each_instances_winner() {
    let folder = ledger(&["8 a 1", "9 a timeout", "10 a 3", "8 b 4", "9 b 6", "10 b 2"]);
    let found = compare(&folder, "");
    assert_eq!(figures(&found, "backend"), json!(["b", "a"]));
    assert_eq!(figures(&found, "par2_s"), json!([4.0, 8.0]));
    assert_eq!(figures(&found, "solved"), json!([3, 2]));
    assert_eq!(figures(&found, "best_on"), json!([2, 1]));
    assert_eq!(found[0]["virtual_best"]["par2_s"], 3.0);
    let table = folder.output("compare runs.csv", 0);
    let best = table.lines().find(|line| line.contains("virtual best")).unwrap();
    assert_eq!(
        best.split_whitespace().collect::<Vec<_>>().join(" "),
        "virtual best 3 3 3.00 1.00 6.00 1.00 1.50 2.00 4.00 6.00 3"
    );
}

#[test]
fn repetitions_give_a_median_and_a_spread_but_no_extra_weight() {
    let folder = ledger(&["8 a 1", "8 a 3 repetition=1", "8 a timeout repetition=2", "9 a 2"]);
    let found = compare(&folder, "");
    let expected = [("runs", 4.0), ("solved", 3.0), ("par2_s", 5.0), ("median_s", 2.5), ("min_s", 1.0), ("q1_s", 1.75)];
    for (name, value) in expected {
        assert_eq!(figures(&found, name)[0].as_f64(), Some(value), "{name}");
    }
    assert_eq!((figures(&found, "q3_s"), figures(&found, "max_s")), (json!([null]), json!([null])));
    let words = folder.output("compare runs.csv --instances", 0).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("8 a 3 2 3.00 1.00 unsolved 2.00 unsolved 9 a 1 1 2.00 2.00 2.00"), "{words}");
}

#[test]
fn only_whole_instances_that_all_ran_are_scored() {
    let folder = ledger(&[
        "8 a 1",
        "8 b 2",
        "9 a 9",
        "10 a 9",
        "10 b interrupted",
        "11 a 9",
        "11 b 1 part=0 parts=2 split_id=x",
        "8 c unsupported",
    ]);
    let found = compare(&folder, "");
    assert_eq!((&found[0]["instances"], figures(&found, "par2_s")), (&json!(1), json!([1.0, 2.0])));
    let notes = found[0]["notes"].to_string();
    assert!(
        notes.contains("3 instances that not all ran (b lacks 3); 1 part of split searches; c, with no"),
        "{notes}"
    );
    assert_eq!(compare(&folder, "--backend a")[0]["instances"], 4);
    folder.refuses("compare runs.csv --backend nothing", 2, "choose from a, b, c");
}

#[test]
fn jobs_that_never_ran_count_as_unsolved_only_on_request() {
    let folder = ledger(&["8 a 1", "9 a 1", "10 a 1", "8 b timeout", "9 b skipped", "10 b unsupported"]);
    assert_eq!(compare(&folder, "")[0]["instances"], 1);
    assert_eq!(compare(&folder, "--unsolved skipped")[0]["instances"], 2);
    let found = compare(&folder, "--unsolved skipped,unsupported");
    assert_eq!((&found[0]["instances"], figures(&found, "par2_s")), (&json!(3), json!([1.0, 20.0])));
    assert!(found[0]["notes"].to_string().contains("taken as unsolved: 1 skipped, 1 unsupported"));
}

#[test]
fn a_longer_limit_gives_no_advantage() {
    let folder = ledger(&["8 a timeout", "8 b 15 timeout_s=100", "9 a 2", "9 b 4 timeout_s=100"]);
    let found = compare(&folder, "");
    assert_eq!((&found[0]["limit_s"], figures(&found, "solved")), (&json!(10.0), json!([1, 1])));
    assert_eq!(figures(&found, "par2_s"), json!([11.0, 12.0]));
    assert_eq!(figures(&compare(&folder, "--limit 3"), "par2_s"), json!([4.0, 6.0]));
    folder.refuses("compare runs.csv --limit 50", 2, "a (runs.csv, line 2) was stopped after 10 wall seconds");
}

#[test]
fn a_timeout_that_was_run_again_counts_once_as_its_answer() {
    let folder = ledger(&["8 a timeout", "8 a 30 timeout_s=100", "8 b 2"]);
    let found = compare(&folder, "--limit 100");
    assert_eq!((figures(&found, "runs"), figures(&found, "par2_s")), (json!([1, 1]), json!([2.0, 30.0])));
}

#[test]
fn cpu_time_is_scored_at_what_a_timed_out_run_really_had() {
    let found = compare(&ledger(&["8 a timeout cpu_s=4", "8 b 6 cpu_s=5", "8 c 9 cpu_s=3"]), "--clock cpu");
    assert_eq!((&found[0]["limit_s"], figures(&found, "par2_s")), (&json!(4.0), json!([3.0, 8.0, 8.0])));
}

#[test]
fn giving_up_quickly_is_not_solving() {
    let found = compare(&ledger(&["8 a done wall_s=0.001", "8 b error wall_s=0.001", "8 c memout", "8 d 9"]), "");
    assert_eq!(figures(&found, "par2_s"), json!([9.0, 20.0, 20.0, 20.0]));
}

#[test]
fn without_any_limit_the_longest_run_stands_in() {
    let found = compare(&ledger(&["8 a 3 timeout_s=", "8 b memout wall_s=1 timeout_s="]), "");
    assert_eq!(figures(&found, "par2_s"), json!([3.0, 6.0]));
}

#[test]
fn builds_and_machines_are_pooled_only_on_request_and_never_in_silence() {
    for other in ["build=two", "cpu=two"] {
        let folder = ledger(&["8 a 1", &format!("8 a 3 {other}")]);
        folder.run("compare runs.csv").success().stderr(predicates::str::contains("compared apart"));
        assert_eq!(compare(&folder, "").as_array().unwrap().len(), 2);
        let pooled = compare(&folder, "--mixed pool");
        assert_eq!(figures(&pooled, "par2_s"), json!([2.0]));
        assert_eq!(pooled[0]["title"], "solve queens (pooled)");
        assert!(pooled[0]["notes"].to_string().contains("Pooled from build one on here; build "));
        let rivals = compare(&folder, "--mixed rivals");
        assert_eq!(figures(&rivals, "par2_s"), json!([1.0, 3.0]));
        assert!(figures(&rivals, "options")[1].as_str().unwrap().ends_with(" two"));
    }
}

#[test]
fn encodings_options_and_solver_versions_each_have_their_own_score() {
    let found = compare(&ledger(&["8 a 1 amo=product", "8 a 2 amo=pairwise", "8 a 3 amo=pairwise symmetry=off"]), "");
    assert_eq!(figures(&found, "encoding"), json!(["product", "pairwise", "pairwise"]));
    assert_eq!(figures(&found, "options"), json!(["symmetry on", "symmetry on", "symmetry off"]));
    let found = compare(
        &ledger(&[
            "8 a 1 amo=product symmetry=on solver=a solver_version=old",
            "8 a 2 amo=product symmetry=on solver=a solver_version=new",
        ]),
        "",
    );
    assert_eq!(figures(&found, "options"), json!(["old", "new"]));
}

#[test]
fn those_that_ran_every_problem_are_also_scored_across_them() {
    let found = compare(&ledger(&["8 a 1", "8 b 2", "8 c 1", "8 a 5 problem=slater", "8 b 2 problem=slater"]), "");
    let across = json!([found[2]]);
    assert_eq!(across[0]["title"], "solve all problems");
    assert_eq!((figures(&across, "backend"), figures(&across, "par2_s")), (json!(["b", "a"]), json!([2.0, 3.0])));
}

#[test]
fn back_ends_that_disagree_are_a_failure_that_names_both_rows() {
    let folder = ledger(&["40 a 1", "41 a 1", "40 b 2 status=unsat build=two"]);
    let both = "b (runs.csv, line 4) says unsat, but a (runs.csv, line 2) says sat";
    folder.refuses("compare runs.csv", 1, both);
    folder.refuses("compare runs.csv --backend a", 1, both);
    ledger(&["8 a 1 status=unsat"]).refuses("compare runs.csv", 1, "A000170 has 92; see a (runs.csv, line 2)");
}

#[test]
fn ledgers_with_nothing_in_common_are_refused() {
    ledger(&["8 a 1", "9 b 1"]).refuses("compare runs.csv", 1, "nothing to compare");
    ledger(&[]).refuses("compare runs.csv", 1, "no rows in runs.csv");
}

#[test]
fn filters_choose_problems_sizes_and_encodings() {
    let folder = ledger(&[
        "8 a 1 amo=product",
        "9 a 2 amo=product",
        "10 a 6 amo=product",
        "9 a 5 amo=pairwise",
        "9 a 7 amo=product problem=slater",
    ]);
    let found = compare(&folder, "--problem queens --n 9..10 --backend a/product");
    assert_eq!((found.as_array().unwrap().len(), figures(&found, "par2_s")), (1, json!([4.0])));
    folder.refuses("compare runs.csv --problem queen", 2, "did you mean 'queens'?");
    folder.refuses("compare runs.csv --backend a/produce", 2, "did you mean 'a/product'?");
    folder.refuses("compare runs.csv --n 11..20", 2, "--n leaves no row");
    ledger(&["8 a 1 status=unsat", "9 a 1"]).refuses("compare runs.csv --n 9", 1, "A000170 has 92");
}

#[test]
fn the_solve_clock_leaves_out_start_up_and_never_guesses_a_missing_time() {
    let folder = ledger(&["8 a 1 solve_s=0.5", "8 b 2 solve_s=0.25", "8 c timeout"]);
    let found = compare(&folder, "--clock solve");
    assert_eq!(
        (figures(&found, "backend"), figures(&found, "par2_s")),
        (json!(["b", "a", "c"]), json!([0.25, 0.5, 20.0]))
    );
    ledger(&["8 a 1 solve_s=0.5", "8 b 2"]).refuses("compare runs.csv --clock solve", 1, "line 3): column solve_s");
}

#[test]
fn the_parts_of_a_finished_split_are_summed() {
    let part = |run: &str, index, of| format!("{run} part={index} parts={of} split_id=x");
    let rows = [
        "40 a 6".into(),
        "40 b timeout".into(),
        part("40 b 1 status=unsat", 0, 2),
        part("40 b 2 status=unsat", 1, 4),
        part("40 b 0.5", 3, 4),
        part("40 c 1 status=unsat", 0, 3),
        part("40 c 3", 1, 3),
        part("40 c skipped", 2, 3),
        part("40 d 1 status=unsat", 0, 2),
    ];
    let rows = rows.map(|row| if row.contains(" c ") { row.replace("id=x", "id=y") } else { row });
    let found = compare(&ledger(&rows.each_ref().map(String::as_str)), "");
    assert_eq!(
        (figures(&found, "backend"), figures(&found, "par2_s")),
        (json!(["b", "c", "a"]), json!([3.5, 4.0, 6.0]))
    );
    let notes = found[0]["notes"].to_string();
    assert!(notes.contains("Summed over their parts: 2 runs") && notes.contains("1 part of split searches"), "{notes}");
}

#[test]
fn the_grid_sets_n_against_back_end_and_marks_the_best() {
    let folder = ledger(&["8 a 1", "9 a timeout", "8 b 4", "9 b 6", "10 b 2"]);
    let words = folder.output("compare runs.csv --grid", 0).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("n b a 8 4.00 *1.00 9 *6.00 - 10 2.00 A row"), "{words}");
}

#[test]
fn a_difference_is_found_and_a_tie_is_called_one() {
    let runs =
        itertools::iproduct!(8..16, [("a", 1.0), ("b", 1.0), ("c", 2.0)], 0..5).map(|(n, (name, factor), run)| {
            let noise = [0.8, 0.9, 1.0, 1.1, 1.3][(run + n + usize::from(name == "b")) % 5];
            format!("{n} {name} {} repetition={run}", factor * noise * n as f64 / 10.0)
        });
    let found = compare(&ledger(&runs.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>()), "");
    let pairs = found[0]["pairs"].as_array().unwrap();
    assert_eq!([&pairs[0]["verdict"], &pairs[1]["verdict"], &pairs[1]["entrant"]], ["tie", "slower", "c"]);
    assert!((pairs[1]["ratio"].as_f64().unwrap() - 2.0).abs() < 1e-9);
    let [low, score, high] =
        ["par2_low_s", "par2_s", "par2_high_s"].map(|name| figures(&found, name)[2].as_f64().unwrap());
    assert!(0.9 * score < low && low < score && score < high && high < 1.1 * score, "{low} {score} {high}");
}

#[test]
fn runs_at_the_timers_floor_rank_nobody() {
    let runs: Vec<String> = (8..30).flat_map(|n| [format!("{n} a 0.002"), format!("{n} b 0.008")]).collect();
    let folder = ledger(&runs.iter().map(String::as_str).collect::<Vec<_>>());
    let found = compare(&folder, "");
    assert_eq!((&found[0]["pairs"][0]["verdict"], figures(&found, "best_on")), (&json!("tie"), json!([0, 0])));
    assert!(!folder.output("compare runs.csv --grid", 0).contains('*'));
    folder.output("report runs.csv --out paper", 0);
    assert!(!folder.path("paper/plots").exists());
}

#[test]
fn constructions_and_local_searches_are_tabled_apart() {
    let found = compare(&ledger(&["8 construct 1", "8 local 2", "8 cover 3", "8 dlx 4"]), "");
    assert_eq!((figures(&found, "backend"), &found[0]["complete"]), (json!(["cover", "dlx"]), &json!(true)));
    assert_eq!(found[1]["title"], "solve queens by construction or local search");
}
