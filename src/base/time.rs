//! Lengths of time, as people write them.

use jiff::{Span, SpanRelativeTo, Unit};

use super::error::{Error, Result};

/// Reads `90`, `30s`, `1h30m`, `2 days`, `24:00:00` or Slurm's `2-12:00:00`, in seconds.
pub(crate) fn parse(word: &str) -> Result<f64> {
    let word = word.trim();
    let span = if word.contains(':') { word.replacen('-', "d ", 1) } else { word.into() };
    let with_units = || span.parse::<Span>().ok()?.total((Unit::Second, SpanRelativeTo::days_are_24_hours())).ok();
    match word.parse().ok().or_else(with_units) {
        Some(seconds) if f64::is_finite(seconds) && seconds > 0.0 => Ok(seconds),
        None if word.matches(':').count() == 1 => {
            Err(Error::usage(format!("{word} could be hours or minutes; write 00:{word:0>5} or {word}:00")))
        }
        _ => Err(Error::usage("it must be a number of seconds above 0, or a time such as 90m, 1h30m or 24:00:00")),
    }
}

/// To about two digits, in a unit that suits it.
pub(crate) fn format(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..360_000.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// As `01:30:00`.
pub(crate) fn clock(seconds: f64) -> String {
    let seconds = seconds as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_time_gives_the_same_seconds() {
        for text in ["5400", "5.4e3", "5400s", "90m", "90 min", "1.5h", "1h30m", "01:30:00", "1:30:00", "0-01:30:00"] {
            assert_eq!(parse(text).ok(), Some(5400.0), "{text}");
        }
        assert_eq!(
            [parse("2d").unwrap(), parse("2-00:00:00").unwrap(), parse("24:00:00").unwrap()],
            [172_800.0, 172_800.0, 86_400.0]
        );
        for text in ["", "0", "-5m", "1:30", "inf", "1 month", "soon"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
