//! The settings file and the state file, each written on a thread of its own.

use std::path::PathBuf;

use super::action::{Notice, Outcome, Post};
use super::keeper::Keeper;
use super::state::{Change, State, StateFile};
use crate::settings::{Settings, SettingsFile};

/// Where the files are. A system with no home folder has neither, and remembers nothing.
pub struct Places {
    pub settings: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

pub struct Store {
    settings: Keeper<[Settings; 2]>,
    state: Keeper<Change>,
}

impl Store {
    /// With what the files hold. Whatever is wrong with them is posted, now or later.
    pub fn open(
        places: Places,
        flags: &[(String, String)],
        post: &Post,
    ) -> (Self, Settings, State) {
        let (file, settings, warnings) =
            SettingsFile::open(places.settings.unwrap_or_default(), flags);
        warnings.into_iter().for_each(|warning| post(Outcome::Notice(Notice::Problem(warning))));
        let state_file = StateFile(places.state.unwrap_or_default());
        let state = state_file.read();
        let store = Self {
            settings: keep_settings(file, post.clone()),
            state: keep_state(state_file, post.clone()),
        };
        (store, settings, state)
    }

    /// Saves the difference.
    pub fn change_settings(&self, before: Settings, after: Settings) {
        self.settings.keep([before, after]);
    }

    pub fn change_state(&self, change: Change) {
        self.state.keep(change);
    }
}

fn keep_settings(file: SettingsFile, post: Post) -> Keeper<[Settings; 2]> {
    let mut warned = false;
    Keeper::spawn(move |mut edits: Vec<[Settings; 2]>| {
        // Edits that follow on from one another are one. A replay may have come between others.
        edits.dedup_by(|[from, to], [_, reached]| {
            from == reached && {
                *reached = to.clone();
                true
            }
        });
        let saved = edits.iter().try_for_each(|[before, after]| file.save(before, after));
        if let (Err(error), false) = (&saved, warned) {
            post(Outcome::Notice(Notice::problem(error)));
        }
        warned = saved.is_err();
    })
}

fn keep_state(file: StateFile, post: Post) -> Keeper<Change> {
    let mut unsaved = Vec::new();
    Keeper::spawn(move |changes| {
        let warned = !unsaved.is_empty();
        let warn = |problem| post(Outcome::Notice(Notice::Problem(problem)));
        unsaved.extend(changes);
        match file.update(&unsaved) {
            Ok((state, aside)) => {
                unsaved.clear();
                post(Outcome::Drops(state.drops));
                if let Some(aside) = aside {
                    warn(format!(
                        "the Drops could not be read, so their file is now {}",
                        aside.display()
                    ));
                }
            }
            Err(cause) if !warned => {
                warn(format!("cannot save the Drops to {}: {cause}", file.0.display()))
            }
            Err(_) => {}
        }
    })
}
