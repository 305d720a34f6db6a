//! `cargo bench --bench soak`: an hour of play and ten minutes of ambient, at a small size. It
//! fails if a value is not finite, if memory grows, or if ambient ends empty or washed out.
//! Memory is read from /proc, so it needs Linux.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

type Outcome<T> = Result<T, Box<dyn Error>>;

const HEADER: &str = "version = 4\nsize = [128, 128]\nsettings.quality = \"light\"\n";

/// Hard strokes, bursts and changes of setting, with no clear to hide a value that has gone bad.
/// The steps are the longest that the engine takes, which is the hardest case for the solver.
fn an_hour_of_play() -> Outcome<String> {
    let mut scene = format!("{HEADER}duration = 3600\nsteps = [[36000, 0.1]]\n");
    for turn in 0..1200_u32 {
        let at = 3 * turn;
        let place = |corner: u32| (f64::from(turn * 4 + corner) * 0.618).fract();
        let (from, to) =
            ([f64::from(at), place(0), place(1)], [f64::from(at) + 0.2, place(2), place(3)]);
        // In a scene with its own steps, a stroke's last point is only the lift.
        writeln!(scene, "[[stroke]]\npoints = [{from:?}, {to:?}, {to:?}]")?;
        if turn % 10 == 0 {
            let mode = ["flow", "bloom", "swirl", "zen"][turn as usize / 10 % 4];
            let flame = ["off", "off", "off", "blue", "orange"][turn as usize / 10 % 5];
            let symmetry = ["off", "quad", "5"][turn as usize / 10 % 3];
            writeln!(scene, "[[event]]\nat = {at}\naction = \"burst\"")?;
            writeln!(
                scene,
                "settings = {{ mode = {mode:?}, flame = {flame:?}, symmetry = {symmetry:?} }}"
            )?;
        }
    }
    Ok(scene)
}

fn resident_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

/// Plays a scene, checks its fields and its memory, and gives its last picture.
fn soak(name: &str, scene: &str) -> Outcome<image::RgbImage> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("scene.toml"), scene)?;
    let arguments = "render scene.toml --out last.png --fields .".split(' ');
    let mut render =
        Command::new(env!("CARGO_BIN_EXE_liquide")).args(arguments).current_dir(&folder).spawn()?;
    let mut memory = Vec::new();
    while render.try_wait()?.is_none() {
        memory.extend(resident_kilobytes(render.id()));
        std::thread::sleep(Duration::from_millis(200));
    }
    assert!(render.wait()?.success());

    // By a fifth of the way every pipeline has been made.
    let [early, late] = [20, 95].map(|percent| memory[memory.len() * percent / 100]);
    println!("{name}: {early} kB resident early on, and {late} kB near the end");
    assert!(late < early + early / 20);
    for field in ["velocity.npy", "dye.npy"] {
        let bytes = fs::read(folder.join(field))?;
        assert!(
            bytes[128..].as_chunks().0.iter().all(|&value| f32::from_le_bytes(value).is_finite())
        );
    }
    Ok(image::open(folder.join("last.png"))?.into_rgb8())
}

fn main() -> Outcome<()> {
    let picture = soak("ambient", &format!("{HEADER}settings.ambient = true\nduration = 600"))?;
    let percent = |counts: fn(&[u8; 3]) -> bool| {
        100 * picture.pixels().filter(|pixel| counts(&pixel.0)).count() / picture.pixels().len()
    };
    let lit = percent(|pixel| pixel.iter().any(|&value| value > 60));
    let pale = percent(|pixel| pixel.iter().all(|&value| value > 150));
    println!("ambient: {lit}% lit, {pale}% pale");
    assert!(lit > 5 && pale < 5);
    soak("play", &an_hour_of_play()?).map(drop)
}
