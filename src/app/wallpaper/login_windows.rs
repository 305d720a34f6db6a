//! Starting the wallpaper at login, by a value in Windows' Run key.

use std::io;

use windows_registry::CURRENT_USER;

const KEY: &str = r"Software\Microsoft\Windows\CurrentVersion\Run";
const NAME: &str = "liquide wallpaper";

pub(crate) fn is_set() -> bool {
    CURRENT_USER.open(KEY).and_then(|key| key.get_string(NAME)).is_ok()
}

pub(crate) fn set(on: bool) -> io::Result<()> {
    let key = CURRENT_USER.create(KEY)?;
    if on {
        // No path on Windows can hold a quote.
        key.set_string(NAME, format!("\"{}\" wallpaper", std::env::current_exe()?.display()))?;
    } else if is_set() {
        key.remove_value(NAME)?;
    }
    Ok(())
}
