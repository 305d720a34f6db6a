//! Saving an engine's whole state, and making a new engine from it.

use std::sync::Arc;

use super::sources::Sources;
use super::{Engine, Event, SavedCanvas};
use crate::fluid::Fluid;
use crate::gpu::Gpu;
use crate::media::picture::Picture;
use crate::settings::Settings;

/// The same commands give the same dye after it as they did on the engine that it came from.
/// Sparks are left out, because they change nothing else.
#[derive(Clone)]
pub struct Checkpoint {
    pub size: [u32; 2],
    pub settings: Settings,
    pub backdrop: Option<Arc<Picture>>,
    pub saved: SavedCanvas,
    sources: Sources,
}

impl Engine {
    /// Returns `None` while the engine keeps a cleared canvas, which a checkpoint cannot hold.
    pub(crate) fn checkpoint(&mut self) -> Option<Checkpoint> {
        self.cleared.is_empty().then(|| Checkpoint {
            size: self.size(),
            settings: self.settings.clone(),
            backdrop: self.backdrop(),
            sources: self.sources.clone(),
            saved: self.save(),
        })
    }

    pub(crate) fn backdrop(&self) -> Option<Arc<Picture>> {
        self.backdrop.as_ref().map(|backdrop| backdrop.picture.clone())
    }

    /// The new engine keeps no cleared canvases.
    pub(crate) fn from_checkpoint(gpu: &Gpu, checkpoint: &Checkpoint) -> Self {
        let mut engine = Self::new(gpu, checkpoint.size, checkpoint.settings.clone(), 0);
        engine.cleared.set_limit(0);
        engine.sources = checkpoint.sources.clone();
        if let Some(picture) = &checkpoint.backdrop {
            engine.apply(Event::Backdrop(picture.clone()));
        }
        engine.load(&checkpoint.saved);
        engine
    }

    /// Copies the canvas.
    pub(crate) fn save(&mut self) -> SavedCanvas {
        let fields = self.fluid.solver.snapshot(&mut self.encoder);
        self.encoder.submit();
        SavedCanvas { fields, canvas: self.canvas.clone() }
    }

    /// Replaces the canvas, and resamples `saved` if it was on other grids.
    pub(super) fn load(&mut self, saved: &SavedCanvas) {
        let layout = self.fluid.solver.layout;
        self.fluid.solver.restore(&mut self.encoder, &saved.fields);
        self.canvas = saved.canvas.clone();
        self.canvas.walls = saved.canvas.walls.regridded(layout.cells);
        self.canvas.stamps.fit_to(self.size);
        self.walls_changed = true;
        self.update_mixing();
        self.fluid.renderer.invalidate();
        self.encoder.submit();
    }

    /// Leaves an empty canvas on the grids that the size and the quality call for, and returns
    /// what was there. The sparks stay.
    pub(super) fn replace_canvas(&mut self) -> SavedCanvas {
        let layout = self.wanted_layout();
        let old = std::mem::replace(&mut self.fluid, Fluid::new(&self.encoder.gpu, layout));
        (self.fluid.sparks, self.walls_changed) = (old.sparks, true);
        let canvas = std::mem::replace(&mut self.canvas, super::canvas::Canvas::new(layout.cells));
        SavedCanvas { fields: old.solver.into_snapshot(), canvas }
    }
}

/// A stretch of an engine's life.
#[derive(Clone)]
pub struct Recording {
    pub start: Checkpoint,
    pub commands: Vec<super::Command>,
}

/// A picture as the gallery holds it. The pixels are stored beside the history, because a replay
/// is exact only on the same adapter, driver and release.
pub struct StoredPicture {
    /// Its settings are the picture's look, with the quality that it has.
    pub checkpoint: Checkpoint,
    /// How the picture was made, which a print replays. There is none if it was too long to store.
    pub history: Option<Recording>,
}

impl Checkpoint {
    /// It has no strokes under way, so a `Command::Restart` should follow it.
    pub fn of(size: [u32; 2], settings: Settings, saved: SavedCanvas) -> Self {
        Self { size, settings, backdrop: None, saved, sources: Sources::new(0) }
    }
}

impl Checkpoint {
    /// The command that gives another engine this one's strokes under way and its random numbers.
    pub fn resume_command(&self) -> super::Command {
        super::Command::Resume(super::shared::Shared(Arc::new(self.sources.clone())))
    }

    pub fn is_in_ram(&self) -> bool {
        self.saved.fields.textures().all(|texture| texture.texels().is_some())
    }

    /// Waits until any device can use it. `gpu` is the one that it was made on.
    #[cfg(feature = "app")]
    pub fn move_to_ram(&mut self, gpu: &Gpu) -> Result<(), crate::gpu::GpuError> {
        self.saved.fields.textures_mut().try_for_each(|texture| texture.move_to_ram(gpu))
    }
}
