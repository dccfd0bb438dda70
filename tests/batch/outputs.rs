//! No command destroys anything that it was not meant to, and none loses what it has found.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use itertools::Itertools;
use predicates::str::contains;

use super::eventually;
use crate::support::Folder;

/// Each command that writes, with the files that it reads. `{}` is its output, and stands before that file's extension.
const WRITERS: [(&str, &str); 18] = [
    ("list mine.toml 5 -o {}.txt", "mine.toml"),
    ("sample mine.toml 5 -o {}.txt", "mine.toml"),
    ("decode blocked.txt given-5.txt -o {}.txt", "blocked.txt given-5.txt"),
    ("solve mine.toml 5 --given given-{n}.txt --blocked blocked.txt -o {}.txt", "mine.toml given-5.txt blocked.txt"),
    ("solve queens 3 --solver 'x=sh solver.sh' -o {}.txt", "solver.sh"),
    ("solve cover.dlx -o {}.txt", "cover.dlx"),
    ("solve queens 3 --blocked blocked.txt --proof {}.txt", "blocked.txt"),
    ("maximize mine.toml 5 --given given-{n}.txt -o {}.txt", "mine.toml given-5.txt"),
    ("minimize mine.toml 5 --goal dominating --walls blocked.txt -o {}.txt", "mine.toml blocked.txt"),
    ("draw queens board.svg --walls walls.svg -o {}.svg", "walls.svg"),
    ("encode cover.dlx --format dimacs -o {}.txt", "cover.dlx"),
    ("draw queens board.svg -o {}.svg", "board.svg"),
    ("exile draw quadrant -o {}.svg", ""),
    ("slater prove -o {}.txt", ""),
    ("slater lemmas 100 -o {}.txt", ""),
    ("counterexample find --order 2228 -o {}.txt", ""),
    ("counterexample expand cube.txt -o {}.txt", "cube.txt"),
    ("lean slater slater.txt -o {}.txt", "slater.txt"),
];
/// Those whose output is a ledger, or a folder.
const OTHER_WRITERS: [&str; 5] = [
    "solve queens 5 --blocked blocked.txt --ledger {}",
    "count cover.dlx --ledger {}",
    "sweep mine.toml --n 5 --out {}",
    "probe --max 2 --out {}",
    "merge runs.csv --out {}",
];

fn folder_of_inputs() -> Folder {
    let folder = Folder::new();
    folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder.write("mine.toml", "dimensions = 2\nmoves = ['queen']\n").write("cover.dlx", "a b\na\nb\n");
    folder
        .write("given-5.txt", "1 1\n")
        .write("blocked.txt", "2 2\n")
        .write("board.svg", "2 4 1 3\n")
        .write("walls.svg", "1 1\n");
    folder.write("cube.txt", include_str!("../release/inputs/counterexample.txt"));
    folder.write("slater.txt", include_str!("../../data/slater.txt"));
    folder.output("sweep queens --n 4 --out runs.csv", 0);
    folder
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

fn mode(folder: &Folder, name: &str) -> u32 {
    fs::metadata(folder.path(name)).unwrap().mode() & 0o777
}

fn assert_spares(folder: &Folder, command: &str, file: &str, words: &str) {
    let before = folder.read(file);
    folder.run(command).code(predicates::ord::ge(1)).stderr(contains(words));
    assert_eq!(folder.read(file), before, "{command}");
}

#[test]
fn every_command_that_writes_spares_its_inputs_a_ledger_and_a_read_only_file() {
    let folder = folder_of_inputs();
    let tried = WRITERS.iter().map(|(command, _)| command).chain(&OTHER_WRITERS).chain(&["report"]).collect_vec();
    let writers = folder
        .help_pages("")
        .into_iter()
        .filter(|it| folder.output(&format!("{it} -h"), 0).contains("-o, --out"))
        .collect_vec();
    assert!(writers.len() > 10, "{writers:?}");
    assert_eq!(writers.iter().find(|name| !tried.iter().any(|command| command.starts_with(*name))), None);

    for (command, inputs) in WRITERS {
        let (start, extension) = command.split_once("{}").unwrap();
        for input in inputs.split_whitespace() {
            assert_spares(&folder, &format!("{start}{input}"), input, "would replace the input");
            let link = format!("link{extension}");
            fs::hard_link(folder.path(input), folder.path(&link)).unwrap();
            assert_spares(&folder, &format!("{start}./{link}"), input, "would replace the input");
            fs::remove_file(folder.path(&link)).unwrap();
        }
        let [ledger, kept] = ["ledger", "kept"].map(|stem| format!("{stem}{extension}"));
        folder.write(&ledger, folder.read("runs.csv"));
        assert_spares(&folder, &format!("{start}{ledger}"), &ledger, "would replace the ledger");
        let _ = fs::remove_file(folder.path(&kept));
        set_mode(folder.write(&kept, "1 1\n"), &kept, 0o444);
        assert_spares(&folder, &format!("{start}{kept}"), &kept, "read-only");
    }
    set_mode(folder.write("kept.csv", folder.read("runs.csv")), "kept.csv", 0o444);
    for command in OTHER_WRITERS {
        assert_spares(&folder, &command.replace("{}", "kept.csv"), "kept.csv", "read-only");
        for input in ["blocked.txt", "cover.dlx", "mine.toml"] {
            assert_spares(&folder, &command.replace("{}", input), input, input);
        }
    }
}

#[test]
fn a_report_replaces_only_what_a_report_wrote() {
    let (folder, report) = (folder_of_inputs(), "report runs.csv --out paper --no-timings");
    folder.write("paper/report.md", "my own text").write("paper/notes.txt", "mine too");
    assert_spares(&folder, report, "paper/report.md", "not as `report` left it");
    assert!(!folder.path("paper/report.html").exists());
    fs::remove_file(folder.path("paper/report.md")).unwrap();
    folder.output(report, 0);
    folder.output("sweep queens --n 5 --out runs.csv", 0);
    folder.output(report, 0);
    folder.write("paper/report.md", folder.read("paper/report.md") + "an edit");
    assert_spares(&folder, report, "paper/report.md", "not as `report` left it");
    folder.write("paper/report.md", folder.read("runs.csv"));
    assert_spares(
        &folder,
        "report paper/report.md --out paper --no-timings",
        "paper/report.md",
        "would replace the ledger",
    );
    set_mode(folder.write("other/report.html", "kept"), "other/report.html", 0o444);
    assert_spares(&folder, "report runs.csv --out other --no-timings", "other/report.html", "read-only");
    assert_eq!(folder.read("paper/notes.txt"), "mine too");
}

#[test]
fn a_rewrite_keeps_the_mode_the_links_and_the_remarks() {
    let folder = Folder::new();
    let old = format!("{}# n = 14 ran on the cluster", include_str!("../release/format-1/runs.csv"));
    set_mode(folder.write("runs.csv", &old), "runs.csv", 0o600);
    set_mode(folder.write("board.txt", "old"), "board.txt", 0o640);
    fs::hard_link(folder.path("board.txt"), folder.path("link.txt")).unwrap();
    folder.output("solve superqueens 10 --ledger runs.csv -o board.txt", 10);
    folder.output("merge runs.csv --out runs.csv", 0);
    assert_eq!([mode(&folder, "runs.csv"), mode(&folder, "board.txt")], [0o600, 0o640]);
    assert!(folder.read("runs.csv").contains("\n# n = 14 ran on the cluster\n"));
    assert_eq!(folder.read("link.txt").lines().count(), 10);

    folder.write("runs.csv", folder.read("runs.csv") + "remember n = 15");
    assert_spares(&folder, "count queens 5 --ledger runs.csv", "runs.csv", "a remark starts with #");
}

#[test]
fn maximize_starts_from_the_board_that_is_there() {
    let folder = Folder::new();
    folder.output("maximize latin3d 5 -o best.txt", 0);
    let best = folder.read("best.txt");
    folder.run("maximize latin3d 5 --seed 9 -o best.txt").code(0).stderr(contains("starting from the 13 queens"));
    assert_eq!(folder.read("best.txt"), best);
    assert_spares(&folder, "maximize latin3d 4 -o best.txt", "best.txt", "no board for latin3d 4");
    folder.output("maximize latin3d 6 -o best.txt", 0);
    assert_eq!((folder.read("best.txt").lines().count(), folder.read("best.txt.old")), (21, best));
}

#[test]
fn a_maximizing_sweep_that_is_killed_goes_on_from_its_best_board() {
    let folder = Folder::new();
    let sweep = "sweep latin3d --n 14 --mode maximize --out runs.csv";
    let boards = || fs::read_dir(folder.path("solutions")).into_iter().flatten().flatten().map(|it| it.path());
    let queens = || {
        boards().filter(|it| it.extension().is_some()).map(|it| fs::read_to_string(it).unwrap().lines().count()).max()
    };
    let mut run = folder.command(sweep).stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("a good board is saved", || queens() > Some(140));
    run.kill().unwrap();
    run.wait().unwrap();
    let saved = queens().unwrap();
    folder.run(&format!("{sweep} --timeout 1")).code(0).stderr(contains("starting from"));
    assert!(folder.column("runs.csv", "best")[0].parse::<usize>().unwrap() >= saved);
}

#[test]
fn an_old_output_is_never_taken_for_this_runs() {
    let folder = Folder::new();
    folder.output("solve queens 4 -o board.txt", 10);
    folder.output("solve queens 3 --proof proof.lrat", 20);
    let (board, proof) = (folder.read("board.txt"), folder.read("proof.lrat"));
    folder.write("board.txt.old", "older");
    folder.output("solve queens 3 -o board.txt", 20);
    folder.output("solve queens 4 --proof proof.lrat", 10);
    assert!(!folder.path("board.txt").exists() && !folder.path("proof.lrat").exists());
    assert_eq!(
        ["board.txt.old", "board.txt.old2", "proof.lrat.old"].map(|it| folder.read(it)),
        ["older".into(), board, proof]
    );
    folder.refuses("solve queens 3 -o same.txt --proof ./same.txt", 2, "two files");
}

#[test]
fn what_cannot_be_saved_is_printed_first() {
    let folder = Folder::new();
    folder.write("solutions", "in the way");
    folder.run("solve queens 4 --ledger a.csv -o board.txt").code(1).stdout(contains("queens 4: sat"));
    folder.output("verify board queens board.txt", 0);
    folder.run("sweep queens --n 4 --out b.csv").code(1).stdout(contains("could not be saved\n1 2\n2 4\n"));
    folder.output("sweep queens --n 1..3 --mode count --out c.csv", 0);
    folder.run_under("ulimit -f 1", "count queens 8 --ledger c.csv").code(1).stdout("92\n");
    folder.run_under("ulimit -f 1", "sweep queens --n 8 --mode count --out c.csv").code(1).stdout(contains("count 92"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_next_run_clears_what_a_killed_one_has_left() {
    let folder = Folder::new();
    let names = || fs::read_dir(folder.path("")).unwrap().map(|it| it.unwrap().file_name()).sorted().collect_vec();
    let mut run = folder.command("encode latin3d 40 -o cube.cnf").spawn().unwrap();
    eventually("it has a draft", || names().len() == 1);
    folder.output("solve queens 4 -o board.txt", 10);
    assert_eq!(names().len(), 2, "a live draft stays");
    run.kill().unwrap();
    run.wait().unwrap();
    folder.output("solve queens 4 -o board.txt", 10);
    assert_eq!(names(), ["board.txt"]);
}

#[test]
fn a_ledger_named_by_a_dash_is_standard_output() {
    let folder = Folder::new();
    folder.run("sweep queens --n 6 --mode count --out -").code(0).stdout(contains("queens,6,"));
    assert!(!folder.path("-").exists());
}

#[test]
fn an_extension_may_be_in_capitals_and_a_limit_may_be_a_power() {
    let folder = Folder::new();
    folder.output("encode queens 6 -o BOARD.DLX", 0);
    assert_eq!(folder.output("list BOARD.DLX --read-as dlx --limit 3^1 --json", 0).lines().count(), 3);
}

#[test]
fn json_has_standard_output_to_itself() {
    let folder = Folder::new();
    let searches = ["solve queens 6", "maximize queens 6", "sweep queens --n 6", "probe 3", "merge runs.csv"];
    for command in searches.into_iter().chain(["slater prove", "slater lemmas 30", "counterexample find"]) {
        for out in ["-", "/dev/stdout"] {
            let answer = folder.json(&format!("{command} -o {out}"), 2);
            assert_eq!(answer["error"], "standard output holds the answer, so --out needs a file", "{command}");
        }
    }
    assert_eq!(folder.output("list queens 4 --json -o -", 0).lines().count(), 2);
}

#[test]
fn a_headline_counts_the_given_and_the_blocked_options() {
    let folder = Folder::new();
    folder.write("four.dlx", "a b\na\nb\nb\na b\n").write("one.txt", "a\n").write("last.txt", "a b\n");
    let counted = folder.run("count four.dlx --given one.txt --blocked last.txt").code(0);
    counted.stdout("2\n").stderr(contains("four.dlx, 1 given, 1 blocked: sat"));
}
