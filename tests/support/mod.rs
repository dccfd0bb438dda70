//! What the integration tests share: a scratch folder to run the real binary in, and short ways to call the library.

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use assert_cmd::assert::Assert;
use klarner::{Cell, Instance, Settings};

pub type Row = HashMap<String, String>;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a shell script, and returns the `--solver` option that runs it as the back end `fake`.
    pub fn solver(&self, body: &str) -> &'static str {
        self.write("solver.sh", body);
        fs::set_permissions(self.path("solver.sh"), fs::Permissions::from_mode(0o755)).unwrap();
        "--solver 'fake=sh solver.sh'"
    }

    /// `klarner` with these arguments, split as a shell would, to be run in this folder.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_klarner"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Assert {
        let assert = assert_cmd::Command::from_std(self.command(arguments)).write_stdin(input).assert();
        assert.append_context("command", arguments.to_owned())
    }

    /// Runs it after a line of shell, such as a `ulimit`.
    pub fn run_under(&self, shell: &str, arguments: &str) -> Assert {
        let mut command = assert_cmd::Command::new("sh");
        let script = format!("{shell}; exec \"$0\" {arguments}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_klarner")]).current_dir(self.0.path()).assert()
    }

    /// The standard output of a command that must end with this exit code.
    pub fn output(&self, arguments: &str, code: i32) -> String {
        String::from_utf8(self.run(arguments).code(code).get_output().stdout.clone()).unwrap()
    }

    pub fn json(&self, arguments: &str, code: i32) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"), code)).unwrap()
    }

    /// The program and every command that its help lists, however deep.
    pub fn help_pages(&self, command: &str) -> Vec<String> {
        let help = self.output(&format!("{command} --help"), 0);
        let listed =
            help.split("\n\n").filter(|section| section.starts_with("Commands")).flat_map(|it| it.lines().skip(1));
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let below = names
            .filter(|name| !["", "help"].contains(name))
            .flat_map(|name| self.help_pages(format!("{command} {name}").trim()));
        [command.to_owned()].into_iter().chain(below).collect()
    }

    /// Insists on this exit code, and on one line of error that holds `words`.
    pub fn refuses(&self, arguments: &str, code: i32, words: &str) {
        let said = String::from_utf8(self.run(arguments).code(code).get_output().stderr.clone()).unwrap();
        let lines: Vec<&str> = said.lines().filter(|line| !line.starts_with("note: ")).collect();
        assert!(lines.len() == 1 && lines[0].contains(words), "`{arguments}` should say '{words}', but said: {said}");
    }

    pub fn rows(&self, ledger: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(ledger)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// One column of a ledger.
    pub fn column(&self, ledger: &str, name: &str) -> Vec<String> {
        self.rows(ledger).into_iter().map(|row| row[name].clone()).collect()
    }
}

/// A whole ledger from one that has only a few columns. A problem that klarner lacks stands for a user's file.
pub fn whole_ledger(short: &str) -> String {
    use sha2::Digest;

    let header = include_str!("../release/format-1/runs.csv").lines().next().unwrap();
    let mut lines = short.lines();
    let names: Vec<&str> = lines.next().unwrap().split(',').collect();
    let whole = |line: &str| {
        let mut row: HashMap<&str, String> = names.iter().copied().zip(line.split(',').map(String::from)).collect();
        let (problem, is_answer) = (row["problem"].clone(), row["status"] != "unknown");
        let digest = sha2::Sha256::digest(format!("{problem} {}\n\n\n", row["n"]));
        let usual = [
            ("backend_used", row["backend"].clone()),
            ("instance_sha256", hex::encode(digest)),
            ("file", if problem.parse::<klarner::Problem>().is_ok() { String::new() } else { problem }),
            ("evidence", if is_answer { "exhaustive".into() } else { String::new() }),
            ("cpu_s", row.get("wall_s").cloned().unwrap_or("1".into())),
        ];
        let fixed = "wall_s=1 threads=1 orbits=off certify=off seed=0 repetition=0 build=one started=2026 format=1";
        let fixed = fixed.split(' ').filter_map(|cell| cell.split_once('=')).map(|(name, cell)| (name, cell.into()));
        for (name, cell) in usual.into_iter().chain(fixed) {
            row.entry(name)
                .and_modify(|own| {
                    if own.is_empty() {
                        own.clone_from(&cell)
                    }
                })
                .or_insert(cell);
        }
        row.entry("timeout_s").or_insert("10".into());
        row.entry("memory_mib").or_insert("1024".into());
        header.split(',').map(|name| row.remove(name).unwrap_or_default()).collect::<Vec<_>>().join(",")
    };
    lines.fold(format!("{header}\n"), |text, line| {
        text + &(if line.is_empty() { String::new() } else { whole(line) }) + "\n"
    })
}

/// The same rows as format 4 had them, so that a changed figure stands for a faulty search and not for an edit.
pub fn without_checks(ledger: &str) -> String {
    let row = |line: &str| format!("{},,4\n", line.rsplitn(3, ',').last().unwrap());
    format!("{}\n{}", ledger.lines().next().unwrap(), ledger.lines().skip(1).map(row).collect::<String>())
}

pub fn count(instance: &Instance, settings: &Settings) -> u128 {
    klarner::count(instance, settings).unwrap().count().unwrap().parse().unwrap()
}

/// Every solution of a built-in problem, sorted.
pub fn solutions(instance: &Instance, settings: &Settings) -> Vec<Vec<Cell>> {
    let mut all = Vec::new();
    klarner::list(instance, settings, |solution| {
        all.push(solution.cells().unwrap().to_vec());
        ControlFlow::Continue(())
    })
    .unwrap();
    all.sort();
    all
}

/// The terms of an OEIS sequence that the project ships, by index.
pub fn terms(id: &str) -> std::collections::BTreeMap<u32, u128> {
    let text = fs::read_to_string(format!("{}/data/oeis/{id}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let term = |line: &str| line.split_once(' ').and_then(|(n, value)| n.parse().ok().zip(value.parse().ok()));
    text.lines().filter_map(term).collect()
}
