//! A stamp's place and timing, and the jets that lift its smoke.

use std::f32::consts::PI;

use glam::{U8Vec4, Vec2, Vec3, Vec4, vec2};
use image::RgbaImage;

use crate::engine::strokes::{Marks, Random, Segment, StepContext};

/// Simulated seconds in which a stamp turns to dye: when its hold ends, and when it is touched.
const DISSOLVING: f32 = 2.4;
const BLOWING: f32 = 0.7;
/// Real seconds in which one that fades in does so.
const APPEARING: f32 = 0.5;
/// Simulated seconds for which each jet blows.
const JET_TIME: f32 = 2.6;
/// In short sides: the jets' spacing and radius, how far they climb, and their greatest acceleration.
const JET_SPACING: f32 = 0.075;
const JET_RADIUS: f32 = 0.04;
const JET_CLIMB: f32 = 0.12;
const JET_FORCE: f32 = 1.5;
/// Pixels of the picture that are tried as places for sparks, and the sparks' ink for each one.
const GLINTS: usize = 400;
const GLINT_INK: f32 = 24.0;

pub struct Life {
    /// From 0 to 1.
    pub centre: Vec2,
    /// Its width for a height of 1.
    pub aspect: f32,
    /// How far it has dissolved, from 0 to 1: before the last step, and now.
    pub progress: Vec2,
    /// As shares of the canvas's sides.
    pub size: Vec2,
    /// It rises to 1 if it starts below.
    pub opacity: f32,
    /// The share of the canvas's height that was asked for.
    height: f32,
    /// Real seconds for which it still stays whole.
    hold: f32,
    /// Simulated seconds that it takes to dissolve, and since it began to.
    duration: f32,
    age: f32,
    /// Opaque places in the picture, from 0 to 1, with their colours.
    glints: Vec<(Vec2, Vec3)>,
}

impl Life {
    pub fn new(pixels: &RgbaImage, centre: Vec2, height: f32, hold: f32) -> Self {
        let (size, mut random) = (glam::UVec2::from(pixels.dimensions()).as_vec2(), Random::new(1));
        let glint = |_| {
            let place = vec2(random.within(0.0..1.0), random.within(0.0..1.0));
            let pixel = (place * size).min(size - 1.0).as_uvec2();
            let colour = U8Vec4::from(pixels[(pixel.x, pixel.y)].0).as_vec4() / 255.0;
            (colour.w > 0.5).then_some((place, colour.truncate()))
        };
        Self {
            centre,
            aspect: size.x / size.y,
            progress: Vec2::ZERO,
            size: Vec2::ZERO,
            opacity: 1.0,
            height,
            hold,
            duration: DISSOLVING,
            age: 0.0,
            glints: (0..GLINTS).filter_map(glint).collect(),
        }
    }

    /// Sizes it for a picture of this shape. One that would be wider than that is made smaller.
    pub fn fit_to(&mut self, canvas: Vec2) {
        let size = self.height * vec2(self.aspect * canvas.y / canvas.x, 1.0);
        self.size = size / size.x.max(1.0);
    }

    pub fn shows(&self) -> bool {
        self.progress.y < 1.0
    }

    pub fn is_dissolving(&self) -> bool {
        self.progress.x < self.progress.y
    }

    pub fn is_whole_in_place_of(&self, other: &Self) -> bool {
        self.progress.y < 0.05 && (self.centre, self.height) == (other.centre, other.height)
    }

    pub fn blow(&mut self) {
        if self.hold == f32::INFINITY {
            (self.hold, self.duration) = (0.0, BLOWING);
        }
    }

    /// Returns whether it has anything left to do.
    pub fn advance(&mut self, step: &StepContext<'_>, marks: &mut Marks) -> bool {
        self.hold -= step.seconds;
        self.opacity = (self.opacity + step.seconds / APPEARING).min(1.0);
        if self.hold < 0.0 {
            let seconds = step.simulated().seconds;
            self.age += seconds;
            self.progress = vec2(self.progress.y, (self.age / self.duration).min(1.0));
            let size = self.size * step.extent;
            let corner = self.centre * step.extent - 0.5 * size;
            marks.segments.extend(self.jets(corner, size, seconds));
            marks.glitter.extend(self.sparks(corner, size));
        }
        self.age < self.duration + JET_TIME
    }

    /// The progress at which the stamp starts to go at `x`, from 0 to 1. See shaders/stamps/stamp.wgsl.
    fn turn(x: f32) -> f32 {
        0.3 * x
    }

    /// A row of uneven jets. Each starts as the front passes it, and climbs with its smoke.
    fn jets(&self, corner: Vec2, size: Vec2, seconds: f32) -> impl Iterator<Item = Segment> {
        let (count, mut random) = ((size.x / JET_SPACING).ceil(), Random::new(2));
        (0..count as u32).filter_map(move |index| {
            let x = (index as f32 + random.within(0.1..0.9)) / count;
            let (lean, strength) = (random.within(-0.35..0.55), random.within(0.3..1.0));
            let share = (self.age - Self::turn(x) * self.duration) / JET_TIME;
            let direction = vec2(lean, -1.0);
            let foot = corner + size * vec2(x, 1.0) + direction * JET_CLIMB * share * strength;
            let push = direction * JET_FORCE * strength * (PI * share.sqrt()).sin() * seconds;
            let jet =
                Segment { push, ..Segment::between([foot, foot - size.y * Vec2::Y], JET_RADIUS) };
            (0.0..1.0).contains(&share).then_some(jet)
        })
    }

    fn sparks(&self, corner: Vec2, size: Vec2) -> impl Iterator<Item = Segment> {
        let passing = self.progress.x..self.progress.y;
        let glints = self.glints.iter().filter(move |(place, _)| {
            passing.contains(&(Self::turn(place.x) + 0.1 + 0.4 * place.y))
        });
        glints.map(move |&(place, colour)| {
            let start = corner + size * place;
            let ink = Vec4::from((colour, GLINT_INK * size.element_product()));
            Segment { ink, ..Segment::between([start, start + 0.02 * Vec2::X], 0.02) }
        })
    }
}
