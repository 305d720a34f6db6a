//! The peer: Pavel Dobryakov's WebGL fluid, in Chromium. play.js plays a scene in it.

use std::error::Error;
use std::process::Command;

/// Installs the peer from npm. Returns the script to give to `node`.
pub(crate) fn install() -> Result<&'static str, Box<dyn Error>> {
    let arguments = "install --ignore-scripts --no-audit --no-package-lock --loglevel error";
    let mut npm = Command::new("npm");
    npm.args(arguments.split(' ')).current_dir("benches/peer");
    let output = npm.output().map_err(|error| format!("the peer needs npm: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok("benches/peer/play.js")
}
