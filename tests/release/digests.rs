//! The digests that ledgers hold: of instances, and of the files that `encode` writes.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{copy_of, pins};

#[test]
fn an_instance_keeps_its_digest() {
    let folder = copy_of("inputs");
    for (number, (arguments, digest)) in pins(include_str!("instances.txt")).into_iter().enumerate() {
        let input = folder.read("colours.dlx").replace('\n', "\r\n");
        folder.run_with_input(&format!("sweep {arguments} --out {number}.csv"), input).code(0);
        assert_eq!(folder.column(&format!("{number}.csv"), "instance_sha256"), [digest], "{arguments}");
    }
}

#[test]
fn an_encoding_keeps_its_bytes() {
    let folder = copy_of("inputs");
    for (arguments, start) in pins(include_str!("encodings.txt")) {
        let digest = Sha256::digest(folder.output(&format!("encode {arguments}"), 0));
        assert_eq!(format!("{:02x}", digest[..8].iter().format("")), start, "{arguments}");
    }
}

#[test]
fn a_certified_answer_names_the_cnf_that_encode_writes() {
    let folder = copy_of("inputs");
    for arguments in ["slater 6", "queens 6 --given corner.txt", "latin3d 4 --implied on", "toroidal 6 --amo product"] {
        let digest = Sha256::digest(folder.output(&format!("encode {arguments}"), 0));
        let answer = folder.json(&format!("solve {arguments} --certify"), 20);
        assert_eq!(answer["cnf_sha256"], format!("{:02x}", digest.iter().format("")), "{arguments}");
    }
}
