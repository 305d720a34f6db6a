//! Starting ffmpeg, which encodes video and decodes HEIC and AVIF.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// ffmpeg, set to print only errors.
pub fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    if cfg!(target_os = "macos") {
        // An app that Finder starts has neither Homebrew nor MacPorts on its PATH.
        let mut path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin".into());
        path.push(":/opt/homebrew/bin:/usr/local/bin:/opt/local/bin");
        command.env("PATH", path);
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.args(["-v", "error"]);
    command
}

/// A path as an argument. With the prefix, no name can be taken for an option or a protocol.
pub fn file(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}
