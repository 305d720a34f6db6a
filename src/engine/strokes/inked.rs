//! Roughly where the canvas has dye, known without reading the GPU. It does not follow the current.

use std::f32::consts::PI;

use glam::Vec2;

use super::Marks;

/// In short sides. Dye within this of a patch joins it, which keeps the patches few.
const JOINING_DISTANCE: f32 = 0.1;
/// A patch that has faded to this share of its strength is forgotten.
const FAINTEST: f32 = 0.1;

/// A disc with the area and the centroid of some dye. A canvas stores its numbers in this order.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct InkedPatch {
    pub centre: Vec2,
    pub radius: f32,
    /// The strength is 1 when dye is added, and fades as the dye does.
    pub strength: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Inked(pub Vec<InkedPatch>);

impl Inked {
    pub(crate) fn add(&mut self, marks: &Marks) {
        for line in marks.segments.iter().chain(&marks.pen_lines).filter(|line| line.has_ink()) {
            self.add_area(line.start, 2.0 * line.radius * line.length);
        }
        for drop in &marks.drops {
            self.add_area(drop.centre, PI * drop.radius_squared);
        }
    }

    fn add_area(&mut self, centre: Vec2, area: f32) {
        let joins = |patch: &&mut InkedPatch| {
            patch.centre.distance(centre) < patch.radius + JOINING_DISTANCE
        };
        match self.0.iter_mut().find(joins) {
            _ if area <= 0.0 => {}
            Some(patch) => {
                let total = area + PI * patch.radius * patch.radius * patch.strength;
                let centre = patch.centre.lerp(centre, area / total);
                *patch = InkedPatch { centre, radius: (total / PI).sqrt(), strength: 1.0 };
            }
            None => self.0.push(InkedPatch { centre, radius: (area / PI).sqrt(), strength: 1.0 }),
        }
    }

    /// Follows a step that divides the dye by `1 + loss`.
    pub(crate) fn fade(&mut self, loss: f32) {
        for patch in &mut self.0 {
            patch.strength /= 1.0 + loss;
        }
        self.0.retain(|patch| patch.strength > FAINTEST);
    }

    /// Whether there is dye within `distance` of `place`. Both are in short sides.
    pub(crate) fn is_near(&self, place: Vec2, distance: f32) -> bool {
        self.0.iter().any(|patch| patch.centre.distance(place) < patch.radius + distance)
    }
}
