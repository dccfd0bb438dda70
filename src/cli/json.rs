//! What `--json` prints: one value on standard output, whether the command succeeds or fails.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::console::{print, print_line};
use crate::base::error::{Error, ErrorKind, Result};
use crate::format::listing::write_json_line;
use crate::ledger::estimates::{self, Pool};
use crate::ledger::optima::Optimum;
use crate::ledger::totals::{Answer, Unfinished};
use crate::problem::{Goal, Puzzle};
use crate::question::{Estimate, Grounds, Part, Question, Request, Status, Switch};

/// Set once a command has printed its value, so that a later failure does not print a second.
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);

pub(super) fn print_value(value: &impl Serialize) -> Result<()> {
    HAS_PRINTED.store(true, Ordering::Relaxed);
    print(|out| Ok(write_json_line(value, out)?))
}

/// A list that may be too long to hold.
pub(super) fn print_list(values: impl Iterator<Item: Serialize>) -> Result<()> {
    HAS_PRINTED.store(true, Ordering::Relaxed);
    print(|out| {
        serde_json::Serializer::new(&mut *out).collect_seq(values).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}

/// What a check that has passed prints: its `figures` or its `text`.
pub(super) fn print_valid(as_json: bool, figures: &impl Serialize, text: impl std::fmt::Display) -> Result<()> {
    #[derive(Serialize)]
    struct Valid<T> {
        valid: bool,
        #[serde(flatten)]
        figures: T,
    }
    if as_json { print_value(&Valid { valid: true, figures }) } else { print_line(text) }
}

/// For a check, `valid` is false if it failed, and null if it could not be made.
pub(super) fn print_failure(error: &Error, is_check: bool) {
    let mut object = json!({ "error": error.to_string() });
    if is_check {
        object["valid"] = json!((error.kind() == ErrorKind::Failed).then_some(false));
    }
    if !HAS_PRINTED.load(Ordering::Relaxed) {
        let _ = print_value(&object);
    }
}

/// All that decides what an answer means.
#[derive(Serialize)]
pub(super) struct Asked {
    problem: Option<String>,
    n: Option<u32>,
    rules: Option<String>,
    given: usize,
    blocked: usize,
    invariant: Vec<String>,
    queens: Option<u32>,
    sides: Option<Vec<u32>>,
    walls: usize,
    goal: Option<Goal>,
    orbits: bool,
}

impl Asked {
    pub(super) fn of(question: &Question) -> Self {
        let puzzle = question.puzzle();
        Self {
            problem: puzzle.map(|puzzle| puzzle.rules.name().into()),
            n: question.n(),
            rules: puzzle.and_then(|puzzle| Some(puzzle.rules.variant()?.line())),
            given: puzzle.map_or(0, |puzzle| puzzle.given.len()),
            blocked: puzzle.map_or(0, |puzzle| puzzle.blocked.len()),
            invariant: puzzle.iter().flat_map(|puzzle| &puzzle.invariant).map(ToString::to_string).collect(),
            queens: puzzle.and_then(Puzzle::asked_pieces),
            sides: puzzle.filter(|puzzle| puzzle.is_shaped()).map(|puzzle| puzzle.region().sides.into()),
            walls: puzzle.map_or(0, |puzzle| puzzle.walls.len()),
            goal: puzzle.map(|puzzle| puzzle.goal),
            orbits: question.orbits,
        }
    }
}

/// How it was searched. A switch is null if the back end that ran did not follow it.
pub(super) fn method(request: &Request, backend_used: &str) -> Value {
    let in_force = |&switch: &Switch| {
        let setting = crate::backend::effect(backend_used, switch, request).and_then(|it| switch.in_force(request, it));
        (switch.name(), setting.map(|setting| setting.to_string()))
    };
    let switches: BTreeMap<_, _> = Switch::ALL.iter().map(in_force).collect();
    let Request { mode, method, .. } = request;
    json!({ "mode": mode, "backend": method.backend, "solver": method.solver, "certify": method.certify, "switches": switches })
}

/// `fields`, with those that say which question they are about.
fn about(question: &Question, fields: Value) -> Value {
    let mut object = json!(Asked::of(question));
    (object["name"], object["instance_sha256"]) = (json!(question.name()), json!(question.digest()));
    fields.as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    object
}

pub(super) fn answer(answer: &Answer) -> Value {
    let unfinished = |Unfinished { split_id, share, cpu_s, missing }: &Unfinished| json!({ "split_id": split_id, "share": share, "cpu_s": cpu_s, "missing": Part::ranges(missing.iter().copied()) });
    let details: BTreeMap<_, _> = answer.figures.iter().map(|(name, value)| (name, value.to_string())).collect();
    let fields = json!({
        "status": answer.status,
        "count": answer.count.as_ref().map(ToString::to_string),
        "evidence": answer.grounds.map(|grounds| grounds.evidence),
        "encoding_checked": answer.grounds.and_then(Grounds::is_encoding_checked),
        "backend_used": answer.backend,
        "details": details,
        "cpu_s": answer.cpu_s,
        "unfinished": answer.unfinished.iter().map(unfinished).collect::<Vec<_>>(),
    });
    about(&answer.question, fields)
}

/// An estimate never goes by the name `count`, even where it is exact.
#[derive(Serialize)]
pub(super) struct Estimated {
    status: Status,
    log10: Option<f64>,
    log10_low: Option<f64>,
    log10_high: Option<f64>,
    estimate: Option<String>,
    exact: Option<String>,
    relative_error: Option<f64>,
    /// Why there is no interval.
    doubt: Option<String>,
    runs: u64,
}

impl Estimated {
    pub(super) fn of(estimate: Option<&Estimate>) -> Self {
        let rounded = |number: Option<f64>| number.map(|number| (number * 1e10).round() / 1e10);
        let (tally, (low, high)) = (estimate.and_then(Estimate::tally), estimate.and_then(Estimate::interval).unzip());
        Self {
            status: estimate.map_or(Status::Unknown, Estimate::status),
            log10: rounded(estimate.and_then(Estimate::log10)),
            log10_low: rounded(low),
            log10_high: rounded(high),
            estimate: estimate.and_then(|estimate| estimate.figures()[0].clone()),
            exact: estimate.and_then(Estimate::exact).map(ToString::to_string),
            relative_error: rounded(tally.and_then(|tally| tally.error())),
            doubt: estimates::doubt(estimate),
            runs: tally.map_or(0, |tally| tally.runs),
        }
    }
}

pub(super) fn pool(pool: &Pool) -> Value {
    about(&pool.question, json!(Estimated::of(pool.estimate.as_ref())))
}

pub(super) fn optimum(optimum: &Optimum) -> Value {
    let Optimum { question, best, bound, grounds, .. } = optimum;
    let fields = json!({
        "best": best,
        "bound": bound,
        "optimal": optimum.is_optimal(),
        "impossible": optimum.is_impossible,
        "evidence": grounds.map(|grounds| grounds.evidence),
        "encoding_checked": grounds.and_then(Grounds::is_encoding_checked),
    });
    about(question, fields)
}
