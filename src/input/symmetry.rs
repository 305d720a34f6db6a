//! Symmetry: the copies that are made of every stroke, torch and wall.

use std::f32::consts::TAU;

use glam::{Mat2, Vec2, vec2};

use super::{Segment, Wick};
use crate::settings::Symmetry;

/// Turns and reflections about the middle of the canvas. The first is always the identity.
pub struct Mirrors {
    turns: Vec<Mat2>,
    middle: Vec2,
}

impl Mirrors {
    /// `extent` is the canvas's size in short sides.
    pub fn new(symmetry: Symmetry, extent: Vec2) -> Self {
        let flips =
            [Vec2::ONE, vec2(-1.0, 1.0), vec2(1.0, -1.0), Vec2::NEG_ONE].map(Mat2::from_diagonal);
        let turns = match symmetry {
            Symmetry::Off => flips[..1].to_vec(),
            Symmetry::Mirror => flips[..2].to_vec(),
            Symmetry::Quad => flips.to_vec(),
            Symmetry::Radial(arms) => {
                (0..arms).map(|arm| Mat2::from_angle(TAU * arm as f32 / arms as f32)).collect()
            }
        };
        Self { turns, middle: 0.5 * extent }
    }

    /// Each of the mirrors besides the identity, in turn as `step` counts up.
    pub fn twin(&self, step: u32) -> Option<Mat2> {
        let others = &self.turns[1..];
        (step as usize).checked_rem(others.len()).map(|index| others[index])
    }

    fn place(&self, turn: Mat2, place: Vec2) -> Vec2 {
        self.middle + turn * (place - self.middle)
    }

    pub fn lines(&self, ends: [Vec2; 2]) -> impl Iterator<Item = [Vec2; 2]> {
        self.turns.iter().map(move |&turn| ends.map(|end| self.place(turn, end)))
    }

    pub fn segments(&self, segment: Segment) -> impl Iterator<Item = Segment> {
        self.turns.iter().map(move |&turn| Segment {
            start: self.place(turn, segment.start),
            direction: turn * segment.direction,
            push: turn * segment.push,
            ..segment
        })
    }

    pub fn wicks(&self, wick: Wick) -> impl Iterator<Item = Wick> {
        self.turns.iter().map(move |&turn| Wick {
            position: self.place(turn, wick.position),
            velocity: turn * wick.velocity,
            ..wick
        })
    }
}
