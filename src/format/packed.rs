//! Files packed with gzip, xz, bzip2 or zstd.
//!
//! Parallel packers and `cat` join several streams in one file. Every decoder here reads them all, which the crates
//! that offer the four formats in one call do not: they stop after the first stream of one format or another.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::base::error::{Error, Result};

const EXTENSIONS: [&str; 4] = ["gz", "xz", "bz2", "zst"];
/// Enough to know each format by.
const HEAD_BYTES: u64 = 10;
/// The window of `zstd --long=31`, the largest that the program writes. A frame takes only as much as its data.
const LARGEST_ZSTD_WINDOW: u64 = 1 << 31;

/// The bytes of `source`, unpacked if they are packed.
pub(super) fn unpack(mut source: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let source = BufReader::new(Cursor::new(head.clone()).chain(source));
    // `infer` takes any text that starts with BZh for bzip2, and misses zstd behind a long skippable frame.
    let (format, decoder): (_, Box<dyn Read>) = match head[..] {
        [0x1f, 0x8b, 8, ..] => ("gzip", Box::new(flate2::bufread::MultiGzDecoder::new(source))),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => ("xz", Box::new(lzma_rust2::XzReader::new(source, true))),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', b'&', b'S', b'Y'] | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => {
            ("bzip2", Box::new(bzip2::bufread::MultiBzDecoder::new(source)))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            ("zstd", Box::new(ZstdFrames { source, frame: FrameDecoder::new() }))
        }
        [0x5d, 0, 0, ..] => return Err(io::Error::other("it is a .lzma file; unpack it, or pack it with xz")),
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(Unpacking { format, decoder }))
}

/// Says in each error that it is about the packing.
struct Unpacking {
    format: &'static str,
    decoder: Box<dyn Read>,
}

impl Read for Unpacking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explain = |error: io::Error| match error.kind() {
            io::ErrorKind::Unsupported => error,
            kind => {
                io::Error::new(kind, format!("its {}-compressed data is damaged or cut short ({error})", self.format))
            }
        };
        self.decoder.read(buffer).map_err(explain)
    }
}

/// ruzstd's own reader stops after one frame, and leaves the checksum to its caller.
struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { source, frame } = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                frame.decode_blocks(&mut *source, BlockDecodingStrategy::UptoBlocks(1)).map_err(io::Error::other)?;
            } else if frame.get_checksum_from_data().is_some_and(|sum| Some(sum) != frame.get_calculated_checksum()) {
                return Err(io::Error::other("wrong checksum"));
            } else if source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                *frame = next_frame(source)?;
            }
        }
        frame.read(buffer)
    }
}

/// A decoder that has read the next header. It is new, since a used one would reserve its whole window at once.
fn next_frame(source: &mut impl Read) -> io::Result<FrameDecoder> {
    let mut frame = FrameDecoder::new();
    frame.set_max_window_size(LARGEST_ZSTD_WINDOW);
    match frame.init(&mut *source) {
        Ok(()) => {}
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
            if io::copy(&mut source.take(length.into()), &mut io::sink())? < length.into() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Err(error @ (FrameDecoderError::WindowSizeTooBig { .. } | FrameDecoderError::DictNotProvided { .. })) => {
            let advice = format!("klarner cannot unpack this zstd data ({error}); unpack it with zstd -d");
            return Err(io::Error::new(io::ErrorKind::Unsupported, advice));
        }
        Err(error) => return Err(io::Error::other(error)),
    }
    Ok(frame)
}

fn is_packed_name(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// The extension that says what a file holds, in lower case: `cnf` for `a.cnf.xz`.
pub(super) fn inner_extension(path: &Path) -> String {
    let inner = if is_packed_name(path) { path.with_extension("") } else { path.to_owned() };
    inner.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses to write plain bytes under a name that promises packed ones.
pub(crate) fn refuse_name(path: &Path) -> Result<()> {
    if is_packed_name(path) {
        let plain = path.with_extension("");
        return Err(Error::usage(format!(
            "klarner writes no compressed files; write {} and pack that",
            plain.display()
        )));
    }
    Ok(())
}
