//! Carrying a picture and its motion from one set of grids to another.

use super::Fluid;
use super::advect_dye::ResampleSchedule;
use crate::gpu::{Encoder, Field, Texture, shader};

/// A fluid's state, without its scratch textures.
pub struct Snapshot {
    velocity: Texture,
    dye: Texture,
    mean_dye: Texture,
    paint: Option<Texture>,
    map: Option<Texture>,
    schedule: ResampleSchedule,
    wind: f32,
}

impl Snapshot {
    /// Of its dye and paint, beside which the rest is small.
    pub fn bytes(&self) -> u64 {
        self.paint.iter().chain([&self.dye]).map(|texture| texture.target().bytes()).sum()
    }
}

fn regrid(encoder: &mut Encoder, source: &Texture, target: &Texture) {
    encoder.dispatch(shader!("solver/regrid"), &[source.read(), target.write()], target.size());
}

fn copied(encoder: &mut Encoder, source: &Texture) -> Texture {
    let copy = Texture::blendable(&encoder.gpu, "copy", source.size());
    regrid(encoder, source, &copy);
    copy
}

impl Fluid {
    /// Unlike [`Fluid::into_snapshot`], it leaves the fluid to go on.
    pub fn copy(&self, encoder: &mut Encoder) -> Snapshot {
        self.snapshot(|texture| copied(encoder, texture))
    }

    pub fn copy_velocity(&self, encoder: &mut Encoder) -> Texture {
        copied(encoder, self.velocity.latest())
    }

    pub fn into_snapshot(self) -> Snapshot {
        self.snapshot(Texture::clone)
    }

    fn snapshot(&self, mut keep: impl FnMut(&Texture) -> Texture) -> Snapshot {
        Snapshot {
            velocity: keep(self.velocity.latest()),
            dye: keep(self.dye.latest()),
            map: self.flow_map().map(&mut keep),
            mean_dye: keep(self.mean_dye.latest()),
            paint: self.paint.as_ref().map(|paint| keep(paint.latest())),
            schedule: self.schedule,
            wind: self.wind,
        }
    }

    /// Fills a new fluid from a snapshot of any size.
    pub fn restore(&mut self, encoder: &mut Encoder, snapshot: &Snapshot) {
        regrid(encoder, &snapshot.velocity, self.velocity.latest());
        regrid(encoder, &snapshot.dye, self.dye.latest());
        regrid(encoder, &snapshot.mean_dye, self.mean_dye.latest());
        if let Some(map) = &snapshot.map {
            regrid(encoder, map, self.map.latest());
        }
        if let Some(paint) = &snapshot.paint {
            self.lay_paint(encoder, paint);
        }
        self.displaced = snapshot.map.is_some();
        (self.schedule, self.wind) = (snapshot.schedule, snapshot.wind);
        self.params.write(&encoder.gpu, &self.standstill());
        self.trace_current(encoder);
    }

    /// `picture` holds premultiplied display values.
    pub fn lay_paint(&mut self, encoder: &mut Encoder, picture: &Texture) {
        let paint = self.paint.insert(Field::new(&encoder.gpu, "paint", self.layout.dye));
        regrid(encoder, picture, paint.latest());
    }
}
