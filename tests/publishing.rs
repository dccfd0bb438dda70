//! What a paper or the OEIS needs: seeds that matter, sizes of formulas, b-files, and lists in other forms.

use crate::support::Folder;
use itertools::{Itertools, iproduct};
use predicates::str::contains;

/// What shows that two searches were not the same.
fn traces(folder: &Folder, ledger: &str) -> usize {
    folder.rows(ledger).iter().map(|row| (row["solution"].clone(), row["nodes"].clone())).unique().count()
}

#[test]
fn five_seeds_change_the_search_on_every_back_end_that_searches_and_never_an_answer() {
    let folder = Folder::new();
    let costs =
        iproduct!(0..8, 0..8).map(|(row, column)| format!("r{row} c{column} |{}", (row + column) % 2)).join("\n");
    folder.write("costs.dlx", format!("{}\n{costs}\n", (0..8).map(|it| format!("r{it} c{it}")).join(" ")));
    let general = ["cover", "memo", "multi", "dlx", "varisat", "packing", "bitboard"];
    let general = general.into_iter().chain(cfg!(feature = "cadical").then_some("cadical"));
    let special = [
        ("layers", "latin3d --n 13"),
        ("local", "reflecting --n 40"),
        ("tabu", "latin3d --n 6 --queens 21"),
        ("dominate", "queens --n 8 --goal dominating --queens 5"),
        ("armies", "queens --n 6 --goal peaceable --queens 4"),
        ("cheapest", "--files costs.dlx --mode minimize"),
    ];
    let jobs = general.map(|backend| (backend, "reflecting --n 11")).chain(special).collect_vec();
    for (backend, job) in &jobs {
        let ledger = format!("{backend}.csv");
        folder.output(&format!("sweep {job} --backend {backend} --seed 1..5 --out {ledger}"), 0);
        assert!(traces(&folder, &ledger) > 1, "{backend}");
        assert!(
            folder.rows(&ledger).iter().map(|row| (row["status"].clone(), row["best"].clone())).all_equal(),
            "{backend}"
        );
        assert_eq!(folder.column(&ledger, "message"), [""; 5], "{backend}");
    }
    // `construct` is a formula, `halves` only adds up, and the tests of the counterexample seed `borders`.
    let others = klarner::backends().into_iter().filter(|name| !jobs.iter().any(|(backend, _)| backend == name));
    assert_eq!(others.sorted().collect_vec(), ["auto", "borders", "construct", "halves"]);

    for (backend, _) in jobs.iter().filter(|(_, job)| job.ends_with(" 11")) {
        let lists = (0..=5)
            .map(|seed| folder.output(&format!("list reflecting 9 --backend {backend} --seed {seed} --json"), 0));
        assert!(lists.map(|list| list.lines().sorted().join("\n")).all_equal(), "{backend}");
        folder.output(
            &format!("sweep reflecting --n 6,9 --mode count --backend {backend} --seed 1..5 --out counts.csv"),
            0,
        );
    }
    assert_eq!(folder.column("counts.csv", "count").into_iter().unique().collect_vec(), ["0", "32"]);
}

#[test]
fn a_shuffle_keeps_colours_multiplicities_given_options_and_parts() {
    let folder = Folder::new();
    folder.write("f.dlx", "1:2|p q r | x\np x:a\np q x:b\nq x:a\np r\nr x:b\nr q\np\n").write("given.txt", "p r\n");
    for (backend, given) in iproduct!(["multi", "varisat"], ["", "--given given.txt"]) {
        let list = |seed| folder.output(&format!("list f.dlx {given} --backend {backend} --seed {seed} --json"), 0);
        assert!((0..=5).map(|seed| list(seed).lines().sorted().join("\n")).all_equal(), "{backend} {given}");
    }
    for (seed, part) in [(1, "0/3"), (2, "1/3"), (0, "2/3")] {
        folder.output(
            &format!("sweep queens --n 7 --mode count --backend varisat --seed {seed} --part {part} --out parts.csv"),
            0,
        );
    }
    assert_eq!(folder.json("merge parts.csv", 0).to_string().matches(r#""count":"40""#).count(), 1);
}

#[test]
fn the_proof_of_a_shuffled_search_is_about_the_formula_as_encoded() {
    let folder = Folder::new();
    for (instance, seed, format) in iproduct!(["reflecting 6", "latin3d 5"], 1..=3, ["lrat", "lrat-binary"]) {
        folder.output(&format!("encode {instance} -o f.cnf"), 0);
        folder
            .output(&format!("solve {instance} --backend varisat --seed {seed} --proof p --proof-format {format}"), 20);
        folder.run("verify proof f.cnf p").success();
    }
    let certified =
        (0..=3).map(|seed| folder.json(&format!("solve slater 6 --backend varisat --certify --seed {seed}"), 20));
    let certified = certified.collect_vec();
    assert!(
        certified.iter().all(|it| it["encoding_checked"] == true && it["cnf_sha256"] == certified[0]["cnf_sha256"])
    );
    assert!(certified.iter().map(|it| it["proof_sha256"].to_string()).all_unique());
}

#[test]
fn an_outside_solver_gets_the_shuffled_file_and_its_conflicts_are_recorded() {
    let folder = Folder::new();
    let solver = folder
        .solver("cat \"$1\" >> seen; echo >> seen; echo 'c conflicts:   17   3.1 per second'; echo s UNSATISFIABLE");
    folder.output(&format!("sweep reflecting --n 6 {solver} --seed 0..5 --out runs.csv"), 0);
    assert_eq!(folder.read("seen").trim().split("\n\n").unique().count(), 6);
    assert_eq!(folder.column("runs.csv", "nodes"), ["17"; 6]);
}

#[test]
fn a_row_has_the_size_of_its_formula_even_after_a_timeout() {
    let folder = Folder::new();
    let solver = folder.solver("sleep 30");
    folder.run(&format!(
        "sweep queens --n 4 {solver} --backend fake,varisat,cover --symmetry off --timeout 2 --out runs.csv"
    ));
    assert_eq!(folder.column("runs.csv", "reason"), ["timeout", "done", "done"]);
    assert_eq!(folder.column("runs.csv", "variables"), ["16", "16", ""]);
    assert_eq!(folder.column("runs.csv", "clauses"), ["84", "84", ""]);
    assert!(
        folder.json("solve latin3d 7 --backend varisat --symmetry off --implied off", 20)["nodes"].as_u64() > Some(50)
    );
}

#[test]
fn nodes_are_a_clock_for_the_back_ends_that_count_them() {
    let folder = Folder::new();
    folder.output("sweep queens --n 6..8 --mode count --backend cover,multi,dlx --out runs.csv", 0);
    let found = folder.json("compare runs.csv --clock nodes", 0);
    let nodes = folder
        .rows("runs.csv")
        .into_iter()
        .filter(|row| row["backend"] == "multi")
        .map(|row| row["nodes"].parse::<f64>().unwrap());
    let score = found[0]["scores"].as_array().unwrap().iter().find(|score| score["backend"] == "multi").unwrap();
    assert_eq!(score["median_s"].as_f64(), nodes.sorted_by(f64::total_cmp).nth(1));
    assert!(found[0]["notes"].to_string().contains("dlx, with no count of nodes"), "{found}");
    folder.refuses("compare runs.csv --clock nodes --backend dlx", 1, "column nodes is empty");
}

#[test]
fn rows_from_before_seeds_shuffled_are_never_pooled_with_shuffled_ones() {
    let folder = Folder::new();
    let old = (0..3).map(|seed| format!("queens,6,solve,dlx,sat,done,{seed}\n")).join("");
    folder.write("old.csv", crate::support::whole_ledger(&format!("problem,n,mode,backend,status,reason,seed\n{old}")));
    folder.output("sweep queens --n 6 --backend dlx --seed 0..4 --out new.csv", 0);
    folder.output("merge old.csv --out rewritten.csv", 0);
    for old in ["old.csv", "rewritten.csv"] {
        assert!(folder.output(&format!("compare {old} --mixed pool"), 0).contains("--seed has no effect on dlx"));
        let found = folder.json(&format!("compare {old} new.csv --mixed pool"), 0);
        let scores =
            found[0]["scores"].as_array().unwrap().iter().map(|it| format!("{} {}", it["runs"], it["options"]));
        assert_eq!(scores.sorted().collect_vec(), ["3 \"never shuffled\"", "5 \"\""]);
    }
}

#[test]
fn the_empty_board_has_one_solution_under_every_command() {
    let folder = Folder::new();
    for problem in
        ["queens", "toroidal", "reflecting", "slater", "shen", "latin3d", "latin3d-toroidal", "superqueens", "triangle"]
    {
        assert_eq!(folder.output(&format!("count {problem} 0"), 0), "1\n");
        folder.output(&format!("solve {problem} 0 -o empty.txt"), 10);
        folder.output(&format!("verify board {problem} empty.txt --n 0"), 0);
    }
    assert_eq!(folder.output("count queens 0 --queens 1", 0), "0\n");
    assert_eq!(folder.output("count queens 0 --orbits --invariant half-turn --ledger one.csv", 0), "1\n");
    assert_eq!(folder.output("sample queens 0 --limit 2 --json", 0), "[]\n[]\n");
    assert_eq!(folder.json("approximate queens 0", 0)["exact"], "1");
    assert_eq!(folder.json("maximize queens 0 --goal peaceable", 0)["best"], 0);
    folder.refuses("encode queens 0", 2, "no cell");
    folder.refuses("count queens 0x3", 2, "at least 1");
    folder.output("sweep latin3d --n 0..2 --mode count --split 3 --out cubes.csv", 0);
    folder.output("estimate queens 0", 0);
    folder.output("report cubes.csv --out cubes", 0);
    assert!(!folder.read("cubes/report.md").contains("Counterexample"));
    assert_eq!(folder.read("cubes/bfiles/b-latin3d.txt"), "1 1\n2 0\n");
}

#[test]
fn a_b_file_starts_at_the_offset_and_only_a_term_past_the_known_ones_is_new() {
    let folder = Folder::new();
    folder.output("sweep queens toroidal rooks --n 0..5 --mode count --out runs.csv", 0);
    folder.output("sweep queens --n 0..5 --goal dominating --mode minimize --out runs.csv", 0);
    folder.output("report runs.csv --out all --no-timings", 0);
    assert_eq!(folder.read("all/bfiles/b-queens.txt"), "0 1\n1 1\n2 0\n3 0\n4 2\n5 10\n");
    assert_eq!(folder.read("all/bfiles/b-toroidal.txt"), "1 1\n2 0\n3 0\n4 0\n5 10\n");
    assert_eq!(folder.read("all/bfiles/b-least-queens-dominating.txt"), "1 1\n2 1\n3 1\n4 2\n5 3\n");
    assert_eq!(folder.column("all/tables/counts-rooks.csv", "mark"), [""; 6]);

    folder.write("known.txt", "1 1\n3 6\n").output("report runs.csv --out own --n 2..5 --known rooks=known.txt", 0);
    assert_eq!(folder.column("own/tables/counts-rooks.csv", "mark"), ["", "matches", "new", "new"]);
    assert!(folder.read("own/report.md").contains("The sequence starts at n = 0."));
}

#[test]
fn a_table_of_optima_names_its_own_pieces() {
    let folder = Folder::new();
    folder.output("sweep rooks --n 3 --mode maximize --out runs.csv", 0);
    folder.output("report runs.csv --out paper", 0);
    assert!(folder.read("paper/report.md").contains("The most rooks: rooks"));
}

#[test]
fn orbits_under_an_imposed_symmetry_are_those_that_hold_a_fixed_solution() {
    let folder = Folder::new();
    let orbits = |instance: &str, map: &str| folder.output(&format!("count {instance} --orbits --invariant {map}"), 0);
    // A352661 has 2, 2 and 12, and A352662 adds those with a half turn alone.
    assert_eq!([12, 13, 16].map(|n| orbits(&format!("superqueens {n}"), "quarter-turn")), ["2\n", "2\n", "12\n"]);
    assert_eq!(orbits("queens 8", "half-turn"), "1\n");
    folder.run("count queens 8 --orbits").code(0).stdout("12\n").stderr(contains("queens 8 (orbits): sat"));
    // The ten involutions of 4 rooks lie in five orbits.
    assert_eq!(orbits("rooks 4", "y,x"), "5\n");
    assert_eq!(orbits("toroidal 7", "x+1,y+2"), "1\n");
    folder.output("sweep superqueens --n 1..13 --mode count --orbits --invariant quarter-turn --out runs.csv", 0);
    folder.output("report runs.csv --out paper --no-timings", 0);
    assert!(folder.read("paper/report.md").contains("(bfiles/b-superqueens-fixed-by-y-minus-x_"));
}

#[test]
fn a_list_comes_as_permutations_or_csv_and_only_a_whole_one_takes_its_name() {
    let folder = Folder::new();
    assert_eq!(
        folder.output("list queens 4 --format permutation", 0).lines().sorted().collect_vec(),
        ["2 4 1 3", "3 1 4 2"]
    );
    folder.output("list queens 6 -o all.csv", 0);
    assert_eq!((folder.rows("all.csv").len(), &folder.rows("all.csv")[23]["solution"][..]), (24, "4"));
    assert_eq!(folder.output("list queens 3 --format csv", 0), "solution,row,column\n");
    folder.write("f.dlx", "=a b\n=a\nb\n").write("f.cnf", "p cnf 2 2\n1 0\n-2 0\n");
    assert_eq!(folder.output("list f.dlx --format csv --timeout 60", 0), "solution,number,items\n1,1,'=a\n1,2,b\n");
    assert_eq!(folder.output("list f.cnf --format csv", 0), "solution,number,items\n1,1,\n1,-2,\n");
    for instance in ["shen 4", "latin3d 1", "queens 5 --queens 3", "f.dlx"] {
        folder.refuses(&format!("list {instance} --format permutation"), 2, "a permutation needs");
    }
    let whole = folder.read("all.csv");
    folder.run("list queens 20 -o all.csv --timeout 0.3").code(3).stderr(contains("all.csv.partial"));
    assert!(!folder.path("all.csv").exists() && folder.read("all.csv.old") == whole);
}

#[test]
fn a_model_of_our_formula_with_added_clauses_comes_back_as_a_board() {
    let folder = Folder::new();
    let formula = folder.output("encode queens 4", 0).replace("p cnf 16 84", "p cnf 17 86") + "17 0\n-17 3 0\n";
    folder.write("mine.cnf", formula).output("solve mine.cnf -o model.txt", 10);
    folder.refuses("draw queens model.txt -o board.pdf", 1, "klarner decode");
    folder.output("decode mine.cnf model.txt -o board.txt", 0);
    assert_eq!(folder.read("board.txt"), "1 3\n2 1\n3 4\n4 2\n");
    folder.output("draw queens board.txt -o board.pdf", 0);
    assert!(std::fs::read(folder.path("board.pdf")).unwrap().starts_with(b"%PDF-1.4"));
    for model in ["[3, 5, 12, 14, 17, -1]", "SAT\n3 5 12 14 17 0\n", "c hello\ns SATISFIABLE\nv 3 5\r\nv 12 14 17 0\n"]
    {
        folder.run_with_input("decode mine.cnf -", model).success().stdout(folder.read("board.txt"));
    }
    for (model, why) in [
        ("v 2 8 9 15 17 0", "no model of"),
        ("v 3 5 12", "cut short"),
        ("s UNSATISFIABLE", "says unsat"),
        ("3 -3", "both"),
    ] {
        folder.write("bad.txt", model).refuses("decode mine.cnf bad.txt", 1, why);
    }
    folder.output("encode queens 4 --goal peaceable --queens 2 -o armies.cnf", 0);
    folder.output("solve armies.cnf -o model.txt", 10);
    folder.output("decode armies.cnf model.txt -o armies.txt", 0);
    folder.output("verify board queens armies.txt --n 4 --goal peaceable --queens 2", 0);
}
