//! `liquide render`.

use std::sync::atomic::{AtomicBool, Ordering};

use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::Render;
use super::{Outcome, canvas, open_scene};
use crate::app::platform;
use crate::export::{self, ExportError, Format, Options, Output};
use crate::gpu::Gpu;
use crate::scene::{AMBIENT, DEMO, LONGEST, Scene};

const BAR_STEPS: u16 = 10_000;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(arguments: Render) -> Outcome {
    let Render {
        out,
        canvas,
        start,
        text,
        logo,
        overwrite,
        fps,
        fields,
        transparent,
        depth,
        looping,
        reverse,
        mut filming,
    } = arguments;
    let start = start.unwrap_or_default();
    filming.duration = filming.duration.map(|length| start + length);
    let high_bit_depth = depth == "16";
    let conflicts = [
        (filming.duration > Some(LONGEST), "--start and --duration must add up to an hour at most"),
        (transparent && !out.format.can_be_transparent(), "--transparent needs PNG, .webm or .mov"),
        (high_bit_depth && !out.format.allows_high_bit_depth(), "--depth 16 needs PNG or .mov"),
        (
            reverse && out.format == Format::Still,
            "--reverse needs a film, or frames like f-%04d.png",
        ),
    ];
    if let Some((_, problem)) = conflicts.into_iter().find(|(conflicts, _)| *conflicts) {
        clap::Error::raw(ErrorKind::ArgumentConflict, format!("{problem}\n")).exit();
    }
    let options = Options {
        fps,
        start,
        transparent,
        high_bit_depth,
        looping,
        reverse,
        fields,
        overwrite,
        ..Options::default()
    };
    if let Some(id) = canvas {
        return canvas::render(id, &out, filming.size, options);
    }
    let (mut scene, size) = open_scene(&filming, if looping { AMBIENT } else { DEMO })?;
    if !start.is_zero() {
        // With no scene, nothing moves once the song is over.
        let end = scene
            .music
            .as_ref()
            .and_then(|music| music.end)
            .filter(|_| filming.scene.is_none())
            .unwrap_or(scene.duration);
        let end = end.min(scene.duration);
        if start >= end {
            let [start, end] = [start, end].map(|time| time.as_secs_f32());
            return Err(
                format!("--start is {start} s, but there are only {end:.1} s to film").into()
            );
        }
    }
    scene.add_name(text.as_deref(), logo.as_deref(), size)?;
    let gpu = open_gpu(&scene)?;
    Ok(film(&gpu, scene, &out, &Options { size, ..options })?)
}

/// From here on, Ctrl+C cancels [`film`] and does not end the process.
pub fn open_gpu(scene: &Scene) -> Outcome<Gpu> {
    let gpu = Gpu::headless(scene.settings.machine.gpu)?;
    platform::on_interrupt(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
    Ok(gpu)
}

/// It shows a progress bar on standard error, if that is a terminal.
pub fn film(gpu: &Gpu, scene: Scene, out: &Output, options: &Options) -> Result<(), ExportError> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left");
    let bar = ProgressBar::new(BAR_STEPS.into())
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    let progress = |done: f32| bar.set_position((done * f32::from(BAR_STEPS)) as u64);
    export::film(gpu, scene, out, options, progress, &INTERRUPTED)
}
