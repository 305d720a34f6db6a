//! Lists the shaders that others import. Also puts the icon, the manifest and the version into the
//! Windows executable, and lets the macOS one start on old systems.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, io};

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    list_imported_shaders().expect("shaders/ can be read, and OUT_DIR written");

    println!("cargo::rerun-if-changed=packaging/windows");
    // cpal links to Core Audio's taps, which macOS has only from 14.2.
    #[cfg(feature = "app")]
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-link-arg=-Wl,-weak_framework,CoreAudio");
    }
    #[cfg(feature = "app")]
    if env::var_os("CARGO_CFG_WINDOWS").is_some()
        && let Err(error) = winresource::WindowsResource::new()
            .set_icon("packaging/windows/liquide.ico")
            .set_manifest_file("packaging/windows/liquide.manifest")
            .compile()
    {
        println!(
            "cargo::warning=no icon or manifest, because the resource compiler failed: {error}"
        );
    }
}

/// Writes the array that src/gpu/shader.rs includes.
fn list_imported_shaders() -> io::Result<()> {
    let mut names = BTreeSet::new();
    find_imports(Path::new("shaders"), &mut names)?;
    let items: String = names.iter().map(|name| format!("shader!({name:?}),")).collect();
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("imported_shaders.rs"), format!("[{items}]"))
}

fn find_imports(path: &Path, names: &mut BTreeSet<String>) -> io::Result<()> {
    if path.is_dir() {
        for entry in path.read_dir()? {
            find_imports(&entry?.path(), names)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "wgsl") {
        let text = fs::read_to_string(path)?;
        let imports = text.lines().filter_map(|line| line.strip_prefix("#import "));
        names.extend(imports.map(String::from));
    }
    Ok(())
}
