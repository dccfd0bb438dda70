//! Which instances share a table.

use std::fmt;

use itertools::Itertools;

use super::table::shortened;
use crate::format::output::{slug, slug_as};
use crate::ledger::{Provenance, Row};
use crate::problem::{Problem, Puzzle};
use crate::question::{InstanceId, Question, cell_list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// A problem or a variant, with any imposed symmetry and number of queens.
    Plain,
    /// A problem with given or blocked cells, walls or unequal sides.
    Cells,
    /// Users' files under one name, with an n for each.
    Files,
    /// All users' files that have no n, whatever their names.
    LooseFiles,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Family {
    pub(super) kind: Kind,
    /// Without its n and its cells. It puts the built-in problems first. A file has none, whatever it is called.
    puzzle: Option<Puzzle>,
    pub(super) name: String,
    pub(super) orbits: bool,
    /// Whether its boards have walls or sides of their own.
    has_shapes: bool,
}

impl Family {
    pub(super) fn of(question: &Question) -> Self {
        let kind = match &question.instance {
            InstanceId::Puzzle(puzzle) if !puzzle.is_one_of_many() => Kind::Plain,
            InstanceId::Puzzle(_) => Kind::Cells,
            InstanceId::File(file) if file.n.is_some() => Kind::Files,
            InstanceId::File(_) => Kind::LooseFiles,
        };
        let name = if kind == Kind::LooseFiles { "" } else { question.name() };
        Self {
            kind,
            puzzle: question.puzzle().map(|it| Puzzle {
                n: 0,
                sides: None,
                walls: Vec::new(),
                given: Vec::new(),
                blocked: Vec::new(),
                ..it.clone()
            }),
            name: name.into(),
            orbits: question.orbits,
            has_shapes: question.puzzle().is_some_and(|puzzle| puzzle.sides.is_some() || !puzzle.walls.is_empty()),
        }
    }

    /// The built-in problem, if this is one as it stands.
    pub(super) fn plain_problem(&self) -> Option<Problem> {
        self.puzzle.as_ref().filter(|puzzle| self.kind == Kind::Plain && puzzle.is_plain())?.rules.built_in()
    }

    /// Its name, with all that tells it from other families of its kind.
    fn full_name(&self) -> String {
        let Some(puzzle) = &self.puzzle else { return self.name.clone() };
        let mark = puzzle.rules.mark().map(|mark| format!(" {mark}")).unwrap_or_default();
        format!("{}{mark}{}", puzzle.rules, puzzle.conditions())
    }

    /// What its files are named after. No other family has the same.
    pub(super) fn stem(&self) -> String {
        let name = self.full_name();
        // Signs are what tell one map from another.
        let signed = name.split_once(" invariant under ").map(|(rest, maps)| {
            slug_as(&format!("{rest} fixed by {}", maps.replace('-', " minus ").replace('+', " plus ")), &name)
        });
        // These need no digest: no shipped name holds a goal's, and the name of any other variant has its mark.
        let has_only_goal = self.puzzle.as_ref().is_some_and(|it| name == format!("{} {}", it.rules, it.goal));
        let name = if has_only_goal { name.replace(' ', "-") } else { name };
        let name = signed.unwrap_or_else(|| slug(&name));
        let stem = match self.kind {
            Kind::Plain => name,
            Kind::Cells if self.has_shapes => name + "_shapes",
            Kind::Cells => name + "_cells",
            Kind::Files => slug(&self.name) + "_files",
            Kind::LooseFiles => "files_without_n".into(),
        };
        stem + if self.orbits { "_orbits" } else { "" }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Plain => f.write_str(&self.full_name()),
            Kind::Cells if self.has_shapes => write!(f, "{} with walls or unequal sides", self.full_name()),
            Kind::Cells => write!(f, "{} with given or blocked cells", self.full_name()),
            Kind::Files => write!(f, "{} (files)", self.name),
            Kind::LooseFiles => f.write_str("files without an n"),
        }?;
        f.write_str(if self.orbits { " up to symmetry" } else { "" })
    }
}

/// Its sides if they are unequal, and a digest if it has any cells of its own.
pub(super) fn sides_and_mark(question: &Question, puzzle: &Puzzle) -> String {
    let mark = question.mark().filter(|_| puzzle.has_cells() || !puzzle.walls.is_empty());
    puzzle.sides.map(|sides| sides.to_string()).into_iter().chain(mark).join(" ")
}

/// What tells the instance of these rows from others of its family and n. Empty for a plain problem.
pub(super) fn instance_label<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    // The rows of a puzzle all give the same label. Those of a file may have read it from different paths.
    rows.dedup_by(|first, _| first.question().puzzle().is_some()).map(row_label).min().unwrap_or_default()
}

fn row_label(row: &Row) -> String {
    let (question, Provenance { file, cell_files, .. }) = (row.question(), &row.provenance);
    let (sources, mark) = match question.puzzle() {
        Some(puzzle) => {
            let lists = [("given ", &puzzle.given), ("blocked ", &puzzle.blocked), ("walls ", &puzzle.walls)];
            (lists.map(|(lead, cells)| (lead.to_owned(), cell_list(cells))).to_vec(), sides_and_mark(question, puzzle))
        }
        None => {
            // A file without an n has no table of its own, so this is the only place for the name that the user gave it.
            let has_own_name = question.n().is_none() && !file.contains(question.name());
            let name = if has_own_name { format!("{}: ", question.name()) } else { String::new() };
            (vec![(name, file.clone()), (String::new(), cell_files.clone())], question.mark().unwrap_or_default())
        }
    };
    let named = sources.iter().filter(|(_, text)| !text.is_empty());
    format!("{} {mark}", named.map(|(lead, text)| format!("{lead}{}", shortened(text, 48))).join(", ")).trim().into()
}
