mod presets;

use std::sync::Barrier;
use std::{fs, thread};

use tempfile::TempDir;

use super::*;
use crate::settings::{
    Background, Colour, Flame, FlameView, GpuPreference, Machine, Mode, Quality, Symmetry,
};

/// A settings file in a folder of its own.
struct Home(TempDir);

impl Home {
    fn with(text: impl AsRef<[u8]>) -> Self {
        let home = Self(TempDir::new().unwrap());
        fs::write(home.path(), text).unwrap();
        home
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("settings.toml")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn open(&self) -> (Settings, Vec<String>) {
        let (_, settings, warnings) =
            SettingsFile::open(self.path(), &Patch::default(), &mut Presets::built_in().clone());
        (settings, warnings)
    }

    fn change(&self, changes: &[(&str, &str)]) -> Result<Settings, FileError> {
        change(&self.path(), &[], changes)
    }
}

/// A run of the window that starts with `flags` and then makes `changes`.
fn change(
    path: &Path,
    flags: &[(&str, &str)],
    changes: &[(&str, &str)],
) -> Result<Settings, FileError> {
    let (file, before, _) =
        SettingsFile::open(path, &Patch::of_flags(flags), &mut Presets::built_in().clone());
    let mut after = before.clone();
    for (key, value) in changes {
        after.set(key, value).unwrap();
    }
    file.save(&before, &after).map(|()| after)
}

const FIRST_VERSION: &str = include_str!("../../../../tests/fixtures/settings-v1.toml");

#[test]
fn a_file_of_the_first_version_opens() {
    let (settings, warnings) = Home::with(FIRST_VERSION).open();
    assert_eq!(warnings, [""; 0]);
    let mut expected = Settings {
        mode: Mode::Swirl,
        brush_size: 1.5,
        glow: 0.8,
        shading: 0.0,
        sunrays: 0.6,
        flame: Flame::Orange,
        flame_view: FlameView::Classic,
        background: Background::Colour(Colour::hex(0xf6f1e7)),
        ambient: true,
        wind: 0.25,
        symmetry: Symmetry::Radial(5),
        machine: Machine {
            quality: Quality::Ultra,
            opening_burst: false,
            max_fps: 30,
            gpu: GpuPreference::HighPerformance,
            hover: true,
            readout: true,
            ..Settings::default().machine
        },
        ..Settings::default()
    };
    expected.set("palette", "#ff5500,#2266ff").unwrap();
    expected.modes[Mode::Swirl as usize].curl = 60.0;
    let zen = &mut expected.modes[Mode::Zen as usize];
    zen.dye_dissipation = 2.;
    zen.velocity_dissipation = 1.5;
    zen.force = 0.4;
    zen.idle_after = 8.;
    assert_eq!(settings, expected);
}

#[test]
fn a_file_from_windows_reads_and_saves_like_a_clean_one() {
    let text = FIRST_VERSION.replace('\n', "\r\n").replace("\"swirl\"", "\"Swirl\"");
    let text = format!("\u{feff}{text}");
    let utf_16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for home in [Home::with(text), Home::with(utf_16)] {
        assert_eq!(home.open(), Home::with(FIRST_VERSION).open());
        let after = home.change(&[("glow", "2")]).unwrap();
        assert_eq!(home.open(), (after, vec![]));
        assert_eq!(home.text().matches('#').count(), FIRST_VERSION.matches('#').count());
    }
}

#[test]
fn a_bad_line_is_reported_and_the_rest_applies() {
    let (settings, warnings) = Home::with("glow = 99\nshadng = 2\nmode = \"zen\"\n").open();
    assert_eq!(settings, Settings { mode: Mode::Zen, ..Settings::default() });
    let [glow, shading] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(glow.contains("settings.toml: glow cannot be \"99\""), "{glow}");
    assert!(shading.ends_with("did you mean \"shading\"?"), "{shading}");
}

#[test]
fn a_newer_file_applies_as_far_as_it_can_and_keeps_its_version() {
    let home = Home::with("version = 2\nglow = 2\n");
    let (settings, warnings) = home.open();
    assert_eq!(settings.glow, 2.0);
    assert!(warnings[0].contains("newer liquide"));
    home.change(&[("glow", "3")]).unwrap();
    assert_eq!(home.text(), "version = 2\nglow = 3.0\n");
}

#[test]
fn saving_keeps_comments_and_unknown_keys() {
    let home = Home::with("# Mine.\nglow = 2   # bright\nfuture = 1\n\n[plugin]\nx = 1\n");
    home.change(&[("glow", "0.6"), ("curl", "40"), ("hover", "true")]).unwrap();
    assert_eq!(
        home.text(),
        "# Mine.\nglow = 0.6   # bright\nfuture = 1\nhover = true\n\n[plugin]\nx = 1\n\n\
         [modes.flow]\ncurl = 40.0\n"
    );
}

#[test]
fn windows_that_save_at_the_same_moment_lose_no_change() {
    let keys = ["glow", "shading", "sunrays", "wind"];
    for _ in 0..10 {
        let home = &Home::with("");
        let together = &Barrier::new(keys.len());
        thread::scope(|scope| {
            for key in keys {
                scope.spawn(move || {
                    together.wait();
                    home.change(&[(key, "2")]).unwrap();
                });
            }
        });
        let (saved, _) = home.open();
        assert_eq!([saved.glow, saved.shading, saved.sunrays, saved.wind], [2.0; 4]);
    }
}

#[test]
fn flags_and_ambient_are_not_saved() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/folder/settings.toml");
    let flags = [("glow", "3")];
    change(&path, &flags, &[("ambient", "true")]).unwrap();
    assert!(!path.exists());

    change(&path, &flags, &[("ambient", "true"), ("mode", "zen")]).unwrap();
    let (_, settings, warnings) =
        SettingsFile::open(&path, &Patch::default(), &mut Presets::built_in().clone());
    assert_eq!((settings, warnings), (Settings { mode: Mode::Zen, ..Settings::default() }, vec![]));
    assert!(fs::read_to_string(path).unwrap().contains("version = 1"));
}

#[test]
fn a_flat_number_stays_with_its_mode_when_another_is_saved() {
    let home = Home::with("# Wilder.\ncurl = 90\n");
    let after = home.change(&[("mode", "zen")]).unwrap();
    assert_eq!(home.open(), (after, vec![]));
    assert!(home.text().contains("[modes.flow]\n# Wilder.\ncurl = 90\n"), "{}", home.text());
}

#[test]
fn a_modes_number_is_saved_however_its_table_was_written() {
    for text in
        ["modes = { flow = { force = 2 } }", "modes.zen.curl = 3", "modes = {}", "modes = 3"]
    {
        let home = Home::with(text);
        let after = home.change(&[("curl", "40")]).unwrap();
        assert_eq!(home.open(), (after, vec![]), "{text}");
    }
}

#[test]
fn a_file_that_cannot_be_parsed_is_never_overwritten() {
    for (bytes, cause) in [
        (&b"glow = 2\nmode = zen\n"[..], "line 2"),
        (b"# \xe9t\xe9", "save it as UTF-8"),
        (b"ID3\x04\0\0\xff\xfb", "binary data"),
        (br#"background = "C:\Users\me\sea.png""#, "single quotes"),
    ] {
        let home = Home::with(bytes);
        let (settings, warnings) = home.open();
        assert_eq!(settings, Settings::default());
        assert!(warnings[0].contains(cause), "{warnings:?}");
        assert!(home.change(&[("glow", "3")]).unwrap_err().to_string().contains(cause));
        assert_eq!(fs::read(home.path()).unwrap(), bytes);
    }
}

#[test]
fn a_change_that_would_not_read_back_leaves_the_file_alone() {
    let home = Home::with("glow = 2\n");
    let (file, before, _) =
        SettingsFile::open(home.path(), &Patch::default(), &mut Presets::built_in().clone());
    // With no dot and no slash, this path would be read back as the colour red.
    let after = Settings { background: Background::Image("red".into()), ..before.clone() };
    assert!(matches!(file.save(&before, &after), Err(FileError::WouldNotReadBack(_))));
    assert_eq!(home.text(), "glow = 2\n");
}

#[test]
fn a_comment_inside_a_replaced_value_is_kept() {
    let home = Home::with("palette = [\n  'red', # warm\n  'blue',\n]\n");
    home.change(&[("palette", "ember")]).unwrap();
    assert_eq!(home.text(), "palette = \"ember\"\n# warm\n");
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let home = Home::with(vec![b'#'; (64 << 20) + 1]);
    assert!(home.open().1[0].contains("64 MiB"));
}

#[test]
fn a_read_only_file_is_left_alone() {
    let home = Home::with("glow = 2\n");
    let mut permissions = fs::metadata(home.path()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(home.path(), permissions).unwrap();
    assert!(matches!(home.change(&[("glow", "3")]), Err(FileError::Unwritable { .. })));
    assert_eq!(home.text(), "glow = 2\n");
}

#[test]
fn an_image_is_found_beside_the_file() {
    let home = Home::with("background = \"sea.jpg\"\n");
    assert_eq!(home.open().0.background, Background::Image(home.0.path().join("sea.jpg")));
}

#[cfg(unix)]
#[test]
fn saving_goes_through_a_link() {
    let home = Home::with("glow = 2\n");
    let link = home.0.path().join("link.toml");
    std::os::unix::fs::symlink(home.path(), &link).unwrap();
    change(&link, &[], &[("glow", "3")]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(home.text(), "glow = 3.0\n");
}
