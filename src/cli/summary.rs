//! What the commands that search say about a finished run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::console::{Exit, print, print_to, warn};
use super::json::{self, Asked};
use crate::backend;
use crate::base::error::Result;
use crate::format::solution::Printable;
use crate::ledger::{Reason, Row};
use crate::question::{Evidence, Feature, Note, Request, Status, Vectors, describe_figures};
use crate::sweep::single::Finished;

#[derive(Serialize)]
pub(super) struct Json<'a> {
    #[serde(flatten)]
    asked: Asked,
    method: serde_json::Value,
    status: Status,
    reason: Reason,
    backend_used: &'a str,
    vectors: Option<Vectors>,
    evidence: Option<Evidence>,
    encoding_checked: Option<bool>,
    /// Whether the answer was only read from the ledger.
    replayed: bool,
    part: Option<u64>,
    parts: Option<u64>,
    split_id: Option<&'a str>,
    count: Option<String>,
    /// The optimum so far, or the number that `--queens best` has found.
    best: Option<u64>,
    solution: Option<Printable<'a>>,
    /// Those of each chosen option of an exact cover.
    items: Option<Vec<Vec<String>>>,
    nodes: Option<u64>,
    variables: Option<u64>,
    clauses: Option<u64>,
    details: BTreeMap<&'a str, u128>,
    cnf_sha256: Option<&'a str>,
    proof_sha256: Option<&'a str>,
    notes: Vec<String>,
    wall_s: f64,
    encode_s: f64,
    solve_s: f64,
    check_s: f64,
}

/// It shows the first cell of each kind as it was read, so that a file that counts from 0 is noticed.
pub(super) fn subject(request: &Request) -> String {
    let mut subject = format!("{}{}", request.subject(), if request.question.orbits { " (orbits)" } else { "" });
    let lists = request
        .question
        .puzzle()
        .into_iter()
        .flat_map(|it| [("given", &it.given), ("blocked", &it.blocked), ("wall", &it.walls)]);
    for (role, cells) in lists {
        match cells[..] {
            [] => {}
            [only] => subject += &format!(", {role} {only}"),
            [first, ..] => subject += &format!(", {role} {first} and {} more", cells.len() - 1),
        }
    }
    for (role, options) in [("given", request.outline.given), ("blocked", request.outline.blocked)] {
        if options > 0 {
            subject += &format!(", {options} {role}");
        }
    }
    subject
}

/// Such as `latin3d 12: unsat (layers, exhaustive)`.
pub(super) fn headline(finished: &Finished) -> String {
    let row = &finished.run.row;
    let part = row.part().map(|part| format!(", part {part}")).unwrap_or_default();
    let grounds = match row.reason {
        Reason::Done => row.grounds().map_or("no answer".into(), |grounds| grounds.to_string()),
        reason => reason.to_string(),
    };
    let best = row.best.map(|best| format!(" ({best})")).unwrap_or_default();
    format!("{}{best}{part}: {} ({}, {grounds})", subject(&row.request), row.status, row.answered_by())
}

/// The back end's own figures, if it has any.
pub(super) fn figures(finished: &Finished) -> Option<String> {
    let figures: Vec<_> = finished.run.row.figures().map(|(name, value)| (name.to_owned(), value)).collect();
    (!figures.is_empty()).then(|| describe_figures(&figures))
}

/// Writes the solution to `file` if there is one, and prints the JSON `object` or else `lines` and the solution.
pub(super) fn present(
    finished: &Finished,
    file: Option<&Path>,
    lines: Vec<String>,
    object: Option<impl Serialize>,
) -> Result<()> {
    let shown = finished.solution();
    let saved = file.zip(shown).map(|(path, shown)| print_to(Some(path), |out| Ok(shown.write_plain(out)?)));
    match object {
        Some(object) => json::print_value(&object),
        None => print(|out| {
            lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            // A solution that could not be saved is printed, so that the search is not lost.
            let to_print = shown.filter(|_| !matches!(saved, Some(Ok(()))));
            Ok(to_print.map_or(Ok(()), |shown| shown.write_readable(out))?)
        }),
    }?;
    saved.unwrap_or(Ok(()))
}

/// Tells a person how a count or a listing went, and gives its exit code.
pub(super) fn conclude(finished: &Finished) -> Exit {
    warn(headline(finished));
    figures(finished).into_iter().for_each(warn);
    exit(finished)
}

pub(super) fn exit(Finished { signal, run, .. }: &Finished) -> Exit {
    signal.map_or(if run.row.status == Status::Unknown { Exit::INCOMPLETE } else { Exit::SUCCESS }, Exit::signalled)
}

pub(super) fn json(finished: &Finished) -> Json<'_> {
    let (row, notes) = (&finished.run.row, &finished.run.notes);
    let Row { request, cost, .. } = row;
    let filled = |text| Some(text).filter(|text: &&str| !text.is_empty());
    Json {
        asked: Asked::of(&request.question),
        method: json::method(request, row.answered_by()),
        status: row.status,
        reason: row.reason,
        backend_used: row.answered_by(),
        vectors: backend::vectors_used(row.answered_by(), request),
        evidence: row.evidence,
        encoding_checked: row.grounds().and_then(|grounds| grounds.is_encoding_checked()),
        replayed: notes.iter().any(|note| matches!(note, Note::Replayed { .. })),
        part: row.part().map(|part| part.index),
        parts: row.part().map(|part| part.of),
        split_id: filled(&request.share.split_id),
        count: row.count.as_ref().map(ToString::to_string),
        best: row.best,
        solution: finished.solution(),
        items: finished
            .solution()
            .filter(|_| request.outline.features.contains(&Feature::DlxFiles))
            .map(|it| it.items()),
        nodes: cost.nodes,
        variables: cost.variables,
        clauses: cost.clauses,
        details: row.figures().collect(),
        cnf_sha256: filled(&row.cnf_sha256),
        proof_sha256: filled(&row.proof_sha256),
        notes: notes.iter().map(ToString::to_string).collect(),
        wall_s: cost.wall_s.unwrap_or(0.0),
        encode_s: cost.encode_s.unwrap_or(0.0),
        solve_s: cost.solve_s.unwrap_or(0.0),
        check_s: cost.check_s.unwrap_or(0.0),
    }
}
