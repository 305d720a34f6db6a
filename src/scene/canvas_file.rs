//! The stored form of a canvas, which a take embeds and the kept canvas holds.
//!
//! A file is a gzip stream of sections, each a 32-bit little-endian length and that many bytes.
//! A canvas is a TOML section, then its fields as rows of four half floats, then its stamps' pictures.

use std::io::{self, Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use glam::{UVec2, Vec2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::LONGEST_SIDE;
use crate::engine::{Canvas, InkedPatch, LaidStamp, SavedCanvas, TitleStyle, WallPiece};
use crate::fluid::{ResampleSchedule, Snapshot};
use crate::gpu::SavedTexture;
use crate::media::picture::Picture;

/// The version that is written. Every older one is read.
const VERSION: u32 = 1;
/// The most bytes that a file may unpack to.
const LARGEST: u64 = 1 << 30;

#[derive(Debug, thiserror::Error)]
pub enum CanvasError {
    #[error("it is from a newer liquide: update to open it")]
    Newer,
    #[error("it is damaged ({0})")]
    Damaged(String),
}

fn damaged(cause: impl ToString) -> CanvasError {
    CanvasError::Damaged(cause.to_string())
}

#[derive(Serialize, Deserialize)]
struct CanvasText {
    /// The size of each of [`Snapshot::fields`], or zeros for one that is absent.
    fields: [[u32; 2]; 6],
    /// These four are the [`ResampleSchedule`].
    map_age: f32,
    pending_fade: f32,
    resampled: bool,
    #[serde(default)]
    speed_bound: f32,
    /// Each is a drop's ink, its centre and its radius squared, and then a zero.
    #[serde(default)]
    waiting_drops: Vec<[f32; 8]>,
    /// Whether the dye holds pigments. Otherwise it holds light.
    #[serde(default)]
    pigments: bool,
    is_marked: bool,
    /// Each is a patch's centre, its radius and its strength.
    #[serde(default)]
    inked: Vec<[f32; 4]>,
    steps: u32,
    wind: f32,
    /// Each is a piece's two ends, and its radius.
    walls: Vec<[f32; 5]>,
    stamps: Vec<StampText>,
}

#[derive(Serialize, Deserialize)]
struct StampText {
    centre: [f32; 2],
    height: f32,
    hold: f32,
    duration: f32,
    age: f32,
    progress: [f32; 2],
    opacity: f32,
    /// For a title: whether it is solid, and whether it is pinned.
    title: Option<[bool; 2]>,
}

/// The canvas must be in RAM.
pub fn encode(saved: &SavedCanvas) -> Vec<u8> {
    let mut writer = SectionWriter::new();
    writer.canvas(saved);
    writer.finish()
}

pub fn decode(file: &[u8]) -> Result<SavedCanvas, CanvasError> {
    let mut reader = SectionReader::new(file)?;
    let saved = reader.canvas()?;
    reader.finish().map(|()| saved)
}

pub struct SectionWriter(GzEncoder<Vec<u8>>);

impl SectionWriter {
    /// The first section is the version, in decimal.
    pub fn new() -> Self {
        let mut writer = Self(GzEncoder::new(Vec::new(), Compression::fast()));
        writer.bytes(VERSION.to_string().as_bytes());
        writer
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        for part in [&(bytes.len() as u32).to_le_bytes(), bytes] {
            self.0.write_all(part).expect("a Vec takes every write");
        }
    }

    pub fn toml(&mut self, value: &impl Serialize) {
        self.bytes(toml::to_string(value).expect("it is a table of TOML's own types").as_bytes());
    }

    pub fn canvas(&mut self, SavedCanvas { fields, canvas }: &SavedCanvas) {
        let ResampleSchedule { age: map_age, fade: pending_fade, due: resampled, speed_bound } =
            fields.schedule;
        let wall =
            |&WallPiece { ends: [start, end], radius }| [start.x, start.y, end.x, end.y, radius];
        let patch =
            |&InkedPatch { centre, radius, strength }| [centre.x, centre.y, radius, strength];
        let stamp = |&LaidStamp { ref stamp, height, hold, duration, age, title, .. }| {
            let title = title.map(|title| [title.solid, title.pinned]);
            let (centre, progress) = (stamp.centre.into(), stamp.progress.into());
            StampText {
                centre,
                height,
                hold,
                duration,
                age,
                progress,
                opacity: stamp.opacity,
                title,
            }
        };
        self.toml(&CanvasText {
            fields: fields
                .fields
                .each_ref()
                .map(|it| it.as_ref().map_or([0; 2], |it| it.size().into())),
            map_age,
            pending_fade,
            resampled,
            speed_bound,
            waiting_drops: fields.waiting_drops.iter().copied().map(bytemuck::cast).collect(),
            pigments: fields.pigments,
            is_marked: canvas.is_marked,
            inked: canvas.inked.0.iter().map(patch).collect(),
            steps: canvas.steps,
            wind: canvas.wind,
            walls: canvas.walls.pieces.iter().map(wall).collect(),
            stamps: canvas.stamps.0.iter().map(stamp).collect(),
        });
        for texture in fields.textures() {
            self.bytes(texture.texels().expect("a canvas is moved to RAM before it is stored"));
        }
        for laid in &canvas.stamps.0 {
            self.bytes(laid.stamp.picture.file());
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.finish().expect("a Vec takes every write")
    }
}

pub struct SectionReader<'a>(io::Take<GzDecoder<&'a [u8]>>);

impl<'a> SectionReader<'a> {
    pub fn new(file: &'a [u8]) -> Result<Self, CanvasError> {
        let mut reader = Self(GzDecoder::new(file).take(LARGEST));
        match reader.text()?.parse::<u32>().map_err(damaged)? {
            ..=VERSION => Ok(reader),
            _ => Err(CanvasError::Newer),
        }
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, CanvasError> {
        let (mut length, mut bytes) = ([0; 4], Vec::new());
        self.0.read_exact(&mut length).map_err(damaged)?;
        let length = u32::from_le_bytes(length);
        self.0.by_ref().take(length.into()).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() == length as usize { Ok(bytes) } else { Err(damaged("it is cut short")) }
    }

    pub fn text(&mut self) -> Result<String, CanvasError> {
        String::from_utf8(self.bytes()?).map_err(damaged)
    }

    pub fn toml<T: DeserializeOwned>(&mut self) -> Result<T, CanvasError> {
        toml::from_str(&self.text()?).map_err(|error| damaged(error.message()))
    }

    pub fn picture(&mut self) -> Result<Arc<Picture>, CanvasError> {
        Picture::embedded(&self.bytes()?).map(Arc::new).map_err(damaged)
    }

    pub fn canvas(&mut self) -> Result<SavedCanvas, CanvasError> {
        let text: CanvasText = self.toml()?;
        let schedule = ResampleSchedule {
            age: text.map_age,
            fade: text.pending_fade,
            due: text.resampled,
            speed_bound: text.speed_bound,
        };
        let waiting_drops = text.waiting_drops.into_iter().map(bytemuck::cast).collect();
        let mut fields =
            Snapshot { schedule, waiting_drops, pigments: text.pigments, ..Snapshot::default() };
        for (field, size) in fields.fields.iter_mut().zip(text.fields.map(UVec2::from)) {
            if size.max_element() > LONGEST_SIDE {
                return Err(damaged("a field is too large"));
            }
            if size.min_element() > 0 {
                let texture = SavedTexture::from_texels(size, self.bytes()?);
                *field = Some(texture.ok_or(damaged("a field has the wrong length"))?);
            }
        }
        let CanvasText { is_marked, steps, wind, .. } = text;
        let mut canvas = Canvas { is_marked, steps, wind, ..Canvas::default() };
        for [x, y, radius, strength] in text.inked {
            canvas.inked.0.push(InkedPatch { centre: Vec2::new(x, y), radius, strength });
        }
        for [x0, y0, x1, y1, radius] in text.walls {
            canvas
                .walls
                .pieces
                .push(WallPiece { ends: [Vec2::new(x0, y0), Vec2::new(x1, y1)], radius });
        }
        for StampText { centre, height, hold, duration, age, progress, opacity, title } in
            text.stamps
        {
            let mut laid =
                LaidStamp::new(self.picture()?, centre.into(), height.clamp(1e-3, 1.0), hold);
            (laid.duration, laid.age) = (duration, age);
            (laid.stamp.progress, laid.stamp.opacity) = (progress.into(), opacity);
            let title = title.map(|[solid, pinned]| TitleStyle { solid, pinned });
            canvas.stamps.0.push(laid.with_title(title));
        }
        Ok(SavedCanvas { fields, canvas })
    }

    /// Reads to the end, where gzip checks its checksum.
    pub fn finish(mut self) -> Result<(), CanvasError> {
        io::copy(&mut self.0, &mut io::sink()).map(drop).map_err(damaged)
    }
}
