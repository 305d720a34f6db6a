//! `cargo bench --bench frame`: every stage's time, and the ratios that docs/performance.md gives.
//!
//! `PEER`, if set, names a program that plays the scene given as its argument in the peer, and
//! prints JSON with `frame_ms.median`. It takes the peer's settings as JSON after `--options`.

use std::error::Error;
use std::process::Command;

use serde_json::Value;

/// The cases take turns, so that a busy spell of the machine falls on all of them alike.
const ROUNDS: usize = 3;
/// The size of dye at which the peer is as sharp as liquide, by benches/sharpness.rs.
const MATCHING_DYE: u32 = 1152;
const STAGES: [&str; 6] =
    ["advect_velocity", "confine_vorticity", "project", "advect_dye", "glow", "draw"];

struct Case {
    name: &'static str,
    command: Command,
    reports: Vec<Value>,
}

impl Case {
    fn new(name: &'static str, program: &str, arguments: &str) -> Self {
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        Self { name, command, reports: Vec::new() }
    }

    fn run(&mut self) -> Result<(), Box<dyn Error>> {
        let output = self.command.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        self.reports.push(serde_json::from_slice(&output.stdout)?);
        Ok(())
    }

    /// One figure from each round, in order of size.
    fn figures(&self, path: &str) -> Vec<f64> {
        let mut figures =
            Vec::from_iter(self.reports.iter().filter_map(|it| it.pointer(path)?.as_f64()));
        figures.sort_by(f64::total_cmp);
        figures
    }

    /// liquide's mean frame, so that the frames that resample count. The peer's are all alike.
    fn frame_path(&self) -> &'static str {
        if self.is_liquide() { "/frame_ms/mean" } else { "/frame_ms/median" }
    }

    fn is_liquide(&self) -> bool {
        self.reports[0]["stages_ms"].is_object()
    }

    fn frame(&self) -> f64 {
        self.median(self.frame_path())
    }

    fn median(&self, path: &str) -> f64 {
        self.figures(path).get(ROUNDS / 2).copied().unwrap_or(f64::NAN)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let liquide = env!("CARGO_BIN_EXE_liquide");
    let mut cases = vec![
        Case::new("one finger", liquide, "bench --json scenes/one-finger.toml"),
        Case::new("ten fingers", liquide, "bench --json scenes/ten-fingers.toml"),
        Case::new("light", liquide, "bench --json scenes/one-finger.toml --set quality=light"),
    ];
    let mut ratios = vec![[1, 0], [2, 0]];
    if let Ok(peer) = std::env::var("PEER") {
        cases.push(Case::new("peer, one", &peer, "scenes/one-finger.toml"));
        cases.push(Case::new("peer, ten", &peer, "scenes/ten-fingers.toml"));
        let sharp =
            format!(r#"scenes/one-finger.toml --options {{"DYE_RESOLUTION":{MATCHING_DYE}}}"#);
        cases.push(Case::new("peer, as sharp", &peer, &sharp));
        ratios.extend([[3, 0], [4, 1], [5, 0]]);
    }
    for _ in 0..ROUNDS {
        cases.iter_mut().try_for_each(Case::run)?;
    }

    println!("Medians of {ROUNDS} rounds on {}, in ms", cases[0].reports[0]["adapter"]);
    for case in &cases {
        let frames = case.figures(case.frame_path());
        println!(
            "{:<20}{:7.2}  (from {} to {})",
            case.name,
            case.frame(),
            frames[0],
            frames[ROUNDS - 1]
        );
        if case.is_liquide() {
            println!("  {:<18}{:7.2}", "slowest frame", case.median("/frame_ms/max"));
            for stage in STAGES {
                println!("  {stage:<18}{:7.2}", case.median(&format!("/stages_ms/{stage}")));
            }
        }
    }
    for [over, under] in ratios.into_iter().map(|pair| pair.map(|index| &cases[index])) {
        println!("{} / {}: {:.2}", over.name, under.name, over.frame() / under.frame());
    }
    Ok(())
}
