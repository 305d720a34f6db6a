//! Drawing a word or a logo in the colour that was chosen for it.

use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;

use crate::app::Failure;
use crate::media::picture::{Picture, shrink};
use crate::media::text::{Face, Font};
use crate::settings::{Colour, Palette};

/// In pixels: a word's height and a logo's longest side. Both are crisp in a 4K film.
const WORD_ROWS: f32 = 604.0;
const LOGO_SIDE: u32 = 2048;
const PREVIEW_SIDE: u32 = 1024;

/// A picture from the user's disk.
#[derive(Clone, Debug)]
pub(crate) struct PictureFile {
    pub path: PathBuf,
    pub picture: Arc<Picture>,
}

impl PictureFile {
    pub(crate) fn open(path: PathBuf) -> Result<Self, Failure> {
        Ok(Self { picture: Arc::new(Picture::open(&path)?), path })
    }

    /// Whether a good part of it is transparent.
    pub(crate) fn looks_like_logo(&self) -> bool {
        let pixels = self.picture.pixels();
        20 * pixels.pixels().filter(|pixel| pixel[3] == 0).count() > pixels.pixels().len()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum TitleSource {
    Word(String),
    Logo(PictureFile),
}

/// A title that is still to be placed.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub source: TitleSource,
    /// With none, a word has the palette's colours, and a logo its own.
    pub colour: Option<Colour>,
    pub picture: Arc<Picture>,
    /// A small copy, for the controls to show.
    pub preview: Arc<RgbaImage>,
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.picture, &other.picture)
    }
}

impl Draft {
    pub(crate) fn draw(
        source: TitleSource,
        colour: Option<Colour>,
        palette: &Palette,
    ) -> Result<Self, Failure> {
        let picture = match &source {
            TitleSource::Word(word) => draw_word(word, colour, palette)?,
            TitleSource::Logo(file) => {
                let mut pixels = shrink(file.picture.pixels().into_owned().into(), LOGO_SIDE);
                if let Some(Colour(colour)) = colour {
                    for pixel in pixels.pixels_mut() {
                        pixel.0[..3].copy_from_slice(&colour);
                    }
                }
                Picture::of(pixels)
            }
        };
        let preview = Arc::new(shrink(picture.pixels().into_owned().into(), PREVIEW_SIDE));
        Ok(Self { source, colour, picture: Arc::new(picture), preview })
    }
}

pub(crate) fn draw_word(
    word: &str,
    colour: Option<Colour>,
    palette: &Palette,
) -> Result<Picture, Failure> {
    Ok(Font::built_in(Face::Bold).lay_out(word)?.picture(WORD_ROWS, colour, palette))
}
