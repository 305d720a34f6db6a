//! Prepares the shaders for embedding. Also puts the icon, the manifest and the version into the
//! Windows executable, and lets the macOS one start on old systems.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    prepare_shaders().expect("shaders/ can be read, and OUT_DIR written");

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

/// Writes what src/gpu/shader.rs includes: each shader, and the array of those that others import.
fn prepare_shaders() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut imports = BTreeSet::new();
    copy_shaders(Path::new("shaders"), &out, &mut imports)?;
    let items: String = imports.iter().map(|name| format!("shader!({name:?}),")).collect();
    fs::write(out.join("imported_shaders.rs"), format!("[{items}]"))
}

/// The copies have no comments, which would be 15 kB of the web's download. Line numbers stay.
fn copy_shaders(path: &Path, out: &Path, imports: &mut BTreeSet<String>) -> io::Result<()> {
    if path.is_dir() {
        fs::create_dir_all(out.join(path))?;
        for entry in path.read_dir()? {
            copy_shaders(&entry?.path(), out, imports)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "wgsl") {
        let text = fs::read_to_string(path)?;
        let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
        imports.extend(
            code.clone().filter_map(|line| line.strip_prefix("#import ")).map(String::from),
        );
        fs::write(out.join(path), code.flat_map(|line| [line, "\n"]).collect::<String>())?;
    }
    Ok(())
}
