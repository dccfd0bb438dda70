//! What version 0.1.0 promised, seen only through the public API and the real binary.
//!
//! That version wrote every figure and ledger in this folder. They are never regenerated: scripts, ledgers and
//! half-finished searches out there depend on them.

mod api;
mod commands;
mod digests;
mod ledgers;
mod parts;

use std::fs;
use std::path::Path;

use crate::support::Folder;

/// A scratch folder with a copy of the files in one folder beside this file.
fn copy_of(fixture: &str) -> Folder {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
            }
        }
    }
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(fixture), &folder.path(""));
    folder
}

/// The lines of a table of pins, each cut at its first ` => `. A build without CaDiCaL has no use for its lines.
fn pins(table: &str) -> Vec<(&str, &str)> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines = lines.filter(|line| cfg!(feature = "cadical") || !line.contains("--backend cadical"));
    let pins: Vec<_> = lines.map(|line| line.split_once(" => ").unwrap()).collect();
    assert!(!pins.is_empty());
    pins
}
