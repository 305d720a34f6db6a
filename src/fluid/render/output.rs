//! Targets that cannot be drawn on directly: sRGB ones, and those that want straight alpha.

use wgpu::TextureFormat;

use crate::gpu::{Encoder, Target, Texture, shader};

/// Every picture is drawn as premultiplied display values. This converts it where need be.
#[derive(Default)]
pub struct Output {
    intermediate: Option<Texture>,
}

/// Whether it has more than eight bits a channel, and so needs no dither.
pub fn is_deep(format: TextureFormat) -> bool {
    format.block_copy_size(None) > Some(4)
}

impl Output {
    /// Has `draw` fill `target`, whose view has `format`.
    pub fn draw(
        &mut self,
        encoder: &mut Encoder,
        target: Target<'_>,
        format: TextureFormat,
        straight_alpha: bool,
        draw: impl FnOnce(&mut Encoder, Target<'_>),
    ) {
        if format == target.texture_format() && !format.is_srgb() && !straight_alpha {
            self.intermediate = None;
            return draw(encoder, target);
        }
        self.intermediate.take_if(|picture| picture.size() != target.size());
        let create = || Texture::blendable(&encoder.gpu, "intermediate picture", target.size());
        let picture = self.intermediate.get_or_insert_with(create);
        draw(encoder, picture.target());
        let kernel = shader!("render/convert").with([
            ("SRGB", format.is_srgb()),
            ("STRAIGHT_ALPHA", straight_alpha),
            ("DEEP", is_deep(format)),
        ]);
        encoder
            .stage("convert", |encoder| encoder.draw_as(kernel, &[picture.read()], target, format));
    }
}
