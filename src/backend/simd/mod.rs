//! Vector instructions, chosen at run time.
//!
//! `lanes` are as wide as the processor's registers. A `vector` is 512 bits everywhere, for tables laid out that way.

pub(super) mod batches;
pub(super) mod lanes;
pub(super) mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

use itertools::Itertools;

use crate::base::error::{Error, Result};
use crate::question::Vectors;

const VARIABLE: &str = "KLARNER_VECTORS";

/// The set that is in force, or why there is none.
pub(crate) fn vectors(asked: Option<Vectors>) -> Result<Vectors> {
    Cpu::chosen(asked).map(Cpu::vectors)
}

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub(super) fn ones(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word: u64 = word.into();
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Extension),
}

impl Cpu {
    /// Every set that can run here, the fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectors = x86::Extension::detect().map(Self::X86);
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = std::iter::empty();
        vectors.chain([Self::Portable])
    }

    /// The set that is asked for, or else that of [`VARIABLE`], or else the fastest.
    pub fn chosen(asked: Option<Vectors>) -> Result<Self> {
        static WORD: LazyLock<String> =
            LazyLock::new(|| std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().trim().into());
        match asked {
            Some(asked) => Self::among(Self::all(), asked),
            None if WORD.is_empty() => Ok(Self::best()),
            None => {
                WORD.parse().and_then(|asked| Self::among(Self::all(), asked)).map_err(|error| error.within(VARIABLE))
            }
        }
    }

    fn among(all: impl Iterator<Item = Self>, asked: Vectors) -> Result<Self> {
        let all: Vec<Self> = all.collect();
        all.iter().copied().find(|cpu| cpu.vectors() == asked).ok_or_else(|| {
            Error::usage(format!(
                "this CPU cannot run the {asked} code, only {}",
                all.iter().map(|cpu| cpu.vectors()).dedup().join(" or ")
            ))
        })
    }

    fn vectors(self) -> Vectors {
        match self {
            Self::Portable => Vectors::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::X86(extension) => match extension.level() {
                x86::Level::Avx2 => Vectors::Avx2,
                x86::Level::EarlyAvx512 | x86::Level::FullAvx512 => Vectors::Avx512,
            },
        }
    }

    pub fn best() -> Self {
        Self::all().next().unwrap_or(Self::Portable)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_set_that_the_processor_lacks_is_refused_by_name() {
        let error = Cpu::among([Cpu::Portable].into_iter(), Vectors::Avx2).unwrap_err();
        assert_eq!(error.to_string(), "this CPU cannot run the avx2 code, only portable");
        Cpu::all().for_each(|cpu| assert_eq!(vectors(Some(cpu.vectors())).unwrap(), cpu.vectors()));
    }

    /// Records what one kind of lanes makes of [`WORDS`], for each operation that both traits have.
    #[derive(Clone, Copy)]
    struct SharedOperations;

    const WORDS: [u32; 16] = [0, 1, 2, 3, 0, 255, 256, 1 << 30, 1 << 31, u32::MAX, 7, 0, 0x5555_5555, 12, 99, 1];
    const KEPT: u16 = 0b1011_0010_1110_0101;

    impl lanes::Kernel for SharedOperations {
        type Output = [Vec<u32>; 7];

        fn run<V: lanes::Lanes>(self) -> Self::Output {
            let (mut results, mut room, other) = (Self::Output::default(), [0; 16], V::splat(12));
            for first in (0..16).step_by(V::WIDTH) {
                let (words, kept) = (V::load(&WORDS[first..]), u32::from(KEPT) >> first & ((1 << V::WIDTH) - 1));
                let (up, down) = (words.shift_up(V::splat(3)), words.shift_down(V::splat(3)));
                let chosen = V::select(words.equals(V::splat(0)), other, words.min(V::splat(200)));
                let vectors = [words.plus(other), words.without(other), up, down, words.count_ones(), chosen];
                for (result, vector) in results.iter_mut().zip(vectors) {
                    vector.store(&mut room);
                    result.extend(&room[..V::WIDTH]);
                }
                words.store_compressed(V::compression(kept), &mut room);
                results[6].extend(&room[..kept.count_ones() as usize]);
            }
            results
        }
    }

    impl vector::Kernel for SharedOperations {
        type Output = [Vec<u32>; 7];

        fn run<V: vector::Vector>(self) -> Self::Output {
            let (words, mut room, other) = (V::load(&WORDS), [0; 16], V::splat(12));
            let (up, down) = (words.shift_up(3), words.shift_down(3));
            let chosen = V::select(words.equals(V::splat(0)), other, words.min(V::splat(200)));
            words.store_compressed(KEPT, &mut room);
            let vectors =
                [words.plus(other), words.without(other), up, down, words.count_ones(), chosen, V::load(&room)];
            let mut results = vectors.map(|vector| vector.words().to_vec());
            results[6].truncate(KEPT.count_ones() as usize);
            results
        }
    }

    /// It also names the sets that no test can run here, past the capture of output.
    #[test]
    fn both_kinds_of_vector_do_what_plain_words_do_on_every_set() {
        let each = |operation: fn(u32) -> u32| WORDS.map(operation).to_vec();
        let expected = [
            each(|word| word.wrapping_add(12)),
            each(|word| word & !12),
            each(|word| word << 3),
            each(|word| word >> 3),
            each(u32::count_ones),
            each(|word| if word == 0 { 12 } else { word.min(200) }),
            (0..16).filter(|lane| KEPT >> lane & 1 == 1).map(|lane| WORDS[lane]).collect(),
        ];
        for cpu in Cpu::all() {
            assert_eq!(cpu.run_on_lanes(SharedOperations), expected, "{cpu:?}");
            assert_eq!(cpu.run_on_vectors(SharedOperations), expected, "{cpu:?}");
        }
        for name in ["AVX2", "early AVX-512", "full AVX-512"].iter().skip(Cpu::all().count() - 1) {
            writeln!(std::io::stderr(), "NOT TESTED: the engines' {name} code, which this processor cannot run")
                .unwrap();
        }
    }
}
