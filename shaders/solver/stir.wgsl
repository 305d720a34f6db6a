// Turns this step's strokes and torches into two coarse fields, which the advection stages add.
// A brush is many cells wide, so the dye loses nothing, and its cost is free of the finger count.

#import solver/walls
#import flame/torch

override WALLS: bool = false;
override FLAME: bool = false;

// A straight piece of a stroke. `push` and `ink` are what a cell gets if the whole brush
// passes over it.
struct Segment {
    start: vec2f,
    direction: vec2f,
    push: vec2f,
    length: f32,
    radius: f32,
    ink: vec4f,
}

@group(0) @binding(2) var<storage> segments: array<Segment>;
@group(0) @binding(3) var<storage> torches: array<Torch>;
@group(0) @binding(4) var wall_distance: texture_2d<f32>;
// Velocity in xy and heat in z.
@group(0) @binding(5) var push_out: texture_storage_2d<rgba16float, write>;
@group(0) @binding(6) var ink_out: texture_storage_2d<rgba16float, write>;

// In brush radii. Past this the brush is cut off, at about a ten-thousandth of its peak.
const REACH = 3.0;

fn erf(x: f32) -> f32 {
    let bounded = clamp(x, -REACH, REACH);
    return tanh(bounded * (1.1284 + 0.1028 * bounded * bounded));
}

fn in_sight(place: vec2f, source: vec2f) -> bool {
    let to_cells = params.cells_per_side;
    return !WALLS || free_share(wall_distance, place * to_cells, source * to_cells) == 1.0;
}

// The Gaussian brush integrated along a segment, so that a path gives the same however it is cut.
fn coverage(segment: Segment, place: vec2f) -> f32 {
    let offset = (place - segment.start) / segment.radius;
    let along = dot(offset, segment.direction);
    let across = dot(offset, vec2f(-segment.direction.y, segment.direction.x));
    let span = segment.length / segment.radius;
    let nearest = clamp(along, 0.0, span);
    if length(vec2f(along - nearest, across)) > REACH {
        return 0.0;
    }
    if WALLS && !in_sight(place, segment.start + segment.direction * nearest * segment.radius) {
        return 0.0;
    }
    return exp(-across * across) * 0.5 * (erf(along) - erf(along - span));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2f(id.xy) >= params.cells) {
        return;
    }
    let place = (vec2f(id.xy) + 0.5) / params.cells_per_side;
    var push = vec2f(0.0);
    var heat = 0.0;
    var ink = vec4f(0.0);
    // Lavapipe 22.3 takes a loop that only uniforms bound as a reason to specialise this shader at
    // every dispatch, and leaks each copy. The arrays' lengths keep it from that.
    let segment_count = min(params.segment_count, arrayLength(&segments));
    let torch_count = min(params.torch_count, arrayLength(&torches));
    for (var index = 0u; index < segment_count; index++) {
        let segment = segments[index];
        let covered = coverage(segment, place);
        push += segment.push * covered;
        ink += segment.ink * covered;
    }
    if FLAME {
        for (var index = 0u; index < torch_count; index++) {
            let torch = torches[index];
            let fire = torch_fire(torch, place, params.flame_phase);
            if fire > 0.0 && in_sight(place, torch.wick) {
                heat += fire * TORCH_HEAT * params.seconds;
                ink += torch_ink(torch, fire) * params.seconds;
            }
        }
    }
    // New ink displaces old dye: alpha becomes the share displaced. That caps the density, and
    // keeps a crossing stroke its own colour instead of mixing to grey.
    let depth = ink.a / DENSEST;
    let displaced = depth / (1.0 + depth);
    textureStore(ink_out, id.xy, vec4f(ink.rgb / (1.0 + depth), displaced));
    textureStore(push_out, id.xy, vec4f(clamp(vec3f(push, heat), vec3f(-100.0), vec3f(100.0)), 0.0));
}
