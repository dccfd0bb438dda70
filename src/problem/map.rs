//! The maps that `--invariant` imposes: affine maps of the coordinates, counted from 0 and reduced mod n.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Cell, MAX_DIMENSIONS};
use crate::base::error::{Error, Result};

const AXES: [char; MAX_DIMENSIONS] = ['x', 'y', 'z', 'w', 'v', 'u'];
/// Keeps every sum of products within 64 bits.
const LARGEST_NUMBER: i64 = 1_000_000_000;

/// The image of one coordinate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Image {
    /// One for each axis.
    pub factors: Vec<i64>,
    pub offset: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Map(pub Vec<Image>);

impl Image {
    /// Reads a sum such as `2x-y+1`.
    fn parse(text: &str, axes: &[char]) -> std::result::Result<Self, String> {
        let mut image = Self { factors: vec![0; axes.len()], offset: 0 };
        let mut has_n = false;
        let signed = text.trim().replace('-', "+-");
        for term in signed.strip_prefix('+').unwrap_or(&signed).split('+').map(str::trim) {
            let (sign, unsigned) = term.strip_prefix('-').map_or((1, term), |rest| (-1, rest.trim()));
            let (digits, letter) = unsigned.split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count());
            let letter = letter.trim().strip_prefix('*').filter(|_| !digits.is_empty()).unwrap_or(letter).trim();
            let axis = axes.iter().position(|axis| letter == axis.to_string());
            let sum = match (axis, letter) {
                (Some(axis), _) => &mut image.factors[axis],
                (None, "n") => {
                    has_n = true;
                    continue;
                }
                (None, "") if unsigned.ends_with(|c: char| c.is_ascii_digit()) => &mut image.offset,
                _ if unsigned.is_empty() => return Err(format!("'{text}' lacks a term")),
                _ => {
                    return Err(format!(
                        "the term '{term}' is no number, nor a multiple of {}",
                        axes.iter().join(" or ")
                    ));
                }
            };
            let number = if digits.is_empty() { Some(1) } else { digits.parse::<i32>().ok().map(i64::from) };
            let added = number.map(|number| *sum + sign * number).filter(|added| added.abs() <= LARGEST_NUMBER);
            *sum = added.ok_or_else(|| format!("the term '{term}' is past the limit of {LARGEST_NUMBER}"))?;
        }
        if has_n && image.offset == 1 && image.factors.iter().filter(|&&factor| factor != 0).eq(&[-1]) {
            let advice = "but a map counts from 0; write -x for the mirror, or 1-x for this very map";
            return Err(format!("'{}' is a mirror when counted from 1, {advice}", text.trim()));
        }
        // A bare -x is the mirror, n - 1 - x.
        if axes.iter().any(|axis| text.replace(' ', "") == format!("-{axis}")) {
            image.offset = -1;
        }
        Ok(image)
    }
}

impl Map {
    /// Reads a map such as `y,-x` or `half-turn`, for a board of this many dimensions.
    pub(crate) fn parse(text: &str, dimensions: usize) -> Result<Self> {
        let axes = &AXES[..dimensions];
        let text = text.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let tidy = text.to_lowercase().replace(['\u{2010}', '\u{2011}', '\u{2013}', '\u{2212}'], "-");
        let bare = tidy.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&tidy).trim();
        let turn = |plane: &str| [plane.into()].into_iter().chain(axes[2..].iter().map(char::to_string)).join(",");
        let images = match bare {
            "half-turn" => turn("-x,-y"),
            "quarter-turn" => turn("y,-x"),
            _ => bare.into(),
        };
        let parsed = match images.split(',').count() {
            found if found == dimensions => images.split(',').map(|image| Image::parse(image, axes)).try_collect(),
            found => Err(format!(
                "it has {found} images, but needs one for each of {}; or name half-turn or quarter-turn",
                axes.iter().join(", ")
            )),
        };
        parsed.map(Self).map_err(|fault| Error::usage(format!("the map '{text}': {fault}")))
    }

    /// Refuses a map that sends two cells to one. It does if its determinant has a factor in common with n.
    pub(crate) fn check_bijection(&self, n: u32) -> Result<()> {
        let modulus = i64::from(n);
        let reduced = |image: &Image| image.factors.iter().map(|factor| factor.rem_euclid(modulus)).collect_vec();
        let determinant = determinant(&self.0.iter().map(reduced).collect_vec(), modulus);
        match (2..=modulus).find(|factor| modulus % factor == 0 && determinant % factor == 0) {
            Some(factor) => Err(Error::usage(format!(
                "the map {self} is no bijection for n = {n}: {factor} divides both n and its determinant"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn apply(&self, n: u32, cell: Cell) -> Cell {
        let point = cell.coordinates();
        Cell::at(self.0.iter().map(|Image { factors, offset }| {
            let sum: i64 = factors.iter().zip(point).map(|(factor, place)| factor * i64::from(place - 1)).sum();
            (sum + offset).rem_euclid(n.into()) as u32 + 1
        }))
    }
}

/// By expansion along the first row.
fn determinant(rows: &[Vec<i64>], modulus: i64) -> i64 {
    let Some((first, rest)) = rows.split_first() else { return 1 };
    let minor = |column: usize| rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect_vec();
    let term = |column: usize| first[column] * determinant(&minor(column), modulus) % modulus;
    (0..first.len()).rev().fold(0, |later, column| term(column) - later).rem_euclid(modulus)
}

impl fmt::Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(&factor, axis): (&i64, char)| match factor {
            0 => String::new(),
            1 => format!("+{axis}"),
            -1 => format!("-{axis}"),
            _ => format!("{factor:+}{axis}"),
        };
        let terms: String = self.factors.iter().zip(AXES).map(term).collect();
        let looks_like_mirror = terms.len() == 2 && terms.starts_with('-');
        let is_bare = !terms.is_empty() && self.offset == if looks_like_mirror { -1 } else { 0 };
        let sum = if is_bare { terms } else { format!("{terms}{:+}", self.offset) };
        f.write_str(sum.trim_start_matches('+'))
    }
}

/// In brackets, so that several can stand in a row and no spreadsheet takes one for a formula.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.0.iter().format(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_map_has_one_text_that_reads_back() {
        for (typed, text) in [
            ("Half-Turn", "(-x,-y,z)"),
            ("quarter-turn", "(y,-x,z)"),
            ("( n - 1 - x , \u{2212}y, +z )", "(-x,-y,z)"),
            ("-x,\u{a0}\u{2013}\u{2009}y\u{202f},\tz", "(-x,-y,z)"),
            ("1-x,n-y,z", "(-x+1,-y+0,z)"),
            ("-x+0,-1y,1+2*z", "(-x+0,-y+0,2z+1)"),
            ("y+x-3,x-y+x,0", "(x+y-3,2x-y,0)"),
        ] {
            let map = Map::parse(typed, 3).unwrap();
            assert_eq!(map.to_string(), text);
            assert_eq!(Map::parse(text, 3).unwrap(), map);
        }
    }

    #[test]
    fn a_mirror_that_counts_from_1_is_refused() {
        for typed in ["n+1-x,y", "y, n - x + 1"] {
            assert!(Map::parse(typed, 2).unwrap_err().to_string().contains("counts from 0"));
        }
    }
}
