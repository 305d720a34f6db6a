//! Carrying a picture and its motion from one set of grids to another.

use super::Fluid;
use crate::gpu::{Encoder, Field, Texture, shader};

/// A fluid's state. It shares that fluid's textures, so take it as the fluid is put away.
pub struct Snapshot {
    velocity: Texture,
    dye: Texture,
    paint: Option<Texture>,
    wind: f32,
}

fn resample(encoder: &mut Encoder, source: &Texture, field: &Field) {
    let binds = [source.read(), field.latest().write()];
    encoder.dispatch(shader!("solver/resample"), &binds, field.latest().size());
}

impl Fluid {
    pub fn into_snapshot(self) -> Snapshot {
        Snapshot {
            velocity: self.velocity.latest().clone(),
            dye: self.dye.latest().clone(),
            paint: self.paint.map(|paint| paint.latest().clone()),
            wind: self.wind,
        }
    }

    /// Fills a new fluid from a snapshot of any size.
    pub fn restore(&mut self, encoder: &mut Encoder, snapshot: &Snapshot) {
        resample(encoder, &snapshot.velocity, &self.velocity);
        resample(encoder, &snapshot.dye, &self.dye);
        if let Some(paint) = &snapshot.paint {
            self.lay_paint(encoder, paint);
        }
        self.wind = snapshot.wind;
        // The current and the shine follow from the rest.
        self.params.write(&encoder.gpu, &self.standstill());
        self.advect_dye(encoder);
    }

    /// `picture` holds premultiplied display values.
    pub fn lay_paint(&mut self, encoder: &mut Encoder, picture: &Texture) {
        let paint = self.paint.insert(Field::new(&encoder.gpu, "paint", self.layout.dye));
        resample(encoder, picture, paint);
    }
}
