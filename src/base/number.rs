//! Whole numbers: as people type them and read them, and their gcd.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::error::{Error, Result};

/// Reads 1000000, 1,000,000, 1_000_000, 1e6 or 10^6. One too large to hold is cut down, and then meets a limit.
pub(crate) fn size(text: &str) -> Result<u64> {
    let power = |base: u64, exponent| Some(base.saturating_pow(digits(exponent)?.try_into().unwrap_or(u32::MAX)));
    let read = || match (text.split_once(['e', 'E']), text.split_once('^')) {
        (Some((factor, exponent)), _) => Some(digits(factor)?.saturating_mul(power(10, exponent)?)),
        (_, Some((base, exponent))) => power(digits(base)?, exponent),
        _ if text.split(',').skip(1).all(|group| group.len() == 3) => digits(&text.replace([',', '_'], "")),
        _ => None,
    };
    read().ok_or_else(|| Error::usage("expected a whole number, such as 1000, 1e9 or 10^18"))
}

pub(crate) fn positive_size(text: &str) -> Result<u64> {
    Some(size(text)?).filter(|&size| size > 0).ok_or_else(|| Error::usage("it must be at least 1"))
}

/// A reader of the sizes in `range`.
pub(crate) fn size_in(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64> + Clone {
    let outside = Error::usage(format!("it must be from {} to {}", range.start(), range.end()));
    move |text| Some(size(text)?).filter(|size| range.contains(size)).ok_or_else(|| outside.clone())
}

/// "1 run", "2 runs".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn digits(text: &str) -> Option<u64> {
    (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().unwrap_or(u64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_size_gives_the_same_number() {
        for text in ["1000000", "1,000,000", "1_000_000", "1e6", "10E5", "10^6", "1000^2"] {
            assert_eq!(size(text).unwrap(), 1_000_000, "{text}");
        }
        for text in ["1e30", "2^64", "99999999999999999999999"] {
            assert_eq!(size(text).unwrap(), u64::MAX, "{text}");
        }
        for text in ["", "-1", "1.5", "1,5", "e6", "1e", "1e-3", "ten"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
