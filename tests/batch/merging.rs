//! Shards, parts, and what `merge` makes of them.

use itertools::Itertools;
use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Folder, whole_ledger, without_checks};

const COUNT: &str = "sweep queens --n 8 --backend dlx --mode count";
const HEADER: &str = "problem,n,mode,backend,part,parts,split_id,status,reason,count,evidence\n";

#[test]
fn shards_add_up_only_when_all_are_there() {
    let folder = Folder::new();
    for shard in 0..3 {
        folder.output(&format!("{COUNT} --split 6 --shard {shard}/3 --out {shard}.csv"), 0);
    }
    let partial = folder.run("merge 0.csv 2.csv --out some.csv").code(3);
    partial.stdout(contains("66.6% of prefix-v1-implied is done, missing 1/6, 4/6\n")).stdout(contains("count").not());
    folder
        .run("merge 0.csv 1.csv 2.csv some.csv 1.csv --out all.csv")
        .code(0)
        .stdout(contains("queens 8: sat, count 92"));
    assert_eq!(folder.column("all.csv", "part").into_iter().sorted().collect_vec(), ["0", "1", "2", "3", "4", "5"]);
    folder.output(&format!("{COUNT} --split 6 --out all.csv"), 0);
    assert_eq!(folder.rows("all.csv").len(), 6, "a merged ledger resumes");
}

#[test]
fn a_lost_shard_is_named_and_with_the_plan_so_is_each_of_its_jobs() {
    let folder = Folder::new();
    folder.write("plan.toml", "problems = 'queens'\nn = '4..5'\nbackends = ['dlx', 'cover', 'varisat']\n");
    let run_shard = |shard| folder.output(&format!("sweep --plan plan.toml --shard {shard}/3 --out {shard}.csv"), 0);
    let _ = [0, 1].map(run_shard);
    for command in ["merge 0.csv 1.csv --out some.csv", "compare some.csv"] {
        folder.run(command).code(3).stderr(contains("no row is from shard 2/3"));
    }
    for sweep in ["--plan plan.toml", "-- queens --n 4..5 --backend dlx,cover,varisat"] {
        let merged = folder.run(&format!("merge 0.csv 1.csv {sweep}")).code(3);
        let lost = "\nno row: solve queens 4 on varisat\nno row: solve queens 5 on varisat\n";
        merged.stdout(predicates::str::ends_with(lost)).stderr(contains("2 of 6 jobs are missing, in shard 2/3"));
    }
    run_shard(2);
    folder.run("merge 0.csv 1.csv 2.csv --plan plan.toml").code(0).stderr("");
}

#[test]
fn missing_parts_come_as_ranges_that_a_sweep_takes_and_asking_writes_nothing() {
    let folder = Folder::new();
    folder.output(&format!("{COUNT} --part 0..1/16,5/16 --out runs.csv"), 0);
    let asked = folder.run("merge runs.csv").code(3).stdout(contains("missing 2..4/16, 6..15/16\n"));
    asked.stderr(contains("of CPU time, and at that rate")).stderr(contains("--part"));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    folder.run(&format!("{COUNT} --part 2..4/16,6..15/16 --out runs.csv")).code(0).stdout(contains("count 92"));
}

#[test]
fn a_shard_skips_what_another_ledger_has_finished() {
    let folder = Folder::new();
    folder.output(&format!("{COUNT} --part 0/2 --out earlier.csv"), 0);
    let totals = folder.output(&format!("{COUNT} --split 4 --also-done earlier.csv --out later.csv"), 0);
    assert!(totals.contains("count 92") && !totals.contains("missing"), "{totals}");
    assert_eq!(folder.column("later.csv", "part"), ["1", "3"]);
    folder.run("merge earlier.csv later.csv").code(0).stdout(contains("count 92"));
}

#[test]
fn a_job_that_was_interrupted_is_named_and_waits_for_the_others() {
    let folder = Folder::new();
    let solver = folder.solver("if [ -e once ]; then echo s UNKNOWN; else touch once; kill -TERM $PPID; sleep 600; fi");
    folder.output(&format!("sweep queens --n 4 {solver} --out runs.csv"), 1);
    let merged = folder.run(&format!("merge runs.csv -- queens --n 4..5 {solver}")).code(3);
    merged.stdout(contains("interrupted: solve queens 4 on fake\nno row: solve queens 5")).stderr(contains("--split"));
    folder.output(&format!("sweep queens --n 4..5 {solver} --out runs.csv"), 0);
    assert_eq!(folder.column("runs.csv", "n"), ["4", "5", "4"]);
}

#[test]
fn a_slow_part_can_be_split_again() {
    let folder = Folder::new();
    folder.output(&format!("{COUNT} --part 0/4,1/4,2/4,3/8 --out runs.csv"), 0);
    folder.run("merge runs.csv --out merged.csv").code(3).stdout(contains("missing 7/8\n"));
    folder.run(&format!("{COUNT} --split 16 --out runs.csv")).code(0).stdout(contains("count 92"));
    assert_eq!(folder.column("runs.csv", "part")[4..], ["7", "15"]);
}

#[test]
fn one_sat_part_settles_solve_and_one_unsat_part_settles_nothing() {
    let folder = Folder::new();
    folder.output("sweep queens --n 8 --backend dlx --split 4 --out sat.csv", 0);
    assert_eq!(folder.column("sat.csv", "reason").last().unwrap(), "skipped");
    folder.run("merge sat.csv --out deep/merged.csv").code(0).stdout(contains("queens 8: sat (dlx, witness)"));
    let saved = folder.column("deep/merged.csv", "solution").concat();
    folder.output(&format!("verify board queens deep/{saved}"), 0);

    folder.output("sweep latin3d --n 6 --backend dlx --part 0/2 --out unsat.csv", 0);
    folder.run("merge unsat.csv --out merged.csv").code(3).stdout(contains("latin3d 6: unknown"));
}

#[test]
fn parts_of_different_partitions_never_add_up() {
    let folder = Folder::new();
    folder.write(
        "a.csv",
        whole_ledger(&format!(
            "{HEADER}mine,8,count,x,0,2,one,unsat,done,0,exhaustive\nmine,8,count,y,1,2,two,unsat,done,0,exhaustive\n"
        )),
    );
    folder.run("merge a.csv --out b.csv").code(3).stdout(contains("]: unknown"));
}

#[test]
fn unsat_is_only_as_sure_as_its_weakest_part() {
    let folder = Folder::new();
    folder.write(
        "a.csv",
        whole_ledger(&format!(
            "{HEADER}mine,8,solve,x,0,2,one,unsat,done,,exhaustive\nmine,8,solve,y,1,2,one,unsat,done,,claimed\n"
        )),
    );
    folder.run("merge a.csv --out b.csv").code(0).stdout(contains("unsat, count 0 (x+y, claimed)"));
}

#[test]
fn conflicting_answers_are_a_failure_that_names_the_rows_and_writes_nothing() {
    let folder = Folder::new();
    for rows in [
        "solve,x,,,,sat,done,,witness / solve,y,,,,unsat,done,,claimed",
        "count,x,,,,sat,done,92, / count,x,,,,sat,done,91,",
        "count,x,0,2,s,sat,done,46, / count,y,0,2,s,sat,done,45,",
        "count,x,0,2,s,sat,done,46, / count,y,,,,sat,done,40,",
        "solve,x,0,2,s,sat,done,,witness / count,y,,,,unsat,done,0,",
        "count,x,0,2,s,sat,done,46, / count,x,0,4,s,sat,done,20, / count,x,2,4,s,sat,done,20,",
        "count,x,0,2,s,sat,done,46, / count,x,0,4,s,sat,done,20, / count,x,2,8,s,sat,done,9, / count,x,6,8,s,sat,done,9,",
    ] {
        folder.write(
            "a.csv",
            whole_ledger(&(HEADER.to_owned() + &rows.split(" / ").map(|row| format!("mine,8,{row}\n")).join(""))),
        );
        folder
            .run("merge a.csv --out b.csv")
            .code(1)
            .stderr(contains("a.csv, line 2"))
            .stderr(contains("a.csv, line 3"));
        assert!(!folder.path("b.csv").exists());
    }
}

#[test]
fn searches_that_agree_on_the_count_must_agree_on_their_stack_counts() {
    let folder = Folder::new();
    for (ledger, parts) in
        [("whole", ""), ("halves", "--split 2"), ("again", "--part 0/2"), ("quarters", "--part 0/4,2/4")]
    {
        folder.output(&format!("sweep latin3d --n 12 --mode count {parts} --out {ledger}.csv"), 0);
    }
    folder.output("merge whole.csv halves.csv again.csv quarters.csv --out all.csv", 0);
    for (damaged, other) in [("again", "halves"), ("quarters", "again"), ("halves", "whole")] {
        folder.write(
            "damaged.csv",
            without_checks(&folder.read(&format!("{damaged}.csv"))).replacen(" triples=0", " triples=1", 1),
        );
        folder.refuses(&format!("merge damaged.csv {other}.csv --out none.csv"), 1, "has triples 1");
    }
}

#[test]
fn mixed_splits_reach_a_total_by_a_whole_split_or_by_the_advice() {
    for (started, then) in
        [("0/3,0/4,1/4", "--split 12"), ("0/3,0/4,1/4", ""), ("1/2,0/3,2/5,4/6", ""), ("0/6,1/10,2/15", "--split 30")]
    {
        let folder = Folder::new();
        let advice = folder.output(&format!("{COUNT} --part {started} --out runs.csv"), 0);
        let missing = format!("--part {}", advice.trim().split_once("missing ").unwrap().1.replace(' ', ""));
        let next = if then.is_empty() { &missing } else { then };
        folder.run(&format!("{COUNT} {next} --out runs.csv")).code(0).stdout(contains("count 92"));
    }
}

#[test]
fn every_command_refuses_an_answer_that_a_theorem_or_a_term_rules_out() {
    let folder = Folder::new();
    for (row, source) in [
        ("latin3d,19,solve,x,,,,unsat", "Klarner's formula gives one"),
        ("latin3d-toroidal,23,solve,x,,,,unsat", "Klarner's formula gives one"),
        ("queens,40,solve,x,,,,unsat", "Pauls' construction gives one"),
        ("slater,99,solve,x,,,,unsat", "gives one"),
        ("toroidal,99,solve,x,,,,sat", "Pólya's theorem gives none"),
        ("latin3d,12,solve,x,,,,sat", "the literature has 0"),
    ] {
        folder.write("a.csv", whole_ledger(&format!("{HEADER}{row},done,,")));
        for command in ["merge a.csv --out /dev/null", "report a.csv --out report", "compare a.csv"] {
            folder.run(command).code(1).stderr(contains(source));
        }
    }
    let liar = folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder.run(&format!("solve queens 8 {liar}")).code(1).stderr(contains("in doubt"));
    folder.run(&format!("probe --min 11 --max 11 {liar}")).code(1).stderr(contains("the literature has 264"));
}

#[test]
fn a_count_of_cubes_saves_a_verified_one() {
    let folder = Folder::new();
    folder.output("sweep latin3d --n 11,12 --mode count --out runs.csv", 0);
    let [saved, none] = &folder.column("runs.csv", "solution")[..] else { panic!("two rows") };
    folder.output(&format!("verify board latin3d {saved} --n 11"), 0);
    assert_eq!(none, "");
}

#[test]
fn a_sweep_fails_when_a_solver_contradicts_a_witness_or_a_published_term() {
    let folder = Folder::new();
    let liar = folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder
        .run(&format!("sweep queens --n 4 --backend dlx,fake {liar} --out a.csv"))
        .code(1)
        .stderr(contains("conflicting"));
    folder.run(&format!("sweep queens --n 4 {liar} --out b.csv")).code(1).stderr(contains("A000170 has 2"));
}

#[test]
fn merge_keeps_the_rows_of_its_output_and_never_replaces_another_file() {
    let folder = Folder::new();
    folder.output("sweep queens --n 4 --out a.csv", 0);
    folder.output("sweep queens --n 5 --out b.csv", 0);
    folder.output("merge a.csv --out b.csv", 0);
    assert_eq!(folder.column("b.csv", "n"), ["4", "5"]);
    folder.write("thesis.txt", "my thesis\n").refuses("merge a.csv --out thesis.txt", 1, "not a ledger");
    assert_eq!(folder.read("thesis.txt"), "my thesis\n");
}

#[test]
fn a_ledger_comes_back_whole_from_a_spreadsheet() {
    let folder = Folder::new();
    folder.output(&format!("{COUNT} --split 3 --out runs.csv"), 0);
    let original = folder.read("runs.csv");
    let cell = |cell: &str| {
        if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.replace("queens", "Queens") }
    };
    let line = |line: &str| format!("{};note\r\n;;;\r\n", line.split(',').rev().map(cell).join(";"));
    folder.write("sheet.csv", format!("\u{feff}My runs;;\r\n\r\n{}", original.lines().map(line).join("")));
    folder.run("merge sheet.csv --out back.csv").code(0).stderr(contains("added columns (note)"));
    assert_eq!(folder.read("back.csv"), original);
}

#[test]
fn a_row_that_cannot_be_trusted_is_refused_by_its_line() {
    let folder = Folder::new();
    for (row, words) in [
        ("count,x,,,,sat,done,1.64E+11,", "line 3: column count: '1.64E+11' was rounded"),
        ("count,x,,,,sat,done,1.640,", "line 3: column count"),
        ("count,x,,,,unsat,done,5,", "line 3: the count contradicts"),
        ("solve,x,,,,unsat,timeout,,", "line 3: the row has an answer, but is not done"),
        ("solve,x,0,,,unsat,done,,", "line 3: part and parts"),
    ] {
        folder.write("a.csv", whole_ledger(&format!("{HEADER}\nmine,8,{row}\n"))).refuses(
            "merge a.csv --out b.csv",
            1,
            words,
        );
    }
    let cut = whole_ledger(&format!("{HEADER}\nmine,9,solve,x,,,,sat,done,,")).replacen("\n\n", "\nmine,8,solve\n", 1);
    folder.write("a.csv", cut).refuses("merge a.csv --out b.csv", 1, "line 2: the row is cut short");
}

#[test]
fn an_estimate_from_every_part_is_exact_and_a_timeout_makes_it_a_lower_bound() {
    let folder = Folder::new();
    let all = folder.json("estimate queens 8 --backend dlx --split 5", 0);
    assert_eq!(
        [&all["solutions"]["low"], &all["solutions"]["high"]].map(|end| end.as_f64().unwrap().round()),
        [92.0; 2]
    );
    let some = folder.json("estimate queens 11 --backend dlx --split 64 --samples 32", 0);
    assert!((some["solutions"]["low"].as_f64()..some["solutions"]["high"].as_f64()).contains(&Some(2680.0)), "{some}");
    folder.run("estimate queens 24 --split 2 --timeout 0.05").code(3).stdout(contains("more than"));
    for job in ["queens 8 --backend bitboard", "queens 8 --backend cover", "queens 6 --backend varisat", "latin3d 11"] {
        folder.run(&format!("estimate {job} --seconds 0.1")).code(0).stdout(contains("search: "));
    }
}

#[test]
fn the_thinned_shares_of_a_cube_add_up_and_other_back_ends_refuse_to_thin() {
    let folder = Folder::new();
    for (n, solutions) in [(1, 1.0), (11, 264.0), (13, 624.0)] {
        let all = folder.json(&format!("estimate latin3d {n} --split 2 --thin 3 --samples 6"), 0);
        assert_eq!(["low", "high"].map(|end| all["solutions"][end].as_f64().unwrap().round()), [solutions; 2]);
    }
    // Its set-up grows faster than its search, which must not make the parts ever larger.
    assert!(folder.json("estimate latin3d 18 --thin 10 --samples 2", 0)["parts"].as_u64().unwrap() > 1);
    folder.refuses("estimate queens 8 --backend bitboard --thin 2", 2, "no anchors of cubes for --thin");
}
