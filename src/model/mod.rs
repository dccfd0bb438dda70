//! Exact cover with secondary items, colours and multiplicities: the one form that every finite problem takes.

mod build;
mod choices;
mod cnf;
pub(crate) mod encode;
mod goal;
mod quota;
mod quotient;
mod residual;
mod shuffle;
mod size;
pub(crate) mod split;

pub(crate) use build::{Extras, build};
pub(crate) use cnf::Cnf;
pub(crate) use residual::{Remainder, Residual};
pub(crate) use size::Size;

use bstr::BString;
use serde::{Deserialize, Serialize};

use crate::base::ragged::Ragged;

/// One item of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub item: u32,
    /// 0 for none. Options may share a secondary item if they give it the same colour.
    pub colour: u32,
}

impl Entry {
    pub(crate) fn plain(item: u32) -> Self {
        Self { item, colour: 0 }
    }
}

/// How often the chosen options must hold an item, in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub least: u32,
    pub most: u32,
}

impl Bounds {
    pub(crate) const ONCE: Self = Self::exactly(1);

    pub(crate) const fn exactly(times: u32) -> Self {
        Self { least: times, most: times }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.least == self.most
    }
}

/// Choose options so that each primary item is used within its bounds, and each secondary item at most once or in one
/// colour.
///
/// Every option holds a primary item. Only secondary items have colours. An option holds no item twice, except that in
/// a model with `bounds` it may hold a primary item several times in a row: that is its *weight* on the item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Model {
    /// The names of the items, the primary ones first.
    pub items: Vec<BString>,
    /// How many items are primary.
    pub primary: usize,
    /// The multiplicity of each primary item. It is empty in a plain model, where each is used exactly once.
    pub bounds: Vec<Bounds>,
    pub options: Ragged<Entry>,
    /// The name of colour c is at c − 1.
    pub colours: Vec<BString>,
    /// The places, from 0 and in order, of the options that its file had and the model lacks.
    pub dropped: Vec<u32>,
    /// The cost of each option. It is empty if the file gives none.
    pub costs: Vec<u64>,
    /// How many of the first items are not the file's. Each stands for a given option, which alone holds it.
    pub given: usize,
    /// How many of the `dropped` options the user has blocked.
    pub blocked: usize,
}

impl Model {
    /// The place of an option in its file, which is how a solution names it.
    pub(crate) fn place_of(&self, option: u32) -> u32 {
        let mut place = option;
        loop {
            match option + self.dropped.partition_point(|&dropped| dropped <= place) as u32 {
                next if next == place => return place,
                next => place = next,
            }
        }
    }

    /// The number of the option at this place in the file, unless it was dropped or there is none.
    pub(crate) fn number_at(&self, place: u32) -> Option<usize> {
        Some(place as usize - self.dropped.binary_search(&place).err()?).filter(|&option| option < self.options.len())
    }

    pub(crate) fn option_at(&self, place: u32) -> Option<&[Entry]> {
        self.number_at(place).map(|option| &self.options[option])
    }

    pub(crate) fn cost_of(&self, option: usize) -> u64 {
        self.costs.get(option).copied().unwrap_or(0)
    }

    pub(crate) fn has_multiplicities(&self) -> bool {
        !self.bounds.is_empty()
    }

    /// For a secondary item, the options of one colour count as one.
    pub(crate) fn bounds_of(&self, item: usize) -> Bounds {
        self.bounds.get(item).copied().unwrap_or(Bounds { least: u32::from(item < self.primary), most: 1 })
    }

    pub(crate) fn has_colours(&self) -> bool {
        self.options.values().iter().any(|entry| entry.colour != 0)
    }

    /// For each item, the options that hold it, each with the colour that it gives.
    pub(crate) fn columns(&self) -> Vec<Vec<(u32, u32)>> {
        let mut columns = vec![Vec::new(); self.items.len()];
        for (option, entries) in (0..).zip(self.options.iter()) {
            for entry in entries {
                columns[entry.item as usize].push((option, entry.colour));
            }
        }
        columns
    }
}
