//! The thumbnails that the controls have asked for. One thread makes them in turn.

mod picture;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use image::RgbaImage;

use super::outcome::{Outcome, Report, Subject, Thumbnail};
use crate::app::Failure;
use crate::app::worker::Worker;
use picture::LazyGpu;
pub(crate) use picture::{of_entry, of_preset};

/// Requests that come this close together share one device.
const PAUSE: Duration = Duration::from_millis(5);

/// Makes one thumbnail, unless the flag cancels it.
type Make = Box<dyn FnOnce(&mut LazyGpu, &AtomicBool) -> Result<RgbaImage, Failure> + Send>;

pub(crate) struct Thumbnails {
    /// Each has the flag that cancels its making.
    known: BTreeMap<Subject, (Thumbnail, Arc<AtomicBool>)>,
    worker: Worker<(Subject, Make, Arc<AtomicBool>), Report>,
}

impl Thumbnails {
    pub(crate) fn new(report: Report) -> Self {
        Self { known: BTreeMap::new(), worker: Worker::spawn(PAUSE, report, make_all) }
    }

    pub(crate) fn get(&self, subject: &Subject) -> Thumbnail {
        self.known.get(subject).map_or(Thumbnail::NotRequested, |(thumbnail, _)| thumbnail.clone())
    }

    /// The gallery's, by their ids.
    pub(crate) fn of_gallery(&self) -> BTreeMap<u32, Thumbnail> {
        let pictures = self.known.iter().filter_map(|(subject, (thumbnail, _))| match subject {
            Subject::Picture(id, _) => Some((*id, thumbnail.clone())),
            Subject::Preset(_) => None,
        });
        pictures.collect()
    }

    /// Takes a report, unless its subject was given up meanwhile.
    pub(crate) fn set(&mut self, subject: &Subject, made: Thumbnail) {
        if let Some((thumbnail, _)) = self.known.get_mut(subject) {
            *thumbnail = made;
        }
    }

    /// Whether one is being made, which shares the GPU.
    pub(crate) fn is_busy(&self) -> bool {
        self.known.values().any(|(thumbnail, _)| *thumbnail == Thumbnail::Requested)
    }

    /// Does nothing if `subject` has been asked for already.
    pub(crate) fn request(
        &mut self,
        subject: Subject,
        make: impl FnOnce(&mut LazyGpu, &AtomicBool) -> Result<RgbaImage, Failure> + Send + 'static,
    ) {
        self.known.entry(subject.clone()).or_insert_with(|| {
            let cancel = Arc::<AtomicBool>::default();
            self.worker.send((subject, Box::new(make), cancel.clone()));
            (Thumbnail::Requested, cancel)
        });
    }

    pub(crate) fn give_up(&mut self, is_unwanted: impl Fn(&Subject, &Thumbnail) -> bool) {
        let unwanted =
            self.known.extract_if(.., |subject, (thumbnail, _)| is_unwanted(subject, thumbnail));
        unwanted.for_each(|(_, (_, cancel))| cancel.store(true, Ordering::Relaxed));
    }

    /// Cancels everything, and waits, because a driver may crash if its process ends during a call.
    pub(crate) fn finish(&mut self) {
        self.give_up(|_, _| true);
        self.worker.finish();
    }
}

fn make_all(report: &mut Report, requests: Vec<(Subject, Make, Arc<AtomicBool>)>) {
    let mut gpu = LazyGpu::default();
    for (subject, make, cancel) in requests {
        let is_wanted = || !cancel.load(Ordering::Relaxed);
        let Some(made) = is_wanted().then(|| make(&mut gpu, &cancel)).filter(|_| is_wanted())
        else {
            continue;
        };
        let made = made.inspect_err(|error| log::warn!("no thumbnail: {error}")).map(Arc::new);
        report(Outcome::Thumbnail(subject, made.map_or(Thumbnail::Failed, Thumbnail::Ready)));
    }
}
