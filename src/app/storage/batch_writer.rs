//! Writes changes to disk on a thread of its own, so that no frame waits for a file.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// The channel to the thread, and the thread, which owns a `Writer`. `None` once it has finished.
pub(crate) struct BatchWriter<Change, Writer>(Option<(mpsc::Sender<Change>, JoinHandle<Writer>)>);

impl<Change: Send + 'static, Writer: Send + 'static> BatchWriter<Change, Writer> {
    /// A batch is the changes that came during the last write, or within `batch_time` of the first.
    pub(crate) fn spawn(
        batch_time: Duration,
        mut writer: Writer,
        write: fn(&mut Writer, Vec<Change>),
    ) -> Self {
        let (sender, changes) = mpsc::channel();
        let thread = thread::spawn(move || {
            while let Ok(first) = changes.recv() {
                let deadline = Instant::now() + batch_time;
                let next = || changes.recv_timeout(deadline.duration_since(Instant::now())).ok();
                write(&mut writer, [first].into_iter().chain(std::iter::from_fn(next)).collect());
            }
            writer
        });
        Self(Some((sender, thread)))
    }

    pub(crate) fn send(&self, change: Change) {
        if let Some((sender, _)) = &self.0 {
            // Sending fails only if the thread has panicked, which has been reported.
            _ = sender.send(change);
        }
    }

    /// Writes the changes that are still waiting, and ends the thread.
    pub(crate) fn finish(&mut self) -> Option<Writer> {
        let (sender, thread) = self.0.take()?;
        drop(sender);
        thread.join().ok()
    }
}

#[test]
fn changes_are_written_in_order_without_being_asked_and_none_is_lost_at_the_end() {
    let (disk, written) = mpsc::channel();
    let mut writer =
        BatchWriter::spawn(Duration::ZERO, disk, |disk, batch| disk.send(batch).unwrap());
    writer.send(0);
    assert_eq!(written.recv().unwrap(), [0]);
    (1..100).for_each(|change| writer.send(change));
    writer.finish();
    assert!(written.try_iter().flatten().eq(1..100));
}
