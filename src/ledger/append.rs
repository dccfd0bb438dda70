//! Appends to a ledger, one whole row at a time, under the file's own header.

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::columns::FORMAT_COLUMN;
use super::header::{self, FirstHeader, Header};
use super::keys::RowKey;
use super::lock::Locked;
use super::write::{write_ledger, write_rows, write_widened};
use super::{Contents, Row, SOLUTIONS, read};
use crate::base::error::{Error, InFile, Result};
use crate::format::output::{folder_of, is_stream, open_stream, replace_file, spare_read_only};
use crate::format::{draft, packed, text};

/// Every row reaches the system at once. Waiting for the disk is skipped only for rows that come faster than this.
const SYNC_EVERY: Duration = Duration::from_millis(200);
/// How long an editor is given to finish saving.
const SETTLING: Duration = Duration::from_millis(300);
/// A header lies within this many bytes of the start.
const HEAD_BYTES: u64 = 1 << 16;

pub(crate) struct Appender {
    path: PathBuf,
    target: Target,
    /// How many of its owner's rows it has taken.
    taken: usize,
}

enum Target {
    /// A device or a pipe, which has no earlier rows and no folder of its own.
    Stream(File),
    File(LedgerFile),
}

struct LedgerFile {
    locked: Locked,
    /// `None` for the header of a new ledger.
    header: Option<Header>,
    /// The file's length when we last touched it.
    length: u64,
    synced: Instant,
}

/// Refuses a file that a row of ours would not fit into.
fn require_appendable(head: &str, last: Option<&Header>) -> Result<()> {
    let cause = || {
        let FirstHeader { line, separator, header } = FirstHeader::find(head).map_err(|error| error.to_string())?;
        let header = last.unwrap_or(&header);
        match header.names[header.format_place + 1..].iter().find(|name| header::is_known(name)) {
            _ if separator != b',' => Err("its separator is no comma".into()),
            _ if line > 1 || head.lines().next().is_some_and(|first| first.trim_end().contains('\r')) => {
                Err("its first line is not the header alone".into())
            }
            // A crash could cut that cell short, and nothing would show it.
            Some(name) => Err(format!("column {name} stands after {FORMAT_COLUMN}")),
            None => Ok(()),
        }
    };
    let advice = "name a new file, or make a clean copy of a ledger with `klarner merge FILE --out NEW`";
    cause().map_err(|cause: String| {
        Error::input(format!("it has another header or separator ({cause}), so nothing is appended; {advice}"))
    })
}

impl LedgerFile {
    /// Reads the rows, and leaves the file at the end of a whole one.
    fn read_and_mend(&mut self, path: &Path) -> Result<Contents> {
        let head = String::from_utf8_lossy(&self.locked.head(HEAD_BYTES).in_file(path)?).into_owned();
        (self.length, self.header) = (self.locked.file.metadata().in_file(path)?.len(), None);
        if self.length < HEAD_BYTES && read::is_unstarted(&head) {
            let header = format!("{}\n", header::newest().join(","));
            self.cut_to(0).and_then(|()| self.write_whole(header.as_bytes())).in_file(path)?;
            return Ok(Contents::default());
        }
        require_appendable(&head, None).in_file(path)?;
        let bytes = self.locked.bytes().in_file(path)?;
        let last_line = bytes.trim_ascii_end().iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let ends_line = bytes.ends_with(b"\n");
        let mut contents = read::parse(&text::decode(bytes).in_file(path)?, path)?;
        self.header = contents.header.take();
        require_appendable(&head, self.header.as_ref()).in_file(path)?;
        if contents.ends_cut {
            self.cut_to(last_line as u64).in_file(path)?;
        } else if !ends_line {
            self.write_whole(b"\n").in_file(path)?;
        }
        Ok(contents)
    }

    fn cut_to(&mut self, length: u64) -> Result<()> {
        self.length = length;
        Ok(self.locked.file.set_len(length)?)
    }

    /// Writes all of `bytes` or, when the disk is full, none.
    fn write_whole(&mut self, bytes: &[u8]) -> Result<()> {
        let length = self.locked.file.metadata()?.len();
        self.length += bytes.len() as u64;
        Ok(self.locked.file.write_all(bytes).inspect_err(|_| drop(self.cut_to(length)))?)
    }

    /// Whether somebody else has replaced, removed or rewritten the file, as editors and `git checkout` do.
    fn has_changed(&self) -> bool {
        !self.locked.is_current() || !self.locked.file.metadata().is_ok_and(|open| open.len() == self.length)
    }

    fn reopen(&mut self, path: &Path) -> Result<Contents> {
        self.locked.reopen().in_file(path)?;
        self.read_and_mend(path)
    }

    fn append(&mut self, row: &Row, path: &Path) -> Result<()> {
        if self.header.as_ref().is_some_and(|header| header.to_add().next().is_some()) {
            let text = self.locked.bytes().and_then(text::decode).in_file(path)?;
            replace_file(path, |out| write_widened(&text, out))?;
            self.reopen(path)?;
        }
        let (names, mut line) = (self.header.as_ref().map_or_else(header::newest, |it| it.names.clone()), Vec::new());
        write_rows(std::slice::from_ref(row), &names, &mut line)?;
        self.write_whole(&line).in_file(path)
    }

    /// Appends those of `rows` that the file now at our path lacks. If it cannot take them, they go beside it.
    fn restore(&mut self, rows: &[Row], path: &Path) -> Result<()> {
        std::thread::sleep(SETTLING);
        let contents = self.reopen(path).or_else(|error| {
            let mut names =
                (std::process::id()..).map(|number| path.with_added_extension(format!("rescued-{number}.csv")));
            let spare = names.find(|name| !name.exists()).expect("a folder holds finitely many names");
            replace_file(&spare, |out| write_ledger(rows, &[], out))?;
            Err(error.within(format!("the ledger was changed, so the new rows are in {}", spare.display())))
        })?;
        let present: HashSet<_> = contents.rows.iter().map(RowKey::of).collect();
        rows.iter().filter(|row| !present.contains(&RowKey::of(row))).try_for_each(|row| self.append(row, path))
    }

    fn sync(&mut self, path: &Path) -> Result<()> {
        draft::sync(&self.locked.file).in_file(path)?;
        self.synced = Instant::now();
        Ok(())
    }
}

impl Appender {
    /// Opens or starts a ledger, and returns the rows that it has.
    pub(crate) fn open(path: &Path) -> Result<(Self, Contents)> {
        packed::refuse_name(path).in_file(path)?;
        spare_read_only(path)?;
        let appender = |target| Self { path: path.to_owned(), target, taken: 0 };
        if is_stream(path) {
            let mut stream = open_stream(path).in_file(path)?;
            write_ledger(&[], &[], &mut stream).in_file(path)?;
            return Ok((appender(Target::Stream(stream)), Contents::default()));
        }
        let locked = Locked::open(path).in_file(path)?;
        let mut file = LedgerFile { locked, header: None, length: 0, synced: Instant::now() };
        let contents = file.read_and_mend(path)?;
        draft::clear_abandoned(folder_of(path));
        draft::clear_abandoned(&folder_of(path).join(SOLUTIONS));
        Ok((appender(Target::File(file)), contents))
    }

    /// Where solutions are saved.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        matches!(self.target, Target::File(_)).then(|| folder_of(&self.path).to_owned())
    }

    /// Makes sure that the file holds `rows`, which are all that its owner has made since opening it.
    pub(crate) fn record(&mut self, rows: &[Row]) -> Result<()> {
        let Self { path, target, taken } = self;
        match target {
            Target::Stream(stream) => write_rows(&rows[*taken..], &header::newest(), stream).in_file(path)?,
            Target::File(file) if file.has_changed() => file.restore(rows, path)?,
            Target::File(file) => {
                for row in &rows[*taken..] {
                    file.append(row, path)?;
                    *taken += 1;
                }
            }
        }
        *taken = rows.len();
        match target {
            Target::File(file) if file.synced.elapsed() > SYNC_EVERY => file.sync(path),
            _ => Ok(()),
        }
    }

    pub(crate) fn sync(&mut self) -> Result<()> {
        if let Target::File(file) = &mut self.target { file.sync(&self.path) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const RELEASED: &str = include_str!("../../tests/release/format-1/runs.csv");

    #[test]
    fn an_old_ledger_gains_its_columns_with_its_first_new_row_and_keeps_every_line() {
        let folder = tempfile::tempdir().unwrap();
        let (path, old) =
            (folder.path().join("runs.csv"), format!("{RELEASED}# a \"remark\"; of mine, too\n{RELEASED}"));
        fs::write(&path, &old).unwrap();
        let (mut ledger, before) = Appender::open(&path).unwrap();
        ledger.record(&[]).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), old);

        ledger.record(&before.rows[..1]).unwrap();
        let migrated = fs::read_to_string(&path).unwrap();
        let (kept, new) = migrated.trim_end().rsplit_once('\n').unwrap();
        assert!(new.ends_with(",5"), "{new}");
        let added = ",rules,invariant,queens,best,bound,vectors,asked,cell_files,shard,shards,\
                     target_error,runs,estimate,log10,log10_low,log10_high,sides,walls,goal,pieces,\
                     shuffle,variables,clauses,check";
        assert_eq!(format!("{kept}\n").replace(added, "").replace(&format!("{}1\n", ",".repeat(25)), ",1\n"), old);
        assert_eq!(super::super::load([&path]).unwrap().rows.len(), before.rows.len() + 1);
    }
}
