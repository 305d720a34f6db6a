//! The engines that play a film, and what makes them loop.
//!
//! The flow is chaotic, so repeating the strokes does not repeat it. Instead the velocity at the end
//! of one lap is saved, and every later lap blends into it as it ends. Those laps all have the same
//! currents, and as old dye fades they come to have the same picture.

use crate::engine::{Command, Engine, Event, Magnification};
use crate::fluid::{Guide, Snapshot};
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::settings::Settings;

/// Seconds over which a lap blends into the saved velocity.
const BLEND: f32 = 0.75;

pub struct FilmEngines {
    /// This is the one that is drawn.
    pub engine: Engine,
    /// Buoyant dye moves the fluid, so finer dye, or another lap's, would change the motion. The
    /// reference has the scene's own dye, and `engine` takes its velocity.
    reference_engine: Option<Engine>,
    lap: Option<Lap>,
}

struct Lap {
    settings: Settings,
    seed: u64,
    seconds: f32,
    /// Every lap ends on this velocity. The reference engine starts each from all these fields.
    saved: Option<Snapshot>,
}

impl FilmEngines {
    pub fn new(gpu: &Gpu, scene: &Scene, magnification: Magnification, looping: bool) -> Self {
        let engine = |magnification| {
            let mut engine = Engine::magnified(
                gpu,
                scene.size,
                scene.settings.clone(),
                scene.seed,
                magnification,
            );
            // A scene that has undos asks for more.
            engine.run(Command::KeepCleared(0));
            engine
        };
        let has_finer_dye = magnification.texel_per_pixel || magnification.pixels.is_some();
        let needs_reference = (looping || has_finer_dye) && scene.is_buoyant();
        let (settings, seconds) = (scene.settings.clone(), scene.duration.as_secs_f32());
        Self {
            engine: engine(magnification),
            reference_engine: needs_reference.then(|| engine(Magnification::default())),
            lap: looping.then_some(Lap { settings, seed: scene.seed, seconds, saved: None }),
        }
    }

    pub fn run(&mut self, mut command: Command) {
        if let (Command::Event(Event::Settings(new)), Some(lap)) = (&mut command, &self.lap) {
            // The saved velocity has one grid.
            new.machine.quality = lap.settings.machine.quality;
        }
        if let Some(reference) = &mut self.reference_engine {
            reference.run(command.clone());
        }
        self.engine.run(command);
    }

    /// `left` is the seconds of the scene that come after this step.
    pub fn step(&mut self, seconds: f32, left: f32) {
        let resample = self.lap.is_some() && left == 0.0;
        let mut guide = None;
        if let Some(Lap { saved: Some(saved), seconds: lap, .. }) = &self.lap
            && let Some(velocity) = saved.velocity()
            && left < BLEND.min(lap / 2.0)
        {
            let velocity = velocity.texture(self.engine.gpu());
            guide = Some(Guide { velocity, share: seconds / (seconds + left), resample });
        }
        if let Some(reference) = &mut self.reference_engine {
            reference.step_guided(seconds, guide);
            guide = Some(Guide { velocity: reference.velocity().clone(), share: 1.0, resample });
        }
        self.engine.step_guided(seconds, guide);
    }

    /// Call at the end of a lap.
    pub fn save_loop_velocity(&mut self) {
        if let Some(lap) = &mut self.lap {
            lap.saved =
                Some(self.reference_engine.as_mut().unwrap_or(&mut self.engine).save().fields);
        }
    }

    pub fn start_next_lap(&mut self) {
        let Some(Lap { settings, seed, saved, .. }) = &self.lap else { return };
        if let Some(reference) = &mut self.reference_engine {
            reference.rewind(*seed, saved.as_ref());
        }
        self.engine.rewind(*seed, None);
        self.run(Event::Settings(Box::new(settings.clone())).into());
    }
}
