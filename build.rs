//! Puts the icon and the version into the Windows executable.

fn main() -> std::io::Result<()> {
    const ICON: &str = "packaging/windows/liquide.ico";
    println!("cargo::rerun-if-changed={ICON}");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new().set_icon(ICON).compile()?;
    }
    Ok(())
}
