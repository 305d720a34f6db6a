//! Animated GIF: a palette for each frame, and error diffusion against banding.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use color_quant::NeuQuant;
use glam::{IVec3, U8Vec3};

use super::Sink;

/// Frames a second. Delays are in hundredths of a second, and viewers slow a delay of 1 down to 10.
pub const FASTEST: u32 = 50;
/// The palette's last entry is the background's exact colour, so that it stays clean and still.
const BACKGROUND: u8 = 255;
/// About how many pixels a palette is trained on.
const SAMPLES: usize = 30_000;
/// In levels. More accumulated error than this would show as isolated bright pixels.
const MOST_ERROR: IVec3 = IVec3::splat(12);

pub struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    size: [u16; 2],
    fps: u32,
    written: u32,
}

impl Gif {
    pub fn create(path: &Path, size: [u32; 2], fps: u32) -> io::Result<Self> {
        let size = size.map(|side| side as u16);
        let file = BufWriter::new(File::create(path)?);
        let mut encoder =
            gif::Encoder::new(file, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, fps, written: 0 })
    }
}

impl Sink for Gif {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        let [width, height] = self.size;
        let (palette, indices) = quantise(frame.as_chunks().0, width.into());
        let mut frame =
            gif::Frame::from_palette_pixels(width, height, indices, palette.concat(), None);
        // Rounding each frame's end, not its length, keeps the whole duration right.
        let end = |frames: u32| (frames * 100 + self.fps / 2) / self.fps;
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

/// A NeuQuant palette, and each pixel's index in it, with Floyd-Steinberg dithering.
fn quantise(pixels: &[[u8; 4]], width: usize) -> (Vec<[u8; 3]>, Vec<u8>) {
    let samples = Vec::from_iter(pixels.iter().copied().step_by((pixels.len() / SAMPLES) | 1));
    let background = most_common(samples.clone());
    // Each shade counts once, or a wide dark glow would take the entries that small details need.
    let shades =
        BTreeMap::from_iter(samples.into_iter().map(|pixel| (pixel.map(|value| value / 4), pixel)));
    let shades = Vec::from_iter(shades.into_values());
    // NeuQuant needs this many samples to converge, however few shades there are.
    let training = shades.repeat(SAMPLES.div_ceil(shades.len()));
    let network = NeuQuant::new(1, BACKGROUND.into(), training.as_flattened());
    let mut palette = network.color_map_rgb().as_chunks().0.to_vec();
    palette.push(rgb(background).as_u8vec3().into());

    let mut indices = Vec::with_capacity(pixels.len());
    // The error diffused to the next row, in sixteenths of a level, with a spare column each side.
    let mut next_row = vec![IVec3::ZERO; width + 2];
    for row in pixels.chunks(width) {
        let mut this_row = std::mem::replace(&mut next_row, vec![IVec3::ZERO; width + 2]);
        for (x, &pixel) in row.iter().enumerate() {
            if pixel == background {
                indices.push(BACKGROUND);
                continue;
            }
            let diffused = (this_row[x + 1] / 16).clamp(-MOST_ERROR, MOST_ERROR);
            let wanted = (rgb(pixel) + diffused).clamp(IVec3::ZERO, IVec3::splat(255));
            let error = |index: u8| wanted - U8Vec3::from(palette[usize::from(index)]).as_ivec3();
            let nearest = network.index_of(&wanted.as_u8vec3().extend(255).to_array()) as u8;
            let index =
                std::cmp::min_by_key(nearest, BACKGROUND, |&index| error(index).length_squared());
            this_row[x + 2] += 7 * error(index);
            next_row[x..]
                .iter_mut()
                .zip([3, 5, 1])
                .for_each(|(sum, weight)| *sum += weight * error(index));
            indices.push(index);
        }
    }
    (palette, indices)
}

fn most_common(mut pixels: Vec<[u8; 4]>) -> [u8; 4] {
    pixels.sort_unstable();
    pixels.chunk_by(PartialEq::eq).max_by_key(|run| run.len()).map_or([0; 4], |run| run[0])
}

#[test]
fn a_gradient_keeps_its_local_mean_and_the_background_stays_exact() {
    let pixel = |index: usize| match (index % 256, index / 256) {
        (_, 128..) => [0, 0, 0, 255],
        (x, y) => [x as u8, 2 * y as u8, 255 - x as u8, 255],
    };
    let pixels = Vec::from_iter((0..256 * 256).map(pixel));
    let (palette, indices) = quantise(&pixels, 256);
    let shown = |index: usize| U8Vec3::from(palette[usize::from(indices[index])]).as_ivec3();
    assert!((128 * 256..256 * 256).all(|index| shown(index) == IVec3::ZERO));
    for corner in (16..112).step_by(8).flat_map(|y| (16..240).step_by(8).map(move |x| y * 256 + x))
    {
        let block = (0..64).map(|within| corner + within / 8 * 256 + within % 8);
        let error: IVec3 = block.map(|index| shown(index) - rgb(pixels[index])).sum();
        assert!(error.abs().max_element() < 2 * 64, "{error} at {corner}");
    }
}
