//! What the integration tests share: a scratch folder to run the real binary in, and short ways to call the library.
// Each test file is a crate of its own, and uses only some of this.
#![allow(dead_code)]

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

    /// The standard output of a command that must end with this exit code.
    pub fn output(&self, arguments: &str, code: i32) -> String {
        String::from_utf8(self.run(arguments).code(code).get_output().stdout.clone()).unwrap()
    }

    pub fn json(&self, arguments: &str, code: i32) -> serde_json::Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"), code)).unwrap()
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
