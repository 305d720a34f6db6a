//! Error messages for a wrong key or value, with the likeliest correction.

use super::Slot;
use super::path::BACKSLASH_ADVICE;

/// A setting that does not exist, or a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}: {remedy}")]
pub struct SettingError {
    key: String,
    cause: String,
    remedy: String,
}

impl SettingError {
    pub(super) fn unknown_key(key: &str, known: &[String]) -> Self {
        let key = shortened(key);
        let remedy = match nearest(&key, known) {
            Some(meant) => format!("did you mean \"{meant}\"?"),
            None => {
                let flat = known.iter().map(String::as_str).filter(|key| !key.contains('.'));
                format!("the settings are {}", flat.collect::<Vec<_>>().join(", "))
            }
        };
        Self { cause: format!("there is no setting \"{key}\""), key, remedy }
    }

    pub(super) fn bad_value(key: &str, text: &str, slot: &Slot<'_>) -> Self {
        let text = shortened(text);
        let remedy = match nearest(&text, &slot.words()) {
            Some(meant) => format!("did you mean \"{meant}\"? It takes {}", slot.accepted()),
            None if matches!(slot, Slot::Background(_)) && text.contains(char::is_control) => {
                BACKSLASH_ADVICE.into()
            }
            None => format!("it takes {}", slot.accepted()),
        };
        Self { key: key.into(), cause: format!("{key} cannot be {text:?}"), remedy }
    }

    pub(super) fn unknown_preset(name: &str, known: &[&str]) -> Self {
        let name = shortened(name);
        let remedy = match nearest(&name, known) {
            Some(meant) => format!("did you mean \"{meant}\"?"),
            None => format!("the presets are {}", known.join(", ")),
        };
        Self { key: "preset".into(), cause: format!("there is no preset \"{name}\""), remedy }
    }

    pub(super) fn not_for_presets(key: &str, reason: &str) -> Self {
        Self { key: key.into(), cause: format!("a preset cannot set {key}"), remedy: reason.into() }
    }

    /// The key at fault, as it was written: `glow`, or `modes.zen.curl`.
    pub fn key(&self) -> &str {
        &self.key
    }
}

/// Truncates text that is too long to quote in a message.
fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The name with the smallest edit distance from `typo`, if it is close enough.
fn nearest<'a>(typo: &str, names: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let typo = typo.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typo, &name.to_lowercase());
    let best = names.iter().map(AsRef::as_ref).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.filter(|name| likeness(name) >= 0.5)
}
