//! A queue of thumbnails that the controls are waiting for. One thread makes them in turn, and ends
//! when none is left.

mod picture;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use image::RgbaImage;

use super::outcome::{Outcome, Report};
use crate::app::Failure;
use crate::app::storage::{Gallery, GalleryEntry};
use crate::settings::Preset;
use picture::LazyGpu;

/// Makes one thumbnail, unless the flag cancels it.
type Make<Subject> = Arc<dyn Fn(&Subject, &mut LazyGpu, &AtomicBool) -> Outcome + Send + Sync>;

pub(crate) struct Thumbnails<Subject> {
    make: Make<Subject>,
    report: Report,
    queue: Arc<Mutex<Queue<Subject>>>,
    threads: Vec<JoinHandle<()>>,
}

struct Queue<Subject> {
    waiting: VecDeque<Subject>,
    /// The one that is being made, and the flag that cancels it.
    current: Option<(Subject, Arc<AtomicBool>)>,
    has_thread: bool,
}

impl Thumbnails<Preset> {
    pub(crate) fn of_presets(cache: Option<PathBuf>, report: Report) -> Self {
        let make: Make<Preset> = Arc::new(move |preset, gpu, cancel| {
            let made = picture::of_preset(preset, cache.as_deref(), gpu, cancel);
            Outcome::Thumbnail(preset.name().into(), unless_failed(made, cancel))
        });
        Self::new(make, report)
    }
}

impl Thumbnails<GalleryEntry> {
    pub(crate) fn of_gallery(gallery: Gallery, report: Report) -> Self {
        let make: Make<GalleryEntry> = Arc::new(move |entry, gpu, cancel| {
            let made = picture::of_entry(entry, &gallery, gpu);
            Outcome::GalleryThumbnail(entry.clone(), unless_failed(made, cancel))
        });
        Self::new(make, report)
    }
}

fn unless_failed(made: Result<RgbaImage, Failure>, cancel: &AtomicBool) -> Option<Arc<RgbaImage>> {
    if let (Err(error), false) = (&made, cancel.load(Ordering::Relaxed)) {
        log::warn!("no thumbnail: {error}");
    }
    made.ok().map(Arc::new)
}

impl<Subject: Clone + PartialEq + Send + 'static> Thumbnails<Subject> {
    fn new(make: Make<Subject>, report: Report) -> Self {
        let queue = Queue { waiting: VecDeque::new(), current: None, has_thread: false };
        Self { make, report, queue: Arc::new(Mutex::new(queue)), threads: Vec::new() }
    }

    /// Replaces the queue with `subjects`. One that is under way goes on only if it is among them.
    pub(crate) fn make_only(&mut self, mut subjects: Vec<Subject>) {
        let mut queue = lock(&self.queue);
        if let Some((_, cancel)) = queue.current.take_if(|(current, _)| !subjects.contains(current))
        {
            cancel.store(true, Ordering::Relaxed);
        }
        if let Some((current, _)) = &queue.current {
            subjects.retain(|subject| subject != current);
        }
        queue.waiting = subjects.into();
        if !queue.has_thread && !queue.waiting.is_empty() {
            queue.has_thread = true;
            let (queue, make, report) =
                (self.queue.clone(), self.make.clone(), self.report.clone());
            self.threads.retain(|thread| !thread.is_finished());
            self.threads.push(thread::spawn(move || work(&queue, &make, &report)));
        }
    }

    /// Cancels everything, and waits, because a driver may crash if its process ends during a call.
    pub(crate) fn finish(&mut self) {
        self.make_only(Vec::new());
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

impl<Subject: Clone> Queue<Subject> {
    fn start_next(&mut self) -> Option<(Subject, Arc<AtomicBool>)> {
        self.current = self.waiting.pop_front().map(|subject| (subject, Arc::default()));
        self.has_thread = self.current.is_some();
        self.current.clone()
    }
}

fn work<Subject: Clone>(queue: &Mutex<Queue<Subject>>, make: &Make<Subject>, report: &Report) {
    let mut gpu = LazyGpu::default();
    loop {
        let Some((subject, cancel)) = lock(queue).start_next() else { return };
        let outcome = make(&subject, &mut gpu, &cancel);
        // A request that follows the report must not take this one for one that is still to come.
        if lock(queue).current.take().is_some() {
            report(outcome);
        }
    }
}

fn lock<Subject>(queue: &Mutex<Queue<Subject>>) -> MutexGuard<'_, Queue<Subject>> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}
