//! A scene's `stamp` and `text` events.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::Event;
use crate::media::picture::Picture;
use crate::media::text::{Font, Text};
use crate::settings::{Colour, Palette};

/// Where a stamp goes, and for how long it stays whole.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    position: [f32; 2],
    height: f32,
    hold: f32,
}

impl Placement {
    pub fn new(
        position: Option<[f32; 2]>,
        height: Option<f32>,
        hold: Option<f32>,
    ) -> Result<Self, String> {
        let (height, hold) = (height.unwrap_or(0.3), hold.unwrap_or(0.0));
        if !(0.005..=1.0).contains(&height) {
            return Err(format!("height cannot be {height}: it takes 0.005 to 1"));
        }
        if !(0.0..=f32::INFINITY).contains(&hold) {
            return Err(format!("hold cannot be {hold}: it takes seconds from 0, or inf"));
        }
        Ok(Self { position: position.unwrap_or([0.5; 2]), height, hold })
    }

    pub fn event(self, picture: Arc<Picture>) -> Event {
        let Self { position, height, hold } = self;
        Event::Stamp { picture, position, height, hold }
    }
}

/// Words are kept as glyphs, and drawn only when they are played, at the size of the film.
#[derive(Debug)]
pub struct Title {
    pub text: Text,
    pub colour: Option<Colour>,
    pub placement: Placement,
}

impl Title {
    /// For a canvas that is `rows` pixels high.
    pub fn event(&self, rows: u32, palette: &Palette) -> Event {
        let picture = self.text.picture(self.placement.height * rows as f32, self.colour, palette);
        self.placement.event(Arc::new(picture))
    }
}

/// Each font is read once, however often it is named.
#[derive(Default)]
pub struct Fonts(HashMap<Option<PathBuf>, Font>);

impl Fonts {
    pub fn lay_out(&mut self, text: &str, font: Option<&Path>) -> Result<Text, String> {
        let font = match self.0.entry(font.map(Into::into)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                font.map_or_else(|| Ok(Font::built_in()), Font::open)
                    .map_err(|it| it.to_string())?,
            ),
        };
        font.lay_out(text).map_err(|error| error.to_string())
    }
}
