//! What wakes the fluid, and the events that lead up to its rest.

use super::idle::Idle;
use crate::engine::Event;
use crate::settings::{Flame, Settings};

/// With no input, the torch is put out this many seconds before rest, so that no flame is frozen.
const DOUSE_BEFORE_REST: f32 = 1.8;
/// The fade starts to ease off, and the sparks to die, this many seconds before rest.
const SETTLE_BEFORE_REST: f32 = 2.7;

/// However short `idle_after` is, the fluid runs for this many seconds after a stroke, and after a
/// burst or a change of flame or wind. That is enough for a tap's puff or a burst to be drawn whole.
const RUN_AFTER_STROKE: f32 = 0.25;
const RUN_AFTER_BURST: f32 = 1.0;
/// Likewise after the flame is lit, so that it is still burning once its panel has closed.
const RUN_AFTER_LIGHTING: f32 = 10.0;

fn has_smoke(settings: &Settings) -> bool {
    settings.wind > 0.0 && settings.smoke_lines > 0.0
}

/// The default is at rest.
#[derive(Default)]
pub(crate) struct Rest {
    idle: Idle,
    /// Whether this countdown has sent [`Event::Douse`] and [`Event::Settle`].
    doused: bool,
    settling: bool,
}

impl Rest {
    pub(crate) fn is_resting(&self) -> bool {
        self.idle.is_resting()
    }

    /// Restarts the countdown to rest.
    pub(crate) fn wake(&mut self) {
        self.wake_for_at_least(RUN_AFTER_STROKE);
    }

    /// Restarts the countdown if `event` causes motion. `settings` are those from before it.
    pub(crate) fn wake_for(&mut self, event: &Event, settings: &Settings) {
        let forces = |of: &Settings| (of.flame, of.flame_view, of.wind, of.smoke_lines, of.disc);
        if matches!(event, Event::Settings(new) if new.flame == Flame::Off && settings.flame != Flame::Off)
        {
            // The time that was set aside for the torch is no longer needed.
            self.idle = Idle::default();
        }
        let seconds = match event {
            Event::Press { .. } | Event::Move { .. } | Event::Release { .. } => RUN_AFTER_STROKE,
            Event::Burst => RUN_AFTER_BURST / settings.speed,
            Event::Splash { .. } | Event::Stamp { .. } | Event::Title { .. } => RUN_AFTER_BURST,
            Event::Clear | Event::ClearDye if has_smoke(settings) => RUN_AFTER_BURST,
            Event::Sound(sound) if !sound.is_silence() => RUN_AFTER_BURST,
            Event::Settings(new) if new.flame != Flame::Off && new.flame != settings.flame => {
                RUN_AFTER_LIGHTING
            }
            Event::Settings(new) if forces(new) != forces(settings) => RUN_AFTER_BURST,
            _ => return,
        };
        self.wake_for_at_least(seconds);
    }

    /// Restarts the countdown if the settings alone put something on an empty canvas.
    pub(crate) fn wake_for_sources(&mut self, settings: &Settings) {
        if settings.flame != Flame::Off {
            self.wake_for_at_least(RUN_AFTER_LIGHTING);
        } else if has_smoke(settings) {
            self.wake_for_at_least(RUN_AFTER_BURST);
        }
    }

    fn wake_for_at_least(&mut self, seconds: f32) {
        self.idle.wake(seconds);
        self.doused = false;
        self.settling = false;
    }

    /// The rate of the fluid's clock, which falls from 1 to 0 as rest comes near.
    pub(crate) fn rate(&self, settings: &Settings) -> f32 {
        self.idle.rate(settings.physics().idle_after)
    }

    /// Lets real `seconds` pass. Returns the events to send, and then the length of the step to take.
    pub(crate) fn advance(
        &mut self,
        seconds: f32,
        settings: &Settings,
        cannot_rest: bool,
    ) -> (Vec<Event>, f32) {
        if cannot_rest {
            self.wake();
        }
        let (idle_after, mut events) = (settings.physics().idle_after, Vec::new());
        let (duration, left) = (self.idle.duration(idle_after), self.idle.seconds_left(idle_after));
        if settings.flame != Flame::Off
            && !self.doused
            && left < DOUSE_BEFORE_REST.min(0.9 * duration)
        {
            self.doused = true;
            events.push(Event::Douse);
        }
        if !self.settling && !cannot_rest && left - seconds < SETTLE_BEFORE_REST.min(duration) {
            self.settling = true;
            events.push(Event::Settle { seconds: self.idle.simulated_seconds_left(idle_after) });
        }
        (events, seconds * self.idle.advance(seconds, idle_after))
    }
}

#[test]
fn a_torch_burns_for_eight_seconds_after_it_is_lit_and_the_tunnel_blows_for_minutes() {
    let seconds_until = |changes: &[(&str, &str)], is_it: fn(&Event) -> bool| {
        let (mut rest, mut settings) = (Rest::default(), Settings::default());
        for (key, value) in changes {
            let before = settings.clone();
            settings.set(key, value).unwrap();
            rest.wake_for(&Event::Settings(Box::new(settings.clone())), &before);
        }
        (0..1000).position(|_| rest.advance(1.0, &settings, false).0.iter().any(is_it)).unwrap()
    };
    let is_settle = |event: &Event| matches!(event, Event::Settle { .. });
    assert!(seconds_until(&[("flame", "blue")], |event| *event == Event::Douse) >= 8);
    assert!(seconds_until(&[("flame", "blue"), ("flame", "off")], is_settle) <= 1);
    assert!(seconds_until(&[("preset", "tunnel")], is_settle) > 300);
}
