//! Keeps a window's lasting picture and the take that it is recording on disk, and brings back what
//! earlier windows left.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::request::{Outcome, Report};
use crate::app::Failure;
use crate::app::storage::{BatchWriter, KeptError, Slot, Slots, Stored};
use crate::engine::Recording;
use crate::engine::stored::CanvasError;
use crate::export;
use crate::gpu::GpuError;
use crate::player::Pending;
use crate::scene::{KeptCanvas, take_text};
use crate::settings::{Audio, Patch, Settings};

/// What the window's slot should hold from now on.
pub enum Keep {
    Canvas(Option<Box<Pending<KeptCanvas>>>),
    Take(Option<Box<Pending<Recording>>>),
    /// Its canvas moves to another slot, where this window cannot overwrite it.
    CanvasApart,
}

enum Change {
    Keep(Keep),
    /// The window goes on from this slot's canvas.
    UseSlot(Slot),
}

pub struct Keeper {
    /// With no home folder there are none, and nothing is kept.
    slots: Option<Slots>,
    writer: BatchWriter<Change>,
    report: Report,
}

impl Keeper {
    pub fn new(slots: Option<Slots>, report: Report) -> Self {
        let mut writer =
            SlotWriter { slots: slots.clone(), slot: None, failed: false, report: report.clone() };
        Self { slots, writer: BatchWriter::spawn(move |changes| writer.write(changes)), report }
    }

    /// It is answered with [`Outcome::Kept`].
    pub fn keep(&self, keep: Keep) {
        self.writer.send(Change::Keep(keep));
    }

    pub fn finish(&mut self) {
        self.writer.finish();
    }

    /// Moves to `pictures` the takes that windows were recording when they died.
    pub fn recover_takes(&self, pictures: &Path) {
        for slot in self.slots.iter().flat_map(Slots::free) {
            for take in slot.takes_left() {
                (self.report)(match move_take(&take, pictures) {
                    Ok(path) => Outcome::TakeRecovered(path),
                    Err(error) => Outcome::Problem(format!(
                        "the take that was being recorded last time stays in {}: {error}",
                        take.display()
                    )),
                });
            }
        }
    }

    /// Gives `stored` the newest kept canvas that `flags` would not spoil, and that canvas's look.
    pub fn reopen(&self, stored: &mut Stored, flags: &Patch) {
        let mut asked = Settings::default();
        asked.apply(flags);
        if asked.ambient || asked.machine.audio != Audio::Off {
            return;
        }
        for slot in self.slots.iter().flat_map(Slots::free_with_canvases) {
            match open_if_it_suits(&slot, stored, flags) {
                Ok(Some((canvas, settings))) => {
                    (stored.canvas, stored.settings) = (Some(canvas), settings);
                    return self.writer.send(Change::UseSlot(slot));
                }
                Ok(None) => {}
                Err(error) => (self.report)(Outcome::Problem(set_aside_if_damaged(&slot, error))),
            }
        }
    }
}

fn move_take(take: &Path, pictures: &Path) -> Result<PathBuf, Failure> {
    let name = |number| format!("liquide-{number:03}.toml");
    let path = export::save_new(pictures, name, &fs::read(take)?)?;
    fs::remove_file(take)?;
    Ok(path)
}

/// The slot's canvas and the settings to go on with, unless `flags` name another preset or would
/// make the picture fade.
fn open_if_it_suits(
    slot: &Slot,
    Stored { settings: user, presets, .. }: &Stored,
    flags: &Patch,
) -> Result<Option<(KeptCanvas, Settings)>, KeptError> {
    if flags.preset().is_some() && slot.read_canvas(KeptCanvas::preset_in)? != user.preset {
        return Ok(None);
    }
    let canvas = slot.read_canvas(KeptCanvas::decode)?;
    let mut settings = Settings { ambient: false, ..user.clone() };
    settings.adopt(&canvas.picture.settings);
    settings.apply(flags);
    // Its preset may have been renamed or deleted since.
    settings.preset = presets.find(&settings.preset).map_or(&*user.preset, |it| it.name()).into();
    Ok(canvas.picture.saved.is_lasting(&settings).then_some((canvas, settings)))
}

/// Returns what to tell the user.
fn set_aside_if_damaged(slot: &Slot, error: KeptError) -> String {
    match error {
        KeptError::Invalid(_, ref cause @ CanvasError::Damaged(_))
            if let Ok(path) = slot.set_canvas_aside() =>
        {
            format!("the kept canvas was set aside as {}, because {cause}", path.display())
        }
        _ => error.to_string(),
    }
}

/// The part that runs on the writing thread.
struct SlotWriter {
    slots: Option<Slots>,
    /// A window that starts blank has none until it has something to keep.
    slot: Option<Slot>,
    /// A failure is reported once, and not again until a write has succeeded.
    failed: bool,
    report: Report,
}

impl SlotWriter {
    fn write(&mut self, changes: Vec<Change>) {
        let is_only_start = changes.iter().all(|change| matches!(change, Change::UseSlot(_)));
        let (mut canvas, mut take, mut moved) = (None, None, Ok(()));
        for change in changes {
            match change {
                Change::Keep(Keep::Canvas(latest)) => canvas = Some(latest),
                Change::Keep(Keep::CanvasApart) => {
                    let written = canvas.take().map_or(Ok(()), |canvas| self.write_canvas(canvas));
                    moved = written.and(self.move_canvas_apart());
                }
                Change::Keep(Keep::Take(latest)) => take = Some(latest),
                Change::UseSlot(slot) => self.slot = Some(slot),
            }
        }
        if is_only_start {
            return;
        }
        let canvas = canvas.map_or(Ok(()), |canvas| self.write_canvas(canvas));
        let written = moved.and(canvas).and(take.map_or(Ok(()), |take| self.write_take(take)));
        let succeeded = written.is_ok();
        match (written, &self.slots) {
            (Ok(()), _) => self.failed = false,
            // The window reports a lost device itself.
            (Err(error), Some(Slots(folder))) if !self.failed && !error.is::<GpuError>() => {
                self.failed = true;
                let problem = format!("cannot keep the canvas in {}: {error}", folder.display());
                (self.report)(Outcome::Problem(problem));
            }
            (Err(_), _) => {}
        }
        (self.report)(Outcome::Kept { succeeded });
    }

    fn write_canvas(&mut self, canvas: Option<Box<Pending<KeptCanvas>>>) -> Result<(), Failure> {
        let file = canvas.map(|canvas| canvas.wait()).transpose()?.map(|canvas| canvas.encode());
        let Some(slot) = self.slot(file.is_some())? else { return Ok(()) };
        Ok(slot.replace(&slot.canvas(), file.as_deref())?)
    }

    fn move_canvas_apart(&mut self) -> Result<(), Failure> {
        if let (Some(slot), Some(slots)) =
            (self.slot.take_if(|slot| slot.canvas().exists()), &self.slots)
        {
            // If the move fails, the window goes on in a new slot, which protects the canvas too.
            fs::rename(slot.canvas(), slots.hold_empty()?.canvas())?;
            self.slot = Some(slot);
        }
        Ok(())
    }

    fn write_take(&mut self, take: Option<Box<Pending<Recording>>>) -> Result<(), Failure> {
        let text = take.map(|take| take.wait()).transpose()?.map(|take| take_text(&take));
        let Some(slot) = self.slot(text.is_some())? else { return Ok(()) };
        Ok(slot.replace(&slot.take, text.as_ref().map(String::as_bytes))?)
    }

    /// The window's slot. If it has none, it gets one only when that `is_needed`.
    fn slot(&mut self, is_needed: bool) -> io::Result<Option<&Slot>> {
        if self.slot.is_none() && is_needed {
            self.slot = self.slots.as_ref().map(Slots::hold_empty).transpose()?;
        }
        Ok(self.slot.as_ref())
    }
}
