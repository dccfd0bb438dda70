//! Which build, solver and machine a row came from.

use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use sysinfo::{CpuRefreshKind, System};

use crate::backend::solver_words;
use crate::base::digest;
use crate::base::error::{Error, InFile, Result};

/// The version, and a fingerprint of the source.
pub(super) const BUILD: &str = env!("KLARNER_BUILD");

pub(super) static CPU_MODEL: LazyLock<String> = LazyLock::new(|| {
    let brand = System::new().ok().and_then(|mut system| {
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        Some(system.cpus().first()?.brand().trim().to_owned())
    });
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.into())
});

/// The files that a word of a command may name: by its path, on the `PATH`, after a `=`, or within a quoted command.
fn files_in(word: &str) -> Vec<PathBuf> {
    let file = |word: &str| Some(PathBuf::from(word)).filter(|path| path.is_file()).or_else(|| which::which(word).ok());
    match (file(word), solver_words(word)) {
        (Some(path), _) => vec![path],
        (None, Ok(words)) if words.len() > 1 => words.iter().flat_map(|word| files_in(word)).collect(),
        _ => word.split_once('=').and_then(|(_, value)| file(value)).into_iter().collect(),
    }
}

/// The digests of an outside solver's program, and of every other file that its command names. Asking it for its
/// version could hang, and no flag for that is common. Empty if there is no such solver.
pub(super) fn program_digest(command: Option<&str>) -> Result<String> {
    let Some(command) = command else { return Ok(String::new()) };
    let words = solver_words(command)?;
    let missing = |_| Error::failed(format!("the solver program '{}' was not found", words[0]));
    let others = words[1..].iter().flat_map(|word| files_in(word));
    let files = [which::which(&words[0]).map_err(missing)?].into_iter().chain(others);
    let digests: Vec<String> = files.map(|path| digest::of_file(&path).in_file(&path)).try_collect()?;
    Ok(format!("sha256 {:.16}", digests.iter().format(" ")))
}
