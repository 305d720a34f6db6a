//! Keeps the settings file, the state file and the folder of presets up to date.

use std::path::{self, PathBuf};

use super::outcome::{Outcome, PresetEdit, Report};
use crate::app::Failure;
use crate::app::storage::{
    Gallery, OpenedPicture, Paths, State, StateChange, StateFile, overwritten,
};
use crate::settings::{Audio, Patch, Preset, PresetFolder, Presets, Settings, SettingsFile};

/// What earlier runs left.
pub(crate) struct Stored {
    pub settings: Settings,
    pub presets: Presets,
    pub state: State,
    /// The picture to continue. If there is one, `settings` has its look.
    pub picture: Option<OpenedPicture>,
}

impl Stored {
    /// Continues `opened`, with `flags` on top of its look.
    pub(crate) fn open(&mut self, opened: OpenedPicture, flags: &Patch) {
        self.settings = self.settings_for(&opened, flags);
        self.picture = Some(opened);
    }

    /// Continues the picture that was last on screen, unless `flags` name another preset or
    /// would spoil it.
    pub(crate) fn reopen(&mut self, gallery: &Gallery, flags: &Patch) -> Result<(), String> {
        let mut asked = Settings::default();
        asked.apply(flags);
        let plays_by_itself = asked.ambient || asked.machine.audio != Audio::Off;
        let Some(id) = gallery.picture_to_reopen().filter(|_| !plays_by_itself) else {
            return Ok(());
        };
        let opened = gallery.open(id)?;
        let checkpoint = &opened.checkpoint;
        let has_preset =
            flags.preset().is_none() || checkpoint.settings.preset == self.settings.preset;
        if has_preset && checkpoint.saved.is_lasting(&self.settings_for(&opened, flags)) {
            self.open(opened, flags);
        }
        Ok(())
    }

    fn settings_for(&self, opened: &OpenedPicture, flags: &Patch) -> Settings {
        let mut settings = opened.settings(&self.settings, &self.presets);
        settings.apply(flags);
        // A flag may spell the preset's name in another case.
        let preset = self.presets.find(&settings.preset).map(|preset| preset.name().into());
        Settings { preset: preset.unwrap_or(settings.preset), ..settings }
    }
}

pub(crate) enum Edit {
    /// The settings before and after a change.
    Settings(Box<[Settings; 2]>),
    State(StateChange),
    Presets(PresetEdit),
}

/// A file that cannot be written is reported once, and not again until a write has succeeded.
pub(crate) struct Files {
    settings: SettingsFile,
    settings_path: PathBuf,
    settings_failed: bool,
    presets: PresetFolder,
    state: StateFile,
    /// Changes that could not be written. They are tried again with the next ones.
    unsaved_state: Vec<StateChange>,
    report: Report,
}

impl Files {
    /// Reads the settings, with `flags` applied over them, the presets and the state. `preset` is
    /// one from outside the user's folder. Problems in those files go to `report` at once.
    pub(crate) fn open(
        paths: &Paths,
        flags: &Patch,
        preset: Option<Preset>,
        report: Report,
    ) -> (Self, Stored) {
        // A background's path is resolved against this one, and may be kept for later runs.
        let settings_path = path::absolute(&paths.settings).unwrap_or_default();
        let (mut presets, problems) = paths.presets.read();
        if let Some(preset) = preset {
            presets.insert(preset);
        }
        let (settings_file, settings, warnings) =
            SettingsFile::open(&settings_path, flags, &mut presets);
        for problem in problems.into_iter().chain(warnings) {
            report(Outcome::Problem(problem));
        }
        let files = Self {
            settings: settings_file,
            settings_path,
            settings_failed: false,
            presets: paths.presets.clone(),
            state: StateFile(paths.state.clone()),
            unsaved_state: Vec::new(),
            report,
        };
        let state = files.state.read();
        (files, Stored { settings, presets, state, picture: None })
    }

    pub(crate) fn write(&mut self, edits: Vec<Edit>) {
        let mut settings = Vec::<[Settings; 2]>::new();
        let mut state = Vec::new();
        for edit in edits {
            match (edit, settings.last_mut()) {
                // A change that starts where the last one ended, in the same preset, extends it.
                (Edit::Settings(next), Some([before, after]))
                    if next[0] == *after
                        && before.preset == after.preset
                        && after.preset == next[1].preset =>
                {
                    [_, *after] = *next
                }
                (Edit::Settings(next), _) => settings.push(*next),
                (Edit::State(change), _) => state.push(change),
                (Edit::Presets(edit), _) => {
                    self.write_changes(std::mem::take(&mut settings), std::mem::take(&mut state));
                    self.edit_presets(edit).unwrap_or_else(|error| self.warn(error.to_string()));
                }
            }
        }
        self.write_changes(settings, state);
    }

    fn edit_presets(&self, edit: PresetEdit) -> Result<(), Failure> {
        let (done, settings_followed) = match edit {
            PresetEdit::Add(preset) => {
                (PresetEdit::Add(Box::new(self.presets.add(*preset)?)), Ok(()))
            }
            PresetEdit::Rename { ref from, ref to } => {
                self.presets.rename(from, to)?;
                let moved = self.settings.rename_preset(from, to);
                (edit, moved)
            }
            PresetEdit::Delete(ref name) => {
                self.presets.delete(name)?;
                let removed = self.settings.remove_preset(name);
                (edit, removed)
            }
        };
        (self.report)(Outcome::Presets(done));
        Ok(settings_followed?)
    }

    fn write_changes(&mut self, settings: Vec<[Settings; 2]>, mut state: Vec<StateChange>) {
        for change @ [before, _] in
            settings.iter().filter(|[before, after]| before.preset == after.preset)
        {
            let (mut presets, _) = self.presets.read();
            let flags = Patch::of_preset(&before.preset);
            let (_, in_file, _) = SettingsFile::open(&self.settings_path, &flags, &mut presets);
            for own in overwritten(&in_file, change) {
                state.push(Box::new(move |state| state.own.apply(&own)));
            }
        }
        // The state goes first, so that a value is set aside before it is overwritten.
        if !state.is_empty() {
            self.write_state(state);
        }
        if !settings.is_empty() {
            self.write_settings(settings);
        }
    }

    fn write_settings(&mut self, mut changes: Vec<[Settings; 2]>) {
        // A value that could not be set aside stays in the settings file.
        let mut unsaved = State::default();
        self.unsaved_state.iter().for_each(|change| change(&mut unsaved));
        for key in unsaved.own.keys() {
            for [before, after] in &mut changes {
                _ = before.get(key).and_then(|value| after.set(key, &value));
            }
        }
        let saved =
            changes.iter().try_for_each(|[before, after]| self.settings.save(before, after));
        let failed_before = std::mem::replace(&mut self.settings_failed, saved.is_err());
        if !failed_before && let Err(error) = saved {
            self.warn(error.to_string());
        }
    }

    fn write_state(&mut self, changes: Vec<StateChange>) {
        let failed_before = !self.unsaved_state.is_empty();
        self.unsaved_state.extend(changes);
        match self.state.update(&self.unsaved_state) {
            Ok((state, set_aside)) => {
                self.unsaved_state.clear();
                (self.report)(Outcome::State(state));
                if let Some(path) = set_aside {
                    let path = path.display();
                    self.warn(format!("the Drops could not be read, so their file is now {path}"));
                }
            }
            Err(_) if failed_before => {}
            Err(cause) => self.warn(format!(
                "cannot save the Drops and your own values to {}: {}",
                self.state.0.display(),
                crate::files::cause(&cause)
            )),
        }
    }

    fn warn(&self, problem: String) {
        (self.report)(Outcome::Problem(problem));
    }
}
