//! `liquide gallery`.

use std::fmt;
use std::time::{SystemTime, UNIX_EPOCH};

use indicatif::HumanDuration;
use serde::{Serialize, Serializer};

use crate::app::GalleryEntry;

pub(crate) struct Listing(pub Vec<GalleryEntry>);

/// Times are in seconds since 1970.
#[derive(Serialize)]
struct EntryJson {
    id: String,
    written: u64,
    lasting: bool,
    starred: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<u64>,
}

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let seconds =
            |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        serializer.collect_seq(self.0.iter().map(|entry| EntryJson {
            id: entry.id.to_string(),
            written: seconds(entry.written),
            lasting: entry.is_lasting,
            starred: entry.is_starred,
            removed: entry.removed.map(seconds),
        }))
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |entry: &GalleryEntry| {
            let age = HumanDuration(entry.written.elapsed().unwrap_or_default());
            let notes = [
                (entry.is_starred, ", starred"),
                (!entry.is_lasting, ", passing"),
                (entry.removed.is_some(), ", in the bin"),
            ];
            let notes: String =
                notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note).collect();
            format!("{:<5} {age} ago{notes}", entry.id)
        };
        let lines: Vec<String> = self.0.iter().map(line).collect();
        out.write_str(&if lines.is_empty() {
            "The gallery is empty".into()
        } else {
            lines.join("\n")
        })
    }
}
