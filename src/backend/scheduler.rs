//! Shares a sequence of tasks among the threads of rayon's current pool, with results that do not depend on them.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How many finished tasks, for each thread, may wait for their turn to be read.
const TASKS_AHEAD: usize = 16;

/// What a search has found, and the work that it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// A node adds less than 2^64, so no search lives to overflow this.
    pub solutions: u128,
    pub nodes: u64,
}

impl Tally {
    pub const NO_LIMIT: Self = Self { solutions: u128::MAX, nodes: u64::MAX };

    /// Whether either figure has got to its limit.
    pub fn reaches(self, limit: Self) -> bool {
        self.solutions >= limit.solutions || self.nodes >= limit.nodes
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.solutions += other.solutions;
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}

/// Runs tasks on every thread. Each has a state of type `W`, which is made when it is first needed.
pub(super) struct Scheduler<'a, W> {
    states: Vec<Option<W>>,
    new_state: Box<dyn Fn() -> W + Send + Sync + 'a>,
}

impl<'a, W: Send> Scheduler<'a, W> {
    pub fn new(new_state: impl Fn() -> W + Send + Sync + 'a) -> Self {
        Self::on_at_most(usize::MAX, new_state)
    }

    /// Leaves any further threads of the pool idle.
    pub fn on_at_most(threads: usize, new_state: impl Fn() -> W + Send + Sync + 'a) -> Self {
        let states = (0..rayon::current_num_threads().min(threads)).map(|_| None).collect();
        Self { states, new_state: Box::new(new_state) }
    }

    /// Runs the tasks in any order, and adds up their tallies.
    pub fn sum<T>(&mut self, tasks: impl Iterator<Item = T> + Send, run: impl Fn(&mut W, T) -> Tally + Sync) -> Tally {
        let total = Mutex::new(Tally::default());
        let _ = self.share_out(tasks, |state, task| {
            let tally = run(state, task);
            *lock(&total) += tally;
            Continue(())
        });
        *lock(&total)
    }

    /// Runs the tasks, and gives `read` their messages just as one thread would send them. Breaks if `read` does.
    ///
    /// A task that is `backlog` messages ahead of its turn waits, so memory stays bounded. Tasks are taken in order,
    /// so the one whose turn it is never waits.
    pub fn in_order<T, M: Send>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        backlog: usize,
        run: impl Fn(&mut W, T, &mut Outlet<M>) -> ControlFlow<()> + Sync,
        mut read: impl FnMut(M) -> ControlFlow<()> + Send,
    ) -> ControlFlow<()> {
        let queue = Queue {
            reader: Mutex::new(Reader { read: &mut read, finished: BTreeMap::new() }),
            turn: AtomicUsize::new(0),
            closed: AtomicBool::new(false),
            changed: Condvar::new(),
            backlog,
            most_finished: TASKS_AHEAD * self.states.len(),
        };
        self.share_out(tasks.enumerate(), |state, (number, task)| {
            let mut outlet = Outlet { queue: &queue, number, held: Vec::new(), finished: false };
            run(state, task, &mut outlet)?;
            outlet.finish()
        })
    }

    /// Each thread takes tasks until they run out or one of its own breaks.
    fn share_out<T>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        run: impl Fn(&mut W, T) -> ControlFlow<()> + Sync,
    ) -> ControlFlow<()> {
        let (new_state, tasks, broke) = (&*self.new_state, Mutex::new(tasks.fuse()), AtomicBool::new(false));
        let work = |state: &mut Option<W>| {
            let mut taken = std::iter::from_fn(|| lock(&tasks).next());
            broke.fetch_or(
                taken.try_for_each(|task| run(state.get_or_insert_with(new_state), task)).is_break(),
                Relaxed,
            );
        };
        let (own, others) = self.states.split_first_mut().expect("a pool has a thread");
        rayon::in_place_scope(|scope| {
            for state in others {
                scope.spawn(|_| work(state));
            }
            work(own);
        });
        if broke.into_inner() { Break(()) } else { Continue(()) }
    }
}

/// A poisoned lock means that another thread panicked, which the scope passes on.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Reader<'a, M> {
    read: &'a mut (dyn FnMut(M) -> ControlFlow<()> + Send),
    /// The messages of tasks that finished before their turn.
    finished: BTreeMap<usize, Vec<M>>,
}

/// The tasks of [`Scheduler::in_order`], in line for the reader. `turn` and `closed` change only under its lock.
struct Queue<'a, M> {
    reader: Mutex<Reader<'a, M>>,
    turn: AtomicUsize,
    closed: AtomicBool,
    changed: Condvar,
    backlog: usize,
    most_finished: usize,
}

impl<'a, M> Queue<'a, M> {
    /// Waits until task `number` is at most `ahead` places from its turn.
    fn wait(&self, number: usize, ahead: usize) -> ControlFlow<(), MutexGuard<'_, Reader<'a, M>>> {
        let is_early = |_: &mut _| !self.closed.load(Relaxed) && number > self.turn.load(Relaxed) + ahead;
        match self.changed.wait_while(lock(&self.reader), is_early) {
            Ok(reader) if !self.closed.load(Relaxed) => Continue(reader),
            _ => Break(()),
        }
    }

    fn deliver(&self, reader: &mut Reader<M>, messages: impl IntoIterator<Item = M>) -> ControlFlow<()> {
        let flow = messages.into_iter().try_for_each(&mut reader.read);
        self.closed.fetch_or(flow.is_break(), Relaxed);
        flow
    }
}

/// A task's line to the reader. Its methods break once the reader has seen enough.
pub(super) struct Outlet<'q, 'a, M> {
    queue: &'q Queue<'a, M>,
    number: usize,
    held: Vec<M>,
    finished: bool,
}

impl<M> Outlet<'_, '_, M> {
    pub fn send(&mut self, message: M) -> ControlFlow<()> {
        self.held.push(message);
        self.poll()
    }

    /// Passes on what is held, if its turn has come. A task must call this often, and it is cheap.
    #[inline]
    pub fn poll(&mut self) -> ControlFlow<()> {
        let queue = self.queue;
        if !self.held.is_empty() && (self.held.len() >= queue.backlog || queue.turn.load(Relaxed) == self.number) {
            queue.deliver(&mut *queue.wait(self.number, 0)?, self.held.drain(..))?;
        }
        if queue.closed.load(Relaxed) { Break(()) } else { Continue(()) }
    }

    fn finish(&mut self) -> ControlFlow<()> {
        let queue = self.queue;
        let mut reader = queue.wait(self.number, queue.most_finished)?;
        debug_assert!(self.number >= queue.turn.load(Relaxed), "no task is passed over");
        reader.finished.insert(self.number, std::mem::take(&mut self.held));
        while let Some(messages) = reader.finished.remove(&queue.turn.load(Relaxed)) {
            queue.deliver(&mut reader, messages)?;
            queue.turn.fetch_add(1, Relaxed);
        }
        self.finished = true;
        Continue(())
    }
}

impl<M> Drop for Outlet<'_, '_, M> {
    /// A task that broke or panicked never gives up its turn, so nobody may wait for it.
    fn drop(&mut self) {
        if !self.finished {
            let _reader = lock(&self.queue.reader);
            self.queue.closed.store(true, Relaxed);
        }
        self.queue.changed.notify_all();
    }
}

#[cfg(test)]
pub(super) fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a pool").install(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_come_in_order_and_none_after_a_break() {
        let sent = |task: usize| (0..task % 7).map(move |index| (task, index));
        let run = |(): &mut (), task, outlet: &mut Outlet<_>| sent(task).try_for_each(|message| outlet.send(message));
        for (threads, wanted) in itertools::iproduct!([1, 2, 8], [1, 100, 3000]) {
            let mut seen = Vec::new();
            let read = |message| {
                seen.push(message);
                if seen.len() < wanted { Continue(()) } else { Break(()) }
            };
            assert!(on_threads(threads, || Scheduler::new(|| ()).in_order(0.., 3, run, read)).is_break());
            assert_eq!(seen, (0..).flat_map(sent).take(wanted).collect::<Vec<_>>());
        }
    }

    #[test]
    #[should_panic = "task 5"]
    fn a_panic_leaves_no_thread_waiting() {
        let run = |(): &mut (), task: usize, outlet: &mut Outlet<()>| {
            assert!(task != 5, "task 5");
            outlet.send(())
        };
        let _ = on_threads(4, || Scheduler::new(|| ()).in_order(0.., 1, run, |()| Continue(())));
    }
}
