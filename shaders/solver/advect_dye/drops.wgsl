// Marbling drops. Each is a disc of new ink that pushes all earlier ink outwards and keeps its
// area, so rings get thinner as they widen.

#import solver/advect_dye/fresh_ink
#import solver/walls

// A drop's growth, over one step or several.
struct MarblingDrop {
    // Display values, and density.
    ink: vec4f,
    centre: vec2f,
    radius_squared: f32,
}

// Where the ink now at `place` was before the drop grew.
fn before_drop(drop: MarblingDrop, place: vec2f) -> vec2f {
    let offset = place - drop.centre;
    return drop.centre + offset * sqrt(max(1.0 - drop.radius_squared / (dot(offset, offset) + 1e-12), 0.0));
}

// How much the drop adds to the square of a texel's footprint, along each axis. It compresses the
// ink along its radius, without limit at its own edge, where this is capped.
fn drop_squeeze(drop: MarblingDrop, place: vec2f) -> vec2f {
    let squares = (place - drop.centre) * (place - drop.centre);
    let reach_squared = squares.x + squares.y + 1e-12;
    let radial = drop.radius_squared / max(reach_squared - drop.radius_squared, 0.1 * reach_squared);
    return radial * squares / reach_squared;
}

// The share of a texel of this size that the new ink covers. The ramp is smooth and over a texel
// wide, or a comb that stretches the edge would show its steps.
fn drop_coverage(drop: MarblingDrop, place: vec2f, texel_size: f32) -> f32 {
    return smoothstep(-1.2, 1.2, (sqrt(drop.radius_squared) - distance(place, drop.centre)) / texel_size);
}

fn drop_dye(drop: MarblingDrop) -> vec4f {
    return vec4f(as_stored(drop.ink.rgb * drop.ink.rgb), 1.0 / MAX_DENSITY) * drop.ink.a;
}
