//! Threads that share out a sequence of tasks, with results that do not depend on their number.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::sync_channel;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many tasks each thread may run ahead of the one whose results are being read.
const TASKS_AHEAD: usize = 16;

/// Says whether the search must end now.
pub(super) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Why a search ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// It was told to stop, so it proves nothing about what it did not find.
    Stopped,
    /// Its reader had seen enough.
    Satisfied,
}

/// What a search has found, and the work that it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// A search would need more than 2^100 steps to overflow this.
    pub solutions: u128,
    pub nodes: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.solutions += other.solutions;
        self.nodes += other.nodes;
    }
}

/// The subproblems whose number is `index` modulo `of`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub index: u64,
    pub of: u64,
}

impl Share {
    pub const ALL: Self = Self { index: 0, of: 1 };
}

/// A task's line to the reader of [`Crew::in_order`].
pub(super) struct Outlet<'a, M> {
    pub stop: Stop<'a>,
    pub send: &'a mut dyn FnMut(M) -> Result<(), Halt>,
}

/// Threads, each with a worker of type `W` that is made when it is first needed.
pub(super) struct Crew<'a, W> {
    /// With one thread, everything runs on the caller's.
    pool: Option<ThreadPool>,
    workers: Vec<Option<W>>,
    hire: &'a (dyn Fn() -> W + Sync),
    stop: Stop<'a>,
}

impl<'a, W: Send> Crew<'a, W> {
    /// Falls back to the caller's thread if the system gives no others.
    pub fn new(threads: usize, hire: &'a (dyn Fn() -> W + Sync), stop: Stop<'a>) -> Self {
        let pool = (threads > 1)
            .then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())
            .flatten();
        let size = pool.as_ref().map_or(1, ThreadPool::current_num_threads);
        let workers = (0..size).map(|_| None).collect();
        Self { pool, workers, hire, stop }
    }

    /// Runs the tasks in any order, and adds up what they write to their tallies.
    pub fn sum<T>(
        &mut self,
        tasks: impl Iterator<Item = Result<T, Halt>> + Send,
        run: impl Fn(&mut W, T, &mut Tally) -> Result<(), Halt> + Sync,
        total: &mut Tally,
    ) -> Result<(), Halt> {
        let (hire, stop) = (self.hire, self.stop);
        let tasks = Mutex::new(tasks.fuse());
        let work = |worker: &mut Option<W>| {
            let mut tally = Tally::default();
            let end = std::iter::from_fn(|| next_of(&tasks, |task| task)).try_for_each(|task| {
                check(stop)?;
                run(worker.get_or_insert_with(hire), task?, &mut tally)
            });
            (tally, end)
        };
        let mut results = vec![(Tally::default(), Ok(())); self.workers.len()];
        match &self.pool {
            None => results[0] = work(&mut self.workers[0]),
            Some(pool) => pool.in_place_scope(|scope| {
                for (worker, result) in self.workers.iter_mut().zip(&mut results) {
                    scope.spawn(|_| *result = work(worker));
                }
            }),
        }
        results.iter().for_each(|(tally, _)| *total += *tally);
        results.iter().try_for_each(|(_, end)| *end)
    }

    /// Runs the tasks, and gives `read` their messages just as one thread would send them.
    ///
    /// A task that is `backlog` messages ahead of the reader waits, so memory stays bounded. Tasks
    /// are taken in order, so the one that the reader waits for is always running.
    pub fn in_order<T, M: Send>(
        &mut self,
        mut tasks: impl Iterator<Item = Result<T, Halt>> + Send,
        backlog: usize,
        run: impl Fn(&mut W, T, Outlet<M>) -> Result<(), Halt> + Sync,
        mut read: impl FnMut(M) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let (hire, stop) = (self.hire, self.stop);
        let mut deliver = |message| match read(message) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Halt::Satisfied),
        };
        let Some(pool) = &self.pool else {
            return tasks.try_for_each(|task| {
                check(stop)?;
                let worker = self.workers[0].get_or_insert_with(hire);
                run(worker, task?, Outlet { stop, send: &mut deliver })
            });
        };

        let reader_left = AtomicBool::new(false);
        let stop = &|| reader_left.load(Ordering::Relaxed) || stop();
        let (announce, inboxes) = sync_channel(TASKS_AHEAD * self.workers.len());
        let (tasks, run) = (&Mutex::new(tasks.fuse()), &run);
        pool.in_place_scope(|scope| {
            for worker in &mut self.workers {
                let announce = announce.clone();
                let open = move |task: Result<T, Halt>| {
                    let (outbox, inbox) = sync_channel(backlog);
                    announce.send(inbox).ok().map(|()| (task, outbox))
                };
                scope.spawn(move |_| {
                    while let Some((task, outbox)) = next_of(tasks, &open).flatten() {
                        let send = &mut |message| outbox.send(Ok(message)).or(Err(Halt::Satisfied));
                        let end = check(stop).and(task).and_then(|task| {
                            run(worker.get_or_insert_with(hire), task, Outlet { stop, send })
                        });
                        if let Err(halt) = end {
                            // This fails only if the reader has left, and needs no telling.
                            let _ = outbox.send(Err(halt));
                            break;
                        }
                    }
                });
            }
            drop(announce);
            let end = (inboxes.into_iter().flatten()).try_for_each(|message| deliver(message?));
            reader_left.store(true, Ordering::Relaxed);
            end
        })
    }
}

/// Fails if the search must end now.
pub(super) fn check(stop: Stop) -> Result<(), Halt> {
    if stop() { Err(Halt::Stopped) } else { Ok(()) }
}

/// Takes the next task, and calls `claim` on it before any other thread can take one.
fn next_of<I: Iterator, R>(tasks: &Mutex<I>, claim: impl FnOnce(I::Item) -> R) -> Option<R> {
    // A poisoned lock means that another thread panicked, which the scope passes on.
    tasks.lock().ok()?.next().map(claim)
}
