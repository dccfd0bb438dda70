//! Writing a file so that it is either whole or not there, and destroys nothing that matters.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::{packed, text};
use crate::base::digest;
use crate::base::error::{Error, InFile, Result};

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both lead to one file, by any link.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    let identity = |path| fs::metadata(path).ok().map(|found| (found.dev(), found.ino()));
    identity(a).is_some() && identity(a) == identity(b)
}

/// Whether it is standard output, a device or a pipe. Those take what is written as it comes, and keep nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Opens a path of which [`is_stream`] holds.
pub(crate) fn open_stream(path: &Path) -> Result<File> {
    Ok(File::options().append(true).open(if path == "-" { Path::new("/dev/stdout") } else { path })?)
}

/// Refuses a file without write permission, though its folder would let us replace it, or we are root.
pub(crate) fn spare_read_only(path: &Path) -> Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() && found.permissions().readonly() => {
            Err(Error::usage(format!("{} is read-only; choose another file", path.display())))
        }
        _ => Ok(()),
    }
}

/// `--out` names a ledger in some commands and a board in others, and it may hold weeks of work.
fn spare_ledger(path: &Path) -> Result<()> {
    let mut head = Vec::new();
    if path.is_file() && !is_stream(path) {
        let _ = text::open(path).map(|file| file.take(1 << 14).read_to_end(&mut head));
    }
    let is_header = |line: &str| ["backend_used", "repetition"].iter().all(|column| line.contains(column));
    if String::from_utf8_lossy(&head).to_lowercase().lines().any(is_header) {
        return Err(Error::usage(format!("this would replace the ledger {}; choose another file", path.display())));
    }
    Ok(())
}

/// Refuses what [`write_file`] would, so that a search need not be made first.
pub(crate) fn check(path: &Path) -> Result<()> {
    packed::refuse_name(path).in_file(path)?;
    if path.is_dir() {
        return Err(Error::input(format!("{} is a folder; name a file", path.display())));
    }
    spare_ledger(path).and_then(|()| spare_read_only(path))
}

/// [`replace_file`], for anything but a ledger.
pub(crate) fn write_file(path: &Path, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    spare_ledger(path).and_then(|()| replace_file(path, content))
}

/// A failure leaves the old file as it was.
pub(crate) fn replace_file(path: &Path, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &File| -> Result<()> {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        content(&mut writer)?;
        Ok(writer.flush()?)
    };
    spare_read_only(path)?;
    let write = || -> Result<()> {
        packed::refuse_name(path)?;
        if is_stream(path) {
            return fill(&open_stream(path)?);
        }
        let draft = Draft::beside(path)?;
        fill(draft.file())?;
        draft.put_in_place()
    };
    write().in_file(path)
}

/// A name beside `path` that nothing has: `board.txt.old`, then `board.txt.old2`.
pub(crate) fn unused_name(path: &Path, word: &str) -> PathBuf {
    let numbered = (2_u64..).map(|number| format!("{word}{number}"));
    let mut names = [word.to_owned()].into_iter().chain(numbered).map(|it| path.with_added_extension(it));
    names.find(|name| name.symlink_metadata().is_err()).expect("a folder holds finitely many names")
}

/// Renames the file at `path`, if there is one, and gives its new name.
pub(crate) fn set_aside(path: &Path) -> Result<Option<PathBuf>> {
    if is_stream(path) || !path.is_file() {
        return Ok(None);
    }
    let aside = unused_name(path, "old");
    fs::rename(path, &aside).in_file(path)?;
    Ok(Some(aside))
}

/// A name as part of a file name. One that had to change gets its digest, so that no two names share a file, even
/// where the file system ignores case.
pub(crate) fn slug(name: &str) -> String {
    slug_as(name, name)
}

/// The same, in the words of `spelling`.
pub(crate) fn slug_as(spelling: &str, name: &str) -> String {
    let words = spelling.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let plain = format!("{:.40}", words.collect::<Vec<_>>().join("-").to_ascii_lowercase());
    if plain == name { plain } else { format!("{plain}_{:.8}", digest::of_bytes(name)) }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_two_names_share_a_slug_and_none_leaves_the_folder() {
        let long = "x".repeat(300);
        let names = ["mine", "Mine", "mine ", "../mine", "a/b", "a-b", "a_b", "..", "名", "前", &long, &long[1..]];
        let slugs = names.map(slug);
        assert!(slugs.iter().all_unique(), "{slugs:?}");
        let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
        assert!(slugs.iter().all(|slug| slug.len() < 50 && slug.chars().all(is_safe)), "{slugs:?}");
        assert_eq!(slug("latin3d-toroidal"), "latin3d-toroidal");
    }
}
