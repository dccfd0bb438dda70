//! Files for other programs and for people, and the way back from a solver's model.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use crate::base::error::{Error, Result};
use crate::format::instance::{self, ReadAs};
use crate::format::{dimacs, output};
use crate::question::Solution;
use crate::search;

/// Writes a file as the command does. It is whole or not there, and replaces no ledger and no read-only file.
pub fn write_file(path: impl AsRef<Path>, content: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    output::write_file(path.as_ref(), content)
}

/// The board of a model of `cnf`, which is the text that [`write_dimacs`](crate::write_dimacs) gave, with any further
/// clauses. It fails unless the model satisfies them all.
pub fn decode(cnf: &str, true_variables: &[u32]) -> Result<Solution> {
    let formula = instance::parse(cnf.as_bytes(), Path::new(""), Some(ReadAs::Dimacs))?;
    let true_variables = true_variables.iter().copied().sorted_unstable().dedup().collect_vec();
    let board = dimacs::cells::board(cnf, &true_variables)?;
    search::verify(&formula, &Solution::TrueVariables(true_variables))
        .map_err(|fault| Error::failed(format!("the literals are no model of it: {fault}")))?;
    Ok(board)
}

/// Draws a board, a pairing, a cube or a tiling, in the format that the file's extension names.
///
/// `view` is one of those of `klarner draw`. A board may have any number of pieces that meet its goal.
#[cfg(feature = "report")]
pub fn draw(
    instance: &crate::question::Instance,
    solution: &Solution,
    path: impl AsRef<Path>,
    view: Option<&str>,
    title: Option<&str>,
) -> Result<()> {
    use crate::draw::{Figure, draw_tiling};
    use crate::question::InstanceKind;

    let (path, view) = (path.as_ref(), view.map(str::parse).transpose()?);
    match (&instance.kind, solution) {
        (InstanceKind::Puzzle(puzzle), Solution::Cells(_) | Solution::Armies { .. }) => {
            Figure { puzzle, armies: &solution.armies(), title }.save(view, path)
        }
        (InstanceKind::Cover(model), Solution::Options(chosen)) if view.is_none() => {
            search::verify(instance, solution)?;
            draw_tiling(model, chosen, title.unwrap_or("an exact cover"), path)
        }
        _ => Err(Error::usage(format!("{instance} has no such picture"))),
    }
}
