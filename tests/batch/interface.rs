//! What scripts and typing fingers can rely on in every command.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use crate::support::Folder;

/// Each command that reports something, with arguments that work and arguments that fail.
const COMMANDS: [(&str, &str, &str); 32] = [
    ("problems", "", "queens"),
    ("solve", "queens 6 -o board.txt", "queens -1"),
    ("count", "queens 6 --orbits", "absent.dlx"),
    ("list", "queens 1", "queens 6 --backend construct"),
    ("maximize", "latin3d 3", "slater 3"),
    ("minimize", "queens 4 --goal dominating", "queens 4"),
    ("approximate", "queens 6", "queens 6 --error 0"),
    ("sample", "queens 6 --limit 1", "absent.dlx --limit 1"),
    ("growth", "queens --max 128", "latin3d"),
    ("approximate", "queens 6", "queens 6 --error 7"),
    ("sample", "queens 6", "queens 6 --limit 0"),
    ("growth", "queens --max 128", "toroidal"),
    ("estimate", "queens 6 --samples 2", "queens 6 --samples 1"),
    ("probe", "3", "--min 4 --max 3"),
    ("sweep", "queens --n 4..5 --backend cover,dlx --out runs.csv", "queens --n 4"),
    ("merge", "runs.csv --out all.csv", "board.txt --out all.csv"),
    ("compare", "runs.csv", "absent.csv"),
    ("report", "runs.csv --out report", "runs.csv --out report --known queens=board.txt/"),
    ("slater lemmas", "30", "0"),
    ("slater prove", "-o slater.txt", "-o slater.txt/below"),
    ("counterexample layer", "cube.txt 5", "cube.txt 99999999999"),
    ("counterexample find", "", "-o found.txt --order 7"),
    ("verify board", "queens board.txt", "toroidal board.txt"),
    ("verify encoding", "queens 3 3.cnf", "toroidal 3 bad.cnf"),
    ("verify proof", "3.cnf 3.lrat", "bad.cnf 3.lrat"),
    ("verify induction", "slater.txt", "gap.txt"),
    ("verify counterexample", "", "flawed.txt"),
    ("exile queens", "spiral --count 3", "spiral --count 3 --summary"),
    ("exile compare", "--count 9", "--count 0"),
    ("exile grundy", "quadrant --cell 2,3", "quadrant"),
    ("exile periods", "--columns 2", "--columns 1e9"),
    ("exile sequence", "A275897 --count 3", "A000001 --count 3"),
];

/// These write a file or a script, and report nothing.
const WRITERS: [&str; 7] = ["counterexample expand", "encode", "decode", "draw", "exile draw", "lean", "completions"];

#[test]
fn every_command_prints_one_json_value_whether_it_succeeds_or_fails() {
    let folder = Folder::new();
    let covered: BTreeSet<_> = COMMANDS.iter().map(|&(name, ..)| name).chain(WRITERS).map(String::from).collect();
    let pages = folder.help_pages("");
    let is_leaf = |page: &&String| !pages.iter().any(|other| other.starts_with(&format!("{page} ")));
    assert_eq!(pages[1..].iter().filter(is_leaf).cloned().collect::<BTreeSet<_>>(), covered);

    let (cube, slater) = (include_str!("../release/inputs/counterexample.txt"), include_str!("../../data/slater.txt"));
    let without_last = |text: &str, start: &str| {
        let last = text.lines().rfind(|line| line.starts_with(start)).unwrap();
        text.replace(&format!("{last}\n"), "")
    };
    folder
        .write("cube.txt", cube)
        .write("flawed.txt", without_last(cube, "layer"))
        .write("gap.txt", without_last(slater, "patch"));
    folder.write("bad.cnf", "p cnf 9 1\n1 0\n").output("encode queens 3 -o 3.cnf", 0);
    folder.output("solve queens 3 --proof 3.lrat", 20);
    let run = |command: String| {
        let output = folder.run(&format!("{command} --json")).get_output().clone();
        let value: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{command}: {error}: {output:?}"));
        (output.status.code().unwrap(), value)
    };
    for (name, good, bad) in COMMANDS {
        // The finder has tests of its own, and takes seconds.
        if name != "counterexample find" {
            let (code, value) = run(format!("{name} {good}"));
            assert!([0, 10].contains(&code) && value.get("error").is_none(), "{name}: {value}");
            assert!(!name.starts_with("verify") || value["valid"] == true, "{name}: {value}");
        }
        let (code, value) = run(format!("{name} {bad}"));
        assert!([1, 2].contains(&code) && value["error"].is_string(), "{name}: {value}");
        assert!(!name.starts_with("verify") || value["valid"] == false, "{name}: {value}");
    }
    for command in
        ["verify board queens absent.txt", "verify proof 3.cnf absent.lrat", "verify encoding queens 4 3.cnf"]
    {
        assert_eq!(run(command.into()).1.get("valid"), Some(&Value::Null), "{command} could not check");
    }
    for command in [
        "grundy spiral --count 2",
        "grundy spiral --grid 2",
        "grundy spiral --count 9 --missing",
        "queens quadrant --count 9 --summary",
    ] {
        assert_eq!(run(format!("exile {command}")).0, 0);
    }
}

#[test]
fn json_says_what_was_asked_and_how() {
    let folder = Folder::new();
    for command in ["count queens 6 --orbits --backend cover", "estimate queens 6 --samples 2 --backend cover"] {
        let found = folder.json(command, 0);
        assert_eq!(
            [&found["problem"], &found["method"]["mode"], &found["method"]["backend"]],
            ["queens", "count", "cover"]
        );
        assert_eq!(
            (&found["orbits"], &found["method"]["switches"]["amo"]),
            (&command.contains("orbits").into(), &Value::Null)
        );
    }
    let swept = folder.json("sweep queens --n 8 --mode count --split 4 --shard 0/2 --out runs.csv", 0);
    assert_eq!(swept["answers"][0]["unfinished"][0]["share"], 0.5);
    assert_eq!(folder.json("merge runs.csv", 3)["answers"], swept["answers"]);
}

#[test]
fn an_option_is_read_as_people_type_it() {
    let folder = Folder::new();
    let jobs = |options: &str| folder.output(&format!("sweep queens {options} --dry-run"), 0);
    assert_eq!(jobs("--n 1e1..2e1:5"), jobs("--n 10,15,20"));
    assert_eq!(jobs("--n 4 --backend varisat --amo all").lines().count(), 4);
    assert_eq!(jobs("--n 4 --backend all").lines().count(), klarner::backends().len() - 1);
    assert_eq!(jobs("--n 4 --threads 1,2").lines().unique().count(), 2);
    for (n, limit) in [(4, "90m"), (5, "1:30:00"), (6, "5400")] {
        folder.output(&format!("sweep queens --n {n} --timeout {limit} --output runs.csv -q"), 0);
    }
    assert_eq!(folder.column("runs.csv", "timeout_s"), ["5400"; 3]);
    assert_eq!(folder.output("count queens --n 8", 0), "92\n");
    folder.output("solve queens 1e3 --output board.txt", 10);
    folder.output("merge runs.csv --output all.csv", 0);
}

#[test]
fn a_slip_gets_the_real_next_step() {
    let folder = Folder::new();
    folder.write("plan.toml", "problems = 'queens'\nn = 4");
    for (command, code, hint) in [
        ("sweep queens 4..8 --out runs.csv", 2, "--n 4..8"),
        ("draw queens 8 -o board.svg", 2, "klarner solve queens 8 -o board.txt"),
        ("verify board queens 8", 2, "klarner solve queens 8 -o board.txt"),
        ("sweep plan.toml --dry-run", 1, "klarner sweep --plan"),
        ("count cube 11", 2, "did you mean 'latin3d'"),
        ("sweep queens --n 4 --orbits --out runs.csv", 2, "--mode count"),
        ("solve queens 4 --backend kissat", 2, "--solver kissat=kissat"),
        ("solve queens 4 --encoding product", 2, "--amo"),
        ("count queens 4 --jobs 2", 2, "--threads"),
        ("count queens 4 --timeout 1:30", 2, "00:01:30 or 1:30:00"),
    ] {
        folder.refuses(command, code, hint);
    }
}

#[test]
fn a_refusal_names_the_way_out() {
    let folder = Folder::new();
    folder.refuses("estimate queens 12 --thin 3", 2, "comes nearest, but it has no anchors of cubes for --thin");
    folder.refuses("estimate queens 12 --samples 1e30", 2, "it must be from 2 to");
    folder.refuses("solve latin3d 1652", 1, "`klarner counterexample expand` writes a cube of this order");
    folder.write("torus.toml", "dimensions = 2\nmoves = ['rook', 'bishop']\nedges = ['wrap', 'wrap']\n");
    folder.output("encode torus.toml 5 --amo pairwise --implied on -o implied.cnf", 0);
    let verdict = folder.json("verify encoding torus.toml 5 implied.cnf", 1);
    assert!(verdict["valid"].is_null() && verdict["error"].as_str().unwrap().contains("--implied off"), "{verdict}");
}

#[test]
fn numbers_of_parts_and_samples_may_be_powers() {
    let folder = Folder::new();
    assert_eq!(folder.json("count queens 9 --part 1e1/10^2", 0)["parts"], 100);
    let estimate = folder.json("estimate queens 9 --split 1e2 --samples 2^1", 0);
    assert!(estimate["parts"] == 100 && estimate["samples"] == 2, "{estimate}");
}
