//! Tests of the engine, on a GPU. Every readback also fails on a validation error.

mod canvas;
mod fine_structure;
mod flame;
mod golden;
mod ink;
mod look;
mod marks;
mod materials;
mod modes;
mod physics;
mod play;
mod sparks;
mod stamps;
mod targets;
mod tiles;

use image::RgbaImage;

use super::*;
use crate::engine::{Event, Tool};
use crate::fluid::Grid;
use crate::gpu::Target;
use crate::gpu::{Offscreen, test_gpu};
use crate::playback::{ClearedCanvases, MOST_CLEARED};
use crate::scene::{Overrides, Scene};
use crate::settings::Patch;

/// An engine, with helpers to drive and measure it.
struct Harness {
    engine: Engine,
}

impl Harness {
    /// At the light quality, which is the quickest, unless `settings` name another.
    fn new(size: [u32; 2], settings: &[(&str, &str)]) -> Self {
        let mut harness = Self { engine: Engine::new(&test_gpu(), size, Settings::default(), 1) };
        harness.set("quality", "light");
        settings.iter().for_each(|(key, value)| harness.set(key, value));
        harness
    }

    /// Plays a scene for up to `steps` steps.
    fn playing(text: &str, steps: usize) -> Self {
        Self::playing_with(text, &[], steps)
    }

    /// Like [`Harness::playing`], with `flags` as `--set` would give them.
    fn playing_with(text: &str, flags: &[(&str, &str)], steps: usize) -> Self {
        let scene = Scene::embedded(text, &Overrides::flags(&Patch::of_flags(flags))).unwrap();
        let mut engine = Engine::new(&test_gpu(), scene.size, scene.settings.clone(), scene.seed);
        let mut playback = scene.play();
        let mut cleared = ClearedCanvases::new(&playback.undo_depths);
        let mut steps_left = steps;
        while steps_left > 0
            && let Some(command) = playback.next()
        {
            steps_left -= usize::from(matches!(command, Command::Step(_)));
            cleared.run(&mut engine, command);
        }
        Self { engine }
    }

    fn after(scene: &str) -> Self {
        Self::playing(scene, usize::MAX)
    }

    fn set(&mut self, key: &str, value: &str) {
        let mut settings = self.engine.settings().clone();
        settings.set(key, value).unwrap();
        self.engine.apply(Event::Settings(Box::new(settings)));
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.engine.apply(event);
        self
    }

    /// Sends `event` as a scene does whose undos reach into `cleared`.
    fn play(&mut self, cleared: &mut ClearedCanvases, event: Event) -> &mut Self {
        cleared.run(&mut self.engine, event.into());
        self
    }

    fn run(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.engine.step(STEP_SECONDS));
        self
    }

    /// One pointer's stroke through `path`, with a step for each leg.
    fn trace(&mut self, tool: Tool, path: impl IntoIterator<Item = [f32; 2]>) -> &mut Self {
        for (index, position) in path.into_iter().enumerate() {
            if index == 0 {
                self.engine.apply(Event::Press { pointer: 0, position, pressure: 1.0, tool });
            } else {
                self.engine.apply(Event::Move { pointer: 0, position, pressure: 1.0 });
                self.run(1);
            }
        }
        self.engine.apply(Event::Release { pointer: 0 });
        self
    }

    fn swipe(&mut self, tool: Tool, from: [f32; 2], to: [f32; 2], steps: u32) -> &mut Self {
        let at = |step| glam::Vec2::from(from).lerp(to.into(), step as f32 / steps as f32).into();
        self.trace(tool, (0..=steps).map(at))
    }

    /// The stroke that tests make when any would do.
    fn stir(&mut self) -> &mut Self {
        self.swipe(Tool::Paint, [0.2, 0.6], [0.6, 0.4], 12)
    }

    fn picture_as(&mut self, look: Look) -> RgbaImage {
        let [width, height] = self.engine.size();
        let picture = Offscreen::new(&self.engine.encoder.gpu, [width, height]).unwrap();
        self.engine.draw(picture.target(), look);
        RgbaImage::from_raw(width, height, picture.read().wait().unwrap()).unwrap()
    }

    fn picture(&mut self) -> RgbaImage {
        self.picture_as(Look::default())
    }

    fn velocity(&self) -> Grid<2> {
        self.engine.read_velocity().unwrap()
    }

    fn energy(&self) -> f32 {
        self.velocity().sum_of_squares()
    }

    /// The dye's mean, over the places from 0 to 1 that `within` picks.
    fn dye_where(&self, within: impl Fn(f32, f32) -> bool) -> f32 {
        let Grid { columns, rows, cells } = self.engine.read_dye().unwrap();
        let picked = cells.iter().enumerate().filter(|(index, _)| {
            within(
                (index % columns) as f32 / columns as f32,
                (index / columns) as f32 / rows as f32,
            )
        });
        let (sum, count) = picked.fold((0.0, 0.0), |(sum, count), (_, [red, green, blue])| {
            (sum + f64::from(red + green + blue), count + 1.0)
        });
        (sum / count) as f32
    }

    fn dye(&self) -> f32 {
        self.dye_where(|_, _| true)
    }
}

/// The cleared canvases of a scene that has many undos.
fn cleared_canvases() -> ClearedCanvases {
    ClearedCanvases::new(&[MOST_CLEARED; 9])
}

/// The mean difference of a channel, in levels of 255.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let sum: u64 = a.iter().zip(b.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    sum as f32 / (0.75 * a.len() as f32)
}

fn brightest(pixel: &image::Rgba<u8>) -> u8 {
    pixel[0].max(pixel[1]).max(pixel[2])
}

fn darkest(pixel: &image::Rgba<u8>) -> u8 {
    pixel[0].min(pixel[1]).min(pixel[2])
}

fn share_of(picture: &RgbaImage, counts: impl Fn(&image::Rgba<u8>) -> bool) -> f32 {
    picture.pixels().filter(|pixel| counts(pixel)).count() as f32 / picture.pixels().len() as f32
}

fn is_black(picture: &RgbaImage) -> bool {
    picture.pixels().all(|pixel| pixel.0 == [0, 0, 0, 255])
}
