//! Pictures, takes and clips on their way to disk. One that cannot be written stays here until it can be.

use std::path::PathBuf;

use super::exports::{Export, ExportEvent};
use super::request::{Outcome, Report};
use crate::export::{self, ExportError};

pub enum NewFile {
    Picture(Vec<u8>),
    Take(String),
    Export(Export, Vec<u8>),
}

pub struct Outbox {
    folder: PathBuf,
    /// Oldest first.
    waiting: Vec<NewFile>,
    report: Report,
}

impl Outbox {
    pub fn new(folder: PathBuf, report: Report) -> Self {
        Self { folder, waiting: Vec::new(), report }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn save(&mut self, file: NewFile) {
        self.waiting.push(file);
        self.retry();
    }

    pub fn retry(&mut self) {
        if let Err(error) = self.write_all(&mut Vec::new()) {
            (self.report)(Outcome::Problem(error.to_string()));
        }
        (self.report)(Outcome::Unsaved { files: self.waiting.len() });
    }

    /// Later files go to `folder` too.
    pub fn retry_in(&mut self, folder: PathBuf) {
        self.folder = folder;
        self.retry();
    }

    pub fn discard(&mut self) {
        self.waiting.clear();
        self.retry();
    }

    /// Saves what is waiting in the usual folder, or else in the first of `fallbacks` that can be
    /// written. Returns the new files' paths.
    pub fn rescue(&mut self, fallbacks: &[PathBuf]) -> Vec<PathBuf> {
        let (mut paths, mut fallbacks) = (Vec::new(), fallbacks.iter());
        while let Err(error) = self.write_all(&mut paths) {
            let Some(folder) = fallbacks.next() else {
                (self.report)(Outcome::Problem(format!("no folder could be written: {error}")));
                break;
            };
            self.folder.clone_from(folder);
        }
        paths
    }

    /// Writes files until one fails, and adds their paths to `paths`.
    fn write_all(&mut self, paths: &mut Vec<PathBuf>) -> Result<(), ExportError> {
        while let Some(file) = self.waiting.first() {
            let (extension, bytes): (_, &[u8]) = match file {
                NewFile::Picture(png) => ("png", png),
                NewFile::Take(scene) => ("toml", scene.as_bytes()),
                NewFile::Export(kind, bytes) => (kind.extension(), bytes),
            };
            let name = |number| format!("liquide-{number:03}.{extension}");
            let path = export::save_new(&self.folder, name, bytes)?;
            paths.push(path.clone());
            (self.report)(match self.waiting.remove(0) {
                NewFile::Picture(_) => Outcome::PictureSaved(path),
                NewFile::Take(_) => Outcome::TakeSaved(path),
                NewFile::Export(kind, _) => Outcome::Export(kind, ExportEvent::Saved(path)),
            });
        }
        Ok(())
    }
}
