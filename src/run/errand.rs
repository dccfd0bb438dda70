//! What a worker does with its order.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use super::protocol::{Errand, News, Opened, Order, Reply};
use crate::backend::{self, Task};
use crate::base::digest;
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::format::output::{slug, write_file};
use crate::format::solution::{Portable, Shown};
use crate::ledger::SOLUTIONS;
use crate::question::{Gain, Instance, Mode, Outline, Solution};
use crate::search::{self, Event};

type Tell<'a> = dyn Fn(News) -> ControlFlow<()> + Sync + 'a;

/// Names the file by its content, so that runs and shards can share a folder. Returns its path from there.
pub(super) fn save(folder: &Path, instance: &Instance, solution: &Solution) -> Result<String> {
    let mut text = Vec::new();
    Shown { instance, solution, projected: false }.write_plain(&mut text)?;
    let stem = instance.puzzle().map_or("file".into(), |puzzle| format!("{}-{}", slug(puzzle.rules.name()), puzzle.n));
    let name = format!("{SOLUTIONS}/{stem}-{}.txt", &digest::of_bytes(&text)[..16]);
    write_file(&folder.join(&name), |out| Ok(out.write_all(&text)?))?;
    Ok(name)
}

/// If `cube` is against the conjecture, gives the note that says where it is. Unless it is `saved`, it goes to
/// the current folder.
pub(super) fn keep_counterexample(instance: &Instance, cube: &Solution, saved: Option<PathBuf>) -> Option<String> {
    let puzzle = instance.puzzle().filter(|puzzle| puzzle.is_conjectured_impossible())?;
    cube.cells().filter(|cells| cells.len() == puzzle.pieces() as usize)?;
    let write = |path: PathBuf| {
        write_file(&path, |out| Ok(Shown { instance, solution: cube, projected: false }.write_plain(out)?))
            .map(|()| path)
    };
    let place =
        match saved.map_or_else(|| write(format!("counterexample-{}-{}.txt", puzzle.rules, puzzle.n).into()), Ok) {
            Ok(path) => format!("is saved in {}", path.display()),
            Err(error) => format!("could not be saved ({error}): {}", cube.cells()?.iter().format(" ")),
        };
    Some(format!("COUNTEREXAMPLE: a verified solution of {puzzle} {place}"))
}

fn record(folder: Option<&Path>, instance: &Instance, solution: &Solution, tell: &Tell) -> Result<()> {
    let saved = folder.map(|folder| save(folder, instance, solution)).transpose();
    let name = saved.as_ref().ok().and_then(Option::as_ref);
    let note = keep_counterexample(instance, solution, folder.zip(name).map(|(folder, name)| folder.join(name)));
    let mut news = name.cloned().map(News::Saved).into_iter().chain(note.map(News::Note));
    let _ = news.try_for_each(tell);
    saved.map(drop)
}

fn search(order: &Order, watch: &Arc<Watch>, tell: &Tell) -> Result<Reply> {
    let (start, folder) = (Instant::now(), order.errand.folder());
    let instance = order.input.load()?;
    let (load_s, shows) = (start.elapsed().as_secs_f64(), matches!(order.errand, Errand::Show));
    if shows {
        let notes = instance.notes.iter().map(ToString::to_string).map(News::Note);
        let _ = notes.chain([News::Loaded(instance.puzzle().cloned(), Outline::of(&instance))]).try_for_each(tell);
    }
    let found = |solution| News::Found(Portable::new(&instance, solution, order.request.mode == Mode::List));
    let mut kept = Ok(());
    let mut outcome = search::run_watched(&instance, &order.request, watch, &mut |event| match event {
        Event::Trying { backend, split_id } => tell(News::Trying { backend, split_id }),
        Event::Note(note) => tell(News::Note(note)),
        Event::Found(solution) => tell(found(solution)),
        Event::Gain(gain) => {
            if let Gain::Board(board) = &gain {
                keep_counterexample(&instance, board, None).map(News::Note).map(tell);
            }
            tell(News::Gain(gain))
        }
        Event::Cube(cube) => {
            kept = record(folder, &instance, &cube, tell);
            ControlFlow::Continue(())
        }
    })?;
    match outcome.solution.take() {
        Some(solution) => {
            if !shows {
                record(folder, &instance, &solution, tell)?;
            }
            if !matches!(order.errand, Errand::Record(_)) {
                let _ = tell(found(solution));
            }
        }
        // A count is worth its row even without its cube.
        None => outcome.notes.extend(kept.err().map(|error| error.to_string())),
    }
    outcome.stats.encode_s += load_s;
    outcome.notes.extend(instance.notes.iter().map(ToString::to_string).collect::<Vec<_>>());
    Ok(Reply::Searched(Box::new(outcome)))
}

pub(super) fn perform(order: &Order, watch: &Arc<Watch>, tell: &Tell) -> Result<Reply> {
    match &order.errand {
        Errand::Pin(spool) => {
            let (instance, input) = order.input.pin(spool)?;
            Ok(Reply::Pinned(Box::new(Opened {
                input,
                outline: Outline::of(&instance),
                notes: instance.notes.iter().map(ToString::to_string).collect::<Vec<_>>(),
            })))
        }
        Errand::CountSubproblems => {
            let instance = &order.input.load()?;
            let request = &order.request.clone().about(instance);
            backend::subproblems(&Task { request, instance }).map(Reply::Subproblems)
        }
        Errand::Show | Errand::Record(_) | Errand::Keep(_) => search(order, watch, tell),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Cell, Problem};

    /// No real one is small enough, so this cube is not checked.
    #[test]
    fn only_a_cube_against_the_conjecture_is_announced_and_it_is_saved_first() {
        let folder = tempfile::tempdir().unwrap();
        for (n, queens, announcements) in [(19, 361, 0), (20, 400, 1), (20, 399, 0)] {
            let cube = Solution::Cells(vec![Cell::solid(1, 2, 3); queens]);
            let news = std::sync::Mutex::new(Vec::new());
            let tell = |said| {
                news.lock().unwrap().push(said);
                ControlFlow::Continue(())
            };
            record(Some(folder.path()), &Instance::new(Problem::Latin3d, n).unwrap(), &cube, &tell).unwrap();
            let [News::Saved(name), notes @ ..] = &news.into_inner().unwrap()[..] else { panic!("nothing is saved") };
            assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), "1 2 3\n".repeat(queens));
            let announces = |said: &&News| matches!(said, News::Note(note) if note.ends_with(name.as_str()));
            assert_eq!(notes.iter().filter(announces).count(), announcements);
        }
    }
}
