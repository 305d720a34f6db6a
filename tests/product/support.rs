use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A short, small scene with one stroke.
pub(crate) const SCENE: &str = "version = 4\nsize = [96, 64]\nduration = 0.4\n[settings]\nquality = \"light\"\n\
                         [[stroke]]\ncolor = \"#ff4010\"\npoints = [[0, 0.2, 0.5], [0.3, 0.7, 0.5]]\n";

/// An empty home to run in, which holds [`SCENE`] as scene.toml.
pub(crate) struct Home(TempDir);

impl Home {
    pub(crate) fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        home.write("scene.toml", SCENE);
        home
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The names in a folder, in order.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// liquide with no display. `arguments` are split at spaces.
    pub(crate) fn liquide(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_liquide"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        // The drivers' shader cache is shared, to be quick.
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("HOME", self.0.path()).env("XDG_RUNTIME_DIR", self.0.path());
        for name in [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_STATE_HOME",
            "RUST_LOG",
            "PULSE_SERVER",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub(crate) fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&succeed(&mut self.liquide(arguments))).unwrap()
    }
}

/// Asserts that it succeeds, and returns its standard output.
pub(crate) fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

pub(crate) fn assert_fails(command: &mut Command, code: i32, cause: &str) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(status.code() == Some(code) && message.contains(cause), "{status}: {message}");
}
