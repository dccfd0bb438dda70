//! One edit to a real ledger leaves every answer as it was, or is refused by the name of its column.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::Folder;

/// Each block is a kind of question that could pass for another: without its cell, the first would say "queens 40: unsat".
const PLAN: &str = r#"
out = "runs.csv"
timeout = 600
solvers = { mine = "sh solver.sh" }
backends = "auto"
sweep = [
    { problems = "queens", n = 40, given = "clash.txt" },
    { problems = "queens", n = 6, mode = "count", blocked = "corner.txt", backends = "cover" },
    { problems = "queens", n = 6, mode = "count", orbits = true },
    { problems = "queens", n = 6, mode = "count", backends = ["varisat", "dlx"], encodings = ["pairwise", "product"] },
    { problems = "queens", n = 3, backends = ["mine", "varisat"] },
    { problems = "slater", n = 3, certify = true },
    { problems = "latin3d", n = 11, mode = "count", split = 2, symmetry = false },
    { problems = "queens", n = 8, invariant = "quarter-turn" },
    { problems = "superqueens", n = 5, queens = 4, mode = "count" },
    { files = "mine-{n}.dlx", n = [1, 2], mode = "count", split = 2 },
]
"#;

const COMMANDS: [&str; 4] = [
    "merge runs.csv --out /dev/null",
    "report runs.csv --out report --no-timings",
    "compare runs.csv --json",
    "sweep --plan plan.toml",
];

#[derive(Clone, Copy, Debug)]
enum Edit {
    Drop,
    MoveTo(usize),
    Rename,
    EmptyRow(usize),
}

fn edited(mut lines: Vec<Vec<String>>, column: usize, edit: Edit) -> Vec<u8> {
    match edit {
        Edit::Drop => lines.iter_mut().for_each(|cells| _ = cells.remove(column)),
        Edit::MoveTo(place) => lines.iter_mut().for_each(|cells| {
            let cell = cells.remove(column);
            cells.insert(place, cell);
        }),
        Edit::Rename => lines[0][column] = "remark".into(),
        Edit::EmptyRow(row) => lines[row][column].clear(),
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    lines.iter().for_each(|cells| writer.write_record(cells).unwrap());
    writer.into_inner().unwrap()
}

/// The exit code and what `command` says of the answers or the scores; or else its complaint.
fn said(folder: &Folder, command: &str) -> Result<String, String> {
    let output = folder.run(command).get_output().clone();
    let printed = String::from_utf8(output.stdout).unwrap();
    let answers = match command.split(' ').next().unwrap() {
        _ if output.status.code() == Some(1) => return Err(String::from_utf8(output.stderr).unwrap()),
        "report" => {
            let b_files =
                std::fs::read_dir(folder.path("report/bfiles")).unwrap().map(|file| file.unwrap().path()).sorted();
            b_files.map(|path| std::fs::read_to_string(path).unwrap()).join("")
                + &folder.read("report/tables/summary.csv")
        }
        "compare" => {
            let comparisons: Vec<serde_json::Value> = serde_json::from_str(&printed).unwrap();
            comparisons.iter().map(|comparison| format!("{} {}", comparison["title"], comparison["scores"])).join("\n")
        }
        // The figures are left out once a part has lost them.
        _ => printed.lines().map(|line| line.split(", anchors").next().unwrap()).join("\n"),
    };
    Ok(format!("{}: {answers}", output.status))
}

#[test]
fn no_edit_of_a_ledger_gives_another_answer() {
    let folder = Folder::new();
    folder.solver("echo 's UNSATISFIABLE'; exit 20");
    folder.write("clash.txt", "1 1\n2 2\n").write("corner.txt", "1 2\n").write("plan.toml", PLAN);
    folder.write("mine-1.dlx", "a b\na\nb\na b\n").write("mine-2.dlx", "a b\na\na\nb\na b\n");
    folder.output("sweep --plan plan.toml", 0);
    let (original, expected) = (folder.read("runs.csv"), COMMANDS.map(|command| said(&folder, command).unwrap()));
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(original.as_bytes()).into_records();
    let lines = records.map(|record| record.unwrap().iter().map(String::from).collect_vec()).collect_vec();

    let (mut random, mut outcomes) = (ChaCha8Rng::seed_from_u64(12), [0; 2]);
    for (column, name) in lines[0].iter().enumerate() {
        let mut filled = (1..lines.len()).filter(|&row| !lines[row][column].is_empty()).collect_vec();
        filled.shuffle(&mut random);
        // What says which question this is gets emptied in every row.
        let is_question = ["n", "file", "given", "blocked", "orbits", "part", "rules", "invariant", "queens"]
            .contains(&name.as_str());
        let emptied = filled.into_iter().take(if is_question { usize::MAX } else { 2 }).map(Edit::EmptyRow);
        for edit in
            [Edit::Drop, Edit::Rename, Edit::MoveTo(random.random_range(0..lines[0].len()))].into_iter().chain(emptied)
        {
            folder.write("runs.csv", edited(lines.clone(), column, edit));
            for (command, expected) in COMMANDS.iter().zip(&expected) {
                let said = said(&folder, command);
                outcomes[usize::from(said.is_ok())] += 1;
                let names_column =
                    |complaint: &str| complaint.split([' ', ',', ':', ')', '\n']).contains(name.as_str());
                match said {
                    Ok(answers) => assert_eq!(&answers, expected, "{command} after {edit:?} of {name}"),
                    Err(complaint) => {
                        assert!(names_column(&complaint), "{command} after {edit:?} of {name}: {complaint}")
                    }
                }
            }
        }
    }
    assert!(outcomes.iter().all(|&times| times > 200), "both refusals and answers must occur: {outcomes:?}");
}
