use std::fs;

use tempfile::TempDir;

use super::*;

/// Silence, then from 0.5 s a tone whose peak is 0.5.
const TONE: &str = "-f lavfi -i aevalsrc='gte(t,.5)*.5*sin(2*PI*440*t)'";
const PICTURES: &str = "-f lavfi -i testsrc=size=64x48:rate=25";

/// Runs ffmpeg in `folder`.
fn make(folder: &TempDir, arguments: &str) {
    let mut command = crate::media::ffmpeg::command();
    let output = command.arg("-y").args(arguments.split_whitespace()).current_dir(folder).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

#[derive(Debug)]
struct Heard {
    seconds: f64,
    /// The second at which each tone begins.
    starts: Vec<f64>,
    used_ffmpeg: bool,
}

impl Heard {
    fn of(path: &Path) -> Result<Self, String> {
        let mut song = Song::open(path).map_err(|error| error.to_string())?;
        let mut frames = Vec::new();
        while let Some(packet) = song.next_frames().map_err(|error| error.to_string())? {
            frames.extend_from_slice(packet);
        }
        let rate = f64::from(song.sample_rate());
        let loud = (0..frames.len()).filter(|&at| frames[at][0].abs() > 0.08);
        let loud: Vec<_> = loud.map(|at| at as f64 / rate).collect();
        Ok(Self {
            seconds: song.position().as_secs_f64(),
            starts: loud.chunk_by(|a, b| b - a < 0.015).map(|tone| tone[0]).collect(),
            used_ffmpeg: matches!(song.decoder, Decoder::Ffmpeg(_)),
        })
    }

    /// Whether the sound has this length and these tones, to within `tolerance` seconds.
    fn is(&self, seconds: f64, starts: &[f64], tolerance: f64) -> bool {
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance;
        is_near((&self.seconds, &seconds))
            && self.starts.len() == starts.len()
            && self.starts.iter().zip(starts).all(is_near)
    }
}

#[test]
fn ordinary_songs_and_videos_are_decoded_whole_and_use_ffmpeg_only_where_they_must() {
    let folder = TempDir::new().unwrap();
    for (name, options, needs_ffmpeg) in [
        ("a.aiff", "", false),
        ("a.caf", "", false),
        ("alac.m4a", "-c:a alac", false),
        ("adpcm.wav", "-c:a adpcm_ms", false),
        ("a.mka", "-c:a flac", false),
        ("live.mka", "-c:a flac -live 1", false),
        ("a.mp4", PICTURES, false),
        ("a.mov", PICTURES, false),
        ("fragments.m4a", "-movflags frag_keyframe+empty_moov", false),
        ("a.opus", "", true),
        ("surround.m4a", "-ac 6", true),
        ("ac3.mp4", &format!("{PICTURES} -c:a ac3"), true),
        ("a.avi", &format!("{PICTURES} -c:a mp3"), true),
        ("a.ts", &format!("{PICTURES} -c:a aac"), true),
        ("rf64.wav", "-rf64 always", true),
    ] {
        make(&folder, &format!("{TONE} {options} -t 1 {name}"));
        let heard = Heard::of(&folder.path().join(name)).unwrap();
        assert!(heard.is(1.0, &[0.5], 0.06), "{name}: {heard:?}");
        assert!(needs_ffmpeg || !heard.used_ffmpeg, "{name}");
    }
}

#[test]
fn a_trimmed_mp4_gives_only_what_its_edit_list_keeps() {
    let folder = TempDir::new().unwrap();
    make(&folder, &format!("{TONE} {PICTURES} -t 2 whole.mp4"));
    make(&folder, "-ss 0.3 -i whole.mp4 -t 1 -c copy trimmed.mp4");
    let heard = Heard::of(&folder.path().join("trimmed.mp4")).unwrap();
    assert!(heard.is(1.0, &[0.2], 0.03) && !heard.used_ffmpeg, "{heard:?}");
    // The list also removes the encoder's delay and padding.
    let heard = Heard::of(&folder.path().join("whole.mp4")).unwrap();
    assert!(heard.is(2.0, &[0.5], 0.002), "{heard:?}");
}

#[test]
fn joined_files_are_decoded_to_the_end_even_where_the_format_changes() {
    let folder = TempDir::new().unwrap();
    for (extension, first, second, needs_ffmpeg) in [
        ("mp3", "", "", false),
        ("mp3", "-write_xing 0 -b:a 320k", "-write_xing 0 -b:a 32k", false),
        ("mp3", "", "-ac 2 -ar 32000", true),
        ("ogg", "", "-ac 2", false),
        ("ogg", "", "-ar 32000", true),
    ] {
        make(&folder, &format!("{TONE} -t 1 {first} 1.{extension} -t 1 {second} 2.{extension}"));
        let path = |stem: &str| folder.path().join(stem).with_extension(extension);
        fs::write(path("1"), ["1", "2"].map(|stem| fs::read(path(stem)).unwrap()).concat())
            .unwrap();
        let heard = Heard::of(&path("1")).unwrap();
        assert!(heard.is(2.0, &[0.5, 1.5], 0.12), "{extension} {second}: {heard:?}");
        assert_eq!(heard.used_ffmpeg, needs_ffmpeg, "{extension} {second}");
    }
}

#[test]
fn a_wav_file_is_decoded_whole_whatever_lengths_it_states() {
    let folder = TempDir::new().unwrap();
    make(&folder, &format!("{TONE} -t 1 -bitexact a.wav"));
    let path = folder.path().join("a.wav");
    let whole = fs::read(&path).unwrap();
    let right = whole.len() as u32 - 44;
    let list = [&b"LIST\xe8\x03\0\0INFO"[..], &[b'x'; 996]].concat();
    for (riff_length, data_length, ending) in [
        (right + 28, right, &[][..]),
        (0, 0, &[]),
        (36, 0, &[]),
        (60_036, 60_000, &[]),
        (u32::MAX, u32::MAX, &[]),
        (0x7fff_f024, 0x7fff_f000, &[]),
        (right + 36, right, &list),
    ] {
        let mut bytes = [&whole, ending].concat();
        bytes[4..8].copy_from_slice(&riff_length.to_le_bytes());
        bytes[40..44].copy_from_slice(&data_length.to_le_bytes());
        fs::write(&path, bytes).unwrap();
        let heard = Heard::of(&path).unwrap();
        assert!(heard.is(1.0, &[0.5], 0.001), "{riff_length} {data_length}: {heard:?}");
        assert!(!heard.used_ffmpeg);
    }
}

#[test]
fn a_video_that_is_cut_or_silent_is_refused_with_that_cause() {
    let folder = TempDir::new().unwrap();
    for (name, options) in [
        ("aac.mp4", "-movflags faststart"),
        ("ac3.mp4", "-c:a ac3 -movflags faststart"),
        ("flac.mkv", "-c:a flac"),
        ("ac3.mkv", "-c:a ac3"),
    ] {
        make(&folder, &format!("{TONE} {PICTURES} -t 4 {options} {name}"));
        let path = folder.path().join(name);
        let whole = fs::read(&path).unwrap();
        fs::write(&path, &whole[..whole.len() * 2 / 3]).unwrap();
        let error = Heard::of(&path).unwrap_err();
        assert!(error.contains("cut short"), "{error}");
    }
    for name in ["silent.mp4", "silent.avi"] {
        make(&folder, &format!("{PICTURES} -t 0.2 {name}"));
        let error = Heard::of(&folder.path().join(name)).unwrap_err();
        assert!(error.contains("holds no sound"), "{error}");
    }
}
