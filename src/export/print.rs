//! Prints: their size, and the check that a replay ended on the picture that it should.

use glam::{UVec2, Vec4};

use super::Options;
use crate::scene::LONGEST_SIDE;

const PIXELS_PER_INCH: u32 = 300;
/// The short and the long side of A3 paper, in pixels at that density.
const A3: [f32; 2] = [3508.0, 4961.0];
/// This bounds a print's memory. The dye and the picture take 25 bytes of the GPU's for each pixel.
const MOST_PIXELS: f32 = 25e6;

/// Pictures are compared in this many blocks each way, so that their sharpness does not count.
const BLOCKS: usize = 48;
/// A block's mean is taken from this many pixels each way.
const SAMPLES: usize = 20;
/// Finer dye makes thin lines thinner and fainter, so pictures are compared by correlation.
const LEAST_CORRELATION: f32 = 0.9;
/// Plain pictures have no pattern to correlate. They are the same if no block differs by more levels.
const NOISE: f32 = 3.0;

/// The size in pixels at which a `canvas` covers A3 paper, as far as the limits allow.
pub(crate) fn print_size(canvas: [u32; 2], texture_limit: u32) -> [u32; 2] {
    let canvas = UVec2::from(canvas).max(UVec2::ONE).as_vec2();
    let scale = (A3[0] / canvas.min_element())
        .max(A3[1] / canvas.max_element())
        .min((MOST_PIXELS / canvas.element_product()).sqrt())
        .min(texture_limit.min(LONGEST_SIDE) as f32 / canvas.max_element());
    (canvas * scale).round().as_uvec2().max(UVec2::ONE).into()
}

impl Options {
    /// The options of a PNG that is meant for paper. Its dye has a texel for each pixel.
    pub(crate) fn for_print(self) -> Self {
        Self { keeps_shape: true, pixels_per_inch: Some(PIXELS_PER_INCH), ..self }
    }
}

/// A picture shrunk to the mean of each block, in premultiplied levels from 0 to 255.
#[derive(Clone, Debug)]
pub(crate) struct Fingerprint(Vec<Vec4>);

impl Fingerprint {
    pub(crate) fn of(frame: &[u8], options: &Options) -> Self {
        let [width, height] = options.size.map(|side| side as usize);
        let pixel_bytes = options.pixel_bytes();
        // Samples are at the same places in a picture of any size.
        let samples = |block: usize, side: usize| {
            let pixel = move |sample: usize| (2 * sample + 1) * side / (2 * BLOCKS * SAMPLES);
            (block * SAMPLES..(block + 1) * SAMPLES).map(pixel)
        };
        let mean = |block: usize| {
            let mut sum = Vec4::ZERO;
            for y in samples(block / BLOCKS, height) {
                for x in samples(block % BLOCKS, width) {
                    let pixel = levels(&frame[(y * width + x) * pixel_bytes..][..pixel_bytes]);
                    sum += (pixel.truncate() * pixel.w / 255.0).extend(pixel.w);
                }
            }
            sum / (SAMPLES * SAMPLES) as f32
        };
        Self((0..BLOCKS * BLOCKS).map(mean).collect())
    }

    pub(crate) fn resembles(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(Self::deviations);
        let dot = |a: &[Vec4], b: &[Vec4]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
        let correlation = dot(&a, &b) / (dot(&a, &a).sqrt() * dot(&b, &b).sqrt());
        log::debug!("the replay's correlation with the picture is {correlation}");
        correlation >= LEAST_CORRELATION
            || self.0.iter().zip(&other.0).all(|(a, b)| a.abs_diff_eq(*b, NOISE))
    }

    /// Each block, less the mean of them all.
    fn deviations(&self) -> Vec<Vec4> {
        let mean = self.0.iter().sum::<Vec4>() / self.0.len() as f32;
        self.0.iter().map(|&block| block - mean).collect()
    }
}

/// The channels of a `pixel` of either depth, from 0 to 255. A channel's high byte is its last.
fn levels(pixel: &[u8]) -> Vec4 {
    Vec4::from_array([1, 2, 3, 4].map(|channel| pixel[channel * pixel.len() / 4 - 1].into()))
}

#[test]
fn a_print_covers_a3_within_the_limits_of_memory_and_of_the_adapter() {
    assert_eq!(print_size([297, 210], 16384), [4961, 3508]);
    assert_eq!(print_size([1080, 1920], 16384), [3508, 6236]);
    assert_eq!(print_size([500, 500], 16384), [4961, 4961]);
    assert_eq!(print_size([2100, 900], 16384), [7638, 3273]);
    assert_eq!(print_size([4000, 40], 16384), [8192, 82]);
    assert_eq!(print_size([1920, 1080], 2048), [2048, 1152]);
}
