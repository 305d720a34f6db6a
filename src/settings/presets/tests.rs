use std::fs;

use tempfile::TempDir;

use super::*;
use crate::settings::{
    Brush, DEFAULT_PRESET, Mode, PresetError, PresetFolder, Symmetry, check_name,
};

fn open(text: impl AsRef<[u8]>) -> Result<(Preset, Vec<String>), PresetError> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("mine.toml"), text).unwrap();
    Preset::open(&folder.path().join("mine.toml"), Origin::Own)
}

fn built_in(name: &str) -> Settings {
    Presets::built_in().find(name).unwrap().settings.clone()
}

#[test]
fn every_built_in_preset_is_a_clean_file_with_four_different_modes() {
    let assets = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let all = Presets::built_in().all();
    assert_eq!(all.len(), assets.join("presets").read_dir().unwrap().count());
    for preset in all {
        let file = format!("{}.toml", preset.name());
        let read = Preset::open(&assets.join("presets").join(&file), Origin::BuiltIn).unwrap();
        assert_eq!(read, (preset.clone(), Vec::new()));
        assert!(!preset.about.is_empty() && check_name(preset.name()).is_ok());
        let text = fs::read_to_string(assets.join("presets").join(&file)).unwrap();
        assert!(text.starts_with(&format!("version = {VERSION}")), "{file}");
        let modes = preset.settings.modes;
        assert!((1..4).all(|mode| !modes[..mode].contains(&modes[mode])), "{file}");
    }
    assert_eq!(built_in(DEFAULT_PRESET), Settings::default());
}

#[test]
fn a_file_of_the_first_version_opens_however_it_was_saved_and_is_written_back_whole() {
    let clean = include_str!("../../../tests/fixtures/preset-v1.toml");
    let (preset, problems) = open(clean).unwrap();
    let Settings { brush, rise, symmetry, modes, .. } = preset.settings;
    assert_eq!((brush, rise, symmetry), (Brush::Pen, -0.5, Symmetry::Radial(5)));
    assert_eq!(
        (modes[Mode::Zen as usize].curl, &*preset.about, problems),
        (7.0, "Five pens", vec![])
    );
    assert_eq!(modes[..3], Settings::defaults_of_version(1).modes[..3]);
    assert!(!preset.settings.drop_trail);
    assert_eq!(open(format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap().0, preset);
    assert_eq!(open(preset.text()).unwrap(), (preset, vec![]));
}

#[test]
fn a_file_of_the_second_version_opens_with_every_value_that_it_states() {
    let (preset, problems) = open(include_str!("../../../tests/fixtures/preset-v2.toml")).unwrap();
    let zen = preset.settings.modes[Mode::Zen as usize];
    assert_eq!([zen.viscosity, zen.spread, zen.reach, zen.halo], [0.5, 2.0, 3.0, 0.25]);
    assert_eq!(preset.settings.modes[..3], Settings::defaults_of_version(2).modes[..3]);
    assert!(preset.settings.drop_trail && problems.is_empty());
    assert_eq!([preset.settings.detail, preset.settings.veil, zen.turbulence], [0.0; 3]);
}

#[test]
fn a_file_of_the_third_version_opens_with_every_value_that_it_states() {
    let (preset, problems) = open(include_str!("../../../tests/fixtures/preset-v3.toml")).unwrap();
    let Settings { detail, veil, modes, ref palette, .. } = preset.settings;
    assert_eq!([detail, veil, modes[Mode::Zen as usize].turbulence], [1.5, 0.25, 2.0]);
    assert_eq!((palette.name(), problems), (Some("nebula"), vec![]));
}

#[test]
fn a_material_brings_its_presets_values_and_leaves_the_users_own() {
    let mut own = Settings::default();
    assert_eq!(own.in_material(Material::Metal).look(), built_in("gold").look());
    own.set("palette", "ocean").unwrap();
    own.set("dye_dissipation", "0").unwrap();
    let painted = own.in_material(Material::Paint);
    assert_eq!((&painted.palette, painted.physics().dye_dissipation), (&own.palette, 0.0));
    assert_eq!(painted.physics().curl, built_in("paint").physics().curl);
    assert_eq!(painted.in_material(Material::Soap).in_material(Material::Light), own);
}

#[test]
fn every_preset_of_the_first_version_is_still_built_in_and_its_flow_moves_as_it_did() {
    let motion = |settings: &Settings| {
        let flow = settings.modes[Mode::Flow as usize];
        let push_width = settings.brush_size * flow.spread * flow.reach;
        [
            flow.velocity_dissipation,
            flow.viscosity,
            flow.curl,
            flow.force,
            push_width,
            settings.speed,
        ]
    };
    assert_eq!(Presets::of_version(1).all().len(), 15);
    for old in Presets::of_version(1).all() {
        for (now, then) in motion(&built_in(old.name())).into_iter().zip(motion(&old.settings)) {
            assert!((now - then).abs() < 1e-5, "{}: {now} was {then}", old.name());
        }
    }
}

#[test]
fn a_preset_sets_nothing_of_the_machine_names_no_file_and_keeps_its_good_keys() {
    let text = "version = 3\nglow = 3\nquality = 'ultra'\nambient = true\npreset = 'ink'\nbackground = '../a.png'\nsprks = 2\nwind = 9";
    let (preset, problems) = open(text).unwrap();
    assert_eq!(
        preset.settings,
        Settings { preset: "mine".into(), glow: 3.0, ..Settings::default() }
    );
    for report in
        ["set quality", "set ambient", "set preset", "to a file", "\"sparks\"?", "wind cannot"]
    {
        assert!(
            problems
                .iter()
                .any(|problem| problem.contains(report) && problem.contains("mine.toml")),
            "{report}"
        );
    }
    for (text, report) in
        [("glow = 1\nglow", "line 2"), ("duration = 1", "scene"), (&"#".repeat(70_000), "64 KiB")]
    {
        assert!(open(text).unwrap_err().to_string().contains(report), "{report}");
    }
}

#[test]
fn a_name_must_suit_a_file_on_every_system() {
    for name in ["mine 1", "雨の夜", "Comet", "compose"] {
        assert_eq!(check_name(name), Ok(()));
    }
    for name in ["", " ", "../up", "a\\b", "what?", ".hidden", "NUL", "com1", &"x".repeat(41)] {
        assert!(check_name(name).is_err(), "{name}");
    }
}

#[test]
fn the_folder_never_overwrites_and_a_users_preset_replaces_a_built_in_one_of_its_name() {
    let home = TempDir::new().unwrap();
    let folder = PresetFolder(home.path().join("presets"));
    let [storm, other] = ["Storm", "other"].map(|name| Preset::of(name, &built_in("ink")));
    for preset in [&storm, &other] {
        assert_eq!(folder.add(preset.clone()).unwrap(), *preset);
    }
    assert_eq!(folder.add(Preset::of("Other", &built_in("lava"))).unwrap().name(), "Other 2");
    folder.delete("Other 2").unwrap();
    assert!(folder.rename("other", "storm").is_err());
    fs::write(folder.0.join("broken.toml"), "=").unwrap();

    let (mut presets, problems) = folder.read();
    assert!(matches!(&problems[..], [only] if only.contains("broken.toml, line 1")));
    assert_eq!((presets.find("storm"), presets.all().last()), (Ok(&storm), Some(&other)));
    assert_eq!(presets.free_name("OTHER"), "OTHER 2");
    presets.remove("storm");
    presets.remove("other");
    assert_eq!(presets, *Presets::built_in());
}

#[test]
fn the_preset_past_the_limit_is_refused_and_not_written() {
    let home = TempDir::new().unwrap();
    let folder = PresetFolder(home.path().into());
    for number in 1..500 {
        fs::write(folder.0.join(format!("p{number}.toml")), "").unwrap();
    }
    let add = || folder.add(Preset::of("z", &Settings::default()));
    assert!(add().is_ok());
    assert!(add().unwrap_err().to_string().contains("already 500 presets"));
    let (presets, problems) = folder.read();
    assert!(presets.find("z").is_ok() && problems.is_empty(), "{problems:?}");
}

#[test]
fn setting_a_preset_keeps_the_machines_settings_and_a_typo_is_corrected() {
    let mut settings = Settings::default();
    settings.apply(&Patch::of_flags(&[("max_fps", "30"), ("wind", "1")]));
    settings.set("preset", "Storm").unwrap();
    assert_eq!((settings.machine.max_fps, settings.wind, settings.glow), (30, 0.0, 4.0));
    assert!(settings.set("preset", "strom").unwrap_err().to_string().contains("\"storm\"?"));
}

#[test]
fn a_version_in_quotes_or_with_a_point_is_the_same_version() {
    let preset = |version| open(format!("version = {version}\nglow = 2")).unwrap();
    assert_ne!(preset("1"), preset("2"));
    assert_eq!([preset("'2'"), preset("2.0")], [preset("2"), preset("2")]);
}
