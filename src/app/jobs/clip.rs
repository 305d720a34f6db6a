//! A clip: the last seconds of motion, as a video.

use std::time::Duration;

use glam::{UVec2, uvec2};

use super::exports::ExportJob;
use super::outcome::ExportEvent;
use crate::app::Failure;
use crate::engine::{Command, Event};
use crate::export::{self, FrameRate, Options};
use crate::gpu::Gpu;
use crate::player::Download;
use crate::settings::fitted;

/// A clip is for sharing, so it is no larger than this, either way up.
const LARGEST: UVec2 = uvec2(1920, 1080);
const FPS: FrameRate = FrameRate::whole(30);

/// Returns the MP4 file.
pub(crate) fn clip(
    job: &ExportJob,
    recording: Download,
    lead_in: Duration,
) -> Result<Vec<u8>, Failure> {
    let recording = recording.wait()?;
    let had_music = has_music_after(&recording.commands, lead_in);
    let gpu = Gpu::headless(recording.start.settings.machine.gpu)?;
    let start = export::end_of_blank_opening(&gpu, recording.clone(), lead_in, &job.stops_replay)?
        .ok_or("the canvas was empty, so no video was saved")?;
    let options = Options { start, fps: FPS, ..Options::new(size_for(recording.last_size())) };
    let file = job.film_to_memory(&gpu, recording, &options)?;
    if had_music {
        let remark = "The video is silent, because liquide does not record the music that it hears";
        job.report(ExportEvent::Remark(remark.into()));
    }
    Ok(file)
}

fn size_for(canvas: [u32; 2]) -> [u32; 2] {
    let canvas = UVec2::from(canvas);
    let largest = if canvas.x >= canvas.y { LARGEST } else { uvec2(LARGEST.y, LARGEST.x) };
    fitted(canvas.as_vec2(), largest.min(canvas)).into()
}

fn has_music_after(commands: &[Command], lead_in: Duration) -> bool {
    let mut seconds = 0.0;
    commands.iter().any(|command| match command {
        Command::Step(step) => {
            seconds += step;
            false
        }
        Command::Event(Event::Sound(sound)) => {
            !sound.is_silence() && seconds >= lead_in.as_secs_f32()
        }
        _ => false,
    })
}

#[test]
fn a_clip_has_the_shape_of_the_canvas_and_is_at_most_full_hd() {
    let sizes = [[1280, 800], [3840, 2160], [1600, 2560]].map(size_for);
    assert_eq!(sizes, [[1280, 800], [1920, 1080], [1080, 1728]]);
}
