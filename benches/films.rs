//! `cargo bench --bench films`: each encoder alone, on 1080p frames of scenes/one-finger.toml.
//!
//! After `--`, a folder of numbered PNGs replaces those frames.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

/// The ratios are to the first.
const ENCODERS: [(&str, &str); 4] = [
    ("PNG frames", "%04d.png"),
    ("GIF", "film.gif"),
    ("MP4", "film.mp4"),
    ("WebM, ffmpeg", "film.webm"),
];

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.sort();
    Ok(files)
}

fn render_frames(folder: &Path) -> Result<(), Box<dyn Error>> {
    let status = Command::new(env!("CARGO_BIN_EXE_liquide"))
        .args(["render", "scenes/one-finger.toml", "--size", "1920x1080", "--out"])
        .arg(folder.join("%04d.png"))
        .status()?;
    if status.success() { Ok(()) } else { Err("the frames could not be rendered".into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let rendered = tempfile::tempdir()?;
    let folder = match env::args().skip(1).find(|argument| argument != "--bench") {
        Some(folder) => PathBuf::from(folder),
        None => render_frames(rendered.path()).map(|()| rendered.path().into())?,
    };
    let mut size = [0; 2];
    let mut frames = Vec::new();
    for file in files_in(&folder)? {
        let picture = image::open(file)?.into_rgba8();
        size = picture.dimensions().into();
        frames.push(picture.into_raw());
    }
    let count = frames.len() as f64;

    println!("{:<16}{:>12}{:>12}{:>12}", "", "ms a frame", "over PNG", "kB a frame");
    let mut png_milliseconds = None;
    for (name, file) in ENCODERS {
        let output = tempfile::tempdir()?;
        let frames = frames.clone();
        let start = Instant::now();
        if let Err(error) = liquide::encode_frames(output.path().join(file), size, frames) {
            println!("{name:<16}{error}");
            continue;
        }
        let milliseconds = 1000.0 * start.elapsed().as_secs_f64() / count;
        let ratio = milliseconds / *png_milliseconds.get_or_insert(milliseconds);
        let mut kilobytes = 0.0;
        for file in files_in(output.path())? {
            kilobytes += file.metadata()?.len() as f64 / 1000.0 / count;
        }
        println!("{name:<16}{milliseconds:>12.1}{ratio:>12.2}{kilobytes:>12.0}");
    }
    Ok(())
}
