//! Scenes to and from recordings, with no text in between.

use std::time::Duration;

use super::{Change, Cue, Scene, WINDOW_ROWS};
use crate::engine::{Checkpoint, Command, Event, Recording, SavedCanvas};

impl Scene {
    /// A take that goes on from the recording's checkpoint, which must be in RAM.
    pub fn from_recording(Recording { start, commands }: Recording) -> Self {
        let opening = [
            Some(Event::Resize(start.size).into()),
            start.backdrop.clone().map(|picture| Event::Backdrop(picture).into()),
            Some(start.resume_command()),
            Some(Command::load(start.saved)),
        ];
        let (mut size, mut now) = (start.size, Duration::ZERO);
        let (mut cues, mut steps) = (Vec::new(), Vec::new());
        for command in opening.into_iter().flatten().chain(commands) {
            if let Command::Event(Event::Resize(resized)) = command {
                size = resized;
            }
            match command {
                Command::Step(seconds) => {
                    steps.push((1, seconds));
                    now += Duration::from_secs_f32(seconds);
                }
                // It comes after the step that ends now.
                other => cues.push(Cue { at: now + Duration::from_nanos(1), change: other.into() }),
            }
        }
        Self {
            size,
            duration: now,
            seed: 0,
            music: None,
            source_files: Vec::new(),
            settings: start.settings,
            cues,
            strokes: Vec::new(),
            steps: Some(steps),
            title_rows: WINDOW_ROWS,
        }
    }

    pub fn into_recording(self) -> Recording {
        let start = Checkpoint::of(self.size, self.settings.clone(), SavedCanvas::default());
        let mut commands = vec![Command::Restart(self.seed)];
        for step in self.play() {
            commands.extend(step.commands);
            if step.seconds > 0.0 {
                commands.push(Command::Step(step.seconds));
            }
        }
        Recording { start, commands }
    }
}

impl From<Command> for Change {
    fn from(command: Command) -> Self {
        match command {
            Command::Event(event) => Self::Event(event),
            other => Self::Command(other),
        }
    }
}
