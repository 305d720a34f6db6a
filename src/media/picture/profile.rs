//! Conversion from a file's colour profile to sRGB.

use std::io::{self, BufRead, Read, Seek, SeekFrom};
use std::sync::Arc;

use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};

/// Bytes of RGBA that are converted at a time.
const BATCH: usize = 1 << 16;

pub struct ToSrgb {
    transform: Arc<Transform8BitExecutor>,
    /// Whether the transform reads grey and alpha, and not RGBA.
    grey: bool,
}

impl ToSrgb {
    pub fn from_icc(icc: &[u8]) -> Option<Self> {
        Self::new(&ColorProfile::new_from_slice(icc).ok()?)
    }

    /// `None` if the pixels are best left as they are: the profile is sRGB, or damaged, or for CMYK,
    /// which the decoders have already turned into RGB.
    pub fn new(profile: &ColorProfile) -> Option<Self> {
        let layout = match profile.color_space {
            DataColorSpace::Rgb => Layout::Rgba,
            DataColorSpace::Gray => Layout::GrayAlpha,
            _ => return None,
        };
        let srgb = ColorProfile::new_srgb();
        let transform =
            profile.create_transform_8bit(layout, &srgb, Layout::Rgba, Default::default()).ok()?;
        let conversion = Self { transform, grey: layout == Layout::GrayAlpha };

        // sRGB profiles come in many versions, so they are recognised by their effect.
        let samples = [[200, 40, 40, 255], [40, 170, 70, 255], [50, 80, 210, 255], [16; 4]];
        let mut converted = samples;
        conversion.apply(converted.as_flattened_mut()).ok()?;
        let mut pairs = samples.as_flattened().iter().zip(converted.as_flattened());
        pairs.any(|(before, after)| before.abs_diff(*after) > 1).then_some(conversion)
    }

    pub fn apply(&self, rgba: &mut [u8]) -> Result<(), CmsError> {
        rgba.chunks_mut(BATCH).try_for_each(|batch| {
            let source = match self.grey {
                true => batch.chunks(4).flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
                false => batch.to_vec(),
            };
            self.transform.transform(&source, batch)
        })
    }
}

/// The ICC profile that a BITMAPV5HEADER points to, which the BMP decoder does not report.
pub fn from_bmp(file: &mut (impl BufRead + Seek)) -> io::Result<Option<Vec<u8>>> {
    const FILE_HEADER: usize = 14;
    const V5_HEADER: u32 = 124;
    const PROFILE_EMBEDDED: u32 = u32::from_be_bytes(*b"MBED");

    let start = file.fill_buf()?;
    let field =
        |offset| Some(u32::from_le_bytes(*start.get(FILE_HEADER + offset..)?.first_chunk()?));
    let [Some(V5_HEADER), Some(PROFILE_EMBEDDED), Some(offset), Some(length)] =
        [0, 56, 112, 116].map(field)
    else {
        return Ok(None);
    };
    let mut icc = Vec::new();
    file.seek(SeekFrom::Start(FILE_HEADER as u64 + u64::from(offset)))?;
    file.take(length.into()).read_to_end(&mut icc)?;
    Ok(Some(icc))
}
