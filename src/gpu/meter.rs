//! Counts and times the work that passes do.

use std::time::{Duration, Instant};

use super::{Bind, Gpu, Target};

#[derive(Clone, Debug, Default)]
pub struct Meter {
    /// Dispatches and draws.
    pub passes: u64,
    /// The whole size of every texture that each pass reads or writes, summed.
    pub bytes_moved: u64,
    /// Passes that needed a pipeline, a bind group or anything in one to be made.
    pub creations: u64,
    /// How long each stage took, in order, since [`Meter::timing`].
    pub laps: Vec<(&'static str, Duration)>,
    lap_started: Option<Instant>,
}

impl Meter {
    /// A meter that also times stages. Each then waits for the GPU, so frames are slower.
    pub fn timing() -> Self {
        Self { lap_started: Some(Instant::now()), ..Self::default() }
    }

    pub(super) fn is_timing(&self) -> bool {
        self.lap_started.is_some()
    }

    pub(super) fn lap(&mut self, stage: &'static str, gpu: &Gpu) {
        // A fault stays on the device, for the caller's next check.
        if let (Ok(()), Some(started)) = (gpu.finish(), self.lap_started) {
            self.laps.push((stage, started.elapsed()));
            self.lap_started = Some(Instant::now());
        }
    }

    pub(super) fn count_pass(&mut self, binds: &[Bind], target: Option<Target<'_>>) {
        let textures = binds.iter().filter_map(|bind| match bind {
            Bind::Read(texture) | Bind::Write(texture) => Some(texture.target()),
            Bind::Uniform(_) | Bind::List(_) => None,
        });
        self.passes += 1;
        self.bytes_moved += textures.chain(target).map(Target::bytes).sum::<u64>();
    }
}
