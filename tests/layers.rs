//! The folders of src/ are layers, and imports point down only.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top. Each may import those after it.
const LAYERS: [&str; 12] = [
    "cli", "app", "export", "player", "scene", "playback", "engine", "fluid", "media", "gpu",
    "settings", "files",
];

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    // A test may drive its subject through the layers above, such as with a scene.
    let entries = entries.filter(|path| path.file_stem().unwrap() != "tests");
    entries.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] }).collect()
}

/// The layers that `code` names after `crate::`. An import that could hide one counts as `*`.
fn layers_named(code: &str) -> Vec<&str> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    let first_word =
        |path: &'_ str| path.find(|it: char| !it.is_alphanumeric()).unwrap_or(path.len());
    paths
        .map(|path| &path[..first_word(path)])
        .map(|name| if LAYERS.contains(&name) { name } else { "*" })
        .collect()
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn no_import_points_up_and_the_fluid_knows_no_settings() {
    for (index, layer) in LAYERS.into_iter().enumerate() {
        for path in source_files(&src().join(layer)) {
            for named in layers_named(&fs::read_to_string(&path).unwrap()) {
                let is_allowed =
                    LAYERS[index..].contains(&named) && (layer, named) != ("fluid", "settings");
                assert!(is_allowed, "{} imports crate::{named}", path.display());
            }
        }
    }
}

#[test]
fn every_entry_of_src_is_a_layer() {
    for entry in fs::read_dir(src()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(LAYERS.contains(&&*name) || ["lib.rs", "main.rs"].contains(&&*name), "{name}");
    }
}

#[test]
fn imports_are_found_in_every_spelling() {
    let code = "use crate::scene::Scene;\n// crate::app\nuse crate::{cli, gpu};\nlet a = crate::app::run();";
    assert_eq!(layers_named(code), ["scene", "*", "app"]);
}
