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
    // The turns that the metaballs have made, and the whole number of turns at which that wraps.
    @location(7) flicker: vec2f,
}

// The height of the metaballs' origin over the base, in the torch's sizes.
const FLAME_LIFT = 0.6;
// The box that holds the tongues, in the torch's sizes from its base, y up.
const BOX_LOW = vec2f(-1.2, -0.8);
const BOX_HIGH = vec2f(1.2, 3.8);
// The metaballs' sum at the flame's centre.
const PEAK_SUM = 3.5;
// Heat gained each second at the flame's centre, and the most that a cell can hold.
const TORCH_HEAT = 9.0;
const MAX_HEAT = 2.0;
// Heat gained each second in the middle of an oval halo that fills the tongues' box. It is too
// little to move the fluid, and enough to burn their dye, which would otherwise linger.
const HALO_HEAT = 0.07;
// Short sides a second squared, for each unit of heat.
const BUOYANCY = 3.2;
// Per second.
const BURN_RATE = 40.0;
// The light of smoke, for each unit of the density that it came from.
const SMOKE = vec3f(0.008, 0.008, 0.010);

// From 1 in the middle of the tongues' box to 0 on the oval that it encloses.
fn halo(local: vec2f) -> f32 {
    let from_middle = (2.0 * local - BOX_LOW - BOX_HIGH) / (BOX_HIGH - BOX_LOW);
    return saturate(1.0 - dot(from_middle, from_middle));
}

// The heat that `place` gains each second.
fn torch_heat(torch: Torch, place: vec2f, phase: f32) -> f32 {
    let offset = (place - torch.base) / torch.size;
    let local = vec2f(offset.x + torch.lean * offset.y, -offset.y);
    if any(local < BOX_LOW) || any(local > BOX_HIGH) {
        return 0.0;
    }
    let sum = metaballs(local - vec2f(0.0, FLAME_LIFT), phase + torch.phase_offset);
    return torch.fuel * (HALO_HEAT * halo(local) + TORCH_HEAT * sum / PEAK_SUM);
}

// Hot dye loses its light, the weaker channels first, so that its colour deepens as it dims.
fn burnt(dye: vec4f, heat: f32, seconds: f32) -> vec4f {
    let burn = smoothstep(0.0, 0.004, heat) * BURN_RATE * seconds;
    let weakness = 1.0 - dye.rgb / max(brightest(dye.rgb), 1e-4);
    let smoke = SMOKE * MAX_DENSITY * dye.a;
    let light = smoke + (dye.rgb - smoke) / (1.0 + burn * (1.0 + 0.6 * weakness));
    return vec4f(light, dye.a / (1.0 + 0.06 * burn));
}
