//! `MUSIC=folder cargo bench --bench onsets`: how well the analysis agrees with librosa's.
//!
//! The benchmark needs ffmpeg, and python3 with librosa. Every file in the folder is taken for a song.

use std::error::Error;
use std::path::Path;
use std::process::Command;

use liquide::Analyser;

const RATE: u32 = 44_100;
/// Of each song, in seconds.
const LENGTH: &str = "75";
/// Seconds by which two times may differ and still match.
const TOLERANCE: f64 = 0.05;
/// Prints a line of onsets and a line of beats, both found with librosa's defaults.
const LIBROSA: &str = "
import sys, librosa
y, sr = librosa.load(sys.argv[1], duration=float(sys.argv[2]))
print(*librosa.onset.onset_detect(y=y, sr=sr, units='time'))
print(*librosa.beat.beat_track(y=y, sr=sr, units='time')[1])";

fn output(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let output = command.output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}

/// The times of the onsets, and of the beats.
fn by_liquide(song: &Path) -> Result<[Vec<f64>; 2], Box<dyn Error>> {
    let options = format!("-t {LENGTH} -ac 1 -ar {RATE} -f f32le -");
    let bytes = output(Command::new("ffmpeg").arg("-i").arg(song).args(options.split(' ')))?;
    let samples: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let [mut onsets, mut beats] = [Vec::new(), Vec::new()];
    Analyser::new(RATE, 1).feed(&samples, |seconds, sound| {
        onsets.extend((sound.onset > 0.0).then_some(seconds));
        beats.extend((sound.beat > 0.0).then_some(seconds));
    });
    Ok([onsets, beats])
}

fn by_librosa(song: &Path) -> Result<[Vec<f64>; 2], Box<dyn Error>> {
    let text = output(Command::new("python3").args(["-c", LIBROSA]).arg(song).arg(LENGTH))?;
    let text = String::from_utf8(text)?;
    let (onsets, beats) = text.split_once('\n').ok_or("librosa printed too little")?;
    let times = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<_, _>>();
    Ok([times(onsets)?, times(beats)?])
}

/// The harmonic mean of precision and recall, where each time matches at most one other.
fn f_measure(found: &[f64], reference: &[f64]) -> f64 {
    let mut unmatched = reference.iter().peekable();
    let matches = found.iter().filter(|&&time| {
        while unmatched.next_if(|&&other| other < time - TOLERANCE).is_some() {}
        unmatched.next_if(|&&other| other <= time + TOLERANCE).is_some()
    });
    2.0 * matches.count() as f64 / (found.len() + reference.len()).max(1) as f64
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(folder) = std::env::var_os("MUSIC") else {
        println!("Set MUSIC to a folder of songs");
        return Ok(());
    };
    let entries = Path::new(&folder).read_dir()?.map(|entry| Ok(entry?.path()));
    let mut songs = entries.collect::<std::io::Result<Vec<_>>>()?;
    songs.sort();
    let mut means = [0.0; 2];
    println!("{:<24}onsets  beats", "F-measure");
    for song in &songs {
        let (found, reference) = (by_liquide(song)?, by_librosa(song)?);
        let scores = [0, 1].map(|kind| f_measure(&found[kind], &reference[kind]));
        let name = song.file_stem().unwrap_or_default().display().to_string();
        println!("{name:<24}{:6.2}{:7.2}", scores[0], scores[1]);
        means = [0, 1].map(|kind| means[kind] + scores[kind] / songs.len() as f64);
    }
    println!("{:<24}{:6.2}{:7.2}", "mean", means[0], means[1]);
    Ok(())
}
