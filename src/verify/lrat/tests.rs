//! Proofs that must pass, proofs that must fail, and random ones that must never refute a satisfiable formula.

use std::io::{BufReader, Read};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::checker::{Checker, Redundancy};
use super::{Summary, check};

/// All four clauses over two variables.
const SQUARE: &[&[i32]] = &[&[1, 2], &[1, -2], &[-1, 2], &[-1, -2]];
const SQUARE_PROOF: &str = "5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n";

fn run(formula: &[&[i32]], proof: impl AsRef<[u8]>) -> Result<Summary, String> {
    check(formula.iter().copied(), proof.as_ref()).map_err(|rejection| rejection.to_string())
}

#[track_caller]
fn assert_rejected(formula: &[&[i32]], proof: impl AsRef<[u8]>, words: &str) {
    let message = run(formula, proof).unwrap_err();
    assert!(message.contains(words), "{message}");
}

fn to_binary(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in text.lines() {
        let (tag, numbers) = match line.split_once(" d ") {
            Some((_, ids)) => (b'd', ids),
            None => (b'a', line),
        };
        bytes.push(tag);
        for number in numbers.split(' ').map(|word| word.parse::<i64>().unwrap()) {
            let mut code = 2 * number.unsigned_abs() + u64::from(number < 0);
            while code >= 0x80 {
                bytes.push(code as u8 | 0x80);
                code >>= 7;
            }
            bytes.push(code as u8);
        }
    }
    bytes
}

#[test]
fn text_and_binary_give_the_same_summary() {
    let expected = Summary { input_clauses: 4, lemmas: 2, rat_lemmas: 0, deletions: 2, peak_clauses: 5 };
    assert_eq!(run(SQUARE, SQUARE_PROOF), Ok(expected));
    assert_eq!(run(SQUARE, to_binary(SQUARE_PROOF)), Ok(expected));
}

#[test]
fn a_proof_may_arrive_one_byte_at_a_time() {
    struct Drip<'a>(&'a [u8]);
    impl Read for Drip<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    for proof in [SQUARE_PROOF.into(), to_binary(SQUARE_PROOF)] {
        let drip = BufReader::with_capacity(1, Drip(&proof));
        assert_eq!(check(SQUARE.iter().copied(), drip).unwrap().lemmas, 2);
    }
}

#[test]
fn layout_comments_empty_deletions_and_later_steps_change_nothing() {
    let proof = "\u{feff}c by hand\r\n\r\n4 d 0\r\n 5\t1  0 1 2 0 \r\n5 d 1 2 0\r\n\
                 6 0 5 3 4 0\r\n6 d 3 0";
    assert_eq!(run(SQUARE, proof), run(SQUARE, SQUARE_PROOF));
}

#[test]
fn every_cut_of_a_proof_is_rejected() {
    for proof in [SQUARE_PROOF.trim_end().into(), to_binary(SQUARE_PROOF)] {
        for length in 0..proof.len() {
            assert!(run(SQUARE, &proof[..length]).is_err(), "{length} bytes");
        }
    }
    assert_rejected(SQUARE, format!("{SQUARE_PROOF}6 d 3"), "line 4: the proof is cut");
}

#[test]
fn a_rejection_names_the_step_and_the_cause() {
    for (proof, words) in [
        ("5 0 0", "line 1: clause 5 does not follow: its hints end"),
        ("\n5 1 0 1 9 0", "line 2: clause 5 does not follow: hint 9 names no"),
        ("5 1 0 1 2 9 0", "hint 9 names no"),
        ("5 1 0 1 2 -9 0", "hint 9 names no"),
        ("5 1 0 5 0", "hint 5 names no"),
        ("4 d 2 0\n5 1 0 1 2 0", "hint 2 names no"),
        ("5 0 1 0", "hint 1 is neither"),
        ("4 1 0 1 2 0", "id 4 is already in use"),
        ("0 1 0 1 2 0", "must be positive"),
        ("5 1 0 1 2 0\n", "without deriving the empty clause"),
        ("1 0\n0\n", "DRAT"),
        ("hello", "line 1: expected a number, found 'h'"),
        ("5 1 0 1x 0", "found 'x'"),
        ("5 -0 0", "-0"),
        ("5 d -1 0", "negative id"),
        ("5 -2147483648 0 0", "above 2^31"),
        ("9223372036854775808 0 0", "too large"),
    ] {
        assert_rejected(SQUARE, proof, words);
    }
    assert_rejected(SQUARE, to_binary("5 1 0 1 2 0\n6 0 5 3 0"), "step 2 (byte 7)");
    assert_rejected(SQUARE, b"d\0x", "step 2 (byte 2): expected 'a' or 'd'");
    assert_rejected(SQUARE, [b"a".as_slice(), &[0xFF; 9], &[2]].concat(), "too large");
}

#[test]
fn huge_ids_and_variables_cost_nothing() {
    let (id, variable) = (i64::MAX, i32::MAX);
    let proof = format!("{id} 1 0 1 2 0\n7 -{variable} 0 0\n6 0 {id} 3 4 0");
    assert_eq!(run(SQUARE, &proof).unwrap().rat_lemmas, 1);
    assert_eq!(run(SQUARE, to_binary(&proof)), run(SQUARE, &proof));
}

#[test]
fn repeated_literals_count_once_and_tautologies_imply_nothing() {
    assert!(run(&[&[1, 1], &[-1, -1]], "3 0 1 2 0").is_ok());
    assert_rejected(&[&[1, -1], &[-1]], "3 0 1 2 0", "hint 1 is neither");
    assert_rejected(&[&[1]], "2 2 -2 0 0\n3 0 1 2 0", "hint 2 is neither");
}

#[test]
fn a_formula_with_the_empty_clause_needs_no_step_but_takes_no_false_one() {
    let formula: &[&[i32]] = &[&[1], &[]];
    assert_eq!(run(formula, "").unwrap().lemmas, 0);
    assert_eq!(run(formula, "3 0 2 0").unwrap().lemmas, 1);
    assert_rejected(formula, "3 0 1 0", "without a conflict");
    assert_rejected(&[], "", "without deriving");
}

#[test]
fn a_rat_step_needs_every_case() {
    let rest = "\n6 0 5 3 4 0";
    let summary = run(SQUARE, format!("5 1 0 -4 1 -3 2 1 0{rest}"));
    assert!(summary.is_err(), "clause 4 and hint 1 do not conflict");
    let summary = run(SQUARE, format!("5 1 0 -4 2 -3 1 0{rest}")).unwrap();
    assert_eq!(summary.rat_lemmas, 1);
    for (step, words) in [
        ("5 1 0 -3 1 0", "no RAT case for clause 4"),
        ("5 1 0 -3 1 -3 1 0", "no RAT case for clause 4"),
        ("5 1 0 -3 1 -4 0", "RAT case 4 end without"),
        ("5 1 0 -1 -3 1 -4 2 0", "case 1 does not hold"),
        ("5 0 -3 1 -4 2 0", "without a conflict"),
    ] {
        assert_rejected(SQUARE, format!("{step}{rest}"), words);
    }
}

#[test]
fn a_new_variable_may_be_defined_but_not_both_ways() {
    let definition = "5 3 -1 -2 0 0\n6 -3 1 0 0\n7 -3 2 0 -5 0\n";
    let proof = format!("{definition}8 1 0 1 2 0\n9 0 8 3 4 0");
    assert_eq!(run(SQUARE, proof).unwrap().rat_lemmas, 3);
    assert_rejected(&[&[1]], "2 2 0 0\n3 -2 0 0\n4 0 2 3 0", "case for clause 2");
    assert_rejected(&[&[1]], "2 2 0 0\n2 d 2 0\n3 -2 0 0\n4 0 2 3 0", "hint 2 names no");
}

/// The invariant that soundness rests on, against a truth table.
#[test]
fn no_accepted_lemma_makes_satisfiable_clauses_unsatisfiable() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let random_clause = |rng: &mut ChaCha8Rng| -> Vec<i32> {
        (0..rng.random_range(0..=3)).map(|_| rng.random_range(1..=4) * [1, -1][rng.random_range(0..2)]).collect()
    };
    let models = |clauses: &[Option<Vec<i32>>]| {
        let holds = |bits: u32, l: i32| (bits >> (l.abs() - 1) & 1 == 1) == (l > 0);
        let satisfies = |bits, clause: &Vec<i32>| clause.iter().any(|&l| holds(bits, l));
        (0..16).filter(|&bits| clauses.iter().flatten().all(|c| satisfies(bits, c))).count()
    };
    let mut rat_lemmas_that_lost_models = 0;
    for _ in 0..2000 {
        let mut checker = Checker::default();
        let mut live = vec![None; 10];
        for id in 1..5 {
            let clause = random_clause(&mut rng);
            checker.assume(id, &clause);
            live[id as usize] = Some(clause);
        }
        for _ in 0..200 {
            let id = rng.random_range(1..10);
            if rng.random_ratio(1, 20) {
                assert_eq!(checker.delete(id), live[id as usize].take().is_some());
                continue;
            }
            let lemma = random_clause(&mut rng);
            let hints: Vec<i64> = (0..rng.random_range(0..5))
                .map(|_| rng.random_range(1..10) * [1, 1, -1][rng.random_range(0..3)])
                .collect();
            if let Ok(rule) = checker.derive(id, &lemma, &hints) {
                let before = models(&live);
                live[id as usize] = Some(lemma);
                let after = models(&live);
                assert_eq!(before == 0, after == 0, "{live:?}");
                assert!(rule == Redundancy::Rat || before == after, "{live:?}");
                rat_lemmas_that_lost_models += usize::from(after < before);
            }
        }
    }
    assert!(rat_lemmas_that_lost_models > 1000);
}
