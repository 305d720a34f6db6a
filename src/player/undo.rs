//! Undo and redo, and what counts as one step of them.

use super::{Cause, Input, Player, Rest};
use crate::engine::{Event, Tool};
use crate::settings::{Audio, Settings, TABLE};

#[derive(Default)]
pub struct Grouping {
    /// The settings that the last step changed. More changes to the same ones join that step, as
    /// when a slider is dragged or presets are tried in turn.
    changed_keys: Vec<&'static str>,
    joining: Joining,
    /// Whether the last step was a clear, so that another removes the walls too.
    pub last_step_cleared: bool,
}

/// Under the lock and during a scene, all that happens is joined into one step.
#[derive(Clone, Copy, Default, PartialEq)]
enum Joining {
    #[default]
    Off,
    BeforeStep,
    WithinStep,
}

impl Grouping {
    pub fn is_changing_settings(&self) -> bool {
        !self.changed_keys.is_empty()
    }

    pub fn join_steps(&mut self, on: bool) {
        self.joining = if on { Joining::BeforeStep } else { Joining::Off };
    }

    pub fn forget_last_step(&mut self) {
        self.changed_keys.clear();
        self.last_step_cleared = false;
    }

    pub fn note_rest(&mut self) {
        self.changed_keys.clear();
    }
}

/// The keys that differ and that an undo would change back. A change of preset is that key alone.
fn undoable_changes(before: &Settings, after: &Settings) -> Vec<&'static str> {
    if before.preset != after.preset && before.look() != after.look() {
        return vec!["preset"];
    }
    let changes = after.changes_from(before);
    TABLE.iter().filter(|it| it.is_undoable() && changes.sets(it)).map(|it| it.key).collect()
}

/// `current`, with the look of `earlier` and with nothing on that would set the fluid moving again.
fn switched_back(current: &Settings, earlier: &Settings, hears_music: bool) -> Settings {
    let mut settings = current.clone();
    settings.adopt(earlier);
    if current.preset == earlier.preset {
        for setting in TABLE.iter().filter(|setting| setting.is_tool()) {
            setting.copy(current, &mut settings, current.mode);
        }
    }
    settings.ambient = false;
    if hears_music || earlier.machine.audio == Audio::Off {
        settings.machine.audio = Audio::Off;
    }
    settings
}

impl Player {
    /// Takes back the last gesture, burst, clear, photo, stamp or change of look, and shows the
    /// picture as it was just before, at rest. It may change [`Player::settings`]. Returns whether
    /// there was anything to take back.
    pub fn undo(&mut self) -> bool {
        self.undo_step().is_some()
    }

    /// Brings back what [`Player::undo`] last took back. Returns whether there was anything.
    pub fn redo(&mut self) -> bool {
        self.redo_step().is_some()
    }

    pub(crate) fn undo_step(&mut self) -> Option<Cause> {
        self.lift_pointers();
        let cause = self.journal.undo(&mut self.engine)?;
        self.go_to_present();
        Some(cause)
    }

    pub(crate) fn redo_step(&mut self) -> Option<Cause> {
        self.lift_pointers();
        let (cause, picture_after) = self.journal.redoable()?;
        if picture_after != self.picture() {
            self.catch_up();
            match cause {
                Cause::Clear => self.autosave.move_to_bin(&mut self.engine, &mut self.journal),
                Cause::Photo | Cause::Scene => self.leave_picture(),
                _ => self.save_if_lasting(),
            }
        }
        self.journal.redo();
        self.go_to_present();
        Some(cause)
    }

    /// The user's settings as they were at the moment that the last undo or redo went to.
    pub(crate) fn earlier_settings(&self) -> &Settings {
        self.journal.earlier_settings()
    }

    fn lift_pointers(&mut self) {
        self.input(Input::FocusLost);
        // The replay of an earlier undo need not be finished first.
        if !self.queued.is_empty() || self.journal.redoable().is_none() {
            self.catch_up();
        }
    }

    fn go_to_present(&mut self) {
        self.journal.settings = switched_back(
            &self.journal.settings,
            self.journal.earlier_settings(),
            self.pacing.hears_music,
        );
        self.grouping.forget_last_step();
        (self.rest, self.pacing.ahead, self.pacing.hears_music) = (Rest::default(), 0.0, false);
        self.replay = Some(self.journal.start_replay(self.engine.gpu()));
        self.continue_replay(0);
    }

    /// Takes at most `steps` more steps of the replay. If that ends it, its engine takes over.
    pub(super) fn continue_replay(&mut self, steps: u32) {
        let journal = &mut self.journal;
        let Some(replay) = self.replay.take_if(|replay| journal.continue_replay(replay, steps))
        else {
            return;
        };
        self.engine = replay.engine;
        self.autosave.end_undo(&mut self.engine, &mut self.journal);
        self.pressed.clear();
        for pointer in self.engine.pressed_pointers() {
            self.run(Event::Release { pointer }.into());
        }
        self.run(Event::Settle { seconds: 0.0 }.into());
        self.update_engine();
        self.rest = Rest::default();
        self.journal.picture.was_lasting |= self.engine.is_lasting();
    }

    /// What `event` begins, if it begins a step.
    pub(super) fn cause_of(&self, event: &Event) -> Option<Cause> {
        let is_touched = self.pressed.values().any(|pressed| pressed.tool != Tool::Hover);
        match event {
            Event::Press { tool: Tool::Hover, .. } | Event::Move { .. } => {
                (self.rest.is_resting() && !is_touched).then_some(Cause::Stroke)
            }
            // Fingers that overlap are one gesture.
            Event::Press { .. } if is_touched => None,
            Event::Press { tool, .. } => {
                Some(if tool.stirs() { Cause::Stroke } else { Cause::Wall })
            }
            Event::Burst | Event::Splash { .. } => Some(Cause::Burst),
            Event::Stamp { .. } | Event::Title { .. } => Some(Cause::Word),
            Event::Sound(sound) if !sound.is_silence() && self.rest.is_resting() => {
                Some(Cause::Music)
            }
            _ => None,
        }
    }

    pub(super) fn begin_undo_step(&mut self, cause: Cause) {
        self.grouping.changed_keys.clear();
        self.grouping.last_step_cleared = cause == Cause::Clear;
        if self.grouping.joining != Joining::WithinStep {
            self.journal.begin_undo_step(cause, &mut self.engine);
        }
        if self.grouping.joining != Joining::Off {
            self.grouping.joining = Joining::WithinStep;
        }
    }

    pub(super) fn set_settings(&mut self, settings: Settings) {
        let changed = undoable_changes(&self.journal.settings, &settings);
        let is_preset = changed == ["preset"];
        if !changed.is_empty() && changed != self.grouping.changed_keys {
            // Another look may convert the dye, which loses a little of it.
            self.save_if_lasting();
            self.begin_undo_step(if is_preset { Cause::Preset } else { Cause::Settings });
            self.grouping.changed_keys = changed;
        }
        self.pacing.hears_music &= settings.machine.audio == self.journal.settings.machine.audio;
        self.pointers.set_hover(settings.machine.hover);
        self.journal.settings = settings;
        // Old dye that was on its way out would otherwise be frozen on the preset's paper.
        if is_preset && !self.holds_shape() && self.engine.would_last(self.settings_in_force()) {
            self.clear();
        }
        self.update_engine();
    }
}
