//! `liquide render`.

use std::sync::atomic::{AtomicBool, Ordering};

use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::Render;
use super::{Outcome, open_scene};
use crate::app::platform;
use crate::export::{self, Format, Options};
use crate::gpu::Gpu;
use crate::scene::{AMBIENT, DEMO};

const BAR_STEPS: u16 = 10_000;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(
    Render { out, overwrite, fps, fields, transparent, depth, looping, reverse, filming }: Render,
) -> Outcome {
    let high_bit_depth = depth == "16";
    let conflicts = [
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
    let (scene, size) = open_scene(&filming, if looping { AMBIENT } else { DEMO })?;
    let gpu = Gpu::headless(scene.settings.machine.gpu)?;
    platform::on_interrupt(|| INTERRUPTED.store(true, Ordering::Relaxed))?;

    // It draws on standard error, and only if that is a terminal.
    let bar = ProgressBar::new(BAR_STEPS.into())
        .with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let progress = |done: f32| bar.set_position((done * f32::from(BAR_STEPS)) as u64);
    let options = Options {
        size,
        fps,
        transparent,
        high_bit_depth,
        looping,
        reverse,
        keeps_shape: false,
        fields,
        overwrite,
    };
    Ok(export::film(&gpu, scene, &out, &options, progress, &INTERRUPTED)?)
}
