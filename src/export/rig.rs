//! The engines that play a film, and what makes them loop.
//!
//! The flow is chaotic, so repeating the strokes does not repeat it. Instead the velocity at the end
//! of one lap is kept as an anchor, and every later lap blends into it as it ends. Those laps all
//! have the same currents, and as old dye fades they come to have the same picture.

use crate::engine::Engine;
use crate::engine::Event;
use crate::fluid::solver::{Guide, Snapshot};
use crate::gpu::{Gpu, Texture};
use crate::scene::Scene;
use crate::settings::Settings;

/// Seconds over which a lap blends into the anchor.
const BLEND: f32 = 0.75;

pub struct Rig {
    pub engine: Engine,
    /// Buoyant dye moves the fluid, so finer dye, or another lap's, would change the motion. The
    /// leader has the scene's own dye, and `engine` takes its velocity.
    leader: Option<Engine>,
    lap: Option<Lap>,
}

struct Lap {
    settings: Settings,
    seed: u64,
    seconds: f32,
    /// The velocity, and the leader's whole fluid.
    anchor: Option<(Texture, Option<Snapshot>)>,
}

impl Rig {
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        magnification: f32,
        sharpened: bool,
        looping: bool,
    ) -> Self {
        let engine = |magnification| {
            let mut engine = Engine::magnified(
                gpu,
                scene.size,
                scene.settings.clone(),
                scene.seed,
                magnification,
            );
            engine.expect_undos(scene.undos());
            engine
        };
        let needs_leader = (looping || sharpened || magnification > 1.0) && scene.is_buoyant();
        let (settings, seconds) = (scene.settings.clone(), scene.duration.as_secs_f32());
        let mut rig = Self {
            engine: engine(magnification),
            leader: needs_leader.then(|| engine(1.0)),
            lap: looping.then_some(Lap { settings, seed: scene.seed, seconds, anchor: None }),
        };
        if sharpened {
            rig.engine.sharpen();
        }
        rig
    }

    pub fn apply(&mut self, mut event: Event) {
        if let (Event::Settings(new), Some(lap)) = (&mut event, &self.lap) {
            // The anchor has one grid.
            new.machine.quality = lap.settings.machine.quality;
        }
        self.leader.iter_mut().for_each(|leader| leader.apply(event.clone()));
        self.engine.apply(event);
    }

    /// `left` is the seconds of the scene that come after this step.
    pub fn step(&mut self, seconds: f32, left: f32) {
        if seconds <= 0.0 {
            return;
        }
        let ends_lap = self.lap.is_some() && left == 0.0;
        if let Some(Lap { anchor: Some((velocity, _)), seconds: lap, .. }) = &self.lap
            && left < BLEND.min(lap / 2.0)
        {
            let guide =
                Guide { velocity: velocity.clone(), share: seconds / (seconds + left), ends_lap };
            self.leader.as_mut().unwrap_or(&mut self.engine).guide(guide);
        }
        if let Some(leader) = &mut self.leader {
            leader.step(seconds);
            self.engine.guide(Guide { velocity: leader.velocity().clone(), share: 1.0, ends_lap });
        }
        self.engine.step(seconds);
    }

    /// Call at the end of a lap.
    pub fn drop_anchor(&mut self) {
        if let Some(lap) = &mut self.lap {
            lap.anchor =
                Some((self.engine.copy_velocity(), self.leader.as_mut().map(Engine::copy_fluid)));
        }
    }

    pub fn start_next_lap(&mut self) {
        let Some(Lap { settings, seed, anchor, .. }) = &self.lap else { return };
        for engine in self.leader.iter_mut().chain([&mut self.engine]) {
            engine.rewind(*seed);
            engine.apply(Event::Settings(Box::new(settings.clone())));
        }
        if let (Some(leader), Some((_, Some(fluid)))) = (&mut self.leader, anchor) {
            leader.restore_fluid(fluid);
        }
    }
}
