//! From ledgers to tables, comparisons and plots. Nothing here searches.
//!
//! The bytes depend on the set of rows alone: not on their order, the ledgers' paths, the date, or the build that
//! writes the report.

mod about;
mod answers;
mod bfiles;
pub(crate) mod compare;
mod estimates;
mod family;
mod filter;
mod folder;
mod known;
mod ledgers;
mod optima;
mod plot;
pub(crate) mod render;
mod table;

use self::compare::{Comparison, Scoring};
pub(crate) use self::filter::Filter;
pub(crate) use self::folder::{Forms, PAGE, write};
pub(crate) use self::known::KnownFile;
pub(crate) use self::ledgers::Ledgers;
pub(crate) use self::plot::Versus;
use self::plot::{Plot, Styles};
use self::table::Table;
pub(crate) use self::table::ranges;
use crate::base::error::Result;

/// One part of a section. The page shows it, and most also become files of their own.
enum Block {
    Table(Table),
    /// A table that is for looking things up, so the page folds it away under its printed form.
    Appendix(Table),
    Plot(Plot),
    /// These two say again what the page shows, so it folds them away, and a paper leaves them out.
    SpareTable(Table),
    SparePlot(Plot),
    BFile {
        name: String,
        terms: String,
    },
    Note(String),
    Alarm(String),
}

struct Section {
    title: String,
    blocks: Vec<Block>,
}

pub(crate) struct Report {
    sections: Vec<Section>,
    /// What the user should be told about the report.
    pub notes: Vec<crate::question::Note>,
}

fn timings(comparison: &Comparison, styles: &Styles, versus: &[Versus]) -> Section {
    let mut blocks: Vec<Block> = match comparison.score_table() {
        Some(table) => vec![Block::Table(table)],
        None => comparison.notes.iter().cloned().map(Block::Note).collect(),
    };
    blocks.extend(comparison.pair_table().map(Block::Table));
    let (spare, shown): (Vec<_>, Vec<_>) =
        plot::all(comparison, styles, versus).into_iter().partition(|block| matches!(block, Block::SparePlot(_)));
    blocks.extend(shown);
    blocks.extend(comparison.median_table().map(Block::Appendix));
    blocks.extend(comparison.formula_table().map(Block::Table));
    blocks.extend(spare);
    Section { title: format!("Timings: {}", comparison.title), blocks }
}

impl Report {
    /// Without `rules`, the report has the answers and no timings. If back ends meet as rivals, the timings come first.
    pub(crate) fn new(ledgers: &Ledgers, rules: Option<&Scoring>, versus: &[Versus]) -> Result<Self> {
        let mut notes = Vec::new();
        let comparisons = rules.map(|rules| compare::all(ledgers, rules, &mut notes)).transpose()?.unwrap_or_default();
        versus.iter().try_for_each(|pair| pair.check(&comparisons))?;
        let (styles, is_comparison) = (Styles::new(&comparisons), comparisons.iter().any(Comparison::has_rivals));
        let timings = comparisons.iter().map(|comparison| timings(comparison, &styles, versus)).collect();
        let mut answers = answers::sections(&ledgers.findings, is_comparison);
        answers.extend(optima::sections(&ledgers.optima));
        answers.extend(estimates::sections(&ledgers.estimates, &ledgers.findings));
        let (first, last) = about::sections(ledgers, answers::alarms(&ledgers.findings), is_comparison);
        let middle = if is_comparison { [timings, answers] } else { [answers, timings] };
        Ok(Self { sections: [first].into_iter().chain(middle.into_iter().flatten()).chain(last).collect(), notes })
    }
}
