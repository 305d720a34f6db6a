//! `cargo bench --bench frame`: every stage's time, and the ratios that docs/performance.md gives.
//!
//! After `--`, `--alone` leaves out the peer, and `--once` plays one round in place of three.

mod journal;
#[path = "../peer/mod.rs"]
mod peer;

use std::error::Error;
use std::process::Command;

use serde_json::Value;

const ONE_FINGER: &str = "scenes/one-finger.toml";
const TEN_FINGERS: &str = "scenes/ten-fingers.toml";
/// The rows of the table, and where each is in a report of `liquide bench`.
const ROWS: [(&str, &str); 10] = [
    ("advect velocity, ms", "/stages_ms/advect_velocity"),
    ("confine vorticity, ms", "/stages_ms/confine_vorticity"),
    ("project, ms", "/stages_ms/project"),
    ("advect dye, ms", "/stages_ms/advect_dye"),
    ("glow, ms", "/stages_ms/glow"),
    ("draw, ms", "/stages_ms/draw"),
    ("mean frame, ms", OWN_FRAME),
    ("slowest frame, ms", "/frame_ms/max"),
    ("on the CPU, microseconds", "/cpu_us"),
    ("passes", "/passes_per_frame"),
];
/// liquide's mean frame, so that the frames that resample count. The peer's frames are all alike.
const OWN_FRAME: &str = "/frame_ms/mean";
const PEER_FRAME: &str = "/frame_ms/median";

/// A command that prints a report as JSON, and its report from each round.
struct Case {
    command: Command,
    reports: Vec<Value>,
}

impl Case {
    fn new(program: &str, arguments: &str) -> Self {
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        Self { command, reports: Vec::new() }
    }

    fn run(&mut self) -> Result<(), Box<dyn Error>> {
        let output = self.command.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        self.reports.push(serde_json::from_slice(&output.stdout)?);
        Ok(())
    }

    /// The least, the median and the greatest of one figure over the rounds.
    fn spread(&self, path: &str) -> [f64; 3] {
        let figure = |report: &Value| report.pointer(path).and_then(Value::as_f64);
        spread(self.reports.iter().map(|report| figure(report).unwrap_or(f64::NAN)).collect())
    }

    fn median(&self, path: &str) -> f64 {
        self.spread(path)[1]
    }
}

fn spread(mut figures: Vec<f64>) -> [f64; 3] {
    figures.sort_by(f64::total_cmp);
    [0, figures.len() / 2, figures.len() - 1].map(|index| figures[index])
}

fn print_row(name: &str, figures: impl IntoIterator<Item = f64>) {
    let cells: String = figures.into_iter().map(|figure| format!(" {figure:.1} |")).collect();
    println!("| {name} |{cells}");
}

fn main() -> Result<(), Box<dyn Error>> {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    let has_flag = |flag| std::env::args().any(|argument| argument == flag);
    let rounds = if has_flag("--once") { 1 } else { 3 };
    let mut own = [
        format!("{ONE_FINGER} --duration 0.8"),
        ONE_FINGER.into(),
        TEN_FINGERS.into(),
        format!("{ONE_FINGER} --set quality=light"),
        format!("{TEN_FINGERS} --set quality=light"),
    ]
    .map(|scene| Case::new(env!("CARGO_BIN_EXE_liquide"), &format!("bench --json {scene}")));
    let mut peers = Vec::new();
    if !has_flag("--alone") {
        let script = peer::install()?;
        peers.extend(
            [ONE_FINGER, TEN_FINGERS].map(|scene| Case::new("node", &format!("{script} {scene}"))),
        );
    }

    // The cases take turns, so that a busy spell of the machine falls on all of them alike.
    let mut journal_shares = Vec::new();
    for _ in 0..rounds {
        for case in own.iter_mut().chain(&mut peers) {
            case.run()?;
        }
        journal_shares.push(100.0 * journal::share_of_a_frame()?);
    }

    println!("Rounds: {rounds}. liquide ran on {}.\n", own[0].reports[0]["adapter"]);
    println!(
        "| 1080p | one finger, first 0.8 s | one finger | ten fingers | one finger, light | ten fingers, light |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for (name, path) in ROWS {
        print_row(name, own.iter().map(|case| case.median(path)));
    }
    let [least, _, most] =
        [0, 1, 2].map(|rank| own.each_ref().map(|case| case.spread(OWN_FRAME)[rank]));
    print_row("mean frame of the fastest round, ms", least);
    print_row("mean frame of the slowest round, ms", most);
    if let [one, ten] = &peers[..] {
        let frames = [one, one, ten].map(|case| case.median(PEER_FRAME));
        print_row("the peer's frame, ms", frames);
        let ratios = frames.iter().zip(&own).map(|(peer, case)| peer / case.median(OWN_FRAME));
        print_row("the peer's frame over liquide's", ratios);
        println!("\nThe peer ran on {}.", one.reports[0]["adapter"]);
    }
    let [least, median, most] = spread(journal_shares);
    println!("\nThe journal adds {median:.1}% to a frame (from {least:.1}% to {most:.1}%).");
    Ok(())
}
