//! The state file: what is kept between runs apart from the settings, such as the Drops total.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;
use serde::{Deserialize, Serialize};

use crate::settings::{ReadError, read_text};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct State {
    version: u32,
    pub drops: u64,
    #[serde(default)]
    pub ended_on_touch: bool,
    #[serde(default)]
    pub has_played: bool,
    /// Whatever a later release has added.
    #[serde(flatten)]
    unknown: toml::Table,
}

/// The file is updated by changes and not by totals, so that two windows can both add to it.
#[derive(Clone, Copy, Debug)]
pub enum StateChange {
    Drop,
    Played { by_finger: bool },
}

pub struct StateFile(pub PathBuf);

impl StateFile {
    pub fn default_path() -> Option<PathBuf> {
        Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("liquide").join("state.toml"))
    }

    /// A file that is missing or unreadable counts as a fresh start, and is left alone.
    pub fn read(&self) -> State {
        self.load().unwrap_or_default()
    }

    fn load(&self) -> Option<State> {
        match read_text(&self.0) {
            Err(ReadError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                Some(State::default())
            }
            text => toml::from_str(&text.ok()?).ok(),
        }
    }

    /// Returns the new state, and the new name of the old file if that was unreadable.
    pub fn update(&self, changes: &[StateChange]) -> io::Result<(State, Option<PathBuf>)> {
        fs::create_dir_all(self.0.with_file_name(""))?;
        // The file itself is replaced on every write, so it cannot carry the lock.
        let lock = File::create(self.0.with_extension("lock"))?;
        lock.lock()?;
        let (mut state, aside) = match self.load() {
            Some(state) => (state, None),
            None => (State::default(), Some(self.set_aside()?)),
        };
        state.version = state.version.max(VERSION);
        for change in changes {
            match *change {
                StateChange::Drop => state.drops = state.drops.saturating_add(1),
                StateChange::Played { by_finger } => {
                    (state.has_played, state.ended_on_touch) = (true, by_finger)
                }
            }
        }
        let mut file = AtomicWriteFile::open(&self.0)?;
        file.write_all(toml::to_string(&state).map_err(io::Error::other)?.as_bytes())?;
        file.commit()?;
        Ok((state, aside))
    }

    fn set_aside(&self) -> io::Result<PathBuf> {
        let mut names =
            (1..u32::MAX).map(|number| self.0.with_extension(format!("unreadable-{number}.toml")));
        let free = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(&self.0, &free).map(|()| free)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_holding(text: impl AsRef<[u8]>) -> (tempfile::TempDir, StateFile) {
        let folder = tempfile::tempdir().unwrap();
        let file = StateFile(folder.path().join("state.toml"));
        fs::write(&file.0, text).unwrap();
        (folder, file)
    }

    #[test]
    fn version_1_opens_whole_however_it_was_saved() {
        let clean = include_str!("../../../tests/fixtures/state-v1.toml");
        for text in [clean.to_string(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
            let state = file_holding(text).1.read();
            assert_eq!((state.drops, state.ended_on_touch, state.has_played), (42, true, true));
        }
    }

    #[test]
    fn two_windows_at_once_both_count() {
        let (_folder, file) = file_holding("version = 1\ndrops = 5");
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    (0..20).for_each(|_| drop(file.update(&[StateChange::Drop]).unwrap()))
                });
            }
        });
        assert_eq!(file.read().drops, 45);
    }

    #[test]
    fn each_unreadable_file_is_set_aside_whole() {
        let (_folder, file) = file_holding("drops = oops");
        let (state, first) = file.update(&[StateChange::Drop]).unwrap();
        fs::write(&file.0, b"\xff\xfe").unwrap();
        let (_, second) = file.update(&[]).unwrap();
        assert_eq!(state.drops, 1);
        assert_eq!(fs::read(first.unwrap()).unwrap(), b"drops = oops");
        assert_eq!(fs::read(second.unwrap()).unwrap(), b"\xff\xfe");
    }

    #[test]
    fn a_later_release_keeps_its_version_and_its_keys() {
        let (_folder, file) = file_holding("version = 2\ndrops = 7\nstreak = 3");
        file.update(&[StateChange::Drop]).unwrap();
        let text = fs::read_to_string(&file.0).unwrap();
        assert!(
            ["version = 2", "drops = 8", "streak = 3"].iter().all(|line| text.contains(line)),
            "{text}"
        );
    }
}
