//! SHA-256 digests, in the form that `sha256sum` prints.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

use crate::base::error::Result;

struct Hasher(Sha256);

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn hex(hasher: Sha256) -> String {
    // `hex::encode` goes by characters, which takes longer than the digest of a ledger's row does.
    let mut digits = vec![0; 2 * Sha256::output_size()];
    hex::encode_to_slice(hasher.finalize(), &mut digits).expect("there are two digits for each byte");
    String::from_utf8(digits).expect("digits are ASCII")
}

pub(crate) fn of_bytes(bytes: impl AsRef<[u8]>) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

/// The digest of whatever `content` writes.
pub(crate) fn of_output(content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<String> {
    let mut writer = io::BufWriter::new(Hasher(Sha256::new()));
    content(&mut writer)?;
    Ok(hex(writer.into_inner().map_err(io::IntoInnerError::into_error)?.0))
}

pub(crate) fn of_file(path: &std::path::Path) -> Result<String> {
    of_output(|out| Ok(io::copy(&mut std::fs::File::open(path)?, out).map(drop)?))
}
