//! The gallery on disk.

use std::time::SystemTime;

#[derive(Clone, Debug, PartialEq)]
pub struct GalleryEntry {
    pub id: u32,
    pub written: SystemTime,
    pub is_lasting: bool,
    pub is_starred: bool,
    /// When it moved to the bin, if it is there.
    pub removed: Option<SystemTime>,
}
