//! Keeps a second writer away from a ledger.
//!
//! The system's lock does that on one machine. Cluster file systems may lack it, or grant it once on every node. So a
//! writer also creates `LEDGER.lock`, which only one can do, and touches it for as long as it lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory;
use crate::base::owner::Owner;
use crate::format::output::{folder_of, spare_read_only};
use crate::format::text::MAX_BYTES;

/// The child of a sweep that was just killed holds its lock for a moment.
const PATIENCE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);
const TOUCH_EVERY: Duration = Duration::from_secs(1);
/// A marker that nobody touches for this long was left by a writer that has died on another machine.
const ABANDONED_AFTER: Duration = Duration::from_secs(15);

fn busy() -> Error {
    Error::failed("another klarner is writing to it; give each sweep or shard its own ledger")
}

fn is_at(file: &File, path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|named| file.metadata().is_ok_and(|open| named.ino() == open.ino()))
}

struct Marker {
    file: File,
    path: PathBuf,
    /// Dropping it ends the touching.
    _alive: Sender<()>,
}

impl Marker {
    fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        let (alive, ended) = mpsc::channel();
        // On a full disk the marker stays empty, and is judged by its time alone.
        let _ = writeln!(file, "{}", Owner::this_process());
        let touched = file.try_clone()?;
        thread::Builder::new().spawn(move || {
            while ended.recv_timeout(TOUCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                let _ = touched.set_modified(SystemTime::now());
            }
        })?;
        Ok(Self { file, path: path.to_owned(), _alive: alive })
    }

    fn take(path: &Path, abandoned_after: Duration) -> Result<Self> {
        let (start, mut first_touch) = (Instant::now(), None);
        loop {
            match Self::create(path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return Ok(created?),
            }
            // Opening it makes a network file system look at it afresh.
            let Ok(mut theirs) = File::open(path) else {
                if start.elapsed() > abandoned_after {
                    return Err(busy());
                }
                thread::sleep(POLL);
                continue;
            };
            let (touch, mut text) = (theirs.metadata()?.modified()?, String::new());
            let owner = theirs.read_to_string(&mut text).ok().and_then(|_| Owner::parse(&text));
            if owner.is_none() && !text.is_empty() {
                return Err(Error::failed(format!("{} is in the way of its lock", path.display())));
            }
            let is_touched = *first_touch.get_or_insert(touch) != touch;
            if owner.is_some_and(|owner| owner.is_gone()) || !is_touched && start.elapsed() > abandoned_after {
                fs::remove_file(path)
                    .or_else(|it| if it.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(it) })?;
            } else if is_touched && start.elapsed() > PATIENCE {
                return Err(busy());
            } else {
                thread::sleep(POLL);
            }
        }
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// A ledger that is open for appending, and that no other writer has.
pub(super) struct Locked {
    pub file: File,
    path: PathBuf,
    marker: Option<Marker>,
}

/// The file, and whether the system has locked it.
fn open_and_lock(path: &Path) -> Result<(File, bool)> {
    let start = Instant::now();
    loop {
        let file = File::options().read(true).append(true).create(true).open(path)?;
        match file.try_lock() {
            // A merge may have renamed a new file over this one between our opening and locking it.
            Ok(()) if is_at(&file, path) => return Ok((file, true)),
            // Cluster file systems say in many ways that they have no locks.
            Err(TryLockError::Error(_)) => return Ok((file, false)),
            _ if start.elapsed() > PATIENCE => return Err(busy()),
            _ => thread::sleep(POLL),
        }
    }
}

impl Locked {
    /// Creates the file if it is not there.
    pub(super) fn open(path: &Path) -> Result<Self> {
        spare_read_only(path)?;
        fs::create_dir_all(folder_of(path))?;
        let (file, is_locked) = open_and_lock(path)?;
        let marker = match Marker::take(&fs::canonicalize(path)?.with_added_extension("lock"), ABANDONED_AFTER) {
            // The file may be writable though its folder is not.
            Err(error) if is_locked && error.kind() == ErrorKind::Io => None,
            marker => Some(marker?),
        };
        Ok(Self { file, path: path.to_owned(), marker })
    }

    /// Takes up whatever file is now at the path.
    pub(super) fn reopen(&mut self) -> Result<()> {
        let _ = self.file.unlock();
        if self.marker.as_ref().is_some_and(|marker| !is_at(&marker.file, &marker.path)) {
            self.marker = None;
            return Self::open(&self.path).map(|again| *self = again);
        }
        open_and_lock(&self.path).map(|(file, _)| self.file = file)
    }

    /// Whether the path still leads to our file, and the marker is still ours.
    pub(super) fn is_current(&self) -> bool {
        is_at(&self.file, &self.path) && self.marker.as_ref().is_none_or(|marker| is_at(&marker.file, &marker.path))
    }

    /// The first bytes of the file. Where locks are mandatory, as on SMB shares, no other descriptor may read it.
    pub(super) fn head(&self, length: u64) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        file.rewind().and_then(|()| file.take(length).read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        if self.file.metadata()?.len() > MAX_BYTES {
            return Err(Error::too_large(format!("it is past the limit of {}", memory::format(MAX_BYTES as f64))));
        }
        self.head(MAX_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_keeps_others_away_only_while_its_owner_lives() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs.csv.lock");
        let held = Marker::take(&path, ABANDONED_AFTER).unwrap();
        assert!(Marker::take(&path, ABANDONED_AFTER).err().unwrap().to_string().contains("another klarner"));
        drop(held);
        assert!(!path.exists());

        fs::write(&path, "elsewhere-1\n").unwrap();
        let start = Instant::now();
        let taken = Marker::take(&path, 20 * POLL).unwrap();
        assert!(start.elapsed() >= 20 * POLL && is_at(&taken.file, &path));
    }

    #[test]
    fn a_lock_that_is_about_to_be_released_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("runs.csv");
        let first = Locked::open(&path).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(5 * POLL);
                drop(first);
            });
            assert!(Locked::open(&path).unwrap().is_current());
        });
    }
}
