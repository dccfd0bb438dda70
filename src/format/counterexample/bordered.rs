//! A cube by its blocks and its listed queens.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::{Entry, VERSION};
use crate::base::error::Error;
use crate::format::entries::{read_entries, required};
use crate::verify::counterexample::bordered::Certificate;

const NAME: &str = "bordered-cube";

impl fmt::Display for Certificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { order, fibre, base, offset, plane, blocks, default, queens } = self;
        let spaced = |[first, second, third]: &[u32; 3]| format!("{first} {second} {third}");
        writeln!(f, "{NAME} version: {VERSION}")?;
        writeln!(f, "order: {order}\nfibre: {fibre}\nbase: {base}\noffset: {offset}\nplane: {}", spaced(plane))?;
        for ([x0, y0], block) in blocks {
            writeln!(f, "block {x0} {y0}: {}", spaced(block))?;
        }
        writeln!(f, "default: {}", spaced(default))?;
        queens.iter().try_for_each(|queen| writeln!(f, "queen {}", spaced(queen)))
    }
}

impl FromStr for Certificate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut order, mut fibre, mut base, mut offset) = (None, None, None, None);
        let (mut plane, mut default) = (None, None);
        let (mut blocks, mut queens) = (BTreeMap::new(), Vec::new());
        read_entries(text, NAME, VERSION, |line| {
            let entry = Entry::of(line);
            match entry.name {
                "order" => entry.fill(&mut order, "order: n"),
                "fibre" => entry.fill(&mut fibre, "fibre: p"),
                "base" => entry.fill(&mut base, "base: m"),
                "offset" => entry.fill(&mut offset, "offset: o"),
                "plane" => entry.fill(&mut plane, "plane: A B C"),
                "default" => entry.fill(&mut default, "default: a b c"),
                "block" => {
                    let (place, block) = entry.numbers("block x0 y0: a b c")?;
                    entry.is_first(blocks.insert(place, block))
                }
                "queen" => entry.numbers("queen x y z").map(|(queen, [])| queens.push(queen)),
                _ => entry.unknown(),
            }
        })?;
        let ([order], [fibre]) = (required(order, "order")?, required(fibre, "fibre")?);
        let ([base], [offset]) = (required(base, "base")?, required(offset, "offset")?);
        let (plane, default) = (required(plane, "plane")?, required(default, "default")?);
        Ok(Self { order, fibre, base, offset, plane, blocks, default, queens })
    }
}
