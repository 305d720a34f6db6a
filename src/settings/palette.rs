//! Palettes: loops of colours that strokes drift through.

use super::Colour;

/// Neighbours in a loop are close in hue, because opposite hues mix to grey. The first is the default.
/// It comes back from cyan through blue, because red that meets green turns brown.
const BUILT_IN: [(&str, &[u32]); 11] = [
    (
        "nebula",
        &[
            0xff9614, 0xff3246, 0xf01eaa, 0x7832ff, 0x1464ff, 0x00aaff, 0x00e6f5, 0x0078cd,
            0x461ed7, 0xeb145a,
        ],
    ),
    (
        "rainbow",
        &[
            0xff2850, 0xff6414, 0xffaa14, 0x14f082, 0x00dce6, 0x00aaff, 0x1f5cff, 0x5a3cff,
            0xa528ff, 0xff1fc8,
        ],
    ),
    ("aurora", &[0x14ff8c, 0x00e0c8, 0x1482ff, 0x8c3cff, 0xe63cd2, 0x5a46ff, 0x00c8d2]),
    ("ember", &[0xff3c0a, 0xff8214, 0xffbe3c, 0xff5f0f, 0xe6142d, 0xb40a3c]),
    ("ocean", &[0x0a46ff, 0x0096ff, 0x00dcdc, 0x5affd2, 0x00aae6, 0x2828dc]),
    ("sunset", &[0xffaa28, 0xff5a3c, 0xff2878, 0xb428d2, 0x5032e6, 0xe62896, 0xff6e3c]),
    ("neon", &[0xff14b4, 0x9614ff, 0x1e50ff, 0x00f0ff, 0x5a28ff]),
    ("forest", &[0x14b450, 0x82dc28, 0xe6c832, 0x46c83c, 0x00a082]),
    ("blossom", &[0xff78b4, 0xffaa96, 0xff5a8c, 0xc882ff, 0x96a0ff]),
    ("gold", &[0xffaa32]),
    ("ink", &[0x1e46b4, 0x0f82a0, 0x1e2878, 0x82238c]),
];

/// A built-in palette, or a person's own list of colours.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Palette {
    name: Option<&'static str>,
    /// Never empty.
    colours: Vec<Colour>,
}

impl Default for Palette {
    fn default() -> Self {
        Self::from_entry(BUILT_IN[0])
    }
}

impl Palette {
    /// The most colours in a person's own list.
    pub(crate) const LONGEST: usize = 256;

    fn from_entry((name, colours): (&'static str, &[u32])) -> Self {
        Self { name: Some(name), colours: colours.iter().copied().map(Colour::hex).collect() }
    }

    pub(crate) fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.into_iter().map(Self::from_entry)
    }

    /// `None` for a list that is empty or too long.
    pub(crate) fn custom(colours: Vec<Colour>) -> Option<Self> {
        (1..=Self::LONGEST).contains(&colours.len()).then_some(Self { name: None, colours })
    }

    /// Reads a built-in name, or a list of colours with or without square brackets and quotes.
    pub(super) fn parse(text: &str) -> Option<Self> {
        if let Some(entry) = BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Some(Self::from_entry(*entry));
        }
        // Commas and spaces inside parentheses are part of a colour, as in `rgb(51, 170, 255)`.
        let mut in_parentheses = false;
        let separates = |character: char| {
            in_parentheses = character == '(' || in_parentheses && character != ')';
            !in_parentheses && (character.is_whitespace() || ",[]\"'".contains(character))
        };
        let words = text.split(separates).filter(|word| !word.is_empty());
        Self::custom(words.map(|word| word.parse().ok()).collect::<Option<_>>()?)
    }

    /// `None` for a person's own list.
    pub(crate) fn name(&self) -> Option<&'static str> {
        self.name
    }

    pub(crate) fn colours(&self) -> &[Colour] {
        &self.colours
    }

    /// The colour `turns` of the way round the loop.
    pub(crate) fn colour_at(&self, turns: f32) -> Colour {
        let place = turns.rem_euclid(1.0) * self.colours.len() as f32;
        let stop = |index: usize| self.colours[index % self.colours.len()];
        stop(place as usize).blend(stop(place as usize + 1), place.fract())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linear(colour: Colour) -> glam::Vec3 {
        colour.srgb().convert::<color::LinearSrgb>().components.into()
    }

    #[test]
    fn every_loop_is_seamless() {
        for palette in Palette::built_in() {
            for step in 0..=1000 {
                let at = |step: i32| linear(palette.colour_at(step as f32 / 1000.0));
                assert!(at(step).distance(at(step - 1)) < 0.04, "{palette:?} jumps at {step}");
            }
        }
    }
}
