//! Writes changes to disk on a thread of its own, so that no frame waits for a file.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Changes this close together, as from a slider, are written as one.
const BATCH_TIME: Duration = Duration::from_millis(200);

/// The channel to the thread, and the thread. `None` once it has finished.
pub struct BatchWriter<Change>(Option<(mpsc::Sender<Change>, JoinHandle<()>)>);

impl<Change: Send + 'static> BatchWriter<Change> {
    pub fn spawn(mut write: impl FnMut(Vec<Change>) + Send + 'static) -> Self {
        let (sender, changes) = mpsc::channel();
        let thread = thread::spawn(move || {
            while let Ok(first) = changes.recv() {
                let deadline = Instant::now() + BATCH_TIME;
                let next =
                    || changes.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
                write([first].into_iter().chain(std::iter::from_fn(next)).collect());
            }
        });
        Self(Some((sender, thread)))
    }

    pub fn send(&self, change: Change) {
        if let Some((sender, _)) = &self.0 {
            // It fails only if the thread has panicked, which has been reported.
            _ = sender.send(change);
        }
    }

    /// Writes the changes that are still waiting, and ends the thread.
    pub fn finish(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_are_written_in_order_without_being_asked_and_none_is_lost_at_the_end() {
        let (disk, written) = mpsc::channel();
        let mut writer = BatchWriter::spawn(move |batch| disk.send(batch).unwrap());
        writer.send(0);
        assert_eq!(written.recv().unwrap(), [0]);
        (1..100).for_each(|change| writer.send(change));
        writer.finish();
        assert!(written.try_iter().flatten().eq(1..100));
    }
}
