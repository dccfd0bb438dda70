//! A comparison as tables, and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::{Clock, Comparison, Entrant, InstanceTimings, Score, Timing};
use crate::model::encode::Amo;
use crate::question::Mode;
use crate::report::table::{Column, Table, cell, seconds};

const LEGEND: &str = "PAR-2 is the mean time, with twice the limit for an unsolved run. Median, min and max are the \
                      same mean over each instance's median, fastest and slowest run.";

const GRID_LEGEND: &str = "The best of each row is marked. A dash is unsolved, and a blank was not run.";

#[derive(Serialize)]
struct NamedScore<'a> {
    backend: &'a str,
    encoding: Option<Amo>,
    options: &'a str,
    #[serde(flatten)]
    score: &'a Score,
}

#[derive(Serialize)]
struct Json<'a> {
    title: &'a str,
    problem: Option<String>,
    mode: Mode,
    clock: Clock,
    instances: usize,
    limit_s: Option<f64>,
    scores: Vec<NamedScore<'a>>,
    virtual_best: Option<&'a Score>,
    notes: &'a [String],
}

fn naming_columns() -> [Column; 3] {
    ["back end", "encoding", "options"].map(Column::text)
}

fn naming_cells(entrant: &Entrant) -> [String; 3] {
    [entrant.backend.clone(), cell(entrant.encoding), entrant.options.clone()]
}

impl Comparison {
    fn score_row(&self, score: &Score) -> Vec<String> {
        let names = self.entrants.get(score.entrant).map(naming_cells);
        let mut row = Vec::from(names.unwrap_or_else(|| ["virtual best", "", ""].map(String::from)));
        row.extend([score.runs, score.solved].map(|count| count.to_string()));
        row.extend([score.par2_s, score.median_s, score.min_s, score.max_s].map(seconds));
        row.push(cell(self.virtual_best.as_ref().map(|_| score.best_on)));
        row
    }

    /// `None` if no instance is shared.
    pub(crate) fn score_table(&self) -> Option<Table> {
        let mut columns = Vec::from(naming_columns());
        columns.extend(["runs", "solved"].map(Column::number));
        let time = |heading| Column { unit: Some(self.clock.short_unit()), ..Column::number(heading) };
        columns.extend(["PAR-2", "median", "min", "max"].map(time));
        columns.push(Column::number("best on"));
        let rows = self.virtual_best.iter().chain(&self.scores).map(|score| self.score_row(score)).collect_vec();
        let table = Table::new(format!("scores-{}", self.name), format!("Scores: {}", self.title), columns, rows);
        self.is_scored().then(|| table.with_notes(self.notes.iter().cloned().chain([LEGEND.into()])))
    }

    fn median_row(&self, instance: &InstanceTimings, entrant: usize, timing: &Timing) -> Vec<String> {
        let time = |time: f64| if time.is_finite() { seconds(time) } else { "unsolved".into() };
        let mut row = vec![cell(instance.n), instance.label.clone()];
        row.extend(naming_cells(&self.entrants[entrant]));
        row.extend([timing.runs(), timing.solved_by(f64::INFINITY)].map(|count| count.to_string()));
        row.extend([timing.median(), timing.fastest(), timing.slowest()].map(time));
        row.push(if instance.is_shared { "" } else { "not scored" }.into());
        row
    }

    /// The medians of n against entrant, with the best of each row in bold.
    fn grid(&self) -> Table {
        let ranking = self.ranking().collect_vec();
        let mut columns = vec![Column::number("n"), Column::text("instance")];
        columns.extend(ranking.iter().map(|&entrant| Column::number(&self.entrants[entrant].label())));
        let title = format!("Median {}: {}", self.clock.unit(), self.title);
        let mut table = Table::new(format!("medians-{}", self.name), title, columns, Vec::new());
        for instance in &self.instances {
            let median = |entrant| instance.timings.get(entrant).filter(|it| it.is_measured).map(Timing::median);
            let medians = ranking.iter().map(median).collect_vec();
            let best = medians.iter().flatten().copied().reduce(f64::min).filter(|it| it.is_finite()).map(seconds);
            let time = |median: f64| if median.is_finite() { seconds(median) } else { "-".into() };
            let mut row = vec![cell(instance.n), instance.label.clone()];
            row.extend(medians.into_iter().map(|median| cell(median.map(time))));
            let winners = (2..row.len()).filter(|&place| ranking.len() > 1 && Some(&row[place]) == best.as_ref());
            table.bold.extend(winners.map(|place| (table.rows.len(), place)));
            table.rows.push(row);
        }
        table.with_notes([GRID_LEGEND.into()])
    }

    /// Every time as it was measured, before any limit. `None` across problems, where it would repeat the others.
    pub(crate) fn median_table(&self) -> Option<Table> {
        self.family.as_ref()?;
        let mut columns = vec![Column::number("n"), Column::text("instance")];
        columns.extend(naming_columns());
        columns.extend(["runs", "solved", "median", "min", "max"].map(Column::number));
        columns.push(Column::text("notes"));
        let mut rows = Vec::new();
        for instance in &self.instances {
            let measured = instance.timings.iter().filter(|(_, timing)| timing.is_measured);
            rows.extend(measured.map(|(&entrant, timing)| self.median_row(instance, entrant, timing)));
        }
        let (initial, rest) = self.clock.unit().split_at(1);
        let title = format!("{}{rest} on each instance: {}", initial.to_uppercase(), self.title);
        Some(Table::new(format!("medians-{}", self.name), title, columns, rows).printed_as(self.grid()))
    }

    pub(crate) fn json(&self) -> impl Serialize {
        let scores = self.scores.iter().map(|score| {
            let Entrant { backend, encoding, options } = &self.entrants[score.entrant];
            NamedScore { backend, encoding: *encoding, options, score }
        });
        Json {
            title: &self.title,
            problem: self.family.as_ref().map(ToString::to_string),
            mode: self.mode,
            clock: self.clock,
            instances: self.shared().count(),
            limit_s: self.is_scored().then_some(self.limit_s),
            scores: scores.collect(),
            virtual_best: self.virtual_best.as_ref(),
            notes: &self.notes,
        }
    }
}
