// Marbling drops. Each is a disc of new ink that pushes all earlier ink outwards and keeps its
// area, so rings get thinner as they widen.

#import common/colour
#import solver/walls

// One step's growth of a drop.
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

// The share of a texel of this size that the new ink covers.
fn drop_coverage(drop: MarblingDrop, place: vec2f, texel_size: f32) -> f32 {
    return saturate(0.5 + (sqrt(drop.radius_squared) - distance(place, drop.centre)) / texel_size);
}

fn drop_dye(drop: MarblingDrop) -> vec4f {
    return vec4f(drop.ink.rgb * drop.ink.rgb, 1.0 / MAX_DENSITY) * drop.ink.a;
}
