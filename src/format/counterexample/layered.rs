//! A cube of order 7q, by its layers: the format of release 0.1.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::{Entry, VERSION};
use crate::base::error::Error;
use crate::format::entries::{read_entries, required};
use crate::verify::counterexample::layered::{Certificate, Piece};

pub(super) const NAME: &str = "cube-counterexample";

impl FromStr for Certificate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut prime, mut classes, mut shift) = (None, None, None);
        let (mut pieces, mut layers) = (BTreeMap::new(), BTreeMap::new());
        read_entries(text, NAME, VERSION, |line| {
            let entry = Entry::of(line);
            match entry.name {
                "prime" => entry.fill(&mut prime, "prime: q"),
                "classes" => entry.fill(&mut classes, "classes: M"),
                "shift" => entry.fill(&mut shift, "shift: y0 f0"),
                "piece" => {
                    let ([a, c], [residue, slope]) = entry.numbers("piece A C: B S")?;
                    entry.is_first(pieces.insert((a, c), Piece { residue, slope }))
                }
                "layer" => {
                    let ([y], [f]) = entry.numbers("layer Y: F")?;
                    entry.is_first(layers.insert(y, f))
                }
                _ => entry.unknown(),
            }
        })?;
        let ([prime], [classes]) = (required(prime, "prime")?, required(classes, "classes")?);
        let [y0, f0] = required(shift, "shift")?;
        Ok(Self { prime, classes, shift: (y0, f0), pieces, layers })
    }
}
