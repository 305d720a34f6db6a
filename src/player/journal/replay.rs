//! Making the engine of the present chapter from the nearest checkpoint, a few steps at a time.

use super::Journal;
use crate::engine::{Command, Engine};
use crate::gpu::Gpu;

pub struct Replay {
    pub engine: Engine,
    /// The indices of the next command to run.
    chapter: usize,
    command: usize,
    /// Whether it has taken a step since the last checkpoint.
    has_stepped: bool,
}

impl Journal {
    pub fn start_replay(&self, gpu: &Gpu) -> Replay {
        let chapter = self.checkpoint_before(self.present);
        let checkpoint = self.chapters[chapter].checkpoint.as_ref().expect("it was just found");
        Replay {
            engine: Engine::from_checkpoint(gpu, checkpoint),
            chapter,
            command: 0,
            has_stepped: false,
        }
    }

    /// Runs commands up to the present, with at most `steps` steps. Returns whether it got there.
    pub fn continue_replay(&mut self, replay: &mut Replay, mut steps: u32) -> bool {
        loop {
            while let Some(command) = self.chapters[replay.chapter].commands.get(replay.command) {
                if let Command::Step(_) = command {
                    let Some(left) = steps.checked_sub(1) else { return false };
                    (steps, replay.has_stepped) = (left, true);
                }
                replay.engine.run(command.clone());
                replay.command += 1;
            }
            if replay.chapter == self.present {
                return true;
            }
            (replay.chapter, replay.command) = (replay.chapter + 1, 0);
            // The next undos will want the steps that it passes, and then need no replay.
            let is_wanted =
                self.chapters[replay.chapter].cause.is_some() || replay.chapter == self.present;
            if is_wanted && std::mem::take(&mut replay.has_stepped) {
                self.free_downloaded_textures();
                self.chapters[replay.chapter].checkpoint = replay.engine.checkpoint().map(Box::new);
                self.fit_checkpoints(replay.engine.gpu());
            }
        }
    }
}
