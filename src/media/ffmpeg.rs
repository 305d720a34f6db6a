//! Starting ffmpeg, which encodes video, and decodes HEIC, AVIF and the songs that symphonia cannot.

use std::env;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread::{self, JoinHandle};

/// ffmpeg, set to print only errors.
pub(crate) fn command() -> Command {
    let mut command = without_console("ffmpeg");
    let path = env::var_os("PATH").unwrap_or_else(|| "/usr/bin".into());
    // An empty PATH is a deliberate one, and finds nothing here either.
    if cfg!(target_os = "macos") && !path.is_empty() {
        // An app that Finder starts has neither Homebrew nor MacPorts on its PATH.
        let more = ":/opt/homebrew/bin:/usr/local/bin:/opt/local/bin".as_ref();
        command.env("PATH", OsString::from_iter([&*path, more]));
    }
    command.args(["-v", "error"]);
    command
}

fn without_console(program: &str) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

pub(crate) fn is_installed() -> bool {
    command().arg("-version").output().is_ok()
}

/// A path as an argument. With the prefix, no name can be taken for an option or a protocol.
pub(crate) fn file(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// A running ffmpeg, which is killed when this is dropped.
pub(crate) struct Process {
    pub child: Child,
    /// Collects ffmpeg's standard error, which would stall it if nobody read it.
    log: Option<JoinHandle<String>>,
}

impl Process {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        let (mut stderr, writer) = io::pipe()?;
        let child = command.stderr(writer).spawn()?;
        let log = thread::spawn(move || {
            let mut log = Vec::new();
            _ = stderr.read_to_end(&mut log);
            String::from_utf8_lossy(&log).into()
        });
        Ok(Self { child, log: Some(log) })
    }

    /// Does nothing if it has ended already.
    pub(crate) fn kill(&mut self) {
        // Chocolatey's and Scoop's ffmpeg.exe are launchers, whose child is the real one.
        if cfg!(windows) && matches!(self.child.try_wait(), Ok(None)) {
            let id = self.child.id().to_string();
            _ = without_console("taskkill").args(["/f", "/t", "/pid", &id]).output();
        }
        _ = self.child.kill();
    }

    /// Waits for it to exit, and also returns what it printed.
    pub(crate) fn wait(&mut self) -> io::Result<(ExitStatus, String)> {
        let status = self.child.wait()?;
        Ok((status, self.log.take().and_then(|log| log.join().ok()).unwrap_or_default()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        _ = self.child.wait();
    }
}
