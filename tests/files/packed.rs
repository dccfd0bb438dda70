//! Compressed files, and text in other encodings.

use std::io::Write;

use predicates::str::contains;

use crate::support::Folder;

macro_rules! halves {
    ($($extension:literal),+) => {
        [$((
            $extension,
            include_bytes!(concat!("packed/head.", $extension)).as_slice(),
            include_bytes!(concat!("packed/tail.", $extension)).as_slice(),
        )),+]
    };
}

/// `p cnf 3 2 / 1 2 3 0` and `-1 -2 0`, each as the format's own program packs it. Together they have 5 models.
const HALVES: [(&str, &[u8], &[u8]); 4] = halves!("gz", "xz", "bz2", "zst");

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_stream_of_a_packed_file_is_read_whatever_its_name() {
    let folder = Folder::new();
    for (extension, head, tail) in HALVES {
        let (name, both) = (format!("two.cnf.{extension}"), [head, tail].concat());
        folder.write(&name, &both).write("unnamed", &both);
        for arguments in [&name, "unnamed --timeout 600", "-", "- --timeout 600"] {
            folder.run_with_input(&format!("count {arguments}"), both.clone()).code(0).stdout("5\n");
        }
    }
    // pzstd starts with a frame that holds no data.
    folder.run_with_input("count -", include_bytes!("packed/parallel.zst")).stdout("2\n");
}

#[test]
fn zstd_may_have_a_long_skippable_frame_and_a_large_window() {
    let (folder, (_, head, tail)) = (Folder::new(), HALVES[3]);
    let skippable = [&[0x50, 0x2a, 0x4d, 0x18, 0, 4, 0, 0][..], &[7; 1024]].concat();
    folder.run_with_input("count -", [&skippable, head, &skippable, tail].concat()).stdout("5\n");
    folder.write("cut", [head, tail, &skippable[..1000]].concat()).refuses("count cut", 1, "cut short");
    // A frame with a window of 2^log bytes, and one block that is stored as it is.
    let frame = |log: u8| [&[0x28, 0xb5, 0x2f, 0xfd, 0, (log - 10) << 3, 4 << 3 | 1, 0, 0][..], b"a\na\n"].concat();
    folder.run_with_input("count -", [frame(31), frame(31)].concat()).stdout("3\n");
    folder.write("wide", frame(33)).refuses("count wide", 1, "unpack it with zstd -d");
}

#[test]
fn a_packed_file_that_is_cut_or_changed_never_gives_another_answer() {
    let folder = Folder::new();
    for (extension, head, tail) in HALVES {
        let both = [head, tail].concat();
        for cut in head.len() + 1..both.len() {
            let error = klarner::Instance::from_file(folder.write("cut", &both[..cut]).path("cut")).unwrap_err();
            assert!(error.to_string().contains("damaged or cut short"), "{extension} at {cut}: {error}");
        }
        for place in 0..both.len() {
            let mut changed = both.clone();
            changed[place] ^= 2;
            if let Ok(instance) = klarner::Instance::from_file(folder.write("changed", changed).path("changed")) {
                let mut formula = Vec::new();
                klarner::write_dimacs(&instance, &Default::default(), &mut formula).unwrap();
                assert_eq!(formula, b"p cnf 3 2\n1 2 3 0\n-1 -2 0\n", "{extension} at {place}");
            }
        }
    }
}

#[test]
fn every_reader_takes_its_file_packed_in_utf_16_or_both() {
    let folder = Folder::new();
    folder.output("encode slater 6 -o six.cnf", 0);
    folder.output("solve slater 6 --proof six.lrat", 20);
    folder.output("sweep queens --n 6 --mode count --out runs.csv", 0);
    for (text, command, answer) in [
        (folder.read("six.cnf"), "verify encoding slater 6 file", "valid"),
        (folder.read("six.lrat"), "verify proof six.cnf file", "valid"),
        (folder.read("runs.csv"), "merge file --out all.csv", "count 4"),
        (include_str!("../release/inputs/certificate.txt").into(), "verify induction file", "valid"),
        ("à b\nà\nb\n".into(), "solve file", "\nà\nb\n"),
        ("2 4 1 3\n".into(), "verify board queens file", "valid"),
        ("4 2\n5 4\n".into(), "count queens 8 --given file", "2\n"),
    ] {
        let (little, big) = (utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes));
        for bytes in [gzip(&text), gzip(little), big, format!("\u{feff}{text}").into()] {
            folder.write("file", bytes).run(command).stdout(contains(answer));
        }
    }
    folder.output("solve slater 6 --proof six.bin --proof-format lrat-binary", 20);
    folder.run_with_input("verify proof six.cnf -", gzip(std::fs::read(folder.path("six.bin")).unwrap())).code(0);
}

#[test]
fn packing_changes_neither_the_digest_nor_what_the_name_says() {
    let folder = Folder::new();
    folder.write("a.dlx", "a b\n").write("b.dlx.gz", gzip("a b\n")).write("c.CNF.GZ", gzip("1 2 0\n"));
    let digests = ["a.dlx", "b.dlx.gz"].map(|file| {
        folder.output(&format!("sweep --files {file} --out {file}.csv"), 0);
        folder.column(&format!("{file}.csv"), "instance_sha256")
    });
    assert_eq!(digests[0], digests[1]);
    folder.refuses("solve c.CNF.GZ", 1, "expected 'p cnf");
}

#[test]
fn text_that_starts_as_some_binary_format_does_is_still_text() {
    let folder = Folder::new();
    for name in ["BZ", "BZh", "BZh9", "BM", "MZ", "x^", "GIF", "ID3", "%PDF"] {
        folder.run_with_input("count -", format!("{name}\n{name}\n")).stdout("1\n");
    }
    folder.write("book", b"PK\x03\x04\x14\0\0\0").refuses("verify board queens book", 1, "a .zip file");
    folder.write("array", b"\x93NUMPY\x01\0v\0{}\n").refuses("count array", 1, "a .npy file");
    folder.write("old", b"]\0\0\x80\0\xff\xff").refuses("count old", 1, "a .lzma file");
}

#[test]
fn latin_1_is_read_in_titles_comments_and_marks() {
    let folder = Folder::new();
    folder.run_with_input("count -", &b"c Andr\xe9\np cnf 2 1\n1 2 0\n"[..]).stdout("3\n");
    for text in
        [&b"Probl\xe8me\n4\xd74\n2 4 1 3\n"[..], b"\xb7Q\xb7\xb7\n\xb7\xb7\xb7Q\nQ\xb7\xb7\xb7\n\xb7\xb7Q\xb7\n"]
    {
        folder.run_with_input("verify board queens -", text).code(0);
    }
}

#[test]
fn plain_bytes_are_never_written_under_a_packed_name() {
    let folder = Folder::new();
    for (command, name) in [
        ("solve queens 3 --proof", "x.lrat.xz"),
        ("encode queens 4 -o", "x.cnf.gz"),
        ("solve queens 4 -o", "x.BZ2"),
        ("sweep queens --n 4 --out", "x.csv.zst"),
    ] {
        folder.refuses(&format!("{command} {name}"), 2, "no compressed files");
        assert!(!folder.path(name).exists());
    }
}
