//! Fingerprints the source, so that a ledger row says exactly which build wrote it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_under(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files_under(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    files_under(Path::new("src"), &mut files)?;
    files.sort();
    // FNV-1a: unlike the standard hasher, it is the same in every version of Rust.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for file in files {
        hash = fs::read(file)?.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
    let debug = if env::var("PROFILE").is_ok_and(|profile| profile == "debug") { ".debug" } else { "" };
    println!("cargo::rustc-env=KLARNER_BUILD={}+{:08x}{debug}", env!("CARGO_PKG_VERSION"), hash >> 32);
    println!("cargo::rerun-if-changed=src");
    Ok(())
}
