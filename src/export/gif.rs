//! Animated GIF. A frame holds only the pixels that have changed, so what is still stays exactly
//! still. Those have a palette of their own, and error diffusion against banding.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

use color_quant::NeuQuant;
use glam::{IVec3, U8Vec3};

use super::parallel::map_in_order;
use super::{FrameRate, Frames, Options};

/// Delays are in hundredths of a second, and viewers slow a delay of 1 down to 10.
pub(crate) const FASTEST: FrameRate = FrameRate::whole(50);
/// The palette's last entries: the background's exact colour, so that it stays clean, and "unchanged".
const BACKGROUND: u8 = 254;
const UNCHANGED: u8 = 255;
/// About how many pixels a palette is trained on.
const SAMPLES: usize = 30_000;
/// In levels. More accumulated error than this would show as isolated bright pixels.
const MOST_ERROR: IVec3 = IVec3::splat(12);
/// In levels. A pixel is drawn again once it has changed by more than this.
const TOLERANCE: i32 = 2;

pub(super) fn write(path: &Path, options: &Options, frames: Frames) -> io::Result<()> {
    let [width, height] = options.size.map(|side| side as u16);
    let file = BufWriter::new(File::create(path)?);
    let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;

    let mut canvas = Canvas::default();
    let changes = frames.map(|frame| canvas.changes(frame.as_chunks().0));
    let compress = |changes: Changes| {
        let (palette, indices) = changes.dither(width.into());
        let palette = palette.concat();
        let mut frame =
            gif::Frame::from_palette_pixels(width, height, indices, palette, Some(UNCHANGED));
        frame.dispose = gif::DisposalMethod::Keep;
        frame.make_lzw_pre_encoded();
        frame
    };
    // Rounding each frame's end, not its length, keeps the whole duration right.
    let end = |frames| (options.fps.duration_of(frames).as_millis() + 5) / 10;
    map_in_order(changes, options.frames_in_memory(), compress, |frames| {
        frames.zip(0..).try_for_each(|(mut frame, number)| {
            frame.delay = (end(number + 1) - end(number)) as u16;
            encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)
        })
    })?;
    encoder.into_inner().map_err(io::Error::other)?.flush()
}

fn rgb([red, green, blue, _]: [u8; 4]) -> IVec3 {
    U8Vec3::new(red, green, blue).as_ivec3()
}

/// What earlier frames have drawn.
#[derive(Default)]
struct Canvas {
    /// What each pixel should have been when it was last drawn.
    drawn_from: Vec<[u8; 4]>,
    /// The rows that a viewer shows. Each frame passes them to the next as it finishes them, so
    /// several frames are dithered at once.
    shown: Option<Receiver<Vec<U8Vec3>>>,
}

impl Canvas {
    fn changes(&mut self, pixels: &[[u8; 4]]) -> Changes {
        let background = most_common(sampled(pixels));
        let (shown_after, rows) = mpsc::channel();
        let shown_before = self.shown.replace(rows);
        self.drawn_from.resize(pixels.len(), [0; 4]);
        let pixels = pixels.iter().zip(&mut self.drawn_from).map(|(&now, before)| {
            // The last trace of dye must not stay on a plain background.
            let tolerance = if now == background { 0 } else { TOLERANCE };
            let has_changed = (rgb(now) - rgb(*before)).abs().max_element() > tolerance;
            (has_changed || shown_before.is_none()).then_some(now).inspect(|&now| *before = now)
        });
        Changes { background, pixels: pixels.collect(), shown_before, shown_after }
    }
}

/// What one frame must draw.
struct Changes {
    background: [u8; 4],
    /// `None` where the pixel stays as it is.
    pixels: Vec<Option<[u8; 4]>>,
    shown_before: Option<Receiver<Vec<U8Vec3>>>,
    shown_after: Sender<Vec<U8Vec3>>,
}

impl Changes {
    /// Returns a palette, and each pixel's index in it, with Floyd-Steinberg dithering.
    fn dither(self, width: usize) -> (Vec<[u8; 3]>, Vec<u8>) {
        let Self { background, pixels, shown_before, shown_after } = self;
        let is_first = shown_before.is_none();
        let colours: Vec<_> = pixels.iter().flatten().copied().chain([background]).collect();
        let network = trained(&colours);
        let mut palette = network.color_map_rgb().as_chunks().0.to_vec();
        palette.extend([rgb(background).as_u8vec3().to_array(); 2]);

        let mut indices = vec![UNCHANGED; pixels.len()];
        // The error diffused to the next row, in sixteenths of a level, with a spare column each side.
        let mut next_row = vec![IVec3::ZERO; width + 2];
        for (pixels, indices) in pixels.chunks(width).zip(indices.chunks_mut(width)) {
            let shown = shown_before.as_ref().and_then(|rows| rows.recv().ok());
            let mut shown = shown.unwrap_or_else(|| vec![U8Vec3::ZERO; width]);
            let mut this_row = std::mem::replace(&mut next_row, vec![IVec3::ZERO; width + 2]);
            for (x, &pixel) in pixels.iter().enumerate() {
                let Some(pixel) = pixel else { continue };
                let diffused = (this_row[x + 1] / 16).clamp(-MOST_ERROR, MOST_ERROR);
                let diffused = if pixel == background { IVec3::ZERO } else { diffused };
                let wanted = (rgb(pixel) + diffused).clamp(IVec3::ZERO, IVec3::splat(255));
                let colour = |index: u8| match index {
                    UNCHANGED => shown[x],
                    _ => palette[usize::from(index)].into(),
                };
                let nearest = network.index_of(&wanted.as_u8vec3().extend(255).to_array()) as u8;
                let choices = [UNCHANGED, BACKGROUND, nearest].into_iter().skip(is_first.into());
                let index =
                    choices.min_by_key(|&index| wanted.distance_squared(colour(index).as_ivec3()));
                indices[x] = index.unwrap_or(nearest);
                shown[x] = colour(indices[x]);

                let error = wanted - shown[x].as_ivec3();
                this_row[x + 2] += 7 * error;
                for (sum, weight) in next_row[x..].iter_mut().zip([3, 5, 1]) {
                    *sum += weight * error;
                }
            }
            // Nothing follows the last frame.
            _ = shown_after.send(shown);
        }
        (palette, indices)
    }
}

fn sampled(pixels: &[[u8; 4]]) -> Vec<[u8; 4]> {
    pixels.iter().copied().step_by((pixels.len() / SAMPLES) | 1).collect()
}

fn trained(pixels: &[[u8; 4]]) -> NeuQuant {
    // Each shade counts once, or a wide dark glow would take the entries that small details need.
    let shades = sampled(pixels).into_iter().map(|pixel| (pixel.map(|value| value / 4), pixel));
    let shades: Vec<_> = BTreeMap::from_iter(shades).into_values().collect();
    // NeuQuant needs this many samples to converge, however few shades there are.
    let training = shades.repeat(SAMPLES.div_ceil(shades.len()));
    NeuQuant::new(1, BACKGROUND.into(), training.as_flattened())
}

fn most_common(mut pixels: Vec<[u8; 4]>) -> [u8; 4] {
    pixels.sort_unstable();
    pixels.chunk_by(PartialEq::eq).max_by_key(|run| run.len()).map_or([0; 4], |run| run[0])
}

#[test]
fn a_gradient_keeps_its_local_mean_while_it_fades_and_the_background_stays_exact() {
    let (mut canvas, mut shown) = (Canvas::default(), vec![U8Vec3::ZERO; 256 * 256]);
    for brightness in [100, 99, 98, 97, 90, 0] {
        let pixel = |index: usize| match (index % 256, index / 256) {
            (_, 128..) => [0, 0, 0, 255],
            (x, y) => {
                U8Vec3::from([x, 2 * y, 255 - x].map(|level| (level * brightness / 100) as u8))
                    .extend(255)
                    .into()
            }
        };
        let pixels: Vec<_> = (0..256 * 256).map(pixel).collect();
        let (palette, indices) = canvas.changes(&pixels).dither(256);
        for (shown, index) in shown.iter_mut().zip(indices) {
            if index != UNCHANGED {
                *shown = palette[usize::from(index)].into();
            }
        }
        assert!((0..256 * 256).all(|at| pixels[at] != [0, 0, 0, 255] || shown[at] == U8Vec3::ZERO));
        for corner in
            (16..112).step_by(8).flat_map(|y| (16..240).step_by(8).map(move |x| y * 256 + x))
        {
            let block = (0..64).map(|within| corner + within / 8 * 256 + within % 8);
            let error: IVec3 = block.map(|at| shown[at].as_ivec3() - rgb(pixels[at])).sum();
            let levels = if brightness == 100 { 2 } else { 3 + TOLERANCE };
            assert!(
                error.abs().max_element() < levels * 64,
                "{error} at {corner}, at {brightness}%"
            );
        }
    }
}
