//! Where a picture is drawn.

use glam::UVec2;
use wgpu::TextureFormat;

/// Where a picture is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// A view of a whole render attachment. An sRGB format shows the same picture as a plain
    /// one, for one more pass. If the view's format is not its texture's, draw with
    /// [`Engine::draw_as`](crate::Engine::draw_as).
    pub view: &'a wgpu::TextureView,
}

impl Target<'_> {
    pub(crate) fn size(self) -> UVec2 {
        UVec2::new(self.view.texture().width(), self.view.texture().height())
    }

    pub(crate) fn texture_format(self) -> TextureFormat {
        self.view.texture().format()
    }

    pub(super) fn row_bytes(self) -> u32 {
        self.size().x * self.texture_format().block_copy_size(None).unwrap_or(0)
    }

    pub(crate) fn bytes(self) -> u64 {
        u64::from(self.row_bytes()) * u64::from(self.size().y)
    }
}

/// The rectangle of a target that a draw fills.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport<'a> {
    pub target: Target<'a>,
    /// The format of the target's view, which need not be its texture's.
    pub format: TextureFormat,
    /// The top left corner and the size, in pixels.
    pub origin: UVec2,
    pub size: UVec2,
    /// The colour of the rest of the target.
    pub margin: wgpu::Color,
}

impl<'a> From<Target<'a>> for Viewport<'a> {
    fn from(target: Target<'a>) -> Self {
        let format = target.texture_format();
        let margin = wgpu::Color::TRANSPARENT;
        Self { target, format, origin: UVec2::ZERO, size: target.size(), margin }
    }
}
