//! Where an instance comes from. Reading it is part of a run, and within its limits.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::digest;
use crate::base::error::{Error, InFile, Result};
use crate::format::board::{self, Hints, Layout, Role};
use crate::format::instance::{self, ReadAs};
use crate::format::output::is_stream;
use crate::format::text;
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
pub(crate) fn with_n(pattern: &str, n: Option<u32>) -> PathBuf {
    n.map_or(pattern.into(), |n| pattern.replace("{n}", &n.to_string()).into())
}

impl CellFiles {
    pub(crate) fn is_empty(&self) -> bool {
        self.given.is_none() && self.blocked.is_none()
    }

    /// Those of the files that depend on n, as a ledger names them.
    pub(crate) fn patterns(&self) -> String {
        let name = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let named = [("given", name(&self.given)), ("blocked", name(&self.blocked))];
        let text = named.into_iter().filter_map(|(role, name)| Some(format!("{role} {}", name?))).join(", ");
        if text.contains("{n}") { text } else { String::new() }
    }

    /// How to read a whole solution.
    pub(crate) fn hints(&self, n: Option<u32>) -> Hints {
        Hints { n, base: self.base, layout: self.layout, ..Hints::default() }
    }

    /// `puzzle` with these cells.
    pub(crate) fn instance(&self, puzzle: &Puzzle) -> Result<Instance> {
        let (rules, hints) = (&puzzle.rules, self.hints(Some(puzzle.n)));
        let at_n = |path: &PathBuf| path.to_str().map_or(path.clone(), |pattern| with_n(pattern, Some(puzzle.n)));
        let read = |path: Option<PathBuf>, role| {
            path.map(|path| board::read(&path, rules, Hints { role, ..hints })).transpose()
        };
        let [given, blocked] = match [self.given.as_ref().map(at_n), self.blocked.as_ref().map(at_n)] {
            [Some(given), Some(blocked)] if given == blocked => board::read_shared(&given, rules, hints)?.map(Some),
            [given, blocked] => [read(given, Role::Given)?, read(blocked, Role::Blocked)?],
        };
        let [given_cells, blocked_cells] =
            [&given, &blocked].map(|file| file.as_ref().map_or(&[][..], |file| &file.cells));
        let puzzle = puzzle.clone().with_cells(given_cells, blocked_cells)?;
        Ok(Instance { notes: given.into_iter().chain(blocked).flat_map(|file| file.notes).collect(), ..puzzle.into() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    /// One that needs no file.
    Puzzle(Puzzle),
    Cells(Puzzle, CellFiles),
    File(InstanceFile),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InstanceFile {
    pub path: PathBuf,
    pub read_as: Option<ReadAs>,
    /// The digest that it had when it was first read, and must still have.
    pub sha256: Option<String>,
}

impl InstanceFile {
    /// Whether it can be read a second time.
    pub(super) fn is_lasting(&self) -> bool {
        !is_stream(&self.path) && self.path != Path::new("/dev/stdin") && self.path.is_file()
    }

    /// The digest of its question, given that of its bytes. The same bytes that are read otherwise ask another.
    pub(crate) fn digest(&self, sha256: &str) -> String {
        self.read_as.map_or_else(|| sha256.into(), |kind| digest::of_bytes(format!("{sha256}\nread as {kind}\n")))
    }

    fn parse(&self, bytes: Vec<u8>) -> Result<Instance> {
        text::tidy(bytes).and_then(|text| instance::parse(&text, &self.path, self.read_as)).in_file(&self.path)
    }

    fn load(&self) -> Result<Instance> {
        let bytes = text::read_bytes(&self.path)?;
        if self.sha256.as_ref().is_some_and(|sha256| *sha256 != digest::of_bytes(&bytes)) {
            return Err(Error::input("it has changed since this command started")).in_file(&self.path);
        }
        self.parse(bytes)
    }

    fn pin(&self, spool: &Path) -> Result<(Instance, Self)> {
        let (mut bytes, mut path) = (text::read_bytes(&self.path)?, self.path.clone());
        if !self.is_lasting() {
            // Ledgers know a pipe by the digest of its tidied text.
            bytes = text::tidy(bytes).in_file(&path)?;
            path = tempfile::tempdir_in(spool)?.keep().join(path.file_name().unwrap_or("input".as_ref()));
            std::fs::write(&path, &bytes).in_file(&path)?;
        }
        let pinned = Self { path, read_as: self.read_as, sha256: Some(digest::of_bytes(&bytes)) };
        Ok((self.parse(bytes)?, pinned))
    }
}

impl Source {
    pub(crate) fn file(path: PathBuf, read_as: Option<ReadAs>) -> Self {
        Self::File(InstanceFile { path, read_as, sha256: None })
    }

    /// The puzzle, less any cells that are still in files.
    pub(crate) fn puzzle(&self) -> Option<&Puzzle> {
        match self {
            Self::Puzzle(puzzle) | Self::Cells(puzzle, _) => Some(puzzle),
            Self::File(_) => None,
        }
    }

    /// The path of a user's file; empty for a problem.
    pub(crate) fn file_name(&self) -> String {
        if let Self::File(file) = self { file.path.display().to_string() } else { String::new() }
    }

    pub(crate) fn load(&self) -> Result<Instance> {
        match self {
            Self::Puzzle(puzzle) => Ok(puzzle.clone().into()),
            Self::Cells(puzzle, files) => files.instance(puzzle),
            Self::File(file) => file.load(),
        }
    }

    /// Loads it, and gives a source that will load the same again. What a pipe held is kept in the folder `spool`.
    pub(super) fn pin(&self, spool: &Path) -> Result<(Instance, Self)> {
        if let Self::File(file) = self {
            return file.pin(spool).map(|(instance, file)| (instance, Self::File(file)));
        }
        let instance = self.load()?;
        let pinned = instance.puzzle().map_or_else(|| self.clone(), |puzzle| Self::Puzzle(puzzle.clone()));
        Ok((instance, pinned))
    }
}
