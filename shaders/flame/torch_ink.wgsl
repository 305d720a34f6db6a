// Blends each torch's fire into the dye. A burning fluid is resampled at every step, so there is
// no flow map to go through.

#import common/quad
#import flame/torch
#import solver/advect_dye/fresh_ink
#import solver/walls

override WALLS: bool = false;

@group(0) @binding(2) var wall_distance: texture_2d<f32>;

// Density gained each second at the flame's centre.
const TORCH_DYE = 60.0;

struct Fragment {
    @builtin(position) position: vec4f,
    // In the metaballs' own coordinates, and on the canvas.
    @location(0) p: vec2f,
    @location(1) place: vec2f,
    @location(2) @interpolate(flat, either) rim_and_phase: vec4f,
    @location(3) @interpolate(flat, either) core_and_fuel: vec4f,
    @location(4) @interpolate(flat, either) base: vec2f,
}

@vertex
fn cover_torch(torch: Torch, @builtin(vertex_index) index: u32) -> Fragment {
    let p = FLAME_BOUNDS * (2.0 * quad_corner(index) - 1.0);
    let down = -p.y - FLAME_LIFT;
    let place = torch.base + torch.size * vec2f(p.x - torch.lean * down, down);
    return Fragment(to_clip_space(place / params.extent), p, place,
        vec4f(torch.rim, params.flame_phase + torch.phase_offset), vec4f(torch.core, torch.fuel), torch.base);
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    var fire = in.core_and_fuel.a * metaballs(in.p, in.rim_and_phase.a) / PEAK_SUM;
    if WALLS && fire > 0.0 && !in_sight(wall_distance, in.place, in.base) {
        fire = 0.0;
    }
    let light = mix(in.rim_and_phase.rgb, in.core_and_fuel.rgb, smoothstep(0.3, 1.0, fire));
    return fresh_ink(light, fire * fire * TORCH_DYE * params.seconds);
}
