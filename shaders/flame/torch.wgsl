// The metaballs as a fire: they give the fluid heat and bright dye, and hot dye burns to smoke.

#import common/colour
#import flame/metaballs

struct Torch {
    // Light, at the flame's rim and in its core.
    @location(0) rim: vec3f,
    // Half the flame's height, in short sides.
    @location(1) size: f32,
    @location(2) core: vec3f,
    // Sideways shift for each unit of height.
    @location(3) lean: f32,
    @location(4) base: vec2f,
    // Added to the phase, so that no two torches sway in step.
    @location(5) phase_offset: f32,
    // From 0, out, to 1.
    @location(6) fuel: f32,
}

// In the metaballs' coordinates: half their bounding box, and its centre's height over the base.
const FLAME_BOUNDS = vec2f(0.9, 1.4);
const FLAME_LIFT = 0.6;
// The metaballs' sum at the flame's centre.
const PEAK_SUM = 3.5;
// Heat gained each second at the flame's centre, and the most that a cell can hold.
const TORCH_HEAT = 9.0;
const MAX_HEAT = 2.0;
// Short sides a second squared, for each unit of heat.
const BUOYANCY = 3.2;
// Per second.
const BURN_RATE = 7.5;
// The light of smoke, for each unit of the density that it came from.
const SMOKE = vec3f(0.014, 0.014, 0.017);

// How fiercely `place` burns: about 1 at the centre.
fn torch_fire(torch: Torch, place: vec2f, phase: f32) -> f32 {
    let offset = (place - torch.base) / torch.size;
    let p = vec2f(offset.x + torch.lean * offset.y, -offset.y - FLAME_LIFT);
    if any(abs(p) > FLAME_BOUNDS) {
        return 0.0;
    }
    return torch.fuel * metaballs(p, phase + torch.phase_offset) / PEAK_SUM;
}

// Hot dye loses its light, the weaker channels first, so that its colour deepens as it dims.
fn burnt(dye: vec4f, heat: f32, seconds: f32) -> vec4f {
    let burn = smoothstep(0.0, 0.08, heat) * BURN_RATE * seconds;
    let weakness = 1.0 - dye.rgb / max(brightest(dye.rgb), 1e-4);
    let smoke = SMOKE * MAX_DENSITY * dye.a;
    let light = smoke + (dye.rgb - smoke) / (1.0 + burn * (1.0 + 0.6 * weakness));
    return vec4f(light, dye.a / (1.0 + 0.1 * burn));
}
