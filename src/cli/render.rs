//! `liquide render`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::error::ErrorKind;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::Render;
use super::{Outcome, open_scene};
use crate::export::{self, Format, Options};
use crate::gpu::Gpu;
use crate::platform;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn run(Render { out, fps, fields, transparent, filming }: Render) -> Outcome {
    if transparent && matches!(out.format, Format::Gif | Format::Video(_)) {
        let problem = "--transparent needs PNG: write one .png, or frames like f-%04d.png\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, problem).exit();
    }
    let (scene, size) = open_scene(&filming)?;
    let gpu = Gpu::headless(scene.settings.machine.gpu)?;
    platform::on_interrupt(|| INTERRUPTED.store(true, Ordering::Relaxed))?;

    // It draws on standard error, and only if that is a terminal.
    let bar = ProgressBar::new(scene.duration.as_millis() as u64)
        .with_style(ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left")?)
        .with_finish(ProgressFinish::AndClear);
    let progress = |done: Duration| bar.set_position(done.as_millis() as u64);
    let options = Options { size, fps, transparent, fields };
    Ok(export::film(&gpu, scene, &out, &options, progress, &INTERRUPTED)?)
}
