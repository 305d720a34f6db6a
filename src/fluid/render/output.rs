//! Targets that cannot be drawn on directly: sRGB ones, and those that want straight alpha.

use wgpu::TextureFormat;

use crate::gpu::{Encoder, Texture, Viewport, shader};

/// Every picture is drawn as premultiplied display values. This converts it where need be.
#[derive(Default)]
pub(crate) struct Output {
    intermediate: Option<Texture>,
}

/// Whether the format has more than eight bits a channel, and so needs no dither.
pub(crate) fn has_high_bit_depth(format: TextureFormat) -> bool {
    format.block_copy_size(None) > Some(4)
}

impl Output {
    /// Has `draw` fill `target`.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut Encoder,
        target: Viewport<'_>,
        straight_alpha: bool,
        draw: impl FnOnce(&mut Encoder, Viewport<'_>),
    ) {
        if !target.format.is_srgb() && !straight_alpha {
            self.intermediate = None;
            return draw(encoder, target);
        }
        self.intermediate.take_if(|picture| picture.size() != target.size);
        let create = || Texture::blendable(&encoder.gpu, "intermediate picture", target.size);
        let picture = self.intermediate.get_or_insert_with(create);
        draw(encoder, picture.target().into());
        let kernel = shader!("render/convert").with([
            ("SRGB", target.format.is_srgb()),
            ("STRAIGHT_ALPHA", straight_alpha),
            ("HIGH_BIT_DEPTH", has_high_bit_depth(target.format)),
        ]);
        encoder.stage("convert", |encoder| encoder.draw(kernel, &[picture.read()], target));
    }
}
