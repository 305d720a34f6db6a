//! Times stages: by GPU timestamps where the device has them, and otherwise by the wall clock.
//! Either way it waits for the GPU after each stage, so timed frames are slower.

use std::time::{Duration, Instant};

use super::readback::map_and_wait;
use super::{Gpu, GpuError};

/// Two for each pass of a stage.
const QUERIES: u32 = 32;
const QUERY_BYTES: u64 = wgpu::QUERY_SIZE as u64;

pub(crate) struct StageTimer {
    /// How long each stage took, in order.
    pub laps: Vec<(&'static str, Duration)>,
    timestamps: Option<Timestamps>,
    lap_started: Instant,
}

struct Timestamps {
    queries: wgpu::QuerySet,
    written: u32,
}

impl StageTimer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let create = || Timestamps {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("stage timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: QUERIES,
            }),
            written: 0,
        };
        let timestamps =
            gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(create);
        Self { laps: Vec::new(), timestamps, lap_started: Instant::now() }
    }

    pub(crate) fn method(&self) -> &'static str {
        if self.timestamps.is_some() { "GPU timestamps" } else { "wall clock" }
    }

    /// A query set, and the first of two unused queries in it.
    pub(super) fn next_queries(&mut self) -> Option<(wgpu::QuerySet, u32)> {
        let Timestamps { queries, written } = self.timestamps.as_mut()?;
        *written += 2;
        Some((queries.clone(), *written - 2))
    }

    /// The stage's passes must have been submitted.
    pub(super) fn end_stage(&mut self, stage: &'static str, gpu: &Gpu) {
        let time = match &mut self.timestamps {
            Some(timestamps) => timestamps.span(gpu),
            None => gpu.finish().map(|()| self.lap_started.elapsed()),
        };
        // A fault stays on the device, for the caller's next check.
        self.laps.extend(time.ok().map(|time| (stage, time)));
        self.lap_started = Instant::now();
    }
}

impl Timestamps {
    /// From the start of the first pass that wrote any to the end of the last.
    fn span(&mut self, gpu: &Gpu) -> Result<Duration, GpuError> {
        use wgpu::BufferUsages as Usage;

        let count = std::mem::take(&mut self.written);
        if count == 0 {
            return Ok(Duration::ZERO);
        }
        let usages = [Usage::QUERY_RESOLVE | Usage::COPY_SRC, Usage::COPY_DST | Usage::MAP_READ];
        let [resolved, readable] = usages.map(|usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("stage timestamps"),
                size: u64::from(count) * QUERY_BYTES,
                usage,
                mapped_at_creation: false,
            })
        });
        gpu.submit_now(|commands| {
            commands.resolve_query_set(&self.queries, 0..count, &resolved, 0);
            commands.copy_buffer_to_buffer(&resolved, 0, &readable, 0, None);
        });
        let bytes = map_and_wait(gpu, &readable, None)?;
        let ticks = bytes.as_chunks().0.iter().map(|&tick| u64::from_ne_bytes(tick));
        let span = ticks.clone().max().unwrap_or(0) - ticks.min().unwrap_or(0);
        Ok(Duration::from_nanos(span).mul_f32(gpu.queue.get_timestamp_period()))
    }
}
