// The metaballs as a fire: they give the fluid heat and bright dye, and hot dye burns to smoke.

#import flame/metaballs

struct Torch {
    // Light, at the flame's rim and in its core.
    rim: vec3f,
    // Half the flame's height, in short sides.
    size: f32,
    core: vec3f,
    // Sideways shift for each unit of height.
    lean: f32,
    wick: vec2f,
    // Added to the phase, so that no two torches sway in step.
    head_start: f32,
    // From 0, out, to 1.
    fuel: f32,
}

// Heat gained each second at the flame's heart, and the most that a cell can hold.
const TORCH_HEAT = 9.0;
const HOTTEST = 2.0;
// Short sides a second squared, for each unit of heat.
const BUOYANCY = 3.2;
// Density gained each second at the flame's heart.
const TORCH_DYE = 60.0;
// Per second.
const BURN_RATE = 7.5;
// The light of smoke, for each unit of the density that it came from.
const SMOKE = vec3f(0.014, 0.014, 0.017);

// How fiercely `place` burns: about 1 at the heart.
fn torch_fire(torch: Torch, place: vec2f, phase: f32) -> f32 {
    let offset = (place - torch.wick) / torch.size;
    let p = vec2f(offset.x + torch.lean * offset.y, -offset.y - 0.6);
    if any(abs(p) > vec2f(0.9, 1.4)) {
        return 0.0;
    }
    return torch.fuel * metaballs(p, phase + torch.head_start) / 3.5;
}

fn torch_ink(torch: Torch, fire: f32) -> vec4f {
    let light = mix(torch.rim, torch.core, smoothstep(0.3, 1.0, fire));
    return vec4f(light, 1.0) * fire * fire * TORCH_DYE;
}

// Hot dye loses its light, the weaker channels first, so that a tongue deepens as it dies.
fn burnt(dye: vec4f, heat: f32, seconds: f32) -> vec4f {
    let burn = smoothstep(0.0, 0.08, heat) * BURN_RATE * seconds;
    let weakness = 1.0 - dye.rgb / max(max(dye.r, max(dye.g, dye.b)), 1e-4);
    let smoke = min(SMOKE * dye.a, vec3f(dye.a));
    let light = smoke + (dye.rgb - smoke) / (1.0 + burn * (1.0 + 0.6 * weakness));
    return vec4f(light, dye.a / (1.0 + 0.1 * burn));
}
