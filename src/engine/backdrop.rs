//! The picture that is shown behind the fluid.

use std::sync::Arc;

use glam::UVec2;

use crate::fluid::{Fit, fit};
use crate::gpu::{Encoder, Texture};
use crate::media::picture::Picture;
use crate::settings::Colour;

pub struct Backdrop {
    pub picture: Arc<Picture>,
    pub texture: Texture,
    /// See [`Picture::mean`].
    pub mean: Colour,
}

impl Backdrop {
    pub fn new(encoder: &mut Encoder, picture: Arc<Picture>, size: UVec2) -> Self {
        let texture = fit(encoder, picture.pixels(), size, Fit::Cover);
        Self { texture, mean: picture.mean(), picture }
    }
}
