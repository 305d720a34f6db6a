//! MP4 with no ffmpeg: H.264 from the OpenH264 library, with the colours of ffmpeg's films.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::num::NonZeroU32;
use std::path::Path;

use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, QpRange,
    RateControlMode, VuiConfig,
};
use openh264::formats::YUVBuffer;
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::bitstream::h264::{self, H264NalUnitType, H264SampleEntryConfig, LengthSize};
use shiguredo_mp4::boxes::SampleEntry;
use shiguredo_mp4::mux::{self, Mp4FileMuxer, Mp4FileMuxerOptions, Sample};

use crate::export::{Options, Sink};

/// OpenH264's limits, in pixels: for any side, and for the short and the long one.
const SHORTEST_SIDE: u32 = 16;
const LARGEST: [u32; 2] = [2160, 3840];
/// The quantiser of every frame, from 12 (finest) to 51. This one is at least as faithful as libx264's films.
const QUANTISER: u8 = 16;
/// About what fluid takes at that quantiser. It only picks the H.264 level that is declared.
const BITS_PER_PIXEL: f64 = 0.5;
const SECONDS_BETWEEN_KEYFRAMES: f64 = 2.0;
/// The least number of ticks in a second. Editors can cut only on a tick.
const LEAST_TIMESCALE: u32 = 10_000;

/// BT.709's Y, Cb and Cr from red, green and blue, at limited range, in units of 1/65536.
const TO_Y: [i32; 3] = [11_966, 40_254, 4_064];
const TO_CB: [i32; 3] = [-6_596, -22_188, 28_784];
const TO_CR: [i32; 3] = [28_784, -26_145, -2_639];

/// The error states the limits.
pub(crate) fn check_size(size: [u32; 2]) -> Result<(), String> {
    let [width, height] = even(size);
    let (short, long, [most_short, most_long]) = (width.min(height), width.max(height), LARGEST);
    if short >= SHORTEST_SIDE && short <= most_short && long <= most_long {
        return Ok(());
    }
    Err(format!(
        "a video must be from {SHORTEST_SIDE}x{SHORTEST_SIDE} to {most_long}x{most_short} or {most_short}x{most_long}"
    ))
}

/// 4:2:0 needs even sides.
fn even(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.next_multiple_of(2))
}

pub(crate) struct BuiltInVideo {
    encoder: Encoder,
    muxer: Mp4FileMuxer,
    file: File,
    size: [u32; 2],
    /// Ticks in a second, and in a frame.
    timescale: NonZeroU32,
    frame_ticks: u32,
    is_first_frame: bool,
}

impl BuiltInVideo {
    pub(crate) fn create(
        path: &Path,
        &Options { size, fps, .. }: &Options,
        frames: u64,
    ) -> io::Result<Self> {
        let pixel_rate = f64::from(size[0] * size[1]) * fps.per_second().min(60.0);
        let keyframe_period = (SECONDS_BETWEEN_KEYFRAMES * fps.per_second()) as u32;
        let config = EncoderConfig::new()
            // This mode ignores the bit rate and keeps to the quantiser's range, so quality is constant.
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(QUANTISER, QUANTISER))
            .bitrate(BitRate::from_bps((BITS_PER_PIXEL * pixel_rate) as u32))
            .max_frame_rate(FrameRate::from_hz(fps.per_second() as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(keyframe_period))
            // These two are meant for calls. One drops frames, and the other freezes slow fades.
            .skip_frames(false)
            .background_detection(false)
            .vui(VuiConfig::srgb().full_range(false));
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config)
            .map_err(io::Error::other)?;

        // With room for the index before the frames, a browser can play the file as it downloads.
        let reserved_moov_box_size = mux::estimate_maximum_moov_box_size(&[frames as usize]);
        let options =
            Mp4FileMuxerOptions { reserved_moov_box_size, ..Mp4FileMuxerOptions::default() };
        let muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        let mut file = File::create(path)?;
        file.write_all(muxer.initial_boxes_bytes())?;

        let factor = LEAST_TIMESCALE.div_ceil(fps.frames);
        let timescale = NonZeroU32::new(factor * fps.frames).ok_or(io::ErrorKind::InvalidInput)?;
        let frame_ticks = factor * fps.seconds;
        Ok(Self { encoder, muxer, file, size, timescale, frame_ticks, is_first_frame: true })
    }
}

impl Sink for BuiltInVideo {
    fn add(&mut self, frame: Vec<u8>) -> io::Result<()> {
        let picture = to_yuv(frame.as_chunks().0, self.size);
        let encoded = self.encoder.encode(&picture).map_err(io::Error::other)?;
        let (stream, keyframe) = (encoded.to_vec(), encoded.frame_type() == FrameType::IDR);

        // MP4 has the parameter sets once, in its index, and a length before each other unit.
        let mut sample_entry = None;
        if std::mem::take(&mut self.is_first_frame) {
            let config = H264SampleEntryConfig { length_size: LengthSize::FourBytes };
            let entry = h264::build_avc1_box_from_annexb(&stream, &config);
            sample_entry = Some(SampleEntry::Avc1(entry.map_err(io::Error::other)?));
        }
        let mut data = Vec::new();
        for unit in h264::parse_annexb_nal_units(&stream).map_err(io::Error::other)? {
            if !matches!(unit.nal_unit_type, H264NalUnitType::Sps | H264NalUnitType::Pps) {
                data.extend((unit.data.len() as u32).to_be_bytes());
                data.extend(unit.data);
            }
        }
        let sample = Sample {
            track_kind: TrackKind::Video,
            sample_entry,
            keyframe,
            timescale: self.timescale,
            duration: self.frame_ticks,
            composition_time_offset: None,
            data_offset: self.file.stream_position()?,
            data_size: data.len(),
        };
        self.file.write_all(&data)?;
        self.muxer.append_sample(&sample).map_err(io::Error::other)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let boxes = self.muxer.finalize().map_err(io::Error::other)?;
        for (offset, bytes) in boxes.offset_and_bytes_pairs() {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.write_all(bytes)?;
        }
        Ok(())
    }
}

/// Converts RGBA to planar 4:2:0. An odd side repeats its last row or column. The `openh264` crate's
/// own conversion is BT.601, which would shift the colours.
fn to_yuv(pixels: &[[u8; 4]], size: [u32; 2]) -> YUVBuffer {
    let [width, height] = size.map(|side| side as usize);
    let [even_width, even_height] = even(size).map(|side| side as usize);
    let pixel = |x: usize, y: usize| {
        let [red, green, blue, _] = pixels[y.min(height - 1) * width + x.min(width - 1)];
        [i32::from(red), i32::from(green), i32::from(blue)]
    };
    let dot = |a: [i32; 3], b: [i32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

    let area = even_width * even_height;
    let mut planes = vec![0; area * 3 / 2];
    let (luma, chroma) = planes.split_at_mut(area);
    let (cb, cr) = chroma.split_at_mut(area / 4);
    for top in (0..even_height).step_by(2) {
        for left in (0..even_width).step_by(2) {
            let mut sum = [0; 3];
            for (x, y) in [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)] {
                let rgb = pixel(x, y);
                luma[y * even_width + x] = (16 + ((dot(TO_Y, rgb) + (1 << 15)) >> 16)) as u8;
                sum = [sum[0] + rgb[0], sum[1] + rgb[1], sum[2] + rgb[2]];
            }
            // The two further bits of the shift divide the sum by four.
            let block = top / 2 * (even_width / 2) + left / 2;
            cb[block] = (128 + ((dot(TO_CB, sum) + (1 << 17)) >> 18)) as u8;
            cr[block] = (128 + ((dot(TO_CR, sum) + (1 << 17)) >> 18)) as u8;
        }
    }
    YUVBuffer::from_vec(planes, even_width, even_height)
}

#[test]
fn the_primaries_have_the_values_of_bt_709_colour_bars() {
    use openh264::formats::YUVSource;
    for (rgb, expected) in [
        ([0, 0, 0], [16, 128, 128]),
        ([255, 255, 255], [235, 128, 128]),
        ([255, 0, 0], [63, 102, 240]),
        ([0, 255, 0], [173, 42, 26]),
        ([0, 0, 255], [32, 240, 118]),
    ] {
        let yuv = to_yuv(&[[rgb[0], rgb[1], rgb[2], 255]], [1, 1]);
        assert_eq!([yuv.y()[3], yuv.u()[0], yuv.v()[0]], expected);
    }
}
