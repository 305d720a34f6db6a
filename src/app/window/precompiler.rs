//! Compiles pipelines on another thread before play needs them, so that no stroke waits for one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::app::worker::Worker;
use crate::settings::Settings;

/// Compiling starts once the settings have stayed the same for this long, as after a slider's drag.
const SETTLING_TIME: Duration = Duration::from_millis(200);

/// Dropping this waits for the thread, because that holds the device.
pub(crate) struct Precompiler {
    worker: Worker<Settings, Arc<AtomicBool>>,
    busy: Arc<AtomicBool>,
    requested: Option<Settings>,
}

impl Precompiler {
    pub(crate) fn spawn(compile: impl Fn(&Settings) + Send + 'static) -> Self {
        let busy = Arc::new(AtomicBool::new(false));
        let worker = Worker::spawn(SETTLING_TIME, busy.clone(), move |busy, requests| {
            busy.store(true, Ordering::Relaxed);
            compile(requests.last().expect("no batch is empty"));
            busy.store(false, Ordering::Relaxed);
        });
        Self { worker, busy, requested: None }
    }

    /// Does nothing if the settings are those of the last request.
    pub(crate) fn request(&mut self, settings: &Settings) {
        if self.requested.as_ref() != Some(settings) {
            self.worker.send(self.requested.insert(settings.clone()).clone());
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.busy.load(Ordering::Relaxed)
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        self.worker.finish();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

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
