//! Compiles a scene to commands. A step may have any number of them, and a title is drawn as it is
//! read, so each is made only when it is asked for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::time::Duration;

use glam::{FloatExt, Vec2};

use super::{Change, Cue, Point, Scene, Stroke, TRAILING, WINDOW_ROWS};
use crate::engine::{Command, Event};
use crate::playback::{NEGLIGIBLE, Playback, TimedCommands};
use crate::settings::Settings;

/// A scene's pointers count from here, apart from those of a user who draws meanwhile.
const FIRST_POINTER: u64 = 1 << 62;
const STEPS_A_SECOND: u32 = 60;

impl Scene {
    pub(crate) fn play(self) -> Playback {
        self.play_with_titles_for(WINDOW_ROWS)
    }

    /// Like [`Scene::play`], with titles that are crisp in a picture that is `rows` pixels high.
    pub(crate) fn play_with_titles_for(self, rows: u32) -> Playback {
        let undo_depths = self.cues.iter().filter_map(|cue| match cue.change {
            Change::Undo { depth } => Some(depth),
            _ => None,
        });
        Playback {
            size: self.size,
            settings: self.settings.clone(),
            seed: self.seed,
            duration: self.duration,
            is_take: self.is_take(),
            undo_depths: undo_depths.collect(),
            commands: (Box::new(Compiler::new(self, rows)) as TimedCommands).peekable(),
            now: Duration::ZERO,
        }
    }
}

struct Compiler {
    duration: Duration,
    settings: Settings,
    title_rows: u32,
    cues: VecDeque<Cue>,
    strokes: Vec<Stroke>,
    /// The time, stroke index and point index of each stroke's next point, earliest first.
    next_points: BinaryHeap<Reverse<(Duration, usize, usize)>>,
    /// Only a take has these.
    recorded_steps: Option<VecDeque<(u32, f32)>>,
    /// The two points that each pointer is being interpolated between.
    segments: BTreeMap<u64, [Point; 2]>,
    /// The length and the end of the step whose cues and points are being read.
    open_step: Option<(f32, Duration)>,
    /// Commands that have been read and not yet returned.
    ready: VecDeque<Command>,
    steps_taken: u32,
    now: Duration,
    has_opened_last_step: bool,
}

impl Compiler {
    fn new(scene: Scene, title_rows: u32) -> Self {
        let first_point = |(index, stroke): (_, &Stroke)| Reverse((stroke.points[0].at, index, 0));
        Self {
            duration: scene.duration,
            settings: scene.settings,
            title_rows,
            cues: scene.cues.into(),
            next_points: scene.strokes.iter().enumerate().map(first_point).collect(),
            strokes: scene.strokes,
            recorded_steps: scene
                .steps
                .map(|runs| runs.into_iter().filter(|&(count, _)| count > 0).collect()),
            segments: BTreeMap::new(),
            open_step: None,
            ready: VecDeque::new(),
            steps_taken: 0,
            now: Duration::ZERO,
            has_opened_last_step: false,
        }
    }

    /// The length and the end of the next step, unless the scene is over.
    fn open_next_step(&mut self) -> Option<(f32, Duration)> {
        if self.has_opened_last_step {
            return None;
        }
        let (mut seconds, mut end) = self.upcoming();
        if end > self.duration + NEGLIGIBLE {
            seconds = (self.duration - self.now).as_secs_f32();
        }
        // A take ends with a step of no length, for the events that came after its last real step.
        let is_take = self.recorded_steps.is_some();
        if is_take && self.now + NEGLIGIBLE >= self.duration {
            seconds = 0.0;
            end = self.duration + TRAILING;
            self.has_opened_last_step = true;
        } else if end + NEGLIGIBLE >= self.duration {
            end = self.duration;
            self.has_opened_last_step = !is_take;
        }
        if let Some(runs) = &mut self.recorded_steps {
            runs.pop_front_if(|(count, _)| {
                *count -= 1;
                *count == 0
            });
        }
        self.now = end.min(self.duration);
        self.steps_taken += 1;
        self.open_step = Some((seconds, end));
        self.open_step
    }

    /// The length of the next step, and when it would end if the scene went on.
    fn upcoming(&self) -> (f32, Duration) {
        let ordinary = 1.0 / STEPS_A_SECOND as f32;
        let Some(runs) = &self.recorded_steps else {
            let end = Duration::from_secs(u64::from(self.steps_taken) + 1) / STEPS_A_SECOND;
            return (ordinary, end);
        };
        let seconds = runs.front().map_or(ordinary, |&(_, seconds)| seconds);
        (seconds, self.now + Duration::from_secs_f32(seconds))
    }

    /// Reads the open step's earliest cue or point, or else closes the step. At the same time, cues
    /// come before strokes.
    fn read_next(&mut self, seconds: f32, end: Duration) {
        let point = self.next_points.peek().map(|next| next.0).filter(|&(at, ..)| at <= end);
        let cues_until = point.map_or(end, |(at, ..)| at);
        if let Some(cue) = self.cues.pop_front_if(|cue| cue.at <= cues_until) {
            let command = self.play_change(cue.change);
            return self.ready.push_back(command);
        }
        if let Some((_, stroke, index)) = point {
            self.next_points.pop();
            return self.play_point(stroke, index);
        }
        for (&pointer, [from, to]) in &self.segments {
            let share = (end - from.at).div_duration_f32(to.at - from.at);
            let position = Vec2::from(from.position).lerp(to.position.into(), share).into();
            let pressure = from.pressure.lerp(to.pressure, share);
            self.ready.push_back(Event::Move { pointer, position, pressure }.into());
        }
        self.ready.push_back(Command::Step(seconds));
        self.open_step = None;
    }

    fn play_change(&mut self, change: Change) -> Command {
        Command::Event(match change {
            Change::Command(command) => return command,
            Change::Event(event) => event,
            Change::Undo { .. } => Event::Undo,
            Change::Title(title) => title.event(self.title_rows, &self.settings.palette),
            Change::Settings(changes) => {
                self.settings.apply(&changes);
                Event::Settings(Box::new(self.settings.clone()))
            }
        })
    }

    /// In a take, each point is one event that the window saw, and the last is only the release.
    fn play_point(&mut self, stroke: usize, index: usize) {
        let (pointer, is_take) = (FIRST_POINTER + stroke as u64, self.recorded_steps.is_some());
        let Stroke { tool, ref points } = self.strokes[stroke];
        let (point @ Point { position, pressure, .. }, next) =
            (points[index], points.get(index + 1));
        if index == 0 {
            self.ready.push_back(Event::Press { pointer, position, pressure, tool }.into());
        } else if next.is_some() || !is_take {
            self.ready.push_back(Event::Move { pointer, position, pressure }.into());
        }
        let Some(&next) = next else {
            self.segments.remove(&pointer);
            return self.ready.push_back(Event::Release { pointer }.into());
        };
        self.next_points.push(Reverse((next.at, stroke, index + 1)));
        if !is_take {
            self.segments.insert(pointer, [point, next]);
        }
    }
}

impl Iterator for Compiler {
    type Item = (Duration, Command);

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            let (seconds, end) = self.open_step.or_else(|| self.open_next_step())?;
            self.read_next(seconds, end);
        }
        Some((self.now, self.ready.pop_front()?))
    }
}
