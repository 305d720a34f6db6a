//! Deals a scene out, step by step.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use glam::{FloatExt, Vec2};

use super::{Cue, Point, Scene};
use crate::input::Event;

const STEPS_A_SECOND: u32 = 60;
/// A step that would leave less than this of the scene is its last: durations are written rounded.
const NEGLIGIBLE: Duration = Duration::from_micros(5);

/// Events to apply, and then the seconds to step. The last step of a take may have no length.
#[derive(Debug, PartialEq)]
pub struct Step {
    pub events: Vec<Event>,
    pub seconds: f32,
}

pub struct Player {
    duration: Duration,
    cues: VecDeque<Cue>,
    own_steps: Option<VecDeque<(u32, f32)>>,
    /// The legs that pointers are on.
    travelling: BTreeMap<u64, [Point; 2]>,
    taken: u32,
    now: Duration,
    over: bool,
}

impl Player {
    pub(super) fn new(scene: Scene) -> Self {
        Self {
            duration: scene.duration,
            cues: scene.cues.into(),
            own_steps: scene
                .steps
                .map(|runs| runs.into_iter().filter(|&(count, _)| count > 0).collect()),
            travelling: BTreeMap::new(),
            taken: 0,
            now: Duration::ZERO,
            over: false,
        }
    }

    /// How much has been dealt out.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn is_over(&self) -> bool {
        self.over
    }

    /// The next step, if it ends by `time`.
    pub fn next_by(&mut self, time: Duration) -> Option<Step> {
        let (_, end) = self.upcoming();
        if end.min(self.duration) <= time + NEGLIGIBLE { self.next() } else { None }
    }

    /// The length of the next step, and when it would end if the scene went on.
    fn upcoming(&self) -> (f32, Duration) {
        let ordinary = 1.0 / STEPS_A_SECOND as f32;
        let Some(runs) = &self.own_steps else {
            return (ordinary, Duration::from_secs(u64::from(self.taken) + 1) / STEPS_A_SECOND);
        };
        let seconds = runs.front().map_or(ordinary, |&(_, seconds)| seconds);
        (seconds, self.now + Duration::from_secs_f32(seconds))
    }

    fn events_until(&mut self, end: Duration) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some(Cue { event, leg, .. }) = self.cues.pop_front_if(|cue| cue.at <= end) {
            if let Event::Press { pointer, .. } | Event::Move { pointer, .. } = event {
                match leg {
                    Some(leg) => self.travelling.insert(pointer, leg),
                    None => self.travelling.remove(&pointer),
                };
            }
            events.push(event);
        }
        for (&pointer, [from, to]) in &self.travelling {
            let share = (end - from.at).div_duration_f32(to.at - from.at);
            let position = Vec2::from(from.position).lerp(to.position.into(), share).into();
            events.push(Event::Move {
                pointer,
                position,
                pressure: from.pressure.lerp(to.pressure, share),
            });
        }
        events
    }
}

impl Iterator for Player {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.over {
            return None;
        }
        let (mut seconds, mut end) = self.upcoming();
        if end > self.duration + NEGLIGIBLE {
            seconds = (self.duration - self.now).as_secs_f32();
        }
        // What a take did after its last step still shows in its last frame.
        let epilogue = self.own_steps.is_some();
        if epilogue && self.now + NEGLIGIBLE >= self.duration {
            (seconds, end, self.over) = (0.0, Duration::MAX, true);
        } else if end + NEGLIGIBLE >= self.duration {
            (end, self.over) = (self.duration, !epilogue);
        }
        if let Some(runs) = &mut self.own_steps {
            runs.pop_front_if(|(count, _)| {
                *count -= 1;
                *count == 0
            });
        }
        (self.now, self.taken) = (end.min(self.duration), self.taken + 1);
        Some(Step { events: self.events_until(end), seconds })
    }
}
