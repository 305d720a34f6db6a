//! Compiles pipelines on another thread before play needs them, so that no stroke waits for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::settings::Settings;

/// Compiling starts once the settings have stayed the same for this long, as after a slider's drag.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// With nothing to compile, the thread sleeps with no timer. Dropping this waits for the thread,
/// because it holds the device.
pub(crate) struct Precompiler {
    /// `None` only while dropping.
    worker: Option<(mpsc::Sender<Settings>, JoinHandle<()>)>,
    busy: Arc<AtomicBool>,
    requested: Option<Settings>,
}

impl Precompiler {
    pub(crate) fn spawn(compile: impl Fn(&Settings) + Send + 'static) -> Self {
        let (sender, requests) = mpsc::channel();
        let busy = Arc::new(AtomicBool::new(false));
        let set_busy = Arc::clone(&busy);
        let thread = thread::spawn(move || {
            while let Some(settings) = next_settled(&requests) {
                set_busy.store(true, Ordering::Relaxed);
                compile(&settings);
                set_busy.store(false, Ordering::Relaxed);
            }
        });
        Self { worker: Some((sender, thread)), busy, requested: None }
    }

    /// Does nothing if the settings are those of the last request.
    pub(crate) fn request(&mut self, settings: &Settings) {
        if self.requested.as_ref() != Some(settings)
            && let Some((sender, _)) = &self.worker
        {
            _ = sender.send(self.requested.insert(settings.clone()).clone());
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.busy.load(Ordering::Relaxed)
    }
}

/// Waits for a request that no other follows at once. Returns `None` when the sender is dropped.
fn next_settled(requests: &mpsc::Receiver<Settings>) -> Option<Settings> {
    let mut latest = requests.recv().ok()?;
    loop {
        match requests.recv_timeout(SETTLING_TIME) {
            Ok(newer) => latest = newer,
            Err(RecvTimeoutError::Timeout) => return Some(latest),
            Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_never_wait_and_only_the_latest_is_compiled() {
        let (started, compiled) = mpsc::channel();
        let (finish, finished) = mpsc::channel();
        let mut precompiler = Precompiler::spawn(move |settings| {
            started.send(settings.glow).unwrap();
            finished.recv().unwrap()
        });
        let mut request = |glow| precompiler.request(&Settings { glow, ..Settings::default() });
        request(1.0);
        assert_eq!(compiled.recv(), Ok(1.0));
        [2.0, 3.0].into_iter().for_each(request);
        assert!(precompiler.is_busy());
        (0..2).for_each(|_| finish.send(()).unwrap());
        assert_eq!(compiled.recv(), Ok(3.0));
        drop(precompiler);
        assert_eq!(compiled.try_recv(), Err(mpsc::TryRecvError::Disconnected));
    }
}
