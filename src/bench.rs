//! Timing a scene. A frame is input, one step and the finished picture, until the GPU is done.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use crate::engine::STEP_SECONDS;
use crate::export::Camera;
use crate::gpu::{Gpu, GpuError, Meter};
use crate::scene::Scene;

/// Empty frames before the timed ones, in which pipelines and bind groups are made.
const WARM_UP: u32 = 4;

#[derive(Debug, Serialize)]
pub struct Report {
    adapter: String,
    size: [u32; 2],
    frames: usize,
    frame_ms: Spread,
    /// From a new engine to its first finished picture, with the compiling of its pipelines.
    first_frame_ms: f64,
    passes_per_frame: f64,
    /// Medians, from a second run that waits for the GPU after every stage.
    #[serde(serialize_with = "as_map")]
    stages_ms: Vec<(&'static str, f64)>,
    gpu_bytes: u64,
    /// The whole size of every texture that each pass touches.
    bytes_per_frame: u64,
    /// Reading and writing the dye once, and writing the picture once.
    floor_bytes: u64,
    /// Passes after the warm-up for which anything had to be made.
    creations: u64,
}

#[derive(Debug, Serialize)]
struct Spread {
    median: f64,
    p99: f64,
}

impl Spread {
    fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let at = |percent: usize| {
            times.get(times.len() * percent / 100).copied().map_or(0.0, milliseconds)
        };
        Self { median: at(50), p99: at(99) }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn as_map<S: Serializer>(stages: &[(&'static str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stages.iter().copied())
}

struct Run {
    camera: Camera,
    first_frame: Duration,
    frames: Vec<Duration>,
}

fn play(gpu: &Gpu, scene: &Scene, size: [u32; 2], meter: fn() -> Meter) -> Result<Run, GpuError> {
    let started = Instant::now();
    let mut camera = Camera::new(gpu, scene.clone(), size)?;
    let mut first_frame = None;
    for _ in 0..WARM_UP {
        camera.engine.step(STEP_SECONDS);
        camera.shoot(false);
        gpu.finish()?;
        first_frame.get_or_insert(started.elapsed());
    }
    *camera.engine.meter() = meter();
    let mut frames = Vec::new();
    loop {
        let started = Instant::now();
        if !camera.take_step() {
            return Ok(Run { camera, first_frame: first_frame.unwrap_or_default(), frames });
        }
        camera.shoot(false);
        gpu.finish()?;
        frames.push(started.elapsed());
    }
}

pub fn run(gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> Result<Report, GpuError> {
    let Run { mut camera, first_frame, frames } = play(gpu, scene, size, Meter::default)?;
    let meter = camera.engine.meter().clone();
    let laps = play(gpu, scene, size, Meter::timing)?.camera.engine.meter().laps.clone();
    let mut stages_ms = Vec::new();
    for &(stage, _) in &laps {
        if stages_ms.iter().all(|&(listed, _)| listed != stage) {
            let times = laps.iter().filter(|(name, _)| *name == stage).map(|&(_, time)| time);
            stages_ms.push((stage, Spread::of(times.collect()).median));
        }
    }
    Ok(Report {
        adapter: gpu.name(),
        size,
        frames: frames.len(),
        first_frame_ms: milliseconds(first_frame),
        passes_per_frame: meter.passes as f64 / frames.len() as f64,
        stages_ms,
        gpu_bytes: camera.engine.gpu_bytes(),
        bytes_per_frame: meter.bytes_moved / frames.len() as u64,
        floor_bytes: 2 * camera.engine.dye_bytes() + 4 * u64::from(size[0] * size[1]),
        creations: meter.creations,
        frame_ms: Spread::of(frames),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            adapter, size: [width, height], frames, frame_ms: Spread { median, p99 }, ..
        } = self;
        let megabytes = |bytes: u64| bytes as f64 / 1e6;
        writeln!(out, "{frames} frames of {width}x{height} on {adapter}")?;
        writeln!(out, "frame               {median:8.2} ms (p99 {p99:.2})")?;
        for (stage, time) in &self.stages_ms {
            writeln!(out, "  {stage:<18}{time:8.2} ms")?;
        }
        writeln!(out, "first frame         {:8.2} ms", self.first_frame_ms)?;
        writeln!(out, "passes a frame      {:8.1}", self.passes_per_frame)?;
        writeln!(out, "GPU memory          {:8.1} MB", megabytes(self.gpu_bytes))?;
        let (moved, floor) = (megabytes(self.bytes_per_frame), megabytes(self.floor_bytes));
        write!(out, "moved a frame       {moved:8.1} MB ({:.2} times the floor)", moved / floor)
    }
}

#[test]
fn a_full_frame_at_1080p_keeps_to_its_budgets_and_makes_nothing() {
    let scene = Scene::from_text(
        &include_str!("../scenes/ten-fingers.toml").replace("duration = ", "duration = 0.1 #"),
    );
    let report = run(&crate::gpu::test_gpu(), &scene, [1920, 1080]).unwrap();
    assert_eq!((report.frames, report.creations), (6, 0));
    assert!(report.passes_per_frame <= 20.0, "{report}");
    let stages = Vec::from_iter(report.stages_ms.iter().map(|&(stage, _)| stage));
    assert_eq!(
        stages,
        ["advect_velocity", "confine_vorticity", "project", "advect_dye", "glow", "draw"]
    );
}
