//! The kinds of value that settings have, and how each is read and written.

use std::ops::RangeInclusive;

use toml::Value;

use super::{Background, Choice, Palette, Presets, Symmetry};

/// A setting's value, borrowed from its [`Settings`](super::Settings), with what it may be.
pub enum Slot<'a> {
    Number(&'a mut f32, RangeInclusive<f32>),
    /// Frames a second.
    Rate(&'a mut u32, RangeInclusive<u32>),
    Switch(&'a mut bool),
    Choice(&'a mut dyn Choice),
    Symmetry(&'a mut Symmetry),
    Palette(&'a mut Palette),
    Background(&'a mut Background),
    /// The name of the preset that the other values started from.
    Preset(&'a mut String),
}

/// Off and on, by turns.
const SWITCH_WORDS: [&str; 8] = ["false", "true", "off", "on", "no", "yes", "0", "1"];

impl Slot<'_> {
    /// Stores the value that `text` spells. `None`, and no change, if it spells none.
    pub(super) fn read(&mut self, text: &str) -> Option<()> {
        let among = |words: &[&str]| words.iter().position(|word| word.eq_ignore_ascii_case(text));
        match self {
            Self::Number(number, range) => {
                **number = text.parse().ok().filter(|number| range.contains(number))?;
            }
            Self::Rate(rate, range) => **rate = whole_number(text, range)?,
            Self::Switch(on) => **on = among(&SWITCH_WORDS)? % 2 == 1,
            Self::Choice(choice) => choice.choose(among(choice.names())?),
            Self::Symmetry(symmetry) => {
                **symmetry = match among(&Symmetry::KIND_NAMES) {
                    Some(kind) => Symmetry::KINDS[kind],
                    None => Symmetry::Radial(whole_number(text, &Symmetry::ARMS)?),
                };
            }
            Self::Palette(palette) => **palette = Palette::parse(text)?,
            Self::Background(background) => **background = Background::parse(text)?,
            Self::Preset(name) => **name = Presets::built_in().find(text).ok()?.name().into(),
        }
        Some(())
    }

    /// The value as a file holds it. Reading that back gives exactly this value.
    pub(super) fn written(&self) -> Value {
        match self {
            // By way of its digits, or 0.6 would be written as 0.6000000238418579.
            Self::Number(number, _) => {
                Value::Float(number.to_string().parse().unwrap_or(f64::from(**number)))
            }
            Self::Rate(rate, _) => (**rate).into(),
            Self::Symmetry(Symmetry::Radial(arms)) => (*arms).into(),
            Self::Switch(on) => (**on).into(),
            Self::Choice(choice) => choice.names()[choice.chosen()].into(),
            Self::Symmetry(symmetry) => symmetry.to_string().into(),
            Self::Palette(palette) => match palette.name() {
                Some(name) => name.into(),
                None => Vec::from_iter(palette.colours().iter().map(ToString::to_string)).into(),
            },
            Self::Background(background) => background.to_string().into(),
            Self::Preset(name) => name.as_str().into(),
        }
    }

    /// The value as `--set` takes it.
    pub(super) fn text(&self) -> String {
        match self.written() {
            Value::String(text) => text,
            other => other.to_string(),
        }
    }

    /// The words that it takes, from which to correct a typo.
    pub(super) fn words(&self) -> Vec<&'static str> {
        match self {
            Self::Number(..) | Self::Rate(..) | Self::Background(_) | Self::Preset(_) => Vec::new(),
            Self::Switch(_) => SWITCH_WORDS[..2].to_vec(),
            Self::Choice(choice) => choice.names().to_vec(),
            Self::Symmetry(_) => Symmetry::KIND_NAMES[..3].to_vec(),
            Self::Palette(_) => Palette::built_in().filter_map(|each| each.name()).collect(),
        }
    }

    /// All that it takes, as a phrase.
    pub(super) fn accepted(&self) -> String {
        let mut options: Vec<String> = self.words().into_iter().map(String::from).collect();
        let last = match self {
            Self::Number(_, range) => format!("a number {}", span(range)),
            Self::Rate(_, range) => format!("a whole number {}", span(range)),
            Self::Switch(_) | Self::Choice(_) => options.pop().unwrap_or_default(),
            Self::Symmetry(_) => format!("a number of arms {}", span(&Symmetry::ARMS)),
            Self::Palette(_) => format!("a list of up to {} colours", Palette::LONGEST),
            Self::Background(_) => "a colour like \"#101828\" or an image's path".into(),
            Self::Preset(_) => "the name of a built-in preset, or of one of your own".into(),
        };
        if options.is_empty() { last } else { format!("{} or {last}", options.join(", ")) }
    }
}

fn span(range: &RangeInclusive<impl std::fmt::Display>) -> String {
    format!("from {} to {}", range.start(), range.end())
}

/// Takes `6.0` for `6`.
fn whole_number(text: &str, range: &RangeInclusive<u32>) -> Option<u32> {
    let number: f64 = text.parse().ok()?;
    Some(number as u32).filter(|whole| f64::from(*whole) == number && range.contains(whole))
}
