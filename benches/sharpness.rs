//! `cargo bench --bench sharpness`: how much fine detail scenes/eight.toml ends with.
//!
//! After `--`, `--alone` leaves out the peer.

mod peer;

use std::error::Error;
use std::path::Path;
use std::process::Command;

/// The RMS of the gradient between neighbouring pixels, over the RMS pixel value.
fn sharpness(picture: &image::RgbImage) -> f64 {
    let (values, row) = (picture.as_raw(), 3 * picture.width() as usize);
    let squared_differences = |offset: usize| -> f64 {
        let pairs = values.iter().zip(&values[offset..]);
        pairs.map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum()
    };
    let squares: f64 = values.iter().map(|&value| f64::from(value).powi(2)).sum();
    ((squared_differences(3) + squared_differences(row)) / squares).sqrt()
}

/// Runs a command whose last argument is still to come: the PNG that it writes.
fn measure(name: &str, program: &str, arguments: &str) -> Result<(), Box<dyn Error>> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sharpness.png");
    let output = Command::new(program).args(arguments.split(' ')).arg(&file).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    println!("{name:<20}{:5.1}%", 100.0 * sharpness(&image::open(file)?.into_rgb8()));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    const PLAIN: &str = "render scenes/eight.toml --set glow=0 --set shading=0 --set sparks=0";
    for (quality, brush) in
        [("light", "soft"), ("full", "soft"), ("ultra", "soft"), ("full", "silk")]
    {
        let arguments = format!("{PLAIN} --set quality={quality} --set brush={brush} --out");
        measure(&format!("{quality}, {brush}"), env!("CARGO_BIN_EXE_liquide"), &arguments)?;
    }
    if !std::env::args().any(|argument| argument == "--alone") {
        let script = peer::install()?;
        for dye in [768, 1152, 1536] {
            let options = format!(r#"{{"DYE_RESOLUTION":{dye},"BLOOM":false,"SHADING":false}}"#);
            let arguments = format!("{script} scenes/eight.toml --options {options} --png");
            measure(&format!("peer, dye of {dye}"), "node", &arguments)?;
        }
    }
    Ok(())
}
