//! The shape of the canvas.

use std::fmt;

use glam::{UVec2, Vec2, vec2};

/// The longer side of a ratio may be this many times the shorter, as the grids' may.
const WIDEST: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Window,
    /// The width and the height, in any unit.
    Ratio(f32, f32),
    A4,
    A4Portrait,
}

impl Shape {
    /// The shapes that the panel offers.
    pub(crate) const USUAL: [&str; 6] = ["window", "1:1", "16:9", "9:16", "a4", "a4-portrait"];

    pub(crate) fn parse(text: &str) -> Option<Self> {
        match &*text.to_lowercase() {
            "window" => Some(Self::Window),
            "a4" => Some(Self::A4),
            "a4-portrait" => Some(Self::A4Portrait),
            ratio => {
                let (width, height) = ratio.split_once(':')?;
                let width = width.trim().parse().ok()?;
                let height = height.trim().parse().ok()?;
                let fits = width > 0.0 && (WIDEST.recip()..=WIDEST).contains(&(width / height));
                fits.then_some(Self::Ratio(width, height))
            }
        }
    }

    /// The size of a canvas of this shape in a window of this many pixels.
    pub(crate) fn size_in(self, window: [u32; 2]) -> [u32; 2] {
        self.sides().map_or(window, |sides| fitted(sides, window.into()).into())
    }

    /// The width and the height, in any unit, unless they are the window's.
    pub(crate) fn sides(self) -> Option<Vec2> {
        match self {
            Self::Window => None,
            Self::Ratio(width, height) => Some(vec2(width / height, 1.0)),
            Self::A4 => Some(vec2(297.0, 210.0)),
            Self::A4Portrait => Some(vec2(210.0, 297.0)),
        }
    }
}

/// The largest rectangle of this `shape` in `window`. It fills one that is within a pixel of it.
pub(crate) fn fitted(shape: Vec2, window: UVec2) -> UVec2 {
    let size =
        (shape * (window.as_vec2() / shape).min_element()).round().as_uvec2().max(UVec2::ONE);
    if (size + 1).cmpge(window).all() { window } else { size }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Window => out.write_str("window"),
            Self::Ratio(width, height) => write!(out, "{width}:{height}"),
            Self::A4 => out.write_str("a4"),
            Self::A4Portrait => out.write_str("a4-portrait"),
        }
    }
}

#[test]
fn only_a_ratio_that_a_canvas_can_have_is_read() {
    assert_eq!(Shape::parse("2.39 : 1"), Some(Shape::Ratio(2.39, 1.0)));
    for usual in Shape::USUAL {
        assert_eq!(Shape::parse(usual).unwrap().to_string(), usual);
    }
    for wrong in ["0:0", "-1:-1", "inf:inf", "6:1", "1", "a5"] {
        assert_eq!(Shape::parse(wrong), None, "{wrong}");
    }
}
