//! Animated GIF. A frame holds only the pixels that have changed, so what is still stays exactly
//! still. Those have a palette of their own, and error diffusion against banding.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use color_quant::NeuQuant;
use glam::{IVec3, U8Vec3};

use super::{FrameRate, Sink};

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

pub(crate) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    size: [u16; 2],
    fps: FrameRate,
    written: u64,
    canvas: Canvas,
}

impl Gif {
    pub(crate) fn create(path: &Path, size: [u32; 2], fps: FrameRate) -> io::Result<Self> {
        let size = size.map(|side| side as u16);
        let file = BufWriter::new(File::create(path)?);
        let mut encoder =
            gif::Encoder::new(file, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, fps, written: 0, canvas: Canvas::default() })
    }
}

impl Sink for Gif {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        let [width, height] = self.size;
        let (palette, indices) = self.canvas.update(frame.as_chunks().0, width.into());
        let mut frame = gif::Frame::from_palette_pixels(
            width,
            height,
            indices,
            palette.concat(),
            Some(UNCHANGED),
        );
        frame.dispose = gif::DisposalMethod::Keep;
        // Rounding each frame's end, not its length, keeps the whole duration right.
        let end = |frames| (self.fps.duration_of(frames).as_millis() + 5) / 10;
        frame.delay = (end(self.written + 1) - end(self.written)) as u16;
        self.written += 1;
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(io::Error::other)?.flush()
    }
}

fn rgb([red, green, blue, _]: [u8; 4]) -> IVec3 {
    U8Vec3::new(red, green, blue).as_ivec3()
}

/// What a viewer shows. Both lists are empty before the first frame.
#[derive(Default)]
struct Canvas {
    shown: Vec<U8Vec3>,
    /// What each pixel should have been when it was last drawn.
    drawn_from: Vec<[u8; 4]>,
}

impl Canvas {
    /// Returns a palette, and each pixel's index in it, with Floyd-Steinberg dithering.
    fn update(&mut self, pixels: &[[u8; 4]], width: usize) -> (Vec<[u8; 3]>, Vec<u8>) {
        let background = most_common(sampled(pixels));
        let is_first = self.shown.is_empty();
        self.shown.resize(pixels.len(), U8Vec3::ZERO);
        self.drawn_from.resize(pixels.len(), [0; 4]);
        let changed: Vec<_> = pixels
            .iter()
            .zip(&self.drawn_from)
            .map(|(&now, &before)| {
                // The last trace of dye must not stay on a plain background.
                let tolerance = if now == background { 0 } else { TOLERANCE };
                is_first || (rgb(now) - rgb(before)).abs().max_element() > tolerance
            })
            .collect();
        let wanted =
            pixels.iter().zip(&changed).filter_map(|(&pixel, changed)| changed.then_some(pixel));
        let network = trained(&wanted.chain([background]).collect::<Vec<_>>());
        let mut palette = network.color_map_rgb().as_chunks().0.to_vec();
        palette.extend([rgb(background).as_u8vec3().to_array(); 2]);

        let mut indices = vec![UNCHANGED; pixels.len()];
        // The error diffused to the next row, in sixteenths of a level, with a spare column each side.
        let mut next_row = vec![IVec3::ZERO; width + 2];
        for first in (0..pixels.len()).step_by(width) {
            let mut this_row = std::mem::replace(&mut next_row, vec![IVec3::ZERO; width + 2]);
            for (x, at) in (first..first + width).enumerate().filter(|&(_, at)| changed[at]) {
                let diffused = (this_row[x + 1] / 16).clamp(-MOST_ERROR, MOST_ERROR);
                let diffused = if pixels[at] == background { IVec3::ZERO } else { diffused };
                let wanted = (rgb(pixels[at]) + diffused).clamp(IVec3::ZERO, IVec3::splat(255));
                let colour = |index: u8| match index {
                    UNCHANGED => self.shown[at],
                    _ => palette[usize::from(index)].into(),
                };
                let nearest = network.index_of(&wanted.as_u8vec3().extend(255).to_array()) as u8;
                let choices = [UNCHANGED, BACKGROUND, nearest].into_iter().skip(is_first.into());
                let index =
                    choices.min_by_key(|&index| wanted.distance_squared(colour(index).as_ivec3()));
                indices[at] = index.unwrap_or(nearest);
                self.shown[at] = colour(indices[at]);
                self.drawn_from[at] = pixels[at];

                let error = wanted - self.shown[at].as_ivec3();
                this_row[x + 2] += 7 * error;
                for (sum, weight) in next_row[x..].iter_mut().zip([3, 5, 1]) {
                    *sum += weight * error;
                }
            }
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
    let mut canvas = Canvas::default();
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
        canvas.update(&pixels, 256);
        assert!(
            (0..256 * 256)
                .all(|at| pixels[at] != [0, 0, 0, 255] || canvas.shown[at] == U8Vec3::ZERO)
        );
        for corner in
            (16..112).step_by(8).flat_map(|y| (16..240).step_by(8).map(move |x| y * 256 + x))
        {
            let block = (0..64).map(|within| corner + within / 8 * 256 + within % 8);
            let error: IVec3 = block.map(|at| canvas.shown[at].as_ivec3() - rgb(pixels[at])).sum();
            let levels = if brightness == 100 { 2 } else { 3 + TOLERANCE };
            assert!(
                error.abs().max_element() < levels * 64,
                "{error} at {corner}, at {brightness}%"
            );
        }
    }
}
