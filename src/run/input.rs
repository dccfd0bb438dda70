//! Where an instance comes from. Reading it is part of a run, and within its limits.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::digest;
use crate::base::error::{Error, InFile, Result};
use crate::format::board::{self, Hints, Layout, Role};
use crate::format::{instance, text};
use crate::problem::Puzzle;
use crate::question::Instance;

/// The files of given queens and blocked cells, and how to read them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CellFiles {
    pub given: Option<PathBuf>,
    pub blocked: Option<PathBuf>,
    pub base: Option<u32>,
    pub layout: Option<Layout>,
}

/// The path that `pattern` gives when each `{n}` in it stands for n.
pub(super) fn with_n(pattern: &str, n: Option<u32>) -> PathBuf {
    n.map_or(pattern.into(), |n| pattern.replace("{n}", &n.to_string()).into())
}

impl CellFiles {
    pub(crate) fn is_empty(&self) -> bool {
        self.given.is_none() && self.blocked.is_none()
    }

    /// How to read a whole solution.
    pub(crate) fn hints(&self, n: Option<u32>) -> Hints {
        Hints { n, base: self.base, layout: self.layout, ..Hints::default() }
    }

    /// `puzzle` with these cells.
    pub(crate) fn instance(&self, puzzle: &Puzzle) -> Result<Instance> {
        let n = puzzle.n;
        let mut warnings = Vec::new();
        let mut cells = |path: Option<&Path>, role| -> Result<_> {
            let Some(path) = path else { return Ok(Vec::new()) };
            let path = path.to_str().map_or(path.to_owned(), |pattern| with_n(pattern, Some(n)));
            let board = board::read(&path, &puzzle.rules, Hints { role, ..self.hints(Some(n)) })?;
            warnings.extend(board.notes);
            Ok(board.cells)
        };
        let puzzle = puzzle
            .clone()
            .with_cells(&cells(self.given.as_deref(), Role::Given)?, &cells(self.blocked.as_deref(), Role::Blocked)?)?;
        Ok(Instance { notes: warnings, ..puzzle.into() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Input {
    /// One that needs no file.
    Puzzle(Puzzle),
    Cells(Puzzle, CellFiles),
    File(PathBuf),
    /// A file that has been read before, and must still have this digest.
    Pinned(PathBuf, String),
}

/// Whether the file can be read a second time.
pub(super) fn is_lasting(path: &Path) -> bool {
    path != Path::new("-") && !path.starts_with("/dev/fd") && path != Path::new("/dev/stdin") && path.is_file()
}

fn parse(bytes: Vec<u8>, path: &Path) -> Result<Instance> {
    text::tidy(bytes).and_then(|text| instance::parse(&text, path, None)).in_file(path)
}

impl Input {
    /// The puzzle, less any cells that are still in files.
    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        match self {
            Self::Puzzle(puzzle) | Self::Cells(puzzle, _) => Some(puzzle),
            Self::File(_) | Self::Pinned(..) => None,
        }
    }

    /// The path of a user's file; empty for a problem.
    pub(super) fn file(&self) -> String {
        match self {
            Self::File(path) | Self::Pinned(path, _) => path.display().to_string(),
            Self::Puzzle(_) | Self::Cells(..) => String::new(),
        }
    }

    pub(crate) fn load(&self) -> Result<Instance> {
        match self {
            Self::Puzzle(puzzle) => Ok(puzzle.clone().into()),
            Self::Cells(puzzle, files) => files.instance(puzzle),
            Self::File(path) => parse(text::read_bytes(path)?, path),
            Self::Pinned(path, sha256) => {
                let bytes = text::read_bytes(path)?;
                if digest::of_bytes(&bytes) != *sha256 {
                    return Err(Error::input("it has changed since this command started")).in_file(path);
                }
                parse(bytes, path)
            }
        }
    }

    /// Loads it, and gives an input that will load the same again. What a pipe held is kept in the folder `spool`.
    pub(super) fn pin(&self, spool: &Path) -> Result<(Instance, Self)> {
        let Self::File(path) = self else {
            let instance = self.load()?;
            let pinned = instance.puzzle().map_or_else(|| self.clone(), |puzzle| Self::Puzzle(puzzle.clone()));
            return Ok((instance, pinned));
        };
        let (mut bytes, mut lasting) = (text::read_bytes(path)?, path.clone());
        if !is_lasting(path) {
            // Ledgers know a pipe by the digest of its tidied text.
            bytes = text::tidy(bytes).in_file(path)?;
            lasting = tempfile::tempdir_in(spool)?.keep().join(path.file_name().unwrap_or("input".as_ref()));
            std::fs::write(&lasting, &bytes).in_file(&lasting)?;
        }
        let pinned = Self::Pinned(lasting, digest::of_bytes(&bytes));
        Ok((parse(bytes, path)?, pinned))
    }
}
