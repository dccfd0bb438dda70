//! A process that does one run. It holds itself to the limits, so they outlast even a driver that is killed.
//!
//! Its standard output is a socket to the driver, for both directions. Its standard input is the user's.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGTERM};

use super::protocol::{Ending, Message, Order, Pinned, Reply, Work};
use super::{os, tree};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::format::draft;
use crate::format::output::folder_of;
use crate::format::solution::Found;
use crate::job::perform;
use crate::job::source::Source;
use crate::question::{Note, Outline, Request};
use crate::search::{self, Event};

const TICK: Duration = Duration::from_millis(10);
/// Looking at every process is costly, so it may take only this share of the time.
const SCAN_SHARE: u32 = 100;
const REPORT_EVERY: Duration = Duration::from_millis(250);
/// A tick this long means that the process was frozen, which sends it no signal.
const FROZEN: Duration = Duration::from_secs(10);

fn send(out: &mut impl Write, message: &Message) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    out.write_all(&line)
}

fn tell(event: Event) -> ControlFlow<()> {
    send(&mut io::stdout(), &Message::Event(event)).map_or(ControlFlow::Break(()), ControlFlow::Continue)
}

fn flag(signals: &[i32]) -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    signals.iter().try_for_each(|&signal| signal_hook::flag::register(signal, Arc::clone(&flag)).map(drop))?;
    Ok(flag)
}

struct Guard {
    start: Instant,
    is_signalled: Arc<AtomicBool>,
    was_suspended: Arc<AtomicBool>,
    /// The most memory that has been seen.
    peak: u64,
    search: Arc<Watch>,
}

impl Guard {
    /// Waits for the run to end or to pass a limit.
    fn until_end(&mut self, Request { method, limits, .. }: &Request, endings: &Receiver<Ending>) -> Ending {
        let (mut last_tick, mut next_scan, mut next_report) =
            (Instant::now(), self.start + TICK, self.start + REPORT_EVERY);
        loop {
            let mut ending = match endings.recv_timeout(TICK) {
                Ok(ending) => Some(ending),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Ending::Interrupted),
            };
            let now = Instant::now();
            self.was_suspended.fetch_or(now - std::mem::replace(&mut last_tick, now) > FROZEN, Ordering::Relaxed);
            if ending.is_none() && method.solver.is_some() && now >= next_scan {
                let mut held = tree::bytes_held_by(std::process::id());
                // If processes end during a scan, the pages that they shared are counted again for the others.
                if limits.memory.is_some_and(|limit| held > limit) {
                    held = tree::bytes_held_by(std::process::id());
                }
                self.peak = self.peak.max(held);
                next_scan = now + (now.elapsed() * SCAN_SHARE).min(20 * TICK);
            }
            if ending.is_some() || limits.memory.is_some() {
                self.measure();
            }
            if limits.memory.is_some_and(|limit| self.peak > limit) {
                ending = Some(Ending::Memout { had: None });
            } else if self.is_signalled.load(Ordering::Relaxed) && !matches!(ending, Some(Ending::Done(_))) {
                ending = Some(Ending::Interrupted);
            } else if limits.timeout_s.is_some_and(|limit| self.start.elapsed().as_secs_f64() > limit) {
                ending.get_or_insert(Ending::Timeout);
            }
            if let Some(ending) = ending {
                return ending;
            } else if now >= next_report {
                let _ = tell(Event::Progress {
                    share: self.search.share_done(),
                    outruns_parts: self.search.outruns_parts(),
                });
                self.search.formula().into_iter().for_each(|size| _ = tell(Event::Encoded(size)));
                if self.search.is_short_of_cache() {
                    let _ = tell(Event::Note(Note::ShortOfCache));
                }
                next_report = now + REPORT_EVERY;
            }
        }
    }

    fn measure(&mut self) {
        self.peak = self.peak.max(os::own_peak_bytes()).max(os::descendants_peak_bytes());
    }
}

fn obey(Order { source, request, work, .. }: &Order, watch: &Arc<Watch>) -> Result<Reply> {
    match work {
        Work::Pin(spool) => {
            let (instance, source) = source.pin(spool)?;
            Ok(Reply::Pinned(Box::new(Pinned { source, outline: Outline::of(&instance), notes: instance.notes })))
        }
        Work::CountSubproblems => search::subproblems(&source.load()?, request).map(Reply::Subproblems),
        Work::Search(keeping) => {
            let (start, instance) = (Instant::now(), source.load()?);
            let load_s = start.elapsed().as_secs_f64();
            let _ = tell(Event::Loaded {
                puzzle: instance.puzzle().cloned().map(Box::new),
                outline: Outline::of(&instance),
            });
            let mut outcome = perform::search(&instance, request, keeping, watch, &mut |event| match event {
                Event::Found(Found::Solution(solution)) if !matches!(source, Source::Built(_)) => {
                    tell(Event::Found(Found::portable(&instance, solution, request.mode.streams())))
                }
                event => tell(event),
            })?;
            outcome.stats.encode_s += load_s;
            Ok(Reply::Searched(Box::new(outcome)))
        }
    }
}

fn work(order: &Order, watch: &Arc<Watch>) -> Ending {
    let worked = std::panic::catch_unwind(|| obey(order, watch)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::failed(format!("the worker panicked: {}", cause.unwrap_or_default())))
    });
    worked.map_or_else(Ending::Failed, Ending::Done)
}

/// Whether a driver has started this process.
pub(crate) fn is_this_process() -> bool {
    std::env::args_os().skip(1).eq(["worker"]) && has_driver()
}

fn has_driver() -> bool {
    let output = io::stdout().as_fd().try_clone_to_owned().and_then(|output| File::from(output).metadata());
    output.is_ok_and(|output| output.file_type().is_socket())
}

/// Takes one order, and answers it. Returns only if it cannot start.
pub(crate) fn serve() -> Result<std::convert::Infallible> {
    let start = Instant::now();
    if !has_driver() {
        return Err(Error::usage("only another klarner starts a worker"));
    }
    os::stand_apart();
    let mut guard = Guard {
        start,
        is_signalled: flag(&[SIGHUP, SIGINT, SIGTERM])?,
        was_suspended: flag(&[SIGCONT])?,
        peak: 0,
        search: Arc::default(),
    };
    let mut driver = BufReader::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let mut line = String::new();
    driver.read_line(&mut line)?;
    let order: Arc<Order> = Arc::new(serde_json::from_str(&line).map_err(Error::input)?);
    drop(line);

    let (report, endings) = mpsc::channel();
    let (driver_gone, job, watch) = (report.clone(), Arc::clone(&order), Arc::clone(&guard.search));
    thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut driver, &mut io::sink());
        driver_gone.send(Ending::Interrupted)
    })?;
    thread::Builder::new().spawn(move || report.send(work(&job, &watch)))?;
    let mut ending = guard.until_end(&order.request, &endings);

    // Holding standard output stops a listing at its next solution, before that can start another solver.
    let (mut out, method) = (io::stdout().lock(), &order.request.method);
    tree::end_descendants();
    let _ = order.scratch.as_ref().map(fs::remove_dir_all);
    method.proof.iter().for_each(|proof| draft::clear_own(folder_of(&proof.path)));
    guard.measure();
    if guard.was_suspended.load(Ordering::Relaxed) && !matches!(ending, Ending::Interrupted) {
        let _ = send(&mut out, &Message::Event(Event::Note(Note::Suspended)));
        // It has not had its time, so it is worth another try under the same limit.
        if matches!(ending, Ending::Timeout) {
            ending = Ending::Interrupted;
        }
    }
    let _ = send(&mut out, &Message::Ended { ending, peak_bytes: guard.peak }).and_then(|()| out.flush());
    if method.solver.is_some() {
        // The search thread may have started one more solver meanwhile. We lead the group, and go with it.
        os::signal_group(std::process::id(), Signal::KILL);
    }
    os::exit_now()
}
