//! Colours as people write them, and the perceptual space that they are blended in.

use std::fmt;
use std::str::FromStr;

use glam::{Mat3, Vec3};

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

/// Text that is no colour.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a colour: write one like \"#33aaff\"")]
pub struct NotAColour;

/// The names that CSS gives them.
const NAMED: [(&str, u32); 12] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("grey", 0x808080),
    ("gray", 0x808080),
    ("red", 0xff0000),
    ("orange", 0xffa500),
    ("yellow", 0xffff00),
    ("green", 0x008000),
    ("cyan", 0x00ffff),
    ("blue", 0x0000ff),
    ("purple", 0x800080),
    ("magenta", 0xff00ff),
];

// Björn Ottosson's Oklab, one row to a line.
const CONES_FROM_LINEAR: [[f32; 3]; 3] = [
    [0.412_221_46, 0.536_332_55, 0.051_445_995],
    [0.211_903_5, 0.680_699_5, 0.107_396_96],
    [0.088_302_46, 0.281_718_85, 0.629_978_7],
];
const OKLAB_FROM_CONES: [[f32; 3]; 3] = [
    [0.210_454_26, 0.793_617_8, -0.004_072_047],
    [1.977_998_5, -2.428_592_2, 0.450_593_7],
    [0.025_904_037, 0.782_771_77, -0.808_675_77],
];

fn from_rows(rows: &[[f32; 3]; 3]) -> Mat3 {
    Mat3::from_cols_array_2d(rows).transpose()
}

impl Colour {
    pub(crate) const BLACK: Self = Self([0; 3]);

    pub(crate) const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Display values from 0 to 1.
    pub(crate) fn display(self) -> Vec3 {
        Vec3::from(self.0.map(f32::from)) / 255.0
    }

    /// Linear light from 0 to 1.
    pub(crate) fn linear(self) -> Vec3 {
        self.display().map(|value| match value {
            ..0.04045 => value / 12.92,
            _ => ((value + 0.055) / 1.055).powf(2.4),
        })
    }

    fn from_linear(light: Vec3) -> Self {
        let display = light.map(|value| match value {
            ..0.003_130_8 => value * 12.92,
            _ => 1.055 * value.powf(1.0 / 2.4) - 0.055,
        });
        Self((display * 255.0).round().to_array().map(|value| value as u8))
    }

    fn oklab(self) -> Vec3 {
        let cones = from_rows(&CONES_FROM_LINEAR) * self.linear();
        from_rows(&OKLAB_FROM_CONES) * cones.map(f32::cbrt)
    }

    /// Whether dye should darken this colour, as ink does paper, instead of shining on it.
    pub(crate) fn is_light(self) -> bool {
        self.oklab().x > 0.65
    }

    /// The colour that looks `share` of the way to `other`.
    pub(crate) fn blend(self, other: Self, share: f32) -> Self {
        let oklab = self.oklab().lerp(other.oklab(), share);
        let roots = from_rows(&OKLAB_FROM_CONES).inverse() * oklab;
        Self::from_linear(from_rows(&CONES_FROM_LINEAR).inverse() * (roots * roots * roots))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Colour {
    type Err = NotAColour;

    /// Reads `#33aaff`, `33aaff`, `#3af` or a plain name such as `white`, in any letter case.
    fn from_str(text: &str) -> Result<Self, NotAColour> {
        let text = text.trim();
        if let Some(&(_, rgb)) = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self::hex(rgb));
        }
        let hex = text.strip_prefix('#');
        let digit = |character: char| character.to_digit(16).map(|digit| digit as u8);
        let digits: Option<Vec<u8>> = hex.unwrap_or(text).chars().map(digit).collect();
        match digits.as_deref() {
            Some(&[red, green, blue]) if hex.is_some() => {
                Ok(Self([red, green, blue].map(|digit| digit * 0x11)))
            }
            Some(digits) if digits.len() == 6 => {
                Ok(Self([0, 2, 4].map(|high| digits[high] << 4 | digits[high + 1])))
            }
            _ => Err(NotAColour),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_read_as_people_write_it() {
        for text in ["#33aaff", "#33AAFF", "33aaff", " #3af "] {
            assert_eq!(text.parse(), Ok(Colour([0x33, 0xaa, 0xff])), "{text}");
        }
        assert_eq!("White".parse(), Ok(Colour([255; 3])));
        for text in ["", "#", "#33aaf", "#33aaff00", "#+3aaff", "#ééé", "bad"] {
            assert_eq!(text.parse::<Colour>(), Err(NotAColour), "{text}");
        }
    }

    #[test]
    fn a_blend_starts_and_ends_on_its_colours() {
        let (from, to) = (Colour::hex(0x33aaff), Colour::hex(0xff0180));
        assert_eq!(from.blend(to, 0.0), from);
        assert_eq!(from.blend(to, 1.0), to);
    }

    #[test]
    fn half_way_from_black_to_white_is_oklabs_middle_grey() {
        assert_eq!(Colour::BLACK.blend(Colour::hex(0xffffff), 0.5), Colour::hex(0x636363));
    }
}
