//! Text as editors and spreadsheets really save it, packed or not.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bstr::{ByteSlice, ByteVec};
use encoding_rs_io::DecodeReaderBytesBuilder;
use regex_lite::Regex;

use super::packed;
use crate::base::error::{Error, InFile, Result};
use crate::base::memory;
use crate::base::watch::Paced;

/// The largest file that is read whole, once it is unpacked.
pub(crate) const MAX_BYTES: u64 = 4 << 30;

/// A line of a file, with its number.
pub(super) type Line<'a> = (usize, &'a str);

/// How a reader knows the format of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trust {
    /// What may mean something else is refused.
    Guessed,
    /// The user has named it, so the text means just what that format says.
    Stated,
}

/// The bytes that [`read_bytes`] gives, as a stream.
pub(crate) fn unpacked(path: &Path) -> io::Result<Box<dyn Read>> {
    if path == Path::new("-") { packed::unpack(io::stdin()) } else { packed::unpack(File::open(path)?) }
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8. All other bytes pass unchanged.
fn transcoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// A file of any length, or standard input for `-`, as a stream that reports its progress.
pub(crate) fn open(path: &Path) -> Result<impl BufRead + use<>> {
    let paced = || packed::unpack(Paced { source: File::open(path)?, length: fs::metadata(path)?.len() });
    let source = if path == Path::new("-") { unpacked(path) } else { paced() };
    Ok(BufReader::with_capacity(1 << 16, transcoded(source.in_file(path)?)))
}

pub(super) fn read_up_to(limit: u64, path: &Path) -> Result<Vec<u8>> {
    let too_large = || Error::too_large(format!("it is past the limit of {}", memory::format(limit as f64)));
    if fs::metadata(path).is_ok_and(|file| file.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    unpacked(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The unpacked bytes of a file, or of standard input for `-`.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_up_to(MAX_BYTES, path).in_file(path)
}

/// The text of a file, or of standard input for `-`, as [`decode`] gives it.
pub(crate) fn read(path: &Path) -> Result<String> {
    decode(read_bytes(path)?).in_file(path)
}

/// Text in which every line ends in `\n` alone. Bytes that are not UTF-8 stay as they are.
pub(crate) fn tidy(mut text: Vec<u8>) -> Result<Vec<u8>> {
    let kind = if text.starts_with(b"\x93NUMPY") { Some("npy") } else { infer::get(&text).map(|it| it.extension()) };
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = text[..] {
        let utf16 = std::mem::take(&mut text);
        transcoded(&utf16[..]).read_to_end(&mut text)?;
    }
    // Some formats are known by two letters, which text may start with too.
    if let Some(kind) = kind.filter(|_| text.contains(&0)) {
        return Err(Error::input(format!("it is a .{kind} file; unpack it, or save it as text")));
    }
    // A byte-order mark may be anywhere in joined files, and DOS ended a file with Ctrl-Z.
    for (old, new) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{1a}", "")] {
        if text.contains_str(old) {
            text = text.replace(old, new);
        }
    }
    Ok(text)
}

/// As [`tidy`], with U+FFFD for each byte that is not UTF-8, such as an accent in a Latin-1 title.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    Ok(tidy(bytes)?.into_string_lossy())
}

/// Lines with their numbers, from 1.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

/// The numbered lines that hold anything, without their `#` comments.
pub(crate) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bare = numbered_lines(text).map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim()));
    bare.filter(|(_, line)| !line.is_empty())
}

/// One of the readers' own regular expressions, none of which minds case.
pub(super) fn pattern(expression: &str) -> Regex {
    Regex::new(&format!("(?i){expression}")).expect("a valid pattern")
}

/// A piece of a user's file, made short and safe for a one-line message.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 60;
    let mut letters = text.as_ref().chars();
    let visible = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let shown: String = letters.by_ref().take(LONGEST).map(visible).collect();
    format!("'{shown}{}'", if letters.next().is_some() { "..." } else { "" })
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::base::error::ErrorKind;

    #[test]
    fn the_limit_is_on_the_unpacked_bytes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        flate2::write::GzEncoder::new(&file, Default::default()).write_all(&[b'\n'; 5000]).unwrap();
        assert_eq!(read_up_to(5000, file.path()).unwrap().len(), 5000);
        assert_eq!(read_up_to(4999, file.path()).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
