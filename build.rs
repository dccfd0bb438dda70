//! Fingerprints the source, the data and the versions of the dependencies, so that a row says which build wrote it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn files_under(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files_under(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension != "md") {
            files.push(path);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut files = vec![PathBuf::from("Cargo.lock")];
    files.retain(|file| file.exists());
    files_under(Path::new("src"), &mut files)?;
    files_under(Path::new("data"), &mut files)?;
    for path in ["src", "data"].iter().map(Path::new).chain(files.iter().map(PathBuf::as_path)) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    files.sort();
    // FNV-1a: unlike the standard hasher, it is the same in every version of Rust.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for file in files {
        hash = fs::read(file)?.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }
    let debug = if env::var("PROFILE").is_ok_and(|profile| profile == "debug") { ".debug" } else { "" };
    println!("cargo::rustc-env=KLARNER_BUILD={}+{:08x}{debug}", env!("CARGO_PKG_VERSION"), hash >> 32);
    Ok(())
}
