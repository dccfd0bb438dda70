//! Standard output, standard error and exit codes.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::progress;
use crate::base::error::{ErrorKind, Result};
use crate::format::output::write_file;
use crate::question::Note;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exit(pub u8);

impl Exit {
    pub(super) const SUCCESS: Self = Self(0);
    pub(super) const FAILURE: Self = Self(1);
    pub(super) const USAGE: Self = Self(2);
    pub(super) const INCOMPLETE: Self = Self(3);
    pub(super) const SAT: Self = Self(10);
    pub(super) const UNSAT: Self = Self(20);

    /// What a shell reports for a command that this signal ended.
    pub(super) fn signalled(signal: u8) -> Self {
        Self(128 + signal)
    }
}

/// Writes to standard output through a buffer. A reader that has left is no failure, so the exit code still holds.
pub(super) fn print(content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let _hush = io::stdout().is_terminal().then(progress::hush);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match content(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if error.kind() == ErrorKind::ClosedPipe => Ok(()),
        written => written,
    }
}

pub(super) fn print_line(line: impl Display) -> Result<()> {
    print(|out| Ok(writeln!(out, "{line}")?))
}

/// Writes to the file, or to standard output if there is none or it is `-`.
pub(super) fn print_to(path: Option<&Path>, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => write_file(path, content),
        None => print(content),
    }
}

/// One line on standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub(super) fn warn(line: impl Display) {
    let _hush = progress::hush();
    let _ = writeln!(io::stderr(), "{}", line.to_string().replace(char::is_control, " "));
}

pub(super) fn warn_all(notes: &[Note]) {
    notes.iter().for_each(|note| warn(format_args!("note: {note}")));
}

/// Tells each note once, however many runs make it.
#[derive(Default)]
pub(super) struct Notes(Mutex<HashSet<Note>>);

impl Notes {
    pub(super) fn tell(&self, note: &Note) {
        if self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(note.clone()) {
            warn(format_args!("note: {note}"));
        }
    }

    pub(super) fn tell_all(&self, notes: &[Note]) {
        notes.iter().for_each(|note| self.tell(note));
    }
}
