//! Keeps a solver's proof in a draft until it is whole, and checks it on request.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::time::Instant;

use tempfile::TempDir;

use super::export::Export;
use crate::backend::Task;
use crate::base::digest;
use crate::base::error::{Error, InFile, Result};
use crate::format::draft::{Draft, scratch_folder};
use crate::format::output::{self, is_stream, write_file};
use crate::question::{Certificate, Evidence, Method, ProofFile, ProofFormat, SearchResult, Status};
use crate::verify::{encoding, lrat};

/// The file that the solver writes to. It is removed unless it becomes the user's proof.
pub(super) struct ProofDraft {
    draft: Draft,
    format: ProofFormat,
    destination: Option<PathBuf>,
    /// Holds the draft, unless that is beside its destination.
    scratch: Option<TempDir>,
}

impl ProofDraft {
    pub(super) fn open(method: &Method) -> Result<Option<Self>> {
        if !method.wants_proof() {
            return Ok(None);
        }
        let destination = method.proof.as_ref().map(|proof| proof.path.clone());
        let format = method.proof.as_ref().map_or(ProofFormat::LratBinary, |proof| proof.format);
        let (draft, scratch) = match destination.as_deref().filter(|path| !is_stream(path)) {
            Some(path) => (output::check(path).and_then(|()| Draft::beside(path).in_file(path))?, None),
            None => {
                scratch_folder().and_then(|folder| Ok((Draft::beside(&folder.path().join("proof"))?, Some(folder))))?
            }
        };
        Ok(Some(Self { draft, format, destination, scratch }))
    }

    pub(super) fn file(&self) -> ProofFile {
        ProofFile { path: self.draft.path().to_owned(), format: self.format }
    }

    /// Checks a refutation if asked to, and moves it into place.
    pub(super) fn finish(self, task: &Task, outcome: &mut SearchResult) -> Result<()> {
        if outcome.status != Status::Unsat {
            return Ok(());
        }
        if task.request.method.certify {
            let start = Instant::now();
            outcome.certificate = Some(self.check(task)?);
            outcome.evidence = Some(Evidence::Lrat);
            outcome.check_s += start.elapsed().as_secs_f64();
        }
        match (&self.destination, &self.scratch) {
            (Some(path), None) => self.draft.put_in_place().in_file(path),
            (Some(stream), Some(_)) => {
                write_file(stream, |out| Ok(io::copy(&mut File::open(self.draft.path())?, out).map(drop)?))
            }
            (None, _) => Ok(()),
        }
    }

    /// The formula is encoded afresh, so the proof is held against what `encode` writes, not the solver's copy.
    fn check(&self, task: &Task) -> Result<Certificate> {
        let export = Export::of(task.instance, task.request)?;
        if let Some(puzzle) = task.instance.puzzle().filter(|_| task.request.unchecked_encoding().is_none()) {
            encoding::check(&puzzle.rules, puzzle.n, &export.cnf)
                .map_err(|fault| fault.within("the encoding was rejected"))?;
        }
        let proof = BufReader::with_capacity(1 << 20, File::open(self.draft.path())?);
        lrat::check(export.cnf.clauses.iter(), proof)
            .map_err(|rejection| Error::failed(format!("the solver's proof was rejected: {rejection}")))?;
        Ok(Certificate {
            cnf_sha256: digest::of_output(|out| export.write(out))?,
            proof_sha256: digest::of_file(self.draft.path())?,
        })
    }
}
