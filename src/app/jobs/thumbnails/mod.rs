//! The queue of thumbnails that the gallery is waiting for. One thread makes them in turn, and ends
//! when none is left.

mod picture;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use super::request::{Outcome, Report};
use crate::settings::Preset;

pub struct Thumbnails {
    cache: Option<PathBuf>,
    report: Report,
    queue: Arc<Mutex<Queue>>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Preset>,
    /// The preset whose picture is being made, and the flag that cancels it.
    current: Option<(Preset, Arc<AtomicBool>)>,
    has_thread: bool,
}

impl Thumbnails {
    pub fn new(cache: Option<PathBuf>, report: Report) -> Self {
        Self { cache, report, queue: Arc::default(), threads: Vec::new() }
    }

    /// Replaces the queue with `presets`. A picture that is under way goes on only if it is among them.
    pub fn make_only(&mut self, mut presets: Vec<Preset>) {
        let mut queue = lock(&self.queue);
        if let Some((_, cancel)) = queue.current.take_if(|(current, _)| !presets.contains(current))
        {
            cancel.store(true, Ordering::Relaxed);
        }
        if let Some((current, _)) = &queue.current {
            presets.retain(|preset| preset != current);
        }
        queue.waiting = presets.into();
        if !queue.has_thread && !queue.waiting.is_empty() {
            queue.has_thread = true;
            let (queue, cache, report) =
                (self.queue.clone(), self.cache.clone(), self.report.clone());
            self.threads.retain(|thread| !thread.is_finished());
            self.threads.push(thread::spawn(move || work(&queue, cache.as_deref(), &report)));
        }
    }

    /// Cancels everything, and waits, because a driver may crash if its process ends during a call.
    pub fn finish(&mut self) {
        self.make_only(Vec::new());
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

impl Queue {
    fn start_next(&mut self) -> Option<(Preset, Arc<AtomicBool>)> {
        self.current = self.waiting.pop_front().map(|preset| (preset, Arc::default()));
        self.has_thread = self.current.is_some();
        self.current.clone()
    }
}

fn work(queue: &Mutex<Queue>, cache: Option<&Path>, report: &Report) {
    let mut gpu = None;
    loop {
        let Some((preset, cancel)) = lock(queue).start_next() else { return };
        let made = picture::make(&preset, cache, &mut gpu, &cancel);
        // A request that follows the report must not take this picture for one that is still to come.
        lock(queue).current = None;
        let picture = match made {
            Ok(None) => continue,
            Ok(Some(picture)) => Some(Arc::new(picture)),
            Err(error) => {
                log::warn!("no picture of {}: {error}", preset.name());
                None
            }
        };
        report(Outcome::Thumbnail(preset.name().into(), picture));
    }
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}
