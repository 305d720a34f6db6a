//! Puts the icon and the version into the Windows executable.

fn main() {
    const ICON: &str = "packaging/windows/liquide.ico";
    println!("cargo::rerun-if-changed={ICON}");
    #[cfg(feature = "app")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some()
        && let Err(error) = winresource::WindowsResource::new().set_icon(ICON).compile()
    {
        println!("cargo::warning=no icon, because the resource compiler failed: {error}");
    }
}
