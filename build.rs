//! Puts the icon, the manifest and the version into the Windows executable, and lets the macOS one
//! start on old systems.

fn main() {
    println!("cargo::rerun-if-changed=packaging/windows");
    // cpal links to Core Audio's taps, which macOS has only from 14.2.
    #[cfg(feature = "app")]
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("macos") {
        println!("cargo::rustc-link-arg=-Wl,-weak_framework,CoreAudio");
    }
    #[cfg(feature = "app")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some()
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
