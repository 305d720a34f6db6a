//! Pictures and recordings on their way from the GPU.

use crate::engine::stored::{SectionWriter, as_pixels};
use crate::engine::{Recording, StoredPicture};
use crate::gpu::Gpu;
use crate::gpu::GpuError;

/// A value whose textures may still be on the GPU. Any thread may wait for it.
pub(crate) struct Download<T> {
    gpu: Gpu,
    value: Box<T>,
}

impl<T> Download<T> {
    pub(crate) fn new(gpu: &Gpu, value: T) -> Self {
        Self { gpu: gpu.clone(), value: Box::new(value) }
    }
}

impl Download<Recording> {
    pub(crate) fn wait(mut self) -> Result<Recording, GpuError> {
        self.value.start.move_to_ram(&self.gpu).map(|()| *self.value)
    }
}

/// A canvas on its way from the GPU.
pub struct CanvasDownload(Download<StoredPicture>);

impl CanvasDownload {
    pub(crate) fn new(gpu: &Gpu, picture: StoredPicture) -> Self {
        Self(Download::new(gpu, picture))
    }

    /// What [`Player::load_canvas`](super::Player::load_canvas) takes, in this release and in every
    /// later one. It is `None` until the GPU has done the copy and the device has been polled,
    /// which a browser does by itself. If the device is lost first, it stays `None`.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let checkpoint = &self.0.value.checkpoint;
        checkpoint.is_in_ram().then(|| {
            let mut writer = SectionWriter::new(Vec::new(), as_pixels);
            writer.checkpoint(checkpoint);
            writer.sink
        })
    }

    pub(crate) fn wait(self) -> Result<StoredPicture, GpuError> {
        let Download { gpu, value: mut picture } = self.0;
        picture.checkpoint.move_to_ram(&gpu)?;
        picture.history.take_if(|history| history.start.move_to_ram(&gpu).is_err());
        Ok(*picture)
    }
}
