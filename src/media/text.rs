//! Words as a picture, for a stamp. parley shapes them, and vello draws them at any size.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use epaint_default_fonts::UBUNTU_LIGHT;
use image::RgbaImage;
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfo, SourceCache};
use parley::{
    FontContext, FontData, FontFamilyName, FontWeight, GenericFamily, Layout, LayoutContext,
    PositionedLayoutItem, StyleProperty,
};
use vello_cpu::color::AlphaColor;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{Gradient, ImageAlphaType};
use vello_cpu::{Glyph, Pixmap, RenderContext, Resources};

use crate::media::picture::Picture;
use crate::settings::{Colour, Palette};

/// Only the font's Latin, Greek and Cyrillic letters. assets/fonts/OFL.txt is its licence.
const NOTO_SANS_BOLD: &[u8] = include_bytes!("../../assets/fonts/NotoSans-Bold-subset.ttf");
const MOST_CHARACTERS: usize = 1000;
const LARGEST_FONT_MIB: u64 = 128;
/// How many of the system's sans-serif families are tried in place of the built-in font.
const MOST_SUBSTITUTES: usize = 16;
/// Pixels to the em, as the text is laid out.
const EM: f32 = 100.0;
/// In pixels: the longest side of a finished picture, and of the one that finds the ink's bounds.
const LONGEST_SIDE: f64 = 8192.0;
const TRIAL_SIDE: f64 = 2048.0;
/// The part of a palette's loop that runs across words with no colour of their own.
const PALETTE_SPAN: std::ops::Range<f32> = 0.55..1.05;

/// The built-in typefaces.
#[derive(Clone, Copy)]
pub(crate) enum Face {
    Bold,
    /// The controls' own, which older scenes are set in.
    Light,
}

pub(crate) struct Font {
    context: FontContext,
    /// The weight that is asked of each family.
    weight: FontWeight,
    /// In the order in which they are tried for each character.
    families: Vec<FontFamilyName<'static>>,
    /// Families that may take the place of the first, if it has only some letters of an alphabet.
    substitutes: Vec<FontFamilyName<'static>>,
    /// What errors call this font.
    name: String,
}

impl Font {
    /// With the system's fonts for the characters that `face` lacks.
    pub(crate) fn built_in(face: Face) -> Self {
        let (file, weight) = match face {
            Face::Bold => (NOTO_SANS_BOLD, FontWeight::BOLD),
            Face::Light => (UBUNTU_LIGHT, FontWeight::NORMAL),
        };
        let mut font = Self { weight, ..Self::of(Blob::new(Arc::new(file)), true) };
        font.families.push(FontFamilyName::Generic(GenericFamily::SansSerif));
        let collection = &mut font.context.collection;
        let sans_serif = collection.generic_families(GenericFamily::SansSerif);
        let families: Vec<_> = sans_serif.take(MOST_SUBSTITUTES).collect();
        let substitutes = families
            .into_iter()
            .filter_map(|family| Some(named(collection.family_name(family)?)))
            .collect();
        Self { substitutes, name: "this system".into(), ..font }
    }

    /// The file at `path` if there is one, or else the installed family that is called `name`.
    pub(crate) fn find(path: &Path, name: &str) -> Result<Self, String> {
        if path.is_file() {
            return Self::open(path);
        }
        let mut font = Self::of(Blob::new(Arc::new(UBUNTU_LIGHT)), true);
        let family = font.context.collection.family_by_name(name).ok_or_else(|| {
            let path = path.display();
            format!("there is no font file {path}, and no installed font family named {name:?}")
        })?;
        Ok(Self { families: vec![named(family.name())], name: family.name().into(), ..font })
    }

    /// Only this file, so that a film is the same on every machine.
    fn open(path: &Path) -> Result<Self, String> {
        let name = path.display().to_string();
        let unreadable = |cause: String| format!("cannot read the font {name}: {cause}");
        let mut bytes = Vec::new();
        let read = File::open(path)
            .and_then(|file| file.take(LARGEST_FONT_MIB << 20).read_to_end(&mut bytes));
        if read.map_err(|cause| unreadable(cause.to_string()))? as u64 == LARGEST_FONT_MIB << 20 {
            return Err(unreadable(format!(
                "it is larger than the limit of {LARGEST_FONT_MIB} MiB"
            )));
        }
        let font = Self::of(Blob::new(Arc::new(bytes)), false);
        if font.families.is_empty() {
            return Err(unreadable("it is not a TrueType or OpenType file".into()));
        }
        Ok(Self { name, ..font })
    }

    fn of(file: Blob<u8>, system_fonts: bool) -> Self {
        let mut collection = Collection::new(CollectionOptions { system_fonts, shared: false });
        let mut registered = collection.register_fonts(file, None);
        // fontique returns a collection's families in a random order. This is the file's own.
        registered.sort_by_key(|(_, faces)| faces.iter().map(FontInfo::index).min());
        let families = registered
            .iter()
            .filter_map(|(family, _)| Some(named(collection.family_name(*family)?)));
        Self {
            families: families.collect(),
            context: FontContext { collection, source_cache: SourceCache::default() },
            weight: FontWeight::NORMAL,
            substitutes: Vec::new(),
            name: String::new(),
        }
    }

    /// Lines break only where `text` does, and are centred.
    pub(crate) fn lay_out(&mut self, text: &str) -> Result<Text, String> {
        if text.chars().count() > MOST_CHARACTERS {
            return Err(format!(
                "the text is longer than the limit of {MOST_CHARACTERS} characters"
            ));
        }
        let text = text.replace('\t', " ");
        let lines: Vec<_> = text.trim().lines().collect();
        let mut layouts = shape(&mut self.context, &self.families, self.weight, &lines);
        if mixes_typefaces(&layouts, &lines) {
            let mut trials = self.substitutes.iter().map(|substitute| {
                let families = [std::slice::from_ref(substitute), &self.families[1..]].concat();
                shape(&mut self.context, &families, self.weight, &lines)
            });
            layouts = trials.find(|trial| !mixes_typefaces(trial, &lines)).unwrap_or(layouts);
        }
        let missing: BTreeSet<_> = layouts
            .iter()
            .zip(&lines)
            .flat_map(|(layout, line)| missing_characters(layout, line))
            .collect();
        if !missing.is_empty() {
            let named = missing
                .iter()
                .take(8)
                .map(|&character| format!("{character:?} (U+{:04X})", u32::from(character)));
            let (font, characters) = (&self.name, named.collect::<Vec<_>>().join(", "));
            return Err(format!("{font} has no glyph for {characters}: give a `font` that has"));
        }
        Text::of(&layouts)
    }
}

fn named(family: &str) -> FontFamilyName<'static> {
    FontFamilyName::Named(family.to_owned().into())
}

/// Each line is a layout of its own, so that one in Arabic does not reverse the others.
fn shape(
    fonts: &mut FontContext,
    families: &[FontFamilyName<'static>],
    weight: FontWeight,
    lines: &[&str],
) -> Vec<Layout<()>> {
    let mut context = LayoutContext::new();
    let mut layouts = Vec::new();
    for line in lines {
        let mut builder = context.ranged_builder(fonts, line, 1.0, false);
        builder.push_default(StyleProperty::FontSize(EM));
        builder.push_default(StyleProperty::FontWeight(weight));
        builder.push_default(families);
        let mut layout: Layout<()> = builder.build(line);
        layout.break_all_lines(None);
        layouts.push(layout);
    }
    layouts
}

/// Whether the Latin, Greek and Cyrillic letters come from more than one face. The built-in faces have
/// these alphabets only in part: the light one lacks most of the accented letters of Vietnamese, for example.
fn mixes_typefaces(layouts: &[Layout<()>], lines: &[&str]) -> bool {
    let is_such_a_letter = |letter: char| {
        letter.is_alphabetic() && matches!(letter, 'A'..='\u{52f}' | '\u{1d00}'..='\u{1fff}')
    };
    let mut faces = BTreeSet::new();
    for (layout, line) in layouts.iter().zip(lines) {
        for run in layout.lines().flat_map(|line| line.runs()) {
            if line[run.text_range()].contains(is_such_a_letter) {
                faces.insert((run.font().data.id(), run.font().index));
            }
        }
    }
    faces.len() > 1
}

fn missing_characters(layout: &Layout<()>, text: &str) -> BTreeSet<char> {
    let clusters = layout.lines().flat_map(|line| line.runs()).flat_map(|run| run.clusters());
    let missing = clusters.filter(|cluster| cluster.glyphs().any(|glyph| glyph.id == 0));
    missing
        .flat_map(|cluster| text[cluster.text_range()].chars())
        .filter(|character| !character.is_whitespace())
        .collect()
}

/// Glyphs in their places, with [`EM`] pixels to the em.
#[derive(Debug)]
pub(crate) struct Text {
    runs: Vec<(FontData, Vec<i16>, Vec<Glyph>)>,
    bounds: Rect,
}

impl Text {
    fn of(lines: &[Layout<()>]) -> Result<Self, String> {
        let mut runs = Vec::new();
        let mut top = 0.0;
        let mut width = 0.0_f32;
        for layout in lines {
            let left = -0.5 * layout.width();
            for item in layout.lines().flat_map(|line| line.items()) {
                let PositionedLayoutItem::GlyphRun(run) = item else { continue };
                let glyphs = run.positioned_glyphs().map(|glyph| Glyph {
                    id: glyph.id,
                    x: left + glyph.x,
                    y: top + glyph.y,
                });
                let variations = run.run().normalized_coords().iter().map(|coord| coord.to_bits());
                runs.push((run.run().font().clone(), variations.collect(), glyphs.collect()));
            }
            top += layout.height().max(EM);
            width = width.max(layout.width());
        }
        // Swashes and accents reach outside the lines' boxes.
        let padded =
            Rect::new(0.0, 0.0, 0.0, top.into()).inflate((0.5 * width + EM).into(), EM.into());
        let mut text = Self { runs, bounds: padded };
        let scale = TRIAL_SIDE / padded.size().max_side();
        let trial = text.rasterised(scale, &[Colour::BLACK]);
        let inked = trial.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        let pixels =
            inked.map(|(x, y, _)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
        let ink =
            pixels.reduce(|all, pixel| all.union(pixel)).ok_or("the text has nothing to see")?;
        // The margin keeps a long line off the canvas's sides.
        text.bounds = ink.scale_from_origin(scale.recip()).inflate(0.04 * ink.width() / scale, 0.0)
            + padded.origin().to_vec2();
        Ok(text)
    }

    /// The width for a height of 1.
    pub(crate) fn aspect(&self) -> f32 {
        (self.bounds.width() / self.bounds.height()) as f32
    }

    /// About `rows` pixels high. With no `colour`, the palette runs across it.
    pub(crate) fn picture(&self, rows: f32, colour: Option<Colour>, palette: &Palette) -> Picture {
        let scale = (f64::from(rows).round().max(1.0) / self.bounds.height())
            .min(LONGEST_SIDE / self.bounds.size().max_side());
        let turns = (0..=8_u8).map(|stop| {
            glam::FloatExt::lerp(PALETTE_SPAN.start, PALETTE_SPAN.end, f32::from(stop) / 8.0)
        });
        let colours: Vec<_> =
            turns.map(|turns| colour.unwrap_or_else(|| palette.colour_at(turns))).collect();
        Picture::of(self.rasterised(scale, &colours))
    }

    /// `colours` run from left to right.
    fn rasterised(&self, scale: f64, colours: &[Colour]) -> RgbaImage {
        let [width, height] = [self.bounds.width(), self.bounds.height()]
            .map(|side| (side * scale).round().max(1.0) as u16);
        let mut context = RenderContext::new(width, height);
        let mut resources = Resources::new();
        context.set_transform(
            Affine::scale(scale) * Affine::translate(-self.bounds.origin().to_vec2()),
        );
        let stops: Vec<_> = colours
            .iter()
            .map(|&Colour([red, green, blue])| AlphaColor::from_rgb8(red, green, blue))
            .collect();
        if stops.iter().all(|stop| *stop == stops[0]) {
            context.set_paint(stops[0]);
        } else {
            let gradient = Gradient::new_linear((self.bounds.x0, 0.0), (self.bounds.x1, 0.0));
            context.set_paint(gradient.with_stops(stops.as_slice()));
        }
        for (font, variations, glyphs) in &self.runs {
            let run = context.glyph_run(&mut resources, font).font_size(EM).hint(false);
            // A glyph that cannot be drawn leaves a gap, and a text of such glyphs is reported as blank.
            _ = run.normalized_coords(variations).fill_glyphs(glyphs.iter().copied());
        }
        let mut pixmap = Pixmap::new(width, height);
        context.flush();
        context.render(&mut pixmap, &mut resources);
        let pixels = pixmap.take_rgba8(ImageAlphaType::Alpha);
        RgbaImage::from_raw(width.into(), height.into(), pixels).expect("the sizes agree")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own_font() -> Font {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, UBUNTU_LIGHT).unwrap();
        Font::open(file.path()).unwrap()
    }

    fn pixels(font: &mut Font, text: &str) -> RgbaImage {
        let picture = font.lay_out(text).unwrap().picture(100.0, None, &Palette::default());
        picture.pixels().into_owned()
    }

    #[test]
    fn the_ink_fills_the_rows_that_were_asked_for_and_lines_stack() {
        let font = &mut own_font();
        let [one, two] = ["HHH", "HHH\nHHH"].map(|text| pixels(font, text));
        assert!([0, 99].iter().all(|&y| (0..one.width()).any(|x| one[(x, y)][3] > 0)));
        assert!(one.height() == 100 && 2 * two.width() < one.width());
        assert!(pixels(font, "HHH\r\nHHH\r\n") == two);
    }

    #[test]
    fn the_bold_face_has_twice_the_ink_of_the_light_one() {
        let [bold, light] = [Face::Bold, Face::Light].map(|face| {
            let picture = pixels(&mut Font::built_in(face), "NIGHT OWLS");
            picture.pixels().map(|pixel| f32::from(pixel[3])).sum::<f32>()
        });
        assert!(bold > 1.9 * light, "{bold} {light}");
    }

    #[test]
    fn markup_and_shell_signs_are_drawn_as_they_are() {
        let font = &mut own_font();
        assert!(pixels(font, "<b>$(I)%{n}\\n</b>").width() > 5 * pixels(font, "(I)").width());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_line_from_right_to_left_does_not_turn_the_next_one_round() {
        let text = Font::built_in(Face::Light).lay_out("سلام\nab!").unwrap();
        let last_glyph = |text: &Text| text.runs.last().unwrap().2.last().unwrap().id;
        assert_eq!(last_glyph(&text), last_glyph(&own_font().lay_out("!").unwrap()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn vietnamese_is_set_in_one_typeface_and_other_text_keeps_the_built_in_one() {
        let faces = |text| {
            let text = Font::built_in(Face::Light).lay_out(text).unwrap();
            text.runs.iter().map(|(face, ..)| face.data.len()).collect::<BTreeSet<_>>()
        };
        for text in ["Tiếng Việt\nnon", "Tie\u{302}\u{301}ng Vie\u{323}\u{302}t", "Ἐν ἀρχῇ"]
        {
            assert_eq!(faces(text).len(), 1, "{text}");
        }
        assert_eq!(faces("Crème Привет"), [UBUNTU_LIGHT.len()].into());
        assert!(faces("water水").contains(&UBUNTU_LIGHT.len()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_collection_always_gives_its_first_face() {
        let path = Path::new("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc");
        for _ in 0..4 {
            assert_eq!(Font::open(path).unwrap().lay_out("直a").unwrap().runs[0].0.index, 0);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn an_installed_family_is_found_by_its_name_in_any_case() {
        let find = |name| Font::find(Path::new(name), name);
        let file = Path::new("/usr/share/fonts/truetype/noto/NotoSerif-Regular.ttf");
        let expected = pixels(&mut Font::open(file).unwrap(), "Nova");
        assert!(pixels(&mut find("noto serif").unwrap(), "Nova") == expected);
        let error = find("No Such Sans").err().unwrap();
        assert!(error.contains("no installed font family named \"No Such Sans\""), "{error}");
    }

    #[test]
    fn what_is_missing_is_named() {
        let error = |text: &str| own_font().lay_out(text).unwrap_err();
        assert!(error("a 水").contains("'水' (U+6C34)"));
        assert!(
            error(" \n ").contains("nothing to see") && error(&"a".repeat(1001)).contains("1000")
        );
        for (path, cause) in [("no-such.ttf", "no-such.ttf"), ("Cargo.toml", "not a TrueType")] {
            assert!(Font::open(Path::new(path)).err().unwrap().contains(cause));
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_systems_fonts_give_other_scripts_and_arabic_letters_join() {
        let font = &mut Font::built_in(Face::Bold);
        assert!(["水の流れ", "नमस्ते", "Привет"].iter().all(|text| font.lay_out(text).is_ok()));
        let joined = pixels(font, "سلم");
        let gaps = (0..joined.width()).filter(|&x| (0..100).all(|y| joined[(x, y)][3] == 0));
        assert!(gaps.count() < joined.width() as usize / 11, "only the margins are empty");
    }
}
