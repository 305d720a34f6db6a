//! Looks that lie between two others.

use glam::FloatExt;

use super::{Background, Flag, Palette, Settings, Slot, TABLE};

/// Enough to follow any built-in palette.
const PALETTE_STOPS: u8 = 30;

impl Settings {
    /// A copy whose look is moved `share` of the way to that of `other`. What cannot be
    /// blended changes half way. The mode, the material, the flame, the wind tunnel and a background
    /// image stay.
    pub(crate) fn blended(&self, other: &Self, share: f32) -> Self {
        let mut blend = self.clone();
        let mut other = other.clone();
        for setting in TABLE.iter().filter(|row| row.is_in_presets() && !row.has(Flag::NotBlended))
        {
            match ((setting.slot)(&mut blend, self.mode), (setting.slot)(&mut other, self.mode)) {
                (Slot::Number(own, _), Slot::Number(other, _)) => *own = own.lerp(*other, share),
                (Slot::Palette(own), Slot::Palette(other)) => *own = mixed(own, other, share),
                (
                    Slot::Background(Background::Colour(own)),
                    Slot::Background(Background::Colour(other)),
                ) => *own = own.blend(*other, share),
                _ => {}
            }
        }
        if share >= 0.5 {
            blend.brush = other.brush;
            blend.symmetry = other.symmetry;
        }
        blend
    }
}

fn mixed(first: &Palette, second: &Palette, share: f32) -> Palette {
    let turns = (0..PALETTE_STOPS).map(|stop| f32::from(stop) / f32::from(PALETTE_STOPS));
    let colours = turns.map(|turns| first.colour_at(turns).blend(second.colour_at(turns), share));
    match share {
        ..=0.0 => first.clone(),
        1.0.. => second.clone(),
        _ => Palette::custom(colours.collect()).expect("the list is neither empty nor long"),
    }
}
