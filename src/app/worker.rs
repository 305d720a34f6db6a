//! A thread that takes requests in order, so that no frame waits for a disk or a compiler.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The channel to the thread, and the thread, which owns a `State`. `None` once it has finished.
/// With no requests, the thread sleeps with no timer.
pub(crate) struct Worker<Request, State>(Option<(mpsc::Sender<Request>, JoinHandle<State>)>);

impl<Request: Send + 'static, State: Send + 'static> Worker<Request, State> {
    /// `work` gets the requests in batches. A batch ends when none has come for `pause`.
    pub(crate) fn spawn(
        pause: Duration,
        mut state: State,
        work: impl Fn(&mut State, Vec<Request>) + Send + 'static,
    ) -> Self {
        let (sender, requests) = mpsc::channel();
        let thread = thread::spawn(move || {
            while let Ok(first) = requests.recv() {
                let rest = std::iter::from_fn(|| requests.recv_timeout(pause).ok());
                work(&mut state, [first].into_iter().chain(rest).collect());
            }
            state
        });
        Self(Some((sender, thread)))
    }
}

impl<Request, State> Worker<Request, State> {
    pub(crate) fn send(&self, request: Request) {
        if let Some((sender, _)) = &self.0 {
            // Sending fails only if the thread has panicked, which has been reported.
            _ = sender.send(request);
        }
    }

    /// Carries out the requests that are still waiting, and ends the thread.
    pub(crate) fn finish(&mut self) -> Option<State> {
        let (sender, thread) = self.0.take()?;
        drop(sender);
        thread.join().ok()
    }
}

#[test]
fn changes_are_written_in_order_without_being_asked_and_none_is_lost_at_the_end() {
    let (disk, written) = mpsc::channel();
    let mut writer = Worker::spawn(Duration::ZERO, disk, |disk, batch| disk.send(batch).unwrap());
    writer.send(0);
    assert_eq!(written.recv().unwrap(), [0]);
    (1..100).for_each(|change| writer.send(change));
    writer.finish();
    assert!(written.try_iter().flatten().eq(1..100));
}
