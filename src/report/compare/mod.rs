//! Sets back ends against each other, on the whole instances that all of them ran.

mod entrant;
mod limit;
mod omissions;
mod pairs;
mod rules;
mod score;
mod statistics;
mod sums;
mod tables;
mod timing;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

pub(super) use self::entrant::Entrant;
use self::entrant::{Options, Sorter};
pub(crate) use self::rules::{Clock, Mixed, NotRun, Scoring};
pub(super) use self::score::Score;
pub(super) use self::timing::Timing;
use super::family::{Family, instance_label};
use super::ledgers::{Ledgers, Setup, solver_note};
use crate::backend;
use crate::base::digest;
use crate::base::error::{Error, Result};
use crate::base::number::counted;
use crate::job;
use crate::ledger::Row;
use crate::question::{Limits, Method, Mode, Note, Question, Request, Setting, Switch};

/// One instance, and how those that ran it fared.
pub(super) struct InstanceTimings {
    pub n: Option<u32>,
    pub label: String,
    /// By the entrant's place in the comparison.
    pub timings: BTreeMap<usize, Timing>,
    /// Whether all entrants ran it.
    pub is_shared: bool,
}

pub(crate) struct Comparison {
    /// The stem of its files.
    pub(super) name: String,
    pub title: String,
    /// `None` for a comparison across problems.
    pub(super) family: Option<Family>,
    pub(super) mode: Mode,
    /// False for one of constructions and local searches.
    pub(super) is_complete: bool,
    pub(super) clock: Clock,
    pub(super) entrants: Vec<Entrant>,
    pub(super) instances: Vec<InstanceTimings>,
    /// What the shared instances are scored at.
    pub(super) limit_s: f64,
    /// One for each entrant, the best first. There are none if no instance is shared.
    pub(super) scores: Vec<Score>,
    pub(super) virtual_best: Option<Score>,
    /// What was scored, and what was left out.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
struct Run<'a> {
    row: &'a Row,
    setup: &'a Setup,
    /// Whether the row stands for all parts of a split search.
    is_sum: bool,
}

type RowsByEntrant<'a> = BTreeMap<usize, Vec<&'a Row>>;

/// The runs that meet in one comparison.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contest<'a> {
    /// Set where builds and machines are kept apart.
    setup: Option<&'a Setup>,
    mode: Mode,
    /// Those that can only find a solution would seem to lose wherever there is none.
    is_incomplete: bool,
    family: Option<Family>,
}

impl Contest<'_> {
    fn name_and_title(&self) -> (String, String) {
        let (stem, title) = match &self.family {
            Some(family) => (family.stem(), family.to_string()),
            None => ("all_problems".into(), "all problems".into()),
        };
        let (suffix, means) =
            if self.is_incomplete { ("-incomplete", " by construction or local search") } else { ("", "") };
        let (name, title) = (format!("{stem}-{}{suffix}", self.mode), format!("{} {title}{means}", self.mode));
        match self.setup {
            Some(setup) => (format!("{name}-{:.8}", digest::of_bytes(setup.to_string())), format!("{title}, {setup}")),
            None => (name, title),
        }
    }
}

/// What each switch is set to on one thread, if nothing is asked of it.
fn usual_settings(certify: bool) -> [Setting; Switch::ALL.len()] {
    let (method, limits) = (Method { certify, ..Method::default() }, Limits { threads: Some(1), ..Limits::default() });
    Switch::settings(&Request { method, limits, ..Request::default() })
}

/// The switches that were asked to be other than `usual`, and that the row's back end did not follow.
fn idle_switches(row: &Row, usual: [Setting; Switch::ALL.len()]) -> impl Iterator<Item = Switch> {
    let is_idle = move |&switch: &Switch| {
        let asked = row.asked[switch as usize];
        asked != usual[switch as usize]
            && job::effect(row, switch).is_some_and(|it| switch.in_force(&row.request, it) != Some(asked))
    };
    Switch::ALL.iter().copied().filter(is_idle)
}

/// The entrants to score. If no instance has a run of all, these are the ones that have the most runs in common.
fn largest_contest<'a>(mut entrants: BTreeMap<Options<'a>, Vec<&'a Row>>) -> BTreeMap<Options<'a>, Vec<&'a Row>> {
    if entrants.len() == 1 {
        return entrants;
    }
    let mut ran: HashMap<&Question, BTreeSet<usize>> = HashMap::default();
    for (entrant, rows) in entrants.values().enumerate() {
        rows.iter().for_each(|row| _ = ran.entry(row.question()).or_default().insert(entrant));
    }
    let fields: BTreeSet<&BTreeSet<usize>> = ran.values().filter(|field| field.len() > 1).collect();
    let runs = |field: &&BTreeSet<usize>| field.len() * ran.values().filter(|other| other.is_superset(field)).count();
    if fields.iter().all(|field| field.len() < entrants.len())
        && let Some(field) = fields.into_iter().max_by_key(runs)
    {
        let mut places = 0..;
        entrants.retain(|_, _| places.next().is_some_and(|place| field.contains(&place)));
    }
    entrants
}

/// A sentence for each switch that was asked for and did nothing, whatever its values were.
fn idle_notes(rows: &[&Row]) -> Vec<String> {
    let mut backends: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let usual = [false, true].map(usual_settings);
    for row in rows {
        for switch in idle_switches(row, usual[usize::from(row.request.method.certify)]) {
            backends.entry(switch.name()).or_default().insert(row.backend());
        }
    }
    backends
        .iter()
        .map(|(switch, names)| format!("--{switch} has no effect on {} here.", names.iter().join(", ")))
        .collect()
}

impl Comparison {
    /// `None` if no run is a timed attempt.
    fn new(contest: &Contest, runs: &[Run], rules: &Scoring) -> Result<Option<Self>> {
        let unread: BTreeSet<&str> =
            runs.iter().filter(|run| rules.lacks_reading(run.row)).map(|run| run.row.backend()).collect();
        let is_scored = |run: &Run| rules.is_attempt(run.row) && !unread.contains(run.row.backend());
        let attempts = runs.iter().copied().filter(is_scored).collect_vec();
        let sorter = Sorter::new(attempts.iter().copied(), rules.mixed);
        let mut by_options: HashMap<Options, Vec<&Row>> = HashMap::default();
        attempts.iter().for_each(|&run| by_options.entry(sorter.options(run)).or_default().push(run.row));
        let by_options = BTreeMap::from_iter(by_options);
        let all = by_options.keys().cloned().collect_vec();
        let (options, entered): (Vec<_>, Vec<_>) = largest_contest(by_options).into_iter().unzip();
        let left_out = entrant::name_all(&all).into_iter().zip(&all).filter(|(_, it)| !options.contains(it));
        let left_out = left_out.map(|(entrant, _)| entrant.label()).join("; ");
        if options.is_empty() {
            return Ok(None);
        }
        let mut by_instance: HashMap<&Question, RowsByEntrant> = HashMap::default();
        for (entrant, rows) in entered.into_iter().enumerate() {
            for row in rows {
                by_instance.entry(row.question()).or_default().entry(entrant).or_default().push(row);
            }
        }
        let by_instance = by_instance.into_iter().sorted_by_cached_key(|&(question, _)| (question.n(), question));
        let by_instance = by_instance.map(|(_, rows)| rows).collect_vec();
        let shared = by_instance.iter().filter(|rows| rows.len() == options.len()).collect_vec();
        let scored = shared.iter().flat_map(|rows| rows.values().flatten().copied()).collect_vec();
        let setups: BTreeSet<&Setup> = attempts.iter().map(|run| run.setup).dedup().collect();
        let is_pooled = setups.len() > 1 && rules.mixed == Mixed::Pool;
        let (name, title) = contest.name_and_title();
        // A plot carries no notes, so the title must say it too.
        let title = title + if is_pooled { " (pooled)" } else { "" };
        let (limit_s, mut notes) = limit::choose(&scored, shared.len(), rules).map_err(|error| error.within(&title))?;

        let instance = |rows: &RowsByEntrant| InstanceTimings {
            n: rows.values().flatten().find_map(|row| row.question().n()),
            label: instance_label(rows.values().flatten().copied()),
            timings: rows.iter().map(|(&entrant, rows)| (entrant, Timing::of(rows, rules.clock))).collect(),
            is_shared: rows.len() == options.len(),
        };
        let instances = by_instance.iter().map(instance).collect_vec();
        let (scores, virtual_best) = score::rank(&instances, options.len(), limit_s, rules.clock.floor());
        let (family, mode, entrants) = (contest.family.clone(), contest.mode, entrant::name_all(&options));
        notes.extend(
            (!left_out.is_empty()).then(|| format!("Not scored, for want of an instance in common: {left_out}.")),
        );
        notes.extend(idle_notes(&scored));
        let sums = attempts.iter().filter(|run| run.is_sum).count();
        notes.extend((sums > 0).then(|| format!("Summed over their parts: {}.", counted(sums, "run"))));
        notes.extend(omissions::note(runs, &attempts, &instances, &entrants, rules));
        notes.push(format!("{} {}.", if is_pooled { "Pooled from" } else { "Timed with" }, setups.iter().join("; ")));
        notes.extend(solver_note(attempts.iter().map(|run| run.row)));
        let (clock, is_complete) = (rules.clock, !contest.is_incomplete);
        Ok(Some(Self {
            name,
            title,
            family,
            mode,
            is_complete,
            clock,
            entrants,
            instances,
            limit_s,
            scores,
            virtual_best,
            notes,
        }))
    }

    pub(crate) fn is_scored(&self) -> bool {
        !self.scores.is_empty()
    }

    /// Whether it sets any entrant against another.
    pub(super) fn has_rivals(&self) -> bool {
        self.scores.len() > 1
    }

    /// The places of all entrants, the best first.
    pub(super) fn ranking(&self) -> impl Iterator<Item = usize> {
        self.scores.iter().map(|score| score.entrant).chain(0..self.entrants.len()).unique()
    }

    pub(super) fn shared(&self) -> impl Iterator<Item = &InstanceTimings> {
        self.instances.iter().filter(|instance| instance.is_shared)
    }
}

/// The runs of those entrants that ran every one of several problems, if they are at least two.
fn across_problems<'a>(problems: &[&Vec<Run<'a>>], rules: &Scoring) -> Option<Vec<Run<'a>>> {
    let sorter = Sorter::new(problems.iter().copied().flatten().copied(), rules.mixed);
    let entrants = |runs: &[Run<'a>]| -> HashSet<Options<'a>> {
        runs.iter().filter(|run| rules.is_attempt(run.row)).map(|&run| sorter.options(run)).collect()
    };
    let everywhere = problems.iter().map(|runs| entrants(runs)).reduce(|a, b| &a & &b)?;
    let runs = problems.iter().copied().flatten().copied();
    let runs = runs.filter(|&run| everywhere.contains(&sorter.options(run)));
    (problems.len() > 1 && everywhere.len() > 1).then(|| runs.collect())
}

/// One comparison for each problem and mode, and one across the problems.
pub(crate) fn all(ledgers: &Ledgers, rules: &Scoring, notes: &mut Vec<Note>) -> Result<Vec<Comparison>> {
    let rows = ledgers.runs.iter().map(|(setup, rows)| (setup, sums::of(rows))).collect_vec();
    let runs = rows.iter().flat_map(|(setup, (kept, sums))| {
        let rows = kept.iter().map(|&row| (row, false)).chain(sums.iter().map(|row| (row, true)));
        rows.map(|(row, is_sum)| Run { row, setup, is_sum })
    });
    let runs = rules.choose(runs.filter(|run| run.row.request.mode.answers()).collect())?;
    let repeats = ledgers.repeats;
    notes.extend((repeats > 0).then_some(Note::RepeatsTimedOnce { dropped: repeats }));
    let setups = runs.iter().filter(|run| rules.is_attempt(run.row)).map(|run| run.setup).dedup().unique().count();
    let apart = setups > 1 && rules.mixed == Mixed::Apart;
    let on_no_machine = ledgers.runs.iter().find(|(setup, _)| setup.cpu.is_empty()).and_then(|(_, rows)| rows.first());
    let names_a_machine = ledgers.runs.keys().any(|setup| !setup.cpu.is_empty());
    if let Some(row) = on_no_machine.filter(|_| rules.mixed != Mixed::Pool && names_a_machine) {
        return Err(Error::input(format!("{}: column cpu is empty; fill it in, or pass --mixed pool", row.label())));
    }
    notes.extend(apart.then_some(Note::ComparedApart { setups }));
    let mut contests: BTreeMap<Contest, Vec<Run>> = BTreeMap::new();
    for run in runs {
        let (family, is_incomplete) = (Some(Family::of(run.row.question())), !backend::is_complete(run.row.backend()));
        contests
            .entry(Contest { setup: apart.then_some(run.setup), mode: run.row.request.mode, is_incomplete, family })
            .or_default()
            .push(run);
    }
    let mut comparisons = Vec::new();
    for ((setup, mode, is_incomplete), contests) in
        &contests.iter().chunk_by(|(it, _)| (it.setup, it.mode, it.is_incomplete))
    {
        let mut problems = Vec::new();
        for (contest, runs) in contests {
            let Some(comparison) = Comparison::new(contest, runs, rules)? else { continue };
            comparisons.push(comparison);
            problems.push(runs);
        }
        if let Some(runs) = across_problems(&problems, rules) {
            comparisons.extend(Comparison::new(&Contest { setup, mode, is_incomplete, family: None }, &runs, rules)?);
        }
    }
    Ok(comparisons)
}
