//! Waits for Rust without the GIL, and listens for Ctrl-C meanwhile.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use klarner::CancelToken;
use pyo3::prelude::*;

use crate::values::guarded;

/// How often Python gets to run its signal handlers.
pub const TICK: Duration = Duration::from_millis(50);
/// As a main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` on another thread, since only the main one hears of signals. If a handler or `each_tick` raises, the
/// token is cancelled, and the exception passes on once the work has ended.
pub fn wait_for<T: Send>(
    py: Python,
    mut each_tick: impl FnMut(Python) -> PyResult<()> + Send,
    work: impl FnOnce(&CancelToken) -> klarner::Result<T> + Send,
) -> PyResult<T> {
    let cancel = CancelToken::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (cancel, (send, ending)) = (&cancel, mpsc::channel());
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || send.send(guarded(|| work(cancel))).is_ok())?;
            loop {
                match ending.recv_timeout(TICK) {
                    Ok(result) => return result,
                    Err(RecvTimeoutError::Disconnected) => unreachable!("the work is guarded"),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals().and_then(|()| each_tick(py)))
                            .inspect_err(|_| cancel.cancel())?
                    }
                }
            }
        })
    })
}
