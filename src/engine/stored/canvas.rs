//! A canvas's sections: TOML, then its fields as rows of four half floats, then its stamps' pictures.

use std::io::{Read, Write};

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{CanvasError, SectionReader, SectionWriter, damaged, too_large};
use crate::engine::canvas::{Canvas, SavedCanvas};
use crate::engine::stamps::{LaidStamp, TitleStyle};
use crate::engine::strokes::inked::InkedPatch;
use crate::engine::walls::Piece as WallPiece;
use crate::fluid::{ResampleSchedule, Snapshot};
use crate::gpu::SavedTexture;

/// The most texels that a field may have on a side.
const LONGEST_SIDE: u32 = 8192;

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

impl<W: Write> SectionWriter<W> {
    /// The canvas must be in RAM.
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
            self.picture(&laid.stamp.picture);
        }
    }
}

impl<R: Read> SectionReader<R> {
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
                return Err(too_large(&format!("{LONGEST_SIDE} texels a side")));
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
            let mut laid = LaidStamp::new(
                self.picture()?.into(),
                centre.into(),
                height.clamp(1e-3, 1.0),
                hold,
            );
            (laid.duration, laid.age) = (duration, age);
            (laid.stamp.progress, laid.stamp.opacity) = (progress.into(), opacity);
            let title = title.map(|[solid, pinned]| TitleStyle { solid, pinned });
            canvas.stamps.0.push(laid.with_title(title));
        }
        Ok(SavedCanvas { fields, canvas })
    }
}
