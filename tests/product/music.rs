//! `liquide render --audio`.

use std::fs;
use std::process::Command;

use crate::support::{Home, assert_fails, succeed};

const SMALL: &str = "--size 64x36 --set quality=light";

/// Makes a file of kick drums, one at 0.25 s and then every half second. `options` are ffmpeg's.
pub(crate) fn drums(home: &Home, name: &str, seconds: f32, options: &str) {
    let kicks = "aevalsrc='st(0,mod(t+.25,.5));gte(t,.25)*.7*exp(-ld(0)/.06)*sin(2*PI*(55*ld(0)+2.5-2.5*exp(-ld(0)/.03)))'";
    let options =
        format!("-v error -y -f lavfi -i {kicks} -t {seconds} -metadata title=secret {options}");
    succeed(Command::new("ffmpeg").args(options.split_whitespace()).arg(home.path(name)));
}

fn decoded(home: &Home, name: &str, options: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(home.path(name)).args(options.split(' ')).arg("-").output().unwrap().stdout
}

#[test]
fn a_video_is_as_long_as_its_song_and_flashes_within_a_frame_of_each_kick_in_its_own_sound() {
    let home = Home::new();
    for (song, options, film) in [("a.mp3", "", "a.mp4"), ("a.m4a", "-ac 2 -ar 48000", "a.webm")] {
        drums(&home, song, 1.5, options);
        // A scene gets no opening dance, so each flash stands out.
        home.write("scene.toml", "version = 4\nsize = [1280, 720]");
        let render = format!("render scene.toml --audio {song} --out {film} {SMALL}");
        succeed(&mut home.liquide(&render));
        let frames = decoded(&home, film, "-an -f rawvideo -pix_fmt gray");
        let light: Vec<_> = frames
            .chunks(64 * 36)
            .map(|frame| frame.iter().map(|&level| f32::from(level)).sum::<f32>())
            .collect();
        assert!((89..=93).contains(&light.len()), "{film}: {}", light.len());
        let flashes =
            (1..light.len()).filter(|&frame| light[frame] > 1.4 * light[frame - 1] + 3000.0);

        let sound = decoded(&home, film, "-vn -ac 1 -ar 6000 -f s8");
        let loud: Vec<_> =
            (0..sound.len()).filter(|&at| (sound[at] as i8).unsigned_abs() > 30).collect();
        let kicks: Vec<_> = loud.chunk_by(|a, b| b - a < 1000).map(|kick| kick[0] / 100).collect();
        let flashes: Vec<_> = flashes.collect();
        assert!(kicks.len() == 3 && flashes.len() == 3, "{film}: {kicks:?} {flashes:?}");
        assert!(
            kicks.iter().zip(&flashes).all(|(kick, flash)| kick.abs_diff(*flash) <= 1),
            "{film}: {kicks:?} {flashes:?}"
        );
        assert!(!fs::read(home.path(film)).unwrap().windows(6).any(|bytes| bytes == b"secret"));
    }
    assert_eq!(home.list(""), ["a.m4a", "a.mp3", "a.mp4", "a.webm", "scene.toml"]);
}

#[test]
fn with_no_ffmpeg_a_song_is_filmed_with_its_sound_and_is_full_from_its_silent_start() {
    let home = Home::new();
    drums(&home, "a.mp3", 1.5, "");
    let render = format!("render --audio a.mp3 --duration 0:01 --out a.mp4 {SMALL}");
    succeed(home.liquide(&render).env("PATH", ""));
    let frames = decoded(&home, "a.mp4", "-an -f rawvideo -pix_fmt gray");
    let frames: Vec<_> = frames.chunks(64 * 36).collect();
    let lit = frames[0].iter().filter(|&&level| level > 30).count();
    assert!(frames.len() == 60 && lit > 64 * 36 / 4, "{} {lit}", frames.len());

    let light = |frame: usize| frames[frame].iter().map(|&level| i32::from(level)).sum::<i32>();
    let seen = (1..30).max_by_key(|&frame| light(frame) - light(frame - 1)).unwrap();
    let sound = decoded(&home, "a.mp4", "-vn -ac 1 -ar 6000 -f s8");
    let heard = sound.iter().position(|&sample| (sample as i8).unsigned_abs() > 30).unwrap();
    assert!(heard / 100 == 15 && seen.abs_diff(15) <= 1, "{heard} {seen}");
}

#[test]
fn every_format_plays_and_a_duration_or_a_scene_sets_the_length() {
    let home = Home::new();
    home.write("own.toml", "version = 4\nsize = [64, 36]\naudio = 'a.wav'");
    for (song, options, arguments, frames) in [
        ("a.wav", "-ar 8000 -c:a pcm_u8", "own.toml", 5),
        ("a.flac", "-ac 6 -ar 96000", "--audio a.flac --duration 0.7", 7),
        ("a.ogg", "", "scene.toml --audio a.ogg", 4),
        ("a.opus", "", "--audio a.opus", 5),
        ("b.flac", "-af pan=stereo|c0=c0|c1=-1*c0", "--audio b.flac", 5),
        ("a.aac", "", "--audio a.aac --duration 0.4", 4),
        ("a.mp3", "-q:a 0 -write_xing 0", "--audio a.mp3", 5),
    ] {
        drums(&home, song, 0.5, options);
        succeed(
            &mut home
                .liquide(&format!("render {arguments} {SMALL} --fps 10 --out {song}-f/%d.png")),
        );
        assert_eq!(home.list(&format!("{song}-f")).len(), frames, "{song}");
        assert!(
            home.picture(&format!("{song}-f/4.png"))
                .pixels()
                .any(|pixel| pixel.0[..3].iter().any(|&level| level > 150)),
            "{song}"
        );
    }
}

#[test]
fn a_song_that_is_given_as_the_scene_is_called_a_song() {
    let home = Home::new();
    drums(&home, "a.mp3", 0.5, "");
    assert_fails(&mut home.liquide("render a.mp3 --out a.mp4"), 1, "--audio");
}

#[test]
fn an_empty_cut_or_unknown_file_is_named_and_leaves_no_output() {
    let home = Home::new();
    home.write("empty.mp3", "");
    let mut cases = vec![
        ("empty.mp3", "no sound"),
        ("scene.toml", "not a song or a video"),
        ("none.ogg", "none.ogg"),
    ];
    for song in ["cut.wav", "cut.flac", "cut.mp3", "cut.ogg"] {
        drums(&home, song, 8.0, "");
        let whole = fs::read(home.path(song)).unwrap();
        fs::write(home.path(song), &whole[..whole.len() * 2 / 3]).unwrap();
        cases.push((song, "cut short"));
    }
    let before = home.list("");
    for (song, cause) in cases {
        assert_fails(&mut home.liquide(&format!("render --audio {song} --out a.mp4")), 1, cause);
    }
    assert_eq!(home.list(""), before);
}

#[test]
fn a_cut_with_a_name_starts_full_and_flashes_within_a_frame_of_each_kick() {
    let home = Home::new();
    drums(&home, "a.mp3", 4.0, "");
    let logo = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/logo.svg");
    let mut cut =
        home.liquide(&format!("render --audio a.mp3 --start 1.1 --duration 1 --out a.mp4 {SMALL}"));
    succeed(cut.args(["--text", "-$(I) <b>", "--logo", logo]));
    let frames = decoded(&home, "a.mp4", "-an -f rawvideo -pix_fmt gray");
    let frames: Vec<_> = frames.chunks(64 * 36).collect();
    let lit_at_the_sides =
        (0..64 * 36).filter(|at| !(20..44).contains(&(at % 64)) && frames[0][*at] > 30);
    assert!(frames.len() == 60 && lit_at_the_sides.count() > 50);
    assert!(
        frames.iter().all(|frame| frame[64 * 24..64 * 28]
            .iter()
            .filter(|&&level| level > 170)
            .count()
            > 8)
    );

    let light: Vec<_> = frames
        .iter()
        .map(|frame| frame.iter().map(|&level| i32::from(level)).sum::<i32>())
        .collect();
    let sound = decoded(&home, "a.mp4", "-vn -ac 1 -ar 6000 -f s8");
    // The kicks at 1.25 s and 1.75 s of the song.
    for (frames, kick) in [(1..30, 9_usize), (30..60, 39)] {
        let samples = 100 * frames.start..100 * frames.end;
        let heard = samples.into_iter().find(|&at| (sound[at] as i8).unsigned_abs() > 30).unwrap();
        let seen = frames.max_by_key(|&frame| light[frame] - light[frame - 1]).unwrap();
        assert!(kick.abs_diff(heard / 100) <= 1 && kick.abs_diff(seen) <= 1, "{heard} {seen}");
    }
    for late in ["--start 9", "--start 9 --duration 1"] {
        assert_fails(
            &mut home.liquide(&format!("render --audio a.mp3 {late} --out b.mp4")),
            1,
            "only 4.0 s",
        );
    }
}
