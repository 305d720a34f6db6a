//! A scene's `stamp` and `text` events.

use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use crate::engine::Event;
use crate::media::picture::{Picture, Svg};
use crate::media::text::{Font, Text};
use crate::settings::{Colour, Palette};

/// Where a stamp goes, and for how long it stays whole.
#[derive(Clone, Copy, Debug)]
pub struct StampOptions {
    position: [f32; 2],
    height: f32,
    hold: f32,
}

impl StampOptions {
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

/// Words or a logo that are kept as outlines, and drawn when they are played, at the size of the film.
#[derive(Debug)]
pub struct Title {
    pub outlines: Outlines,
    pub options: StampOptions,
}

#[derive(Debug)]
pub enum Outlines {
    /// With no colour, the palette runs across the words.
    Text(Text, Option<Colour>),
    Svg(Arc<Svg>),
}

impl Title {
    /// Draws it for a canvas that is `canvas_rows` pixels high.
    pub fn event(&self, canvas_rows: u32, palette: &Palette) -> Event {
        let rows = self.options.height * canvas_rows as f32;
        let picture = match &self.outlines {
            Outlines::Text(text, colour) => text.picture(rows, *colour, palette),
            Outlines::Svg(svg) => svg.picture(rows),
        };
        self.options.event(Arc::new(picture))
    }
}

/// Each font is read once, however often it is named.
#[derive(Default)]
pub struct Fonts(HashMap<Option<PathBuf>, Font>);

impl Fonts {
    /// `font` is the path of a file, and the name of the installed family to use if there is none.
    pub fn lay_out(&mut self, text: &str, font: Option<(PathBuf, &str)>) -> Result<Text, String> {
        let font = match self.0.entry(font.as_ref().map(|(path, _)| path.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match font {
                Some((path, name)) => Font::find(&path, name).map_err(|error| error.to_string())?,
                None => Font::built_in(),
            }),
        };
        font.lay_out(text).map_err(|error| error.to_string())
    }
}
