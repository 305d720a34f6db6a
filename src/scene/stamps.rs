//! A scene's `stamp` and `text` events.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::pictures::Pictures;
use super::{Change, Cue, Scene, WINDOW_ROWS};
use crate::engine::{Command, Event, TitleStyle};
use crate::media::picture::{Picture, Svg};
use crate::media::text::{Face, Font, Text, title_box};
use crate::settings::{Colour, Palette};

/// For a name that a flag adds, in short sides: the height of a single line and of the logo, and their gap.
const NAME_LINE: f32 = 0.14;
const LOGO_HEIGHT: f32 = 0.3;
const NAME_GAP: f32 = 0.1;
/// The most of the film's width that its words take.
const NAME_WIDTH: f32 = 0.88;

/// Where a stamp goes, and for how long it stays whole.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StampOptions {
    position: [f32; 2],
    pub height: f32,
    hold: f32,
    /// `None` for a plain stamp.
    pub title: Option<TitleStyle>,
}

impl StampOptions {
    pub(crate) fn new(
        position: Option<[f32; 2]>,
        height: Option<f32>,
        hold: Option<f32>,
    ) -> Result<Self, String> {
        let (height, hold) = (height.unwrap_or(0.3), hold.unwrap_or(0.0));
        if !(0.0..=1.0).contains(&height) {
            return Err(format!("height cannot be {height}: it takes 0 to 1"));
        }
        if !(0.0..=f32::INFINITY).contains(&hold) {
            return Err(format!("hold cannot be {hold}: it takes seconds from 0, or inf"));
        }
        Ok(Self { position: position.unwrap_or([0.5; 2]), height, hold, title: None })
    }

    pub(super) fn outlined(self, outlines: Outlines) -> Change {
        Change::Title(Arc::new(Title { outlines, options: self }))
    }

    pub(crate) fn event(self, picture: Arc<Picture>) -> Event {
        let Self { position, height, hold, title } = self;
        match title {
            None => Event::Stamp { picture, position, height, hold },
            Some(TitleStyle { solid, pinned }) => {
                Event::Title { picture, position, height, hold, solid, pinned }
            }
        }
    }
}

/// Words or a logo that are kept as outlines, and drawn when they are played, at the size of the film.
#[derive(Debug)]
pub(crate) struct Title {
    pub outlines: Outlines,
    pub options: StampOptions,
}

#[derive(Debug)]
pub(crate) enum Outlines {
    /// With no colour, the palette runs across the words.
    Text(Text, Option<Colour>),
    Svg(Arc<Svg>),
}

impl Title {
    /// Draws it for a canvas that is `canvas_rows` pixels high.
    pub(crate) fn event(&self, canvas_rows: u32, palette: &Palette) -> Event {
        // A wall is built from the picture, and must be the same one in a small film and a large one.
        let is_solid = self.options.title.is_some_and(|title| title.solid);
        let canvas_rows = if is_solid { canvas_rows.max(WINDOW_ROWS) } else { canvas_rows };
        let rows = self.options.height * canvas_rows as f32;
        let picture = match &self.outlines {
            Outlines::Text(text, colour) => text.picture(rows, *colour, palette),
            Outlines::Svg(svg) => svg.picture(rows),
        };
        self.options.event(Arc::new(picture))
    }
}

impl Scene {
    /// Pins a name and a logo on it from start to end, as solid titles, laid out for a film of `size`.
    pub(crate) fn add_name(
        &mut self,
        words: Option<&str>,
        logo: Option<&Path>,
        size: [u32; 2],
    ) -> Result<(), String> {
        let [width, height] = size.map(|side| side as f32);
        // Heights are shares of the film's. The logo stands over the words, and the pair is centred.
        let (short_side, room) = (width.min(height) / height, NAME_WIDTH * width / height);
        let lay_out = |words| Font::built_in(Face::Bold).lay_out(words, Some(title_box(size)));
        let text = words.map(lay_out).transpose()?;
        let text_height = text.as_ref().map_or(0.0, |text| {
            let most =
                if text.lines == 1 { NAME_LINE * short_side } else { room / title_box(size) };
            most.min(room / text.aspect())
        });
        let logo_height = if logo.is_some() { LOGO_HEIGHT * short_side } else { 0.0 };
        let gap = if logo.is_some() && text.is_some() { NAME_GAP * short_side } else { 0.0 };
        let pinned = |y, height| StampOptions {
            position: [0.5, y],
            height,
            hold: f32::INFINITY,
            title: Some(TitleStyle { solid: true, pinned: true }),
        };
        let mut changes = Vec::new();
        if let Some(path) = logo {
            let options = pinned(0.5 - 0.5 * (text_height + gap), logo_height);
            changes.push(match Svg::open(path).map_err(|error| error.to_string())? {
                Some(svg) => options.outlined(Outlines::Svg(Arc::new(svg))),
                None => Change::Event(options.event(Pictures::default().open(path)?)),
            });
            self.source_files.push(path.into());
        }
        if let Some(text) = text {
            let options = pinned(0.5 + 0.5 * (logo_height + gap), text_height);
            changes.push(options.outlined(Outlines::Text(text, Some(Colour([255; 3])))));
        }
        self.keep_on_canvas(&changes);
        Ok(())
    }

    /// Makes `changes` at the start, and again after each cue that replaces the canvas.
    fn keep_on_canvas(&mut self, changes: &[Change]) {
        let cues_at = |at| changes.iter().map(move |change| Cue { at, change: change.clone() });
        let mut cues: Vec<_> = cues_at(Duration::ZERO).collect();
        for cue in std::mem::take(&mut self.cues) {
            let at = cue.at;
            let replaces_canvas = matches!(
                cue.change,
                Change::Event(Event::Clear | Event::ClearDye | Event::Photo(_))
                    | Change::Command(Command::Load(_))
            );
            cues.push(cue);
            if replaces_canvas {
                cues.extend(cues_at(at));
            }
        }
        self.cues = cues;
    }
}

/// Each font is read once, however often it is named.
#[derive(Default)]
pub(crate) struct Fonts(HashMap<Option<PathBuf>, Font>);

impl Fonts {
    /// `font` is the path of a file, and the name of the installed font to use if there is none.
    pub(crate) fn get(
        &mut self,
        font: Option<(PathBuf, &str)>,
        default: Face,
        falls_back: bool,
    ) -> Result<&mut Font, String> {
        Ok(match self.0.entry(font.as_ref().map(|(path, _)| path.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match font {
                Some((path, name)) => Font::find(&path, name, falls_back)?,
                None => Font::built_in(default),
            }),
        })
    }
}
