//! `klarner list`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::console::{Exit, Notes, warn};
use super::options::{InstanceArgs, Wanted, commands};
use super::outputs::set_aside_stale;
use super::{progress, summary};
use crate::base::error::{InFile, Result};
use crate::format::draft::Draft;
use crate::format::listing::Form;
use crate::format::output::{is_stream, open_stream};
use crate::format::solution::Printable;
use crate::question::{Instance, Mode, Status};
use crate::search::Event;
use crate::sweep::single::Finished;

/// Solutions that come more slowly than this are shown at once; faster ones are written in blocks.
const FLUSH_EVERY: Duration = Duration::from_millis(5);

/// Print every solution
///
/// If a limit on time or memory ends the search, the exit code is 3.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  klarner list queens 6 --format permutation\n  \
                        klarner list latin3d 11 --orbits -o cubes.csv")]
pub(super) struct Args {
    #[command(flatten)]
    instance: InstanceArgs<{ commands::LIST }>,
    /// Stop after this many solutions
    #[arg(long, value_name = "K", value_parser = crate::base::number::size)]
    limit: Option<u64>,
    #[command(flatten)]
    output: OutputArgs,
}

/// Where the solutions go, and in what form.
#[derive(clap::Args)]
pub(super) struct OutputArgs {
    /// Write to this file instead of standard output. A list that is cut short, other than by --limit, goes to FILE.partial
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// boards, permutation or csv [default: csv if FILE ends in .csv, else boards]
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    format: Option<Form>,
    /// Print each solution as a JSON list on one line
    #[arg(long)]
    json: bool,
    /// With --json, give the items of an exact cover's options instead of their numbers
    #[arg(long, requires = "json")]
    items: bool,
}

impl OutputArgs {
    fn form(&self) -> Form {
        let is_csv = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
        self.format.unwrap_or(match self {
            Self { items: true, .. } => Form::Items,
            Self { json: true, .. } => Form::Json,
            Self { out: Some(path), .. } if is_csv(path) => Form::Csv,
            _ => Form::Boards,
        })
    }
}

struct Listing {
    limit: Option<u64>,
    form: Form,
    out: BufWriter<Box<dyn Write + Send>>,
    flushed: Option<Instant>,
    listed: u64,
    written: io::Result<()>,
}

impl Listing {
    fn write(&mut self, solution: Printable) -> io::Result<()> {
        self.form.write(self.listed, solution, &mut self.out)?;
        if self.flushed.is_none_or(|time| time.elapsed() > FLUSH_EVERY) {
            self.out.flush()?;
            self.flushed = Some(Instant::now());
        }
        Ok(())
    }

    fn hear(&mut self, event: Event, instance: Option<&Instance>) -> ControlFlow<()> {
        if let Event::Found(found) = event
            && let Some(solution) = found.printable(instance, true).filter(|_| !self.is_full())
        {
            self.listed += 1;
            self.written = self.write(solution);
        }
        if self.written.is_err() || self.is_full() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn is_full(&self) -> bool {
        self.limit == Some(self.listed)
    }
}

/// Writes the solutions of a run as they come, up to any `limit`. Returns how many, with the run unless the limit is 0.
pub(super) fn write_solutions(
    wanted: Wanted,
    limit: Option<u64>,
    output: &OutputArgs,
) -> Result<(Option<Finished>, u64)> {
    let (form, path, notes) = (output.form(), output.out.as_deref().filter(|&path| path != "-"), Notes::default());
    form.suit(wanted.source.puzzle())?;
    let draft = path.filter(|path| !is_stream(path)).map(|path| Draft::beside(path).in_file(path)).transpose()?;
    let out: Box<dyn Write + Send> = match (&draft, path) {
        (Some(draft), _) => Box::new(draft.file().try_clone()?),
        (None, Some(stream)) => Box::new(open_stream(stream).in_file(stream)?),
        (None, None) => Box::new(io::stdout()),
    };
    let mut out = BufWriter::with_capacity(1 << 16, out);
    form.write_head(wanted.source.puzzle(), &mut out)?;
    let mut listing = Listing { limit, form, out, flushed: None, listed: 0, written: Ok(()) };
    let _hush = (path.is_none() && io::stdout().is_terminal()).then(progress::hush);
    let finished = match listing.is_full() {
        true => wanted.source.load().map(|_| None)?,
        false => Some(wanted.run(None, None, &notes, &mut |event, instance| listing.hear(event, instance))?),
    };
    let is_whole = listing.is_full() || finished.as_ref().is_some_and(|it| it.run.row.status != Status::Unknown);
    let Listing { mut out, listed, written, .. } = listing;
    written.and_then(|()| out.flush()).in_file(path.unwrap_or(Path::new("standard output")))?;
    match draft.zip(path) {
        Some((draft, path)) if is_whole => draft.put_in_place().in_file(path)?,
        Some((draft, path)) => {
            warn(format_args!(
                "the list is not whole, so it is in {}",
                draft.keep_as_partial().in_file(path)?.display()
            ));
            set_aside_stale(Some(path), &notes)?;
        }
        None => {}
    }
    Ok((finished, listed))
}

pub(super) fn run(args: Args) -> Result<Exit> {
    match write_solutions(args.instance.wanted(Mode::List)?, args.limit, &args.output)? {
        (None, _) => Ok(Exit::SUCCESS),
        (_, listed) if args.limit == Some(listed) => {
            warn(format_args!("stopped at the limit of {listed}"));
            Ok(Exit::SUCCESS)
        }
        (Some(finished), listed) => {
            warn(format_args!("{listed} listed"));
            Ok(summary::conclude(&finished))
        }
    }
}
