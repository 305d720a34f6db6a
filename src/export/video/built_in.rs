//! MP4 with no ffmpeg: H.264 from the OpenH264 library, with the colours of ffmpeg's films.
//!
//! A film is cut into groups of frames that each start with a keyframe, and each group has its own
//! encoder and thread. A group's length does not depend on the cores, so neither does the file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::iter;
use std::num::NonZeroU32;
use std::path::Path;

use openh264::OpenH264API;
use openh264::encoder::{
    BitRate, Complexity, Encoder, EncoderConfig, FrameRate, QpRange, RateControlMode, VuiConfig,
};
use openh264::formats::YUVBuffer;
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::bitstream::h264::{self, H264NalUnitType, H264SampleEntryConfig, LengthSize};
use shiguredo_mp4::boxes::SampleEntry;
use shiguredo_mp4::mux::{self, Mp4FileMuxer, Mp4FileMuxerOptions, Sample};

use super::yuv420::{self, even};
use crate::export::parallel::map_in_order;
use crate::export::{Frames, Options};

/// OpenH264's limits, in pixels: for any side, and for the short and the long one.
const SHORTEST_SIDE: u32 = 16;
const LARGEST: [u32; 2] = [2160, 3840];
/// The quantiser of every frame, from 12 (finest) to 51. This one is at least as faithful as libx264's films.
const QUANTISER: u8 = 16;
/// About what fluid takes at that quantiser. It only picks the H.264 level that is declared.
const BITS_PER_PIXEL: f64 = 0.5;
/// A group is at most this long, so that players can seek.
const GROUP_SECONDS: f64 = 2.0;
/// A group has at most this many pixels, at 1.5 bytes each: 30 frames of 1080p, in 93 MB.
const GROUP_PIXELS: u32 = 30 * 1920 * 1080;
/// The most groups that wait or are encoded while the oldest is finished. This bounds the memory.
const GROUPS_AHEAD: usize = 5;
/// The least number of ticks in a second. Editors can cut only on a tick.
const LEAST_TIMESCALE: u32 = 10_000;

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

pub(super) fn write(
    path: &Path,
    options: &Options,
    frame_count: u64,
    frames: Frames,
) -> io::Result<()> {
    // With room for the index before the frames, a browser can play the file as it downloads.
    let reserved_moov_box_size = mux::estimate_maximum_moov_box_size(&[frame_count as usize]);
    let layout = Mp4FileMuxerOptions { reserved_moov_box_size, ..Mp4FileMuxerOptions::default() };
    let mut muxer = Mp4FileMuxer::with_options(layout).map_err(io::Error::other)?;
    let mut file = File::create(path)?;
    file.write_all(muxer.initial_boxes_bytes())?;

    let Options { size: [width, height], fps, .. } = *options;
    let length = (GROUP_PIXELS / (width * height)).min((GROUP_SECONDS * fps.per_second()) as u32);
    let mut pictures = frames.map(|frame| yuv420::planes(frame, options));
    let groups = iter::repeat_with(|| pictures.by_ref().take(length as usize).collect())
        .take_while(|group: &Vec<_>| !group.is_empty());
    let encode = |group| encode_group(group, options);
    map_in_order(groups, GROUPS_AHEAD, encode, |groups| {
        for group in groups {
            for (index, stream) in group.map_err(io::Error::other)?.iter().enumerate() {
                let sample = write_sample(&mut file, stream, index == 0, options)?;
                muxer.append_sample(&sample).map_err(io::Error::other)?;
            }
        }
        io::Result::Ok(())
    })?;

    for (offset, bytes) in muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)?;
    }
    Ok(())
}

/// Returns each picture as an Annex B stream. The first is the only keyframe.
fn encode_group(
    pictures: Vec<Vec<u8>>,
    &Options { size, fps, .. }: &Options,
) -> Result<Vec<Vec<u8>>, openh264::Error> {
    let pixel_rate = f64::from(size[0] * size[1]) * fps.per_second().min(60.0);
    let config = EncoderConfig::new()
        // This mode ignores the bit rate and keeps to the quantiser's range, so quality is constant.
        .rate_control_mode(RateControlMode::Bufferbased)
        .qp(QpRange::new(QUANTISER, QUANTISER))
        .bitrate(BitRate::from_bps((BITS_PER_PIXEL * pixel_rate) as u32))
        .max_frame_rate(FrameRate::from_hz(fps.per_second() as f32))
        .scene_change_detect(false)
        // This saves an eighth of the time, for 3% more bytes.
        .complexity(Complexity::Low)
        // These two are meant for calls. One drops frames, and the other freezes slow fades.
        .skip_frames(false)
        .background_detection(false)
        .vui(VuiConfig::srgb().full_range(false));
    let mut encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
    let [width, height] = even(size).map(|side| side as usize);
    let encode = |planes| Ok(encoder.encode(&YUVBuffer::from_vec(planes, width, height))?.to_vec());
    pictures.into_iter().map(encode).collect()
}

/// Appends a picture's Annex B `stream` to the file, and returns its entry for the index.
fn write_sample(
    file: &mut File,
    stream: &[u8],
    keyframe: bool,
    &Options { fps, .. }: &Options,
) -> io::Result<Sample> {
    // MP4 has the parameter sets once, in its index, and a length before each other unit.
    let config = H264SampleEntryConfig { length_size: LengthSize::FourBytes };
    let entry = keyframe.then(|| h264::build_avc1_box_from_annexb(stream, &config));
    let mut data = Vec::new();
    for unit in h264::parse_annexb_nal_units(stream).map_err(io::Error::other)? {
        if !matches!(unit.nal_unit_type, H264NalUnitType::Sps | H264NalUnitType::Pps) {
            data.extend((unit.data.len() as u32).to_be_bytes());
            data.extend(unit.data);
        }
    }
    let factor = LEAST_TIMESCALE.div_ceil(fps.frames);
    let sample = Sample {
        track_kind: TrackKind::Video,
        sample_entry: entry.transpose().map_err(io::Error::other)?.map(SampleEntry::Avc1),
        keyframe,
        timescale: NonZeroU32::new(factor * fps.frames).ok_or(io::ErrorKind::InvalidInput)?,
        duration: factor * fps.seconds,
        composition_time_offset: None,
        data_offset: file.stream_position()?,
        data_size: data.len(),
    };
    file.write_all(&data).map(|()| sample)
}
