//! An instance that has been read once, and that jobs can be made of.

use std::path::Path;

use super::driver::Driver;
use super::input::Input;
use super::job::Recipe;
use super::plan::words;
use super::protocol::Opened;
use super::provenance;
use crate::backend;
use crate::base::error::{Error, Result};
use crate::ledger::Provenance;
use crate::question::{InstanceId, Limits, Part, Request, UserFile};

pub(super) struct Case {
    opened: Opened,
    instance: InstanceId,
    /// The path of a user's file.
    file: String,
}

impl Case {
    /// What a ledger calls the files of `pattern`, unless the user says.
    pub(super) fn name_of(pattern: &str) -> Result<String> {
        let stem = Path::new(pattern).file_stem().map(|stem| stem.to_string_lossy().replace("{n}", ""));
        let stem = stem.as_deref().map(|stem| stem.trim_matches(['-', '_', '.', ' '])).filter(|stem| !stem.is_empty());
        words::label(stem.unwrap_or("file"))
    }

    /// `name` and `n` label a user's file.
    pub(super) fn open(driver: &Driver, input: Input, name: &str, n: Option<u32>, limits: Limits) -> Result<Self> {
        let (file, opened) = (input.file(), driver.open(input, limits)?);
        let instance = match &opened.input {
            Input::Puzzle(puzzle) => InstanceId::Puzzle(puzzle.clone()),
            Input::Pinned(_, sha256) => InstanceId::File(UserFile { name: name.into(), n, sha256: sha256.clone() }),
            Input::Cells(..) | Input::File(_) => return Err(Error::failed("the worker did not read its input")),
        };
        Ok(Self { opened, instance, file })
    }

    /// What its reader had to say.
    pub(super) fn notes(&self) -> Vec<String> {
        self.opened.notes.clone()
    }

    pub(super) fn recipe(&self, mut request: Request, part: Option<Part>, solver_version: &str) -> Result<Recipe> {
        (request.question.instance, request.outline) = (self.instance.clone(), self.opened.outline.clone());
        request.share.part = part;
        request.check()?;
        backend::vectors(request.method.vectors)?;
        request.share.split_id = backend::split_id(&request).ok().flatten().unwrap_or_default();
        let cells = request.question.puzzle().map(|puzzle| puzzle.rules.definition().cell_count(puzzle.n));
        let provenance = Provenance {
            file: self.file.clone(),
            size: Some(cells.unwrap_or(request.outline.size.options) as u64),
            build: provenance::BUILD.into(),
            solver_version: solver_version.into(),
            cpu: format!("{} ({})", *provenance::CPU_MODEL, backend::vectors(None)?),
            started: String::new(),
        };
        Ok(Recipe { input: self.opened.input.clone(), request, provenance })
    }
}
